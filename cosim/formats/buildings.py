"""Buildings from SUMO polygon files and OpenStreetMap extracts."""

import fnmatch
import math
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from cosim.formats.osm import Extract
from cosim.formats.xml_files import is_true, scan_xml

type Ring = list[tuple[float, float]]  # its last point is joined to its first

STOREY_M = 3.0
_METRES = re.compile(r"(\d+(?:[.,]\d*)?(?:e\+?0?\d)?)\s*(?:m|met(?:er|re)s?)?")
_FEET = re.compile(r"""(\d+(?:\.\d*)?)\s*(?:'|ft|feet)(?:\s*(\d+(?:\.\d*)?)\s*(?:"|in))?""")
FARTHEST_M = 1e9
_OF_DRAWING = ("id", "shape", "color", "layer", "fill", "lineWidth")


class Building(NamedTuple):
    """A building's outlines as (x, y) points, and its height in metres if known."""

    rings: list[Ring]  # a ring within another is a courtyard
    height_m: float | None


class Footprints(NamedTuple):
    """The buildings of one file, split by whether their points are in metres or degrees."""

    in_metres: list[Building]
    in_degrees: list[Building]


def read_polygons(path: Path, types: Sequence[str] | None) -> Footprints:
    """Read the buildings of a SUMO polygon file, or with `types` None all its polygons.

    A polygon counts if its type matches a pattern in `types`, or if it has OpenStreetMap's building
    tag, unless its tags say that nothing stands there.
    """
    polygons: list[tuple[Ring, dict[str, str]]] = []
    tags: dict[str, str] = {}
    is_converted = False

    def on_element(tag: str, attributes: dict[str, str]) -> None:
        nonlocal tags, is_converted
        if tag == "param":  # its type is OpenStreetMap's, and the attribute SUMO's
            key = attributes["key"]
            tags.setdefault("relation" if key == "type" else key, attributes.get("value", ""))
            return
        tags = {key: value for key, value in attributes.items() if key not in _OF_DRAWING}
        is_converted |= tag == "location"
        if tag == "poly":
            polygons.append((_parse_shape(attributes["shape"]), tags))

    scan_xml(path, on_element)
    polygons = [(ring, tags) for ring, tags in polygons if len(ring) > 2 and _counts(tags, types)]
    # polyconvert writes each ring of a multipolygon by itself, with the relation's tags if any.
    families = [
        is_converted
        and types
        and (tags.get("relation") == "multipolygon" or "building" not in tags)
        and str(tags)
        for _, tags in polygons
    ]
    found = Footprints([], [])
    for index, yards in _with_courtyards([ring for ring, _ in polygons], families).items():
        ring, tags = polygons[index]
        buildings = found.in_degrees if is_true(tags.get("geo", "")) else found.in_metres
        buildings.append(Building([ring, *yards], height_m(tags)))
    return found


def _counts(tags: Mapping[str, str], types: Sequence[str] | None) -> bool:
    if types is None:
        return True
    kind = tags.get("type", "").lower()
    has_type = any(fnmatch.fnmatchcase(kind, pattern.lower()) for pattern in types)
    # With --osm.keep-full-type, the building tag is the end of the type.
    told = {"building": kind.partition("building.")[2] or "yes", **tags}
    return (has_type or "building" in tags) and is_building(told)


def _with_courtyards(rings: list[Ring], families: Sequence[object]) -> dict[int, list[Ring]]:
    """Return the index of each outer ring, with the rings of its family that lie inside it."""
    found: dict[int, list[Ring]] = {index: [] for index in range(len(rings))}
    if len(related := [index for index in found if families[index]]) > 1:
        import shapely

        shapes = [shapely.Polygon(rings[index]) for index in related]
        pairs = shapely.STRtree(shapes).query(shapes, "contains_properly").T.tolist()
        for outer, inner in sorted(pairs, key=lambda pair: -shapes[pair[0]].area):
            outer, inner = related[outer], related[inner]
            if families[outer] == families[inner] and outer in found and inner in found:
                is_repeat = rings[inner] in found[outer]
                found[outer] += [rings[inner]] * (not is_repeat)
                del found[inner]
    return found


def _parse_shape(shape: str) -> Ring:
    ring = []
    for point in shape.split():
        try:
            x, y, *_ = numbers = tuple(map(float, point.split(",")))
        except ValueError:
            x = y = math.nan
        if not (abs(x) < FARTHEST_M and abs(y) < FARTHEST_M and len(numbers) < 4):
            raise ValueError(f"'{point[:40]}' in a shape is no point. Write points as x,y")
        ring.append((x, y))
    return ring[:-1] if ring[:1] == ring[-1:] else ring


def buildings_of(extract: Extract) -> Footprints:
    """Return the buildings of an OpenStreetMap extract, in degrees.

    Closed ways and multipolygons count. A building that is only partly in the extract is left out.
    """
    tagged = [([name], way.tags) for name, way in extract.ways.items()]
    for members, tags in extract.relations.values():
        if tags.get("type") != "building":  # that relation groups others
            roles = ("outer", "inner", "")
            tagged.append(
                ([n for kind, n, role in members if kind == "way" and role in roles], tags)
            )
    buildings, points, ways = [], extract.points, extract.ways
    for names, tags in tagged:
        if is_building(tags) and all(name in ways for name in names):
            rings = _join_rings([ways[name].nodes for name in names])
            if rings and all(node in points for ring in rings for node in ring):
                outlines = [[points[node] for node in ring] for ring in rings]
                buildings.append(Building(outlines, height_m(tags)))
    return Footprints([], buildings)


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


def is_building(tags: Mapping[str, str]) -> bool:
    """Whether OpenStreetMap's tags describe a building that stands above the ground."""
    kind, place = (tags.get(key, "no").lower() for key in ("building", "location"))
    place = "underground" if is_true(tags.get("underground", "")) else place
    is_cellar = tags.get("building:levels") == "0" and "building:levels:underground" in tags
    return kind not in ("no", "false", "underground") and place != "underground" and not is_cellar


def height_m(tags: Mapping[str, str]) -> float | None:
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
