"""What a trace settles about a scenario, and whether the two fit."""

import numpy as np

from cosim.formats.trace import TraceHeader
from cosim.mobility.census import DEFAULT_DURATION_S, choose_area_and_start, count_cells
from cosim.mobility.eligibility import eligibility
from cosim.mobility.frames import load_frames
from cosim.mobility.trace_files import open_trace
from cosim.mobility.windows import Windows, find_windows
from cosim.scenario import Scenario, load_scenario
from cosim.scenario.loading import Settings, flatten, merge, nest, without_folders
from cosim.scenario.node_settings import Traffic
from cosim.support.errors import InputError
from cosim.support.files import fingerprint

_SHAPING_THE_TRAFFIC = ("begin_s", "warmup_s", "scale", "density_per_km", "left_hand")
_MOST_SAMPLES = 500_000


def with_recorded_settings(scenario: Scenario) -> Scenario:
    """A trace that is run by itself brings the settings that it was made with."""
    assert scenario.traffic
    if scenario.traffic.sumo_file:
        return scenario
    return load_scenario(merge(_recorded(open_trace(scenario).header), scenario.given))


def _recorded(header: TraceHeader) -> Settings:
    # A trace may come from a stranger, so it names neither code to run nor files to read.
    settings = without_folders({**nest(header.scenario), "models": {}})
    settings = merge(settings, {"buildings": {"file": None}} if settings.get("buildings") else {})
    return {key: value for key, value in settings.items() if key not in ("models", "extends")}


def choose_from_trace(scenario: Scenario) -> Settings:
    assert scenario.traffic
    trace = open_trace(scenario)
    frames, _ = load_frames(trace, eligibility(scenario.traffic))
    recorded = flatten(_recorded(trace.header))
    if scenario.area_m is None and "area_m" in recorded:
        scenario = load_scenario(scenario, {"area_m": recorded["area_m"]})
    cells = count_cells(frames.positions_m[:: len(frames.positions_m) // _MOST_SAMPLES + 1])
    choices = choose_area_and_start(scenario, cells)
    fits = np.size(recorded.get("uav.start_m") or ()) in (2, 2 * scenario.uav.count)
    if fits and list(choices["area_m"]) == recorded.get("area_m"):
        choices["uav.start_m"] = recorded["uav.start_m"]

    counts = np.diff(frames.starts)
    edges = np.flatnonzero(np.diff(counts > 0, prepend=False, append=False))
    longest_s = (np.diff(edges)[::2].max() - 1) * scenario.slot_s
    duration_s = scenario.whole_slots_s(min(DEFAULT_DURATION_S, longest_s))
    usual = Traffic.model_fields["tracked"].default
    return choices | {
        "duration_s": recorded.get("duration_s", duration_s),
        "traffic.tracked": usual if trace.header.seeds else min(usual, int(counts.max())),
    }


def check_fit(scenario: Scenario) -> None:
    traffic, header = scenario.traffic, open_trace(scenario).header
    assert traffic
    path, length_s = traffic.trace, header.slots * header.slot_s
    mend = (
        f"{'Record' if header.seeds else 'Import'} it again, or run it by itself: cosim run {path}"
    )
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
    recorded = load_scenario(_recorded(header)).traffic
    assert recorded
    for key in _SHAPING_THE_TRAFFIC:
        if getattr(traffic, key) not in (None, then := getattr(recorded, key)):
            raise InputError(f"{path} was recorded with traffic.{key} {then}. {mend}")
    if traffic.with_pedestrians and not recorded.with_pedestrians:
        raise InputError(f"{path} was recorded without pedestrians. {mend}")


def recorded_seeds(scenario: Scenario) -> range:
    """One seed for each episode that the scenario may replay. Empty for an imported trace."""
    if not open_trace(scenario).header.seeds:
        return range(0)
    windows = _windows(scenario)
    return range(windows.first_seed, windows.first_seed + len(windows.first_frames))


def split_fingerprint(scenario: Scenario) -> str:
    """Changes if the parts for training and for testing would be cut elsewhere."""
    windows = _windows(load_scenario(scenario, {"traffic.split": "all"}))
    return fingerprint(windows.first_frames.tolist())


def _windows(scenario: Scenario) -> Windows:
    assert scenario.traffic
    trace = open_trace(scenario)
    frames, _ = load_frames(trace, eligibility(scenario.traffic))
    return find_windows(scenario, trace.header, frames)
