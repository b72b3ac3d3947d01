"""Speed ratios against what a user could get elsewhere, side by side on one core.

Usage: python scripts/benchmark.py [SECTION ...]

Both sides of a ratio take turns, and each is credited with its median round.
"""

import importlib
import os
import sys

SECTIONS = ["stepping", "startup"]


def main() -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    for section in sys.argv[1:] or SECTIONS:
        if section not in SECTIONS:
            sys.exit(f"Choose from: {', '.join(SECTIONS)}")
        importlib.import_module(f"benchmarks.{section}").main()


if __name__ == "__main__":
    main()
