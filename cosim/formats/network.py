"""Roads and the map projection from a SUMO network."""

import re
from pathlib import Path
from typing import NamedTuple

from cosim.formats.geography import Georeference
from cosim.formats.xml_files import scan_xml

type Roads = list[list[tuple[float, float]]]  # one line of points for each direction


class RoadNetwork(NamedTuple):
    """The roads for cars as lines in metres, their lengths and speed limits, and the projection."""

    roads: Roads
    georeference: Georeference | None
    lengths_m: dict[str, float]  # of each road, by its id
    speeds_mps: dict[str, float]


def read_network(path: Path) -> RoadNetwork:
    """Read a SUMO network. Each edge gives one road: its outermost lane that is open to cars."""
    roads: Roads = []
    lengths_m, speeds_mps, georeference = {}, {}, None
    edge: str | None = None

    def on_element(tag: str, attributes: dict[str, str]) -> None:
        nonlocal edge, georeference
        if tag == "edge":
            edge = attributes["id"] if attributes.get("function", "normal") == "normal" else None
        elif tag == "lane" and edge and _is_open_to_cars(attributes):
            points = (point.split(",") for point in attributes["shape"].split())
            roads.append([(float(x), float(y)) for x, y, *_ in points])
            lengths_m[edge] = float(attributes["length"])
            speeds_mps[edge] = float(attributes["speed"])
            edge = None
        elif tag == "location" and attributes.get("projParameter", "").startswith("+"):
            x_m, y_m, *_ = map(float, attributes["netOffset"].split(","))
            # OpenDRIVE maps often name a file of heights, which PROJ would insist on.
            projection = re.sub(r" \+geoidgrids=\S+", "", attributes["projParameter"])
            georeference = Georeference(projection, (x_m, y_m))

    scan_xml(path, on_element)
    return RoadNetwork(roads, georeference, lengths_m, speeds_mps)


def _is_open_to_cars(lane: dict[str, str]) -> bool:
    cars = {"passenger", "all"}
    if lane.get("allow"):
        return not cars.isdisjoint(lane["allow"].split())
    return cars.isdisjoint(lane.get("disallow", "").split())
