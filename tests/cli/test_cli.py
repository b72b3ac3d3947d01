import os
import shutil
import subprocess
import sys

import pytest

import cosim
from cosim.support.statistics import estimate, with_interval
from helpers import cli, cli_json


def test_run_prints_what_the_api_returns():
    printed = cli_json("run", "iot-field", "--episodes", 3, "--seed", 7, "--set", "duration_s=1e2")
    results = cosim.run("iot-field", episodes=3, seed=7, overrides={"duration_s": 100})
    assert (printed["episodes"], printed["mean"]) == (results.episodes, results.mean)
    assert (printed["seeds"], printed["policy"]) == ([7, 8, 9], "max-speed")


def test_run_prints_a_table():
    output = cli("run", "z-road", "--policy", "hover", "--episodes", 2).stdout
    assert "hover on z-road, 2 episodes (seeds 0 to 1)" in output
    assert "83,388 ± 0" in output


@pytest.mark.parametrize("policy", ["random", "lookahead"])
@pytest.mark.slow(but="random")
def test_live_and_replayed_runs_print_identical_episodes(tmp_path, policy):
    common = ["city", "--seed", 3, "--episodes", 3, "--set", "duration_s=100"]
    assert cli_json("record", *common, "--out", tmp_path / "t.parquet")["episodes"] == 3
    live = cli_json("run", *common, "--policy", policy)
    replayed = cli_json("run", *common, "--policy", policy, "--trace", tmp_path / "t.parquet")
    assert live["episodes"] == replayed["episodes"]


def test_batches_of_uneven_size_keep_every_seed():
    overrides = {"duration_s": 30}
    many = cosim.run("iot-field", episodes=131, overrides=overrides).episodes
    assert len(many) == 131
    assert many[-1:] == cosim.run("iot-field", episodes=1, seed=130, overrides=overrides).episodes


@pytest.mark.slow
def test_demo_list_and_doctor(tmp_path):
    demo = cli_json("demo", cwd=tmp_path)
    assert demo["z-road"]["stalest"]["mean_aoi_s"] < demo["z-road"]["hover"]["mean_aoi_s"] / 10
    assert (
        demo["iot-field"]["DW-MODDPG"]["harvested_uj"]
        > demo["iot-field"]["max-speed"]["harvested_uj"]
    )
    assert os.path.samefile(demo["page"], tmp_path / "cosim-demo.html")  # noqa: PTH121
    assert {"z-road", "iot-field", "city"} <= {row["name"] for row in cli_json("list")["scenarios"]}
    assert "lookahead" in cli("list").stdout
    assert cli_json("doctor")["ok"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "z-raod"], "Did you mean 'z-road'"),
        (["run", "gone.sumocfg"], "gone.sumocfg: no such file"),
        (["run", "z-road", "--policy", "stalst"], "Did you mean 'stalest'"),
        (["run", "z-road", "--policy", "max-speed"], "is for the wireless-power mission"),
        (["run", "z-road", "--set", "uav.altitude=3"], "uav.altitude_m"),
        (["run", "z-road", "--episodes", "0"], "number of episodes"),
        (["run", "z-road", "--seed", "-1"], "A seed is"),
        (["run", "z-road", "--trace", "gone.parquet"], "gone.parquet: no such file"),
        (["run", "iot-field", "--gui"], "has none"),
        (["record", "iot-field", "--out", "t.parquet"], "nothing to record"),
        (["record", "z-road", "--out", f"{__file__}/t.parquet"], "test_cli.py"),
    ],
)
def test_a_mistake_exits_with_2_and_no_traceback(tmp_path, arguments, message):
    done = cli(*arguments, "--json", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [(["--help"], ["numba", "torch"]), (["run", "z-road", "--episodes", "1"], ["polars", "torch"])],
)
def test_start_up_imports_nothing_heavy(arguments, unwanted):
    command = [sys.executable, "-X", "importtime", "-m", "cosim.cli", *arguments]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "typer" in imported
    assert not imported.intersection(unwanted)


def test_libsumos_pyarrow_warning_stays_off_standard_output(tmp_path):
    (tmp_path / "pyarrow-1.0.0.dist-info").mkdir()
    (tmp_path / "pyarrow-1.0.0.dist-info" / "METADATA").write_text(
        "Name: pyarrow\nVersion: 1.0.0\n"
    )
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    assert "pyarrow" in subprocess.check_output(
        [sys.executable, "-c", "import libsumo"], env=environment, text=True
    )
    assert cli_json("run", "z-road", "--episodes", 1, env=environment)["episodes"]


@pytest.mark.skipif(not shutil.which("xvfb-run"), reason="needs a virtual screen")
def test_the_gui_flies_the_same_episode():
    arguments = [
        "run",
        "city",
        "--episodes",
        "1",
        "--set",
        "duration_s=20",
        "--set",
        "traffic.warmup_s=20",
    ]
    command = ["xvfb-run", "-a", sys.executable, "-m", "cosim.cli", *arguments, "--gui", "--json"]
    assert subprocess.check_output(command, text=True) == cli(*arguments, "--json").stdout


def test_the_gui_without_a_screen_says_so():
    environment = {key: value for key, value in os.environ.items() if key != "DISPLAY"}
    done = cli("run", "z-road", "--gui", env=environment)
    assert done.returncode == 1
    assert "display" in done.stderr


def test_intervals():
    # Student's t for 4 degrees of freedom is 2.776, and the standard error is 0.7071.
    assert estimate([1, 2, 3, 4, 5, float("nan")]) == pytest.approx((3, 1.963), abs=1e-3)
    assert with_interval(1234.56, 7.8) == "1,235 ± 8"
    assert with_interval(-0.5, float("nan")) == "-0.5000"
