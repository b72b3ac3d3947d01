"""Takes a scenario's missing settings from its trace, and checks that the two fit."""

from collections.abc import Iterable

import numpy as np

from cosim.formats.trace import TraceHeader, read_rows
from cosim.mobility.census import DEFAULT_DURATION_S, choose_area_and_start, count_cells, runs_of
from cosim.mobility.frames import load_frames
from cosim.mobility.resolved import ResolvedScenario
from cosim.mobility.trace_files import open_trace
from cosim.scenario import Scenario
from cosim.scenario.loading import (
    from_stored,
    with_changes,
    with_fallbacks,
    with_physics_of_version_1,
)
from cosim.scenario.nesting import SettingsDict, code_among, flatten, nest, without_folders
from cosim.scenario.node_settings import Traffic
from cosim.scenario.parts import REGISTRIES, part_with_section
from cosim.scenario.physics import is_paper
from cosim.support.errors import InputError

_SHAPING_THE_TRAFFIC = ("begin_s", "warmup_s", "scale", "density_per_km", "left_hand")
_MOST_SAMPLES = 500_000


def with_recorded_settings(scenario: Scenario) -> Scenario:
    """Use the trace's stored settings as defaults, unless the scenario names a SUMO file."""
    assert scenario.traffic
    has_sumo_file = scenario.traffic.sumo_file is not None
    path, header = open_trace(scenario)
    if header.version == 1:
        scenario = with_physics_of_version_1(scenario, scenario.traffic.trace)
    if has_sumo_file:
        return scenario
    try:
        return with_fallbacks(scenario, _recorded(header, scenario))
    except InputError:
        for _ in read_rows(path):  # to its checksum, which tells whether damage is the cause
            pass
        raise


def as_recorded(scenario: Scenario, keys: Iterable[str]) -> set[str]:
    """Return those of these `traffic.` keys whose value is the same as in the recording."""
    then = flatten(open_trace(scenario).header.settings)
    now = flatten(without_folders(scenario.as_json()))
    return {key for key in keys if key.startswith("traffic.") and then.get(key) == now.get(key)}


def _recorded(header: TraceHeader, scenario: Scenario) -> SettingsDict:
    """Return the trace's settings, without any that name code or files: it may be untrusted."""
    flat = flatten(nest(header.scenario))
    dropped = {"extends", "version", "models", "buildings.file", *code_among(flat)}
    dropped |= {
        key for key in REGISTRIES if key in flat and flat[key] not in REGISTRIES[key].names()
    }
    dropped |= {"action", "observation"} if "mission" in dropped else set()
    sections = {
        *Scenario.model_fields,
        scenario.mission_type.section(),
        scenario.channel_type.section(),
    }
    kept = {
        key: value
        for key, value in flat.items()
        if key not in dropped
        and ((name := key.partition(".")[0]) in sections or part_with_section(name))
    }
    if "buildings.file" in flat and (header.version == 1 or is_paper(flat)):  # it sets the channel
        kept["buildings.file"] = None
    return without_folders(nest(kept))


def choose_from_trace(scenario: Scenario) -> SettingsDict:
    """Choose the area, UAV start, duration and number of tracked vehicles from the trace."""
    trace = open_trace(scenario)
    frames, _ = load_frames(trace, scenario)
    recorded = flatten(_recorded(trace.header, scenario))
    if scenario.area_m is None and "area_m" in recorded:
        scenario = with_changes(scenario, {"area_m": recorded["area_m"]})
    cells = count_cells(frames.positions_m[:: len(frames.positions_m) // _MOST_SAMPLES + 1])
    choices = choose_area_and_start(scenario, cells)
    fits = np.size(recorded.get("uav.start_m") or ()) in (2, 2 * scenario.uav.count)
    if fits and list(choices["area_m"]) == recorded.get("area_m"):
        choices["uav.start_m"] = recorded["uav.start_m"]

    counts = np.diff(frames.starts)
    starts, ends = runs_of(counts > 0)
    longest_s = ((ends - starts).max() - 1) * scenario.slot_s
    duration_s = scenario.whole_slots_s(min(DEFAULT_DURATION_S, longest_s))
    usual = Traffic.model_fields["tracked"].default
    return choices | {
        "duration_s": recorded.get("duration_s", duration_s),
        "traffic.tracked": usual if trace.header.seeds else min(usual, int(counts.max())),
    }


def check_fit(scenario: ResolvedScenario) -> None:
    """Raise an InputError if the trace's timing, source or traffic conflicts with the scenario."""
    traffic, header = scenario.traffic, open_trace(scenario).header
    assert traffic
    path, length_s = traffic.trace, header.slots * header.slot_s
    verb = "Record" if header.seeds else "Import"
    mend = f"{verb} it again, or run it by itself: cosim run {path}"
    if scenario.slot_s != header.slot_s:
        raise InputError(f"{path} was made with slot_s {header.slot_s:g}. {mend}")
    if scenario.slots > header.slots:
        raise InputError(f"{path} holds episodes of {length_s:g} s only. Shorten duration_s.")
    if not header.seeds:
        return
    if traffic.sumo_file and traffic.sumo_file.name != header.source:
        raise InputError(
            f"{path} was recorded from {header.source}, not {traffic.sumo_file.name}. {mend}"
        )
    recorded = from_stored(_recorded(header, scenario)).traffic
    assert recorded
    for key in _SHAPING_THE_TRAFFIC:
        if getattr(traffic, key) not in (None, then := getattr(recorded, key)):
            raise InputError(f"{path} was recorded with traffic.{key} {then}. {mend}")
    if traffic.with_pedestrians and not recorded.with_pedestrians:
        raise InputError(f"{path} was recorded without pedestrians. {mend}")
