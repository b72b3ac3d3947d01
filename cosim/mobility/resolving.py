"""Fills in what a scenario leaves open: area, start, duration and the traffic's times."""

import contextlib
from collections.abc import Collection

import numpy as np

from cosim.formats.geography import Georeference, local_georeference, project
from cosim.mobility.buildings import choose_buildings, idle_without_buildings, map_georeference
from cosim.mobility.census import (
    DEFAULT_DURATION_S,
    choose_area_and_start,
    count_cells,
    outside_zones,
)
from cosim.mobility.eligibility import eligibility
from cosim.mobility.resolved import ResolvedScenario
from cosim.mobility.sumo.config import SumoConfig
from cosim.mobility.sumo.preparation import choose_demand, load_config
from cosim.mobility.sumo.survey import survey_traffic
from cosim.mobility.zones import check_outside_zones, with_zones_read
from cosim.scenario import Scenario
from cosim.scenario.loading import with_changes
from cosim.scenario.nesting import SettingsDict
from cosim.scenario.node_settings import MAX_NODES
from cosim.scenario.relevance import explain_idle, refuse, without_effect
from cosim.support.errors import InputError

_LONGEST_LEAD_IN_S = 3600
_STEP_BACK = "set physics: paper"

# The modules that read tables are imported on demand: polars would slow every live run's start.


def resolve(scenario: Scenario) -> ResolvedScenario:
    """Check a scenario against its files, and choose whatever it leaves open."""
    if isinstance(scenario, ResolvedScenario):
        return scenario
    scenario = with_trace_settings(scenario)
    refuse(idle_settings(scenario, scenario.asked))
    scenario.mission_type.check(scenario)
    # Only now is the top speed known, since an old trace or sweep brings the papers' physics.
    longest_move_m = scenario.uav.max_speed_mps * scenario.slot_s
    if "compass" in scenario.action_names and scenario.uav.grid_cell_m > longest_move_m:
        raise InputError("uav.grid_cell_m is more than uav.max_speed_mps covers in one slot.")
    idle = idle_settings(scenario, scenario.in_own_file)
    refuse({key: reason for key, reason in idle.items() if reason.endswith(_STEP_BACK)})
    notes = explain_idle(idle)
    if scenario.old_source:
        notes += [
            f"{scenario.old_source} is of format version 1, and so keeps physics: paper. "
            "Set physics to choose."
        ]

    chosen = (choose_demand(scenario) if scenario.is_live else {}) | choose_buildings(scenario)
    found = with_changes(scenario, chosen) if chosen else scenario
    if found.radio.channel != scenario.radio.channel:  # as only buildings that the user names may
        chosen["radio.channel"] = scenario.radio.channel
        found = with_changes(scenario, chosen)
    scenario = with_zones_read(*_with_devices_read(found))
    config = load_config(scenario) if scenario.is_live else None
    if left_open := _left_open(scenario):
        choices = _choices(scenario, config)
        chosen |= {key: choices[key] for key in left_open if key in choices}
        scenario = with_changes(scenario, chosen)
    check_outside_zones(scenario)
    resolved = ResolvedScenario.of(scenario, config, chosen, notes)
    if scenario.traffic and scenario.traffic.trace:
        from cosim.mobility.trace_choices import check_fit

        check_fit(resolved)
    return resolved


def _choices(scenario: Scenario, config: SumoConfig | None) -> SettingsDict:
    if config:
        return _from_sumo(scenario, config)
    if scenario.traffic:
        from cosim.mobility.trace_choices import choose_from_trace

        return choose_from_trace(scenario)
    return _from_devices(scenario)


def idle_settings(scenario: Scenario, keys: Collection[str]) -> dict[str, str]:
    """Return those of these dotted keys that have no effect, each with the reason.

    Traffic settings that have the value that the trace was recorded with are left out.
    """
    reasons = without_effect(scenario, keys)
    if reasons and scenario.traffic and scenario.traffic.trace:
        from cosim.mobility.trace_choices import as_recorded

        for key in as_recorded(scenario, reasons):
            del reasons[key]
    other = "realistic" if scenario.physics == "paper" else "paper"
    with contextlib.suppress(InputError):  # these settings may not fit the other physics
        still_idle = reasons and without_effect(with_changes(scenario, {"physics": other}), reasons)
        for key in reasons.keys() - still_idle.keys():
            reasons[key] += f". To use it, set physics: {other}"
    return idle_without_buildings(scenario, keys) | reasons


