"""No-fly zones: read from a polygon file, and checked against the points of the flight plan."""

from pathlib import Path

import numpy as np

from cosim.formats.buildings import read_polygons
from cosim.mobility.buildings import in_metres
from cosim.mobility.census import is_in_a_zone
from cosim.scenario import Scenario
from cosim.scenario.loading import with_changes
from cosim.support.errors import InputError


def with_zones_read(scenario: Scenario) -> Scenario:
    """Copy the polygons of a `no_fly` file into the settings, so that stored runs need no file."""
    if not isinstance(path := scenario.no_fly, Path):
        return scenario
    polygons = in_metres(scenario, path, read_polygons(path, ["*"]))
    if not polygons:
        raise InputError(f"no_fly: {path} holds no SUMO <poly> with three points or more.")
    try:
        return with_changes(scenario, {"no_fly": [each.rings[0] for each in polygons]})
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def check_outside_zones(scenario: Scenario) -> None:
    """Raise an `InputError` if a start, a destination or a charger lies in a zone."""
    for name in ("start_m", "destination_m", "chargers"):
        points_m = np.reshape(scenario.uav.points(name), (-1, 2))
        for point_m in points_m[is_in_a_zone(scenario, points_m)].tolist():
            raise InputError(f"uav.{name} {point_m} lies in a polygon of no_fly. Move it.")
