"""A claim, what we measured, and the verdict."""

import operator
from collections.abc import Iterable
from typing import NamedTuple

from cosim.experiments.sweeps.sweeping import Sweep
from cosim.support.bootstrap import paired_effect
from cosim.support.statistics import Measured

HOLDS, FAILS = "holds", "does not hold"
TOO_SMALL, UNCLEAR = "no real difference", "cannot be told"

# The smallest effects that matter. They were fixed before the runs: do not fit them to results.
LEAST_REWARD = 0.05  # per vehicle: as much as half a second of AoI costs
LEAST_PERCENT = 5
LEAST_PERCENT_OF_EPISODES = 20

RULE = (
    "Effects are between interquartile means over the seeds, with paired bootstrap intervals. "
    f"The smallest effect that matters is {LEAST_REWARD} in the reward per vehicle, "
    f"{LEAST_PERCENT_OF_EPISODES}% in the episodes to converge, and {LEAST_PERCENT}% otherwise. "
    "There is no real difference if the whole interval is smaller than that, either way. "
    "A claim does not hold if the whole interval falls short of its size, or of that smallest "
    "effect. It holds if the measured effect reaches its size and the interval excludes no effect. "
    "Otherwise it cannot be told."
)


class Effect(NamedTuple):
    """A measured effect with the ends of its interval, and the smallest size that matters."""

    value: float
    low: float
    high: float
    least: float
    unit: str = ""

    def __neg__(self) -> Effect:
        return self._replace(value=-self.value, low=-self.high, high=-self.low)

    def __str__(self) -> str:
        value, low, high = (f"{each:+.{1 if self.unit else 3}f}" for each in self[:3])
        return f"{value}{self.unit} ({low} to {high})"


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


def reward_above(first: Measured, second: Measured) -> Effect:
    """By how much the first policy's reward per vehicle exceeds the second's."""
    return Effect(*paired_effect(operator.sub, first, second), LEAST_REWARD)


def percent_above(first: Measured, second: Measured, *, least: float = LEAST_PERCENT) -> Effect:
    """By how many percent a metric of the first policy exceeds that of the second."""
    return Effect(*paired_effect(lambda a, b: 100 * (a / b - 1), first, second), least, "%")


def judge(effect: Effect, claimed: float = 0) -> str:
    """Return the verdict on a claim, as `RULE` describes.

    `effect` is positive in the claimed direction, and `claimed` is the claimed size. A negative
    size claims only that the effect is no lower than that.
    """
    if claimed < 0:
        return HOLDS if effect.low > claimed else FAILS if effect.high < claimed else UNCLEAR
    if -effect.least < effect.low and effect.high < effect.least:
        return TOO_SMALL
    if effect.high < max(claimed, effect.least):
        return FAILS
    return HOLDS if effect.low > 0 and effect.value >= claimed else UNCLEAR


def judge_any(effects: Iterable[Effect], claimed: float) -> str:
    """Judge a claim that any one of these effects would bear out."""
    verdicts = (judge(effect, claimed) for effect in effects)
    return min(verdicts, key=[HOLDS, UNCLEAR, FAILS, TOO_SMALL].index)


def judge_all(effects: Iterable[Effect], claimed: float = 0) -> str:
    """Judge a claim that needs every one of these effects."""
    verdicts = (judge(effect, claimed) for effect in effects)
    return min(verdicts, key=[FAILS, TOO_SMALL, UNCLEAR, HOLDS].index)
