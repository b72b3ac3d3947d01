"""The types of arrays, and a function on them that several algorithms need."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]
type Arrays = dict[str, Array]


def softmax(logits: Array, axis: int = 0) -> Array:
    """Return exp(logits), scaled to a sum of 1 along the axis."""
    odds = np.exp(logits - logits.max(axis=axis, keepdims=True))
    return np.asarray(odds / odds.sum(axis=axis, keepdims=True))
