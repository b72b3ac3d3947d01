"""Fly a policy through some episodes."""

import contextlib
import functools
import math
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from cosim.baselines import DEFAULT_BASELINES
from cosim.experiments.policies import PolicyLike, policy_maker
from cosim.experiments.statistics import Estimate, estimate
from cosim.missions import make_simulation
from cosim.mobility.choices import complete, left_open, setting
from cosim.scenario import Scenario, ScenarioLike, load_scenario
from cosim.support.errors import InputError
from cosim.support.streams import as_seeds

Progress: TypeAlias = Callable[[float], object]  # is told the share done so far

DEFAULT_EPISODES = 5
MAX_EPISODES = 10_000_000
_BATCH_EPISODES = 128


@dataclass(frozen=True)
class Results:
    scenario: Scenario
    chosen: dict[str, Any]  # the settings that the scenario left open
    policy: str
    seeds: list[int]
    episodes: list[dict[str, float]]

    @functools.cached_property
    def estimates(self) -> dict[str, Estimate]:
        return {name: estimate(row[name] for row in self.episodes) for name in self.episodes[0]}

    @property
    def mean(self) -> dict[str, float]:
        return {name: value.mean for name, value in self.estimates.items()}

    @property
    def ci95(self) -> dict[str, float]:
        """Half the width of each mean's 95% confidence interval."""
        return {name: value.ci95 for name, value in self.estimates.items()}

    def as_dict(self) -> dict[str, Any]:
        names = ("policy", "chosen", "seeds", "episodes", "mean", "ci95")
        return {name: getattr(self, name) for name in names}


def run(
    scenario: ScenarioLike,
    policy: PolicyLike | None = None,
    *,
    episodes: int | None = None,
    seed: int | None = None,
    trace: str | os.PathLike[str] | None = None,
    overrides: Mapping[str, Any] | None = None,
    progress: Progress | None = None,
) -> Results:
    """Fly the episodes with the seeds `seed`, `seed + 1` and so on.

    `policy` is a name, or a function from a batch of observations to a batch of actions.
    By default there are 5 episodes from seed 0 or, with a trace, those that it recorded.
    """
    stated = load_scenario(scenario, overrides, trace)
    scenario = complete(stated)
    policy = policy or DEFAULT_BASELINES[scenario.mission]
    seeds = _choose_seeds(scenario, episodes, seed)
    rows = _fly(scenario, policy, seeds, progress)
    if all(math.isnan(row.get("mean_aoi_s", 0)) for row in rows):
        raise InputError(
            "No tracked vehicle came into the flight area in any episode. "
            "Check traffic.tracked, area_m and traffic.begin_s."
        )
    chosen = {key: setting(scenario, key) for key in left_open(stated)}
    name = policy if isinstance(policy, str) else getattr(policy, "__name__", type(policy).__name__)
    return Results(scenario, chosen, name, seeds, rows)


def seed_range(first: int, episodes: int) -> list[int]:
    if not 1 <= episodes <= MAX_EPISODES:
        raise InputError(f"The number of episodes should be 1 to {MAX_EPISODES:,}, not {episodes}.")
    as_seeds([first, first + episodes - 1])
    return list(range(first, first + episodes))


def _choose_seeds(scenario: Scenario, episodes: int | None, seed: int | None) -> list[int]:
    if not (scenario.traffic and scenario.traffic.trace):
        return seed_range(seed or 0, DEFAULT_EPISODES if episodes is None else episodes)
    from cosim.formats.trace import read_header

    recorded = read_header(scenario.traffic.trace).seeds
    if episodes is not None and episodes > len(recorded):  # repeats would narrow the intervals
        raise InputError(
            f"{scenario.traffic.trace} holds {len(recorded)} episodes, not {episodes}. Record more."
        )
    return seed_range(
        recorded[0] if seed is None else seed, len(recorded) if episodes is None else episodes
    )


def _fly(
    scenario: Scenario, policy: PolicyLike, seeds: list[int], progress: Progress | None
) -> list[dict[str, float]]:
    is_live = scenario.traffic and not scenario.traffic.trace
    batches = len(seeds) if is_live else math.ceil(len(seeds) / _BATCH_EPISODES)
    envs = math.ceil(len(seeds) / batches)
    make_policy = policy_maker(policy, scenario)
    rows: list[dict[str, float]] = []
    with contextlib.ExitStack() as stack:
        simulation = stack.enter_context(contextlib.closing(make_simulation(scenario, envs)))
        act = make_policy(simulation)
        if act is not policy and hasattr(act, "close"):
            stack.callback(act.close)
        for batch in range(batches):
            batch_seeds = seeds[batch * envs : (batch + 1) * envs]
            simulation.reset(batch_seeds + batch_seeds[-1:] * (envs - len(batch_seeds)))
            while simulation.slots_left:
                simulation.step(act(simulation.observations.copy()))
                if progress and simulation.slots_left % 50 == 0:
                    progress((batch + 1 - simulation.slots_left / scenario.slots) / batches)
            metrics = simulation.metrics().items()
            rows += [{name: row[env].item() for name, row in metrics} for env in range(envs)]
    return rows[: len(seeds)]
