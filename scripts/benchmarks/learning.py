"""Processor time until SAC earns as much as `centroid` on the Z-road.

Ours is timed without recordings, so that it pays for them, and again with them. Stable-Baselines3
trains live, with the paper's hyperparameters and the same observation. Both are judged on the same
episodes, and only ours is charged for that.
"""

import itertools
import os
import tempfile
import time
from pathlib import Path
from typing import Any

import gymnasium as gym
import torch
from stable_baselines3 import SAC

import cosim
from benchmarks.timing import report
from cosim.experiments.training.traffic import prepare_traffic
from cosim.mobility.resolving import resolve

REWARD = "reward_per_vehicle"
PATIENCE = 20
STEPS_BETWEEN_LOOKS = 2000


def main() -> None:
    torch.set_num_threads(1)
    selection = prepare_traffic(resolve(cosim.load_scenario("z-road")), False, None).selection
    goal = cosim.run(selection, "centroid").mean[REWARD]

    with tempfile.TemporaryDirectory() as folder:

        def train(name: str, steps: int) -> tuple[float, list[dict[str, float]]]:
            start_s = time.process_time()
            run = cosim.train("z-road", "sac", Path(folder, name), steps=steps, evaluate=False)
            return time.process_time() - start_s, run.history

        # The shortest run that gets there, which is how Stable-Baselines3 is timed too.
        tries = (
            steps
            for steps in itertools.count(128_000, 128_000)
            if train(str(steps), steps)[1][-1][REWARD] >= goal
        )
        steps = next(tries)
        os.environ["COSIM_CACHE"] = folder  # the kernels are loaded already, and stay compiled
        ours_s, cached_s = train("first", steps)[0], train("second", steps)[0]

    paper: dict[str, Any] = {
        "learning_rate": 1e-3,
        "gamma": 0.95,
        "buffer_size": 5000,
        "batch_size": 64,
    }
    model = SAC(
        "MlpPolicy", gym.make("cosim/UAV-v0", scenario="z-road"), seed=0, device="cpu", **paper
    )
    theirs_s, best = 0.0, -float("inf")
    while best < goal and theirs_s < PATIENCE * ours_s:
        start_s = time.process_time()
        model.learn(STEPS_BETWEEN_LOOKS, reset_num_timesteps=False)
        theirs_s += time.process_time() - start_s
        best = max(best, cosim.run(selection, model).mean[REWARD])
    outcome = "" if best >= goal else f", when SB3 was stopped at {best:.2f}"
    detail = f"{ours_s:.1f} and {theirs_s:.0f} s to {goal:.2f}{outcome}"
    report("SB3's time to centroid's reward / ours", detail, theirs_s / ours_s, at_least=10)
    detail = f"{cached_s:.1f} and {theirs_s:.0f} s"
    report("the same, with our recordings cached", detail, theirs_s / cached_s, at_least=10)
