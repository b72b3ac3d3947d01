"""No-fly zones: read from a polygon file, and checked against the points of the flight plan."""

from pathlib import Path

import numpy as np

from cosim.formats.buildings import Ring
from cosim.formats.geography import Georeference
from cosim.mobility.buildings import in_metres, read_footprints
from cosim.mobility.census import is_in_a_zone
from cosim.scenario import Scenario
from cosim.scenario.loading import with_changes
from cosim.support.errors import InputError


def with_zones_read(scenario: Scenario, of_devices: Georeference | None) -> Scenario:
    """Copy the polygons of a `no_fly` file into the settings, so that stored runs need no file.

    `of_devices` is the projection that placed a device table in degrees, if there is one.
    """
    if not isinstance(path := scenario.no_fly, Path):
        return scenario
    polygons = in_metres(scenario, path, read_footprints(path, None), of_devices)
    if not polygons:
        raise InputError(f"no_fly: {path} holds no SUMO <poly> with three points or more.")
    rings = [ring for each in polygons for ring in _without_holes(each.rings)]
    try:
        return with_changes(scenario, {"no_fly": rings})
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _without_holes(rings: list[Ring]) -> list[Ring]:
    """Cut a polygon through each of its holes, since a zone has only one outline."""
    if len(rings) == 1:
        return rings
    import shapely.ops

    whole = shapely.Polygon(rings[0], rings[1:]).buffer(0)
    _, south_m, _, north_m = shapely.Polygon(rings[0]).bounds
    middles_m = {shapely.LineString(hole).centroid.x for hole in rings[1:]}
    cuts = shapely.MultiLineString([[(x_m, south_m - 1), (x_m, north_m + 1)] for x_m in middles_m])
    return [piece.exterior.coords[:-1] for piece in shapely.ops.split(whole, cuts).geoms]


def check_outside_zones(scenario: Scenario) -> None:
    """Raise an `InputError` if a start, a destination or a charger lies in a zone."""
    for name in ("start_m", "destination_m", "chargers"):
        points_m = np.reshape(scenario.uav.points(name), (-1, 2))
        for point_m in points_m[is_in_a_zone(scenario, points_m)].tolist():
            raise InputError(f"uav.{name} {point_m} lies in a polygon of no_fly. Move it.")
