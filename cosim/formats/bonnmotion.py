"""Reads BonnMotion's movements: a line for each node, with the time, x and y of its waypoints."""

import re
from pathlib import Path

import numpy as np

from cosim.formats.opening import open_text
from cosim.formats.samples import INSTANT_S, Samples, check_sample_count, from_waypoints
from cosim.support.errors import InputError
from cosim.support.jit import Floats


def read_bonnmotion(path: Path) -> Samples:
    """Read each node's waypoints, in seconds and metres. Any heights are dropped."""
    lines: dict[int, Floats] = {}
    widths, count = [3, 4], 0  # how many numbers a waypoint may have
    with open_text(path) as file:
        for number, line in enumerate(map(str.strip, file), 1):
            widths = [4] if line.upper() == "#3D" else widths
            if not re.match(r"[-+]?\.?\d", line):
                continue
            has_spaces = re.search(r"[\s;]", line)  # then a comma within a word is a decimal one
            texts = re.split(r",?[\s;]+" if has_spaces else ",", line.rstrip(",; \t"))
            try:
                values = lines[number] = np.array([text.replace(",", ".") for text in texts], float)
            except ValueError as error:
                raise InputError(f"{path}, line {number}: {str(error)[:80]}.") from None
            check_sample_count(count := count + len(values) // 3, path)
            if not (widths := [width for width in widths if _fits(values, width)]):
                raise InputError(
                    f"{path}, line {number}: should be 'time x y' for each waypoint, in time order."
                )
    if not lines:
        raise InputError(f"{path}: holds no nodes.")
    # A few short lines may fit either width. In the right one, the nodes end together.
    if all(len(values) > 4 and not values[3::4].any() for values in lines.values()):
        widths.reverse()  # as all heights would be 0
    width = min(widths, key=lambda width: np.ptp([values[-width] for values in lines.values()]))
    paths = [values.reshape(-1, width)[:, :3] for values in lines.values()]
    return from_waypoints({str(node): _with_jumps(points) for node, points in enumerate(paths)})


def _fits(values: Floats, width: int) -> bool:
    is_whole = len(values) % width == 0 and (np.abs(values) < 1e15).all()
    return bool(is_whole and (np.diff(values[::width]) >= 0).all())


def _with_jumps(points: Floats) -> Floats:
    """Of several waypoints at one time, arrive at the first and leave from the last."""
    is_new = np.diff(points[:, 0], prepend=-np.inf, append=np.inf) > 0
    is_first, is_last = is_new[:-1], is_new[1:]
    points[is_first & ~is_last & (points[:, 0] > points[0, 0]), 0] -= INSTANT_S
    return points.compress(is_last | (is_first & (points[:, 0] > points[0, 0])), axis=0)
