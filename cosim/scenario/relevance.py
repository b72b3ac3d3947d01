"""When a setting has no effect. A user who gives one then is told so, and not ignored."""

import fnmatch
from collections.abc import Iterable, Iterator

from cosim.formats.kinds import Kind, kind_of
from cosim.formats.people import PEDESTRIAN
from cosim.formats.xml_files import root_element
from cosim.scenario.node_settings import Devices, Traffic
from cosim.scenario.settings import Scenario
from cosim.support.errors import InputError

# Whether the rule applies, the settings that it covers (with * as a wildcard), and why.
Rule = tuple[object, str, str]


def without_effect(scenario: Scenario, keys: Iterable[str]) -> dict[str, str]:
    """Those of these dotted keys that cannot act in this scenario, each with the reason."""
    keys, reasons = sorted(keys), dict[str, str]()
    for applies, patterns, reason in _rules(scenario) if keys else ():
        for pattern in patterns.split() if applies else ():
            reasons = dict.fromkeys(fnmatch.filter(keys, pattern), reason) | reasons
    return reasons


def refuse(reasons: dict[str, str]) -> None:
    """Raise if `without_effect` found any."""
    if reasons:
        raise InputError("\n".join(explain_idle(reasons)))


def explain_idle(reasons: dict[str, str]) -> list[str]:
    return [f"{key} has no effect here: {reason}." for key, reason in reasons.items()]


def _rules(scenario: Scenario) -> Iterator[Rule]:
    yield from _of_missions(scenario)
    yield from _of_aircraft(scenario)
    yield from _of_radio(scenario)
    if scenario.devices:
        yield from _of_devices(scenario.devices)
    if scenario.traffic:
        yield from _of_traffic(scenario.traffic)
        yield (
            scenario.traffic.trace and scenario.radio.channel != "buildings",
            "traffic.config traffic.network",
            "the traffic is a trace; set traffic.trace to null",
        )


def _of_missions(scenario: Scenario) -> Iterator[Rule]:
    power, mission = scenario.wireless_power, f"the mission is {scenario.mission}"
    yield scenario.mission != "aoi", "aoi.*", mission
    of_power = "wireless_power.* models.scheduler devices.rates_pps devices.table.rate"
    yield scenario.mission != "wireless-power", of_power, mission
    yield scenario.models.scheduler, "wireless_power.scheduler", "models.scheduler takes its place"
    yield (
        (power.trigger_radius_m or 0) > power.collection_radius_m,
        "wireless_power.trigger_radius_m",
        "it is more than wireless_power.collection_radius_m",
    )
    own_rates = scenario.devices and scenario.devices.rates_pps
    yield (
        own_rates and None not in own_rates and not scenario.traffic,
        "wireless_power.arrival_rates_pps",
        "every device has a rate of its own",
    )


def _of_aircraft(scenario: Scenario) -> Iterator[Rule]:
    uav = scenario.uav
    of_fleets = "uav.min_separation_m uav.breach_penalty radio.bands"
    yield uav.count == 1, of_fleets, "there is one UAV"
    yield uav.start_m, "uav.start_area_m", "uav.start_m comes first; set that to null"
    yield scenario.action != "compass", "uav.grid_cell_m", "it needs action: compass"
    of_climbing = "uav.altitude_range_m uav.max_climb_mps uav.weight_n"
    yield scenario.action != "velocity-3d", of_climbing, "it needs action: velocity-3d"
    yield scenario.models.propulsion, "uav.rotor.*", "models.propulsion takes its place"


def _of_radio(scenario: Scenario) -> Iterator[Rule]:
    radio, files = scenario.radio, scenario.buildings.file or ()
    channel, has_buildings = f"radio.channel is {radio.channel}", radio.channel == "buildings"
    yield radio.fading == "none", "radio.rician_k", "radio.fading is none"
    yield radio.channel != "probabilistic-los", "radio.los_a radio.los_b", channel
    yield radio.channel == "free-space", "radio.nlos_attenuation", channel
    yield not has_buildings, "buildings.*", channel
    of_gain = "radio.reference_gain_db radio.path_loss_exponent radio.los_a radio.los_b"
    of_gain += " radio.channel radio.nlos_attenuation" * (not has_buildings)
    yield scenario.models.channel, of_gain, "models.channel takes its place"
    yield (
        files and all(root_element(path)[0] == "osm" for path in files),
        "buildings.types",
        "OpenStreetMap marks buildings by a tag of its own",
    )


def _of_devices(devices: Devices) -> Iterator[Rule]:
    of_layout = " ".join(
        f"devices.{name}" for name in ("count", "layout", "cluster*", "margin_m", "seed")
    )
    yield devices.file or devices.positions_m, of_layout, "the devices' positions are given"
    yield devices.layout != "clustered", "devices.cluster*", "it needs devices.layout: clustered"
    of_list = "devices.positions_m devices.ids devices.rates_pps"
    yield devices.file, of_list, "the devices come from devices.file"
    yield not devices.file, "devices.table.*", "there is no devices.file to read"
    yield True, "devices.table.time*", "devices stand still"


def _of_traffic(traffic: Traffic) -> Iterator[Rule]:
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
    kind = kind_of(traffic.trace)
    yield (
        kind in (Kind.TRACE, Kind.NS2),
        of_import + " traffic.table.*",
        f"it is a {kind.value} file",
    )
    yield (
        kind == Kind.FCD,
        named("table.time* table.id table.x table.y table.decimal"),
        "it is FCD XML",
    )