def with_trace_settings(scenario: Scenario) -> Scenario:
    """If the scenario names a trace and no SUMO file, use the trace's settings as defaults."""
    if not (scenario.traffic and scenario.traffic.trace):
        return scenario
    from cosim.mobility.trace_choices import with_recorded_settings

    return with_recorded_settings(scenario)


def _left_open(scenario: Scenario) -> list[str]:
    values: SettingsDict = {
        "area_m": scenario.area_m,
        "duration_s": scenario.duration_s,
        "uav.start_m": scenario.uav.start_m or scenario.uav.start_area_m,
    }
    if (traffic := scenario.traffic) and scenario.is_live:
        values |= {"traffic.begin_s": traffic.begin_s, "traffic.warmup_s": traffic.warmup_s}
    elif traffic and not traffic.sumo_file:
        values["traffic.tracked"] = scenario.given["traffic"].get("tracked")
    return [key for key, value in values.items() if value is None]


def _from_devices(scenario: Scenario) -> SettingsDict:
    assert scenario.devices
    choices: SettingsDict = {"duration_s": scenario.whole_slots_s(DEFAULT_DURATION_S)}
    if scenario.devices.positions_m:
        cells = count_cells(np.array(scenario.devices.positions_m))
        return choices | choose_area_and_start(scenario, cells)
    if scenario.area_m is None:
        raise InputError("Devices need an area to be laid out in: set area_m.")
    middle_m = np.reshape(scenario.area_m, (2, 2)).mean(axis=0).tolist()
    return choices | {"uav.start_m": outside_zones(scenario, scenario.area_m, middle_m)}


def _from_sumo(scenario: Scenario, config: SumoConfig) -> SettingsDict:
    traffic = scenario.traffic
    assert traffic
    census = survey_traffic(config, traffic, eligibility(traffic))
    busy_from_s, busy_until_s = census.busy_period_s()
    earliest_s = traffic.begin_s[0] if traffic.begin_s else config.begin_s
    longest_s = min(DEFAULT_DURATION_S, busy_until_s - busy_from_s)
    duration_s = scenario.duration_s or scenario.whole_slots_s(longest_s)
    from_start = (config.begin_s, config.begin_s)
    begin_varies = "load-state" not in config.files and traffic.begin_s != from_start
    warmup_s = traffic.warmup_s
    if warmup_s is None:
        warmup_s = census.warmup_s(earliest_s, duration_s, begin_varies)
    first_s, last_s = census.begin_range_s(earliest_s, warmup_s, duration_s)
    if traffic.warmup_s is None and warmup_s < census.filling_s:
        last_s = first_s
    elif not config.can_begin_at(last_s):  # each episode then waits for SUMO to get there
        last_s = min(last_s, first_s + _LONGEST_LEAD_IN_S)
    return choose_area_and_start(scenario, census.cells) | {
        "duration_s": duration_s,
        "traffic.warmup_s": warmup_s,
        "traffic.begin_s": (round(first_s, 3), round(last_s, 3)) if begin_varies else from_start,
    }


def _with_devices_read(scenario: Scenario) -> tuple[Scenario, Georeference | None]:
    """Copy a device table into the settings, so that stored traces and runs need no file.

    Also returns the projection, if the table is in degrees.
    """
    devices, georeference = scenario.devices, None
    if devices is None or devices.file is None:
        return scenario, None
    from cosim.formats.device_tables import read_device_table

    table = read_device_table(devices.file, devices.table, MAX_NODES)
    if table.in_degrees:
        georeference = map_georeference(scenario)
        if not scenario.traffic:
            georeference = georeference or local_georeference(table.x, table.y)
        if georeference is None:
            raise InputError(
                f"{devices.file} is in degrees, and the traffic has no place on the globe. "
                "Give the devices in the traffic's own metres."
            )
        project(georeference, table.x, table.y)
    positions_m = np.column_stack([table.x, table.y])
    read = {
        "file": None,
        "positions_m": positions_m,
        "ids": table.ids,
        "rates_pps": table.rates_pps,
    }
    try:
        return with_changes(scenario, {"devices": read}), georeference
    except InputError as error:
        raise InputError(f"{devices.file}: {error}") from None
