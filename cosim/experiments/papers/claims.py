"""A claim, what we measured, and the verdict."""

import math
from typing import NamedTuple

import polars as pl
from scipy.special import stdtrit

from cosim.experiments.sweeps.sweeping import Sweep
from cosim.support.jit import Floats
from cosim.support.statistics import Estimate

HOLDS, FAILS, UNCLEAR = "holds", "does not hold", "cannot be told"
RULE = (
    "A claim holds if the measured mean reaches it and Welch's 95% interval excludes no effect. "
    "It does not hold if the whole interval falls short of it. Otherwise it cannot be told."
)


class Verdict(NamedTuple):
    claim: str
    measured: str
    verdict: str


def samples(sweep: Sweep, policy: str, metric: str, setting: object = None) -> Floats:
    """One value for each training seed. A scripted policy gives one value, its mean."""
    rows = sweep.samples.filter(policy=policy, metric=metric)
    if setting is not None:
        rows = rows.filter(pl.first() == str(setting))
    values = rows["value"].to_numpy()
    # All policies fly the same episodes, so their luck is shared, and is no part of a difference.
    return values.mean(keepdims=True) if rows["seed"].has_nulls() else values


def difference(first: Floats, second: Floats) -> Estimate:
    """Of the means, with Welch's interval."""
    spreads = [
        (each.var(ddof=1) / len(each), len(each) - 1) for each in (first, second) if len(each) > 1
    ]
    variance = sum(share for share, _ in spreads)
    if not variance:
        return Estimate(first.mean() - second.mean(), 0.0 if spreads else math.nan)
    freedom = variance**2 / sum(share**2 / degrees for share, degrees in spreads)
    return Estimate(first.mean() - second.mean(), stdtrit(freedom, 0.975) * math.sqrt(variance))


def percent_above(first: Floats, second: Floats) -> Estimate:
    """The difference as a share of the second's mean."""
    base = abs(second.mean()) or math.nan
    return Estimate(*(100 * value / base for value in difference(first, second)))


def judge(effect: Estimate, claimed: float = 0) -> str:
    """`effect` is positive in the claimed direction, and `claimed` is the claimed size."""
    if effect.mean + effect.ci95 < claimed:
        return FAILS
    is_real = effect.mean - effect.ci95 > min(claimed, 0)
    return HOLDS if is_real and effect.mean >= claimed else UNCLEAR


def judge_all(verdicts: list[str]) -> str:
    return FAILS if FAILS in verdicts else UNCLEAR if UNCLEAR in verdicts else HOLDS


def negated(effect: Estimate) -> Estimate:
    return Estimate(-effect.mean, effect.ci95)


def spelled(effect: Estimate, unit: str = "", decimals: int = 1) -> str:
    return f"{effect.mean:+.{decimals}f} ± {effect.ci95:.{decimals}f}{unit}"
