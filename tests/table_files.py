"""Small tables, and what cosim makes of them."""

import cosim
from cosim.mobility.resolving import resolve


def devices_of(path, **overrides):
    return resolve(cosim.load_scenario(path, {"mission": "wireless-power"} | overrides)).devices


def facts(path, *keys, **overrides):
    info = cosim.trace_info(path, overrides=overrides)
    return tuple(info[key] for key in keys or ("vehicles", "duration_s", "typical_speed_mps"))


def log(header, row, count=6):
    return "\n".join([header, *map(row, range(count))])
