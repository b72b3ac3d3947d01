"""One run of a configuration, to learn where and when its traffic is.

For a large city, that run would take longer than an episode. It then uses SUMO's mesoscopic
model, which is many times as fast, and tells well enough where the roads are busy.
"""

import contextlib
import math
from collections.abc import Generator
from dataclasses import replace

import numpy as np

from cosim.mobility.census import Census, count_cells
from cosim.mobility.eligibility import Eligibility
from cosim.mobility.sumo.bridge import Bridge
from cosim.mobility.sumo.config import SumoConfig
from cosim.mobility.sumo.input_files import skim
from cosim.mobility.sumo.session import EpisodeStart, Sample
from cosim.scenario.node_settings import Traffic
from cosim.support.cache import cached_json
from cosim.support.errors import InputError
from cosim.support.files import fingerprint

SAMPLE_INTERVAL_S = 5
_LONGEST_WAIT_S = 7 * 86_400
LONGEST_SURVEY_S = 6 * 3600
MOST_VEHICLE_STEPS = 1.5e6  # a few seconds of work; a count gives all machines the same result
_LARGE_CITY = 1500  # vehicles at once, with which the shortest survey exceeds those steps
_LARGE_NETWORK_BYTES = 3e6
_COARSE_INTERVAL_S = 30
_MESOSCOPIC = {"mesosim": "true", "meso-junction-control": "true"}


def survey_traffic(config: SumoConfig, traffic: Traffic, eligible: Eligibility) -> Census:
    """Run the configuration once to count its eligible vehicles. The result is cached."""
    begin_s = traffic.begin_s[0] if traffic.begin_s else config.begin_s
    key = fingerprint(config.fingerprint, begin_s, sorted(eligible.ids or ()), eligible[1:])
    return Census(
        **cached_json("census", key, lambda: _survey(config, begin_s, eligible)._asdict())
    )


def sample_traffic(
    config: SumoConfig, begin_s: float, eligible: Eligibility, interval_s: float = SAMPLE_INTERVAL_S
) -> Generator[tuple[Sample, int]]:
    """Yield a sample of one run about every `interval_s`, with the vehicle steps simulated so far.

    The generator never ends. Close it to stop SUMO.
    """
    steps_per_sample, vehicle_steps = math.ceil(interval_s / config.step_s), 0
    # After a large simulation, the next one in the same process runs more slowly.
    traffic = Traffic(config=config.path, backend="child" if _is_large(config) else "libsumo")
    with contextlib.closing(Bridge(config, traffic)) as bridge:
        bridge.load(EpisodeStart(0, begin_s, 0, steps_per_sample * config.step_s, eligible))
        while True:
            sample = bridge.call("sample")
            vehicle_steps += sample.vehicles * steps_per_sample
            yield sample, vehicle_steps


def _is_large(config: SumoConfig) -> bool:
    return config.network.stat().st_size > _LARGE_NETWORK_BYTES


def _survey(config: SumoConfig, begin_s: float, eligible: Eligibility) -> Census:
    needs_detail = "load-state" in config.files or eligible.is_selective or eligible.pedestrians
    if _is_large(config) and not needs_detail:
        coarse = replace(config, options=config.options | _MESOSCOPIC)
        census = _run(coarse, begin_s, eligible, _COARSE_INTERVAL_S)
        if max(census.counts) > _LARGE_CITY:
            return census
    return _run(config, begin_s, eligible, SAMPLE_INTERVAL_S)


def _run(config: SumoConfig, begin_s: float, eligible: Eligibility, interval_s: float) -> Census:
    end_s = config.end_s or begin_s + _LONGEST_WAIT_S
    times_s: list[float] = []
    counts, positions_m = [], []
    departures_s: dict[str, float] = {}
    under_way_s: list[float] = []
    first_ids: list[str] = []
    has_calibrators = any(skim(path).has_calibrators for path in config.xml_inputs())
    with contextlib.closing(sample_traffic(config, begin_s, eligible, interval_s)) as samples:
        for (time_s, frame, departed_s, _, more_to_come), vehicle_steps in samples:
            departures_s |= departed_s
            if frame.ids or times_s:
                times_s.append(time_s)
                counts.append(len(frame.ids))
                positions_m.append(frame.positions_m)
                under_way_s += (time_s - departures_s.get(name, begin_s) for name in frame.ids)
                first_ids = first_ids or frame.ids
                end_s = min(end_s, times_s[0] + LONGEST_SURVEY_S)
            may_calibrate = has_calibrators and time_s < begin_s + LONGEST_SURVEY_S
            if time_s >= end_s or not (more_to_come or may_calibrate):
                break
            # A vehicle that is asked for by name or class gets longer to show up.
            is_enough = (
                time_s > times_s[0] + 1000 if times_s else vehicle_steps > 20 * MOST_VEHICLE_STEPS
            )
            if is_enough and vehicle_steps > MOST_VEHICLE_STEPS:
                break
    if not times_s:
        raise InputError(
            f"{config.path}: no vehicle to track drives from {begin_s:g} s to {time_s:g} s. "
            "Check traffic.tracked and .classes; persons count only with traffic.pedestrians=true."
        )
    last_departure_s = max([begin_s, *departures_s.values()])
    if not set(first_ids).isdisjoint(frame.ids):
        last_departure_s = begin_s  # a fleet that stays, such as taxis: a later begin would lose it
    filling_s = math.ceil(np.percentile(under_way_s, 99)) + SAMPLE_INTERVAL_S
    cells = count_cells(np.concatenate(positions_m))
    return Census(times_s, counts, last_departure_s, filling_s, cells)
