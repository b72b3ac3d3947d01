"""Several policies on the same episodes."""

import contextlib
import functools
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from cosim.experiments.evaluation.flight_plans import plan_flights
from cosim.experiments.evaluation.policies import FoundPolicy, PolicyLike, find_policy
from cosim.experiments.evaluation.results import Results, notes_with_holders
from cosim.experiments.evaluation.running import fly_policy
from cosim.experiments.evaluation.tuning import tune_scripts
from cosim.experiments.traces.recording import record_traffic
from cosim.scenario import Scenario, ScenarioLike, load_scenario
from cosim.support import fronts
from cosim.support.errors import InputError
from cosim.support.metrics import Metric
from cosim.support.progress import Progress
from cosim.support.scratch import ScratchFolder
from cosim.support.statistics import Estimate, difference

DEFAULT_EPISODES = 30
_TOO_FEW = "A comparison needs at least two policies."


@dataclass(frozen=True)
class Comparison:
    """The results of several policies on the same episodes. The first is the reference."""

    results: dict[str, Results]  # the first is the reference
    fronts: dict[str, list[str]] = field(default_factory=dict)  # each conditioned policy's results

    @functools.cached_property
    def differences(self) -> dict[str, dict[str, Estimate]]:
        """Each other policy's metrics minus the reference's, paired episode by episode."""
        reference, *others = self.results.values()
        return {
            other.policy: {
                metric: difference(other.measured(metric), reference.measured(metric))
                for metric in reference.mean
            }
            for other in others
        }

    @property
    def ranking(self) -> list[str]:
        """The policies by their mean return, the highest first."""
        return sorted(self.results, key=lambda name: -self.results[name].mean["return"])

    @property
    def notes(self) -> list[str]:
        """Each note once. One that does not hold for all policies names those for which it does."""
        return notes_with_holders([(name, each.notes) for name, each in self.results.items()])

    @property
    def trade_off(self) -> list[Metric]:
        """The metrics in which a front is measured."""
        first = next(iter(self.results.values()))
        return [first.metrics[name] for name in fronts.trade_off(first.scenario.mission_type)]

    @property
    def groups(self) -> dict[str, list[str]]:
        """The names in `results` by policy: a conditioned one's whole front, or a single name."""
        owners = {name: policy for policy, names in self.fronts.items() for name in names}
        policies = dict.fromkeys(owners.get(name, name) for name in self.results)
        return {policy: self.fronts.get(policy, [policy]) for policy in policies}

    def hypervolumes(self) -> tuple[dict[str, float], dict[str, float]]:
        """Return each policy's hypervolume, and the reference point: 10% beyond the worst means."""
        highest = {metric.name: metric.better == "higher" for metric in self.trade_off}
        means = {name: [x.mean[key] for key in highest] for name, x in self.results.items()}
        columns = zip(np.transpose([*means.values()]), highest.values(), strict=True)
        worst = [fronts.beyond_the_worst(*column) for column in columns]
        volumes = {
            policy: fronts.hypervolume([means[name] for name in names], worst, [*highest.values()])
            for policy, names in self.groups.items()
        }
        return volumes, dict(zip(highest, worst, strict=True))

    def save_figure(self, path: str | os.PathLike[str]) -> None:
        """Draw the headline metrics with their 95% intervals, or any Pareto fronts, into a file."""
        from cosim.viz import figures

        estimates: figures.Estimates
        estimates = {name: dict(each.estimates) for name, each in self.results.items()}
        reference = next(iter(self.results.values()))
        metrics = [metric for metric in reference.metrics.values() if metric.headline]
        if self.fronts and len(self.trade_off) > 1:
            figure = figures.pareto_front(estimates, self.trade_off, self.groups)
        else:
            figure = figures.comparison(estimates, metrics)
        figures.save(figure, Path(path))

    def as_dict(self) -> dict[str, Any]:
        """Return the ranking, each policy's results and the differences as plain data for JSON."""
        plain: dict[str, Any] = {
            "reference": next(iter(self.results)),
            "ranking": self.ranking,
            "policies": {name: results.as_dict() for name, results in self.results.items()},
            "differences": {
                name: {metric: value._asdict() for metric, value in row.items()}
                for name, row in self.differences.items()
            },
        }
        if self.fronts:
            plain["fronts"] = self.fronts
            plain["hypervolumes"], plain["reference_point"] = self.hypervolumes()
        return plain


def compare(
    scenario: ScenarioLike,
    policies: Sequence[PolicyLike] | Mapping[str, PolicyLike],
    *,
    episodes: int | None = None,
    seed: int | None = None,
    trace: str | os.PathLike[str] | None = None,
    overrides: Mapping[str, Any] | None = None,
    allow_code: bool = False,
    progress: Progress | None = None,
) -> Comparison:
    """Fly several policies through the same episodes, 30 by default.

    The arguments are those of `run`. A mapping gives the policies names of its own.
    A script's parameters are chosen on the selection episodes, unless its name states them.
    A conditioned policy without a stated preference is flown along its whole front.
    """
    if isinstance(policies, str):
        raise InputError(_TOO_FEW)
    listed = list(policies.values() if isinstance(policies, Mapping) else policies)
    stated = load_scenario(scenario, overrides, trace, allow_code)
    plan, found = plan_flights(
        stated, listed, episodes, seed, DEFAULT_EPISODES, tunes=True, allow_code=allow_code
    )
    names = list(policies) if isinstance(policies, Mapping) else [each.name for each in found]
    names = [
        f"{name} ({names[:index].count(name) + 1})" if name in names[:index] else name
        for index, name in enumerate(names)
    ]
    named, spread = _with_fronts(dict(zip(names, found, strict=True)), plan.scenario, allow_code)
    if len(named) < 2:
        raise InputError(_TOO_FEW)
    names, found = list(named), list(named.values())

    report = progress or (lambda _: None)
    plan, found = tune_scripts(plan, found, progress)
    with contextlib.ExitStack() as stack:
        flown = plan
        # A replay is exact, so SUMO need only run once.
        if plan.scenario.is_live and not plan.scenario.models.on_slot:
            path = stack.enter_context(ScratchFolder()) / "traffic.parquet"
            record_traffic(plan.scenario, plan.seeds, report, path)
            flown = plan._replace(scenario=plan.scenario.varied({"traffic.trace": path}))
        results = {}
        for index, (name, policy) in enumerate(zip(names, found, strict=True)):
            flights = fly_policy(flown, policy, lambda share: report((index + share) / len(found)))  # noqa: B023
            results[name] = replace(flights, policy=name, scenario=policy.fitted(plan.scenario))
    return Comparison(results, spread)


def _with_fronts(
    named: Mapping[str, FoundPolicy], scenario: Scenario, allow_code: bool
) -> tuple[dict[str, FoundPolicy], dict[str, list[str]]]:
    """Replace each conditioned policy by the points of its front, and also return their names."""
    flown, spread = dict[str, FoundPolicy](), dict[str, list[str]]()
    for name, policy in named.items():
        points = {name + each.removeprefix(policy.name): each for each in policy.front}
        if points:
            spread[name] = list(points)
            flown |= {key: find_policy(each, scenario, allow_code) for key, each in points.items()}
        else:
            flown[name] = policy
    return flown, spread
