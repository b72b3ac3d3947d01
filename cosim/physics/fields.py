"""Seeded Gaussian fields over the ground, for the line of sight and for shadowing.

One periodic tile has unit variance and the correlation exp(-distance / correlation distance). A
seed turns it and shifts it, once for each field. So reading a field is one look-up, and no episode
has to make its own.
"""

import functools
import math
from typing import NamedTuple

import numpy as np

from cosim.physics.kinematics import length
from cosim.support.jit import Singles, inlined
from cosim.support.streams import Purpose, open_stream, random_bits, uniform, uniforms

_BITS = 8  # a larger tile would not stay in the processor's cache
_SIDE = 2**_BITS  # cells
_CELLS_PER_DISTANCE = 4  # so the tile repeats after 64 correlation distances


class Tile(NamedTuple):
    """The tile, row by row: its Gaussian values, and the share of all values below each."""

    values: Singles
    quantiles: Singles


class Placement(NamedTuple):
    """How one seed lays the tile on the ground."""

    cosine: float
    sine: float
    shifts: int  # two numbers of cells for each field, as bits


@functools.cache
def make_tile() -> Tile:
    """Give random phases to the spectrum of the wanted correlation."""
    lags = np.minimum(np.arange(_SIDE), _SIDE - np.arange(_SIDE)) / _CELLS_PER_DISTANCE
    power = np.fft.rfft2(np.exp(-np.hypot(lags, lags[:, None]))).real.clip(0)
    noise = np.fft.rfft2(uniforms(np.zeros(1, np.uint64), Purpose.FIELDS, _SIDE, _SIDE)[0])
    values = np.fft.irfft2(np.sqrt(power) * noise / np.abs(noise)).ravel()
    values = (values - values.mean()) / values.std()
    quantiles = np.empty(len(values), np.float32)
    quantiles[values.argsort()] = (np.arange(len(values)) + 0.5) / len(values)
    return Tile(values.astype(np.float32), quantiles)


@inlined
def place_tile(seed: np.uint64) -> Placement:
    """Return this seed's turn and shifts."""
    stream = open_stream(seed, Purpose.FIELDS, 1)
    east, north = uniform(stream, 0) - 0.5, uniform(stream, 1) - 0.5
    scale = _CELLS_PER_DISTANCE / length(east, north)
    return Placement(east * scale, north * scale, int(np.int64(random_bits(stream, 2))))


@inlined
def cell_at(placement: Placement, field: int, x: float, y: float) -> np.uint32:
    """Return the tile's index for a point of field 0, 1 or 2, given in correlation distances."""
    shifts = placement.shifts >> (2 * _BITS * field)
    column = math.floor(placement.cosine * x - placement.sine * y) + shifts
    row = math.floor(placement.sine * x + placement.cosine * y) + (shifts >> _BITS)
    return np.uint32((row & (_SIDE - 1)) << _BITS | column & (_SIDE - 1))
