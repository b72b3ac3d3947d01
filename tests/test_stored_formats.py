"""Files that release 0.1.0 wrote. Every later release must open them: never make them again."""

import json
import shutil
from pathlib import Path

import polars as pl
import pytest

import cosim

FIXTURES = Path(__file__).parent / "fixtures" / "version-1"


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(FIXTURES, tmp_path / "stored")


def assert_flies_as_then(results, summary):
    then = json.loads(summary.read_text())
    assert results.seeds == then["seeds"]
    for episode, expected in zip(results.episodes, then["episodes"], strict=True):
        assert episode == pytest.approx(expected, rel=1e-6)


def test_a_trace_replays_as_it_did(stored):
    results = cosim.run(stored / "trace.parquet", "stalest")
    assert_flies_as_then(results, stored / "aoi-flight" / "flight.json")
    exported = pl.read_csv(cosim.export_trace(stored / "trace.parquet", stored / "t.csv"))
    assert len(exported) == len(pl.read_parquet(stored / "trace.parquet").filter(episode=0))


@pytest.mark.parametrize("name", ["aoi-flight", "power-flight"])
def test_a_flight_is_flown_again_and_drawn(stored, name):
    assert_flies_as_then(cosim.run(stored / name, stored / name), stored / name / "flight.json")
    for suffix, start in [("html", b"<!doctype"), ("gif", b"GIF"), ("png", b"\x89PNG")]:
        picture = cosim.view(stored / name, out=stored / f"picture.{suffix}")
        assert picture.read_bytes().startswith(start)


def test_a_checkpoint_flies_as_it_did(stored):
    results = cosim.run(
        "iot-field", stored / "run", overrides={"duration_s": 20, "devices.count": 8}
    )
    assert_flies_as_then(results, stored / "run" / "evaluation.json")


def test_a_run_trains_on(stored):
    history = cosim.train("iot-field", "dw-moddpg", stored / "run", steps=600, resume=True).history
    assert [row["steps"] for row in history] == [200, 400, 600]


def test_a_scenario_file_means_what_it_did(stored):
    assert cosim.load_scenario(stored / "scenario").model_dump() == (
        cosim.load_scenario("z-road").model_dump()
    )
