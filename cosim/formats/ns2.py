"""Reads and writes ns-2 movement files.

The format cannot store ids, or say that a node is absent. Exports keep both in comments, which ns-2
and ns-3 skip.
"""

import itertools
import json
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, TextIO

import numpy as np

from cosim.formats.opening import open_text
from cosim.formats.samples import INSTANT_S, Samples, check_sample_count, from_waypoints
from cosim.support.errors import InputError

_COMMAND = re.compile(r'(?i)(?:\$ns_\s+at\s+(\S+)\s+")?\s*\$(?:node_|g)\((\d+)\)\s+([^";]*)("?)')
_LABEL = re.compile(r'\$node_\((\d+)\) is (\["(?:[^"\\]|\\.)*", "(?:[^"\\]|\\.)*"\])')
_OWN_COMMENT = "#cosim "
_ARGUMENTS = {"setdest": 3, "X_": 1, "Y_": 1, "Z_": 1, "start": 0, "stop": 0}


class _Command(NamedTuple):
    time_s: float
    name: str
    values: list[float]


def read_ns2(path: Path) -> Samples:
    """Read each node's movement commands as waypoints, in seconds and metres."""
    commands: dict[str, list[_Command]] = defaultdict(list)
    labels: dict[str, list[str]] = {}
    with open_text(path) as file:
        for number, line in enumerate(file, 1):
            check_sample_count(number, path)
            try:
                _read_line(line.strip().removeprefix(_OWN_COMMENT), commands, labels)
            except ValueError as error:
                raise InputError(f"{path}, line {number}: {error}.") from None

    if not commands:
        raise InputError(f"{path}: holds no nodes.")
    if not labels and (samples := _as_sumo_exports(commands)):
        return samples
    paths, classes = {}, []
    for node, own in commands.items():
        name, vehicle_class = labels.get(node, [node, "passenger"])
        if name in paths:
            raise InputError(f"{path}: two nodes have the name '{name}'.")
        paths[name] = list(_waypoints(sorted(own, key=lambda command: command.time_s)))
        classes.append(vehicle_class)
        if all(math.isnan(x + y) for _, x, y in paths[name]):
            raise InputError(f"{path}: node {node} has no position. Set its X_ and Y_.")
    return from_waypoints(paths, classes)


def _as_sumo_exports(commands: dict[str, list[_Command]]) -> Samples | None:
    """Read the output of SUMO's traceExporter.py, or return None for any other file.

    At each step it sends a vehicle to where that is already, starting with its first position. So
    each command is a sample, and a vehicle exists only from its first to its last.
    """
    tracks = []
    for own in commands.values():
        start = own[:2]
        moves = [each for each in own[2:] if each.name not in ("Z_", "start", "stop")]
        if [each.name for each in start] != ["X_", "Y_"] or not moves:
            return None
        is_at_start = moves[0].values[:2] == start[0].values + start[1].values
        if not is_at_start or any(move.name != "setdest" for move in moves):
            return None
        tracks.append([(move.time_s, *move.values[:2]) for move in moves])
    steps_s = np.concatenate([np.diff([time_s for time_s, *_ in track]) for track in tracks])
    if not len(steps_s) or np.isclose(steps_s, np.median(steps_s)).mean() < 0.9:
        return None
    times_s, x, y = np.array(list(itertools.chain(*tracks))).T.copy()
    vehicles = np.repeat(np.arange(len(tracks), dtype=np.uint32), list(map(len, tracks)))
    classes = ["passenger"] * len(tracks)
    samples = Samples(times_s, x, y, vehicles, list(commands), classes, "metres", "regular")
    samples.understood["written by"] = "SUMO's traceExporter.py"
    return samples


