"""Things that go wrong around a run. Each must end clearly, and leave nothing behind."""

import contextlib
import os
import resource
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import polars as pl
import psutil
import pytest
from safetensors.numpy import load_file

import cosim
from cosim.experiments import training_traffic
from cosim.experiments.checkpoints import read_checkpoint
from cosim.scenario.loading import BUILTIN_FOLDER
from cosim.support.cache import cache_folder, release
from helpers import (
    cli,
    cli_json,
    eventually,
    is_running,
    make,
    snapshot,
    sumo_workers,
    write_config,
)

COSIM = [sys.executable, "-m", "cosim.cli"]
TINY_RUN = ["train", "iot-field", "--agent", "sac", "--set", "duration_s=20", "--out", "run"]


@pytest.fixture
def place(tmp_path):
    """Options that keep a command's files in work/ and its scratch folders in scratch/."""
    for name in ("work", "scratch"):
        (tmp_path / name).mkdir()
    return {"cwd": tmp_path / "work", "env": os.environ | {"TMPDIR": str(tmp_path / "scratch")}}


@pytest.fixture
def own_cache(place, tmp_path):
    """Empty but for the kernels, which would take long to compile again."""
    cosim.run("z-road", episodes=1)
    cache = tmp_path / "cache" / release()
    shutil.copytree(cache_folder() / "kernels", cache / "kernels")
    place["env"]["COSIM_CACHE"] = str(cache.parent)
    return cache


def litter(place):
    scratch = Path(place["env"]["TMPDIR"])
    return [
        *scratch.glob("cosim-*"),
        *scratch.parent.rglob(".partial-*"),
        *scratch.parent.rglob(".staged-*"),
    ]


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


def test_a_sumo_that_fails_every_time_ends_the_training(sumos, tmp_path, caplog):
    def crash(sumo, simulation, env):
        if simulation.world.slot[0] == 3 and env == 0:
            simulation.nodes.traffic.bridges[0].backend.child.process.kill()

    overrides = {"duration_s": 150, "models.on_slot": crash}
    with pytest.raises(cosim.SumoError, match="status -9"):
        cosim.train("z-road", "sac", tmp_path / "run", steps=100, live=True, overrides=overrides)
    assert caplog.text.count("Restarting it.") == 3
    assert not sumos()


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
    assert ".partial" not in done.stderr
    assert ".staged" not in done.stderr
    after = snapshot(work)
    assert {path.name for path in before if before[path] != after.get(path)} <= {"settings.json"}
    assert not litter(place)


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


