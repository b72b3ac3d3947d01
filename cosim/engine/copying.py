"""Carries a mission's state over to a new instance, whose kernels are bound to its own arrays."""

from typing import Any

import numpy as np

from cosim.engine.view import WorldView


def state_of(mission: object) -> dict[str, Any]:
    """Return a mission's attributes, without the functions and views that a copy rebuilds."""
    data = {name: value for name, value in vars(mission).items() if not callable(value)}
    return {name: value for name, value in data.items() if not isinstance(value, WorldView)}


def restored(own: Any, state: Any) -> Any:
    """`state`, written into the arrays of `own` wherever it has one of the same shape."""
    if isinstance(own, dict) and isinstance(state, dict):
        return {name: restored(own.get(name), value) for name, value in state.items()}
    if type(own) is type(state) and hasattr(own, "_fields"):  # a named tuple
        return own._make(map(restored, own, state))
    if isinstance(own, np.ndarray) and isinstance(state, np.ndarray):  # noqa: SIM102
        if own.flags.writeable and (own.shape, own.dtype) == (state.shape, state.dtype):
            own[...] = state
            return own
    return state
