"""Trains with a function of the user's own: `learn(make_envs, seed, steps)`."""

import contextlib
import time
from collections.abc import Callable, Mapping
from typing import Any

from cosim.envs.vector import UavVectorEnv
from cosim.experiments.evaluation.flight_plans import FlightPlan, seed_range
from cosim.experiments.evaluation.policies import own_policy
from cosim.experiments.evaluation.running import fly_policy
from cosim.experiments.training.run_folder import Run
from cosim.experiments.training.traffic import prepare_traffic
from cosim.support.errors import InputError
from cosim_agents.seeds import SELECTION_SEED, TRAINING_SEEDS

DEFAULT_STEPS = 100_000
_MOST_SELECTION_EPISODES = 16


class _TrainingEnvs(UavVectorEnv):
    """Whatever seeds a learner resets with, it never meets those of an evaluation."""

    def _episode_seed(self, seed: int) -> int:
        return TRAINING_SEEDS[seed % len(TRAINING_SEEDS)]


def own_hyperparameters(preset: str, changes: Mapping[str, Any]) -> dict[str, int]:
    """Return the steps for a user's own learner, and refuse any other hyperparameter."""
    others = [key for key in changes if key.startswith("agent.") and key != "agent.steps"]
    for name in others + ["--preset"] * (preset != "default"):
        raise InputError(f"{name} has no effect here: the learner is your own.")
    steps = changes.get("agent.steps", DEFAULT_STEPS)
    if type(steps) is not int or steps < 1:
        raise InputError(f"The number of steps should be at least 1, not {steps!r}.")
    return {"steps": steps}


def fit_own(run: Run, learn: Callable[..., object]) -> list[dict[str, float]]:
    """Store the policy that `learn` returns. Its history is one row, on selection episodes."""
    (scenario,), described, header, folder, phase = run
    traffic = prepare_traffic(scenario, described["live"], phase("recording traffic"))
    seed, steps = described["seed"], described["hyperparameters"]["steps"]
    phase("training")
    with contextlib.ExitStack() as stack:

        def make_envs(count: int, **options: Any) -> UavVectorEnv:
            envs = _TrainingEnvs(count, traffic.training, **options)
            stack.callback(envs.close)
            envs.reset(seed=seed * count % 2**63)  # so that unseeded resets follow from it too
            return envs

        started_s = time.perf_counter()
        policy = learn(make_envs, seed, steps)
        seconds = round(time.perf_counter() - started_s, 2)
    found = own_policy(f"that {header.agent} returned", policy)
    folder.write_own_policy(header, policy)
    folder.begin(described)
    count = min(traffic.selection_episodes, _MOST_SELECTION_EPISODES)
    plan = FlightPlan(traffic.selection, {}, seed_range(SELECTION_SEED, count), [*range(count)], [])
    means = fly_policy(plan, found, None).mean
    history = [{"steps": steps, "seconds": seconds, "score": means["return"], **means}]
    folder.write_history(history)
    return history
