"""The papers' model of Age of Information, in which every node has a channel of its own."""

import math

import numpy as np
import pytest

import cosim
from helpers import PAPER, cli, make, scripted_trace

NO_FADING = PAPER | {"radio.fading": "none"}


def test_worked_example(tmp_path):
    trace = scripted_trace(
        tmp_path / "t.parquet", 30, a=lambda t: (10 * t, 0), b=lambda t: (0, 100)
    )
    metrics = cosim.run(trace, "hover", overrides=NO_FADING).episodes[0]
    assert metrics["mean_aoi_s"] == 1.3
    assert metrics["peak_aoi_s"] == 12
    assert round(metrics["data_mbit"], 4) == 4614.4914
    assert round(metrics["energy_j"], 6) == 5054.7
    assert round(metrics["reward_per_vehicle"], 6) == 0.782911
    assert metrics["return"] == pytest.approx(30 * 0.782911, abs=1e-4)
    assert metrics["efficiency_kbit_per_j"] == pytest.approx(4614491.4 / 5054.7)
    assert metrics["delivered_mbit"] == (30 + 18) * 72  # the second leaves the 189 m after 18 s


def test_only_updates_that_arrive_count_as_delivered(tmp_path):
    trace = scripted_trace(tmp_path / "t.parquet", 10, a=lambda t: (0, 100))
    small, huge = (
        cosim.run(trace, "hover", episodes=1, overrides=NO_FADING | {"aoi.update_size_mbit": size})
        for size in (1, 1000)
    )
    assert (small.mean["delivered_mbit"], huge.mean["delivered_mbit"]) == (10, 0)
    assert "Nothing was delivered in any episode." in set(huge.notes) - set(small.notes)
    assert "Link capacity (Mbit)" in cli("run", trace, "--set", "physics=paper").stdout


def test_a_vehicle_enters_with_age_zero_and_counts_only_while_present(tmp_path):
    trace = scripted_trace(
        tmp_path / "t.parquet", 10, a=lambda t: (500, 0) if 3 <= t <= 6 else None
    )
    env = make(trace, **NO_FADING, traffic__tracked=2)
    env.reset(seed=0)
    rewards = np.array([env.step(np.zeros(2))[4]["vector_reward"] for _ in range(10)])
    assert rewards[:, 1] == pytest.approx(np.array([0, 0, 0, 1, 2, 3, 0, 0, 0, 0]) * -0.1 / 2)
    assert rewards[2:6, 0] == pytest.approx(0.002 * 61_094 / 168.49 / 2, rel=1e-4)
    assert env.metrics["mean_aoi_s"] == 1.5


def test_a_refilled_place_starts_afresh(tmp_path):
    trace = scripted_trace(
        tmp_path / "t.parquet",
        6,
        a=lambda t: (500, 0) if t <= 3 else None,
        b=lambda t: (0, 500) if t >= 2 else None,
    )
    for refill, ages_s in [(True, [1, 2, 3, 0, 1, 2]), (False, [1, 2, 3])]:
        overrides = NO_FADING | {"traffic.tracked": 1, "traffic.refill": refill}
        assert cosim.run(trace, "hover", overrides=overrides).mean["mean_aoi_s"] == np.mean(ages_s)


def test_sharing_the_band_halves_each_rate(tmp_path):
    trace = scripted_trace(tmp_path / "t.parquet", 4, a=lambda t: (0, 0), b=lambda t: (0, 100))
    overrides = NO_FADING | {"aoi.share_bandwidth": True, "aoi.update_size_mbit": 40}
    metrics = cosim.run(trace, "hover", overrides=overrides).mean
    assert metrics["data_mbit"] == pytest.approx(4 * (87.726 + 78.439) / 2, abs=0.002)
    assert metrics["mean_aoi_s"] == (1 + 2 + 3 + 4) / 8  # 43.9 Mbit get through, 39.2 do not


def test_paper_observation(tmp_path):
    trace = scripted_trace(tmp_path / "t.parquet", 3, a=lambda t: (500, t), b=lambda t: (0, 100))
    env = make(trace, observation="paper", **NO_FADING)
    env.reset(seed=0)
    assert env.step(np.array([0.5, 0]))[0].tolist() == [15, 0, 50, 500, 1, 0, 100, 1, 0]


def test_rich_observation_is_relative_and_lists_the_stalest_first(tmp_path):
    vehicles = {"near": lambda t: (0, 100), "far": lambda t: (-880 - 20 * t, 0)}
    env = make(scripted_trace(tmp_path / "t.parquet", 3, **vehicles), **NO_FADING)
    env.reset(seed=0)
    listed = env.step(np.zeros(2))[0][-30:].reshape(5, 6)
    assert listed[0] == pytest.approx([-0.75, 0, 0.25, -0.5, 0, 1 / 21])
    assert listed[1] == pytest.approx([0, 0.25, 0.75, 0, 0, 0])
    assert not listed[2:].any()


def test_reach_is_where_the_mean_gain_just_delivers():
    reach_m = math.sqrt(1e10 / (2**18 - 1) - 50**2)
    assert make("iot-field", mission="aoi").simulation.mission.circles_m[0] == pytest.approx(
        reach_m, 1e-3
    )


@pytest.mark.parametrize("slot_s", [0.5, 2])
def test_the_reach_does_not_depend_on_the_slot(slot_s):
    assert (
        round(make("iot-field", mission="aoi", slot_s=slot_s).simulation.mission.circles_m[0])
        == 189
    )


def test_an_episode_without_a_vehicle_has_no_age_and_still_has_its_energy():
    overrides = {"traffic.tracked": ["other.10"], "duration_s": 125}
    results = cosim.run("z-road", "hover", episodes=6, overrides=overrides)
    ages_s = [row["mean_aoi_s"] for row in results.episodes if row["data_mbit"]]
    assert 0 < len(ages_s) < 6
    assert f"in {6 - len(ages_s)} of the episodes" in results.notes[0]
    assert results.mean["mean_aoi_s"] == pytest.approx(np.mean(ages_s))
    assert results.mean["peak_aoi_s"] == np.mean(
        [row["peak_aoi_s"] for row in results.episodes if row["data_mbit"]]
    )
    for metric in ("data_mbit", "energy_j"):
        assert results.mean[metric] == pytest.approx(
            np.mean([row[metric] for row in results.episodes])
        )


@pytest.mark.parametrize("mission", ["aoi", "wireless-power"])
def test_no_vehicle_at_all_is_an_error_and_not_a_perfect_result(mission):
    with pytest.raises(cosim.InputError, match="No tracked vehicle"):
        cosim.run(
            "z-road", episodes=1, overrides={"traffic.tracked": ["nobody"], "mission": mission}
        )


@pytest.mark.slow
def test_scripted_policies_on_the_z_road(tmp_path):
    trace = cosim.record("z-road", tmp_path / "z.parquet", episodes=40)
    names = ("hover", "straight", "centroid:speed_mps=20", "stalest:speed_mps=20", "lookahead")
    mean = {name: cosim.run(trace, name).mean for name in names}
    # From an independent prototype of the same model.
    for name, energy_kj in zip(names, (83.4, 74.9, 68.8, 82.9), strict=False):
        assert mean[name]["energy_j"] == pytest.approx(1e3 * energy_kj, rel=0.015)
    assert mean["hover"]["mean_aoi_s"] == pytest.approx(206, rel=0.02)
    assert mean["straight"]["mean_aoi_s"] == pytest.approx(177, rel=0.02)
    assert sorted(names, key=lambda name: mean[name]["reward_per_vehicle"]) == list(names)
