"""From whatever road files a scenario names to a configuration that SUMO has checked."""

from dataclasses import replace
from pathlib import Path

from cosim.formats.network import read_network
from cosim.formats.readers import Kind, kind_of, reader_of
from cosim.mobility.sumo.config import SumoConfig, read_config
from cosim.mobility.sumo.converting import network_from_opendrive, network_from_osm
from cosim.mobility.sumo.demand import default_density_per_km, generated_routes
from cosim.mobility.sumo.install import check_loads
from cosim.scenario import Scenario
from cosim.scenario.nesting import SettingsDict
from cosim.scenario.node_settings import Traffic
from cosim.support.cache import cached_json
from cosim.support.errors import InputError, suggest
from cosim.support.files import per_file_version

network_of = per_file_version(read_network)


def choose_demand(scenario: Scenario) -> SettingsDict:
    """Return default traffic settings for a scenario that gives neither routes nor a density.

    It uses NAME.rou.xml beside the network, or else a density if the files have no demand. For an
    OpenStreetMap extract, `traffic.left_hand` always defaults to False.
    """
    traffic = scenario.traffic
    assert traffic
    choices: SettingsDict = {}
    if traffic.network and traffic.left_hand is None and kind_of(traffic.network) == Kind.OSM:
        choices["traffic.left_hand"] = False
    if traffic.routes is not None or traffic.density_per_km is not None:
        return choices
    if traffic.network and (beside := file_beside(traffic.network, ".rou.xml")):
        return choices | {"traffic.routes": [str(beside)]}
    config = config_as_given(traffic)
    if not config.has_demand():
        network = network_of(config.network)
        choices["traffic.density_per_km"] = default_density_per_km(config, network)
    return choices


def file_beside(network: Path, ending: str) -> Path | None:
    """The file, gzipped or not, that has the network's name with another ending."""
    name = network.name.removesuffix(".gz").removesuffix(".net.xml") + ending
    return next(filter(Path.is_file, map(network.with_name, (name, f"{name}.gz"))), None)


def config_as_given(traffic: Traffic) -> SumoConfig:
    """Return the configuration of the files that the user named, with no generated demand."""
    if traffic.config:
        config = read_config(traffic.config)
    else:
        assert traffic.network
        network, kind = traffic.network, kind_of(traffic.network)
        if kind == Kind.OSM:
            network = network_from_osm(network, bool(traffic.left_hand))
        elif kind == Kind.OPENDRIVE:
            network = network_from_opendrive(network)
        elif kind != Kind.NETWORK:
            raise InputError(f"{network}: not a network. Its format is: {reader_of(network).name}.")
        config = SumoConfig(traffic.network, {}, {"net-file": [network]}, 0, None, 1)
    if traffic.routes is not None:
        config.files["route-files"] = list(traffic.routes)
    return config


def load_config(scenario: Scenario) -> SumoConfig:
    """Return the configuration to run, with its scale, step length and any generated demand.

    SUMO loads it once as a check. Raises an InputError if it cannot run.
    """
    traffic = scenario.traffic
    assert traffic
    config = config_as_given(traffic)
    _check_classes(traffic.classes or ())
    if "load-state" in config.files and traffic.begin_s not in (None, (config.begin_s,) * 2):
        raise InputError(f"{config.path} loads a state, so traffic.begin_s can only be its time.")
    if traffic.scale is not None:
        config.options["scale"] = str(traffic.scale)
    steps = scenario.slot_s / config.step_s
    if traffic.network and steps % 1:  # a bare network has no step length to keep
        config = replace(config, step_s=scenario.slot_s / -(-steps // 1))
    elif abs((ratio := max(steps, 1 / steps)) - round(ratio)) > 1e-6:
        raise InputError(
            f"slot_s ({scenario.slot_s:g}) is no multiple of the step length of {config.path} "
            f"({config.step_s:g} s). Set slot_s to that times or over a whole number."
        )
    if traffic.density_per_km is not None:
        network = network_of(config.network)
        if not network.roads:
            raise InputError(f"{config.path}: has no road that is open to cars.")
        config.files["route-files"] = [generated_routes(config, network, traffic.density_per_km)]
    elif not config.has_demand():
        raise InputError(
            f"{config.path}: has no demand. Set traffic.density_per_km to generate it."
        )
    cached_json("checked", config.fingerprint, lambda: _check(config))
    return config


def _check_classes(classes: tuple[str, ...]) -> None:
    if classes:
        from sumolib.net.lane import SUMO_VEHICLE_CLASSES

        for name in set(classes) - SUMO_VEHICLE_CLASSES:
            hint = suggest(name, SUMO_VEHICLE_CLASSES)
            raise InputError(f"traffic.classes: SUMO has no vehicle class '{name}'. {hint}")


def _check(config: SumoConfig) -> None:
    """Load every route now. SUMO would otherwise meet a bad one in the middle of an episode."""
    whole = replace(config, options=config.options | {"route-steps": "0"})
    with config.scratch_folder() as scratch:
        check_loads([*whole.arguments(scratch), "--begin", str(config.begin_s)], config.path)
