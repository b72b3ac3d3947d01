"""OpenStreetMap extracts as XML or PBF, however their objects are ordered."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple
from xml.sax.saxutils import quoteattr

from cosim.formats.opening import check_size
from cosim.formats.xml_files import scan_xml
from cosim.support.errors import InputError

MAX_NODES = 20_000_000
MAX_PBF_BYTES = 200 * 10**6
_SIDES = ("minlon", "minlat", "maxlon", "maxlat")
_KINDS = {"n": "node", "w": "way", "r": "relation"}
_FIRST_MADE_ID = 10**15  # beyond all real ids

type Tags = dict[str, str]


class Way(NamedTuple):
    """The ids of a way's nodes, and its tags."""

    nodes: list[str]
    tags: Tags


class Relation(NamedTuple):
    """The kind, id and role of each of a relation's members, and its tags."""

    members: list[tuple[str, str, str]]
    tags: Tags


@dataclass
class Extract:
    """The objects of an extract by their ids, and the bounds that it was cut to."""

    points: dict[str, tuple[float, float]] = field(default_factory=dict)  # longitude, latitude
    node_tags: dict[str, Tags] = field(default_factory=dict)
    ways: dict[str, Way] = field(default_factory=dict)
    relations: dict[str, Relation] = field(default_factory=dict)
    bounds: list[list[str]] = field(default_factory=list)  # west, south, east, north

    def add_point(self, name: str, longitude: float, latitude: float) -> None:
        """Add a node. Raise a ValueError if it is not on the globe, or one too many."""
        if not (abs(longitude) <= 180 and abs(latitude) <= 90):
            raise ValueError(f"longitude {longitude} and latitude {latitude} are not on the globe")
        if len(self.points) == MAX_NODES:
            raise ValueError(f"more than the limit of {MAX_NODES:,} nodes. Cut out a smaller area")
        self.points[name] = longitude, latitude


def read_xml(path: Path) -> Extract:
    """Read XML as openstreetmap.org, JOSM or Overpass write it.

    Overpass may repeat an object without its tags, and with `out geom` it puts the positions into
    the ways and relations.
    """
    extract, made_ids = Extract(), dict[tuple[str, str], str]()
    nodes: list[str] = []
    members: list[tuple[str, str, str]] = []
    tags: Tags = {}
    node, has_begun = None, False

    def on_element(tag: str, attributes: dict[str, str]) -> None:
        nonlocal nodes, members, tags, node, has_begun
        if tag == "nd":
            name = attributes.get("ref")
            if "lat" in attributes:
                place = attributes["lon"], attributes["lat"]
                name = name or made_ids.get(place) or str(_FIRST_MADE_ID + len(made_ids))
                made_ids.setdefault(place, name)
                extract.add_point(name, *map(float, place))
            nodes += filter(None, [name])
        elif tag == "tag":
            own = extract.node_tags.setdefault(node, {}) if node else tags
            own[attributes["k"]] = attributes.get("v", "")
        elif tag == "member":
            members.append((attributes["type"], attributes["ref"], attributes.get("role", "")))
            nodes = []
            if attributes["type"] == "way" and not extract.ways.get(attributes["ref"], [[]])[0]:
                extract.ways[attributes["ref"]] = Way(nodes, {})
        elif tag in ("node", "way", "relation"):
            nodes, members, tags, node, has_begun = [], [], {}, None, True
            if attributes.get("action") == "delete" or attributes.get("visible") == "false":
                return
            name = attributes["id"]
            if tag == "node":
                extract.add_point(node := name, float(attributes["lon"]), float(attributes["lat"]))
            elif tag == "way":
                tags = extract.ways.get(name, Way([], {})).tags
                extract.ways[name] = Way(nodes, tags)
            else:
                tags = extract.relations.get(name, Relation([], {})).tags
                extract.relations[name] = Relation(members, tags)
        elif tag == "bounds" and not has_begun and all(side in attributes for side in _SIDES):
            extract.bounds.append([attributes[side] for side in _SIDES])

    scan_xml(path, on_element)
    return extract


def read_pbf(path: Path) -> Extract:
    """Read the binary format in which Geofabrik and BBBike offer their extracts."""
    import osmium

    check_size(path, path.stat().st_size, MAX_PBF_BYTES)
    extract = Extract()
    try:
        objects: Any = osmium.FileProcessor(osmium.io.File(str(path.absolute()), "pbf"))
        if (box := objects.header.box()).valid():
            corners = box.bottom_left, box.top_right
            extract.bounds.append([str(side) for at in corners for side in (at.lon, at.lat)])
        for each in objects:
            name, tags = str(each.id), dict(each.tags) if len(each.tags) else {}
            if each.is_node():
                extract.add_point(name, each.lon, each.lat)
                extract.node_tags |= {name: tags} if tags else {}
            elif each.is_way():
                extract.ways[name] = Way([str(node.ref) for node in each.nodes], tags)
            else:
                members = [(_KINDS[part.type], str(part.ref), part.role) for part in each.members]
                extract.relations[name] = Relation(members, tags)
    except (RuntimeError, ValueError, IndexError, osmium.InvalidLocationError) as error:
        raise InputError(f"{path}: cannot be read as OpenStreetMap PBF: {error}.") from None
    return extract


def write_xml(extract: Extract, path: Path) -> None:
    """Write an extract in the order that netconvert needs: nodes, ways, relations."""

    def element(tag: str, name: str, more: str, children: list[str], tags: Tags) -> str:
        children += (f"<tag k={quoteattr(k)} v={quoteattr(v)}/>" for k, v in tags.items())
        return f"<{tag} id={quoteattr(name)}{more}>{''.join(children)}</{tag}>\n"

    with path.open("w", encoding="utf-8") as file:
        file.write('<?xml version="1.0" encoding="UTF-8"?>\n<osm version="0.6">\n')
        for name, (longitude, latitude) in extract.points.items():
            place = f' lon="{longitude}" lat="{latitude}"'
            file.write(element("node", name, place, [], extract.node_tags.get(name, {})))
        for name, (nodes, tags) in extract.ways.items():
            if nodes:
                file.write(
                    element("way", name, "", [f"<nd ref={quoteattr(n)}/>" for n in nodes], tags)
                )
        for name, (members, tags) in extract.relations.items():
            parts = ["<member type={} ref={} role={}/>".format(*map(quoteattr, m)) for m in members]
            file.write(element("relation", name, "", parts, tags))
        file.write("</osm>\n")
