import polars as pl
import pytest

import cosim
from helpers import cli_json, snapshot


@pytest.mark.parametrize(
    ("scenario", "policy", "overrides"),
    [
        ("city", "stalest", {"action": "velocity-3d"}),
        ("iot-field", "planner", {}),
        ("z-road", "max-speed", {"mission": "wireless-power"}),
    ],
)
def test_stored_actions_reproduce_every_table(tmp_path, scenario, policy, overrides):
    first, second = tmp_path / "first", tmp_path / "second"
    overrides = overrides | {"duration_s": 150}
    results = cosim.run(scenario, policy, episodes=2, seed=5, overrides=overrides, out=first)
    assert (
        results.episodes
        == cosim.run(scenario, policy, episodes=2, seed=5, overrides=overrides).episodes
    )
    assert (
        cli_json("run", first, "--policy", first, "--out", second)["episodes"] == results.episodes
    )
    for table in first.glob("*.parquet"):
        assert len(pl.read_parquet(table)) > 10
        assert pl.read_parquet(table).equals(pl.read_parquet(second / table.name))


def test_the_tables_add_up_to_the_metrics(tmp_path):
    metrics = cosim.run("z-road", episodes=1, out=tmp_path).mean
    uavs, nodes, links, rewards = (
        pl.read_parquet(tmp_path / f"{n}.parquet") for n in ("uavs", "nodes", "links", "rewards")
    )
    assert uavs["slot_energy_j"].sum() == pytest.approx(metrics["energy_j"])
    assert uavs.select("time_s", "x_m", "y_m").row(-1) == (500, 1000, -500)
    assert nodes.filter(pl.col("slot") > 0)["age_s"].mean() == pytest.approx(metrics["mean_aoi_s"])
    assert set(nodes["id"]) == {f"target.{i}" for i in range(5)}
    assert rewards["reward"].sum() == pytest.approx(metrics["return"])
    served = links.join(nodes, on=["slot", "node"]).filter(pl.col("slot") > 20)
    assert ((served["capacity_mbps"] >= 72) == (served["age_s"] == 0)).all()


def test_nothing_is_overwritten_unasked(tmp_path):
    cosim.run("iot-field", episodes=1, out=tmp_path / "flight")
    before = snapshot(tmp_path)
    for out, message in [(tmp_path / "flight", "holds a flight already"), (tmp_path, "not empty")]:
        with pytest.raises(cosim.InputError, match=message):
            cosim.run("iot-field", out=out)
    with pytest.raises(cosim.InputError, match="no flight with the seed 9"):
        cosim.run("iot-field", tmp_path / "flight", seed=9, out=tmp_path / "flight", overwrite=True)
    assert snapshot(tmp_path) == before


def test_stored_results_name_the_maps_buildings_without_their_folder(tmp_path):
    cosim.run("city", "hover", episodes=1, overrides={"duration_s": 2}, out=tmp_path)
    summary = (tmp_path / "flight.json").read_text()
    assert "city.poly.xml" in summary
    assert "sumo_scenarios" not in summary
