"""A stored flight's actions as a policy."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from cosim.baselines import Policy
from cosim.engine.actions import LAND, ActionLayout
from cosim.engine.simulation import Simulation
from cosim.support.errors import InputError
from cosim.support.jit import Singles

if TYPE_CHECKING:
    from cosim.formats.flight import Flight

_AXES = {"velocity": ["east", "north"], "compass": ["east", "north"], "climb": ["up"]}


def action_columns(layout: ActionLayout, term: str) -> list[str]:
    """The columns under which a flight stores the continuous form of this action term."""
    width = len(layout.defaults[layout.slices[term]])
    return _AXES.get(term) or [term + f"_{index}" * (width > 1) for index in range(width)]


def stored_terms(flight: Flight, mission: Any) -> tuple[str, ...]:
    """Those action terms beyond the way of moving that the flight holds."""
    columns = flight.table("actions", 0).columns
    names = (term.name for term in (LAND, *mission.actions))
    return tuple(name for name in names if {name, f"{name}_0"} & set(columns))


def stored_actions(flight: Flight, simulation: Simulation) -> Policy:
    """The policy that gives the stored action of each seed and slot."""
    seeds, table = flight.summary["seeds"], flight.table("actions")
    world, layout = simulation.world, simulation.action_layout
    names = [name for term in layout.terms for name in action_columns(layout, term.name)]
    rows = len(seeds) * world.slots * world.uavs.shape[1]
    fits = set(names) <= set(table.columns) and ("up" in names) == ("up" in table.columns)
    beyond = {f"{term.name}_{world.nodes.shape[1]}" for term in layout.terms if term.per_node}
    if len(table) != rows or not fits or beyond & set(table.columns):
        raise InputError(
            f"{flight.folder} was flown with another duration, action type or fleet, or with an "
            "action for each of another number of nodes."
        )
    actions = table.select(names).to_numpy().reshape(len(seeds), world.slots, -1)
    episodes = {seed: episode for episode, seed in enumerate(seeds)}

    def policy(observations: Singles) -> NDArray[Any]:
        try:
            rows = [episodes[seed] for seed in world.seeds.tolist()]
        except KeyError as error:
            raise InputError(f"{flight.folder} holds no flight with the seed {error}.") from None
        return np.asarray(actions[rows, world.slot[0]].reshape(*observations.shape[:-1], -1))

    return policy
