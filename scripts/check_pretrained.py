"""Hold a policy against a mission's tuned scripts, on maps that it has never seen.

Usage: python scripts/check_pretrained.py MAP [MAP ...] [--mission NAME] [--uavs N ...]

It does what `cosim compare` does, but records each map's episodes once for all fleets and missions,
and keeps the tuned parameters in the cache. Each line has the script that is best in the mission's
first metric, the paired change in that metric and in energy, and the lead in return over the
script with the highest return.
"""

import argparse
import functools

import numpy as np

import cosim
from cosim.baselines import baselines_in
from cosim.experiments.evaluation.flight_plans import FlightPlan, plan_flights
from cosim.experiments.evaluation.policies import FoundPolicy
from cosim.experiments.evaluation.results import Results
from cosim.experiments.evaluation.running import fly_policy
from cosim.experiments.evaluation.tuning import tune_scripts
from cosim.experiments.training.traffic import replayed, traffic_fingerprint
from cosim.scenario.loading import parse_overrides
from cosim.support.cache import cached_json
from cosim.support.files import fingerprint
from cosim.support.statistics import Estimate, difference, with_interval

NO_RIVALS = ("random", "straight", "all-local", "all-offloaded")


def tuned(plan: FlightPlan, script: FoundPolicy) -> FoundPolicy:
    key = fingerprint(plan.scenario.as_json(), traffic_fingerprint(plan.scenario), script.name)
    values = cached_json("tuned", key, lambda: tune_scripts(plan, [script])[1][0].parameters)
    return script._replace(parameters=values)


def change(ours: Results, theirs: Results, metric: str) -> Estimate:
    gap = difference(ours.measured(metric), theirs.measured(metric))
    return Estimate(*(100 * np.array(gap) / abs(theirs.mean[metric])))


def check(source: str, uavs: int, given: argparse.Namespace) -> float:
    settings = parse_overrides(given.set) | {"mission": given.mission, "uav.count": uavs}
    scenario = cosim.load_scenario(source, settings)
    simple = [k for k, x in baselines_in(scenario).items() if x.cost <= 10 and k not in NO_RIVALS]
    plan, (ours, *scripts) = plan_flights(
        scenario, [given.policy, *(given.rivals or simple)], given.episodes, given.seed
    )
    recorded = replayed(plan.scenario, given.seed, given.episodes, None)
    fly = functools.partial(fly_policy, plan._replace(scenario=recorded), progress=None)
    learned, rivals = fly(ours), [fly(tuned(plan, script)) for script in scripts]
    metric = scenario.mission_type.metrics[0]
    sign = -1 if metric.better == "lower" else 1
    best = max(rivals, key=lambda each: sign * each.mean[metric.name])
    richest = max(rivals, key=lambda each: each.mean["return"])
    lead = difference(learned.measured("return"), richest.measured("return"))
    gain, energy = (change(learned, best, name) for name in (metric.name, "energy_j"))
    print(
        f"| {source.rpartition('/')[2]} | {uavs} | `{best.policy}` "
        f"{with_interval(*best.estimates[metric.name])} | "
        f"{with_interval(*learned.estimates[metric.name])} | {gain.mean:+.1f} ± {gain.ci95:.1f} | "
        f"{energy.mean:+.1f} | `{richest.policy}` {lead.mean:+.1f} ± {lead.ci95:.1f} |",
        flush=True,
    )
    return gain.mean


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("maps", nargs="+")
    parser.add_argument("--mission", default="aoi")
    parser.add_argument("--policy", default="pretrained")
    parser.add_argument("--rivals", nargs="+", help="Default: the mission's simple scripts.")
    parser.add_argument("--uavs", nargs="+", type=int, default=[1, 2, 4, 8])
    parser.add_argument("--episodes", type=int, default=30)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    given = parser.parse_args()
    print("| map | UAVs | best script | policy | change (%) | energy (%) | lead in return |")
    gains = [check(source, uavs, given) for source in given.maps for uavs in given.uavs]
    print(f"Mean change: {np.mean(gains):+.1f}%")
