import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cosim
from helpers import PAPER, PHYSICS, make, scripted_trace, wander

STILL = np.zeros(2)


def prepared(scenario, packets, target=0, **overrides):
    """Nothing arrives, so every figure follows from the buffers set here."""
    defaults = PAPER | {"wireless_power__arrival_rates_pps": [0], "mission": "wireless-power"}
    env = make(scenario, **defaults | overrides)
    env.reset(seed=0)
    network, world = env.simulation.mission.network, env.simulation.world
    network.buffers["packets"][0] = packets
    network.tallies["start_packets"] = sum(packets)
    node, uav = world.nodes[0, target], world.uavs[0, 0]
    network.tasks["target"] = target
    network.tasks["target_distance_m"] = math.hypot(
        node["x_m"] - uav["x_m"], node["y_m"] - uav["y_m"]
    )
    return env, network


def one_hover(**overrides):
    """A full buffer 10 m east of the UAV, neighbours at 20 and 30 m, and one out of reach."""
    positions_m = [[110, 100], [100, 120], [70, 100], [100, 69]]
    overrides |= {"devices__positions_m": positions_m, "uav__start_m": [100, 100]}
    return prepared("iot-field", [5000, 0, 0, 0], duration_s=4, **overrides)


def test_one_hover_worked_by_hand():
    env, _ = one_hover()
    upload_s = 10 / 4.55978
    actions = [STILL, *[np.array([0, 1])] * 3]
    rewards = np.array([env.step(action)[4]["vector_reward"] for action in actions])
    metrics = env.metrics
    assert (metrics["hovers"], metrics["mean_charged_devices"], metrics["data_mbit"]) == (1, 2, 10)
    assert metrics["sum_rate_mbps"] == pytest.approx(4.55978, abs=1e-5)
    assert metrics["harvested_uj"] == pytest.approx((1.56948 + 0.67520) * upload_s, abs=1e-4)
    # The rest of the upload's last slot is flown.
    flight_s = 3 - upload_s
    assert env.simulation.world.uavs["y_m"].item() == pytest.approx(100 + 20 * flight_s, abs=1e-3)
    assert metrics["energy_j"] == pytest.approx(
        (4 - flight_s) * 168.49 + flight_s * 178.3, abs=0.01
    )
    shares = np.array([0, 1, 1, upload_s - 2]) / upload_s
    assert rewards[:, 0] == pytest.approx(3 * 4.55978 * shares, abs=1e-4)
    assert rewards[:, 1] == pytest.approx(1.5 * metrics["harvested_uj"] * shares, abs=1e-4)


def test_paper_reward_and_state():
    env, network = one_hover(reward="paper", observation="paper")
    network.buffers["packets"][0, 3] = 1
    steps = [env.step(STILL) for _ in range(4)]
    assert steps[0][0].tolist() == [0, -31, 100, 100, 0, 0]
    assert steps[0][4]["vector_reward"] == pytest.approx([0, 0, -168.49, -31])
    harvest_uj = (1.56948 + 0.67520) * 10 / 4.55978
    expected = [455.978, 100 * (harvest_uj + 3), -168.49, -31]
    assert steps[3][4]["vector_reward"] == pytest.approx(expected, rel=1e-5)


def test_an_empty_buffer_starts_no_upload():
    env, network = one_hover()
    network.buffers["packets"] = 0
    for _ in range(4):
        env.step(STILL)
    assert env.metrics["hovers"] == env.metrics["sum_rate_mbps"] == env.metrics["harvested_uj"] == 0


def test_a_target_that_drives_off_gets_its_unsent_data_back(tmp_path):
    trace = scripted_trace(tmp_path / "t.parquet", 4, car=lambda t: (10 if t < 2 else 300, 0))
    env, network = prepared(trace, [5000], wireless_power__serve_in_flight=False)
    for _ in range(4):
        env.step(STILL)
    sent = int(4.55978e6 / 2000)
    assert network.buffers["packets"].item() == 5000 - sent
    assert env.metrics["data_mbit"] == pytest.approx(sent * 0.002)
    assert env.metrics["hovers"] == env.metrics["dropped_fraction"] == 0


def test_the_rate_of_a_moving_target_is_its_mean_rate(tmp_path):
    trace = scripted_trace(tmp_path / "t.parquet", 4, car=lambda t: (0 if t < 2 else 20, 0))
    env, _ = prepared(trace, [4000])
    for _ in range(4):
        env.step(STILL)
    assert env.metrics["sum_rate_mbps"] == pytest.approx(8 / (1 + (8 - 5.67578) / 3.14906), 1e-5)


