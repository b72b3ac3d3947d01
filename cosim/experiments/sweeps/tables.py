"""A sweep's results as tidy tables, and as Markdown and LaTeX."""

import json
import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from cosim.experiments.evaluation.results import notes_with_holders, spell_values
from cosim.experiments.sweeps.cells import Outcome
from cosim.experiments.sweeps.planning import Cell, differing_reward_settings
from cosim.formats.spreadsheets import as_text
from cosim.support.files import write_text
from cosim.support.fronts import beyond_the_worst, hypervolume, trade_off
from cosim.support.metrics import Metric
from cosim.support.statistics import Measured, weighted_sum, with_interval

_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "±": r"$\pm$",
    "µ": r"$\mu$",
}


def shown(value: object) -> str:
    """Return a value as text for a table: a string as it is, anything else as JSON."""
    return value if isinstance(value, str) else json.dumps(value)


class Row(NamedTuple):
    """One policy on one scenario at one point of the crossed settings, over all training seeds."""

    labels: dict[str, str]  # the crossed settings, the scenario and the policy
    cells: list[Cell]
    measured: dict[str, Measured]
    metrics: dict[str, Metric]  # by the same names
    parameters: dict[str, Any]  # of a script
    notes: list[str]


def gather_rows(cells: Sequence[Cell], outcomes: Mapping[str, Outcome]) -> list[Row]:
    """Group the finished cells into rows by settings, scenario and policy.

    Where rows are scored by different rewards, each reward is a metric of its own.
    """
    differing = differing_reward_settings(cells)
    groups: dict[tuple[tuple[str, str], ...], list[Cell]] = {}
    for cell in (cell for cell in cells if cell.key in outcomes):
        for scenario in outcomes[cell.key].episodes:
            labels = {key: shown(value) for key, value in cell.settings.items()}
            labels |= {"scenario": scenario, "policy": cell.label}
            groups.setdefault(tuple(labels.items()), []).append(cell)
    rows = []
    for pairs, group in groups.items():
        scenario = (labels := dict(pairs))["scenario"]
        runs = [outcomes[cell.key].episodes[scenario] for cell in group]
        details = [outcomes[cell.key].details[scenario] for cell in group]
        reward = group[0].rewards[scenario]
        scored_by = ", ".join(f"{key}={shown(reward[key])}" for key in differing if key in reward)
        declared, metrics, measured = group[0].metrics[scenario], {}, {}
        for name in runs[0][0]:
            metric = declared[name]
            if scored_by and metric.is_reward:
                metric = replace(
                    metric, name=f"{name} ({scored_by})", label=f"{metric.label} with {scored_by}"
                )
            metrics[metric.name] = metric
            measured[metric.name] = Measured.of(runs, name, details[0]["traffic"])
        notes = dict.fromkeys(note for each in details for note in each["notes"])
        rows.append(Row(labels, group, measured, metrics, details[0]["parameters"], list(notes)))
    return rows


def sample_table(rows: Sequence[Row]) -> pl.DataFrame:
    """A trained policy's mean for each seed, and a fixed one's for each stretch of traffic."""
    samples: list[dict[str, Any]] = []
    for row in rows:
        for index, cell in enumerate(row.cells):
            for metric, measured in row.measured.items():
                means, counts = measured.by_traffic()
                values = means[index].tolist() or [math.nan]
                if cell.seed is not None and len(counts):
                    values = [np.average(values, weights=counts)]
                labels = row.labels | {"cell": cell.key, "seed": cell.seed, "metric": metric}
                samples += (labels | {"value": value} for value in values)
    return pl.DataFrame(samples, schema_overrides={"seed": pl.UInt64})


def summarise(rows: Sequence[Row]) -> pl.DataFrame:
    """One line for each setting, scenario, policy and metric."""
    lines = []
    for row in rows:
        is_trained = row.cells[0].seed is not None
        for metric, measured in row.measured.items():
            mean, ci95 = weighted_sum((1, measured))
            stretches = len(measured.by_traffic()[1])
            is_shared = len(set(measured.traffic)) < len(measured.traffic)
            over = "stretches of traffic" if is_shared else "episodes"
            lines.append(
                row.labels
                | {"metric": metric, "mean": mean}
                | {"ci95": math.nan if is_trained and len(row.cells) == 1 else ci95}
                | {"n": len(row.cells) if is_trained else stretches}
                | {"over": f"training seeds and {stretches} {over}" if is_trained else over}
                | {key: getattr(row.metrics[metric], key) for key in ("label", "unit", "better")}
            )
    return pl.DataFrame(lines).fill_nan(None)


