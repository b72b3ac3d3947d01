"""No command destroys an input, a user's file, or the work of another command."""

import shutil
import signal
import subprocess
import sys

import pytest
from safetensors.numpy import load_file

import cosim
from cosim.experiments.training import traffic as training_traffic
from helpers import snapshot, write_config

SHORT = {"duration_s": 10}


@pytest.mark.parametrize(
    "name",
    [
        "city.rou.xml",
        "city.net.xml",
        "my.sumocfg",
        "s.yaml",
        "base.yaml",
        "d.csv",
        "city.poly.xml",
        "link",
    ],
)
def test_record_spares_each_file_that_it_reads(own_city, name):
    write_config(own_city)
    (own_city / "city.poly.xml").write_text(
        '<a><poly id="a" type="building" shape="0,0 9,0 9,9"/></a>'
    )
    (own_city / "d.csv").write_text("x,y\n200,300\n400,300\n")
    (own_city / "base.yaml").write_text("extends: my.sumocfg\ndevices: {file: d.csv}")
    (own_city / "s.yaml").write_text("extends: base.yaml")
    (own_city / "link").symlink_to("city.rou.xml")
    before = snapshot(own_city)
    with pytest.raises(cosim.InputError, match="is a file to be read"):
        cosim.record(own_city / "s.yaml", own_city / name, episodes=1, overwrite=True)
    assert snapshot(own_city) == before


def test_record_spares_the_routes_that_it_finds_beside_a_network(own_city):
    with pytest.raises(cosim.InputError, match="is a file to be read"):
        cosim.record(
            own_city / "city.net.xml", own_city / "city.rou.xml", episodes=1, overwrite=True
        )


def test_a_flight_does_not_replace_the_table_that_it_is_flown_over(tmp_path, z_trace):
    cosim.run(z_trace, episodes=1, out=tmp_path)
    shutil.copy(z_trace, tmp_path / "nodes.parquet")
    with pytest.raises(cosim.InputError, match="is a file to be read"):
        cosim.run(tmp_path / "nodes.parquet", out=tmp_path, overwrite=True)


@pytest.mark.parametrize("own", ["cells/", "cells/towers.csv", f"cells/{'a' * 24}/"])
def test_a_folder_is_no_sweeps_just_for_having_cells(tmp_path, own):
    (tmp_path / "s.yaml").write_text("{scenario: iot-field, policies: [hover]}")
    (tmp_path / "out" / own).parent.mkdir(parents=True)
    (tmp_path / "out" / own).mkdir() if own.endswith("/") else (tmp_path / "out" / own).touch()
    (tmp_path / "out" / "results.csv").write_text("mine")
    for command in (cosim.sweep, lambda _, out: cosim.reproduce("aoi", out)):
        with pytest.raises(cosim.InputError, match="holds no sweep"):
            command(tmp_path / "s.yaml", tmp_path / "out")
    assert (tmp_path / "out" / "results.csv").read_text() == "mine"


@pytest.mark.parametrize("command", ["run", "record", "train", "sweep"])
def test_of_two_commands_with_one_output_the_second_is_refused(tmp_path, command):
    out, attempts = tmp_path / "out", []
    (tmp_path / "s.yaml").write_text("{scenario: iot-field, policies: [hover], episodes: 2}")
    start = {
        "run": lambda report: cosim.run("iot-field", out=out, overrides=SHORT, progress=report),
        "record": lambda report: cosim.record("highway", out, episodes=1, progress=report),
        "train": lambda report: cosim.train(
            "iot-field", "sac", out, steps=64, overrides=SHORT, progress=lambda _: report
        ),
        "sweep": lambda report: cosim.sweep(tmp_path / "s.yaml", out, progress=report),
    }[command]

    def start_another(_):
        with pytest.raises(cosim.InputError, match="Another process is writing") as refusal:
            start(lambda _: None)
        attempts.append(refusal)

    start(start_another)
    assert attempts
    assert out.exists()
    assert not list(tmp_path.rglob("*.lock"))


def test_replacing_a_flight_or_training_on_removes_the_pictures_of_what_was(tmp_path):
    cosim.run("iot-field", out=tmp_path / "flight", overrides=SHORT)
    cosim.train("iot-field", "sac", tmp_path / "run", steps=64, overrides=SHORT)
    pictures = [cosim.view(tmp_path / name) for name in ("flight", "run")]
    (tmp_path / "flight" / "notes.txt").write_text("mine")
    cosim.run("iot-field", "hover", out=tmp_path / "flight", overrides=SHORT, overwrite=True)
    cosim.train("iot-field", "sac", tmp_path / "run", steps=128, resume=True)
    assert not any(picture.exists() for picture in pictures)
    assert (tmp_path / "flight" / "notes.txt").exists()


def test_a_short_run_resumed_into_a_long_one_equals_an_unbroken_one(tmp_path, monkeypatch):
    monkeypatch.setattr("cosim.experiments.training.fitting._SHORT_RUN_STEPS", 1500)
    monkeypatch.setattr(training_traffic, "_SHORT_RUN_EPISODES", 2)
    monkeypatch.setattr(training_traffic, "_MOST_EPISODES", 8)

    def train(name, steps, **options):
        overrides = {"duration_s": 20, "agent.envs": 4, "agent.evaluate_every": 1000}
        return cosim.train(
            "highway", "sac", tmp_path / name, steps=steps, overrides=overrides, **options
        )

    def press_ctrl_c(_):
        signal.raise_signal(signal.SIGINT)

    train("unbroken", 2400), train("resumed", 1400)
    before = snapshot(tmp_path / "resumed")
    with pytest.raises(KeyboardInterrupt, match="step 1,400"):
        train(
            "resumed",
            2400,
            resume=True,
            progress=lambda phase: press_ctrl_c if phase == "training" else id,
        )
    assert snapshot(tmp_path / "resumed") == before
    train("resumed", 2400, resume=True)
    for name in ("best", "latest"):
        unbroken, resumed = (
            load_file(tmp_path / run / f"{name}.safetensors") for run in ("unbroken", "resumed")
        )
        assert all(
            (unbroken[key] == resumed[key]).all() for key in unbroken if key.startswith("policy")
        )


def test_a_users_kernel_follows_each_edit(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from cosim.support.jit import kernel\nfrom prices import PRICE\n"
        "print(kernel(lambda x: PRICE * x)(1))"
    )
    for price in (2, 300):
        (tmp_path / "prices.py").write_text(f"PRICE = {price}")
        assert subprocess.check_output([sys.executable, "mine.py"], cwd=tmp_path) == b"%d\n" % price


def test_billions_of_arrivals_in_a_slot_are_all_counted():
    overrides = {"slot_s": 3600, "duration_s": 3600, "devices.count": 3}
    overrides["wireless_power"] = {"arrival_rates_pps": [1e6], "buffer_packets": 10**9}
    dropped = cosim.run("iot-field", "hover", overrides=overrides).mean["dropped_fraction"]
    assert dropped == pytest.approx(2.6 / 3.6, rel=1e-4)
