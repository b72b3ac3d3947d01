"""Which episodes to fly, of which scenario, with which policies.

Unless the user names the seeds, no episode has traffic on which a policy was trained or tuned.
"""

import itertools
from collections.abc import Callable, Container, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from cosim.experiments.evaluation.policies import FoundPolicy, PolicyLike, find_policy
from cosim.experiments.training.checkpoints import TrainedTrace
from cosim.mobility.resolved import ResolvedScenario
from cosim.mobility.resolving import resolve, with_trace_settings
from cosim.mobility.sumo.preparation import network_of
from cosim.scenario import Scenario
from cosim.scenario.loading import with_physics_of_version_1
from cosim.support.errors import InputError
from cosim.support.files import fingerprint
from cosim.support.streams import as_seeds

if TYPE_CHECKING:
    from cosim.mobility.trace_episodes import TraceEpisodes

MAX_EPISODES = 10_000_000
_SEEDS_THAT_PEOPLE_RECORD = range(1_000_000)


class FlightPlan(NamedTuple):
    """The episodes to fly: a resolved scenario, the seeds, and notes for the user."""

    scenario: ResolvedScenario
    chosen: dict[str, Any]
    seeds: list[int]
    traffic: list[int]  # for each seed; episodes that replay the same traffic have one number
    notes: list[str]


def plan_flights(
    stated: Scenario,
    policies: Sequence[PolicyLike | None],
    episodes: int | None,
    seed: int | None,
    default_episodes: int = 1,
    tunes: bool = False,
    allow_code: bool = False,
) -> tuple[FlightPlan, list[FoundPolicy]]:
    """Choose the episodes to fly and look up the policies. None is the mission's default policy.

    `tunes` says that scripts will have their parameters chosen on the selection episodes.
    """
    # A trace brings its own mission. Live traffic is slow to resolve, so names are checked first.
    known = stated if isinstance(stated, ResolvedScenario) else with_trace_settings(stated)

    def find_all(scenario: Scenario) -> list[FoundPolicy]:
        default = scenario.mission_type.default_baseline
        return [find_policy(default if x is None else x, scenario, allow_code) for x in policies]

    found = find_all(known)
    stored_ones = [each for each in found if each.version]
    if {each.version for each in stored_ones} == {1} and not isinstance(known, ResolvedScenario):
        found = find_all(known := with_physics_of_version_1(known, stored_ones[0].name))
    scenario = resolve(known)
    chosen, notes = dict(scenario.chosen), list(scenario.notes)
    trained = [trace for each in found if each.header for trace in each.header.traces]
    trace, tuned_on = None, set[int]()
    if scenario.traffic and scenario.traffic.trace:
        from cosim.mobility.trace_episodes import TraceEpisodes

        trace = TraceEpisodes(scenario)
        trained_here = [header for header in trained if _was_trained_on(header, trace)]
        if trained_here and scenario.traffic.split in (None, "test"):
            if any(header.split != trace.split_fingerprint() for header in trained_here):
                raise InputError(
                    f"{scenario.traffic.trace} was cut otherwise for training, so none of these is "
                    "unseen. Keep duration_s and area_m as they were, or pass "
                    "--set traffic.split=all."
                )
            chosen["traffic.split"] = "test"
            trace = TraceEpisodes(scenario := scenario.varied({"traffic.split": "test"}))
        elif trained_here:
            notes += ["These episodes include traffic on which a policy was trained or chosen."]
        trained = [header for header in trained if header not in trained_here]
        if tunes and any(each.candidates for each in found):
            tuned_on = trace.selection_part()

    trained_on = [_seeds_trained_on(header, scenario, trace) for header in trained]
    recorded = trace.recorded_seeds if trace else range(0)
    if recorded and episodes and episodes > len(recorded):  # repeats would add no traffic
        raise InputError(
            f"The trace holds {len(recorded)} episodes to fly, not {episodes}. Record more."
        )
    traffic_of: Callable[[int], int] = trace.traffic_of if trace else int
    stored = next((each.seeds for each in found if each.seeds), ())
    offered = stored or recorded
    count = (len(offered) or default_episodes) if episodes is None else episodes
    seeds = seed_range((offered[0] if offered else 0) if seed is None else seed, count)
    if seed is None and count <= len(stored):
        seeds = list(stored[:count])
    elif seed is None and not (scenario.traffic and scenario.traffic.split in ("all", "select")):
        seeds = _unseen_seeds(
            offered or range(2**63 - 1), count, episodes or 1, traffic_of, trained_on, tuned_on
        )

    traffic = list(map(traffic_of, seeds))
    uses: dict[str, Sequence[Container[int]]]
    uses = {"train a policy": trained_on, "tune the scripts": [tuned_on]}
    for purpose, seen in uses.items():
        if met := sum(_is_among(number, seen) for number in traffic):
            notes += [f"{met} of these episodes have traffic that may have served to {purpose}."]
    numbers = {number: index for index, number in enumerate(dict.fromkeys(traffic))}
    return FlightPlan(scenario, chosen, seeds, [numbers[each] for each in traffic], notes), found


