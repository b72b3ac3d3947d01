"""Stages that call a user's NumPy functions in place of the built-in kernels."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cosim.engine.world import World
from cosim.support.errors import InputError
from cosim.support.jit import Floats, Stage


def checked(name: str, result: ArrayLike, shape: tuple[int, ...], positive: bool = False) -> Floats:
    values = np.asarray(result, np.float64)
    if values.shape != shape:
        raise InputError(f"models.{name} should return shape {shape}, not {values.shape}.")
    if not np.isfinite(values).all() or (positive and (values <= 0).any()):
        raise InputError(f"models.{name} should return finite{' positive' * positive} numbers.")
    return values


def channel_stage(channel: Callable[[Floats, Floats], ArrayLike], world: World) -> Stage:
    def compute_gains() -> None:
        envs, uav_indices, node_indices = world.links["wanted"].nonzero()
        if len(envs):
            uavs, nodes = world.uavs[envs, uav_indices], world.nodes[envs, node_indices]
            uavs_m = np.column_stack([uavs["x_m"], uavs["y_m"], uavs["altitude_m"]])
            gains = checked(
                "channel",
                channel(uavs_m, np.column_stack([nodes["x_m"], nodes["y_m"]])),
                envs.shape,
            )
            if (gains < 0).any():
                raise InputError("models.channel should return linear power gains, not decibels.")
            world.links["gain"][envs, uav_indices, node_indices] = gains

    return compute_gains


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
        self.rewards[:] = checked("reward", self._compute(), self._shape).reshape(
            self.rewards.shape
        )
