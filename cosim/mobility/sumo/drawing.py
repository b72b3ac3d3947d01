"""Draws the UAVs, their coverage and the nodes that they serve into sumo-gui."""

import math
from collections.abc import Sequence
from typing import Any

Point = tuple[float, float]

_UAV = (230, 60, 40, 255)
_COVERAGE = (255, 140, 0, 255)
_NODE = (0, 90, 255, 255)


def _circle(centre_m: Point, radius_m: float, corners: int) -> list[Point]:
    angles = (2 * math.pi * corner / corners for corner in range(corners + 1))
    x_m, y_m = centre_m
    return [(x_m + radius_m * math.cos(a), y_m + radius_m * math.sin(a)) for a in angles]


def draw(api: Any, uavs_m: Sequence[Point], reach_m: float, nodes_m: Sequence[Point]) -> None:
    """Draw the UAVs, their coverage circles and the nodes as polygons in sumo-gui.

    Positions and radius are in metres. Markers scale with the view, so they show at any zoom.
    """
    (left_m, _), (right_m, _) = api.gui.getBoundary()
    dot_m = (right_m - left_m) / 250
    shapes = {f"cosim.node.{i}": (_circle(at, dot_m, 8), _NODE) for i, at in enumerate(nodes_m)}
    for index, uav_m in enumerate(uavs_m):
        shapes[f"cosim.uav.{index}"] = _circle(uav_m, 2.5 * dot_m, 4), _UAV
        shapes[f"cosim.coverage.{index}"] = _circle(uav_m, reach_m, 48), _COVERAGE

    drawn = {name for name in api.polygon.getIDList() if name.startswith("cosim.")}
    for name in drawn - shapes.keys():
        api.polygon.remove(name)
    for name, (outline, colour) in shapes.items():
        if name in drawn:
            api.polygon.setShape(name, outline)
        else:
            filled, layer = colour != _COVERAGE, 200 + (colour == _UAV)
            api.polygon.add(name, outline, colour, filled, layer=layer, lineWidth=dot_m / 2)
