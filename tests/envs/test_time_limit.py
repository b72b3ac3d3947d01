"""The time limit of a batch."""

import contextlib

import gymnasium as gym
import numpy as np


def test_a_numpy_integer_is_a_time_limit():
    batch = gym.make_vec("cosim/UAV-v0", 2, max_episode_steps=np.int64(5), scenario="iot-field")
    with contextlib.closing(batch):
        batch.reset(seed=0)
        truncated = [batch.step(np.zeros((2, 2)))[3].tolist() for _ in range(5)]
    assert truncated == [[False, False]] * 4 + [[True, True]]
