"""Figures for a paper: sized for a printed page, with text that stays text in a PDF."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from cosim.formats.flight import Flight
from cosim.support.errors import InputError
from cosim.support.files import atomic_path
from cosim.support.metrics import Metric
from cosim.support.statistics import estimate
from cosim.viz import palette
from cosim.viz.scene import map_patches

type Estimates = dict[str, dict[str, tuple[float, float]]]  # name, metric: mean and ci95

SUFFIXES = (".png", ".pdf", ".svg")
_WIDTH_IN = 7.0
_styled = matplotlib.rc_context(
    {
        "font.size": 8,
        "axes.titlesize": 9,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
        "lines.linewidth": 1.2,
        "lines.markersize": 4,
        "pdf.fonttype": 42,  # publishers refuse the default, type 3
        "text.parse_math": False,  # a $ in a label must not start a formula
    }
)


def check_suffix(path: Path) -> None:
    """Raise an `InputError` unless the path ends in .png, .pdf or .svg."""
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"{path}: a figure's name should end in {', '.join(SUFFIXES)}.")


@_styled
def save(figure: Figure, path: Path) -> None:
    """Write a figure atomically at 200 dpi, in the format that the path's suffix names."""
    check_suffix(path)
    with atomic_path(path) as partial:
        figure.savefig(partial, dpi=200)


def save_both(figure: Figure, stem: Path) -> None:
    """Write a figure twice, with the suffix of `stem` set to .png and to .pdf."""
    for suffix in (".png", ".pdf"):
        save(figure, stem.with_suffix(suffix))


def _panels(count: int, height_in: float = 2.6, **sharing: Any) -> tuple[Figure, list[Axes]]:
    figure = Figure((_WIDTH_IN if count > 1 else _WIDTH_IN * 0.65, height_in), layout="constrained")
    return figure, list(figure.subplots(1, count, squeeze=False, **sharing)[0])


def _styles() -> Iterator[dict[str, Any]]:
    """Markers vary too, so that a print in grey can be read."""
    pairs = zip(itertools.cycle(palette.SERIES), itertools.cycle("os^DvP*X"))
    return ({"color": colour, "marker": marker} for colour, marker in pairs)


def _legend(figure: Figure, handles: Mapping[str, Any]) -> None:
    fitting = int(14 * figure.get_figwidth()) // (max(map(len, handles)) + 8)
    columns = max(1, min(len(handles), fitting))
    figure.set_figheight(figure.get_figheight() + 0.16 * math.ceil(len(handles) / columns))
    figure.legend(list(handles.values()), list(handles), loc="outside lower center", ncols=columns)


@_styled
def trajectories(flights: Mapping[str, Flight], episode: int = 0) -> Figure:
    """Plot the UAVs' paths on the map, coloured by time, with one panel for each flight."""
    x_min, y_min, x_max, y_max = next(iter(flights.values())).settings["area_m"]
    height_in = min((y_max - y_min) / (x_max - x_min) * _WIDTH_IN / max(len(flights), 1.5), 4) + 0.5
    figure, panels = _panels(len(flights), height_in)
    end_s = max(flight.settings["duration_s"] for flight in flights.values())
    for axes, (name, flight) in zip(panels, flights.items(), strict=True):
        patches = list(map_patches(flight.scene))
        rings, tints = [ring for ring, _ in patches], [tint for _, tint in patches]
        axes.add_collection(PolyCollection(rings, facecolors=tints))
        roads = LineCollection(flight.scene["roads"], colors=palette.ROAD, linewidths=2)
        axes.add_collection(roads)
        for charger_m in flight.scene["chargers"]:
            axes.plot(*charger_m, "o", color=palette.CHARGER, fillstyle="none")
        still = flight.table("nodes", episode).group_by("id").agg(pl.col("x_m", "y_m").unique())
        still = still.filter(pl.col("x_m").list.len() + pl.col("y_m").list.len() == 2)
        axes.plot(still["x_m"].list.first(), still["y_m"].list.first(), "s", ms=2, color="#777777")
        for uav in flight.table("uavs", episode).partition_by("uav"):
            points_m = uav.select("x_m", "y_m").to_numpy()
            moves_m = np.stack([points_m[:-1], points_m[1:]], axis=1)
            trail = LineCollection(list(moves_m), capstyle="round", zorder=3)
            trail.set(array=uav["time_s"][1:].to_numpy(), clim=(0, end_s))
            axes.add_collection(trail)
            for point_m, marker in [(points_m[0], "o"), (points_m[-1], "X")]:
                axes.plot(*point_m, marker, color=palette.UAV, zorder=4)
        area_m = flight.settings["area_m"]
        axes.set(title=name, xlim=area_m[::2], ylim=area_m[1::2], aspect="equal", xlabel="x (m)")
    panels[0].set_ylabel("y (m)")
    figure.colorbar(trail, ax=panels, label="Time (s)", shrink=0.7)
    return figure