def remarks(rows: Sequence[Row]) -> tuple[list[str], list[str]]:
    """The parameters of each script, and each note with the rows for which it holds."""
    varying = [key for key in rows[0].labels if len({row.labels[key] for row in rows}) > 1]
    parameters, notes = [], []
    for row in rows:
        others = [f"{key}={row.labels[key]}" for key in varying if key != "policy"]
        name = row.labels["policy"] + f" ({', '.join(others)})" * bool(others)
        if row.parameters:
            parameters.append(f"{name}: {spell_values(row.parameters)}")
        notes.append((name, row.notes))
    return parameters, notes_with_holders(notes)


def wide(summary: pl.DataFrame, values: str) -> pl.DataFrame:
    """Pivot the summary to one column for each metric, filled from the column `values`."""
    labels = summary.columns[: summary.columns.index("metric")]
    return summary.pivot("metric", index=labels, values=values, maintain_order=True)


def reference_point(summary: pl.DataFrame, mission: Any) -> dict[str, float]:
    """10% worse than the worst mean, in each metric of the mission's trade-off."""
    point = {}
    for name in trade_off(mission):
        if len(means := summary.filter(metric=name)["mean"].drop_nulls()):
            point[name] = beyond_the_worst(means.to_numpy(), _sign(summary, name) > 0)
    return point


def _sign(summary: pl.DataFrame, metric: str) -> int:
    return -1 if "lower" in summary.filter(metric=metric)["better"] else 1


def hypervolumes(summary: pl.DataFrame, reference: Mapping[str, float]) -> pl.DataFrame:
    """Return the hypervolume of each policy's means over all settings, and of all together."""
    means = wide(summary, "mean").drop_nulls(list(reference))
    maximise = [_sign(summary, metric) > 0 for metric in reference]
    worst, rows = np.array(list(reference.values())), []
    for (scenario,), own in means.group_by("scenario", maintain_order=True):
        groups = [(name, group) for (name,), group in own.group_by("policy", maintain_order=True)]
        for policy, group in [*groups, ("(all)", own)]:
            points = group.select(list(reference)).to_numpy()
            volume = hypervolume(points, worst, maximise)
            rows.append({"scenario": scenario, "policy": policy, "hypervolume": volume})
    stated = {f"reference_{metric}": pl.lit(value) for metric, value in reference.items()}
    return pl.DataFrame(rows).with_columns(**stated)


def readable(summary: pl.DataFrame) -> pl.DataFrame:
    """Format the summary as "mean ± interval", with one titled column for each metric.

    The scenario column is left out if all rows share one scenario.
    """
    estimates = summary.select("mean", "ci95").fill_null(math.nan).rows()
    titles = [Metric(*words).title for words in summary.select("metric", "label", "unit").rows()]
    is_unambiguous = pl.col("metric").n_unique().over("title") == 1
    titled = summary.with_columns(
        title=pl.Series(titles), text=pl.Series([with_interval(*each) for each in estimates])
    ).with_columns(metric=pl.when(is_unambiguous).then("title").otherwise("metric"))
    table = wide(titled, "text").fill_null("-")
    return table.drop("scenario") if table["scenario"].n_unique() == 1 else table


def _lines(table: pl.DataFrame, escape: Callable[[str], str]) -> list[list[str]]:
    return [
        [escape(" ".join(str(cell).split())) for cell in row]
        for row in [table.columns, *table.rows()]
    ]


def as_markdown(text: str) -> str:
    """Escape Markdown's special characters in a text, and put it on one line."""
    special = r"[\\`*\[\]<>|&~]|(?<![^\W_])_|_(?![^\W_])"  # an underscore within a word is plain
    return re.sub(special, r"\\\g<0>", " ".join(text.split()))


def markdown(table: pl.DataFrame) -> str:
    """Format a table as Markdown."""
    header, *rows = _lines(table, as_markdown)
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows])


def latex(table: pl.DataFrame) -> str:
    """Format a table as a LaTeX tabular, with special characters escaped."""

    def escape(text: str) -> str:
        text = re.sub(r"[\\~^±µ&%$#_{}]", lambda match: _LATEX.get(match[0], "\\" + match[0]), text)
        return "{" + text + "}" if text.startswith(("[", "*")) else text  # or \\ would take it

    header, *rows = (" & ".join(row) + r" \\" for row in _lines(table, escape))
    lines = [r"\hline", header, r"\hline", *rows, r"\hline"]
    return "\n".join([r"\begin{tabular}{" + "l" * table.width + "}", *lines, r"\end{tabular}", ""])


def write_csv(path: Path, table: pl.DataFrame) -> None:
    """Write a table as CSV, with text escaped so that spreadsheets do not run it as a formula."""
    text = pl.col(pl.String)
    is_number = text.cast(pl.Float64, strict=False).is_not_null()
    escaped = table.with_columns(pl.when(is_number).then(text).otherwise(as_text(text)))
    write_text(path, escaped.write_csv())
