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
from cosim.scenario.settings import Traffic
from cosim.support.errors import InputError
from cosim.support.files import cached_json, fingerprint

_SAMPLE_INTERVAL_S = 5
_LONGEST_WAIT_S = 7 * 86_400
_LONGEST_SURVEY_S = 6 * 3600
_MOST_VEHICLE_STEPS = 1.5e6  # some seconds of SUMO's time; a count, so every machine chooses alike


def survey_traffic(config: SumoConfig, traffic: Traffic) -> Census:
    begin_s = traffic.begin_s[0] if traffic.begin_s else config.begin_s
    anyone = Eligibility(pedestrians=traffic.with_pedestrians)
    key = fingerprint(config.fingerprint, begin_s, anyone)
    return Census(
        **cached_json("census", key, lambda: dataclasses.asdict(_run(config, begin_s, anyone)))
    )


def _run(config: SumoConfig, begin_s: float, anyone: Eligibility) -> Census:
    steps_per_sample = math.ceil(_SAMPLE_INTERVAL_S / config.step_s)
    end_s = config.end_s or begin_s + _LONGEST_WAIT_S
    times_s: list[float] = []
    counts, positions_m = [], []
    last_departure_s = begin_s
    vehicle_steps = 0
    with contextlib.closing(Bridge(config, Traffic(config=config.path))) as bridge:
        bridge.load(EpisodeStart(0, begin_s, 0, steps_per_sample * config.step_s, anyone))
        while True:
            time_s, frame, departure_s, more_to_come = bridge.call("sample")
            if frame.ids or times_s:
                times_s.append(time_s)
                counts.append(len(frame.ids))
                positions_m.append(frame.positions_m)
                vehicle_steps += len(frame.ids) * steps_per_sample
                end_s = min(end_s, times_s[0] + _LONGEST_SURVEY_S)
            last_departure_s = max(last_departure_s, departure_s)
            if time_s >= end_s or not more_to_come:
                break
            if vehicle_steps > _MOST_VEHICLE_STEPS and time_s > times_s[0] + 1000:
                break
    if not times_s:
        raise InputError(
            f"{config.path}: no vehicle drives from {begin_s:g} s to {time_s:g} s. "
            "Persons count only with traffic.pedestrians=true."
        )
    return Census(times_s, counts, last_departure_s, count_cells(np.concatenate(positions_m)))
