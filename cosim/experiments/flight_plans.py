"""Which episodes to fly, of which scenario, with which policies."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from cosim.baselines import DEFAULT_BASELINES
from cosim.experiments.policies import FoundPolicy, PolicyLike, find_policy
from cosim.mobility.choices import complete_and_tell, with_trace_settings
from cosim.scenario import Scenario, load_scenario
from cosim.support.errors import InputError
from cosim.support.files import fingerprint
from cosim.support.streams import as_seeds

MAX_EPISODES = 10_000_000


class FlightPlan(NamedTuple):
    scenario: Scenario
    chosen: dict[str, Any]
    seeds: list[int]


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


def seed_range(first: int, episodes: int) -> list[int]:
    if not 1 <= episodes <= MAX_EPISODES:
        raise InputError(f"The number of episodes should be 1 to {MAX_EPISODES:,}, not {episodes}.")
    as_seeds([first, first + episodes - 1])
    return list(range(first, first + episodes))
