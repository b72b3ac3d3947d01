"""Fills in what a scenario leaves open: the area, the start, the duration and the warm-up."""

import math
from pathlib import Path
from typing import Any

import numpy as np

from cosim.mobility.census import DEFAULT_DURATION_S, busiest_area, busiest_point, count_cells
from cosim.mobility.sumo.config import load_config
from cosim.mobility.sumo.survey import survey_traffic
from cosim.scenario import Scenario, load_scenario
from cosim.scenario.loading import Settings, merge
from cosim.support.errors import InputError

_OPEN_TO_CHOICE = ("area_m", "duration_s", "uav.start_m", "traffic.begin_s", "traffic.warmup_s")
_SHAPING_THE_TRAFFIC = ("slot_s", "traffic.begin_s", "traffic.warmup_s", "traffic.scale")


def complete(scenario: Scenario) -> Scenario:
    """The scenario with nothing left open. Completing it again changes nothing."""
    if scenario.traffic and scenario.traffic.trace:
        return _complete_from_trace(scenario, scenario.traffic.trace)
    if not left_open(scenario):
        return scenario
    return _fill(scenario, _from_sumo(scenario) if scenario.traffic else _from_devices(scenario))


def left_open(scenario: Scenario) -> list[str]:
    keys = [key for key in _OPEN_TO_CHOICE if setting(scenario, key) is None]
    if scenario.uav.start_area_m:
        keys = [key for key in keys if key != "uav.start_m"]
    return keys if scenario.traffic else [key for key in keys if not key.startswith("traffic.")]


def setting(scenario: Scenario, key: str) -> Any:
    value: object = scenario
    for name in key.split("."):
        value = getattr(value, name, None)
    return value


def _fill(scenario: Scenario, choices: Settings) -> Scenario:
    return load_scenario(scenario, {key: choices[key] for key in left_open(scenario)})


def _whole_slots(duration_s: float, slot_s: float) -> float:
    return round(max(math.floor(duration_s / slot_s + 1e-9), 1) * slot_s, 6)


def _where(scenario: Scenario, cells: list[tuple[int, int, int]]) -> Settings:
    """An area round the nodes and round every point that the user gave, and a start in it."""
    area_m = scenario.area_m
    if area_m is None:
        uav, box = scenario.uav, busiest_area(cells)
        points = [box, uav.start_m, uav.destination_m, uav.start_area_m]
        points += scenario.devices.positions_m or () if scenario.devices else ()
        corners_m = np.concatenate([point for point in points if point]).reshape(-1, 2)
        area_m = (*corners_m.min(axis=0).tolist(), *corners_m.max(axis=0).tolist())
    start_m = busiest_point(cells, area_m)
    if start_m is None:
        raise InputError(
            f"No traffic passes through area_m {list(area_m)}. "
            f"It is busiest in {list(busiest_area(cells))}."
        )
    return {"area_m": area_m, "uav.start_m": start_m}


def _from_devices(scenario: Scenario) -> Settings:
    assert scenario.devices
    choices: Settings = {"duration_s": _whole_slots(DEFAULT_DURATION_S, scenario.slot_s)}
    if scenario.devices.positions_m:
        return choices | _where(scenario, count_cells(np.array(scenario.devices.positions_m)))
    if scenario.area_m is None:
        raise InputError("Devices need an area to be laid out in: set area_m.")
    return choices | {"uav.start_m": np.reshape(scenario.area_m, (2, 2)).mean(axis=0)}


def _from_sumo(scenario: Scenario) -> Settings:
    traffic = scenario.traffic
    assert traffic
    config = load_config(scenario)
    census = survey_traffic(config, traffic)
    busy_from_s, busy_until_s = census.busy_period_s()
    earliest_s = traffic.begin_s[0] if traffic.begin_s else config.begin_s
    warmup_s = census.warmup_s(earliest_s) if traffic.warmup_s is None else traffic.warmup_s
    duration_s = scenario.duration_s or _whole_slots(
        min(DEFAULT_DURATION_S, busy_until_s - busy_from_s), scenario.slot_s
    )
    begin_s = census.begin_range_s(earliest_s, warmup_s, duration_s)
    return _where(scenario, census.cells) | {
        "duration_s": duration_s,
        "traffic.warmup_s": warmup_s,
        "traffic.begin_s": begin_s,
    }


def _complete_from_trace(scenario: Scenario, path: Path) -> Scenario:
    from cosim.formats.trace import read_header

    assert scenario.traffic
    header = read_header(path)
    recorded = load_scenario(header.scenario)
    assert recorded.traffic
    if scenario.traffic.config is None and scenario.area_m is None:  # the trace is the scenario
        scenario = load_scenario(merge(header.scenario, scenario.given))
    choices = {key: setting(recorded, key) for key in _OPEN_TO_CHOICE}
    if scenario.area_m not in (None, recorded.area_m) and not _holds(scenario, recorded):
        choices["uav.start_m"] = np.reshape(scenario.area, (2, 2)).mean(axis=0)
    scenario = _fill(scenario, choices)

    mend = f"Record it again, or run the trace by itself: cosim run {path}"
    config, recorded_config = setting(scenario, "traffic.config"), recorded.traffic.config
    if config and recorded_config and config.name != recorded_config.name:
        raise InputError(
            f"{path} was recorded from {recorded_config.name}, not {config.name}. {mend}"
        )
    for key in _SHAPING_THE_TRAFFIC:
        if setting(scenario, key) not in (None, then := setting(recorded, key)):
            raise InputError(f"{path} was recorded with {key} {then}. {mend}")
    if scenario.slots > header.slots:
        raise InputError(f"{path} holds episodes of {recorded.duration_s:g} s only. {mend}")
    return scenario


def _holds(scenario: Scenario, recorded: Scenario) -> bool:
    x_min, y_min, x_max, y_max = scenario.area
    x_m, y_m = recorded.uav.start_m or (math.nan, math.nan)
    return x_min <= x_m <= x_max and y_min <= y_m <= y_max
