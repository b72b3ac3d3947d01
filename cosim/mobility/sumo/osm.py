"""A network of car roads from an OpenStreetMap extract."""

import re
import shutil
from pathlib import Path

from cosim.formats.opening import read_head
from cosim.mobility.sumo.config import plain_path
from cosim.mobility.sumo.install import run_tool, sumo_version
from cosim.support.cache import cached_file
from cosim.support.errors import InputError
from cosim.support.files import fingerprint
from cosim.support.scratch import ScratchFolder

_OPTIONS = [
    *("--keep-edges.by-vclass", "passenger"),
    *("--xml-validation", "never"),
    "--geometry.remove",
    "--junctions.join",
    "--tls.guess-signals",
    "--tls.discard-simple",
    "--tls.join",
    "--no-turnarounds.except-deadend",
]


def network_from_osm(path: Path, left_hand: bool) -> Path:
    """Convert an OpenStreetMap extract with netconvert, and return the cached network file."""
    options = _OPTIONS + ["--lefthand"] * left_hand + _crop(path)

    def convert(out: Path) -> None:
        with ScratchFolder() as scratch:
            files = ["--osm-files", str(plain_path(path, scratch)), "-o", "built.net.xml"]
            try:
                run_tool("netconvert", [*files, *options], path, scratch)
            except InputError as error:
                if re.search("No (edges|nodes) loaded", str(error)):
                    raise InputError(f"{path}: has no road that is open to cars.") from None
                raise
            shutil.copyfile(scratch / "built.net.xml", out)

    return cached_file("networks", fingerprint(path, options, sumo_version()), ".net.xml", convert)


def _crop(path: Path) -> list[str]:
    """Return the option that crops to the extract's bounds, since its roads may run far beyond."""
    bounds = re.findall(rb"<bounds [^>]*", read_head(path))
    if len(bounds) != 1:
        return []
    sides = dict(re.findall(r"""(\w+)=["']([^"']*)""", bounds[0].decode("latin-1")))
    corners = [sides.get(side) for side in ("minlon", "minlat", "maxlon", "maxlat")]
    return [f"--keep-edges.in-geo-boundary={','.join(map(str, corners))}"] if all(corners) else []
