"""The traffic to train on and to choose a checkpoint by, kept apart from each other."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

from cosim.experiments.traces.recording import record_traffic
from cosim.formats import trace
from cosim.mobility.eligibility import Eligibility
from cosim.mobility.resolved import ResolvedScenario
from cosim.mobility.sumo.survey import survey_traffic
from cosim.scenario.settings import COUPLING_REASON
from cosim.support.cache import cached_file
from cosim.support.errors import InputError
from cosim.support.files import fingerprint
from cosim.support.progress import Progress
from cosim_agents.seeds import SELECTION_SEED, TRAINING_SEEDS

_SELECTION_EPISODES, _LIVE_SELECTION_EPISODES = 128, 4
_MOST_EPISODES, _FEWEST_EPISODES = 512, 16
_SHORT_RUN_EPISODES = 32  # or recording would take far longer than training
_EPISODES_AMONG_MANY = 12  # of each of many scenarios; seeds still differ in whom they track
_MOST_VEHICLE_STEPS = 8e6  # about 20 s of SUMO's time


class TrainingTraffic(NamedTuple):
    """The scenario to train on, and the scenario and episode count for choosing a checkpoint."""

    training: ResolvedScenario
    selection: ResolvedScenario
    selection_episodes: int


def traffic_fingerprint(scenario: ResolvedScenario) -> str | None:
    """Hash the files and settings that decide the traffic. None if there is no traffic."""
    traffic = scenario.traffic
    if traffic is None:
        return None
    if traffic.trace:
        return fingerprint(traffic.trace)
    config = scenario.sumo_config
    timing = [scenario.slot_s, scenario.slots, traffic.begin_s, traffic.warmup_s]
    return fingerprint(config.fingerprint, config.path.name, timing, traffic.with_pedestrians)


def prepare_traffic(
    scenario: ResolvedScenario, live: bool, progress: Progress | None, is_short: bool = False
) -> TrainingTraffic:
    """Set up the traffic for training and for selection, recording it from SUMO if needed."""
    traffic = scenario.traffic
    if live and not scenario.is_live:
        raise InputError("--live needs SUMO traffic, and this scenario has none.")
    if scenario.models.on_slot and not live:
        raise InputError(f"{COUPLING_REASON}, so it cannot train on a recording. Pass --live.")
    selection = selection_traffic(scenario, progress)
    if traffic is None or scenario.models.on_slot:
        training = scenario
    elif traffic.trace:
        training = scenario.varied({"traffic.split": "train"})
    elif live:  # only a SUMO in another process can be restarted when it crashes or hangs
        training = scenario.with_sumo_apart()
    else:
        episodes = recorded_episodes(scenario, is_short)
        training = replayed(scenario, TRAINING_SEEDS[0], episodes, progress)
    return TrainingTraffic(training, *selection)


def prepare_each(
    scenarios: Sequence[ResolvedScenario], progress: Progress
) -> tuple[list[ResolvedScenario], list[ResolvedScenario]]:
    """Return the scenarios to train on and to choose on, with a few recorded episodes of each."""
    training, selection = [], []
    for number, each in enumerate(scenarios):
        if each.is_live and not each.models.on_slot:
            training.append(replayed(each, TRAINING_SEEDS[0], _EPISODES_AMONG_MANY, None))
            selection.append(replayed(each, SELECTION_SEED, _EPISODES_AMONG_MANY // 4, None))
        else:
            traffic = prepare_traffic(each, False, None)
            training.append(traffic.training)
            selection.append(traffic.selection)
        progress((number + 1) / len(scenarios))
    return training, selection


def selection_traffic(
    scenario: ResolvedScenario, progress: Progress | None
) -> tuple[ResolvedScenario, int]:
    """Where checkpoints and scripts' parameters are chosen, and on how many episodes."""
    if scenario.models.on_slot:
        return scenario, _LIVE_SELECTION_EPISODES
    if scenario.is_live:  # a replay is exact, so even a live run can choose on a recording
        scenario = replayed(scenario, SELECTION_SEED, recorded_episodes(scenario) // 4, progress)
    elif scenario.traffic:
        scenario = scenario.varied({"traffic.split": "select"})
    return scenario, _SELECTION_EPISODES


def recorded_episodes(scenario: ResolvedScenario, is_short: bool = False) -> int:
    """How many episodes of live traffic to record for training."""
    traffic, config = scenario.traffic, scenario.sumo_config
    assert traffic
    assert traffic.begin_s
    anyone = Eligibility(pedestrians=traffic.with_pedestrians)
    counts = survey_traffic(config, traffic, anyone).counts
    simulated_s = scenario.slots * scenario.slot_s + (traffic.warmup_s or 0)
    if not config.can_begin_at(traffic.begin_s[1]):
        simulated_s += sum(traffic.begin_s) / 2 - config.begin_s
    vehicle_steps = sum(counts) / len(counts) * simulated_s / config.step_s
    most = min(_SHORT_RUN_EPISODES, _MOST_EPISODES) if is_short else _MOST_EPISODES
    return min(max(int(_MOST_VEHICLE_STEPS / vehicle_steps), _FEWEST_EPISODES), most)


def replayed(
    scenario: ResolvedScenario, seed: int, episodes: int, progress: Progress | None
) -> ResolvedScenario:
    """Return the scenario on a cached recording of its episodes from this seed on."""
    key = fingerprint(traffic_fingerprint(scenario), seed, episodes, trace.FORMAT_VERSION)
    write = functools.partial(record_traffic, scenario, range(seed, seed + episodes), progress)
    return scenario.varied({"traffic.trace": cached_file("traffic", key, ".parquet", write)})
