"""Files that earlier releases wrote, with the results that those releases gave for them.

Every later release must give the same results. Add fixtures, and never make one again.
"""

import json
import shutil
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import cosim
from helpers import make, rollout

FIXTURES = Path(__file__).parents[1] / "fixtures"
FIRST, SECOND = "version-1-release-0.1.0", "version-1-release-0.2.0"
THIRD = "version-2-release-0.4.0"


def read(path):
    return json.loads(Path(path).read_text())


@pytest.fixture
def enter(tmp_path, monkeypatch):
    return lambda release: monkeypatch.chdir(shutil.copytree(FIXTURES / release, tmp_path / "copy"))


def assert_flies_as_then(results, then):
    """Later releases may add metrics."""
    assert results.seeds == then["seeds"]
    for episode, expected in zip(results.episodes, then["episodes"], strict=True):
        assert {name: episode[name] for name in expected} == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize(
    ("release", "then"),
    [(each, then) for each in (SECOND, THIRD) for then in read(FIXTURES / each / "flown.json")],
    ids=lambda value: value if isinstance(value, str) else value["scenario"],
)
def test_traces_scenarios_and_checkpoints_fly_as_they_did(enter, release, then):
    enter(release)
    results = cosim.run(then["scenario"], then["policy"], episodes=2, overrides=then["overrides"])
    assert_flies_as_then(results, then)


def test_those_of_the_first_release_fly_as_they_did(enter):
    enter(FIRST)
    assert_flies_as_then(cosim.run("trace.parquet", "aoi-flight"), read("aoi-flight/flight.json"))
    exported = pl.read_csv(cosim.export_trace("trace.parquet", "t.csv"))
    assert len(exported) == len(pl.read_parquet("trace.parquet").filter(episode=0))

    trained = cosim.run("iot-field", "run", overrides={"duration_s": 20, "devices.count": 8})
    assert_flies_as_then(trained, read("run/evaluation.json"))

    flown = read(FIXTURES / SECOND / "flown.json")
    (z_road,) = (then for then in flown if then["scenario"] == "extends-z-road.yaml")
    assert_flies_as_then(cosim.run("scenario", "random", episodes=2), z_road)


@pytest.mark.parametrize(
    "flight", sorted(FIXTURES.glob("*/*-flight")), ids=lambda flight: flight.name
)
def test_a_flight_is_flown_again_and_drawn(enter, flight):
    enter(flight.parent.name)
    assert_flies_as_then(cosim.run(flight.name, flight.name), read(flight / "flight.json"))
    for suffix, start in [("html", b"<!doctype"), ("gif", b"GIF"), ("png", b"\x89PNG")]:
        assert cosim.view(flight.name, out=f"picture.{suffix}").read_bytes().startswith(start)


def test_a_run_of_the_first_release_trains_on(enter):
    enter(FIRST)
    history = cosim.train("iot-field", "dw-moddpg", "run", steps=600, resume=True).history
    assert [row["steps"] for row in history] == [200, 400, 600]


@pytest.mark.parametrize(
    ("release", "run", "scenario", "agent"),
    [
        (SECOND, "map-run", "map.sumocfg", "sac"),
        (SECOND, "trace-run", "taxis.csv", "ddpg"),
        (SECOND, "paper-run", "own-devices", "moddpg"),
        (THIRD, "run", "field.yaml", "sac"),
    ],
)
def test_a_run_trains_on_as_it_would_have(enter, release, run, scenario, agent):
    enter(release)
    history = cosim.train(scenario, agent, run, steps=600, resume=True).history
    assert [row["score"] for row in history] == pytest.approx(read("resumed.json")[run], rel=1e-3)


@pytest.mark.parametrize(("release", "key"), [(SECOND, "uav.altitude_m"), (THIRD, "aoi.scheduler")])
@pytest.mark.slow(but="version-1")
def test_a_sweep_goes_on_in_its_folder_and_finds_what_it_did(enter, release, key):
    enter(release)
    keys = [key, "policy", "metric"]
    then = pl.read_csv("sweep-results/results.csv")
    now = pl.read_csv(cosim.sweep("sweep.yaml").folder / "results.csv")
    both = then.join(now, on=keys)
    assert len(both) == len(then)
    for column in ("mean", "ci95"):
        assert both[f"{column}_right"].to_list() == pytest.approx(both[column].to_list())


@pytest.mark.parametrize("mission", ["aoi", "wireless-power"])
@pytest.mark.slow
def test_the_rows_that_stored_policies_observe_are_as_they_were(mission):
    with make(FIXTURES / THIRD / "windy.yaml", mission=mission, observation="rows") as env:
        seen = rollout(env, 0)[::20]
    assert seen == pytest.approx(np.load(FIXTURES / THIRD / "rows.npz")[mission], abs=1e-5)
