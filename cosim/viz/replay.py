"""One stored episode, in the form that every picture of it needs."""

from typing import NamedTuple

import numpy as np
import polars as pl

from cosim.formats.flight import Flight
from cosim.missions.aoi.mission import STALE_S


class Replay(NamedTuple):
    uavs: pl.DataFrame
    nodes: pl.DataFrame  # with `value`, its age or backlog, and `linked`
    full_scale: float  # the value that is drawn as the most urgent
    series: dict[
        str, dict[str, list[float | None]]
    ]  # for each plot, each line's value in each slot


def load_replay(flight: Flight, episode: int) -> Replay:
    uavs, nodes, links, rewards = (
        flight.table(name, episode) for name in ("uavs", "nodes", "links", "rewards")
    )
    settings = flight.settings
    is_aoi = settings["mission"] == "aoi"
    nodes = nodes.with_columns(value=pl.col("age_s" if is_aoi else "packets"))
    if is_aoi:  # a link shows when it carried an update
        needed_mbps = pl.lit(settings["aoi"]["update_size_mbit"] / settings["slot_s"])
        sharers = pl.len().over("slot", "uav") if settings["aoi"]["share_bandwidth"] else pl.lit(1)
        carrying = links = links.with_columns(pl.col("capacity_mbps") / sharers)
        links = links.filter(pl.col("capacity_mbps") >= needed_mbps)
    else:
        uploads = uavs.select("slot", "uav", node="uploading_node")
        carrying = links.join(uploads, on=["slot", "uav", "node"])
    linked = links.group_by("slot", "node").agg(linked=pl.col("uav").first())
    nodes = nodes.join(linked, on=["slot", "node"], how="left", maintain_order="left")

    def by_slot(
        table: pl.DataFrame, value: pl.Expr, missing: float | None = None
    ) -> list[float | None]:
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
    series = {
        "Age of Information, s" if is_aoi else "Backlog, packets": {
            "mean": by_slot(nodes, value.mean()),
            "highest": by_slot(nodes, value.max()),
        },
        "Battery, kJ" if battery_j else "Energy spent, kJ": {
            name: by_slot(energies, line) for name, line in lines.items()
        },
        "Uplink, Mbit/s": {"capacity": by_slot(carrying, pl.col("capacity_mbps").sum(), 0)},
    }
    if is_aoi:
        series["Uplink, Mbit/s"]["delivered"] = by_slot(links, pl.len() * needed_mbps, 0)
    if weights := [name for name in rewards.columns if name.startswith("weight_")]:
        series["Weights"] = {
            name.removeprefix("weight_"): by_slot(rewards, pl.col(name).first().round(2))
            for name in weights
        }
    return Replay(
        uavs, nodes, STALE_S if is_aoi else settings["wireless_power"]["buffer_packets"], series
    )
