"""Pictures of stored flights and training runs."""

import os
from pathlib import Path

import polars as pl

from cosim.experiments.training.run_folder import LEARNING_FIGURE
from cosim.formats.flight import REPLAY_PAGE
from cosim.scenario.parts import MISSIONS
from cosim.support.errors import InputError
from cosim.support.files import read_json, write_text
from cosim.support.metrics import Metric, metrics_from_json
from cosim.support.outputs import reserved_file
from cosim.viz.scene import open_flight


def view(
    *folders: str | os.PathLike[str],
    out: str | os.PathLike[str] | None = None,
    episode: int = 0,
    overwrite: bool = False,
) -> Path:
    """Draw stored flights or training runs, and return the path of the picture.

    Flights become a replay page (.html), a .gif, or their trajectories (.png, .pdf, .svg).
    Training runs become learning curves, with a band over the runs of each agent and preset.
    By default the picture goes into the first folder.
    """
    paths = [Path(folder) for folder in folders]
    if not paths:
        raise InputError("Name a folder to view.")
    are_runs = all((path / "metrics.csv").is_file() for path in paths)
    target = Path(out or paths[0] / (LEARNING_FIGURE if are_runs else REPLAY_PAGE))
    with reserved_file(target, overwrite or out is None):
        if are_runs:
            _draw_learning(paths, target)
        else:
            _draw_flights(paths, episode, target)
    return target


def _draw_flights(paths: list[Path], episode: int, target: Path) -> None:
    flights = [open_flight(path) for path in paths]
    policies = [Path(flight.summary["policy"]).name for flight in flights]
    named = {}
    for number, (policy, flight) in enumerate(zip(policies, flights, strict=True), 1):
        is_ambiguous = policies.count(policy) > 1
        named[f"{policy} ({number}: {flight.folder.name})" if is_ambiguous else policy] = flight
    if target.suffix.lower() in (".html", ".htm"):
        from cosim.viz.page import page_text

        write_text(target, page_text(named, episode))
    elif target.suffix.lower() == ".gif":
        from cosim.viz.frames import write_gif

        write_gif(named, episode, target)
    else:
        from cosim.viz import figures

        figures.save(figures.trajectories(named, episode), target)


def _draw_learning(runs: list[Path], target: Path) -> None:
    from cosim.viz import figures

    groups: dict[str, tuple[str, list[pl.DataFrame]]] = {}
    declared: dict[str, Metric] = {}
    for run in runs:
        settings = read_json(run / "settings.json")
        # A run from before release 0.3.0 has a built-in mission, and does not list its metrics.
        mission = settings["scenario"]["mission"]
        declared |= metrics_from_json(settings.get("metrics", ()))
        if "metrics" not in settings and mission in MISSIONS.built_in:
            declared |= MISSIONS.find(mission).all_metrics()
        name = settings["agent"] + f" ({settings['preset']})" * (settings["preset"] != "default")
        # Only runs that differ in nothing but their seed may share a band.
        alike = repr([settings[key] for key in ("agent", "hyperparameters", "scenario")])
        if alike not in groups and any(name == taken for taken, _ in groups.values()):
            name += f", {run.name}"
        history = pl.read_csv((run / "metrics.csv").read_bytes(), infer_schema_length=None)
        groups.setdefault(alike, (name, []))[1].append(history)
    histories = dict(groups.values())
    tables = [table for own in histories.values() for table in own]
    metrics = [
        metric
        for name, metric in declared.items()
        if metric.headline
        and all(name in each.columns and not each[name].has_nulls() for each in tables)
    ]
    figures.save(figures.learning_curves(histories, metrics), target)
