"""Observations as named terms, joined in order.

All terms fill one flat buffer, which scripts and the built-in learners read. An environment shows
the rows of the nodes and the map as arrays of their own, in a `Dict`.
"""

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from cosim.support.jit import Records, Singles, Stage

if TYPE_CHECKING:
    from cosim.engine.simulation import Simulation


class CompiledTerm(NamedTuple):
    """An observation term for one simulation.

    Attributes:
        size: Its number of features.
        make_stage: Given an array [env, uav, size], returns the stage or stages that fill it.
        bounds: The lowest and highest value of each feature. Default: -1 and 1.
        arrays: The keys and shapes under which a `Dict` shows it. Default: among the features.
        memory: The arrays [env, ...] that it keeps from slot to slot, for a copy to take over.
        tables: The number of rows in each of its tables, if it consists of such.
    """

    size: int
    make_stage: Callable[[Singles], Stage | list[Stage]]
    bounds: tuple[Singles, Singles] | None = None
    arrays: Mapping[str, tuple[int, ...]] = {}
    memory: Sequence[Records] = ()
    tables: tuple[int, ...] = ()


@dataclass(frozen=True)
class Observation:
    """One term of a UAV's observation.

    Attributes:
        name: By which the setting `observation` lists it, and `Mission.observe` returns it.
        size: How many features in [-1, 1] it has.
        compile: For a term that a kernel fills, in place of `Mission.observe`.
    """

    name: str
    size: int = 1
    compile: Callable[[Simulation], CompiledTerm] | None = None


class ObservationLayout:
    """The buffer [env, uav, feature], the stages that fill it, and how environments show it."""

    def __init__(self, named: Mapping[str, CompiledTerm], envs: int, uavs: int) -> None:
        terms = named.values()
        edges = np.cumsum([0, *(term.size for term in terms)]).tolist()
        self.columns = dict(
            zip(named, map(range, edges[:-1], edges[1:], strict=True), strict=True)
        )  # of each term
        self.buffer: Singles = np.zeros((envs, uavs, edges[-1]), np.float32)
        self.low, self.high = np.full(edges[-1], -1, np.float32), np.ones(edges[-1], np.float32)
        self.stages: list[Stage] = []
        self.memory = [array for term in terms for array in term.memory]
        self.tables = [term.tables for term in terms]
        self._arrays: dict[str, tuple[NDArray[Any], tuple[int, ...]]] = {}  # columns and shape
        features: list[int] = []
        for term, (start, end) in zip(terms, itertools.pairwise(edges), strict=True):
            made = term.make_stage(self.buffer[..., start:end])
            self.stages += made if isinstance(made, list) else [made]
            if term.bounds:
                self.low[start:end], self.high[start:end] = term.bounds
            for key, shape in term.arrays.items():
                self._arrays[key] = np.arange(start, start := start + math.prod(shape)), shape
            features += range(start, end)
        self.is_flat = not self._arrays
        if features:
            self._arrays = {"features": (np.array(features), (len(features),)), **self._arrays}

    def space(self, uavs: int) -> spaces.Space[Any]:
        """Return the space for this many UAVs: joined if flat, else stacked on a first axis."""
        low, high = np.tile(self.low, uavs), np.tile(self.high, uavs)
        if self.is_flat:
            return spaces.Box(low, high, dtype=np.float32)
        lows, highs = self._split(low, uavs), self._split(high, uavs)
        boxes = {key: spaces.Box(lows[key], highs[key], dtype=lows[key].dtype) for key in lows}
        return spaces.Dict(list(boxes.items())) if len(boxes) > 1 else boxes.popitem()[1]

    def show(self, flat: Singles, uavs: int) -> Any:
        """A copy of [..., uav × feature], as an element of `space(uavs)` or a batch of them."""
        if self.is_flat:
            return flat.copy()
        arrays = self._split(flat, uavs)
        return arrays if len(arrays) > 1 else arrays.popitem()[1]

    def flatten(self, shown: Any, uavs: int) -> Singles:
        """Convert elements of `space(uavs)` back to [..., uav × feature]: the inverse of `show`."""
        if self.is_flat:
            return np.asarray(shown)
        flat = None
        for key, (columns, shape) in self._arrays.items():
            array = np.asarray(shown[key] if isinstance(shown, Mapping) else shown)
            batch = array.shape[: array.ndim - len(shape) - (uavs > 1)]
            flat = np.empty((*batch, uavs, len(self.low)), np.float32) if flat is None else flat
            flat[..., columns] = array.reshape(*batch, uavs, -1) / (255 if len(shape) == 3 else 1)
        assert flat is not None
        return flat.reshape(*batch, -1)

    def _split(self, flat: Singles, uavs: int) -> dict[str, NDArray[Any]]:
        batch, arrays = flat.shape[:-1], {}
        for key, (columns, shape) in self._arrays.items():
            array = flat.reshape(*batch, uavs, -1).take(columns, axis=-1)
            array = array.reshape(*batch, *[uavs] * (uavs > 1), *shape)
            # Learning libraries take only bytes for an image.
            arrays[key] = (255 * array).round().astype(np.uint8) if len(shape) == 3 else array
        return arrays
