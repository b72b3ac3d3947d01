"""Pareto fronts: points [policy, metric] of a mission's trade-off."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike


def trade_off(mission: Any) -> list[str]:
    """Return the names of the metrics that a mission trades against each other."""
    return list(mission.trade_off or [*(each.name for each in mission.metrics[:1]), "energy_j"])


def beyond_the_worst(means: ArrayLike, is_maximised: bool) -> float:
    """Return a reference value that is 10% worse than the worst mean."""
    sign = 1 if is_maximised else -1
    worst = sign * np.nanmin(sign * np.asarray(means))
    return float(f"{worst - sign * 0.1 * abs(worst):.3g}")


def hypervolume(points: ArrayLike, reference: ArrayLike, are_maximised: Sequence[bool]) -> float:
    """Return the volume that the points dominate, up to the reference point."""
    import moocore  # slow to import

    return float(moocore.hypervolume(points, ref=reference, maximise=are_maximised))
