"""Stable-Baselines3 on live SUMO traffic, in subprocesses, and on the batched engine.

Usage: python examples/stable_baselines.py [STEPS]
"""

import sys

import gymnasium as gym
from stable_baselines3 import PPO, SAC
from stable_baselines3.common.callbacks import EvalCallback
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import SubprocVecEnv

import cosim
from cosim.envs.sb3 import SB3VecEnv


def main(steps: int) -> None:
    # Two live environments in one process: each has a SUMO of its own.
    env, evaluation_env = (Monitor(gym.make("cosim/UAV-v0", scenario="z-road")) for _ in range(2))
    evaluations = EvalCallback(evaluation_env, eval_freq=steps // 2, n_eval_episodes=1)
    SAC("MlpPolicy", env, seed=0).learn(steps, evaluations)
    env.close()
    evaluation_env.close()

    # The "cosim:" in front makes each subprocess import the package.
    arguments = {"scenario": "z-road"}
    envs = make_vec_env("cosim:cosim/UAV-v0", 2, env_kwargs=arguments, vec_env_cls=SubprocVecEnv)
    PPO("MlpPolicy", envs, n_steps=256, seed=0).learn(steps)
    envs.close()

    # The batched engine is far faster than either.
    batch = SB3VecEnv(64, scenario="iot-field")
    model = PPO("MlpPolicy", batch, n_steps=64, batch_size=512, gamma=0.8, seed=0)
    model.learn(100 * steps)

    comparison = cosim.compare("iot-field", {"random": "random", "PPO": model}, episodes=20)
    gain = comparison.differences["PPO"]["data_mbit"]
    print(f"PPO collects {gain.mean:.0f} ± {gain.ci95:.0f} Mbit more than random")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 5000)
