import contextlib
import json
import os
import signal
import subprocess
import sys

import polars as pl
import psutil
import pytest

import cosim
from cosim.experiments.papers import claims, reproducing
from cosim.experiments.papers.reproducing import FOLDER
from cosim.experiments.sweeps import tables
from cosim.experiments.sweeps.executing import Execution
from cosim.experiments.sweeps.planning import plan_cells
from cosim.experiments.sweeps.spec import read_sweep
from cosim.experiments.training import traffic as training_traffic
from cosim.scenario.loading import BUILTIN_FOLDER
from helpers import cli, cli_json, eventually, is_running, write_config

SMALL = {"scenario": "iot-field", "set": {"duration_s": 60}, "episodes": 4, "steps": 1500}


def write_sweep(folder, **spec):
    (folder / "s.yaml").write_text(json.dumps(SMALL | spec))
    return folder / "s.yaml"


@pytest.mark.slow
def test_a_sweep_tabulates_skips_what_is_done_and_redoes_what_changed(tmp_path):
    spec = {"agents": ["sac"], "policies": ["max-speed"], "seeds": [0, 1]}
    printed = cli_json("sweep", write_sweep(tmp_path, **spec), cwd=tmp_path)
    out = tmp_path / "s-results"
    assert (printed["ran"], printed["skipped"]) == (3, 0)
    assert {path.suffix for path in out.iterdir()} == {"", ".csv", ".md", ".tex", ".png", ".pdf"}

    def power_w(policy):
        return cosim.run("iot-field", policy, episodes=4, seed=10_000, overrides=SMALL["set"]).mean[
            "mean_power_w"
        ]

    own = cosim.train(
        "iot-field", "sac", tmp_path / "run", seed=1, steps=1500, overrides=SMALL["set"]
    )
    by_seed = pl.read_csv(out / "samples.csv").filter(policy="sac", metric="mean_power_w")["value"]
    assert by_seed[1] == power_w(own.folder)
    trained, scripted = (
        pl.read_csv(out / "results.csv").filter(metric="mean_power_w").iter_rows(named=True)
    )
    assert trained["ci95"] > 0
    assert (trained["over"], scripted["over"]) == ("training seeds and 4 episodes", "episodes")
    assert scripted["mean"] == pytest.approx(power_w("max-speed"))

    changed = spec | {
        "agents": {"renamed": {"agent": "sac"}},
        "settings": {"agent.discount": [0.95]},
    }
    assert (
        cosim.sweep(write_sweep(tmp_path, **changed), out).ran == 0
    )  # the same cells, spelled otherwise
    next(out.glob("cells/*/episodes.json")).write_text("{")
    assert cosim.sweep(write_sweep(tmp_path, **spec), out).ran == 1
    keys = [{cell.key for cell in planned(tmp_path, **spec, steps=steps)} for steps in (1500, 1600)]
    assert len(keys[0] & keys[1]) == 1  # the scripted policy's


