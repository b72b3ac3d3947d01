"""What this process may use of its machine."""

import os

_WORTH_A_CHILD_S = 2.5


def usable_cores() -> int:
    """Return how many CPU cores this process may use. OMP_NUM_THREADS limits the number."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    limit = os.environ.get("OMP_NUM_THREADS", "")
    if cores and limit.isdecimal():
        cores = min(cores, int(limit))
    return cores or 1


def processes_worth_starting(seconds_each: float, jobs: int) -> int:
    """Return how many processes should share these jobs. Each takes about a second to start."""
    return min(usable_cores(), jobs) if seconds_each * (jobs - 1) > _WORTH_A_CHILD_S else 1
