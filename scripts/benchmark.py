"""Speed ratios against what a user could get elsewhere, side by side in one run.

Usage: python scripts/benchmark.py [SECTION ...]

Both sides of a ratio take turns, and each is credited with its median round.
"""

import importlib
import os
import sys

ON_ONE_CORE = [
    "stepping",
    "realistic",
    "missions",
    "own_missions",
    "startup",
    "fleets",
    "large_city",
    "growth",
    "traces",
    "readers",
    "updates",
    "devices",
    "fronts",
]
SECTIONS = ["cores", "against_sbx", "viewer", "endurance", *ON_ONE_CORE]


def main() -> None:
    chosen = sys.argv[1:] or SECTIONS
    if not set(chosen) <= set(SECTIONS):
        sys.exit(f"Choose from: {', '.join(SECTIONS)}")
    for section in sorted(chosen, key=SECTIONS.index):
        if section in ON_ONE_CORE and hasattr(os, "sched_setaffinity"):
            os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
        importlib.import_module(f"benchmarks.{section}").main()


if __name__ == "__main__":
    main()
