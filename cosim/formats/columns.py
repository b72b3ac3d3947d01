"""What a column's name says: its role (time, id, x, y and so on) and its unit."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

from cosim.formats.table_options import TableOptions

FOOT_M = 0.3048
# The spellings of each unit, and its size in metres, seconds, or packets per second.
METRES_IN = {
    "m|met(er|re)s?": 1.0,
    "ft|feet|foot": FOOT_M,
    "us(survey)?(ft|feet|foot)|ftus": 1200 / 3937,
    "in|inch|inches": 0.0254,
    "yds?|yards?": 0.9144,
    "km|kilomet(er|re)s?": 1000.0,
    "mi|miles?": 1609.344,
    "cm|centimet(er|re)s?": 0.01,
    "mm|millimet(er|re)s?": 0.001,
}
SECONDS_IN = {
    "ms|msecs?|millis?|milliseconds?": 1e-3,
    "[uμ]s|usecs?|micros?|microseconds?": 1e-6,
    "ns|nsecs?|nanos?|nanoseconds?": 1e-9,
    "s|secs?|seconds?": 1.0,
    "mins?|minutes?": 60.0,
    "h|hrs?|hours?": 3600.0,
    "days?": 86_400.0,
}
_PACKETS = "(1|p|pkts?|packets?|messages?|msgs?)?(per)?"
PPS_IN = {"hz|pps": 1.0} | {
    f"{_PACKETS}({unit})": 1 / s for unit, s in SECONDS_IN.items() if s >= 1
}
DEGREES_IN = {"deg|degrees?|dd|wgs84": 1.0, "e7": 1e-7, "e6": 1e-6}


def _with_unit(pattern: str, *units: Mapping[str, float]) -> str:
    spellings = "|".join(spelling for each in units for spelling in each)
    return f"({pattern})(in)??(?P<unit>{spellings})?"


_WHO = (
    "vehicle|veh|car|taxi|cab|bus|truck|bike|driver|ship|vessel|drone|uav|animal|individual|person"
    "|ped|pedestrian|user|agent|object|node|device|sensor|mote|tag|site|station|cell|fahrzeug"
)
_TRIP = "track|trip|traj|trajectory|ride"
_KEY = "id|ids|no|nr|num|number|code|identifier|localidentifier"
_WHERE = (
    f"({_WHO}|gps|gnss|pos|position|coo?r|coords?|coordinates?|loc|location|point|cent(er|re|roid)"
    r"|utm(zone)?(\d\d?[ns]?)?|local|global|world|map|grid|axis|value|dec|decimal|koordinate"
    "|current|geo|geogr|tower|mast|gateway|ap|bs)"
)
_DATUM = f"({_WHERE}|(wgs)?84)*"
_CLOCK = (
    "(timestep|gps|gnss|utc|unix|posix|epoch|sim|simulation|date|dateand|global|local|elapsed|fix"
    "|event|record|sample|base|position|location|coord|rel|relative)*"
    "(times?|timestamps?|ts|t|epoch)(utc|iso|gmt|local|unix|epoch)?"
    "|(?=(elapsed)?(secs?|seconds|minutes|hours|ms|millis|milliseconds|micros|nanos)$)|elapsed"
    "|timestep|utc|zeit|zeitstempel|uhrzeit|hora|heure|temps|时间|時刻"
)
# Several patterns for a role are in order of preference.
_NAMES = {
    "time": [
        _with_unit(_CLOCK, SECONDS_IN),
        _with_unit("(time|seconds)(elapsed|offset|sincestart)", SECONDS_IN),
    ],
    "date": ["(gps|utc|local)?date(utc)?|datum|fecha|日期"],
    "frame": ["(time(in)?)?(video)?frames?(id|no|nr|num|number|idx|index|count)?"],
    "id": [
        f"id|({_WHO})({_KEY})|id({_WHO})|(licen[sc]e|number)?plate({_KEY})?|mmsi|icao24|imei|vin|uid",
        _WHO,
        f"({_TRIP})({_KEY})?",
        f"({_WHO}|{_TRIP})?(name|label)|callsign",
    ],
    "x": [
        _with_unit("x", METRES_IN, DEGREES_IN),
        _with_unit(
            f"{_WHERE}*(x|utme|east|easting|rechtswert|ostwert){_WHERE}?", METRES_IN, DEGREES_IN
        ),
        _with_unit("e|ost", METRES_IN),
    ],
    "y": [
        _with_unit("y", METRES_IN, DEGREES_IN),
        _with_unit(
            f"{_WHERE}*(y|utmn|north|northing|hochwert|nordwert){_WHERE}?", METRES_IN, DEGREES_IN
        ),
        _with_unit("n|nord", METRES_IN),
    ],
    "lon": [
        _with_unit("lon|lng|long|longitude", DEGREES_IN),
        _with_unit(
            f"{_DATUM}(lon|lng|long|longitud(e|ine)?|langengrad|经度|経度)[ex]?{_DATUM}", DEGREES_IN
        ),
        _with_unit(".+(lon|lng|longitude)|(geo[a-z]*)?lae?nge", DEGREES_IN),
    ],
    "lat": [
        _with_unit("lat|latitude", DEGREES_IN),
        _with_unit(
            f"{_DATUM}(lat|latt?itud(e|ine)?|breitengrad|纬度|緯度)[ny]?{_DATUM}", DEGREES_IN
        ),
        _with_unit(".+(lat|latitude)|(geo[a-z]*)?breite", DEGREES_IN),
    ],
    "shape": [
        "(the)?(geom|geometry)(wkt)?|wkt(geom|geometry)?|polyline|linestring|polygon|footprint",
        "point|shape|location|position|coordinates|coords|points|path|trajectory",
    ],
    "class": ["(vehicle|person|agent)?(class|type)|vclass|vtype"],
    "rate": [
        _with_unit("(mean)?(arrival|packet|pkt|message)?rates?|lambda|λ", PPS_IN),
        _with_unit("(?=pps|packets?per|pkts?per)", PPS_IN),
    ],
    "lane": ["(vehicle|person)?lane"],
    "edge": ["(vehicle|person)?edge"],
    "speed": ["(vehicle|person)?speed"],
    "vx": ["xvel(ocity)?|(v|vel|velocity)x(mps|ms)?"],
    "vy": ["yvel(ocity)?|(v|vel|velocity)y(mps|ms)?"],
    "unit": ["(length|position)?units?"],
}
# Columns that cannot be ids, so the user is not asked about them.
_MEASUREMENT = re.compile(
    "unnamed|index|[zv]|v[xy]|speed|velocity|alt|altitude|ele|elevation|height|heading|bearing"
    "|course|angle|acc|accuracy|acceleration|[hvp]dop|sats?|satellites|slope|pos|odometer"
    "|lane|edge|occupied|occupancy|status|battery"
)

Roles = dict[str, list[int]]  # several columns in one role fill each other's blanks


def plain(name: str) -> str:
    """Return a name in lower case, with only its letters and digits, and without accents."""
    name = re.sub(r"(pkt|packet)s? ?/", "packets per", name[:100].lower())
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).lower()))


def words(name: str) -> list[str]:
    """Split a name into lower-case words: "timeMs" and "time_ms" both give time, ms."""
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name)]


def is_measurement(name: str) -> bool:
    """Whether a column's name is that of a known measurement, like speed."""
    return any(map(_MEASUREMENT.fullmatch, words(name)))


