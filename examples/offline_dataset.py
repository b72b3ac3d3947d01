"""Write flights as a Minari dataset, and fly one again in the environment that it recovers.

On the command line: cosim run city --policy stalest --minari cosim/city-stalest-v0
"""

import minari
import numpy as np

import cosim

DATASET = "cosim/city-stalest-v0"

if DATASET not in minari.list_local_datasets():
    cosim.run("city", "stalest", episodes=3, minari=DATASET)
dataset = minari.load_dataset(DATASET)

with dataset.recover_environment() as env:
    env.reset(seed=0)
    rewards = [env.step(action)[1] for action in dataset[0].actions]
print(
    f"{dataset.total_steps} steps; replayed exactly: {np.array_equal(rewards, dataset[0].rewards)}"
)