def _unseen_seeds(
    offered: Sequence[int],
    most: int,
    fewest: int,
    traffic_of: Callable[[int], int],
    trained_on: Sequence[Container[int]],
    tuned_on: Container[int],
) -> list[int]:
    """A user who asks for more episodes than the tuning leaves gets them, but none of training."""
    for seen in ([*trained_on, tuned_on], trained_on):
        free = (seed for seed in offered if not _is_among(traffic_of(seed), seen))
        if len(seeds := list(itertools.islice(free, most))) >= fewest:
            return seeds
    raise InputError(
        f"Only {len(seeds)} of these episodes are surely new to the policies. Record others "
        "with --seed, or pass --set traffic.split=all."
    )


def _is_among(number: int, groups: Sequence[Container[int]]) -> bool:
    return any(number in group for group in groups)


def _was_trained_on(header: TrainedTrace, trace: TraceEpisodes) -> bool:
    return not trace.identities().isdisjoint(header.trace_identities or [header.trace])


def _seeds_trained_on(
    header: TrainedTrace, scenario: ResolvedScenario, trace: TraceEpisodes | None
) -> range:
    """The seeds that give this scenario's SUMO the traffic of the policy's own recording."""
    if not scenario.traffic or (trace and not trace.header.seeds):
        return range(0)
    if header.trace_identities is None:  # an early checkpoint, which does not tell its seeds
        return _SEEDS_THAT_PEOPLE_RECORD
    roads = (trace.header if trace else network_of(scenario.sumo_config.network)).roads
    if (recording := header.recording) and recording.roads == fingerprint(roads):
        return range(recording.first_seed, recording.last_seed + 1)
    return range(0)


def shared_seeds(trained_on: ResolvedScenario, plan: FlightPlan) -> int:
    """How many of a plan's episodes have seeds that another scenario's recording has too."""
    from cosim.mobility.trace_episodes import TraceEpisodes

    if not (trained_on.traffic and trained_on.traffic.trace and plan.scenario.traffic):
        return 0
    recording = TraceEpisodes(trained_on).header
    if plan.scenario.is_live:
        roads, seeds = network_of(plan.scenario.sumo_config.network).roads, plan.seeds
    else:
        trace = TraceEpisodes(plan.scenario)
        roads, seeds = trace.header.roads, list(map(trace.traffic_of, plan.seeds))
    is_same_map = fingerprint(roads) == fingerprint(recording.roads)
    return len(set(seeds) & set(recording.seeds)) if is_same_map else 0


def seed_range(first: int, episodes: int) -> list[int]:
    """Return `episodes` consecutive seeds from `first`, after checking both numbers."""
    if not 1 <= episodes <= MAX_EPISODES:
        raise InputError(f"The number of episodes should be 1 to {MAX_EPISODES:,}, not {episodes}.")
    as_seeds([first, first + episodes - 1])
    return list(range(first, first + episodes))
