"""Detects the kind of an input file from its content and suffix."""

import re
from enum import Enum
from pathlib import Path

from cosim.formats.opening import format_suffix, read_head
from cosim.formats.table_options import TableOptions
from cosim.formats.xml_files import root_element
from cosim.support.errors import InputError


class Kind(Enum):
    """The kinds of input file. Each value is the name used in messages."""

    SUMO_CONFIG = "SUMO configuration"
    NETWORK = "SUMO network"
    OSM = "OpenStreetMap extract"
    TRACE = "cosim trace"
    FCD = "FCD XML"
    NS2 = "ns-2 movements"
    TABLE = "table"


_BY_ROOT_TAG = {
    "configuration": Kind.SUMO_CONFIG,
    "sumoConfiguration": Kind.SUMO_CONFIG,
    "net": Kind.NETWORK,
    "osm": Kind.OSM,
    "fcd-export": Kind.FCD,
}
_CONVERT_FIRST = {
    ".xlsx": "Save the sheet as CSV",
    ".xls": "Save the sheet as CSV",
    ".ods": "Save the sheet as CSV",
    ".pbf": "Convert it with: osmium cat FILE -o map.osm",
    ".zip": "Unpack it",
}


def kind_of(path: Path) -> Kind:
    """Detect a file's kind from its suffix and first bytes. Raise an InputError if unsupported."""
    head, suffix = read_head(path), format_suffix(path)
    if suffix in _CONVERT_FIRST:
        raise InputError(f"{path}: cosim does not read {suffix} files. {_CONVERT_FIRST[suffix]}.")
    if not head.strip():
        raise InputError(f"{path}: the file is empty.")
    if suffix in (".sumocfg", ".cfg"):
        return Kind.SUMO_CONFIG
    if head.startswith(b"PAR1"):
        from cosim.formats.trace import has_header

        return Kind.TRACE if has_header(path) else Kind.TABLE
    if suffix in (".xml", ".osm") or b"<" in head.lstrip()[:4]:
        tag, _ = root_element(path)
        if tag in ("routes", "additional"):
            raise InputError(
                f"{path}: holds routes, which need their network. "
                f"Run the .net.xml file with --set traffic.routes={path}"
            )
        if tag not in _BY_ROOT_TAG:
            raise InputError(f"{path}: XML with the root <{tag}>, which is no network or trace.")
        return _BY_ROOT_TAG[tag]
    return Kind.NS2 if re.search(rb"\$node_\(\d", head) else Kind.TABLE


def has_times(path: Path) -> bool:
    """Whether a table is a trace, and not a list of devices."""
    from cosim.formats.tables import Table

    table = Table(path, TableOptions(), "traffic.table")
    if not (table.roles["time"] or (table.roles["x"] and table.roles["y"])):
        raise InputError(
            f"{path}: its columns {table.names} name no x and y, or longitude and latitude. "
            "Name them with --set devices.table.x=NAME and .y, or for a trace with "
            "--set traffic.table.x=NAME, .y, .time and .id."
        )
    if not (table.roles["time"] and table.roles["id"] and table.roles["x"]):
        return bool(table.roles["time"])
    first = next(table.blocks(), None)  # if no id repeats, these are devices, even with times
    if first is None:
        return True
    ids = table.cells(first, "id").drop_nulls()
    return len(ids) < 2 or ids.n_unique() < len(ids)
