"""The static parts of a picture of a flight: roads, buildings and the mission's description."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cosim.engine.simulation import Simulation
from cosim.formats.buildings import Ring
from cosim.scenario.parts import MISSIONS
from cosim.support.errors import InputError
from cosim.support.metrics import metrics_as_json
from cosim.viz import palette

if TYPE_CHECKING:
    from cosim.formats.flight import Flight


def describe_mission(mission: Any, scenario: Any = None) -> dict[str, Any]:
    """Return what pictures need from a mission or its class, so they need not run its code."""
    return {
        "reach_m": float(next(iter(mission.circles_m), 0)),
        "circles_m": list(map(float, mission.circles_m)),
        "node_column": asdict(mission.node_columns[0]) if mission.node_columns else None,
        "metrics": metrics_as_json(mission.all_metrics(scenario).values()),
    }


def open_flight(folder: Path) -> Flight:
    """Open a stored flight, and fill in what a flight from before release 0.3.0 lacks."""
    from cosim.formats.flight import Flight

    flight = Flight(folder)
    if "metrics" not in flight.scene:
        if flight.settings["mission"] not in MISSIONS.built_in:
            raise InputError(f"{folder}: its scene.json is damaged.")
        mission = MISSIONS.find(flight.settings["mission"])
        circles_m = [flight.scene["reach_m"]]
        flight.scene = describe_mission(mission) | flight.scene | {"circles_m": circles_m}
        mission.upgrade_flight(flight)
    return flight


def describe_scene(simulation: Simulation) -> dict[str, Any]:
    """Return the mission's description and all that stands on the map, as data for JSON.

    Buildings are included only if they block links or flight.
    """
    default_m = simulation.scenario.buildings.default_height_m
    return {
        **describe_mission(simulation.mission, simulation.scenario),
        "roads": simulation.nodes.roads(),
        "buildings": [
            {"rings": rings, "height_m": height_m or default_m}
            for rings, height_m in simulation.buildings
        ],
        "no_fly": simulation.scenario.zones,
        "chargers": simulation.scenario.uav.points("chargers"),
    }


def map_patches(scene: Mapping[str, Any]) -> Iterator[tuple[Ring, str]]:
    """Yield the rings of zones and buildings with their colours, in the order to draw them."""
    yield from ((ring, palette.ZONE) for ring in scene["no_fly"])
    for building in scene["buildings"]:
        rings = building["rings"]
        depths = [
            sum(_encloses(other, ring) for other in rings if other is not ring) for ring in rings
        ]
        for depth, ring in sorted(zip(depths, rings, strict=True)):
            yield ring, palette.BACKGROUND if depth % 2 else palette.BUILDING


def _encloses(outer: Ring, inner: Ring) -> bool:
    from matplotlib import path  # slow to import, and few buildings have a second ring

    return bool(path.Path(outer).contains_point(inner[0]))
