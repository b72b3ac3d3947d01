"""The buildings of a scenario, wherever they come from, in the coordinates of its nodes."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from cosim.formats.buildings import Building, Footprints, buildings_of, read_polygons
from cosim.formats.geography import Georeference, local_georeference, project
from cosim.formats.readers import Kind, kind_of, reader_of
from cosim.mobility.resolved import ResolvedScenario
from cosim.mobility.sumo.preparation import config_as_given, file_beside, network_of
from cosim.scenario import Scenario
from cosim.scenario.nesting import SettingsDict
from cosim.support.errors import InputError
from cosim.support.files import per_file_version
from cosim.support.jit import Floats

_WHAT_COUNTS = (
    "A SUMO polygon counts if its type matches buildings.types, such as '*' for all of them, "
    "and an OpenStreetMap way if it has a building tag."
)


def choose_buildings(scenario: Scenario) -> SettingsDict:
    """Return a `buildings.file` setting with the building files that come with the roads.

    Empty unless buildings matter, and neither the scenario nor its trace gives any.
    """
    traffic = scenario.traffic
    is_open = scenario.reads_buildings and not scenario.buildings.file
    if not (is_open and traffic and traffic.sumo_file and traffic.sumo_file.is_file()):
        return {}
    # A trace may tell that the map has none, so that its replay needs no SUMO.
    recorded = _from_trace(scenario)
    is_settled = recorded or (recorded is not None and not scenario.channel_type.uses_buildings)
    files = [] if is_settled else _traffics_files(scenario)
    return {"buildings.file": [str(path) for path in files]} if files else {}


def idle_without_buildings(scenario: Scenario, keys: Iterable[str]) -> dict[str, str]:
    """Return those of these dotted keys that only buildings would give an effect, if none stand."""
    uav = scenario.uav
    needing = set() if scenario.no_fly else {"uav.clearance_m"}
    if uav.max_acceleration_mps2 or uav.chargers or scenario.no_fly or any(scenario.wind_mps):
        needing.add("buildings.block_flight")  # otherwise it decides on the safety layer too
    needing.intersection_update(keys)
    if not needing or scenario.buildings.file or _from_trace(scenario):
        return {}
    if scenario.traffic and scenario.traffic.sumo_file and building_files(scenario):
        return {}
    return dict.fromkeys(sorted(needing), "the map has no buildings")


def building_files(scenario: Scenario) -> list[Path]:
    """Return the building files that the scenario names, else any that come with its roads."""
    with contextlib.suppress(InputError):
        return list(scenario.buildings.file or _traffics_files(scenario))
    return []


def buildings_to_record(scenario: Scenario) -> list[Building]:
    """Return the buildings to store in a trace, so that a replay can change its channel.

    Unreadable files are an error only if buildings matter to this scenario.
    """
    try:
        return _read(scenario, building_files(scenario))
    except InputError:
        if scenario.reads_buildings:
            raise
        return []


def _from_trace(scenario: Scenario) -> list[Building] | None:
    """Return the trace's buildings, or None unless it was recorded with these `buildings.types`."""
    if not (scenario.traffic and scenario.traffic.trace):
        return None
    from cosim.mobility.trace_files import open_trace

    header = open_trace(scenario).header
    types = header.settings.get("buildings", {}).get("types")
    return header.buildings if types == list(scenario.buildings.types) else None


def find_buildings(scenario: ResolvedScenario) -> list[Building]:
    """Return the buildings whose bounds overlap the flight area.

    Raise an InputError if there are none, though the channel needs some or the user named them.
    """
    files, needs_some = scenario.buildings.file, scenario.channel_type.uses_buildings
    buildings = _read(scenario, files) if files else _from_trace(scenario) or []
    described = {key for key, value in scenario.given.get("buildings", {}).items() if value}
    if not buildings and (needs_some or described - {"block_flight"}):
        cause = "none of these types came with the nodes: set buildings.file"
        cause = f"{files[0]} holds none" if files else cause
        need = f"radio.channel is {scenario.radio.channel}" if needs_some else "Buildings are set"
        raise InputError(f"{need}, and {cause}. {_WHAT_COUNTS}")
    margin_m = scenario.uav.clearance_m * scenario.buildings.block_flight
    near_m = np.add(scenario.area_m, margin_m * np.array([-1, -1, 1, 1])).tolist()
    inside = [building for building in buildings if _may_touch(building, near_m)]
    if buildings and not inside and (needs_some or (files and not _come_with_roads(scenario))):
        raise InputError(
            f"No building stands in area_m {list(scenario.area_m)}; the first is at "
            f"{list(buildings[0].rings[0][0])}. Are they in the coordinates of the nodes?"
        )
    return inside


