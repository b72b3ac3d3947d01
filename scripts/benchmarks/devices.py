"""An update of SAC on one core and on a CUDA device, from small networks to large ones."""

import functools

import gymnasium as gym
import torch

from benchmarks.timing import report, seconds_each, times, update
from cosim_agents.catalogue import make_settings
from cosim_agents.training import Trainer


def main() -> None:
    if not torch.cuda.is_available():
        print("torch finds no CUDA device.")
        return
    for width, batch_size in [(64, 128), (256, 64), (256, 256), (512, 256), (1024, 1024)]:
        jobs = []
        for device in ("cpu", "cuda"):
            settings = make_settings(
                "sac", steps=1000, hidden=(width, width), batch_size=batch_size
            )
            envs, selection_envs = (gym.make_vec("Pendulum-v1", n) for n in (settings.envs, 1))
            trainer = Trainer("sac", settings, envs, selection_envs, device=device)
            trainer.train()
            jobs.append(functools.partial(update, trainer.agent, 10))
        cpu_s, cuda_s = seconds_each(*jobs, rounds=3)
        what = f"sac update rate, {width}x{width}, batch {batch_size}: CUDA / one core"
        report(what, times(cuda_s, cpu_s), cpu_s / cuda_s)
