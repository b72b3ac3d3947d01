"""Means with their confidence intervals."""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

HEADLINE_METRICS = (
    "mean_aoi_s",
    "reward_per_vehicle",
    "sum_rate_mbps",
    "harvested_uj",
    "mean_power_w",
)


class Estimate(NamedTuple):
    mean: float
    ci95: float  # half the width of Student's 95% interval; NaN with fewer than two samples


def estimate(samples: Iterable[float]) -> Estimate:
    """NaN samples, such as the mean age of an episode without nodes, are left out."""
    values = np.array([sample for sample in samples if not math.isnan(sample)])
    if len(values) < 2:
        return Estimate(float(values[0]) if len(values) else math.nan, math.nan)
    from scipy.special import stdtrit  # slow to import, and one episode does not need it

    standard_error = values.std(ddof=1) / math.sqrt(len(values))
    return Estimate(float(values.mean()), float(stdtrit(len(values) - 1, 0.975) * standard_error))


def is_empty(episode: Mapping[str, float | None]) -> bool:
    """An episode in which no node came has no mean age, and no share of dropped packets."""
    return any(value is None or math.isnan(value) for value in episode.values())


def metric_values(episodes: Iterable[Mapping[str, float]], metric: str) -> list[float]:
    return [math.nan if is_empty(episode) else float(episode[metric]) for episode in episodes]


def with_interval(mean: float, ci95: float) -> str:
    """Four significant digits, and the interval to the same place."""
    if math.isnan(mean):
        return "-"
    decimals = min(max(3 - math.floor(math.log10(abs(mean))), 0), 4) if mean else 0
    return f"{mean:,.{decimals}f}" + ("" if math.isnan(ci95) else f" ± {ci95:,.{decimals}f}")
