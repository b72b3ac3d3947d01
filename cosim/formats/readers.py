"""The table of all readers, and which one a file gets."""

import functools
import importlib.metadata
import pkgutil
import re
from collections.abc import Callable
from enum import Enum, auto
from pathlib import Path
from typing import Any, NamedTuple

from cosim.formats.opening import format_suffix, read_head
from cosim.formats.xml_files import root_element
from cosim.support.errors import InputError


class Kind(Enum):
    """What a file holds, and so what its reader returns."""

    SUMO_CONFIG = auto()
    NETWORK = auto()
    OSM = auto()
    OPENDRIVE = auto()
    OTHER_XML = auto()  # SUMO's polygons may stand in any XML file
    TRACE = auto()
    FCD = auto()  # `Samples`
    MOVEMENTS = auto()  # `Samples` that are exact waypoints
    TABLE = auto()  # a list of `Sheet`, whose columns tell whether it is a trace or devices
    FOLDER = auto()  # of tables


class Reader(NamedTuple):
    """One format, and the signs by which its files are known. Any one sign is enough."""

    name: str
    kind: Kind
    code: str | Callable[[Path], Any] = ""  # ours is module:function, and imported on first use
    suffixes: str = ""
    root_tags: str = ""
    content: bytes = b""  # a pattern to search the first bytes for

    def read(self, path: Path, *options: object) -> Any:
        """Read a file of this format. Only the readers of tables take their `TableOptions`."""
        if isinstance(self.code, str):
            return pkgutil.resolve_name(f"cosim.formats.{self.code}")(path, *options)
        from cosim.formats.sheets import sheet_of

        return [sheet_of(self.code(path))]


_PARQUET = Reader("Parquet table", Kind.TABLE, "geodata:read_parquet", content=rb"\APAR1")
_TEXT = Reader("table", Kind.TABLE, "delimited:read_text_table", ".csv .tsv .txt .dat .log")
_GEOJSON = rb'(?s)\A\W{0,9}\{.*"type"\s*:\s*"(Feature|(Multi)?(Point|Polygon))'
READERS = [
    Reader("SUMO configuration", Kind.SUMO_CONFIG, "", ".sumocfg .cfg", "configuration"),
    Reader("SUMO configuration", Kind.SUMO_CONFIG, root_tags="sumoConfiguration"),
    Reader("SUMO network", Kind.NETWORK, root_tags="net"),
    Reader("OpenStreetMap extract", Kind.OSM, "osm:read_xml", root_tags="osm"),
    Reader("OpenStreetMap extract", Kind.OSM, "osm:read_pbf", ".pbf"),
    Reader("OpenDRIVE map", Kind.OPENDRIVE, root_tags="OpenDRIVE"),
    Reader("FCD XML", Kind.FCD, "fcd:read_fcd", root_tags="fcd-export"),
    Reader("BonnMotion movements", Kind.MOVEMENTS, "bonnmotion:read_bonnmotion", ".movements .bm"),
    Reader("GPX", Kind.TABLE, "gps_logs:read_gpx", ".gpx", "gpx"),
    _PARQUET,
    Reader("workbook", Kind.TABLE, "workbooks:read_workbook", ".xlsx .xlsm .xls .ods"),
    Reader("GeoPackage", Kind.TABLE, "geodata:read_geopackage", ".gpkg"),
    Reader("Shapefile", Kind.TABLE, "geodata:read_shapefile", ".shp"),
    Reader("GeoJSON", Kind.TABLE, "geodata:read_geojson", ".geojson", content=_GEOJSON),
    Reader("PLT", Kind.TABLE, "gps_logs:read_plt", ".plt", content=rb"(?i)altitude is in feet"),
    Reader("TSPLIB", Kind.TABLE, "tsplib:read_tsplib", ".tsp", content=rb"(?i)NODE_COORD_SECTION"),
    Reader("ns-2 movements", Kind.MOVEMENTS, "ns2:read_ns2", content=rb"(?i)\$(node_|g)\(\d"),
    _TEXT,
]
_CONVERT_FIRST = {
    **dict.fromkeys([".zip", ".tar", ".tgz", ".7z", ".rar"], "Unpack it"),
    **dict.fromkeys([".kml", ".kmz"], "Save it as GeoJSON"),
    **dict.fromkeys([".dbf", ".shx", ".prj"], "Name the .shp file"),
}


def register_reader(suffix: str, read: Callable[[Path], Any]) -> None:
    """Let `read(path)` read the files whose names end in `suffix`, such as ".nmea".

    It returns columns by name, as a dictionary or a Polars DataFrame. They are then understood like
    those of any table: as a trace, as devices, or as polygons in WKT.
    """
    suffix = "." + suffix.lower().lstrip(".")
    READERS.insert(0, Reader(f"{suffix} file", Kind.TABLE, read, suffix))


def own_readers() -> list[Callable[[Path], Any]]:
    """Return the functions that users have registered."""
    return [each.code for each in READERS if callable(each.code)]


@functools.cache
def _installed() -> importlib.metadata.EntryPoints:
    return importlib.metadata.entry_points(group="cosim.readers")


def reader_for_suffix(suffix: str) -> Reader | None:
    """Return the reader that claims this suffix. An installed package may offer a new one."""
    found = next((each for each in READERS if suffix in each.suffixes.split()), None)
    if found is None and suffix != ".xml" and suffix[1:] in _installed().names:
        register_reader(suffix, _installed()[suffix[1:]].load())
        return READERS[0]
    return found


def reader_of(path: Path) -> Reader:
    """Choose a file's reader by its suffix, or else by its first bytes."""
    if path.is_dir():
        return Reader("folder of tables", Kind.FOLDER)
    head, suffix = read_head(path), format_suffix(path)
    if not head.strip():
        raise InputError(f"{path}: the file is empty.")
    if (reader := reader_for_suffix(suffix)) and reader is not _TEXT:
        return reader
    if suffix in _CONVERT_FIRST:
        raise InputError(f"{path}: cosim does not read {suffix} files. {_CONVERT_FIRST[suffix]}.")
    head = head.replace(b"\0", b"")  # which leaves the ASCII of UTF-16
    if suffix in (".xml", ".osm") or b"<" in head.lstrip()[:4]:
        tag, _ = root_element(path)
        other = Reader(f"XML file with the root <{tag}>", Kind.OTHER_XML)
        return next((each for each in READERS if tag in each.root_tags.split()), other)
    reader = next(
        (each for each in READERS if each.content and re.search(each.content, head)), _TEXT
    )
    if reader is _PARQUET:
        from cosim.formats.trace import has_header

        return Reader("cosim trace", Kind.TRACE) if has_header(path) else reader
    return reader


def kind_of(path: Path) -> Kind:
    """Return what a file of nodes or roads holds. Raise an InputError if it holds neither."""
    if (reader := reader_of(path)).kind != Kind.OTHER_XML:
        return reader.kind
    if root_element(path)[0] in ("routes", "additional"):
        raise InputError(
            f"{path}: holds routes, which need their network. "
            f"Run the .net.xml file with --set traffic.routes={path}"
        )
    raise InputError(f"{path}: an {reader.name}, which is no network or trace.")
