"""SAC beside SBX's (JAX), with our vector environment and our hyperparameters on both sides.

An update is timed on one core, with its sampling, and SBX takes 50 to a call. A whole run has both
cores, and ends when the policy earns as much as `pull` on the Z-road's selection episodes. Its time
is that of a new process, with the traffic recorded already. Only ours is charged for evaluating.
"""

import functools
import json
import math
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from benchmarks.rivals import in_rivals_environment
from benchmarks.timing import report, seconds_each, times, update

SIZES = [(256, 64), (64, 128)]
UPDATES, UPDATES_TO_A_CALL = 500, 50
SEEDS, LOOK_EVERY, MOST_STEPS = range(3), 128_000, 1_536_000
REWARD = "reward_per_vehicle"


def their_sac(envs: Any, settings: Any, seed: int, steps_to_a_call: int) -> Any:
    import sbx

    return sbx.SAC(
        "MlpPolicy",
        envs,
        learning_rate=settings.learning_rate,
        buffer_size=settings.buffer_size,
        learning_starts=settings.random_steps,
        batch_size=settings.batch_size,
        tau=settings.target_rate,
        gamma=settings.discount,
        train_freq=steps_to_a_call,
        gradient_steps=steps_to_a_call,
        n_steps=settings.return_steps,
        ent_coef=f"auto_{settings.first_temperature}",
        target_entropy=2 * settings.target_entropy,
        policy_kwargs={"net_arch": list(settings.hidden)},
        seed=seed,
    )


def time_updates() -> list[list[float]]:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    import gymnasium as gym
    import jax

    from cosim.envs.sb3 import SB3VecEnv
    from cosim_agents.catalogue import make_settings
    from cosim_agents.training import Trainer

    def theirs(model: Any) -> int:
        for _ in range(UPDATES // UPDATES_TO_A_CALL):
            model.train(UPDATES_TO_A_CALL, model.batch_size)
        jax.block_until_ready(model.policy.actor_state)
        return UPDATES

    found = []
    task: dict[str, Any] = {"scenario": "iot-field", "overrides": {"mission": "aoi"}}
    for width, batch_size in SIZES:
        sizes: dict[str, Any] = {
            "hidden": (width, width),
            "batch_size": batch_size,
            "random_steps": 200_000,
        }
        settings: Any = make_settings("sac", steps=200_000, evaluate_every=200_000, **sizes)
        envs = [gym.make_vec("cosim/UAV-v0", count, **task) for count in (settings.envs, 1)]
        trainer = Trainer("sac", settings, envs[0], envs[1])
        trainer.train()
        model = their_sac(SB3VecEnv(settings.envs, **task), settings, 0, UPDATES_TO_A_CALL)
        model.learn(settings.steps)
        found.append(
            seconds_each(
                functools.partial(update, trainer.agent, UPDATES), functools.partial(theirs, model)
            )
        )
    return found


def traffic() -> Any:
    import cosim
    from cosim.experiments.training.traffic import prepare_traffic
    from cosim.mobility.resolving import resolve

    return prepare_traffic(resolve(cosim.load_scenario("z-road")), False, None)


def selection_reward(parts: Any, policy: Any) -> float:
    """On the episodes on which `cosim train` evaluates."""
    import cosim
    from cosim.envs.vector import UavVectorEnv
    from cosim_agents.seeds import SELECTION_SEED

    envs = UavVectorEnv(parts.selection_episodes, parts.selection)
    act, (seen, _) = cosim.make_policy(policy, envs), envs.reset(seed=SELECTION_SEED)
    for _ in range(envs.episode_steps):
        seen = envs.step(act(seen))[0]
    return float(envs.metrics[REWARD].mean())


def time_our_run(seed: int, goal: float, started_s: float) -> tuple[float, int, float]:
    import cosim

    with tempfile.TemporaryDirectory() as folder:
        history = cosim.train(
            "z-road", "sac", Path(folder), steps=MOST_STEPS, seed=seed, evaluate=False
        ).history
    outside_s = time.time() - started_s - history[-1]["seconds"]
    never = history[-1] | {"seconds": math.inf}
    first = next((row for row in history if row[REWARD] >= goal), never)
    return outside_s + first["seconds"], int(first["steps"]), first[REWARD]


def time_their_run(seed: int, goal: float, started_s: float, steps_to_a_call: int) -> Any:
    from stable_baselines3.common.vec_env import VecEnvWrapper

    from cosim.envs.sb3 import SB3VecEnv
    from cosim_agents.catalogue import make_settings
    from cosim_agents.critics import compress_penalties
    from cosim_agents.seeds import TRAINING_SEEDS

    class Compressed(VecEnvWrapper):
        """Our `penalty_knee`."""

        def reset(self) -> Any:
            return self.venv.reset()

        def step_wait(self) -> Any:
            seen, rewards, *rest = self.venv.step_wait()
            return seen, compress_penalties(rewards, settings.penalty_knee), *rest

    parts = traffic()
    settings: Any = make_settings("sac")
    envs = Compressed(SB3VecEnv(settings.envs, scenario=parts.training))
    model = their_sac(envs, settings, TRAINING_SEEDS[seed * settings.envs], steps_to_a_call)
    reward = -float("inf")
    while reward < goal and model.num_timesteps < MOST_STEPS:
        model.learn(LOOK_EVERY, reset_num_timesteps=False)
        paused_s = time.time()
        reward = selection_reward(parts, model)
        started_s += time.time() - paused_s
    return time.time() - started_s, model.num_timesteps, reward


def main() -> None:

    def apart(job: str, *arguments: object) -> Any:
        return in_rivals_environment("against_sbx", job, json.dumps(arguments))

    for (width, batch_size), pair in zip(SIZES, apart("time_updates"), strict=True):
        what = f"sac update rate, {width}x{width}, batch {batch_size} / SBX"
        report(what, times(*pair), pair[1] / pair[0], at_least=1)
    goal, runs = selection_reward(traffic(), "pull:speed_mps=18,lead_s=0"), []
    for seed in SEEDS:
        ours = apart("time_our_run", seed, goal, time.time())
        runs.append([ours, apart("time_their_run", seed, goal, time.time(), UPDATES_TO_A_CALL)])
        print(f"  seed {seed}: seconds, steps and reward, ours then SBX's: {runs[-1]}", flush=True)
    ours_s, theirs_s = (statistics.median(run[side][0] for run in runs) for side in (0, 1))
    report(
        f"SBX's wall time to a reward of {goal:.3f} / ours",
        times(ours_s, theirs_s),
        theirs_s / ours_s,
        at_least=2,
    )


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*json.loads(sys.argv[2]))))
