"""Reads and writes SUMO's floating car data (FCD) as XML."""

import itertools
import math
import re
from array import array
from collections.abc import Iterable
from operator import itemgetter
from pathlib import Path
from typing import Any, TextIO
from xml.sax.saxutils import quoteattr

import numpy as np

from cosim.formats.opening import read_head
from cosim.formats.people import PEDESTRIAN, PERSON_PREFIX
from cosim.formats.samples import Samples, check_sample_count
from cosim.formats.xml_files import is_true, parse_time_s, scan_xml
from cosim.support.errors import InputError


def read_fcd(path: Path) -> Samples:
    """Read the vehicles and persons of an FCD file."""
    xs, ys, codes = array("d"), array("d"), array("I")
    step_times_s, step_starts = array("d"), array("q")
    vehicles: dict[str, int] = {}
    classes: list[str] = []
    in_step: set[int] = set()

    def on_element(tag: str, attributes: dict[str, str]) -> None:
        if tag == "vehicle" or tag == "person":
            name = attributes["id"] if tag == "vehicle" else PERSON_PREFIX + attributes["id"]
            code = vehicles.setdefault(name, len(vehicles))
            if code == len(classes):
                is_person = tag == "person"
                classes.append(PEDESTRIAN if is_person else attributes.get("type", "passenger"))
            x, y = float(attributes["x"]), float(attributes["y"])
            if not math.isfinite(x + y):
                raise ValueError(f"'{name}' is at ({x}, {y}), which is no position")
            if code in in_step or not step_starts:
                raise ValueError(f"'{name}' stands twice in one timestep, or outside any")
            in_step.add(code)
            xs.append(x)
            ys.append(y)
            codes.append(code)
        elif tag == "timestep":
            check_sample_count(len(xs), path)
            step_times_s.append(parse_time_s(attributes["time"]))
            step_starts.append(len(xs))
            in_step.clear()

    scan_xml(path, on_element)
    if not xs:
        raise InputError(f"{path}: holds no vehicles.")
    times_s = np.repeat(step_times_s, np.diff(step_starts, append=len(xs)))
    columns = np.frombuffer(xs), np.frombuffer(ys), np.frombuffer(codes, np.uint32)
    return Samples(times_s, *columns, list(vehicles), classes, _units(path), "regular")


def _units(path: Path) -> str | None:
    """Find the units in the comment at the top of the file, where SUMO lists its options."""
    head = read_head(path)
    if geo := re.search(rb"""<fcd-output.geo value=["'](\w+)""", head):
        return "degrees" if is_true(geo[1].decode()) else "metres"
    return "metres" if b"<fcd-output " in head else None


def write_fcd(file: TextIO, rows: Iterable[tuple[Any, ...]], start_time_s: float) -> None:
    """Write rows of (time_s, id, class, x_m, y_m) as FCD XML, adding `start_time_s` to times."""
    file.write('<?xml version="1.0" encoding="UTF-8"?>\n')
    file.write('<!-- <fcd-output.geo value="false"/> -->\n<fcd-export>\n')
    for time_s, step in itertools.groupby(rows, itemgetter(0)):
        file.write(f'    <timestep time="{start_time_s + time_s:.3f}">\n')
        for _, name, vehicle_class, x_m, y_m in step:
            tag = "person" if vehicle_class == PEDESTRIAN else "vehicle"
            name = quoteattr(name.removeprefix(PERSON_PREFIX) if tag == "person" else name)
            kind = quoteattr(vehicle_class)
            file.write(f'        <{tag} id={name} x="{x_m:.2f}" y="{y_m:.2f}" type={kind}/>\n')
        file.write("    </timestep>\n")
    file.write("</fcd-export>\n")
