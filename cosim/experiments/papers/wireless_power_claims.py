"""What the wireless-power paper claims."""

import operator
from collections.abc import Iterator, Mapping
from pathlib import Path

import polars as pl

from cosim.experiments.papers import claims
from cosim.experiments.papers.claims import Effect, Verdict, judge, judge_all, judge_any
from cosim.experiments.sweeps.sweeping import Sweep
from cosim.viz import figures

RADII_M = (10, 20, 30)
RATE, HARVEST, POWER = "sum_rate_mbps", "harvested_uj", "mean_power_w"
_LEARNERS = ("dw-moddpg", "equal", "joint", "dc", "eh", "ec")
_COMPARABLE_POWER_PERCENT = 1


def verdicts(sweeps: Mapping[str, Sweep]) -> Iterator[Verdict]:
    """Judge each claim of the wireless-power paper by the results of its sweeps."""

    def above(first: str, second: str, metric: str, radius_m: int) -> Effect:
        both = (claims.measured(sweeps["weights"], x, metric, radius_m) for x in (first, second))
        return claims.percent_above(*both)

    def lead_over(rival: str, metric: str) -> list[Effect]:
        return [above("dw-moddpg", rival, metric, radius_m) for radius_m in RADII_M]

    def by_radius(changes: list[Effect]) -> str:
        pairs = zip(RADII_M, changes, strict=True)
        return "; ".join(f"{radius_m} m: {change}" for radius_m, change in pairs)

    for rival, name in [("joint", "weights (1, 1, 1)"), ("equal", "weights (1/3, 1/3, 1/3)")]:
        for metric, what, claimed in [(HARVEST, "harvested energy", 13.8), (RATE, "sum rate", 5.4)]:
            claim, changes = f"Up to {claimed}% more {what} than {name}", lead_over(rival, metric)
            yield Verdict(claim, by_radius(changes), judge_any(changes, claimed))
        changes = lead_over(rival, POWER)
        verdict = judge_all(map(operator.neg, changes), -_COMPARABLE_POWER_PERCENT)
        yield Verdict(f"No more power than {name}, within 1%", by_radius(changes), verdict)

    for benchmark in ("max-speed", "max-endurance"):
        change = above("dw-moddpg", benchmark, RATE, 10)
        yield Verdict(f"More sum rate than {benchmark} at 10 m", str(change), judge(change))
        claim = f"More harvested energy than {benchmark} at every radius"
        changes = lead_over(benchmark, HARVEST)
        yield Verdict(claim, by_radius(changes), judge_all(changes))

    for policy, metric, what in [
        ("dc", RATE, "highest sum rate"),
        ("eh", HARVEST, "most harvested energy"),
        ("ec", POWER, "least power"),
    ]:
        sign = operator.neg if metric == POWER else lambda change: change
        rivals = [name for name in _LEARNERS if name != policy]
        leads = [
            [above(policy, rival, metric, radius_m) for rival in rivals] for radius_m in RADII_M
        ]
        narrowest = [min(row, key=lambda change: sign(change).low) for row in leads]
        verdict = judge_all(sign(change) for row in leads for change in row)
        claim = f"The {policy.upper()} weights give the {what} (its least certain lead)"
        yield Verdict(claim, by_radius(narrowest), verdict)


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
    radii = figures.against_setting(weights.table, "Collection radius (m)", metrics)
    figures.save_both(radii, folder / "radii")
    figures.save_both(figures.learning_curves(at_10_m, metrics), folder / "training")
    return {}