def _come_with_roads(scenario: Scenario) -> bool:
    if not (scenario.traffic and scenario.traffic.sumo_file):
        return False
    own, named = _traffics_files(scenario), scenario.buildings.file or ()
    return {path.resolve() for path in named} <= {path.resolve() for path in own}


def map_georeference(scenario: Scenario) -> Georeference | None:
    """Return the projection from degrees to the nodes' metres, or None if there is none.

    It is the traffic's projection. Without traffic, it is centred on the buildings.
    """
    if scenario.traffic is None:
        found = [_footprints(path, scenario) for path in scenario.buildings.file or ()]
        points = _points(building for each in found for building in each.in_degrees)
        return local_georeference(*points) if points.size else None
    if scenario.is_live:
        return network_of(config_as_given(scenario.traffic).network).georeference
    from cosim.mobility.trace_files import open_trace

    return open_trace(scenario).header.georeference


def _traffics_files(scenario: Scenario) -> list[Path]:
    """Find the building files of the roads.

    Tries the OpenStreetMap extract or the configuration's polygons, then NAME.poly.xml beside
    NAME.net.xml.
    """
    traffic = scenario.traffic
    assert traffic
    config = config_as_given(traffic)
    is_extract = traffic.network and kind_of(traffic.network) == Kind.OSM
    for paths in (
        [traffic.network] if is_extract else config.polygon_files(),
        [file_beside(config.network, ".poly.xml")],
    ):
        if found := [path for path in paths if path and any(_footprints(path, scenario))]:
            return found
    return []


def _footprints(path: Path, scenario: Scenario) -> Footprints:
    return read_footprints(path, scenario.buildings.types)


@per_file_version
def read_footprints(path: Path, types: Sequence[str] | None) -> Footprints:
    """Read the buildings of a file in any format or, with `types` None, its no-fly zones."""
    reader = reader_of(path)
    if reader.kind == Kind.TABLE:
        from cosim.formats.polygon_tables import read_polygon_table

        return read_polygon_table(path, are_zones=types is None)
    if reader.kind == Kind.OSM and types is not None:
        return buildings_of(reader.read(path))
    return read_polygons(path, types)


def _read(scenario: Scenario, files: Iterable[Path]) -> list[Building]:
    return [
        each for path in files for each in in_metres(scenario, path, _footprints(path, scenario))
    ]


def in_metres(
    scenario: Scenario, path: Path, footprints: Footprints, known: Georeference | None = None
) -> list[Building]:
    """Return a file's polygons in the coordinates of the nodes. Their projection may be `known`."""
    if not footprints.in_degrees:
        return footprints.in_metres
    if (georeference := known or map_georeference(scenario)) is None:
        raise InputError(
            f"{path} is in degrees, and the nodes have no place on the globe. "
            "Give its polygons in the nodes' own metres."
        )
    return [*footprints.in_metres, *_projected(footprints.in_degrees, georeference)]


def _points(buildings: Iterable[Building]) -> Floats:
    """Return all the corners of the buildings, [2, point]."""
    points = [point for building in buildings for ring in building.rings for point in ring]
    return np.reshape(points, (-1, 2)).T.copy()


def _projected(buildings: list[Building], georeference: Georeference) -> Iterator[Building]:
    x, y = _points(buildings)
    project(georeference, x, y)
    points_m = zip(x.round(2).tolist(), y.round(2).tolist(), strict=True)
    for rings, height_m in buildings:
        outlines = [[next(points_m) for _ in ring] for ring in rings]
        if np.isfinite(sum(x_m + y_m for ring in outlines for x_m, y_m in ring)):
            yield Building(outlines, height_m)


def _may_touch(building: Building, area_m: Sequence[float]) -> bool:
    xs_m, ys_m = zip(*(point for ring in building.rings for point in ring), strict=True)
    x_min, y_min, x_max, y_max = area_m
    return bool(
        min(xs_m) <= x_max and max(xs_m) >= x_min and min(ys_m) <= y_max and max(ys_m) >= y_min
    )
