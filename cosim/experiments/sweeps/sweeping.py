"""Run a sweep file, and write its tables and figures."""

import os
import re
from pathlib import Path
from typing import Any

import polars as pl

from cosim.experiments.sweeps import tables
from cosim.experiments.sweeps.executing import EPISODES_FILE, Execution, run_missing, stored_outcome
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


class Sweep:
    """The results of a sweep: its tables, its failures, and the folder that holds its files."""

    def __init__(
        self, spec: SweepSpec, cells: list[Cell], notes: list[str], done: Execution, folder: Path
    ) -> None:
        self.folder, self.store = folder, done.store
        keys = {cell.key for cell in cells}
        self.ran, self.skipped = len(keys & done.ran), len(keys - done.ran)
        self.failures: list[dict[str, Any]] = [
            {**cell.settings, "policy": cell.label, "seed": cell.seed, "cause": cause}
            for cell in cells
            if (cause := done.causes.get(cell.key)) is not None
        ]
        outcomes = {cell.key: each for cell in cells if (each := stored_outcome(self.store, cell))}
        if not outcomes:
            raise InputError(f"Every cell failed. The first: {self.failures[0]['cause']}")
        self.rows = tables.gather_rows(cells, outcomes)
        self.samples, self.table = tables.sample_table(self.rows), tables.summarise(self.rows)
        self.parameters, row_notes = tables.remarks(self.rows)  # those chosen for each script
        self.notes = notes + row_notes
        mission = cells[0].missions[spec.scenario]
        self._reference = spec.reference_point or tables.reference_point(self.table, mission)
        for name in self._reference.keys() - set(self.table["metric"]):
            raise InputError(f"reference_point: no cell has the metric {name}.")
        self.hypervolumes = tables.hypervolumes(self.table, self._reference)

    @property
    def metrics(self) -> dict[str, Metric]:
        """The declaration of each metric in the table, by name."""
        return {name: metric for row in self.rows for name, metric in row.metrics.items()}

    def remarks(self) -> list[str]:
        """The scripts' parameters and the notes, as lists in Markdown."""
        lists = {"The scripts' parameters": self.parameters, "Notes": self.notes}
        return [
            f"{title}:\n\n" + "".join(f"- {tables.as_markdown(line)}\n" for line in lines)
            for title, lines in lists.items()
            if lines
        ]

    def histories(self) -> dict[str, list[pl.DataFrame]]:
        """Each trained policy's learning history, one for each seed."""
        labels = [*self.samples.columns[: self.samples.columns.index("scenario")], "policy"]
        runs = self.samples.drop_nulls("seed").select(*labels, "cell").unique(maintain_order=True)
        found: dict[str, list[pl.DataFrame]] = {}
        for *values, key in runs.rows():
            content = (self.store / key / "metrics.csv").read_bytes()
            history = pl.read_csv(content, infer_schema_length=None)
            found.setdefault(_name(labels, values), []).append(history)
        return found

    def write(self) -> None:
        """Write the tables and the figures into `folder`."""
        tables.write_csv(self.folder / "results.csv", self.table)
        tables.write_csv(self.folder / "samples.csv", self.samples)
        tables.write_csv(self.folder / "hypervolume.csv", self.hypervolumes)
        readable = tables.readable(self.table)
        volumes = self.hypervolumes.with_columns(pl.col("hypervolume").round_sig_figs(4))
        sections = [_INTERVALS + "\n", tables.markdown(readable), tables.markdown(volumes)]
        sections += self.remarks()
        if self.failures:
            listed = pl.DataFrame(
                {key: tables.shown(value) for key, value in row.items()} for row in self.failures
            )
            sections += ["These cells failed, and are missing above:\n", tables.markdown(listed)]
        write_text(self.folder / "results.md", "\n".join(sections))
        write_text(self.folder / "results.tex", tables.latex(readable))
        _draw(self, [self.metrics[name] for name in self._reference])


def _name(labels: list[str], values: list[str]) -> str:
    crossed = zip(labels[:-1], values, strict=False)
    return ", ".join([values[-1], *(f"{key.rpartition('.')[2]}={value}" for key, value in crossed)])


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
        done = run_missing(cells, folder / STORE, workers, scheduler, progress)
        result = Sweep(spec, cells, notes, done, folder)
        result.write()
    return result


def check_holds_sweep(folder: Path) -> None:
    """Raise an `InputError` unless the folder is empty or holds an earlier sweep.

    A sweep writes nothing beside its cells until one of them is finished.
    """
    cells = list(folder.glob(f"{STORE}/[!.]*"))
    others = [path for path in folder.glob("[!.]*") if path.name != STORE or not path.is_dir()]
    ours = [path for path in cells if re.fullmatch("[0-9a-f]{24}", path.name)]
    if not any((path / EPISODES_FILE).is_file() for path in ours) and (others or cells != ours):
        raise InputError(f"{folder} is not empty and holds no sweep. Choose another folder.")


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
