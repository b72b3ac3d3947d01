"""Random numbers as a pure function of seed, purpose, slot and index (SplitMix64).

Nothing is carried from draw to draw. So an episode is the same alone and in any batch, and two
policies on one seed meet the same fading and the same packets.
"""

import zlib
from collections.abc import Iterable
from enum import IntEnum

import numpy as np

from cosim.support.errors import InputError
from cosim.support.jit import Floats, Ints, Seeds, inlined, kernel

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


class Purpose(IntEnum):
    """What a random stream is used for. Each purpose has a stream of its own."""

    # The values are part of every seeded result: add to them, never renumber.
    TRAFFIC_BEGIN = 2
    TRACKING = 3
    DEVICE_LAYOUT = 4
    UAV_START = 5
    FADING = 6
    ARRIVALS = 7
    NEW_BUFFER = 8
    POLICY = 9
    CLUSTERS = 10
    FIELDS = 11


@inlined
def random_bits(stream: np.uint64, index: int) -> np.uint64:
    """Return the 64 random bits at position `index` of a stream."""
    bits = stream + np.uint64(index + 1) * _GOLDEN
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inlined
def open_stream(seed: np.uint64, purpose: int, slot: int) -> np.uint64:
    """Return the key of the random stream for this seed, purpose and slot."""
    return random_bits(random_bits(random_bits(seed, 0), purpose + 0), slot)


@inlined
def uniform(stream: np.uint64, index: int) -> float:
    """Return the draw at position `index` of a stream: uniform in (0, 1), never 0 or 1."""
    return (float(random_bits(stream, index) >> np.uint64(12)) + 0.5) * 2.0**-52


@kernel
def _fill_uniform(seeds: Seeds, purpose: int, slot: int, draws: Floats) -> None:
    for env in range(len(seeds)):
        stream = open_stream(seeds[env], purpose, slot)
        for index in range(draws.shape[1]):
            draws[env, index] = uniform(stream, index)


def uniforms(seeds: Seeds, purpose: Purpose | str, *shape: int, slot: int = 0) -> Floats:
    """Uniform draws of shape [seed, *shape]."""
    draws = np.empty((len(seeds), *shape))
    _fill_uniform(seeds, purpose_number(purpose), slot, draws.reshape(len(seeds), -1))
    return draws


def uniform_for_each(seeds: Seeds, name: str, slot: int, indices: Ints) -> Floats:
    """One uniform draw for each pair of a seed and an index, from the stream with this name."""
    draws = np.empty(len(seeds))
    _fill_each(seeds, purpose_number(name), slot, indices, draws)
    return draws


@kernel
def _fill_each(seeds: Seeds, purpose: int, slot: int, indices: Ints, draws: Floats) -> None:
    for at, seed in enumerate(seeds):
        draws[at] = uniform(open_stream(seed, purpose, slot), indices[at])


def purpose_number(purpose: Purpose | str) -> int:
    """Return the number that `open_stream` takes for the stream with this name."""
    return 2**32 + zlib.crc32(purpose.encode()) if isinstance(purpose, str) else purpose.value


def plain_seed(seed: int) -> int:
    """Return a seed as a Python int. Raise an `InputError` unless it is 0 to 2**64 - 1."""
    if not isinstance(seed, int | np.integer) or not 0 <= seed < 2**64:
        raise InputError(f"A seed is a whole number from 0 to 2**64 - 1, not {seed!r}.")
    return int(seed)


def as_seeds(seeds: Iterable[int]) -> Seeds:
    """Check the seeds, and return them as a uint64 array [seed]."""
    return np.array(list(map(plain_seed, seeds)), np.uint64)
