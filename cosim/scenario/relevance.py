"""When a setting has no effect. A user who gives one then is told so, and not ignored."""

import fnmatch
from collections.abc import Iterable, Iterator

from cosim.formats.people import PEDESTRIAN
from cosim.formats.readers import Kind, kind_of, reader_of
from cosim.scenario.nesting import flatten
from cosim.scenario.node_settings import Devices, Traffic
from cosim.scenario.parts import IdleRule
from cosim.scenario.settings import Scenario
from cosim.support.errors import InputError

_FOR_SOME_MISSIONS = (
    *("models.scheduler", "radio.channels", "devices.rates_pps", "devices.table.rate", "reward"),
)
_OF_SOME_CHANNELS = {
    *("radio.reference_gain_db", "radio.path_loss_exponent", "radio.nlos_attenuation"),
    *("radio.los_a", "radio.los_b", "radio.carrier_ghz", "radio.node_height_m"),
    *("radio.line_of_sight", "radio.shadowing"),
}


def without_effect(scenario: Scenario, keys: Iterable[str]) -> dict[str, str]:
    """Return the dotted keys that have no effect in this scenario, each with the reason."""
    keys, reasons = sorted(keys), dict[str, str]()
    for applies, patterns, reason in _rules(scenario) if keys else ():
        for pattern in patterns.split() if applies else ():
            reasons = dict.fromkeys(fnmatch.filter(keys, pattern), reason) | reasons
    return reasons


def refuse(reasons: dict[str, str]) -> None:
    """Raise an `InputError` that lists these settings without effect, if there are any."""
    if reasons:
        raise InputError("\n".join(explain_idle(reasons)))


def explain_idle(reasons: dict[str, str]) -> list[str]:
    """Return one sentence for each setting that has no effect, with the reason."""
    return [f"{key} has no effect here: {reason}." for key, reason in reasons.items()]


def _rules(scenario: Scenario) -> Iterator[IdleRule]:
    yield from _of_parts(scenario)
    yield from _of_aircraft(scenario)
    yield from _of_radio(scenario)
    if scenario.devices:
        yield from _of_devices(scenario.devices)
    if scenario.traffic:
        yield from _of_traffic(scenario.traffic)
        needs_no_map = scenario.traffic.trace and not scenario.reads_buildings
        reason = "the traffic is a trace; set traffic.trace to null"
        yield needs_no_map, "traffic.config traffic.network", reason


def _of_parts(scenario: Scenario) -> Iterator[IdleRule]:
    mission, channel = scenario.mission_type, scenario.channel_type
    yield from (*mission.idle_rules(scenario), *channel.idle_rules(scenario))
    in_use = {*Scenario.model_fields, mission.section(), channel.section()}
    others = scenario.given.keys() - in_use
    unread = [*(f"{name}.*" for name in others), *set(_FOR_SOME_MISSIONS) - set(mission.reads)]
    yield True, " ".join(unread), f"the mission is {mission.name}, and the channel {channel.name}"


def _of_aircraft(scenario: Scenario) -> Iterator[IdleRule]:
    uav = scenario.uav
    of_fleets = "uav.min_separation_m uav.breach_penalty radio.bands"
    yield uav.count == 1, of_fleets, "there is one UAV"
    yield uav.start_m, "uav.start_area_m", "uav.start_m comes first; set that to null"
    yield "compass" not in scenario.action_names, "uav.grid_cell_m", "it needs action: compass"
    is_guarded, lands = scenario.has_safety_layer, uav.battery_j or uav.destination_m
    is_level, reason = "climb" not in scenario.action_names, "it needs action: velocity-3d"
    takes_off = is_guarded and (uav.chargers or (lands and uav.count > 1))
    yield is_level, "uav.altitude_range_m", reason
    yield is_level and not takes_off, "uav.max_climb_mps uav.weight_n", reason
    yield is_level and not (is_guarded and lands), "uav.max_descent_mps", reason
    yield is_guarded, "uav.breach_penalty", "the safety layer keeps the separation"
    yield not uav.chargers, "uav.recharge_power_w", "there are no uav.chargers"
    has_obstacles = scenario.no_fly or scenario.buildings.block_flight
    yield not has_obstacles, "uav.clearance_m", "there is nothing to keep clear of"
    yield scenario.models.propulsion, "uav.rotor.*", "models.propulsion takes its place"


