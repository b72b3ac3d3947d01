"""SUMO's processes: coexistence, failure and clean-up."""

import contextlib
import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import gymnasium as gym
import numpy as np
import psutil
import pytest

import cosim
from cosim.mobility.sumo import over_socket
from cosim.mobility.sumo.install import binary, import_libsumo, own_words
from cosim.scenario.loading import BUILTIN_FOLDER
from helpers import eventually, is_running, make, rollout, wander

CITY = BUILTIN_FOLDER / "city" / "city.sumocfg"


@pytest.fixture(params=["worker", "traci"])
def remote(request):
    """An environment whose SUMO is in another process."""
    backend = "traci" if request.param == "traci" else "libsumo"
    with make() as first, make(traffic={"backend": backend, "timeout_s": 5}) as env:
        first.reset()
        yield env


def sumo_of(env):
    return psutil.Process(env.simulation.nodes.traffic.bridges[0].backend.child.process.pid)


@pytest.mark.parametrize("mission", ["aoi", "wireless-power"])
@pytest.mark.parametrize(
    ("scenario", "tracked"),
    [("z-road", 5), ("z-road", ["other.3", "target.0"]), ("city", 8), ("city", "all")],
)
@pytest.mark.slow(but="5-aoi|all-wireless")
def test_libsumo_socket_and_replay_agree_exactly(z_trace, city_trace, mission, scenario, tracked):
    trace = z_trace if scenario == "z-road" else city_trace
    settings = {"mission": mission, "traffic__tracked": tracked}
    if tracked == "all":
        settings["duration_s"] = 100
    with (
        make(scenario, **settings) as live,
        make(scenario, **settings) as worker,
        make(scenario, traffic__backend="traci", **settings) as socket,
    ):
        for seed in (12, 11):
            replayed = rollout(make(scenario, trace, **settings), seed)
            for env in (live, worker, socket):
                assert (rollout(env, seed) == replayed).all()


def test_positions_match_sumos_own_fcd_output(tmp_path):
    options = [
        "--seed",
        "7",
        "--end",
        "260",
        "--precision",
        "6",
        "--fcd-output",
        tmp_path / "f.xml",
    ]
    subprocess.run([binary("sumo"), "-c", CITY, *options], check=True, capture_output=True)
    expected = {
        float(step.get("time")): {v.get("id"): (float(v.get("x")), float(v.get("y"))) for v in step}
        for step in ElementTree.parse(tmp_path / "f.xml").getroot()
    }
    with make("city", traffic__tracked="all", devices=None) as env:
        env.reset(seed=7)
        for slot in range(100):
            frame = expected[150 + slot - 1]  # FCD stamps a state with its step's start
            ids = env.simulation.nodes.traffic.tracked_ids(0)
            assert set(filter(None, ids)) == frame.keys()
            for name, node in zip(ids, env.simulation.world.nodes[0], strict=True):
                assert not name or (node["x_m"], node["y_m"]) == pytest.approx(
                    frame[name], abs=1e-6
                )
            env.step(np.zeros(2))


def test_live_environments_do_not_touch_each_other():
    cases = [("z-road", 1), ("city", 2), ("z-road", 3)]
    with contextlib.ExitStack() as stack:
        envs = [stack.enter_context(make(name)) for name, _ in cases]
        rows = [[env.reset(seed=seed)[0]] for env, (_, seed) in zip(envs, cases, strict=True)]
        for action in wander(0, 100):
            for env, own in zip(envs, rows, strict=True):
                own.append(env.step(action)[0])
    for (name, seed), own in zip(cases, rows, strict=True):
        with make(name) as env:
            assert (rollout(env, seed, wander(0, 100))[:, :-2] == own).all()


def test_the_users_own_libsumo_is_left_alone():
    libsumo = import_libsumo()
    libsumo.start(["sumo", "-c", str(CITY), "--no-step-log"])
    try:
        libsumo.simulationStep(30)
        cosim.run("z-road", episodes=1)
        assert libsumo.simulation.getTime() == 30
    finally:
        libsumo.close()


def test_a_libsumo_started_over_ours_is_noticed_and_survives():
    libsumo = import_libsumo()
    with make() as env:
        expected = rollout(env, 0)
        env.reset(seed=0)
        libsumo.start(["sumo", "-c", str(CITY), "--no-step-log"])
        try:
            with pytest.raises(cosim.SumoError, match="other code"):
                env.step(np.zeros(2))
            assert (rollout(env, 0) == expected).all()
            assert libsumo.simulation.getTime() == 0
        finally:
            libsumo.close()


