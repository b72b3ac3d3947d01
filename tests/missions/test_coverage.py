"""The coverage mission, against rates worked out by hand and Al-Hourani's known angles."""

import numpy as np
import polars as pl
import pytest

import cosim
from helpers import make, scripted_trace
from radio_links import channel_with

HOVER_W = 168.49


def downlinks(rates_mbps, **overrides):
    """A node at x = i has the i-th rate, if it has the band to itself."""
    settings = channel_with(rates_mbps)
    del settings["radio"]["uplink_power_dbm"]
    return settings | {"mission": "coverage", "coverage": {"downlink_power_dbm": 0}, **overrides}


def field(rates_mbps, **overrides):
    devices = {"positions_m": [[x, 0] for x in range(len(rates_mbps))]}
    scenario = {"area_m": [-99, -99, 99, 99], "devices": devices, "duration_s": 10}
    return make(scenario | downlinks(rates_mbps), **overrides)


def flown(env, action=0):
    env.reset(seed=0)
    while env.simulation.slots_left:
        *_, info = env.step(np.full(env.action_space.shape, action, np.float32))
    return info["vector_reward"], env.metrics


def test_a_uav_shares_its_time_equally():
    reward, metrics = flown(field([2, 4, 8, 18]))
    rates_mbps = np.array([0.5, 1, 2, 4.5])
    assert reward == pytest.approx([np.log1p(rates_mbps).mean(), -0.0005 * (HOVER_W + 0.004)])
    assert metrics["covered_share"] == 0.75
    assert metrics["sum_rate_mbps"] == pytest.approx(8)
    assert metrics["edge_rate_mbps"] == pytest.approx(0.5 + 0.15 * 0.5)
    assert metrics["fairness"] == pytest.approx(64 / (4 * 25.5))


@pytest.mark.parametrize(("power", "share"), [(1, 1), (0, 0.1), (-1, 0.01)])
def test_power_sets_the_rate_and_the_draw_on_the_battery(power, share):
    env = field([1], coverage__downlink_power_dbm=30, action=["velocity", "power"])
    _, metrics = flown(env, (0, 0, power))
    assert metrics["sum_rate_mbps"] == pytest.approx(np.log2(1 + 1000 * share))
    assert metrics["mean_power_w"] == pytest.approx(HOVER_W + share / 0.25)


def test_a_node_goes_to_the_best_gain_and_hears_the_other_on_a_shared_band():
    """The nearer UAV is the weaker for node 0. Each node has an SNR of 15 and 4."""

    def gains(uavs_m, nodes_m):
        return np.where((uavs_m[:, 0] > 0) == (nodes_m[:, 0] == 0), 15.0, 4.0)

    fleet = {"uav__count": 2, "uav__start_m": [[-20, 0], [50, 0]], "models__channel": gains}
    for bands, each_mbps in [("separate", 4), ("shared", 2)]:
        env = field([0, 0], radio__bands=bands, **fleet)
        assert flown(env)[1]["sum_rate_mbps"] == pytest.approx(2 * each_mbps)
        assert env.simulation.world.links["in_use"][0].tolist() == [[False, True], [True, False]]
    alone = field([0], radio__bands="shared", **fleet)  # an idle UAV is silent
    assert flown(alone)[1]["sum_rate_mbps"] == pytest.approx(4)


@pytest.mark.parametrize("stay_s", [1, 9])
def test_the_edge_rate_and_fairness_count_each_vehicle_once(tmp_path, stay_s):
    """With stays of one slot, far more vehicles leave than the lowest rates that are kept."""
    rates_mbps = np.random.default_rng(0).uniform(1, 20, 90)

    def stays(x):
        first_s = x // 2 * stay_s + 1
        return lambda time_s: (x, 0) if first_s <= time_s < first_s + stay_s else None

    trace = scripted_trace(
        tmp_path / "t.parquet", 45 * stay_s, **{f"v{x}": stays(x) for x in range(90)}
    )
    overrides = downlinks(rates_mbps, physics="realistic")
    metrics = cosim.run(trace, "hover", episodes=1, overrides=overrides).mean
    assert metrics["edge_rate_mbps"] == pytest.approx(np.percentile(rates_mbps / 2, 5))
    assert metrics["fairness"] == pytest.approx(rates_mbps.mean() ** 2 / np.mean(rates_mbps**2))


@pytest.mark.parametrize(
    ("environment", "degrees"),
    [("suburban", 20.34), ("urban", 42.44), ("dense-urban", 54.62), ("high-rise", 75.52)],
)
def test_a_sweep_of_the_altitude_finds_al_houranis_angle_of_widest_coverage(environment, degrees):
    """Nodes stand each 0.1 m along a line. Their demand is met down to a loss of 100 dB."""
    nodes, widest_m = 12_000, 1200
    radio = {"channel": "al-hourani", "line_of_sight": "mean", "node_height_m": 0, "carrier_ghz": 2}
    radio |= {"fading": "none", "noise_dbm": -70, "bandwidth_hz": 1e6}
    scenario = {
        "mission": "coverage",
        "area_m": [-1, -1, widest_m + 1, 1],
        "duration_s": 1,
        "devices": {"positions_m": [[(x + 1) * widest_m / nodes, 0] for x in range(nodes)]},
        "coverage": {"demand_mbps": 1 / nodes},
        "al_hourani": {"environment": environment},
        "radio": radio,
        "uav": {"start_m": [0, 0]},
    }
    simulation = make(scenario).simulation
    heights_m, radii_m = np.arange(20.0, 800, 2), []
    for height_m in heights_m:
        simulation.reset([0])
        simulation.world.uavs["altitude_m"] = height_m
        simulation.step(np.zeros((1, 2)))
        radii_m.append(simulation.metrics()["covered_share"][0] * widest_m)
    is_widest = np.array(radii_m) >= max(radii_m) - 0.15
    assert max(radii_m) < widest_m
    assert np.degrees(np.arctan2(heights_m[is_widest].mean(), max(radii_m))) == pytest.approx(
        degrees, abs=0.2
    )


