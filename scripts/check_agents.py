"""Train the default presets with three seeds each, and hold every seed to its target.

Usage: python scripts/check_agents.py [OUT]

About 15 minutes on two cores. OUT may be the folder of a `cosim reproduce`, whose cells it reuses.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np

import cosim
from cosim.experiments.papers.claims import measured, percent_above
from cosim.experiments.sweeps.sweeping import Sweep
from cosim.support.scratch import ScratchFolder
from cosim_agents.catalogue import make_settings
from cosim_agents.evaluation import evaluate
from cosim_agents.training import Trainer

OUT = Path(sys.argv[1] if len(sys.argv) > 1 else "agents-results")
PENDULUM: dict[str, dict[str, Any]] = {
    "sac": {"steps": 60_000, "envs": 8, "steps_per_update": 8, "discount": 0.98},
    "td3": {"steps": 60_000, "envs": 8, "steps_per_update": 8, "discount": 0.98},
    "ddpg": {"steps": 60_000, "envs": 8, "steps_per_update": 8, "discount": 0.98},
    "ppo": {"steps": 300_000, "envs": 16, "rollout_size": 3200, "epochs": 8, "batch_size": 256},
}


def sweep(**spec: Any) -> Sweep:
    with ScratchFolder() as scratch:
        (scratch / "sweep.json").write_text(json.dumps({"version": 2, **spec}))
        return cosim.sweep(scratch / "sweep.json", OUT)


def samples(done: Sweep, policy: str, metric: str) -> Any:
    """The mean for each training seed. A script has one."""
    return measured(done, policy, metric).values.mean(axis=1)


def check(what: str, values: Any, at_least: float = -np.inf, at_most: float = np.inf) -> bool:
    is_met = bool(np.all((values >= at_least) & (values <= at_most)))
    target = f">= {at_least:g}" if np.isfinite(at_least) else f"<= {at_most:g}"
    each_seed = "".join(f"{value:>10.3f}" for value in values)
    print(f"{what:<58}{each_seed}  {target:<9}{'' if is_met else 'MISSED'}", flush=True)
    return is_met


def last_rows(done: Sweep, policy: str, column: str) -> Any:
    return np.array([history[column][-1] for history in done.histories()[policy]])


def on_the_z_road() -> Iterator[bool]:
    done = sweep(
        scenario="z-road", agents=["sac", "dw-moddpg"], policies=["centroid", "stalest", "pull"]
    )
    reward = {
        name: samples(done, name, "reward_per_vehicle")
        for name in ("sac", "dw-moddpg", "centroid", "stalest", "pull")
    }
    best_scripted = max(reward["centroid"], reward["stalest"], reward["pull"])
    yield check(
        "z-road: SAC's reward less the best scripted one", reward["sac"] - best_scripted, 0.08
    )
    ages = samples(done, "sac", "mean_aoi_s") / samples(done, "centroid", "mean_aoi_s")
    yield check("z-road: SAC's AoI / centroid's", ages, at_most=0.7)
    yield check(
        "z-road: DW-MODDPG's reward less centroid's", reward["dw-moddpg"] - reward["centroid"], 0
    )
    for agent in ("sac", "dw-moddpg"):
        yield check(
            f"z-road: {agent}'s seconds of training", last_rows(done, agent, "seconds"), at_most=300
        )


def on_the_field() -> Iterator[bool]:
    done = sweep(
        scenario="iot-field", agents=["dw-moddpg", "moddpg", "sac"], policies=["max-speed"]
    )
    routed = sweep(
        scenario="iot-field", agents=["dw-moddpg"], set={"wireless_power.scheduler": "route"}
    )

    def check_ratio(own: Sweep, agent: str, metric: str, **limit: float) -> bool:
        ratios = samples(own, agent, metric) / samples(done, "max-speed", metric)
        return check(
            f"iot-field{', route' * (own is routed)}: {agent}'s {metric} / max-speed's",
            ratios,
            **limit,
        )

    yield check_ratio(done, "dw-moddpg", "harvested_uj", at_least=1.4)
    yield check_ratio(done, "dw-moddpg", "sum_rate_mbps", at_least=0.9)
    yield check_ratio(done, "dw-moddpg", "mean_power_w", at_most=1)
    yield check_ratio(routed, "dw-moddpg", "data_mbit", at_least=2)
    yield check_ratio(routed, "dw-moddpg", "harvested_uj", at_least=3)
    yield check_ratio(done, "sac", "data_mbit", at_least=0.9)
    for agent in ("sac", "dw-moddpg"):
        yield check(
            f"iot-field: {agent}'s seconds of training",
            last_rows(done, agent, "seconds"),
            at_most=300,
        )
    for objective in ("collection", "harvest", "energy"):
        column = f"weight_{objective}"
        yield check(f"WeightNet: mean {column}", last_rows(done, "dw-moddpg", column), 0.15)
        yield check(
            "WeightNet: its spread over the states",
            last_rows(done, "dw-moddpg", f"{column}_std"),
            0.02,
        )
    for metric in ("harvested_uj", "sum_rate_mbps", "mean_power_w"):
        lead = percent_above(measured(done, "dw-moddpg", metric), measured(done, "moddpg", metric))
        print(f"DW-MODDPG against equal weights, {metric}: {lead}")


def on_pendulum() -> Iterator[bool]:
    for agent, changes in PENDULUM.items():
        returns = []
        for seed in range(3):
            settings = make_settings(agent, evaluate_every=10_000, **changes)
            envs, selection, unseen = (
                gym.make_vec("Pendulum-v1", n) for n in (settings.envs, 10, 100)
            )
            policy = Trainer(agent, settings, envs, selection, seed=seed).train().best
            returns.append(evaluate(policy, unseen, 10_000, [])[0].mean())
        yield check(f"Pendulum-v1: {agent}'s mean return", np.array(returns), -250)


if __name__ == "__main__":
    verdicts = [*on_the_z_road(), *on_the_field(), *on_pendulum()]
    sys.exit(0 if all(verdicts) else 1)
