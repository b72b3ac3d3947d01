"""The nodes of a TSPLIB problem, or of a vehicle routing problem in its format."""

import re
from pathlib import Path

import numpy as np

from cosim.formats.opening import open_text
from cosim.formats.sheets import Sheet, sheet_of
from cosim.formats.table_options import TableOptions
from cosim.support.errors import InputError

_MOST_BYTES = 10**8


def read_tsplib(path: Path, _: TableOptions) -> list[Sheet]:
    """Read each node's number and position: in metres, or in degrees if the problem is GEO."""
    stated: dict[str, str] = {}
    nodes: dict[str, list[tuple[str, float, float]]] = {}
    section = ""
    with open_text(path, _MOST_BYTES) as file:
        for number, line in enumerate(map(str.strip, file), 1):
            if re.match("[A-Za-z]", line):
                key, *value = re.split(r"[\s:]+", line.upper(), maxsplit=1)
                stated[key] = "".join(value)
                section = key if key.endswith(("SECTION", "EOF")) else section
            elif re.match(r"\d", line) and section in (
                "NODE_COORD_SECTION",
                "DISPLAY_DATA_SECTION",
            ):
                try:
                    name, x, y, *_height = re.split(
                        r",?[\s;]+" if re.search(r"[\s;]", line) else ",", line
                    )
                    point = float(x.replace(",", ".")), float(y.replace(",", "."))
                except ValueError:
                    raise InputError(f"{path}, line {number}: should be 'number x y'.") from None
                nodes.setdefault(section, []).append((name, *point))
    found = nodes.get("NODE_COORD_SECTION") or nodes.get("DISPLAY_DATA_SECTION")
    if not found:
        raise InputError(f"{path}: has no NODE_COORD_SECTION, and so no positions.")
    if stated.get("DIMENSION", str(len(found))) != str(len(found)):
        raise InputError(
            f"{path}: has {len(found)} nodes, and its DIMENSION is {stated['DIMENSION']}."
        )
    ids, x, y = zip(*found, strict=True)
    if (
        stated.get("EDGE_WEIGHT_TYPE") == "GEO"
    ):  # latitude first, and 12.30 is 12 degrees 30 minutes
        minutes, degrees = np.modf([x, y])
        latitudes, longitudes = degrees + minutes * 100 / 60
        return [sheet_of({"id": ids, "lon": longitudes, "lat": latitudes})]
    if stated.get("EDGE_WEIGHT_TYPE") == "GEOM":
        return [sheet_of({"id": ids, "lon": y, "lat": x})]
    return [sheet_of({"id": ids, "x_m": x, "y_m": y})]
