"""A sweep on two workers and on one. The only section that uses a second core."""

import functools
import tempfile
from pathlib import Path

from benchmarks.startup import COSIM, run
from benchmarks.timing import report, seconds_each, times

SWEEP = "{scenario: iot-field, agents: [sac, dw-moddpg], seeds: [0, 1, 2], steps: 500000}"


def sweep(workers: int) -> int:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "sweep.yaml").write_text(SWEEP)
        files = [f"{folder}/sweep.yaml", "--out", f"{folder}/out"]
        return run(COSIM, "sweep", *files, "--workers", str(workers))


def main() -> None:
    two_s, one_s = seconds_each(
        *(functools.partial(sweep, n) for n in (2, 1)), rounds=1, warm_up=False
    )
    report("sweep rate on two workers / one", times(two_s, one_s), one_s / two_s, at_least=1.7)
