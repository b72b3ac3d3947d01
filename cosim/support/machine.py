"""What this process may use of its machine."""

import os


def usable_cores() -> int:
    """OMP_NUM_THREADS limits them, as it does for NumPy and torch."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return max(min(cores or 1, int(limit)) if limit.isdecimal() else cores or 1, 1)
