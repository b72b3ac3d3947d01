"""Run a sweep file, and write its tables and figures."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from cosim.experiments.sweeps import tables
from cosim.experiments.sweeps.executing import EPISODES_FILE, execute, stored_outcome
from cosim.experiments.sweeps.planning import Cell, plan_cells
from cosim.experiments.sweeps.spec import SweepSpec, read_sweep
from cosim.support.errors import InputError
from cosim.support.files import write_text
from cosim.support.metrics import Metric
from cosim.support.outputs import reserved_folder
from cosim.support.progress import Progress

STORE = "cells"
_INTERVALS = "Mean ± 95%: over the episodes and, for an agent, also over its training seeds."
_FIGURES = ("comparison", "pareto", "learning")


@dataclass(frozen=True)
class Sweep:
    """The results of a sweep: its tables, its failures, and the folder that holds its files."""

    folder: Path
    store: Path  # holds a run folder for each cell, named by its key
    rows: list[tables.Row]
    samples: pl.DataFrame
    table: pl.DataFrame
    hypervolumes: pl.DataFrame
    ran: int
    skipped: int
    failures: list[dict[str, Any]]
    parameters: list[str]  # that were chosen for each script
    notes: list[str]

    @property
    def metrics(self) -> dict[str, Metric]:
        """The declaration of each metric in the table, by name."""
        return {name: metric for row in self.rows for name, metric in row.metrics.items()}

    def remarks(self) -> list[str]:
        """The scripts' parameters and the notes, as lists in Markdown."""
        return [
            f"{title}:\n\n" + "".join(f"- {tables.as_markdown(line)}\n" for line in lines)
            for title, lines in [
                ("The scripts' parameters", self.parameters),
                ("Notes", self.notes),
            ]
            if lines
        ]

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
    with reserved_folder(folder):
        check_holds_sweep(folder)
        cells, notes = plan_cells(spec, path.parent, allow_code)
        ran, failures = run_missing(cells, folder / STORE, workers, scheduler, progress)
        return report(spec, cells, notes, folder, folder / STORE, ran, failures)


def check_holds_sweep(folder: Path) -> None:
    """Raise an `InputError` unless the folder is empty or holds an earlier sweep.

    A sweep writes nothing beside its cells until one of them is finished.
    """
    cells = list(folder.glob(f"{STORE}/[!.]*"))
    others = [path for path in folder.glob("[!.]*") if path.name != STORE or not path.is_dir()]
    ours = [path for path in cells if re.fullmatch("[0-9a-f]{24}", path.name)]
    if not any((path / EPISODES_FILE).is_file() for path in ours) and (others or cells != ours):
        raise InputError(f"{folder} is not empty and holds no sweep. Choose another folder.")


def run_missing(
    cells: list[Cell],
    store: Path,
    workers: int | None,
    scheduler: str | None,
    progress: Progress | None,
) -> tuple[set[str], dict[str, str]]:
    """Run the cells that `store` lacks. Return their keys, and the cause of each failure."""
    if workers is not None and workers < 1:
        raise InputError(f"The number of workers should be at least 1, not {workers}.")
    store.mkdir(parents=True, exist_ok=True)
    missing = {cell.key: cell for cell in cells if stored_outcome(store, cell) is None}
    failures = execute(
        list(missing.values()), store, workers, scheduler, progress or (lambda _: None)
    )
    return set(missing), failures


def report(
    spec: SweepSpec,
    cells: list[Cell],
    notes: list[str],
    folder: Path,
    store: Path,
    ran: set[str],
    causes: dict[str, str],
) -> Sweep:
    """Write the tables and figures of the finished cells into `folder`, and return the results."""
    failures = [
        {**cell.settings, "policy": cell.label, "seed": cell.seed, "cause": causes[cell.key]}
        for cell in cells
        if cell.key in causes
    ]
    outcomes = {cell.key: outcome for cell in cells if (outcome := stored_outcome(store, cell))}
    if not outcomes:
        raise InputError(f"Every cell failed. The first: {failures[0]['cause']}")
    rows = tables.gather_rows(cells, outcomes)
    samples, summary = tables.sample_table(rows), tables.summarise(rows)
    parameters, row_notes = tables.remarks(rows)
    reference = spec.reference_point or tables.reference_point(
        summary, cells[0].missions[spec.scenario]
    )
    for name in reference.keys() - set(summary["metric"]):
        raise InputError(f"reference_point: no cell has the metric {name}.")
    volumes = tables.hypervolumes(summary, reference)
    keys = {cell.key for cell in cells}
    result = Sweep(
        folder,
        store,
        rows,
        samples,
        summary,
        volumes,
        len(keys & ran),
        len(keys - ran),
        failures,
        parameters,
        notes + row_notes,
    )

    tables.write_csv(folder / "results.csv", summary)
    tables.write_csv(folder / "samples.csv", samples)
    tables.write_csv(folder / "hypervolume.csv", volumes)
    readable = tables.readable(summary)
    sections = [
        _INTERVALS + "\n",
        tables.markdown(readable),
        tables.markdown(volumes.with_columns(pl.col("hypervolume").round_sig_figs(4))),
        *result.remarks(),
    ]
    if failures:
        listed = pl.DataFrame(
            {key: tables.shown(value) for key, value in row.items()} for row in failures
        )
        sections += ["These cells failed, and are missing above:\n", tables.markdown(listed)]
    write_text(folder / "results.md", "\n".join(sections))
    write_text(folder / "results.tex", tables.latex(readable))
    _draw(result, [result.metrics[name] for name in reference])
    return result


def _draw(result: Sweep, objectives: list[Metric]) -> None:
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
        drawn["pareto"] = figures.pareto_front(estimates, objectives)
    if histories := result.histories():
        drawn["learning"] = figures.learning_curves(histories, objectives)
    for name in _FIGURES:
        if name in drawn:
            figures.save_both(drawn[name], result.folder / name)
        else:  # one from an earlier sweep file would not belong to these tables
            for suffix in (".png", ".pdf"):
                (result.folder / name).with_suffix(suffix).unlink(missing_ok=True)
