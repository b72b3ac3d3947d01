"""Checks on what a user's NumPy code returns, and the stages of a scheduler and a reward."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cosim.support.code import load_code
from cosim.support.errors import InputError
from cosim.support.jit import Floats, Stage


def checked(
    source: str, result: ArrayLike, *shapes: tuple[int, ...], positive: bool = False
) -> Floats:
    """The result as floats, if it is finite and has one of these shapes. Errors name `source`."""
    try:
        values = np.asarray(result, np.float64)
    except TypeError, ValueError:
        raise InputError(f"{source} should return an array of numbers.") from None
    if values.shape not in shapes:
        wanted = " or ".join(map(str, shapes))
        raise InputError(f"{source} should return shape {wanted}, not {values.shape}.")
    if not np.isfinite(values).all() or (positive and (values <= 0).any()):
        kind = "finite positive" if positive else "finite"
        raise InputError(f"{source} should return {kind} numbers, and no NaN.")
    return values


def own_scheduler(simulation: Any, scores: Floats) -> Stage:
    """Return the stage that fills `scores` [env, uav, node] by calling `models.scheduler`."""
    score = load_code(simulation.scenario.models.scheduler)
    return lambda: np.copyto(scores, checked("models.scheduler", score(simulation), scores.shape))


class OwnReward:
    """`reward(simulation, terms)` turns the mission's terms [env, term] into [env] or [env, k]."""

    def __init__(
        self, reward: Callable[[Any, Floats], ArrayLike], simulation: Any, terms: Floats
    ) -> None:
        self._compute: Callable[[], ArrayLike] = lambda: reward(simulation, terms.copy())
        with np.errstate(all="ignore"):  # the state is still blank, and only the shape counts
            trial = np.asarray(self._compute())
        self._shape = (len(terms), *trial.shape[1:2])
        self.rewards = np.zeros(self._shape).reshape(len(terms), -1)

    def __call__(self) -> None:
        rewards = checked("models.reward", self._compute(), self._shape)
        self.rewards[:] = rewards.reshape(self.rewards.shape)
