"""What the wireless-power paper claims."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import polars as pl

from cosim.experiments.papers.claims import (
    FAILS,
    HOLDS,
    UNCLEAR,
    Verdict,
    judge,
    judge_all,
    measured,
    negated,
    percent_above,
    spelled,
)
from cosim.experiments.sweeps.sweeping import Sweep
from cosim.support.statistics import LopsidedEstimate
from cosim.viz import figures

RADII_M = (10, 20, 30)
RATE, HARVEST, POWER = "sum_rate_mbps", "harvested_uj", "mean_power_w"
_LEARNERS = ("dw-moddpg", "equal", "joint", "dc", "eh", "ec")
_COMPARABLE_POWER_PERCENT = 1


def verdicts(sweeps: Mapping[str, Sweep]) -> Iterator[Verdict]:
    """Judge each claim of the wireless-power paper by the results of its sweeps."""

    def above(first: str, second: str, metric: str, radius_m: int) -> LopsidedEstimate:
        return percent_above(
            *(measured(sweeps["weights"], name, metric, radius_m) for name in (first, second))
        )

    def by_radius(changes: list[LopsidedEstimate]) -> str:
        return "; ".join(
            f"{radius_m} m: {spelled(change)}"
            for radius_m, change in zip(RADII_M, changes, strict=True)
        )

    for rival, name in [("joint", "weights (1, 1, 1)"), ("equal", "weights (1/3, 1/3, 1/3)")]:
        for metric, what, claimed in [(HARVEST, "harvested energy", 13.8), (RATE, "sum rate", 5.4)]:
            changes = [above("dw-moddpg", rival, metric, radius_m) for radius_m in RADII_M]
            each = [judge(change, claimed) for change in changes]
            anywhere = HOLDS if HOLDS in each else UNCLEAR if UNCLEAR in each else FAILS
            yield Verdict(f"Up to {claimed}% more {what} than {name}", by_radius(changes), anywhere)
        changes = [above("dw-moddpg", rival, POWER, radius_m) for radius_m in RADII_M]
        verdict = judge_all(
            [judge(negated(change), -_COMPARABLE_POWER_PERCENT) for change in changes]
        )
        yield Verdict(f"No more power than {name}, within 1%", by_radius(changes), verdict)

    for benchmark in ("max-speed", "max-endurance"):
        change = above("dw-moddpg", benchmark, RATE, 10)
        yield Verdict(f"More sum rate than {benchmark} at 10 m", spelled(change), judge(change))
        changes = [above("dw-moddpg", benchmark, HARVEST, radius_m) for radius_m in RADII_M]
        verdict = judge_all([judge(change) for change in changes])
        yield Verdict(
            f"More harvested energy than {benchmark} at every radius", by_radius(changes), verdict
        )

    for policy, metric, what in [
        ("dc", RATE, "highest sum rate"),
        ("eh", HARVEST, "most harvested energy"),
        ("ec", POWER, "least power"),
    ]:
        sign = negated if metric == POWER else lambda change: change
        rivals = [name for name in _LEARNERS if name != policy]
        leads = [
            [above(policy, rival, metric, radius_m) for rival in rivals] for radius_m in RADII_M
        ]
        narrowest = [min(row, key=lambda change: sign(change).low) for row in leads]
        verdict = judge_all([judge(sign(change)) for row in leads for change in row])
        yield Verdict(
            f"The {policy.upper()} weights give the {what} (its least certain lead)",
            by_radius(narrowest),
            verdict,
        )


def extras(
    sweeps: Mapping[str, Sweep], folder: Path, episodes: int, seed: int
) -> dict[str, pl.DataFrame]:
    """Draws each objective against the radius, and the training at 10 m."""
    weights = sweeps["weights"]
    at_10_m = {
        name.partition(",")[0]: runs
        for name, runs in weights.histories().items()
        if name.endswith("=10")
    }
    metrics = [weights.metrics[name] for name in (RATE, HARVEST, POWER)]
    drawn = {
        "radii": figures.against_setting(weights.table, "Collection radius (m)", metrics),
        "training": figures.learning_curves(at_10_m, metrics),
    }
    for name, figure in drawn.items():
        figures.save_both(figure, folder / name)
    return {}