def test_the_transmitter_never_spends_the_landing_reserve():
    env = field([4], coverage__downlink_power_dbm=47, uav__battery_j=20_000, duration_s=150)
    _, metrics = flown(env)
    assert 19_000 < metrics["energy_j"] <= 20_000
    assert env.simulation.world.uavs["altitude_m"][0, 0] == 0.5
    assert 0.1 < metrics["covered_share"] < 0.3


def test_k_means_finds_the_two_groups():
    devices = {"positions_m": [[0, 0], [0, 40], [30, 20], [300, 300], [340, 300]]}
    scenario = {
        "mission": "coverage",
        "devices": devices,
        "duration_s": 60,
        "area_m": [-9, -9, 400, 400],
    }
    with make(scenario, uav__count=2, uav__start_m=[[-9, 0], [-9, 390]]) as env:
        policy, (seen, _) = cosim.make_policy("k-means", env), env.reset(seed=0)
        for _ in range(60):
            seen, *_ = env.step(policy(seen))
        ends_m = env.simulation.view.uav_positions_m[0, :, :2]
    assert ends_m == pytest.approx(np.array([[10, 20], [320, 300]]), abs=0.1)


def test_the_local_search_climbs_the_objective_and_not_toward_the_nodes():
    def gains(uavs_m, nodes_m):
        return 1e4 / (100 + np.square(uavs_m[:, :2] - [60, -45]).sum(axis=1))

    env = field([0, 0], models__channel=gains, duration_s=40)
    policy, (seen, _) = cosim.make_policy("local-search:step_m=5", env), env.reset(seed=0)
    for _ in range(40):
        seen, *_ = env.step(policy(seen))
    assert env.simulation.view.uav_positions_m[0, 0, :2] == pytest.approx([60, -45], abs=4)


def test_the_probes_point_to_where_the_links_are_better():
    def gains(uavs_m, nodes_m):
        return np.where(uavs_m[:, 1] > 15, 63.0, 7.0)  # 6 and 3 bit/s/Hz

    env = field(
        [0, 0], models__channel=gains, duration_s=20, observation="probes", uav__start_m=[0, 0]
    )
    assert not env.reset(seed=0)[0].any()
    for _ in range(20):
        seen, *_ = env.step(np.zeros(2, np.float32))
    assert seen[1] > 0
    assert seen[6] == pytest.approx((1 / 6) / (1 / 6 + 0.03))
    assert seen[5] > 2 * abs(seen[4])
    assert seen[8:] == pytest.approx([3 / 6, 6 / 9])


def test_a_stored_flight_has_the_rates(tmp_path):
    results = cosim.run("city-coverage", episodes=1, overrides={"duration_s": 20}, out=tmp_path)
    delivered_mbps = pl.read_parquet(tmp_path / "links.parquet")["delivered_mbps"].sum() / 20
    assert delivered_mbps == pytest.approx(results.mean["sum_rate_mbps"])
    assert cosim.view(tmp_path).exists()


def test_a_stored_capacity_has_the_interference_and_the_power(tmp_path):
    fleet = {"uav.count": 2, "radio.bands": "shared", "duration_s": 5, "devices.count": 6}
    fleet |= {"mission": "coverage", "action": ["velocity", "power"]}
    cosim.run("iot-field", "random", episodes=1, overrides=fleet, out=tmp_path)
    links = pl.read_parquet(tmp_path / "links.parquet").with_columns(
        users=pl.len().over("slot", "uav")
    )
    assert (links["capacity_mbps"] / links["users"]).to_list() == pytest.approx(
        links["delivered_mbps"].to_list()
    )


def test_k_means_leaves_no_nodes_to_a_uav_that_has_landed():
    devices = {"positions_m": [[0, 0], [300, 300]]}
    scenario = {
        "mission": "coverage",
        "devices": devices,
        "duration_s": 120,
        "area_m": [-9, -9, 400, 400],
    }
    with make(
        scenario, uav__count=2, uav__start_m=devices["positions_m"], uav__battery_j=[1e5, 14_000]
    ) as env:
        policy, (seen, _) = cosim.make_policy("k-means", env), env.reset(seed=0)
        for _ in range(120):
            seen, *_ = env.step(policy(seen))
        assert env.simulation.view.uav_positions_m[0, 0, :2] == pytest.approx([150, 150], abs=0.1)


def test_the_local_search_climbs_if_it_may():
    def gains(uavs_m, nodes_m):
        return 1e4 / (100 + np.square(uavs_m[:, 2] - 80))

    env = field([0], models__channel=gains, duration_s=30, action="velocity-3d")
    policy, (seen, _) = cosim.make_policy("local-search", env), env.reset(seed=0)
    for _ in range(30):
        seen, *_ = env.step(policy(seen))
    assert env.simulation.view.uav_positions_m[0, 0, 2] == pytest.approx(80, abs=4)


def test_a_demand_that_is_never_met_is_noted():
    crowd = {"mission": "coverage", "duration_s": 2, "physics": "realistic"}
    assert "Lower coverage.demand_mbps" in cosim.run("iot-field", overrides=crowd).notes[0]
    assert not cosim.run("iot-field", overrides=crowd | {"coverage.demand_mbps": 0.01}).notes