def is_key(name: str) -> bool:
    """Whether a column's name ends like that of an id, such as "MAST_ID" or "Cust. no."."""
    return bool(re.fullmatch(f"{_KEY}|fid", "".join(words(name)[-1:]))) or name.endswith("编号")


def is_unit(text: str) -> bool:
    """Whether a cell could stand in a row of units below the header."""
    units = [*METRES_IN, *SECONDS_IN, *PPS_IN, *DEGREES_IN, "", "kmh|kph|mph|mps|fts|kn|knots"]
    return any(re.fullmatch(unit, plain(text)) for unit in units)


def size_of_unit(name: str, role: str, units: Mapping[str, float]) -> float | None:
    """Return the size of the unit that a column's name ends in, if it is one of `units`."""
    known = filter(None, (re.fullmatch(pattern, plain(name)) for pattern in _NAMES[role]))
    spelled = next((match["unit"] or "" for match in known), "".join(words(name)[-1:]))
    return next((size for unit, size in units.items() if re.fullmatch(unit, spelled)), None)


def candidates(names: Sequence[str], role: str) -> list[list[int]]:
    """Return the columns whose names suit a role, in groups from the best names to the worst."""
    plain_names = list(enumerate(map(plain, names)))
    groups = ([i for i, name in plain_names if re.fullmatch(each, name)] for each in _NAMES[role])
    return list(filter(None, groups))


def named(names: Sequence[str], wanted: str) -> list[int]:
    """Return the columns that have this name, in any letter case."""
    return [
        i for i, name in enumerate(names) if name.strip().casefold() == wanted.strip().casefold()
    ]


def names_axes(names: Sequence[str], options: TableOptions) -> bool:
    """Whether these names include x and y, or longitude and latitude."""
    roles = match_roles(names, names, options)
    return bool(roles["x"] and roles["y"])


def match_roles(names: Sequence[str], meanings: Sequence[str], options: TableOptions) -> Roles:
    """Return the best columns for each role, as `options` name them or else by `meanings`."""
    roles = {role: next(iter(candidates(meanings, role)), []) for role in _NAMES}
    is_sure = any(re.fullmatch(_NAMES["lon"][1], plain(meanings[i])) for i in roles["lon"])
    if (
        not (options.x or options.y)
        and roles["lon"]
        and roles["lat"]
        and (is_sure or not roles["x"])
    ):
        roles["x"], roles["y"] = roles["lon"], roles["lat"]
    for role in ("time", "id", "x", "y", "rate"):
        if (chosen := getattr(options, role)) is not None:
            roles[role] = named(names, chosen)
    return roles