def _read_line(
    line: str, commands: dict[str, list[_Command]], labels: dict[str, list[str]]
) -> None:
    if line.startswith("#") or "$god_" in line.lower() or not re.search(r"(?i)\$|node_", line):
        return
    if label := _LABEL.fullmatch(line):
        labels[label[1]] = json.loads(label[2])
        return
    if not (match := _COMMAND.match(line)) or bool(match[1]) != bool(match[4]):
        raise ValueError(f"'{line[:60]}' is no whole ns-2 movement command")
    time_text, node, words, _ = match.groups()
    name, *texts = re.sub(r"^set\s", "", words.lower()).split() or [""]
    name = name.upper() if name.endswith("_") else name
    if _ARGUMENTS.get(name) != len(texts):
        raise ValueError(f"'{words.strip()}' should be 'set X_ x' or 'setdest x y speed'")
    time_s, *values = map(float, [time_text or 0, *texts])
    if not math.isfinite(time_s + sum(values)) or (name == "setdest" and values[2] < 0):
        raise ValueError("its numbers should be finite, and its speed not negative")
    commands[node].append(_Command(time_s, name, values))


def _waypoints(commands: list[_Command]) -> Iterator[tuple[float, float, float]]:
    """(time, x, y) at each change of a node's straight-line motion, in order of time."""
    points: dict[float, complex] = {}
    away = position = goal = complex(math.nan, math.nan)
    is_active = not any(command.name == "start" for command in commands)
    now_s = arrival_s = min(commands[0].time_s, 0)
    for time_s, name, values in commands:
        if time_s >= arrival_s:
            if is_active and arrival_s > now_s:
                points[arrival_s] = goal
            position = goal
        else:
            position += (goal - position) * (time_s - now_s) / (arrival_s - now_s)
        now_s = time_s
        if is_active:
            points.setdefault(now_s, position)

        if name == "setdest":
            goal = complex(*values[:2]) if values[2] else position
            arrival_s = now_s + (abs(goal - position) / values[2] if values[2] else 0)
        elif name in ("X_", "Y_"):
            if is_active and now_s > 0:  # a jump, which is not to be interpolated
                points.setdefault(now_s - INSTANT_S, points[now_s])
            x, y = (values[0], position.imag) if name == "X_" else (position.real, values[0])
            position = goal = complex(x, y)
            arrival_s = now_s
        elif name == "stop":
            is_active = False
            points[now_s + INSTANT_S] = away
        is_active |= name == "start"
        if is_active:
            points[now_s] = position
    if is_active and arrival_s > now_s:
        points[arrival_s] = goal
    return ((time_s, at.real, at.imag) for time_s, at in sorted(points.items()))


def write_ns2(file: TextIO, rows: Iterable[tuple[Any, ...]], slot_s: float) -> None:
    """Write rows of (time_s, id, class, x_m, y_m), `slot_s` apart, as ns-2 movement commands."""
    nodes: dict[str, str] = {}
    last_seen: dict[str, tuple[float, float, float]] = {}

    def stop(name: str) -> None:
        file.write(f'{_OWN_COMMENT}$ns_ at {last_seen[name][0]} "{nodes[name]} stop"\n')

    for time_s, name, vehicle_class, x_m, y_m in rows:
        if name not in nodes:
            node = nodes[name] = f"$node_({len(nodes)})"
            file.write(f"{_OWN_COMMENT}{node} is {json.dumps([name, vehicle_class])}\n")
            file.write(f"{node} set X_ {x_m:.3f}\n{node} set Y_ {y_m:.3f}\n{node} set Z_ 0\n")
            file.write(f'{_OWN_COMMENT}$ns_ at {time_s} "{node} start"\n')
        elif time_s - last_seen[name][0] > 1.5 * slot_s:
            stop(name)
            at = f'$ns_ at {time_s} "{nodes[name]}'
            file.write(f'{at} set X_ {x_m:.3f}"\n{at} set Y_ {y_m:.3f}"\n')
            file.write(f'{_OWN_COMMENT}{at} start"\n')
        elif distance_m := math.dist(last_seen[name][1:], (x_m, y_m)):
            # A little faster, so that rounding cannot make it late.
            speed_mps = distance_m / slot_s + 0.002 / slot_s
            move = f"setdest {x_m:.3f} {y_m:.3f} {speed_mps:.4f}"
            file.write(f'$ns_ at {last_seen[name][0]} "{nodes[name]} {move}"\n')
        last_seen[name] = time_s, x_m, y_m
    for name in nodes:
        stop(name)
