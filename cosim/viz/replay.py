"""One stored episode, in the form that every picture of it needs."""

from typing import NamedTuple

import numpy as np
import polars as pl

from cosim.formats.flight import Flight

Line = list[float | None]  # a value for each slot


class Replay(NamedTuple):
    """One episode's UAV and node tables, and the time series that the replay page plots."""

    uavs: pl.DataFrame
    nodes: pl.DataFrame  # with `value`, its first node column, and `linked`
    full_scale: float  # the value that is drawn as the most urgent
    series: dict[str, dict[str, Line]]  # for each plot, its lines by name


def load_replay(flight: Flight, episode: int) -> Replay:
    """Read one episode of a stored flight, and compute its time series for each slot."""
    uavs, nodes, links, rewards = (
        flight.table(name, episode) for name in ("uavs", "nodes", "links", "rewards")
    )
    settings = flight.settings
    column = flight.scene["node_column"]
    nodes = nodes.with_columns(value=pl.col(column["name"]) if column else pl.lit(0.0))
    linked = links.filter("is_active").group_by("slot", "node").agg(linked=pl.col("uav").first())
    nodes = nodes.join(linked, on=["slot", "node"], how="left", maintain_order="left")

    def by_slot(table: pl.DataFrame, value: pl.Expr, missing: float | None = None) -> Line:
        found = dict(table.group_by("slot").agg(value.round_sig_figs(4)).iter_rows())
        return [found.get(slot, missing) for slot in range(int(uavs["slot"][-1]) + 1)]

    value, battery_j = pl.col("value").cast(pl.Float64), settings["uav"]["battery_j"]
    energy_j = pl.col("energy_j")
    if battery_j:
        batteries_j = pl.Series(np.resize(battery_j, settings["uav"]["count"]))
        energy_j = pl.lit(batteries_j).gather(pl.col("uav")) - energy_j
    energies = uavs.select("slot", kj=energy_j / 1e3)
    lines = {"": pl.col("kj").mean()}
    if settings["uav"]["count"] > 1:
        lines = {"lowest": pl.col("kj").min(), "highest": pl.col("kj").max()}
    series = {}
    if column:
        title = ", ".join(filter(None, [column["label"] or column["name"], column["unit"]]))
        summaries = {"mean": value.mean(), "highest": value.max()}
        series[title] = {name: by_slot(nodes, line) for name, line in summaries.items()}
    title = "Battery, kJ" if battery_j else "Energy spent, kJ"
    series[title] = {name: by_slot(energies, line) for name, line in lines.items()}
    rates = {"capacity": "uplink_mbps", "delivered": "delivered_mbps"}
    if "uplink_mbps" in links.columns:
        stored = ((line, name) for line, name in rates.items() if name in links.columns)
        series["Uplink, Mbit/s"] = {
            line: by_slot(links, pl.col(name).sum(), 0) for line, name in stored
        }
    else:
        series["Reward"] = {"": by_slot(rewards, pl.col("reward").first())}
    if weights := [name for name in rewards.columns if name.startswith("weight_")]:
        series["Weights"] = {
            name.removeprefix("weight_"): by_slot(rewards, pl.col(name).first().round(2))
            for name in weights
        }
    return Replay(uavs, nodes, column["full_scale"] if column else 1, series)
