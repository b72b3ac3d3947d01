"""The front of `pc-moddpg` on `iot-field`, against five fixed weights and against CAPQL.

The five are MODDPG's named weights, each with its default preset. The conditioned learner gets a
third of their time, and morl-baselines' CAPQL as much as that took. CAPQL is tried with its own
networks and with ours, and is credited with the better. All fly the same unseen episodes.
"""

import json
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np

import cosim
from benchmarks.rivals import in_rivals_environment
from benchmarks.timing import report
from cosim.support.fronts import hypervolume
from cosim_agents.policy import even_preferences
from cosim_agents.seeds import TRAINING_SEEDS

METRICS, REFERENCE = ("delivered_mbit", "harvested_uj", "mean_power_w"), (0, 0, 180)
EPISODES: dict[str, Any] = {"episodes": 200, "seed": 10_000}
FIXED_WEIGHTS = ("equal", "joint", "dc", "eh", "ec")
CONDITIONED_STEPS = 4_500_000
CAPQL = [
    {"gamma": 0.87},
    {"gamma": 0.87, "net_arch": [64, 64], "learning_rate": 2e-3, "tau": 0.01, "alpha": 0.02},
]


def point(results: Any) -> list[float]:
    return [results.mean[name] for name in METRICS]


def capql_front(seconds: float, options: dict[str, Any]) -> list[list[float]]:
    import torch
    from morl_baselines.multi_policy.capql import capql

    class WithAuxiliary(gym.RewardWrapper[Any, Any]):
        """The auxiliary term counts once in any weighted sum, as it does for our learners."""

        def reward(self, reward: Any) -> Any:
            return reward[:3] + reward[3]

    class AnyPreference:
        """Its own sampler keeps within 22.5° of equal weights, and so would miss the ends."""

        def __init__(self, *_: object) -> None: ...

        def sample(self, count: int) -> Any:
            return torch.distributions.Dirichlet(torch.full((3,), 0.5)).sample((count,))

    torch.set_num_threads(1)
    capql.WeightSamplerAngle = AnyPreference
    env: Any = WithAuxiliary(gym.make("cosim/MultiObjectiveUAV-v0", scenario="iot-field"))
    env.unwrapped.reward_space, env.unwrapped.reward_dim = gym.spaces.Box(-np.inf, np.inf, (3,)), 3
    env.reset(seed=TRAINING_SEEDS[0])
    agent, end_s = (
        capql.CAPQL(env, log=False, seed=0, device="cpu", **options),
        time.time() + seconds,
    )
    while time.time() < end_s:
        agent.train(600, env, np.zeros(3))

    def flown(weights: Any) -> list[float]:
        def act(seen: Any) -> Any:
            with torch.no_grad():
                preferences = torch.tensor(weights, dtype=torch.float32).expand(len(seen), -1)
                return agent.policy.get_action(torch.tensor(seen), preferences).numpy()

        act.batched = True  # type: ignore[attr-defined]
        return point(cosim.run("iot-field", act, **EPISODES))

    return list(map(flown, even_preferences(3)))


def main() -> None:
    def volume(points: Any) -> float:
        return hypervolume(points, REFERENCE, [True, True, False])

    with tempfile.TemporaryDirectory() as folder:

        def train(agent: str, name: str, **options: Any) -> float:
            started_s = time.process_time()
            cosim.train("iot-field", agent, Path(folder, name), evaluate=False, **options)
            return time.process_time() - started_s

        fixed_s = sum(train("moddpg", x, overrides={"agent.weights": x}) for x in FIXED_WEIGHTS)
        ours_s = train("pc-moddpg", "front", steps=CONDITIONED_STEPS)
        runs = [Path(folder, name) for name in (*FIXED_WEIGHTS, "front")]
        points = list(map(point, cosim.compare("iot-field", runs, **EPISODES).results.values()))
    fixed, ours = volume(points[:5]), volume(points[5:])
    report(
        "pc-moddpg's time / five fixed runs'",
        f"{ours_s:.0f} and {fixed_s:.0f} s",
        ours_s / fixed_s,
        at_most=1 / 3,
    )
    report("its hypervolume / theirs", f"{ours:.4g} and {fixed:.4g}", ours / fixed, at_least=1)
    theirs = [volume(in_rivals_environment("fronts", ours_s, json.dumps(each))) for each in CAPQL]
    detail = f"{ours:.4g} and {', '.join(f'{each:.4g}' for each in theirs)}"
    report("its hypervolume / CAPQL's in the same time", detail, ours / max(theirs), at_least=1)


if __name__ == "__main__":
    print(json.dumps(capql_front(float(sys.argv[1]), json.loads(sys.argv[2]))))