def test_a_damaged_cache_is_made_again(place, own_cache, own_city, z_trace):
    (own_city / "city.rou.xml").unlink()
    table = cosim.export_trace(z_trace, own_city / "t.csv")
    commands = [["run", own_city / "city.net.xml", "--episodes", 1], ["trace", "info", table]]
    expected = [cli_json(*command, **place) for command in commands]
    entries = [path for path in own_cache.rglob("*") if path.is_file() and path.stat().st_size]
    damaged = [p for p in entries if "kernels" not in p.parts or "simulation" in p.name]
    for index, path in enumerate(sorted(damaged)):
        content = bytearray(path.read_bytes())
        content[len(content) // 2] ^= 1
        path.write_bytes(content[: len(content) // 3] if index % 3 == 0 else content)
    assert [cli_json(*command, **place) for command in commands] == expected


def damaged_copies(source, copy, count):
    content, random = source.read_bytes(), np.random.default_rng(0)
    for place in random.integers(len(content), size=count).tolist():
        changed = bytearray(content)
        changed[place] ^= 1 << random.integers(8)
        copy.write_bytes(changed)
        yield
    for length in (0, 7, len(content) // 2, len(content) - 1):
        copy.write_bytes(content[:length])
        yield


def test_a_damaged_trace_is_refused_and_never_flown_otherwise(tmp_path):
    trace = cosim.record("city", tmp_path / "t.parquet", episodes=2, overrides={"duration_s": 20})
    expected, refusals = cosim.run(trace).episodes, []
    for _ in damaged_copies(trace, tmp_path / "bad.parquet", 200):
        try:
            assert cosim.run(tmp_path / "bad.parquet").episodes == expected
        except cosim.InputError as error:
            refusals.append(str(error))
    assert len(refusals) > 150
    assert [text for text in refusals if "bad.parquet" not in text] == []


def test_no_command_passes_on_a_trace_with_a_changed_number(z_trace, tmp_path):
    bad, metadata = tmp_path / "bad.parquet", pl.read_parquet_metadata(z_trace)
    kept = {key: value for key, value in metadata.items() if key.startswith("cosim")}
    pl.read_parquet(z_trace).with_columns(pl.col("x_m") + 1).write_parquet(bad, metadata=kept)
    for use in (cosim.import_trace, cosim.export_trace, lambda path, _: cosim.trace_info(path)):
        with pytest.raises(cosim.InputError, match="checksum"):
            use(bad, tmp_path / "out.csv")
    assert not (tmp_path / "out.csv").exists()


def test_a_damaged_checkpoint_is_refused_and_never_flown_otherwise(tmp_path):
    overrides = {"duration_s": 5, "agent.hidden": [4]}
    run = cosim.train("iot-field", "sac", tmp_path / "run", steps=64, overrides=overrides).folder
    expected, refused = read_checkpoint(run / "best.safetensors"), 0
    for _ in damaged_copies(run / "best.safetensors", tmp_path / "bad", 300):
        with contextlib.suppress(cosim.InputError):
            refused += 1
            header, policy = read_checkpoint(tmp_path / "bad")
            refused -= 1
            assert header == expected.header
            np.testing.assert_equal(policy.arrays, expected.policy.arrays)
    assert refused > 280

    state = bytearray((run / "latest.safetensors").read_bytes())
    state[-1] ^= 1
    (run / "latest.safetensors").write_bytes(state)
    with pytest.raises(cosim.InputError, match=r"latest\.safetensors: damaged"):
        cosim.train("iot-field", "sac", run, steps=128, resume=True)


def test_an_edit_shows_even_if_it_keeps_the_size_and_the_time_of_the_file(own_city):
    def edit(path, old, new):
        status = path.stat()
        path.write_text(path.read_text().replace(old, new))
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
        assert path.stat().st_size == status.st_size

    config, table = write_config(own_city), own_city / "t.csv"
    blocks = Path(shutil.copy(BUILTIN_FOLDER / "city" / "city.poly.xml", own_city))
    pl.DataFrame({"time": range(50), "id": "a", "x": range(0, 500, 10), "y": 700}).write_csv(table)
    overrides = {"radio.channel": "buildings", "duration_s": 30}

    def flown():
        live = cosim.run(config, episodes=1, overrides=overrides)
        return live.chosen["traffic.warmup_s"], live.episodes, cosim.run(table).chosen["area_m"]

    first = flown()
    edit(blocks, 'height="1', 'height="9')
    second = flown()
    edit(own_city / "city.rou.xml", 'begin="0" end="86400"', 'begin="90" end="8640"')
    edit(table, "700", "900")
    third = flown()
    assert first[1] != second[1]
    assert second[0] != third[0]
    assert second[2] != third[2]


def test_a_home_that_cannot_be_written(place, tmp_path):
    (tmp_path / "file").touch()  # below a file, not even root can make a folder
    unset = ("COSIM_CACHE", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "MPLCONFIGDIR")
    place["env"] = {k: v for k, v in place["env"].items() if k not in unset}
    place["env"]["HOME"] = str(tmp_path / "file" / "home")
    flown = cli_json("run", "z-road", "--episodes", 1, "--out", "flight", **place)
    assert flown["episodes"] == cosim.run("z-road", episodes=1).episodes
    assert cli_json("view", "flight", "--out", "paths.png", **place)["bytes"]
    assert not litter(place)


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
    assert "Traceback" not in done.stderr
    assert not litter(place)
    assert not list(work.glob("out*"))
    assert eventually(lambda: not list(processes_in(work.parent)))


def processes_in(folder):
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error):
            if Path(process.cwd()).is_relative_to(folder) and is_running(process):
                yield process


@pytest.mark.parametrize("source", ["live", "replay", "field"])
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
