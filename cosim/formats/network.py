"""Road geometry from a SUMO network."""

from pathlib import Path
from typing import TypeAlias

from cosim.formats.xml_files import scan_xml

Roads: TypeAlias = list[list[tuple[float, float]]]  # one line of points for each direction


def read_roads(network: Path) -> Roads:
    """The outermost lane of each edge that is open to cars."""
    roads: Roads = []
    wants_lane = False

    def on_element(tag: str, attributes: dict[str, str]) -> None:
        nonlocal wants_lane
        if tag == "edge":
            wants_lane = attributes.get("function", "normal") == "normal"
        elif tag == "lane" and wants_lane and _is_open_to_cars(attributes):
            points = (point.split(",") for point in attributes["shape"].split())
            roads.append([(float(x), float(y)) for x, y, *_ in points])
            wants_lane = False

    scan_xml(network, on_element)
    return roads


def _is_open_to_cars(lane: dict[str, str]) -> bool:
    cars = {"passenger", "all"}
    if lane.get("allow"):
        return not cars.isdisjoint(lane["allow"].split())
    return cars.isdisjoint(lane.get("disallow", "").split())
