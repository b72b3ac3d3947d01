"""A stored flight as a policy."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cosim.baselines import Policy
from cosim.engine.simulation import Simulation
from cosim.formats.flight import ACTION_AXES, Flight
from cosim.missions.wireless_power.mission import WirelessPowerMission
from cosim.support.errors import InputError
from cosim.support.jit import Singles


def stored_actions(folder: Path, simulation: Simulation) -> Policy:
    """Gives the stored action of each seed and slot."""
    flight = Flight(folder)
    seeds, table = flight.summary["seeds"], flight.table("actions")
    world, mission = simulation.world, simulation.mission
    flat = table.select(name for name in ACTION_AXES if name in table.columns).to_numpy()
    if flat.size != len(seeds) * world.slots * simulation.actions.shape[1]:
        raise InputError(f"{folder} was flown with another duration, action type or fleet.")
    actions = flat.reshape(len(seeds), world.slots, -1)
    episodes = {seed: episode for episode, seed in enumerate(seeds)}
    radii_m = table.get_column("trigger_radius_m", default=None)

    def pilot(observations: Singles) -> NDArray[Any]:
        try:
            rows = [episodes[seed] for seed in world.seeds.tolist()]
        except KeyError as error:
            raise InputError(f"{folder} holds no flight with the seed {error}.") from None
        if radii_m is not None and isinstance(mission, WirelessPowerMission):
            by_slot = radii_m.to_numpy().reshape(len(seeds), world.slots, -1)
            mission.network.tasks["trigger_radius_m"] = by_slot[rows, world.slot[0]]
        return np.asarray(actions[rows, world.slot[0]].reshape(*observations.shape[:-1], -1))

    return pilot
