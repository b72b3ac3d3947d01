"""A SUMO network of car roads from an OpenStreetMap extract or an OpenDRIVE map."""

import re
import shutil
from collections.abc import Callable
from pathlib import Path

from cosim.formats.opening import open_bytes
from cosim.formats.osm import write_xml
from cosim.formats.readers import reader_of
from cosim.mobility.sumo.install import run_tool, sumo_version
from cosim.support.cache import cached_file
from cosim.support.errors import InputError
from cosim.support.files import fingerprint
from cosim.support.scratch import ScratchFolder

_FOR_CARS = ["--keep-edges.by-vclass", "passenger", "--xml-validation", "never"]
_FOR_OSM = [
    "--geometry.remove",
    "--junctions.join",
    "--tls.guess-signals",
    "--tls.discard-simple",
    "--tls.join",
    "--no-turnarounds.except-deadend",
]


def network_from_osm(path: Path, left_hand: bool) -> Path:
    """Convert an OpenStreetMap extract with netconvert, and return the cached network file."""

    def prepare(copy: Path) -> list[str]:
        extract = reader_of(path).read(path)
        write_xml(extract, copy)
        # Its roads may run far beyond its bounds.
        crop = [f"--keep-edges.in-geo-boundary={','.join(each)}" for each in extract.bounds]
        return crop if len(crop) == 1 else []

    return _converted(path, [*_FOR_OSM, *["--lefthand"] * left_hand, "--osm-files"], prepare)


def network_from_opendrive(path: Path) -> Path:
    """Convert an OpenDRIVE map with netconvert, and return the cached network file."""

    def prepare(copy: Path) -> list[str]:
        with open_bytes(path) as source, copy.open("wb") as file:
            shutil.copyfileobj(source, file)
        return []

    return _converted(path, ["--opendrive-files"], prepare)


def _converted(path: Path, options: list[str], prepare: Callable[[Path], list[str]]) -> Path:
    """`prepare` writes the file that the last of `options` takes, and returns further options."""

    def convert(out: Path) -> None:
        with ScratchFolder() as scratch:
            more = [*prepare(scratch / "map.xml"), *_FOR_CARS, "-o", "built.net.xml"]
            try:
                run_tool("netconvert", [*options, "map.xml", *more], path, scratch)
            except InputError as error:
                if re.search("No (edges|nodes) loaded", str(error)):
                    raise InputError(f"{path}: has no road that is open to cars.") from None
                raise
            shutil.copyfile(scratch / "built.net.xml", out)

    key = fingerprint(path, options, _FOR_CARS, sumo_version())
    return cached_file("networks", key, ".net.xml", convert)
