"""Finds the role of each column of a table (time, id, x, y and so on) from its name."""

import re
from collections.abc import Sequence

from cosim.formats.table_options import TableOptions

_WHO = "vehicle|veh|car|taxi|bus|truck|node|device|sensor|track|trip|trajectory|object|agent|user"
_AXIS = "(vehicle|person|pos|position|coord|utm)?{}(pos|position|coord|coordinate)?(m|met[er]+s?)?"
_NAMES = {
    "time": "(timestep|gps|utc|unix|epoch|sim|simulation|date)?(time|timestamp|t|ts|epoch)"
    "(s|sec|secs|seconds|ms|us|ns|utc|iso)?|timestep|seconds",
    "date": "date(utc)?",
    "id": f"({_WHO}|person)?(id|name)|({_WHO})(no|number)?",
    "x": f"{_AXIS.format('x')}|easting(m)?",
    "y": f"{_AXIS.format('y')}|northing(m)?",
    "lon": "(vehicle|gps|location)?(lon|lng|long|longitude)(deg|degrees)?",
    "lat": "(vehicle|gps|location)?(lat|latitude)(deg|degrees)?",
    "class": "(vehicle|person)?(class|type)|vclass|vtype",
    "rate": "(mean)?(arrival|packet)?rate(pps|hz|1s|pers|pktss?|pkts|packetss)?|lambda|pps"
    "|packetsper(s|sec|second)",
    "lane": "(vehicle|person)?lane",
    "edge": "(vehicle|person)?edge",
}
# Columns that cannot be ids, so the user is not asked about them.
_MEASUREMENT = re.compile(
    "unnamed|index|[zv]|v[xy]|speed|velocity|alt|altitude|ele|elevation|height|heading|bearing"
    "|course|angle|acc|accuracy|acceleration|[hvp]dop|sats?|satellites|slope|pos|odometer"
)

Roles = dict[str, list[int]]  # several columns in one role fill each other's blanks


def plain(name: str) -> str:
    """Return a name in lower case, with only its letters and digits."""
    return re.sub(r"[^a-z0-9]", "", name.lower())


def words(name: str) -> list[str]:
    """Split a name into lower-case words: "timeMs" and "time_ms" both give time, ms."""
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name)]


def is_measurement(name: str) -> bool:
    """Whether a column's name is that of a known measurement, like speed."""
    return any(map(_MEASUREMENT.fullmatch, words(name)))


def match_roles(names: Sequence[str], options: TableOptions) -> Roles:
    """Return the indices of the candidate columns for each role, by name or by `options`."""
    plain_names = [plain(name) for name in names]
    roles = {
        role: [index for index, name in enumerate(plain_names) if re.fullmatch(pattern, name)]
        for role, pattern in _NAMES.items()
    }
    if not (options.x or options.y) and roles["lon"] and roles["lat"]:
        roles["x"], roles["y"] = roles["lon"], roles["lat"]
    for role in ("time", "id", "x", "y", "rate"):
        if (chosen := getattr(options, role)) is not None:
            wanted = chosen.strip().casefold()
            roles[role] = [i for i, name in enumerate(names) if name.strip().casefold() == wanted]
    if not roles["time"] and options.time is None:
        roles["time"], roles["date"] = roles["date"], []
    if len(roles["id"]) > 1:  # prefer an id column to a name column
        roles["id"] = [i for i in roles["id"] if "name" not in plain_names[i]] or roles["id"]
    return roles