@_styled
def learning_curves(
    histories: Mapping[str, Sequence[pl.DataFrame]], metrics: Sequence[Metric]
) -> Figure:
    """Plot each metric against the training steps, with one curve for each name.

    Each name has a history for each seed. The band is the 95% confidence interval of their mean.
    """
    figure, panels = _panels(len(metrics))
    handles = {}
    for axes, metric in zip(panels, metrics, strict=True):
        settled = []
        for (name, runs), style in zip(histories.items(), _styles(), strict=False):
            steps = min(runs, key=lambda run: run["steps"][-1])["steps"].to_numpy()
            curves = np.array([np.interp(steps, run["steps"], run[metric.name]) for run in runs])
            means, ci95s = np.array([estimate(column) for column in curves.T]).T
            (handles[name],) = axes.plot(steps, means, markevery=0.2, **style)
            lows, highs = means - ci95s, means + ci95s
            axes.fill_between(steps, lows, highs, color=style["color"], alpha=0.15, lw=0)
            settled += means[len(means) // 10 :].tolist()
        # The y range ignores the first tenth, where an untrained policy's values are extreme.
        margin = 0.25 * np.ptp(settled) or 1
        axes.set_ylim(min(settled) - margin, max(settled) + margin)
        axes.set(xlabel="Training steps", ylabel=metric.title)
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    _legend(figure, handles)
    return figure


@_styled
def comparison(estimates: Estimates, metrics: Sequence[Metric]) -> Figure:
    """Plot each policy's mean and 95% confidence interval, with one panel for each metric."""
    figure, panels = _panels(len(metrics), min(0.7 + 0.2 * len(estimates), 30), sharey=True)
    for axes, metric in zip(panels, metrics, strict=True):
        pairs = [row.get(metric.name, (math.nan, math.nan)) for row in estimates.values()]
        means, ci95s = np.array(pairs).T
        rows = range(len(means))
        axes.errorbar(means, rows, xerr=ci95s, fmt="o", color=palette.SERIES[0], capsize=2)
        axes.set(xlabel=metric.title, ylim=(len(means) - 0.5, -0.5))
        axes.grid(axis="y", alpha=0.3)
    panels[0].set_yticks(range(len(estimates)), list(estimates))
    return figure


@_styled
def pareto_front(
    estimates: Estimates,
    metrics: Sequence[Metric],
    groups: Mapping[str, Sequence[str]] | None = None,
) -> Figure:
    """Plot the first metric against each other one. A step line joins the non-dominated points.

    The points in each of the `groups` share one marker, and one entry in the legend.
    """
    figure, panels = _panels(len(metrics) - 1, 3)
    groups = groups or {name: [name] for name in estimates}
    labels = {name: label for label, names in groups.items() for name in names}
    handles, styles = {}, dict(zip(groups, _styles(), strict=False))
    for axes, pair in zip(panels, itertools.product(metrics[:1], metrics[1:]), strict=True):
        known = {
            name: [row[metric.name] for metric in pair]
            for name, row in estimates.items()
            if row.keys() >= {metric.name for metric in pair}
        }
        for name, ((x, x_ci95), (y, y_ci95)) in known.items():
            style = styles[labels[name]]
            handles[labels[name]] = axes.errorbar(x, y, y_ci95, x_ci95, ls="none", lw=0.7, **style)
        signs = np.array([-1 if metric.better == "lower" else 1 for metric in pair])
        gains = np.array(list(known.values()))[..., 0] * signs
        gains = gains[np.lexsort(-gains.T[::-1])]
        front = gains[gains[:, 1] >= np.fmax.accumulate(gains[:, 1])] * signs
        axes.step(*front.T, where="post", color="#999999", lw=0.8, ls="--", zorder=0)
        axes.set(xlabel=pair[0].title, ylabel=pair[1].title)
    _legend(figure, handles)
    return figure


@_styled
def against_setting(table: pl.DataFrame, label: str, metrics: Sequence[Metric]) -> Figure:
    """Plot each metric against a swept setting, with one line for each policy.

    The first column of the sweep's `table` is the numeric setting, and `label` names its axis.
    """
    figure, panels = _panels(len(metrics))
    setting, handles = table.columns[0], {}
    styles = dict(zip(table["policy"].unique(maintain_order=True), _styles(), strict=False))
    for axes, metric in zip(panels, metrics, strict=True):
        for rows in table.filter(metric=metric.name).partition_by("policy"):
            values, name = rows[setting].cast(pl.Float64), rows["policy"][0]
            errors = rows["ci95"].to_numpy()
            handles[name] = axes.errorbar(values, rows["mean"], errors, capsize=2, **styles[name])
        axes.set(xlabel=label, ylabel=metric.title, xticks=values)
    _legend(figure, handles)
    return figure