def test_a_target_that_leaves_is_replaced_at_once_and_its_data_is_lost(tmp_path):
    vehicles = {"a": lambda t: (500, 0) if t < 2 else None, "b": lambda t: (0, 500)}
    env, network = prepared(scripted_trace(tmp_path / "t.parquet", 2, **vehicles), [300, 100])
    targets = [(env.step(STILL), network.tasks["target"].item())[1] for _ in range(2)]
    assert targets == [0, 1]
    assert env.metrics["dropped_fraction"] == 0.75


@pytest.mark.parametrize(("scheduler", "expected"), [("priority", 1), ("route", 2)])
def test_schedulers(scheduler, expected):
    env, network = prepared(
        "iot-field",
        [1000, 2000, 2500],
        devices__positions_m=[[200, 0], [400, 400], [30, 0]],
        uav__start_m=[0, 0],
        wireless_power__scheduler=scheduler,
        wireless_power__arrival_rates_pps=[4, 8],
    )
    network.buffers["rate_index"] = [1, 1, 0]
    network.tasks["target"] = -1
    env.step(STILL)
    assert network.tasks["target"].item() == expected


@settings(max_examples=80)
@given(
    seed=st.integers(0, 2**63),
    on_traffic=st.booleans(),
    in_flight=st.booleans(),
    radius_m=st.floats(5, 300),
    buffer_packets=st.integers(499, 6000),
    scheduler=st.sampled_from(["priority", "route"]),
    fading=st.sampled_from(["none", "rician", "averaged"]),
    physics=st.sampled_from(PHYSICS),
)
def test_packets_are_conserved(
    city_trace, seed, on_traffic, in_flight, radius_m, buffer_packets, scheduler, fading, physics
):
    env = make(
        *(("city", city_trace) if on_traffic else ("iot-field",)),
        mission="wireless-power",
        duration_s=200,
        physics=physics,
        radio__fading=fading,
        uav__destination_m=[0, 50],  # on a street of the city
        wireless_power={
            "serve_in_flight": in_flight,
            "collection_radius_m": radius_m,
            "buffer_packets": buffer_packets,
            "scheduler": scheduler,
        },
    )
    env.reset(seed=seed)
    network = env.simulation.mission.network
    tally, packets = network.tallies[0], network.buffers["packets"]
    for action in wander(seed, 200):
        env.step(action)
        held = packets.sum() + math.ceil(network.tasks["unsent_packets"].item())
        gone = tally["delivered_packets"] + tally["dropped_packets"]
        assert tally["start_packets"] + tally["generated_packets"] == held + gone
        assert 0 <= packets.min() <= packets.max() <= buffer_packets


@pytest.mark.parametrize(
    ("policy", "hovers", "sum_rate_mbps", "harvested_uj", "power_w"),
    [("max-speed", 50.7, 288, 266, 174.3), ("max-endurance", 28.1, 159, 153, 129.7)],
)
def test_benchmarks_match_the_published_simulator(
    policy, hovers, sum_rate_mbps, harvested_uj, power_w
):
    """Measured on the simulator of Yu et al., IEEE Trans. Commun. 69(9), 2021."""
    mean = cosim.run("iot-field", policy, episodes=400).mean
    assert mean["hovers"] == pytest.approx(hovers, rel=0.05)
    assert mean["sum_rate_mbps"] == pytest.approx(sum_rate_mbps, rel=0.05)
    assert mean["mean_power_w"] == pytest.approx(power_w, rel=0.05)
    assert mean["harvested_uj"] == pytest.approx(harvested_uj, rel=0.10)


def test_planning_and_routing_pay():
    def mean(policy, scheduler="priority"):
        overrides = {"wireless_power.scheduler": scheduler}
        return cosim.run("iot-field", policy, episodes=50, overrides=overrides).mean

    plain, planned, routed = mean("max-speed"), mean("planner"), mean("planner", "route")
    assert planned["harvested_uj"] > 1.5 * plain["harvested_uj"]
    assert planned["sum_rate_mbps"] > 0.9 * plain["sum_rate_mbps"]
    assert routed["data_mbit"] > 2 * plain["data_mbit"]
    assert routed["dropped_fraction"] < 0.03


@pytest.mark.parametrize("trace", ["z_trace", "city_trace"])
def test_scripted_policies_beat_random_on_traffic(request, trace):
    path, overrides = request.getfixturevalue(trace), {"mission": "wireless-power"}
    chaser, random = (cosim.run(path, p, overrides=overrides).mean for p in ("max-speed", "random"))
    assert chaser["data_mbit"] > 5 * random["data_mbit"]
    assert chaser["harvested_uj"] > 5 * random["harvested_uj"]
