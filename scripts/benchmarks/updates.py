"""One gradient update, sampling included, beside Stable-Baselines3's at the same sizes."""

import functools
from typing import Any

import gymnasium as gym
import stable_baselines3 as sb3
import torch

import cosim  # noqa: F401
from benchmarks.timing import report, seconds_each, times, update
from cosim_agents.catalogue import make_settings
from cosim_agents.training import Trainer

UPDATES = 200


def theirs(model: Any) -> int:
    model.train(UPDATES, model.batch_size)
    return UPDATES


def main() -> None:
    torch.set_num_threads(1)
    for name, algorithm in [
        ("sac", sb3.SAC),
        ("td3", sb3.TD3),
        ("ddpg", sb3.DDPG),
        ("dqn", sb3.DQN),
    ]:
        overrides = {"mission": "aoi", "action": "compass" if name == "dqn" else "velocity"}
        task: dict[str, Any] = {"scenario": "iot-field", "overrides": overrides}
        for width, batch_size in [(256, 64), (64, 128)]:
            sizes = {"hidden": (width, width), "batch_size": batch_size, "random_steps": 100}
            settings = make_settings(name, "paper", steps=200, **sizes)
            envs = [gym.make_vec("cosim/UAV-v0", 1, **task) for _ in range(2)]
            model = algorithm(
                "MlpPolicy",
                gym.make("cosim/UAV-v0", **task),
                batch_size=batch_size,
                buffer_size=5000,
                policy_kwargs={"net_arch": [width, width]},
                device="cpu",
            )
            trainer = Trainer(name, settings, envs[0], envs[1])
            trainer.train()
            model.learn(200)
            ours_s, theirs_s = seconds_each(
                functools.partial(update, trainer.agent, UPDATES), functools.partial(theirs, model)
            )
            what = f"{name} update rate, {width}x{width}, batch {batch_size} / SB3"
            report(what, times(ours_s, theirs_s), theirs_s / ours_s, at_least=2)
