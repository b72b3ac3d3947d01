"""The policy that attends to rows, and the learner that evolves it."""

import gymnasium as gym
import numpy as np
import pytest
from scipy.special import softmax

from cosim_agents import attention
from cosim_agents.catalogue import make_settings
from cosim_agents.training import Trainer

TABLES = np.array([3, 20])


@pytest.fixture
def case():
    random = np.random.default_rng(0)
    weights = random.normal(0, 0.2, (2, *attention.weights_shape(2, 3))).astype(np.float32)
    rows = random.uniform(-1, 1, (6, TABLES.sum(), 16)).astype(np.float32)
    rows[..., 4] = random.random(rows.shape[:2]) < 0.7
    rows[0, :3, 4] = 0  # an empty table
    return weights, np.arange(6) % 2, rows


def test_it_is_the_softmax_blend_of_the_rows_in_use(case):
    weights, members, rows = case
    expected = np.zeros((6, 3))
    for env, table in np.ndindex(6, 2):
        own, listed = weights[members[env], table], np.split(rows[env], [3])[table]
        if len(listed := listed[listed[:, 4] > 0]):
            hidden = np.maximum(listed[:, 4:] @ own[:96].reshape(8, 12).T, 0)
            score, a, b, more = own[96:].reshape(4, 20) @ np.hstack([listed[:, 4:], hidden]).T
            proposals = np.vstack([a * listed[:, :2].T + b * listed[:, 2:4].T, more])
            expected[env] += proposals @ softmax([5, 10][table] * score)
    expected[:, :2] /= np.maximum(np.hypot(*expected[:, :2].T), 1)[:, None]
    found = attention.act(weights, members, TABLES, rows)
    np.testing.assert_allclose(found, expected.clip(-1, 1), atol=1e-5)


def test_turning_mirroring_and_shuffling_the_rows_turns_and_mirrors_the_velocity(case):
    weights, members, rows = case
    turn, moved = np.array([[0.6, 0.8], [0.8, -0.6]]), rows[:, [2, 0, 1, *range(22, 2, -1)]]
    moved[..., :2], moved[..., 2:4] = moved[..., :2] @ turn, moved[..., 2:4] @ turn
    before, after = (attention.act(weights, members, TABLES, each) for each in (rows, moved))
    np.testing.assert_allclose(
        after, np.column_stack([before[:, :2] @ turn, before[:, 2]]), atol=1e-5
    )


def test_weights_that_do_not_fit_are_refused_before_any_kernel_reads_them(case):
    weights, members, rows = case
    for damaged, tables in [
        (weights[..., :-1], TABLES),
        (weights, TABLES[:1]),
        (weights, [25, -2]),
    ]:
        with pytest.raises(ValueError, match="table"):
            attention.act(damaged, members, np.array(tables), rows)


class PickTheMarkedWay(gym.Env):
    """Of four ways, the one whose last feature is 1 pays. The luck of a seed is far larger."""

    observation_space, action_space = gym.spaces.Box(-1, 1, (64,)), gym.spaces.Box(-1, 1, (2,))

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.rows, angles = np.zeros((4, 16), np.float32), self.np_random.uniform(0, 7, 4)
        self.rows[:, 0], self.rows[:, 1], self.rows[:, 4] = np.cos(angles), np.sin(angles), 1
        self.rows[self.np_random.integers(4), 15] = 1
        return self.rows.ravel(), {}

    def step(self, action):
        earned = float(action @ self.rows[self.rows[:, 15].argmax(), :2])
        return self.rows.ravel(), earned + self.np_random.normal(0, 100), False, True, {}


def test_es_learns_through_noise_that_both_episodes_of_a_pair_share():
    envs, selection = (gym.vector.SyncVectorEnv([PickTheMarkedWay] * count) for count in (16, 32))
    trainer = Trainer("es", make_settings("es", steps=3000, envs=16), envs, selection, tables=[[4]])
    rows = selection.reset(seed=0)[0].reshape(-1, 4, 16)
    marked = rows[rows[..., 15] > 0][:, :2]
    earned = [
        (policy(rows.reshape(-1, 64)) * marked).sum(axis=1).mean()
        for policy in (trainer.policy(), trainer.train().best)
    ]
    assert earned[0] < 0.5 < 0.95 < earned[1]
