"""Things that go wrong around a run. Each must end clearly, and leave nothing behind."""

import os
import resource
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import psutil
import pytest
from safetensors.numpy import load_file

import cosim
from cosim.experiments.training import traffic as training_traffic
from helpers import (
    cli,
    cli_json,
    eventually,
    is_running,
    litter,
    make,
    snapshot,
    sumo_workers,
)

COSIM = [sys.executable, "-m", "cosim.cli"]
TINY_RUN = ["train", "iot-field", "--agent", "sac", "--set", "duration_s=20", "--out", "run"]


def start(place, *arguments):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*COSIM, *map(str, arguments)], **pipes, **place)


@pytest.fixture
def sumos():
    """Lists the workers that have started since the test did."""
    earlier = sumo_workers()
    return lambda: [worker for worker in sumo_workers() if worker not in earlier]


def once(action):
    pending = [action]
    return lambda share: pending and pending.pop()(share)


def live_training(folder, envs, on_progress):
    overrides = {"duration_s": 150, "traffic.timeout_s": 4, "agent.envs": envs}
    return cosim.train(
        "z-road",
        "sac",
        folder,
        steps=600,
        live=True,
        evaluate=False,
        overrides=overrides | {"agent.random_steps": 100, "agent.steps_per_update": 1},
        progress=lambda phase: on_progress if phase == "training" else lambda _: None,
    )


@pytest.mark.parametrize(("fault", "envs"), [("kill", 1), ("suspend", 2)])
@pytest.mark.slow(but="kill")
def test_live_training_restarts_sumo_and_ends_as_if_nothing_had_happened(
    tmp_path, monkeypatch, caplog, sumos, fault, envs
):
    monkeypatch.setattr(training_traffic, "_MOST_EPISODES", 8)
    victims = []

    def strike(_):
        victims.append(sumos()[-1])
        getattr(victims[0], fault)()

    live_training(tmp_path / "calm", envs, lambda _: None)
    live_training(tmp_path / "struck", envs, once(strike))
    calm, struck = (load_file(tmp_path / run / "best.safetensors") for run in ("calm", "struck"))
    assert all((calm[name] == struck[name]).all() for name in calm)
    assert caplog.text.count("Restarting it.") == 1
    assert not is_running(victims[0])
    assert not sumos()


