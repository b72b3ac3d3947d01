"""Fly a policy through some episodes."""

import contextlib
import functools
import math
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeAlias

from cosim.baselines import DEFAULT_BASELINES, Policy
from cosim.baselines.lookahead import Lookahead
from cosim.engine.simulation import Simulation
from cosim.experiments.policies import FoundPolicy, PolicyLike, find_policy
from cosim.missions import make_simulation
from cosim.mobility.choices import complete_and_tell, with_trace_settings
from cosim.mobility.live import LiveTraffic
from cosim.scenario import Scenario, ScenarioLike, load_scenario
from cosim.scenario.loading import without_folders
from cosim.support.errors import InputError
from cosim.support.files import fingerprint
from cosim.support.statistics import Estimate, estimate, is_empty, metric_values
from cosim.support.streams import as_seeds

Progress: TypeAlias = Callable[[float], object]  # is told the share done so far


class Recorder(Protocol):
    def note(self) -> None:
        """Called after the reset and after every slot."""


OpenRecorder: TypeAlias = Callable[
    [Simulation, Policy], contextlib.AbstractContextManager[Recorder]
]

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
    notes: list[str]  # what a reader of the means should know

    @functools.cached_property
    def estimates(self) -> dict[str, Estimate]:
        return {name: estimate(metric_values(self.episodes, name)) for name in self.episodes[0]}

    @property
    def mean(self) -> dict[str, float]:
        return {name: value.mean for name, value in self.estimates.items()}

    @property
    def ci95(self) -> dict[str, float]:
        """Half the width of each mean's 95% confidence interval."""
        return {name: value.ci95 for name, value in self.estimates.items()}

    def as_dict(self) -> dict[str, Any]:
        names = ("policy", "chosen", "seeds", "episodes", "mean", "ci95", "notes")
        return {name: getattr(self, name) for name in names}


class FlightPlan(NamedTuple):
    scenario: Scenario
    chosen: dict[str, Any]
    seeds: list[int]


def run(
    scenario: ScenarioLike,
    policy: PolicyLike | None = None,
    *,
    episodes: int | None = None,
    seed: int | None = None,
    trace: str | os.PathLike[str] | None = None,
    overrides: Mapping[str, Any] | None = None,
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    minari: str | None = None,
    progress: Progress | None = None,
) -> Results:
    """Fly the episodes with the seeds `seed`, `seed + 1` and so on.

    `policy` is a name, a run folder, a checkpoint, a stored flight, or a Stable-Baselines3 model,
    or a function from one observation to one action (to batches, if its `batched` is true).
    By default there are 5 episodes from seed 0, or all that a recorded trace or stored flight
    holds. `out` is a folder to store the flights in, and `minari` the id of a dataset to write.
    """
    stated = load_scenario(scenario, overrides, trace)
    plan, (found,) = plan_flights(stated, [policy], episodes, seed, DEFAULT_EPISODES)
    recorders: list[OpenRecorder] = []
    if minari:
        from cosim.experiments.minari_datasets import recording_dataset

        recorders.append(lambda simulation, _: recording_dataset(minari, simulation, found.name))
    if out:
        from cosim.experiments import flights

        flights.check_free(Path(out), overwrite)
        recorders.append(functools.partial(flights.recording_flight, Path(out)))
    results = fly_policy(plan, found, progress, recorders)
    if out:
        from cosim.formats.flight import write_summary

        settings = without_folders(results.scenario.model_dump(mode="json"))
        write_summary(Path(out), results.as_dict(), settings)
    return results


