"""A sweep's results as tidy tables, and as Markdown and LaTeX."""

import json
import math
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import moocore
import numpy as np
import polars as pl

from cosim.experiments.sweeps.planning import Cell
from cosim.formats.spreadsheets import as_text
from cosim.support.files import write_text
from cosim.support.statistics import estimate, metric_values, with_interval

MINIMISED = {
    "mean_aoi_s",
    "peak_aoi_s",
    "energy_j",
    "mean_power_w",
    "dropped_fraction",
    "boundary_hits",
}
_USUAL_OBJECTIVES = (["sum_rate_mbps", "harvested_uj", "mean_power_w"], ["mean_aoi_s", "energy_j"])
_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "±": r"$\pm$",
}


def shown(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def sample_table(
    cells: Sequence[Cell], episodes: Mapping[str, Mapping[str, Sequence[Mapping[str, float]]]]
) -> pl.DataFrame:
    """The independent samples: a trained policy's mean for each seed, a scripted one's episodes."""
    rows = []
    for cell in cells:
        for scenario, flown in episodes.get(cell.key, {}).items():
            labels = {key: shown(value) for key, value in cell.settings.items()}
            labels |= {"scenario": scenario, "policy": cell.label, "cell": cell.key}
            for metric in flown[0]:
                values = metric_values(flown, metric)
                for value in values if cell.seed is None else [estimate(values).mean]:
                    rows.append({**labels, "seed": cell.seed, "metric": metric, "value": value})
    return pl.DataFrame(rows, schema_overrides={"seed": pl.UInt64})


def summarise(samples: pl.DataFrame) -> pl.DataFrame:
    """One row for each setting, scenario, policy and metric."""
    keys = [name for name in samples.columns if name not in ("cell", "seed", "value")]
    return pl.DataFrame(
        dict(zip(keys, labels, strict=True))
        | estimate(group["value"])._asdict()
        | {"n": len(group), "over": "episodes" if group["seed"].has_nulls() else "training seeds"}
        for labels, group in samples.group_by(keys, maintain_order=True)
    ).fill_nan(None)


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
            f"{1.1 * values.max() if metric in MINIMISED else 0.9 * values.min():.3g}"
        )
    return point


def hypervolumes(summary: pl.DataFrame, reference: Mapping[str, float]) -> pl.DataFrame:
    """Of each policy's mean results under all settings, and of all policies together."""
    means = wide(summary, "mean").drop_nulls(list(reference))
    maximise = [metric not in MINIMISED for metric in reference]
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
    return table.drop("scenario") if table["scenario"].n_unique() == 1 else table


def _lines(table: pl.DataFrame, escape: Callable[[str], str]) -> list[list[str]]:
    return [
        [escape(" ".join(str(cell).split())) for cell in row]
        for row in [table.columns, *table.rows()]
    ]


def markdown(table: pl.DataFrame) -> str:
    special = r"[\\`*\[\]<>|&~]|(?<![^\W_])_|_(?![^\W_])"  # an underscore within a word is plain
    header, *rows = _lines(table, lambda text: re.sub(special, r"\\\g<0>", text))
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
