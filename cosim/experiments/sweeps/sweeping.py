"""Run a sweep file, and write its tables and figures."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from cosim.experiments.running import Progress
from cosim.experiments.sweeps import tables
from cosim.experiments.sweeps.executing import execute, stored_episodes
from cosim.experiments.sweeps.planning import Cell, plan_cells
from cosim.experiments.sweeps.spec import SweepSpec, read_sweep
from cosim.support.errors import InputError
from cosim.support.files import write_text

STORE = "cells"
_INTERVALS = "Mean ± 95%: over training seeds for an agent, over episodes for a scripted policy."


@dataclass(frozen=True)
class Sweep:
    folder: Path
    store: Path  # holds a run folder for each cell, named by its key
    samples: pl.DataFrame
    table: pl.DataFrame
    hypervolumes: pl.DataFrame
    ran: int
    skipped: int
    failures: list[dict[str, Any]]

    def histories(self) -> dict[str, list[pl.DataFrame]]:
        """Each trained policy's learning history, one for each seed."""
        labels = [*self.samples.columns[: self.samples.columns.index("scenario")], "policy"]
        runs = self.samples.drop_nulls("seed").select(*labels, "cell").unique(maintain_order=True)
        found: dict[str, list[pl.DataFrame]] = {}
        for *values, key in runs.rows():
            history = pl.read_csv(
                (self.store / key / "metrics.csv").read_bytes(), infer_schema_length=None
            )
            found.setdefault(_name(labels, values), []).append(history)
        return found


def _name(labels: list[str], values: list[str]) -> str:
    crossed = (
        f"{key.rpartition('.')[2]}={value}" for key, value in zip(labels[:-1], values, strict=False)
    )
    return ", ".join([values[-1], *crossed])


def sweep(
    file: str | os.PathLike[str],
    out: str | os.PathLike[str] | None = None,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    allow_code: bool = False,
    progress: Progress | None = None,
) -> Sweep:
    """Run the cells that `out` does not hold yet. By default `out` is named after the file.

    `workers` local processes run them, one for each core by default, or else the workers of the
    Dask `scheduler`. A failed cell is listed in `failures`, and tried again by the next call.
    """
    path = Path(file)
    spec = read_sweep(path, allow_code)
    folder = Path(out or f"{path.stem}-results")
    claim_folder(folder)
    cells = list(plan_cells(spec, path.parent, allow_code))
    ran, failures = run_missing(cells, folder / STORE, workers, scheduler, progress)
    return report(spec, cells, folder, folder / STORE, ran, failures)


def claim_folder(folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()) and not (folder / STORE).is_dir():
        raise InputError(f"{folder} is not empty and holds no sweep. Choose another folder.")


def run_missing(
    cells: list[Cell],
    store: Path,
    workers: int | None,
    scheduler: str | None,
    progress: Progress | None,
) -> tuple[set[str], dict[str, str]]:
    """The keys of the cells that were run, and the cause of each failure."""
    if workers is not None and workers < 1:
        raise InputError(f"The number of workers should be at least 1, not {workers}.")
    store.mkdir(parents=True, exist_ok=True)
    missing = {cell.key: cell for cell in cells if stored_episodes(store, cell) is None}
    failures = execute(
        list(missing.values()), store, workers, scheduler, progress or (lambda _: None)
    )
    return set(missing), failures


def report(
    spec: SweepSpec,
    cells: list[Cell],
    folder: Path,
    store: Path,
    ran: set[str],
    causes: dict[str, str],
) -> Sweep:
    failures = [
        {**cell.settings, "policy": cell.label, "seed": cell.seed, "cause": causes[cell.key]}
        for cell in cells
        if cell.key in causes
    ]
    episodes = {cell.key: flown for cell in cells if (flown := stored_episodes(store, cell))}
    if not episodes:
        raise InputError(f"Every cell failed. The first: {failures[0]['cause']}")
    samples = tables.sample_table(cells, episodes)
    summary = tables.summarise(samples)
    reference = tables.reference_point(summary, spec.reference_point)
    volumes = tables.hypervolumes(summary, reference)
    keys = {cell.key for cell in cells}
    result = Sweep(
        folder, store, samples, summary, volumes, len(keys & ran), len(keys - ran), failures
    )

    tables.write_csv(folder / "results.csv", summary)
    tables.write_csv(folder / "samples.csv", samples)
    tables.write_csv(folder / "hypervolume.csv", volumes)
    readable = tables.readable(summary)
    sections = [
        _INTERVALS + "\n",
        tables.markdown(readable),
        tables.markdown(volumes.with_columns(pl.col("hypervolume").round_sig_figs(4))),
    ]
    if failures:
        listed = pl.DataFrame(
            {key: tables.shown(value) for key, value in row.items()} for row in failures
        )
        sections += ["These cells failed, and are missing above:\n", tables.markdown(listed)]
    write_text(folder / "results.md", "\n".join(sections))
    write_text(folder / "results.tex", tables.latex(readable))
    _draw(result, list(reference))
    return result


def _draw(result: Sweep, objectives: list[str]) -> None:
    from cosim.viz import figures

    labels = result.table.columns[: result.table.columns.index("metric")]
    if result.table["scenario"].n_unique() == 1:
        labels.remove("scenario")
    estimates: figures.Estimates = {}
    for row in result.table.fill_null(float("nan")).iter_rows(named=True):
        name = _name(labels, [row[label] for label in labels])
        estimates.setdefault(name, {})[row["metric"]] = row["mean"], row["ci95"]
    drawn = {"comparison": figures.comparison(estimates, objectives)}
    if len(objectives) > 1:
        drawn["pareto"] = figures.pareto_front(estimates, objectives, tables.MINIMISED)
    if histories := result.histories():
        drawn["learning"] = figures.learning_curves(histories, objectives)
    for name, figure in drawn.items():
        figures.save_both(figure, result.folder / name)