def _of_radio(scenario: Scenario) -> Iterator[IdleRule]:
    radio, files = scenario.radio, scenario.buildings.file or ()
    yield radio.fading == "none", "radio.rician_k", "radio.fading is none"
    yield radio.noise_dbm is not None, "radio.noise_figure_db", "radio.noise_dbm takes its place"
    has_buildings, read = scenario.channel_type.uses_buildings, set(scenario.channel_type.reads)
    follows_carrier = "radio.reference_gain_db" not in flatten(scenario.given)
    if scenario.physics != "paper" and "radio.reference_gain_db" in read and follows_carrier:
        read.add("radio.carrier_ghz")
    is_unseen = "radio.line_of_sight" in read and radio.line_of_sight != "auto"
    reason = f"radio.line_of_sight is {radio.line_of_sight}, and buildings.block_flight is false"
    yield is_unseen and not scenario.reads_buildings, "buildings.[!b]*", reason
    unread = _OF_SOME_CHANNELS - read
    unread |= set() if scenario.reads_buildings else {"buildings.[!b]*"}
    yield True, " ".join(unread), f"radio.channel is {radio.channel}"
    yield radio.line_of_sight == "mean", "radio.shadowing", "radio.line_of_sight is mean"
    replaced = {*_OF_SOME_CHANNELS, "radio.channel", f"{scenario.channel_type.section()}.*"}
    replaced -= {"radio.channel", "radio.nlos_attenuation"} if has_buildings else set()
    yield scenario.models.channel, " ".join(replaced), "models.channel takes its place"
    have_no_types = files and all(reader_of(path).kind != Kind.OTHER_XML for path in files)
    yield have_no_types, "buildings.types", "only SUMO's polygons have such types"


def _of_devices(devices: Devices) -> Iterator[IdleRule]:
    of_layout = "devices.count devices.layout devices.cluster* devices.margin_m devices.seed"
    yield devices.file or devices.positions_m, of_layout, "the devices' positions are given"
    yield devices.layout != "clustered", "devices.cluster*", "it needs devices.layout: clustered"
    of_list = "devices.positions_m devices.ids devices.rates_pps"
    yield devices.file, of_list, "the devices come from devices.file"
    yield not devices.file, "devices.table.*", "there is no devices.file to read"
    yield True, "devices.table.time* devices.table.interval_s", "devices stand still"


def _of_traffic(traffic: Traffic) -> Iterator[IdleRule]:
    def named(names: str) -> str:
        return " ".join(f"traffic.{name}" for name in names.split())

    yield traffic.tracked == "all", "traffic.refill", "every vehicle is tracked"
    without_persons = traffic.classes and PEDESTRIAN not in traffic.classes
    yield without_persons, "traffic.pedestrians", f"traffic.classes lacks {PEDESTRIAN}"
    yield True, "traffic.table.rate", "only devices have rates of their own"
    of_import = named("max_gap_s max_speed_mps")
    if traffic.trace is None:
        yield True, named("split table.*") + " " + of_import, "the traffic is live, and no trace"
        is_extract = traffic.network and kind_of(traffic.network) == Kind.OSM
        yield not is_extract, "traffic.left_hand", "the network has its side of the road already"
        yield traffic.backend == "gui", "traffic.timeout_s", "sumo-gui may be paused for ever"
        return
    of_sumo = named("routes density_per_km left_hand begin_s warmup_s scale backend timeout_s")
    yield True, of_sumo, "the traffic is a trace, and no SUMO runs"
    kind, reason = kind_of(traffic.trace), f"its format is {reader_of(traffic.trace).name}"
    yield kind in (Kind.TRACE, Kind.MOVEMENTS), of_import + " traffic.table.*", reason
    yield kind == Kind.FCD, "traffic.table.[!u]*", reason
