"""A claim, what we measured, and the verdict."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from cosim.experiments.sweeps.sweeping import Sweep
from cosim.support.statistics import Estimate, LopsidedEstimate, Measured, ratio

HOLDS, FAILS, UNCLEAR = "holds", "does not hold", "cannot be told"
RULE = (
    "A claim holds if the measured mean reaches it and its 95% interval excludes no effect. "
    "It does not hold if the whole interval falls short of it. Otherwise it cannot be told."
)

type Effect = Estimate | LopsidedEstimate


class Verdict(NamedTuple):
    """A paper's claim, the measured effect as text, and whether the claim holds."""

    claim: str
    measured: str
    verdict: str


def measured(sweep: Sweep, policy: str, metric: str, setting: object = None) -> Measured:
    """A policy's results, at one value of the sweep's first setting if it has any."""
    return next(
        row.measured[metric]
        for row in sweep.rows
        if row.labels["policy"] == policy
        and (setting is None or next(iter(row.labels.values())) == str(setting))
    )


def percent_above(first: Measured, second: Measured) -> LopsidedEstimate:
    """By how much the first mean exceeds the second, with Fieller's interval."""
    return LopsidedEstimate(*(100 * (value - 1) for value in ratio(first, second)))


def judge(effect: Effect, claimed: float = 0) -> str:
    """Return whether a claim holds, fails or is unclear, as `RULE` describes.

    `effect` is positive in the claimed direction, and `claimed` is the claimed size.
    """
    if effect.high < claimed:
        return FAILS
    return HOLDS if effect.low > min(claimed, 0) and effect.mean >= claimed else UNCLEAR


def judge_any(effects: Iterable[Effect], claimed: float) -> str:
    """Judge a claim that any one of these effects would bear out."""
    verdicts = [judge(effect, claimed) for effect in effects]
    return HOLDS if HOLDS in verdicts else UNCLEAR if UNCLEAR in verdicts else FAILS


def judge_all(effects: Iterable[Effect], claimed: float = 0) -> str:
    """Judge a claim of each effect: one that fails decides, then one that is unclear."""
    verdicts = [judge(effect, claimed) for effect in effects]
    return FAILS if FAILS in verdicts else UNCLEAR if UNCLEAR in verdicts else HOLDS


def negated(effect: Effect) -> LopsidedEstimate:
    """Return the effect and its interval with the opposite sign."""
    return LopsidedEstimate(-effect.mean, -effect.high, -effect.low)


def spelled(effect: Effect) -> str:
    """A difference with its half-width, or a change in percent with the ends of its interval."""
    if isinstance(effect, Estimate):
        return f"{effect.mean:+.3f} ± {effect.ci95:.3f}"
    high = "any" if math.isinf(effect.high) else f"{effect.high:+.1f}"
    return f"{effect.mean:+.1f}% ({effect.low:+.1f} to {high})"
