"""What SUMO's route and additional files hold, and copies of them that write nothing."""

import contextlib
import math
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from cosim.formats.opening import open_bytes
from cosim.formats.xml_files import parse_time_s, root_element, scan_xml
from cosim.support.cache import cached_file, cached_json
from cosim.support.files import fingerprint, per_file_version

_FLOWS = ("flow", "personFlow", "containerFlow")
_SINGLES = ("vehicle", "trip", "person", "container")
_MEAN_DATA = ("edgeData", "laneData")
_DETECTORS = (
    *("inductionLoop", "instantInductionLoop", "laneAreaDetector", "entryExitDetector"),
    *("e1Detector", "e2Detector", "e3Detector", "routeProbe", "vTypeProbe"),
)
_OUTPUT_ATTRIBUTES = dict.fromkeys(_DETECTORS, "file") | {
    "calibrator": "output",
    "timedEvent": "dest",
}
_OUTPUT_PARAMETER = r"(?:device\.(?:ssm|toc)\.)?file"

_DEMAND = re.compile(rb"<(vehicle|trip|flow|person|personFlow)\s")
_INCLUDE = re.compile(rb"""<include\s+href=["']([^"']+)""")
_INPUT = re.compile(rb"""<(?:variableSpeedSign|rerouter|calibrator)\s[^>]*?\bfile=["']([^"']+)""")
_OUTPUT = re.compile(rf"<(?:{'|'.join([*_MEAN_DATA, *_OUTPUT_ATTRIBUTES])})\s".encode())
_PARAMETER = re.compile(rf"""key=["']{_OUTPUT_PARAMETER}["']""".encode())


@dataclass
class Contents:
    """What a route or additional file contains, and which other files it names."""

    includes: list[Path] = field(default_factory=list)
    named_files: list[Path] = field(default_factory=list)  # of speed signs, rerouters, calibrators
    has_demand: bool = False
    has_polygons: bool = False
    has_calibrators: bool = False  # which insert vehicles that SUMO does not count as expected
    has_outputs: bool = False


@per_file_version
def skim(path: Path) -> Contents:
    """Find a file's `Contents` by searching its bytes.

    Parsing a day's routes would take longer than an episode.
    """
    root_element(path)  # refuses entities, which SUMO would expand
    found, folder = Contents(), path.parent
    with open_bytes(path) as file:
        while block := file.read(10**7) + file.readline(10**7):
            block = re.sub(rb"(?s)<!--.*?-->", b"", block)
            found.includes += [
                (folder / os.fsdecode(name)).resolve() for name in _INCLUDE.findall(block)
            ]
            found.named_files += [folder / os.fsdecode(name) for name in _INPUT.findall(block)]
            found.has_polygons |= b"<poly" in block
            found.has_calibrators |= b"<calibrator" in block
            found.has_demand = found.has_demand or bool(_DEMAND.search(block))
            if not found.has_outputs:
                found.has_outputs = bool(_OUTPUT.search(block) or _PARAMETER.search(block))
    return found


def with_includes(paths: list[Path]) -> list[Path]:
    """These files, and all that they include."""
    found = list(paths)
    for path in found:
        found += [each for each in skim(path).includes if each not in found]
    return found


class Departures(NamedTuple):
    """The facts about a file's departures that decide how SUMO must load it."""

    are_sorted: bool  # SUMO reads routes as it goes, and drops those that come too late
    depend_on_begin: bool  # a later --begin would move them, not just skip the first
    are_counted: bool  # a flow has a number, of which a scaled run skips the wrong share


@per_file_version
def read_departures(path: Path) -> Departures:
    """Parse a file's departures. The result is cached by the file's content."""
    if not skim(path).has_demand:
        return Departures(True, False, False)
    return Departures(*cached_json("departures", fingerprint(path), lambda: _scan(path)))


def _scan(path: Path) -> Departures:
    latest_s, are_sorted, depend_on_begin, are_counted = -math.inf, True, False, False

    def on_element(tag: str, attributes: dict[str, str]) -> None:
        nonlocal latest_s, are_sorted, depend_on_begin, are_counted
        depend_on_begin |= tag == "vType" and "scale" in attributes
        if tag not in _FLOWS and tag not in _SINGLES:
            return
        time_s = None  # also for words such as "begin" and "triggered"
        with contextlib.suppress(KeyError, ValueError):
            time_s = parse_time_s(attributes["begin" if tag in _FLOWS else "depart"])
        is_random = "probability" in attributes or attributes.get("period", "").startswith("exp")
        # Random departures have no memory, unless they are counted.
        depend_on_begin |= "number" in attributes if is_random else time_s is None
        are_counted |= "number" in attributes
        are_sorted &= time_s is not None and time_s >= latest_s
        latest_s = max(latest_s, time_s or 0)

    scan_xml(path, on_element)
    return Departures(are_sorted, depend_on_begin, are_counted)


def without_outputs(path: Path) -> Path:
    """Return the file itself if it declares no output, else a cached copy without outputs.

    Outputs can make SUMO fail: one may name a missing folder, and `edgeData` rejects a late begin.
    """
    files = with_includes([path])
    if not any(skim(each).has_outputs for each in files):
        return path
    key = fingerprint(files, [str(each.resolve()) for each in files])
    return cached_file("silenced", key, ".xml", lambda out: _silenced(path, ()).write(out, "utf-8"))


def _silenced(path: Path, outer: tuple[Path, ...]) -> ElementTree.ElementTree[ElementTree.Element]:
    """Return the XML with outputs disabled, includes inlined and input paths made absolute."""
    scan_xml(path, lambda *_: None)  # only for its clear error messages
    with open_bytes(path) as file:
        tree = ElementTree.parse(file)
    for parent in list(tree.iter()):
        children: list[ElementTree.Element] = []
        for child in parent:
            if child.tag == "include":
                included = (path.parent / child.get("href", "")).resolve()
                if included not in outer:
                    children += _silenced(included, (*outer, included)).getroot()
            elif child.tag not in _MEAN_DATA:
                _redirect(child, path.parent)
                children.append(child)
        parent[:] = children
    return tree


def _redirect(element: ElementTree.Element, folder: Path) -> None:
    if "file" in element.attrib:
        element.set("file", str(folder.absolute() / element.attrib["file"]))
    output = _OUTPUT_ATTRIBUTES.get(element.tag)
    if element.tag == "param" and re.fullmatch(_OUTPUT_PARAMETER, element.get("key", "")):
        output = "value"
    if output and output in element.attrib:
        element.set(output, "NUL")  # SUMO discards output with this name
