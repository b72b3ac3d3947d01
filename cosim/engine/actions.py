"""Actions as named terms, joined in order.

Every term has a continuous form in [-1, 1], which the engine, the scripts and the built-in learners
work with. An environment shows a term that has choices as `Discrete`.
"""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from cosim.support.errors import InputError, suggest
from cosim.support.jit import Floats, inlined

COMPASS_DEAD_ZONE = math.sqrt(0.2)  # a fifth of all actions, like each of the four moves
COMPASS_MOVES = ((0.0, 0.0), (0.0, 1.0), (1.0, 0.0), (0.0, -1.0), (-1.0, 0.0))


@dataclass(frozen=True)
class Action:
    """One term of a UAV's action. A mission reads it as `world.actions[name]`.

    Attributes:
        name: By which the setting `action` lists it.
        size: How many numbers in [-1, 1] it has. The mission gets [env, uav, size].
        per_node: Whether it has one number for each node instead.
        choices: If set, it is one of this many choices. The mission gets integers [env, uav].
        optional: Whether policies have it only when the setting `action` lists it.
        default: Its value where nobody decides it, as under a script that only flies.
    """

    name: str
    size: int = 1
    per_node: bool = False
    choices: int = 0
    optional: bool = False
    default: float = 0


_VELOCITY = Action("velocity", 2, optional=True)
_COMPASS = Action("compass", choices=5, optional=True)
LAND = Action("land", optional=True, default=-1)
_OF_THE_AIRCRAFT = (_VELOCITY, _COMPASS, Action("climb", optional=True), LAND)
# For a mission to list among its own, so that they mean the same everywhere.
SCORES = Action("scores", per_node=True, optional=True)
POWER = Action("power", optional=True, default=1)


@inlined
def term_value(action: Floats, start: int, offset: int, default: float) -> float:
    """Return a number of the term that begins at `start`, or `default` if that is 0: no term."""
    return min(max(action[start + offset], -1.0), 1.0) if start else default


@inlined
def power_share(action: Floats, start: int) -> float:
    """Return the share of the full transmit power: `power` from -1 to 1 is -20 to 0 dB."""
    return math.pow(10, term_value(action, start, 0, 1.0) - 1) if start else 1.0


@inlined
def gives_scores(action: Floats, start: int, nodes: int) -> bool:
    """Return whether the term `scores` prefers any node. Equal scores leave it to the scheduler."""
    for node_index in range(1, nodes if start else 0):
        if term_value(action, start, node_index, 0.0) != term_value(action, start, 0, 0.0):
            return True
    return False


@inlined
def compass_choice(east: float, north: float) -> int:
    """Return the index into `COMPASS_MOVES`: hover, or move along the larger component."""
    if max(abs(east), abs(north)) < COMPASS_DEAD_ZONE:
        return 0
    if abs(east) >= abs(north):
        return 2 if east > 0 else 4
    return 1 if north > 0 else 3


def choose_terms(names: Sequence[str], of_mission: Sequence[Action]) -> list[Action]:
    """Return the named action terms, followed by those that the mission requires."""
    known = {term.name: term for term in (*_OF_THE_AIRCRAFT, *of_mission)}
    for name in set(names) - known.keys():
        hint = suggest(name, [*known, "velocity-3d"])
        raise InputError(f"action: there is no term '{name}'. {hint}")
    needed = [term.name for term in of_mission if not term.optional]
    terms = [known[name] for name in dict.fromkeys([*names, *needed])]
    if [term for term in terms if term in (_VELOCITY, _COMPASS)] != terms[:1]:
        raise InputError("action should begin with velocity or compass, and have only one of them.")
    return terms


