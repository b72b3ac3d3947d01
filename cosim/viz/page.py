"""The replay page: one HTML file that needs no network."""

import base64
import gzip
import hashlib
import string
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from cosim.formats.flight import Flight
from cosim.support.files import to_json
from cosim.support.metrics import metrics_from_json
from cosim.viz import palette
from cosim.viz.replay import load_replay

_WEB = Path(__file__).with_name("web")
_SCRIPTS = ("map.js", "plot.js", "main.js")


def page_text(flights: Mapping[str, Flight], episode: int) -> str:
    """Return the HTML of a self-contained page that replays one episode of each flight."""
    names = ("road", "building", "zone", "charger", "uav", "link", "series", "urgency")
    colours = {name: getattr(palette, name.upper()) for name in names}
    data = [_flight_data(name, flight, episode) for name, flight in flights.items()]
    described, tables = zip(*data, strict=True)
    nodes = b"".join(column.to_numpy().tobytes() for table in tables for column in table)
    script = "\n".join((_WEB / name).read_text(encoding="utf-8") for name in _SCRIPTS)
    return string.Template((_WEB / "page.html").read_text(encoding="utf-8")).substitute(
        style=(_WEB / "page.css").read_text(encoding="utf-8"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=_packed(to_json({"colours": colours, "flights": described}).encode()),
        nodes=_packed(nodes),
    )


def _packed(content: bytes) -> str:
    """Compress and encode as base64, so that no text from a user's file is read as markup."""
    return base64.b64encode(gzip.compress(content, 3, mtime=0)).decode()


def _flight_data(name: str, flight: Flight, episode: int) -> tuple[dict[str, Any], pl.DataFrame]:
    """Return a flight's JSON data, and its large node table as columns of 4-byte numbers."""
    replay, settings = load_replay(flight, episode), flight.settings
    x_min, y_min, x_max, y_max = settings["area_m"]
    nodes, slots = replay.nodes, int(replay.uavs["slot"][-1])
    ids = nodes["id"].unique(maintain_order=True)
    devices = settings["devices"] or {}

    decimetres = [
        (10 * (pl.col(f"{axis}_m") - corner_m)).round().cast(int).alias(axis)
        for axis, corner_m in [("x", x_min), ("y", y_min)]
    ]

    def from_corner(line_m: list[list[float]]) -> list[list[float]]:
        return [[round(x_m - x_min, 1), round(y_m - y_min, 1)] for x_m, y_m in line_m]

    # As differences within a tracking slot, these are mostly zeros, which compress well.
    changing, id_number = pl.col("x", "y", "id"), pl.col("id").cast(pl.Enum(ids)).to_physical()
    columns = (
        nodes.select(*decimetres, "node", id=id_number.cast(int))
        .select(
            changing - changing.shift(fill_value=0).over("node"),
            node=pl.col("node") - pl.col("node").shift(fill_value=0),
            linked=nodes["linked"].fill_null(-1),
        )
        .cast(pl.Int32)
        .with_columns(nodes["value"].cast(pl.Float32))
    )
    column, values = flight.scene["node_column"], flight.summary["episodes"][episode]
    metrics = metrics_from_json(flight.scene["metrics"]).values()
    headlines = [each for each in metrics if each.headline and values.get(each.name) is not None]
    uavs = replay.uavs.select(*decimetres, pl.col("altitude_m").round(1), "mode")
    node_starts = np.searchsorted(nodes["slot"].to_numpy(), np.arange(slots + 2))
    return {
        "name": name,
        "seed": str(flight.summary["seeds"][episode]),
        "metrics": [[each.title, values[each.name]] for each in headlines],
        "slots": slots,
        "slotS": settings["slot_s"],
        "origin": [x_min, y_min],
        "size": [x_max - x_min, y_max - y_min],
        "roads": list(map(from_corner, flight.scene["roads"])),
        "buildings": [
            {"rings": list(map(from_corner, building["rings"])), "heightM": building["height_m"]}
            for building in flight.scene["buildings"]
        ],
        "zones": list(map(from_corner, flight.scene["no_fly"])),
        "chargers": from_corner(flight.scene["chargers"]),
        "circlesM": flight.scene["circles_m"],
        "quantity": column and [column["label"] or column["name"], column["unit"]],
        "fullScale": replay.full_scale,
        "deviceCount": len(devices.get("positions_m") or ()) or devices.get("count", 0),
        "uavCount": settings["uav"]["count"],
        "uavs": uavs.to_dict(as_series=False),
        "ids": ids.to_list(),
        "nodes": {"starts": node_starts.tolist()},
        "series": replay.series,
    }, columns
