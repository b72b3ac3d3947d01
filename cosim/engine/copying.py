"""Carries a mission's state over to a new instance, whose kernels are bound to its own arrays."""

import copy
from typing import Any

import numpy as np

from cosim.engine.view import WorldView


def state_of(mission: object) -> dict[str, Any]:
    """Return a mission's attributes, without the functions and views that a copy rebuilds."""
    data = {name: value for name, value in vars(mission).items() if not callable(value)}
    return {name: value for name, value in data.items() if not isinstance(value, WorldView)}


def restored(own: Any, state: Any, copies: int) -> Any:
    """`state`, written into the arrays of `own` wherever it has one that fits.

    An array that is `copies` times as long has the environments on its first axis, and gets each
    of them that many times.
    """
    if isinstance(own, dict) and isinstance(state, dict):
        return {name: restored(own.get(name), value, copies) for name, value in state.items()}
    if type(own) is type(state) and hasattr(own, "_fields"):  # a named tuple
        return own._make(restored(*pair, copies) for pair in zip(own, state, strict=True))
    if not (isinstance(own, np.ndarray) and isinstance(state, np.ndarray)):
        return state if copies == 1 else copy.deepcopy(state)
    if own.ndim and state.ndim and len(own) == copies * len(state):
        state = state.repeat(copies, axis=0)
    if not (own.flags.writeable and (own.shape, own.dtype) == (state.shape, state.dtype)):
        return state.copy()
    bare = np.dtype((np.void, own.itemsize)) if own.dtype.names else own.dtype
    own.view(bare)[...] = state.view(bare)  # NumPy would copy records field by field
    return own
