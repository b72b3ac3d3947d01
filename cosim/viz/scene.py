"""What stands still in a picture of a flight."""

from collections.abc import Iterator, Mapping
from typing import Any

from cosim.engine.simulation import Simulation
from cosim.formats.buildings import Ring
from cosim.viz import palette


def describe_scene(simulation: Simulation) -> dict[str, Any]:
    """Plain enough for JSON. It has buildings only if they block links."""
    default_m = simulation.scenario.buildings.default_height_m
    return {
        "reach_m": simulation.mission.reach_m,
        "roads": simulation.nodes.roads(),
        "buildings": [
            {"rings": rings, "height_m": height_m or default_m}
            for rings, height_m in simulation.buildings
        ],
    }


def building_patches(scene: Mapping[str, Any]) -> Iterator[tuple[Ring, str]]:
    """Rings and their colours, in an order that paints each courtyard over its building."""
    for building in scene["buildings"]:
        rings = building["rings"]
        depths = [
            sum(_encloses(other, ring) for other in rings if other is not ring) for ring in rings
        ]
        for depth, ring in sorted(zip(depths, rings, strict=True)):
            yield ring, palette.BACKGROUND if depth % 2 else palette.BUILDING


def _encloses(outer: Ring, inner: Ring) -> bool:
    from matplotlib.path import Path  # slow to import, and few buildings have a second ring

    return bool(Path(outer).contains_point(inner[0]))
