"""Evaluation of a policy, without exploration."""

from collections.abc import Sequence

import numpy as np

from cosim_agents.arrays import Array
from cosim_agents.interaction import Envs, reward_terms, teams_in
from cosim_agents.policy import Policy

_WEIGHT_SAMPLE_STEPS = 7


def evaluate(
    policy: Policy, envs: Envs, seed: int, objectives: Sequence[str]
) -> tuple[Array, dict[str, float]]:
    """Run one episode in each environment, and return each term's return [env, term].

    The second result has the mean and standard deviation of each of WeightNet's weights. It is
    empty for a policy without WeightNet.
    """
    observations, info = envs.reset(seed=seed)
    is_used = teams_in(info, envs) >= 0
    is_running = is_used.copy()
    returns, steps, states = np.zeros(1), 0, []
    while is_running.any():
        if steps % _WEIGHT_SAMPLE_STEPS == 0 and "weight_net.0.weight" in policy.arrays:
            states.append(observations[is_running])
        observations, rewards, terminated, truncated, info = envs.step(policy(observations))
        returns = returns + np.where(is_running[:, None], reward_terms(rewards, info), 0)
        is_running &= ~(terminated | truncated)
        steps += 1

    figures = {}
    weights = policy.objective_weights(np.concatenate(states)) if states else None
    for objective, column in zip(objectives, [] if weights is None else weights.T, strict=False):
        figures[f"weight_{objective}"] = float(column.mean())
        figures[f"weight_{objective}_std"] = float(column.std())
    return returns[is_used], figures