def plan_flights(
    stated: Scenario,
    policies: Sequence[PolicyLike | None],
    episodes: int | None,
    seed: int | None,
    default_episodes: int,
) -> tuple[FlightPlan, list[FoundPolicy]]:
    as_stated = with_trace_settings(stated)
    found = [
        find_policy(DEFAULT_BASELINES[as_stated.mission] if policy is None else policy, as_stated)
        for policy in policies
    ]
    scenario, chosen = complete_and_tell(as_stated)
    recorded = range(0)
    if scenario.traffic and (trace := scenario.traffic.trace):
        from cosim.mobility.trace_choices import recorded_seeds, split_fingerprint

        trained_here = [each for each in found if each.trace and each.trace == fingerprint(trace)]
        if trained_here and scenario.traffic.split in (None, "test"):
            if any(each.split != split_fingerprint(scenario) for each in trained_here):
                raise InputError(
                    f"{trace} was cut otherwise for training, so none of these is unseen. "
                    "Keep duration_s and area_m as they were, or pass --set traffic.split=all."
                )
            chosen["traffic.split"] = "test"
            scenario = load_scenario(scenario, chosen)
        recorded = recorded_seeds(scenario)
        if recorded and episodes and episodes > len(recorded):  # repeats would narrow the intervals
            raise InputError(
                f"{trace} holds {len(recorded)} episodes to fly, not {episodes}. Record more."
            )
    recorded = next((each.seeds for each in found if each.seeds), recorded)
    if seed is None:
        seed = recorded[0] if recorded else 0
    seeds = seed_range(seed, (len(recorded) or default_episodes) if episodes is None else episodes)
    return FlightPlan(scenario, chosen, seeds), found


def fly_policy(
    plan: FlightPlan,
    policy: FoundPolicy,
    progress: Progress | None,
    recorders: Sequence[OpenRecorder] = (),
) -> Results:
    scenario = plan.scenario
    if policy.observation and "observation" not in scenario.given:
        scenario = load_scenario(scenario, {"observation": policy.observation})
    rows, notes = _fly(scenario, policy, plan.seeds, progress, recorders)
    return Results(scenario, plan.chosen, policy.name, plan.seeds, rows, notes)


def seed_range(first: int, episodes: int) -> list[int]:
    if not 1 <= episodes <= MAX_EPISODES:
        raise InputError(f"The number of episodes should be 1 to {MAX_EPISODES:,}, not {episodes}.")
    as_seeds([first, first + episodes - 1])
    return list(range(first, first + episodes))


def _fly(
    scenario: Scenario,
    policy: FoundPolicy,
    seeds: list[int],
    progress: Progress | None,
    recorders: Sequence[OpenRecorder],
) -> tuple[list[dict[str, float]], list[str]]:
    one_by_one = scenario.is_live or recorders or not policy.takes_batches
    batches = len(seeds) if one_by_one else math.ceil(len(seeds) / _BATCH_EPISODES)
    envs = math.ceil(len(seeds) / batches)
    rows: list[dict[str, float]] = []
    with contextlib.ExitStack() as stack:
        simulation = stack.enter_context(contextlib.closing(make_simulation(scenario, envs)))
        act = policy.make(simulation)
        if isinstance(act, Lookahead):
            stack.callback(act.close)
        opened = [stack.enter_context(open_one(simulation, act)) for open_one in recorders]
        for batch in range(batches):
            batch_seeds = seeds[batch * envs : (batch + 1) * envs]
            simulation.reset(batch_seeds + batch_seeds[-1:] * (envs - len(batch_seeds)))
            while True:
                for recorder in opened:
                    recorder.note()
                if progress and simulation.slots_left % 50 == 0:
                    progress((batch + 1 - simulation.slots_left / scenario.slots) / batches)
                if not simulation.slots_left:
                    break
                simulation.step(act(simulation.observations.copy()))
            metrics = simulation.metrics().items()
            rows += [{name: row[env].item() for name, row in metrics} for env in range(envs)]
        rows = rows[: len(seeds)]
        return rows, list(_notes(simulation, rows))


def _notes(simulation: Simulation, rows: list[dict[str, float]]) -> Iterator[str]:
    empty = sum(map(is_empty, rows))
    if empty == len(rows):
        raise InputError(
            "No tracked vehicle came into the flight area in any episode. Check area_m, and "
            "traffic.tracked, .id_pattern, .classes and .begin_s."
        )
    if empty:
        yield f"No tracked vehicle came in {empty} of the episodes. The means leave those out."
    if isinstance(traffic := simulation.nodes.traffic, LiveTraffic) and traffic.awaited_ids:
        yield f"These tracked vehicles never came: {', '.join(sorted(traffic.awaited_ids))}."
    if not simulation.mission.reach_m and not simulation.scenario.models.channel:
        yield "Even overhead, the mean rate carries no update. Lower aoi.update_size_mbit."
