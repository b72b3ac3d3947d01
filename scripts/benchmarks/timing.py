"""Timing and reporting."""

import statistics
import time
from collections.abc import Callable
from typing import Any


def seconds_each(*jobs: Callable[[], int], rounds: int = 7, warm_up: bool = True) -> list[float]:
    """Each job returns how many units it did. Gives the median seconds per unit of each job."""
    samples: list[list[float]] = [[] for _ in jobs]
    for _ in range(warm_up + rounds):
        for job, own in zip(jobs, samples, strict=True):
            start = time.perf_counter()
            units = job()
            own.append((time.perf_counter() - start) / units)
    return [statistics.median(own[warm_up:]) for own in samples]


def report(
    what: str,
    detail: str,
    ratio: float,
    at_least: float | None = None,
    at_most: float | None = None,
) -> None:
    is_met = ratio >= at_least if at_least else at_most is None or ratio <= at_most
    target = f"target >= {at_least:g}" if at_least else f"target <= {at_most:g}" if at_most else ""
    verdict = "" if is_met else " MISSED"
    print(f"{what:<62}{ratio:>8.2f}x  {target + verdict:<22}{detail}", flush=True)


def rates(ours_s: float, theirs_s: float, unit: str = "steps") -> str:
    return f"{1 / ours_s:,.0f} and {1 / theirs_s:,.0f} {unit}/s"


def times(ours_s: float, theirs_s: float) -> str:
    if min(ours_s, theirs_s) > 1:
        return f"{ours_s:.1f} and {theirs_s:.1f} s"
    return f"{ours_s * 1e3:,.2f} and {theirs_s * 1e3:,.2f} ms"


def update(agent: Any, count: int) -> int:
    """Take this many updates of one of our off-policy agents, as in training."""
    from cosim_agents.training import one_thread

    with one_thread():
        for _ in range(count):
            agent.update(agent.replay.sample(agent.settings.batch_size, agent.draws))
            agent.finish_update()
    return count