def test_the_default_opens_no_port():
    with make() as first, make() as second:
        first.reset(), second.reset()
        for process in (psutil.Process(), sumo_of(second)):
            assert not [c for c in process.net_connections() if c.status == psutil.CONN_LISTEN]


@pytest.mark.parametrize(("fault", "message"), [("kill", "status -9"), ("suspend", "not answer")])
@pytest.mark.slow(but="kill")
def test_a_dead_or_hung_sumo_raises_once_and_the_next_reset_works(remote, fault, message):
    expected = rollout(remote, 4, wander(0, 30))
    sumo = sumo_of(remote)
    getattr(sumo, fault)()
    with pytest.raises(cosim.SumoError, match=message):
        remote.step(np.zeros(2))
    assert not sumo.is_running()
    with pytest.raises(cosim.CosimError, match="reset"):
        remote.step(np.zeros(2))
    assert (rollout(remote, 4, wander(0, 30)) == expected).all()


def test_a_sumo_that_died_between_episodes_is_replaced(remote):
    expected = rollout(remote, 4, wander(0, 30))
    sumo_of(remote).kill()
    assert (rollout(remote, 4, wander(0, 30)) == expected).all()


def test_close_leaves_no_process_and_no_folder(remote):
    remote.reset()
    sumo = sumo_of(remote)
    scratch = Path(sumo.open_files()[0].path).parent
    assert scratch.name.startswith("cosim-")
    remote.close()
    assert not sumo.is_running()
    assert not scratch.exists()


def test_no_sumo_outlives_a_killed_parent(tmp_path):
    program = """if True:
        import cosim, gymnasium as gym, sys
        envs = [gym.make("cosim/UAV-v0", overrides={"traffic.backend": backend})
                for backend in ("libsumo", "libsumo", "traci")]
        for env in envs:
            env.reset()
        print(flush=True)
        sys.stdin.read()
    """
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", program], env=environment, **pipes) as parent:
        parent.stdout.readline()
        children = psutil.Process(parent.pid).children(recursive=True)
        sumos = [child for child in children if "-I" not in child.cmdline()]
        assert len(sumos) == 2
        for sumo in sumos:
            sumo.suspend()  # as deaf as one in a long step
        parent.kill()
    assert eventually(lambda: not any(map(is_running, children)))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_forked_workers_leave_the_parents_sumo_alone():
    with make() as env:
        expected = rollout(env, 5, np.ones((20, 2)))[:, :-2]
        env.reset(seed=5)
        forked = gym.make_vec("cosim/UAV-v0", 2, "async", vector_kwargs={"context": "fork"})
        with contextlib.closing(forked):
            forked.reset(seed=4)
            for slot in range(20):
                assert (forked.step(np.ones((2, 2)))[0][1] == expected[slot + 1]).all()
        assert (env.step(np.ones(2))[0] == expected[1]).all()


def test_someone_elses_sumo_on_our_port_is_noticed(monkeypatch):
    port = over_socket.getFreeSocketPort()
    command = [binary("sumo"), "-c", CITY, "--remote-port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as other:
        try:
            assert eventually(lambda: psutil.Process(other.pid).net_connections())
            monkeypatch.setattr(over_socket, "getFreeSocketPort", lambda: port)
            with (
                make(traffic__backend="traci") as env,
                pytest.raises(cosim.SumoError, match="port"),
            ):
                env.reset()
        finally:
            other.kill()


def test_huge_seeds_work_and_differ():
    with make("city") as env:
        firsts = {env.reset(seed=seed)[0].tobytes() for seed in (0, 2**31, 2**32, 2**64 - 1)}
    assert len(firsts) == 4


def test_a_foreign_sumo_home_is_ignored(monkeypatch, tmp_path, z_trace):
    monkeypatch.setenv("SUMO_HOME", str(tmp_path))
    with make(traffic__backend="traci") as env:
        assert (rollout(env, 10) == rollout(make("z-road", z_trace), 10)).all()
        assert sumo_of(env).environ()["SUMO_HOME"] != str(tmp_path)


def test_missing_system_libraries_are_named():
    log = "sumo: error while loading shared libraries: libGL.so.1: cannot open shared object file"
    assert "apt-get install libgl1" in own_words(log)
