"""Buildings from SUMO polygon files and OpenStreetMap extracts."""

import fnmatch
import math
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias

from cosim.formats.xml_files import is_true, scan_xml

Ring: TypeAlias = list[tuple[float, float]]  # its last point is joined to its first

STOREY_M = 3.0
_METRES = re.compile(r"(\d+(?:[.,]\d*)?)\s*(?:m|met(?:er|re)s?)?")
_FEET = re.compile(r"""(\d+(?:\.\d*)?)\s*(?:'|ft|feet)(?:\s*(\d+(?:\.\d*)?)\s*(?:"|in))?""")
_FARTHEST_M = 1e9


class Building(NamedTuple):
    """A building's outlines as (x, y) points, and its height in metres if known."""

    rings: list[Ring]  # a ring within another is a courtyard
    height_m: float | None


class Footprints(NamedTuple):
    """The buildings of one file, split by whether their points are in metres or degrees."""

    in_metres: list[Building]
    in_degrees: list[Building]


def read_polygons(path: Path, types: Sequence[str]) -> Footprints:
    """Read the buildings of a SUMO polygon file.

    A polygon counts if its type matches a pattern in `types`, or if it has OpenStreetMap's building
    tag.
    """
    polygons: list[tuple[Ring, dict[str, str]]] = []
    tags: dict[str, str] = {}

    def on_element(tag: str, attributes: dict[str, str]) -> None:
        nonlocal tags
        if tag == "param":
            tags.setdefault(attributes["key"], attributes.get("value", ""))
            return
        tags = dict(attributes)
        if tag == "poly":
            polygons.append((_parse_shape(attributes["shape"]), tags))

    scan_xml(path, on_element)
    found = Footprints([], [])
    for ring, tags in polygons:
        kind = tags.get("type", "").lower()
        has_type = any(fnmatch.fnmatchcase(kind, pattern.lower()) for pattern in types)
        if len(ring) > 2 and (has_type or _is_building(tags)):
            buildings = found.in_degrees if is_true(tags.get("geo", "")) else found.in_metres
            buildings.append(Building([ring], _height_m(tags)))
    return found


def _parse_shape(shape: str) -> Ring:
    ring = []
    for point in shape.split():
        try:
            x, y, *_ = numbers = tuple(map(float, point.split(",")))
        except ValueError:
            x = y = math.nan
        if not (abs(x) < _FARTHEST_M and abs(y) < _FARTHEST_M and len(numbers) < 4):
            raise ValueError(f"'{point[:40]}' in a shape is no point. Write points as x,y")
        ring.append((x, y))
    return ring[:-1] if ring[:1] == ring[-1:] else ring


def read_osm(path: Path) -> Footprints:
    """Read the buildings of an OpenStreetMap extract, in degrees.

    Closed ways and multipolygons count. A building that is only partly in the extract is left out.
    """
    points: dict[str, tuple[float, float]] = {}
    ways: dict[str, list[str]] = {}
    tagged: list[tuple[list[str], dict[str, str]]] = []  # (way ids, tags) of each object
    parts: list[str] = []
    tags: dict[str, str] = {}

    def on_element(tag: str, attributes: dict[str, str]) -> None:
        nonlocal parts, tags
        if tag == "nd":
            parts.append(attributes["ref"])
        elif tag == "tag":
            tags[attributes["k"]] = attributes.get("v", "")
        elif tag == "member":
            if attributes["type"] == "way" and attributes.get("role", "") in ("outer", "inner", ""):
                parts.append(attributes["ref"])
        elif tag in ("node", "way", "relation"):
            parts, tags = [], {}
            if attributes.get("action") == "delete" or attributes.get("visible") == "false":
                return
            if tag == "node":
                points[attributes["id"]] = _parse_degrees(attributes["lon"], attributes["lat"])
            elif tag == "way":
                ways[attributes["id"]] = parts
                tagged.append(([attributes["id"]], tags))
            else:
                tagged.append((parts, tags))

    scan_xml(path, on_element)
    buildings = []
    for members, tags in tagged:
        if _is_building(tags) and tags.get("type") != "building":  # that relation groups others
            rings = _join_rings([ways.get(member, []) for member in members])
            if rings and all(node in points for ring in rings for node in ring):
                outlines = [[points[node] for node in ring] for ring in rings]
                buildings.append(Building(outlines, _height_m(tags)))
    return Footprints([], buildings)


def _parse_degrees(longitude: str, latitude: str) -> tuple[float, float]:
    point = float(longitude), float(latitude)
    if not (abs(point[0]) <= 180 and abs(point[1]) <= 90):
        raise ValueError(f"longitude {longitude} and latitude {latitude} are not on the globe")
    return point


def _join_rings(ways: list[list[str]]) -> list[list[str]]:
    """Join ways, in any order and direction, into closed rings. Empty if any stays open."""
    rings, ways = [], list(ways)
    while ways:
        ring = list(ways.pop())
        while ring and ring[0] != ring[-1]:
            following = next((way for way in ways if ring[-1] in way[:1] + way[-1:]), None)
            if following is None:
                return []
            ways.remove(following)
            ring += following[1:] if following[0] == ring[-1] else following[-2::-1]
        if len(ring) < 4:
            return []
        rings.append(ring[:-1])
    return rings


def _is_building(tags: Mapping[str, str]) -> bool:
    return tags.get("building", "no") != "no" and tags.get("location") != "underground"


def _height_m(tags: Mapping[str, str]) -> float | None:
    """Read the height from the tags. Of a list such as 3;5, use the highest. Skip bad tags."""
    for key, unit_m in [("height", 1), ("building:height", 1), ("building:levels", STOREY_M)]:
        if highest := max(map(_parse_length, tags.get(key, "").lower().split(";"))):
            return highest * unit_m
    return None


def _parse_length(text: str) -> float:
    text = text.strip()[:30]
    if metres := _METRES.fullmatch(text):
        return float(metres[1].replace(",", "."))
    if feet := _FEET.fullmatch(text):
        return float(feet[1]) * 0.3048 + float(feet[2] or 0) * 0.0254
    return 0.0
