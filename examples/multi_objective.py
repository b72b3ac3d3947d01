"""MO-Gymnasium's wrappers on the multi-objective id."""

import mo_gymnasium as mo_gym
import numpy as np
from mo_gymnasium.wrappers import LinearReward, MONormalizeReward, MORecordEpisodeStatistics

import cosim

overrides = {"action": ["velocity", "trigger"]}  # the planner also decides when an upload starts
env = mo_gym.make("cosim/MultiObjectiveUAV-v0", scenario="iot-field", overrides=overrides)
env = MORecordEpisodeStatistics(env, gamma=0.99)
env = MONormalizeReward(env, idx=1)
env = LinearReward(env, weight=np.array([1.0, 1.0, 0.5, 0.0]))

policy = cosim.make_policy("planner", env)
observation, info = env.reset(seed=0)
truncated = False
while not truncated:
    observation, reward, terminated, truncated, info = env.step(policy(observation))

for name, value in zip(
    ["collection", "harvest", "energy", "auxiliary"], info["episode"]["r"], strict=True
):
    print(f"{name}: {value:.1f}")
