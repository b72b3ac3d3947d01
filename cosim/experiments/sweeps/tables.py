"""A sweep's results as tidy tables, and as Markdown and LaTeX."""

import json
import math
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import moocore
import numpy as np
import polars as pl

from cosim.experiments.evaluation.results import notes_with_holders, spell_values
from cosim.experiments.sweeps.cells import Outcome
from cosim.experiments.sweeps.planning import Cell, differing_reward_settings
from cosim.formats.spreadsheets import as_text
from cosim.support.files import write_text
from cosim.support.metrics import METRICS, heading
from cosim.support.statistics import Measured, weighted_sum, with_interval

# The sum rate is none of these: it grows with each visit, even to a device that has nothing.
_USUAL_OBJECTIVES = (["delivered_mbit", "harvested_uj", "mean_power_w"], ["mean_aoi_s", "energy_j"])
_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "±": r"$\pm$",
}


def shown(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)


class Row(NamedTuple):
    """One policy on one scenario at one point of the crossed settings, over all training seeds."""

    labels: dict[str, str]  # the crossed settings, the scenario and the policy
    cells: list[Cell]
    measured: dict[str, Measured]
    parameters: dict[str, Any]  # of a script
    notes: list[str]


def gather_rows(cells: Sequence[Cell], outcomes: Mapping[str, Outcome]) -> list[Row]:
    """Where rows are scored by different rewards, each reward is a metric of its own."""
    differing = differing_reward_settings(list(cells))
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
        measured = {
            f"{metric} ({scored_by})"
            if scored_by and METRICS[metric].is_reward
            else metric: Measured.of(runs, metric, details[0]["traffic"])
            for metric in runs[0][0]
        }
        notes = dict.fromkeys(note for each in details for note in each["notes"])
        rows.append(Row(labels, group, measured, details[0]["parameters"], list(notes)))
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
            )
    return pl.DataFrame(lines).fill_nan(None)


def remarks(rows: Sequence[Row]) -> tuple[list[str], list[str]]:
    """The parameters of each script, and each note with the rows for which it holds."""
    varying = [key for key in rows[0].labels if len({row.labels[key] for row in rows}) > 1]
    parameters, holders = [], dict[str, list[str]]()
    for row in rows:
        others = [f"{key}={row.labels[key]}" for key in varying if key != "policy"]
        name = row.labels["policy"] + f" ({', '.join(others)})" * bool(others)
        if row.parameters:
            parameters.append(f"{name}: {spell_values(row.parameters)}")
        for note in row.notes:
            holders.setdefault(note, []).append(name)
    return parameters, notes_with_holders(holders, len(rows))


def wide(summary: pl.DataFrame, values: str) -> pl.DataFrame:
    labels = summary.columns[: summary.columns.index("metric")]
    return summary.pivot("metric", index=labels, values=values, maintain_order=True)


def reference_point(summary: pl.DataFrame, stated: Mapping[str, float]) -> dict[str, float]:
    metrics = set(summary["metric"])
    if stated:
        return dict(stated)
    means = wide(summary, "mean")
    point = {}
    for metric in next(names for names in _USUAL_OBJECTIVES if metrics.issuperset(names)):
        values = means[metric].drop_nulls().to_numpy()
        point[metric] = float(
            f"{1.1 * values.max() if METRICS[metric].better == 'lower' else 0.9 * values.min():.3g}"
        )
    return point


def hypervolumes(summary: pl.DataFrame, reference: Mapping[str, float]) -> pl.DataFrame:
    """Of each policy's mean results under all settings, and of all policies together."""
    means = wide(summary, "mean").drop_nulls(list(reference))
    maximise = [METRICS[metric].better == "higher" for metric in reference]
    rows = []
    for (scenario,), own in means.group_by("scenario", maintain_order=True):
        groups = [(name, group) for (name,), group in own.group_by("policy", maintain_order=True)]
        for policy, group in [*groups, ("(all)", own)]:
            points = group.select(list(reference)).to_numpy()
            volume = moocore.hypervolume(
                points, ref=np.array(list(reference.values())), maximise=maximise
            )
            rows.append({"scenario": scenario, "policy": policy, "hypervolume": float(volume)})
    stated = {f"reference_{metric}": pl.lit(value) for metric, value in reference.items()}
    return pl.DataFrame(rows).with_columns(**stated)


def readable(summary: pl.DataFrame) -> pl.DataFrame:
    """One column for each metric, and none for a scenario that all rows share."""
    cells = [
        with_interval(*row) for row in summary.select("mean", "ci95").fill_null(math.nan).rows()
    ]
    table = wide(summary.with_columns(text=pl.Series(cells)), "text").fill_null("-")
    if "mean_aoi_s" in table.columns and "hovers" not in table.columns:
        table = table.rename(lambda name: heading(name, "aoi"))
    return table.drop("scenario") if table["scenario"].n_unique() == 1 else table


def _lines(table: pl.DataFrame, escape: Callable[[str], str]) -> list[list[str]]:
    return [
        [escape(" ".join(str(cell).split())) for cell in row]
        for row in [table.columns, *table.rows()]
    ]


def as_markdown(text: str) -> str:
    special = r"[\\`*\[\]<>|&~]|(?<![^\W_])_|_(?![^\W_])"  # an underscore within a word is plain
    return re.sub(special, r"\\\g<0>", " ".join(text.split()))


def markdown(table: pl.DataFrame) -> str:
    header, *rows = _lines(table, as_markdown)
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows])


def latex(table: pl.DataFrame) -> str:
    def escape(text: str) -> str:
        text = re.sub(r"[\\~^±&%$#_{}]", lambda match: _LATEX.get(match[0], "\\" + match[0]), text)
        return "{" + text + "}" if text.startswith(("[", "*")) else text  # or \\ would take it

    header, *rows = (" & ".join(row) + r" \\" for row in _lines(table, escape))
    opening = r"\begin{tabular}{" + "l" * table.width + "}"
    return "\n".join(
        [opening, r"\hline", header, r"\hline", *rows, r"\hline", r"\end{tabular}", ""]
    )


def write_csv(path: Path, table: pl.DataFrame) -> None:
    text = pl.col(pl.String)
    is_number = text.cast(pl.Float64, strict=False).is_not_null()
    write_text(
        path, table.with_columns(pl.when(is_number).then(text).otherwise(as_text(text))).write_csv()
    )