@pytest.mark.slow
def test_a_failed_cell_is_reported_and_the_others_are_kept(tmp_path):
    file = write_sweep(
        tmp_path,
        policies=["hover"],
        settings={"uav.destination_m": [None, [0, 0]]},
        set={"duration_s": 5},
    )
    done = cli("sweep", file, "--json", cwd=tmp_path)
    printed = json.loads(done.stdout)
    assert (done.returncode, len(printed["failures"])) == (1, 1)
    assert "out of reach" in printed["failures"][0]["cause"]
    assert {row["uav.destination_m"] for row in printed["table"]} == {"null"}
    assert "out of reach" in (tmp_path / "s-results" / "results.md").read_text()


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ({"agent": ["sac"]}, "Did you mean 'agents'"),
        ({"policies": ["hover"], "settings": {"slot_s": [1, 1]}}, "listed twice"),
        ({"policies": ["hover"], "reference_point": {"hover": 0}}, "Did you mean 'hovers'"),
        ({"agents": ["sac"], "also_evaluate_on": ["z-road"]}, "another mission"),
        (
            {"agents": {"a": {"agent": "sac", "set": {"slot_s": 2}}}, "settings": {"slot_s": [1]}},
            "also set",
        ),
        ({"agents": ["sca"]}, "no agent 'sca'"),
        ({"policies": ["stalest"]}, "aoi mission"),
        ({"agents": ["sac"], "seeds": [1, 1]}, "listed twice"),
        ({"agents": ["sac"], "settings": {"agent.discont": [1]}}, "discount"),
        ({"policies": ["hover"], "settings": {"uav.altitude_m": [10, -1]}}, "greater than 0"),
        (
            {"policies": ["hover"], "settings": {"models": [{"channel": "os:abort"}]}},
            "--allow-code",
        ),
        ({"policies": ["hover"], "settings": {key: list(range(100)) for key in "abc"}}, "limit"),
    ],
)
def test_mistakes_are_found_before_anything_runs(tmp_path, spec, message):
    with pytest.raises(cosim.InputError, match=message):
        cosim.sweep(write_sweep(tmp_path, **spec), tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
def test_an_edit_to_your_own_model_runs_its_cells_again(tmp_path):
    spec = write_sweep(tmp_path, policies=["hover"], set={"models.propulsion": "mine:power_w"})
    for watts in (100, 2000):
        (tmp_path / "mine.py").write_text(f"def power_w(speeds): return speeds + {watts}")
        printed = cli_json("sweep", spec, "--allow-code", cwd=tmp_path)
        means = {row["metric"]: row["mean"] for row in printed["table"]}
        assert (printed["ran"], means["mean_power_w"]) == (1, watts)


def planned(folder, **spec):
    return plan_cells(read_sweep(write_sweep(folder, **spec), False), folder, False)[0]


def test_cells_that_train_differently_have_different_keys(tmp_path):
    own_state = {
        "agent": "sac",
        "preset": "paper",
        "set": {"observation": "rich", "reward": "default"},
    }
    cells = planned(
        tmp_path, agents={"a": {"agent": "sac", "preset": "paper"}, "b": own_state}, seeds=[0]
    )
    for first, second in [("city", "highway"), ("highway", "city")]:
        cells += planned(
            tmp_path, scenario=first, also_evaluate_on=[second], agents=["sac"], seeds=[0], set={}
        )
    assert len({cell.key for cell in cells}) == 4


def test_on_a_trace_every_policy_flies_the_test_part(z_trace, tmp_path):
    spec = {"scenario": str(z_trace), "agents": ["sac"], "policies": ["hover"], "set": {}}
    cells = planned(tmp_path, **spec, episodes=1)
    assert {cell.job.scenarios[str(z_trace)]["traffic"]["split"] for cell in cells} == {"test"}
    with pytest.raises(cosim.InputError, match="holds 1 episodes"):
        planned(tmp_path, **spec, episodes=3)


def cell_processes(pid):
    with contextlib.suppress(psutil.Error):
        children = psutil.Process(pid).children(recursive=True)
        return [child for child in children if "cosim.experiments.sweeps" in child.cmdline()]
    return []


def heed_ctrl_c():
    """A job in a shell's background inherits the order to ignore it."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def test_ctrl_c_leaves_no_process_and_no_scratch(tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    command = [
        sys.executable,
        "-m",
        "cosim.cli",
        "sweep",
        write_sweep(tmp_path, agents=["sac"], steps=10**9),
    ]
    with subprocess.Popen(
        command, cwd=tmp_path, env=os.environ | {"TMPDIR": str(scratch)}, preexec_fn=heed_ctrl_c
    ) as sweep:
        cells = eventually(lambda: cell_processes(sweep.pid), 60)
        sweep.send_signal(signal.SIGINT)
        eventually(lambda: sweep.poll() is not None, 60)
        sweep.kill()
    assert (sweep.returncode, bool(cells)) == (130, True)
    assert not any(map(is_running, cells))
    assert not list(scratch.iterdir())


@pytest.mark.slow
def test_a_cluster_without_our_files_survives_a_killed_worker(own_city, tmp_path):
    write_config(own_city, net_file=own_city / "city.net.xml")
    spec = {
        "scenario": "my.sumocfg",
        "policies": ["stalest:speed_mps=20,lead_s=0", "hover"],
        "settings": {"traffic.tracked": [2, 6]},
    }
    file = write_sweep(own_city, **spec)
    local = cosim.sweep(file, tmp_path / "local")

    with contextlib.ExitStack() as stack:

        def start(*arguments):
            options = [
                "--host",
                "127.0.0.1",
                "--no-dashboard",
                "--dashboard-address",
                "127.0.0.1:0",
            ]
            command = [
                sys.executable,
                "-m",
                "dask",
                *arguments,
                *options,
                "--scheduler-file",
                tmp_path / "s.json",
            ]
            process = stack.enter_context(
                subprocess.Popen(
                    command,
                    cwd=tmp_path,
                    stderr=subprocess.DEVNULL,
                    env=os.environ | {"TMPDIR": str(tmp_path)},
                )
            )
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", "0")
        workers = [start("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
        assert eventually(
            lambda: (tmp_path / "s.json").exists() and (tmp_path / "s.json").stat().st_size, 60
        )
        address = json.loads((tmp_path / "s.json").read_text())["address"]
        command = [
            sys.executable,
            "-m",
            "cosim.cli",
            "sweep",
            file,
            "--scheduler",
            address,
            "--out",
            tmp_path / "remote",
        ]
        sweep = stack.enter_context(subprocess.Popen(command, stdout=subprocess.DEVNULL))
        stack.callback(sweep.kill)
        busy = eventually(lambda: [worker for worker in workers if cell_processes(worker.pid)], 60)
        own_city.rename(tmp_path / "out of the workers' reach")
        busy[0].kill()
        assert sweep.wait(120) == 0
    assert (tmp_path / "remote" / "results.csv").read_text() == (
        local.folder / "results.csv"
    ).read_text()


def test_hypervolume_worked_by_hand():
    points = {"a": (3, 8), "b": (1, 5), "worse than the reference": (9, 11)}
    rows = [
        ("s", name, metric, float(value), "higher" if metric == "hovers" else "lower")
        for name, point in points.items()
        for metric, value in zip(("hovers", "energy_j"), point, strict=True)
    ]
    summary = pl.DataFrame(rows, ["scenario", "policy", "metric", "mean", "better"], orient="row")
    volumes = tables.hypervolumes(summary, {"hovers": 0, "energy_j": 10})
    assert volumes["hypervolume"].to_list() == [3 * 2, 1 * 5, 0, 3 * 2 + 1 * 3]


def test_users_text_stays_text_in_every_table(tmp_path):
    table = pl.DataFrame({"a_b": ["=cmd|<b>", r"\input{x}%", "-5"]})
    tables.write_csv(tmp_path / "t.csv", table)
    assert (tmp_path / "t.csv").read_text().splitlines() == [
        "a_b",
        "'=cmd|<b>",
        r"\input{x}%",
        "-5",
    ]
    assert r"| =cmd\|\<b\> |" in tables.markdown(table)
    assert r"\textbackslash{}input\{x\}\% \\" in tables.latex(table)


@pytest.mark.parametrize(
    ("effect", "claimed", "verdict"),
    [
        ((8, 4), 0, "holds"),
        ((3, 1), 0, "no real difference"),
        ((-3, 1), 20, "no real difference"),
        ((-3, 4), 0, "does not hold"),
        ((3, 4), 0, "cannot be told"),
        ((21, 3), 20, "holds"),
        ((11, 10), 20, "cannot be told"),
        ((10, 3), 20, "does not hold"),
        ((10, 15), 20, "cannot be told"),
        ((0, 0.5), -1, "holds"),
        ((-2, 0.5), -1, "does not hold"),
    ],
)
def test_verdicts(effect, claimed, verdict):
    value, half_width = effect
    measured = claims.Effect(value, value - half_width, value + half_width, least=5)
    assert claims.judge(measured, claimed) == verdict


@pytest.mark.parametrize("paper", ["aoi", "wireless-power"])
@pytest.mark.slow(but="wireless")
def test_reproduce_judges_made_up_results(tmp_path, monkeypatch, paper):
    """Training takes too long for a test, so each cell gets results whose verdicts are known."""
    scenario = "z-road" if paper == "aoi" else "iot-field"
    metrics = cosim.run(scenario, episodes=1).mean

    def pretend(cells, store, *_):
        for cell in cells:
            factor = {"sac": 0.5, "dw-moddpg": 1.2}.get(cell.label, 1) + 0.001 * (cell.seed or 0)
            row = dict.fromkeys(metrics, 100 * factor)
            (folder := store / cell.key).mkdir(parents=True, exist_ok=True)
            (folder / "episodes.json").write_text(json.dumps({scenario: [row, row]}))
            details = {"traffic": [0, 1], "parameters": {}, "notes": []}
            (folder / "details.json").write_text(json.dumps({scenario: details}))
            pl.DataFrame([{"steps": steps, **row} for steps in (500, 1000)]).write_csv(
                folder / "metrics.csv"
            )
            (folder / "best.safetensors").write_bytes(
                (BUILTIN_FOLDER / scenario / "pretrained.safetensors").read_bytes()
            )
        return Execution(store, set(), {})

    monkeypatch.setattr(reproducing, "run_missing", pretend)
    monkeypatch.setattr(reproducing, "_QUICK_EPISODES", 3)
    monkeypatch.setattr(training_traffic, "_MOST_EPISODES", 4)
    done = cosim.reproduce(paper, tmp_path, quick=True)
    verdicts = {each.claim: each.verdict for each in done.verdicts}
    assert done.sweeps.keys() == {path.stem for path in (FOLDER / paper).glob("*.yaml")}
    if paper == "aoi":
        assert verdicts["SAC's AoI is 30% below PPO's (tuned presets)"] == "holds"
        assert verdicts["SAC earns more than DDPG (tuned presets)"] == "does not hold"
        assert verdicts["DDPG earns more than PPO (tuned presets)"] == "no real difference"
    else:
        assert verdicts["Up to 13.8% more harvested energy than weights (1, 1, 1)"] == "holds"
        assert verdicts["No more power than weights (1, 1, 1), within 1%"] == "does not hold"
    assert "too little training" in done.report.read_text()
