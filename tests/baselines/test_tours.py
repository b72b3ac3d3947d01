"""The travelling salesman's tour, against brute force, and the flights along it."""

import itertools

import numpy as np
import polars as pl
import pytest

import cosim
from cosim.baselines.tours import hover_points, shortest_tour
from helpers import make

RING_M = [
    [200 + 150 * np.cos(turn), 200 + 150 * np.sin(turn)]
    for turn in np.radians([0, 200, 80, 280, 40, 160, 320, 120, 240])
]


def length_m(points_m):
    return np.hypot(*(points_m - np.roll(points_m, 1, axis=-2)).T).sum(axis=0)


@pytest.mark.parametrize("count", [1, 3, 4, 8, 9])
def test_the_tour_is_the_shortest_of_all(count):
    points_m = np.random.default_rng(count).uniform(0, 400, (count, 2))
    orders = [(0, *rest) for rest in itertools.permutations(range(1, count))]
    order = shortest_tour(points_m)
    assert sorted(order) == list(range(count))
    assert length_m(points_m[order]) == pytest.approx(length_m(points_m[np.array(orders)]).min())


@pytest.mark.parametrize(("radius_m", "most_points"), [(0, 300), (10, 220), (60, 45), (1000, 1)])
def test_each_device_is_within_reach_of_one_hover_point(radius_m, most_points):
    devices_m = np.random.default_rng(0).uniform(0, 400, (300, 2))
    points_m, groups = hover_points(devices_m, radius_m)
    assert len(points_m) <= most_points
    assert sorted(np.concatenate(groups)) == list(range(300))
    for point_m, group in zip(points_m, groups, strict=True):
        assert np.hypot(*(devices_m[group] - point_m).T).max() <= radius_m


def uploads(tmp_path, policy, **overrides):
    """The devices that each UAV served, in their order."""
    overrides = {"devices.positions_m": RING_M, "duration_s": 200} | overrides
    cosim.run("iot-field", policy, episodes=1, overrides=overrides, out=tmp_path)
    by_uav = pl.read_parquet(tmp_path / "uavs.parquet").partition_by("uav")
    return [
        [node for node, _ in itertools.groupby(x["uploading_node"]) if node >= 0] for x in by_uav
    ]


@pytest.mark.parametrize("physics", ["paper", "realistic"])
def test_the_uav_serves_a_ring_of_devices_round_and_round(tmp_path, physics):
    (order,) = uploads(tmp_path, "tour", physics=physics)
    turns = np.degrees(np.arctan2(*(np.array(RING_M)[order] - 200).T))
    assert len(order) > 12
    assert set((np.diff(turns) % 360).round()) in ({40}, {320})


def test_a_fleet_divides_the_tour(tmp_path):
    first, second = map(set, uploads(tmp_path, "tour", **{"uav.count": 2}))
    assert (len(first | second), len(first & second)) == (9, 0)


def test_a_device_in_a_zone_does_not_hold_the_tour_up(tmp_path):
    zone = [[320, 170], [380, 170], [380, 230], [320, 230]]
    (order,) = uploads(tmp_path, "tour", no_fly=[zone])
    assert set(order) == set(range(1, 9))
    assert len(order) > 16


def test_scores_choose_the_target_and_may_change_it_on_the_way():
    env = make("iot-field", devices__positions_m=RING_M, action=["velocity", "scores"])
    env.reset(seed=0)
    for wanted in (3, 7, 1):
        env.step(np.concatenate([[0, 0], np.eye(9)[wanted]]))
        assert env.simulation.mission.network.tasks["target"][0, 0] == wanted
    env.step(np.zeros(11))
    assert env.simulation.mission.network.tasks["target"][0, 0] == 1


def test_on_a_wide_field_the_tour_keeps_data_fresher_than_chasing_the_stalest():
    overrides = {"mission": "aoi", "area_m": [0, 0, 1500, 1500], "devices.count": 40}
    tour, stalest = (
        cosim.run("iot-field", x, overrides=overrides).mean for x in ("tour", "stalest")
    )
    assert tour["mean_aoi_s"] < stalest["mean_aoi_s"]
