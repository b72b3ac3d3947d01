"""Ctrl-C, in every command."""

import contextlib
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

import cosim
from cosim.scenario.loading import BUILTIN_FOLDER
from helpers import (
    eventually,
    is_running,
    litter,
)

INTERRUPTED = {
    "demo": [],
    "list": [],
    "doctor": [],
    "run": ["z-road", "--episodes", 10_000, "--out", "out"],
    "record": ["z-road", "--episodes", 10_000, "--out", "out"],
    "compare": ["z-road", "--policy", "hover", "--policy", "lookahead", "--episodes", 10_000],
    "train": ["z-road", "--agent", "sac", "--live", "--out", "run"],
    "new": ["out", "--from", BUILTIN_FOLDER / "city" / "city.net.xml"],
    "view": ["flight", "--out", "out.gif"],
    "sweep": ["sweep.yaml"],
    "reproduce": ["aoi"],
    "trace info": ["t.csv"],
    "trace import": ["t.csv", "--out", "out"],
    "trace export": ["t.csv", "--out", "out.xml"],
}

# The command interrupts itself, as a terminal would its whole group, once it has reached its work.
PRESS_CTRL_C = """if True:
    import os, signal, sys, threading
    from cosim.cli import main
    trigger, delay_s = sys.argv.pop(1), float(sys.argv.pop(1))
    armed = [threading.Timer(delay_s, os.killpg, (0, signal.SIGINT))]
    def watch(event, arguments):
        is_telling = event in ("open", "import", "subprocess.Popen")
        if armed and is_telling and trigger in str(arguments[:2]):
            armed.pop().start()
    sys.addaudithook(watch)
    main()
"""
TRIGGERS = {
    "list": ("numba", 0),
    "doctor": ("libsumo", 0),
    "record": ("sumo.worker", 1),
    "compare": ("sumo.worker", 0.1),
    "sweep": ("experiments.sweeps', '", 0.5),
    "reproduce": ("experiments.sweeps', '", 0.5),
    "new": ("randomTrips", 0.1),
    "view": ("viz.replay", 0.05),
    "trace info": (".partial", 0),
    "trace import": (".partial", 0),
    "trace export": ("-out.xml", 0),
    "train": ("libsumo", 0.5),
}


@pytest.mark.parametrize("command", INTERRUPTED)
@pytest.mark.slow(but="run|train|view|compare")
def test_ctrl_c_ends_every_command_tidily(place, own_cache, own_city, z_trace, command):
    work, arguments = place["cwd"], INTERRUPTED[command]
    if command == "view":
        cosim.run(z_trace, episodes=1, out=work / "flight")
    elif command == "new":
        (own_city / "city.rou.xml").unlink()
        arguments = [*arguments[:-1], own_city / "city.net.xml"]
    cosim.export_trace(z_trace, work / "t.csv")
    (work / "sweep.yaml").write_text("{scenario: iot-field, agents: [sac]}")
    trigger = TRIGGERS.get(command, ("libsumo", 0.2))
    words = [sys.executable, "-c", PRESS_CTRL_C, *trigger, *command.split(), *arguments]
    done = subprocess.run(
        list(map(str, words)),
        capture_output=True,
        text=True,
        start_new_session=True,
        timeout=90,
        **place,
    )
    assert done.returncode == 130
    assert "\nTraceback" not in f"\n{done.stderr}"  # a panic in Rust quotes one within its line
    assert not litter(place)
    assert not list(work.glob("out*"))
    assert eventually(lambda: not list(processes_in(work.parent)))


MISHANDLING = """if True:
    import signal, sys, time, cosim
    from cosim.cli import main
    def converted(*_, **__):
        try:
            signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt:
            raise SystemError from None
    class dropped:
        def __del__(self):
            signal.raise_signal(signal.SIGINT)
    def run(*_, way=globals()[sys.argv.pop(1)], **__):
        way()
        for _ in range(100):
            time.sleep(0.1)
    cosim.run = run
    main()
"""


@pytest.mark.parametrize("way", ["converted", "dropped"])
def test_an_interrupt_that_a_library_mishandles_still_ends_the_command(way):
    words = [sys.executable, "-c", MISHANDLING, way, "run", "z-road"]
    done = subprocess.run(words, capture_output=True, text=True)
    assert (done.returncode, done.stderr.strip()) == (130, "")


def processes_in(folder):
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error):
            if Path(process.cwd()).is_relative_to(folder) and is_running(process):
                yield process
