"""One run of a configuration, to learn where and when its traffic is."""

import contextlib
import dataclasses
import math

import numpy as np

from cosim.mobility.census import Census, count_cells
from cosim.mobility.eligibility import Eligibility
from cosim.mobility.sumo.bridge import Bridge
from cosim.mobility.sumo.config import SumoConfig
from cosim.mobility.sumo.session import EpisodeStart
from cosim.scenario.node_settings import Traffic
from cosim.support.cache import cached_json
from cosim.support.errors import InputError
from cosim.support.files import fingerprint

_SAMPLE_INTERVAL_S = 5
_LONGEST_WAIT_S = 7 * 86_400
_LONGEST_SURVEY_S = 6 * 3600
_MOST_VEHICLE_STEPS = 1.5e6  # some seconds of SUMO's time; a count, so every machine chooses alike


def survey_traffic(config: SumoConfig, traffic: Traffic, eligible: Eligibility) -> Census:
    begin_s = traffic.begin_s[0] if traffic.begin_s else config.begin_s
    key = fingerprint(config.fingerprint, begin_s, sorted(eligible.ids or ()), eligible[1:])
    return Census(
        **cached_json("census", key, lambda: dataclasses.asdict(_run(config, begin_s, eligible)))
    )


def _run(config: SumoConfig, begin_s: float, eligible: Eligibility) -> Census:
    steps_per_sample = math.ceil(_SAMPLE_INTERVAL_S / config.step_s)
    end_s = config.end_s or begin_s + _LONGEST_WAIT_S
    times_s: list[float] = []
    counts, positions_m = [], []
    last_departure_s = begin_s
    vehicle_steps = 0
    first_ids: list[str] = []
    with contextlib.closing(Bridge(config, Traffic(config=config.path))) as bridge:
        bridge.load(EpisodeStart(0, begin_s, 0, steps_per_sample * config.step_s, eligible))
        while True:
            time_s, frame, departure_s, vehicles, more_to_come = bridge.call("sample")
            vehicle_steps += vehicles * steps_per_sample
            if frame.ids or times_s:
                times_s.append(time_s)
                counts.append(len(frame.ids))
                positions_m.append(frame.positions_m)
                first_ids = first_ids or frame.ids
                end_s = min(end_s, times_s[0] + _LONGEST_SURVEY_S)
            last_departure_s = max(last_departure_s, departure_s)
            if time_s >= end_s or not more_to_come:
                break
            # A vehicle that is asked for by name or class gets longer to show up.
            is_enough = (
                time_s > times_s[0] + 1000 if times_s else vehicle_steps > 20 * _MOST_VEHICLE_STEPS
            )
            if is_enough and vehicle_steps > _MOST_VEHICLE_STEPS:
                break
    if not times_s:
        raise InputError(
            f"{config.path}: no vehicle to track drives from {begin_s:g} s to {time_s:g} s. "
            "Check traffic.tracked and .classes; persons count only with traffic.pedestrians=true."
        )
    if not set(first_ids).isdisjoint(frame.ids):
        last_departure_s = begin_s  # a fleet that stays, such as taxis: a later begin would lose it
    return Census(times_s, counts, last_departure_s, count_cells(np.concatenate(positions_m)))