class ActionLayout:
    """Where each term lies in a UAV's continuous action, and how environments show it."""

    def __init__(self, terms: Sequence[Action], nodes: int) -> None:
        self.terms = terms
        defaults = [_default(term, nodes) for term in terms]
        edges = itertools.pairwise(np.cumsum([0, *map(len, defaults)]).tolist())
        self.slices = {term.name: slice(*pair) for term, pair in zip(terms, edges, strict=True)}
        self.defaults = np.concatenate(defaults, dtype=np.float32)
        self.width = len(self.defaults)
        self.is_box = not any(term.choices for term in terms)

    def start(self, name: str) -> int:
        """Where a term other than the velocity begins in a UAV's action, or 0 if it has none."""
        return self.slices[name].start if name in self.slices else 0

    def space(self, uavs: int) -> spaces.Space[Any]:
        """Return the action space for this many UAVs: a `Dict` if it mixes numbers and choices."""
        if self.is_box:
            return spaces.Box(-1, 1, (uavs * self.width,), np.float32)
        if all(term.choices for term in self.terms):
            counts = [term.choices for term in self.terms] * uavs
            return spaces.Discrete(counts[0]) if len(counts) == 1 else spaces.MultiDiscrete(counts)
        return spaces.Dict([(term.name, self._alone(term).space(uavs)) for term in self.terms])

    def joint_choices(self) -> Floats:
        """The continuous form [choice, width] of every combination of the terms' choices.

        There are none if any term is continuous.
        """
        if not all(term.choices for term in self.terms):
            return np.zeros((0, self.width))
        combinations = itertools.product(*map(continuous_forms, self.terms))
        return np.array(list(map(np.concatenate, combinations)))

    def encode(self, action: Any, batch: tuple[int, ...], uavs: int) -> NDArray[Any]:
        """Convert an action of `space(uavs)`, or a continuous one, to [*batch, uav × width]."""
        shape = (*batch, uavs * self.width)
        if isinstance(action, Mapping) and action.keys() == self.slices.keys():
            parts = [self._alone(x).encode(action[x.name], batch, uavs) for x in self.terms]
        elif np.shape(action) == shape:
            return np.asarray(action)
        else:
            parts = self._from_choices(action, batch, uavs)
        joined = np.concatenate([part.reshape(*batch, uavs, -1) for part in parts], axis=-1)
        return joined.reshape(shape)

    def _from_choices(self, action: Any, batch: tuple[int, ...], uavs: int) -> list[Floats]:
        space, choices = self.space(uavs), np.asarray(action)
        limits = [term.choices for term in self.terms]
        if choices.shape == (*batch, *(space.shape or ())) and choices.dtype.kind in "iu":
            choices = choices.reshape(*batch, uavs, -1)
            if all(limits) and ((choices >= 0) & (choices < limits)).all():
                return [continuous_forms(x)[choices[..., at]] for at, x in enumerate(self.terms)]
        each = f", one for each of {batch[0]} environments" if batch else ""
        raise InputError(f"An action should have the shape of {space}{each}, not {action!r}.")

    def decode(self, continuous: NDArray[Any], uavs: int) -> Any:
        """Convert continuous actions [*batch, uav × width] to elements of `space(uavs)`."""
        if self.is_box:
            return continuous
        batch = continuous.shape[:-1]
        values = self.by_name(continuous.reshape(*batch, uavs, self.width))
        if isinstance(space := self.space(uavs), spaces.Dict):
            return {key: values[key].reshape(batch + (space[key].shape or ()))[()] for key in space}
        return np.stack(list(values.values()), axis=-1).reshape(batch + (space.shape or ()))[()]

    def by_name(self, continuous: NDArray[Any]) -> dict[str, NDArray[Any]]:
        """From [..., width] to each term's values: [..., size] in [-1, 1], or choices [...]."""
        values = {}
        for term in self.terms:
            own = continuous[..., self.slices[term.name]]
            if term == _COMPASS:
                values[term.name] = np.vectorize(compass_choice)(own[..., 0], own[..., 1])
            else:
                values[term.name] = own.argmax(axis=-1) if term.choices else own.clip(-1, 1)
        return values

    def _alone(self, term: Action) -> ActionLayout:
        return ActionLayout([term], len(self.defaults[self.slices[term.name]]))


def _default(term: Action, nodes: int) -> Floats:
    """The continuous form of a term's default, of shape [width]."""
    if term.choices:
        return np.asarray(continuous_forms(term)[int(term.default)])
    return np.full(nodes if term.per_node else term.size, term.default, float)


def continuous_forms(term: Action) -> Floats:
    """The continuous form of each choice. Other than on the compass, the highest score wins."""
    return np.array(COMPASS_MOVES) if term == _COMPASS else 2 * np.eye(term.choices) - 1
