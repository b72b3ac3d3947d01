"""Means and differences, with 95% confidence intervals.

Episodes that replay the same traffic are one sample. An agent that was trained with several seeds
has a second source of noise, which adds to that of the episodes.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Estimate(NamedTuple):
    """A mean, and half the width of its interval. That is NaN with fewer than two samples."""

    mean: float
    ci95: float

    @property
    def low(self) -> float:
        """The lower end of the 95% interval."""
        return self.mean - self.ci95

    @property
    def high(self) -> float:
        """The upper end of the 95% interval."""
        return self.mean + self.ci95


class LopsidedEstimate(NamedTuple):
    """A value with the ends of its interval, which need not be equally far from it."""

    mean: float
    low: float
    high: float


class Measured(NamedTuple):
    """One metric of one policy, in each episode. NaN marks an episode that has no such value."""

    values: NDArray[np.float64]  # [training seed, episode]; one row for a fixed policy
    traffic: Sequence[int]  # [episode]: equal numbers mark episodes that share their traffic

    @classmethod
    def of(
        cls, runs: Iterable[Sequence[Mapping[str, float]]], metric: str, traffic: Sequence[int]
    ) -> Measured:
        """Collect one metric from each run's episodes, as [run, episode]."""
        return cls(np.array([[episode[metric] for episode in run] for run in runs], float), traffic)

    def by_traffic(self) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
        """The means [training seed, stretch of traffic], and the episodes behind each stretch."""
        is_known = ~np.isnan(self.values).any(axis=0)
        _, groups, counts = np.unique(
            np.array(self.traffic)[is_known], return_inverse=True, return_counts=True
        )
        return np.array(
            [np.bincount(groups, row) for row in self.values[:, is_known]]
        ) / counts, counts


def estimate(samples: Iterable[float]) -> Estimate:
    """The mean of independent samples, with Student's interval. NaN samples are left out."""
    values = np.array([list(samples)], float)
    return weighted_sum((1, Measured(values, range(values.size))))


def difference(first: Measured, second: Measured) -> Estimate:
    """The first mean less the second. Both policies flew the same episodes."""
    return weighted_sum((1, first), (-1, second))


def weighted_sum(*terms: tuple[float, Measured]) -> Estimate:
    """A sum of means over the same episodes, each with its factor.

    Training seeds and traffic are crossed random effects. Their variances add, less the
    interaction that both contain.
    """
    gaps = sum(0 * measured.values.sum(axis=0) for _, measured in terms)  # NaN where any is
    tables = [Measured(c * each.values + gaps, each.traffic).by_traffic() for c, each in terms]
    counts = tables[0][1]
    if not len(counts):
        return Estimate(math.nan, math.nan)
    shares, samples = counts / counts.sum(), len(counts)
    sums = np.sum([table.mean(axis=0) for table, _ in tables], axis=0)
    mean = float(np.average(sums, weights=counts))
    if samples < 2:
        return Estimate(mean, math.nan)
    of_traffic, of_seeds = sums.var(ddof=1), []
    for table in (table for table, _ in tables if len(table) > 1):
        seeds = len(table)
        interaction = (table - table.mean(axis=0)).var(axis=1, ddof=1).sum() / (seeds - 1)
        of_traffic -= interaction / seeds
        of_seeds.append(((table @ shares).var(ddof=1) / seeds, seeds - 1))
    variance = float(max(of_traffic, 0) * shares @ shares)
    return Estimate(mean, _half_width([(variance, samples - 1), *of_seeds]))


def _half_width(variances: list[tuple[float, int]]) -> float:
    """For a sum of variances, each with its degrees of freedom (Welch and Satterthwaite)."""
    from scipy.special import stdtrit  # slow to import, and one episode does not need it

    total = sum(variance for variance, _ in variances)
    if not total:
        return 0.0
    freedom = 1 / sum((variance / total) ** 2 / degrees for variance, degrees in variances)
    return float(stdtrit(freedom, 0.975) * math.sqrt(total))


def with_interval(mean: float, ci95: float) -> str:
    """Format "mean ± ci95" to about four significant digits, both with the same decimals."""
    if math.isnan(mean):
        return "-"
    decimals = min(max(3 - math.floor(math.log10(abs(mean))), 0), 4) if mean else 0
    return f"{mean:,.{decimals}f}" + ("" if math.isnan(ci95) else f" ± {ci95:,.{decimals}f}")
