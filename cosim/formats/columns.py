"""Finds the role of each column of a table (time, id, x, y and so on) from its name."""

import re
from collections.abc import Sequence

from cosim.formats.table_options import TableOptions
from cosim.support.errors import InputError, suggest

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


def check_roles(
    roles: Roles,
    names: Sequence[str],
    options: TableOptions,
    needed: Sequence[str],
    place: str,
    prefix: str,
) -> None:
    """Raise an InputError if a `needed` role has no column, or a role in use has several."""
    for role in dict.fromkeys([*needed, "id", "rate"]):
        found, chosen = [names[index] for index in roles[role]], getattr(options, role)
        mend = f"with --set {prefix}.{role}=NAME"
        if chosen not in (None, "none") and not found:
            raise InputError(f"{place}: there is no column '{chosen}'. {suggest(chosen, names)}")
        if role in needed and not found:
            raise InputError(
                f"{place}: which of {list(names)} is the {role} column? Say so {mend}."
            )
        is_fcd_pair = sorted(name.partition("_")[0] for name in found) == ["person", "vehicle"]
        if len(found) > 1 and not is_fcd_pair:
            raise InputError(f"{place}: each of {found} could be the {role} column. Choose {mend}.")


def unexplained(roles: Roles, names: Sequence[str]) -> list[int]:
    """Return the indices of columns with no role that are not a known measurement, like speed."""
    used = {index for indices in roles.values() for index in indices}
    return [
        index
        for index, name in enumerate(names)
        if index not in used and name and not any(map(_MEASUREMENT.fullmatch, words(name)))
    ]


def stated_units(roles: Roles, names: Sequence[str]) -> str | None:
    """Return "degrees" or "metres" if the name of the x column says which, else None."""
    if roles["x"][0] in roles["lon"]:
        return "degrees"
    return "metres" if re.search("(m|meters?|metres?|ing)$", plain(names[roles["x"][0]])) else None