def test_a_second_ctrl_c_does_not_wait_for_a_hung_sumo(sumos, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(training_traffic, "_MOST_EPISODES", 8)

    def hang_and_press_twice(_):
        sumos()[0].suspend()
        for delay_s in (0.5, 1):
            threading.Timer(delay_s, os.kill, (os.getpid(), signal.SIGINT)).start()

    with pytest.raises(KeyboardInterrupt, match="last checkpoint"):
        live_training(tmp_path, 1, once(hang_and_press_twice))
    assert "Restarting" not in caplog.text
    assert not sumos()


@pytest.mark.slow
def test_a_sumo_that_fails_every_time_ends_the_training(sumos, tmp_path, caplog):
    def crash(sumo, simulation, env):
        if simulation.world.slot[0] == 3 and env == 0:
            simulation.nodes.traffic.bridges[0].backend.child.process.kill()

    overrides = {"duration_s": 150, "models.on_slot": crash}
    with pytest.raises(cosim.SumoError, match="status -9"):
        cosim.train("z-road", "sac", tmp_path / "run", steps=100, live=True, overrides=overrides)
    assert caplog.text.count("Restarting it.") == 3
    assert not sumos()


@pytest.mark.slow
def test_a_trainer_killed_while_it_writes_a_checkpoint_keeps_the_last_one(place):
    program = """if True:
        import os, pathlib
        from cosim.cli import main
        def die_halfway(path, content):
            with path.open("wb") as file:
                file.write(content[: len(content) // 2])
            os.kill(os.getpid(), 9)
        write = pathlib.Path.write_bytes
        pathlib.Path.write_bytes = lambda path, content: (
            die_halfway if path.suffix == ".safetensors" else write)(path, content)
        main()
    """
    run = place["cwd"] / "run"
    cli_json(*TINY_RUN, "--steps", 2048, **place)
    before = (run / "latest.safetensors").read_bytes()
    more = [*TINY_RUN, "--steps", "4096", "--resume"]
    assert subprocess.run([sys.executable, "-c", program, *more], **place).returncode == -9
    assert litter(place)
    assert (run / "latest.safetensors").read_bytes() == before
    assert cli_json(*more, **place)["steps"] == 4096
    assert not litter(place)


@pytest.mark.slow
def test_the_next_command_clears_what_a_killed_one_left_and_no_more(place):
    scratch = Path(place["env"]["TMPDIR"])
    endless = ["run", "z-road", "--episodes", 100_000, "--set", "traffic.backend=traci"]
    with start(place, *endless, "--out", "flight") as killed, start(place, *endless) as alive:
        assert eventually(lambda: len(list(scratch.glob("cosim-*/sumo.log"))) == 2)
        killed.kill(), killed.wait()
        (scratch / "cosim-mine").mkdir()
        cli_json("run", "z-road", "--episodes", 1, "--out", "flight", **place)
        assert len(list(scratch.glob("cosim-*/sumo.log"))) == 1
        alive.terminate()
    assert litter(place) == [scratch / "cosim-mine"]


@pytest.mark.parametrize(
    "command",
    [
        ["record", "z-road", "--episodes", 3, "--out", "t.parquet", "--overwrite"],
        ["run", "iot-field", "--episodes", 1, "--out", "flight", "--overwrite"],
        ["trace", "export", "t.parquet", "--out", "t.xml", "--overwrite"],
        ["view", "flight", "--out", "page.html", "--overwrite"],
        [*TINY_RUN, "--steps", 1024, "--resume"],
    ],
    ids=lambda command: command[0],
)
def test_a_full_disk_is_named_and_costs_no_file(place, z_trace, command):
    """A limit on the size of files makes writes fail as a full disk does."""
    work = place["cwd"]
    shutil.copy(z_trace, work / "t.parquet")
    cosim.run("iot-field", "planner", episodes=1, out=work / "flight")
    (work / "t.xml").write_text("kept"), (work / "page.html").write_text("kept")
    if command[0] == "train":
        cosim.train("iot-field", "sac", work / "run", steps=128, overrides={"duration_s": 20})
    before = snapshot(work)

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    done = cli(*command, preexec_fn=fill_the_disk, **place)
    assert done.returncode in (1, 2)
    assert done.stderr.startswith("error: ")
    assert "File too large" in done.stderr
    assert done.stderr.count("\n") == 1
    named = done.stderr.split(": ")[1]
    assert (work / named).resolve().is_relative_to(work / command[command.index("--out") + 1])
    assert not any(hidden in done.stderr for hidden in (".partial", ".staged", "cosim-"))
    after = snapshot(work)
    assert {path.name for path in before if before[path] != after.get(path)} <= {"settings.json"}
    assert not litter(place)


@pytest.mark.slow
def test_two_processes_fill_one_cache(place, own_cache, own_city):
    (own_city / "city.rou.xml").unlink()
    command = ["run", own_city / "city.net.xml", "--episodes", 1, "--policy", "centroid", "--json"]
    for kernel in own_cache.glob("kernels/*/*aoi*"):
        kernel.unlink()
    with start(place, *command) as first, start(place, *command) as second:
        outputs = first.communicate(), second.communicate()
    assert outputs[0] == outputs[1] == (cli(*command, **place).stdout, "")
    assert len(list(own_cache.glob("demand/*.xml"))) == 1
    assert not litter(place)


@pytest.mark.slow
def test_a_home_that_cannot_be_written(place, tmp_path):
    (tmp_path / "file").touch()  # below a file, not even root can make a folder
    unset = ("COSIM_CACHE", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "MPLCONFIGDIR")
    place["env"] = {k: v for k, v in place["env"].items() if k not in unset}
    place["env"]["HOME"] = str(tmp_path / "file" / "home")
    flown = cli_json("run", "z-road", "--episodes", 1, "--out", "flight", **place)
    assert flown["episodes"] == cosim.run("z-road", episodes=1).episodes
    assert cli_json("view", "flight", "--out", "paths.png", **place)["bytes"]
    assert not litter(place)


@pytest.mark.parametrize("source", ["live", "replay", "field"])
@pytest.mark.slow
def test_memory_and_file_handles_stay_flat_over_resets(z_trace, source):
    """scripts/benchmark.py does this 10,000 times, and with more sources."""
    arguments = {"live": ["z-road"], "replay": ["z-road", z_trace], "field": ["iot-field"]}[source]
    process, readings = psutil.Process(), []
    with make(*arguments) as env:
        for resets in (100, 600 if source == "live" else 10_000):
            for seed in range(resets):
                env.reset(seed=seed)
                env.step(np.ones(2))
            readings.append((process.memory_info().data, process.num_fds()))
    assert readings[1][0] - readings[0][0] < 2e6
    assert readings[1][1] <= readings[0][1]
