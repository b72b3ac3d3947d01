import contextlib
import math

import gymnasium as gym
import numpy as np
import polars as pl
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given, settings
from hypothesis import strategies as st
from pettingzoo.test import parallel_api_test, parallel_seed_test

import cosim
from cosim.baselines import baselines_of
from cosim.scenario import parts
from helpers import GUARDED_FLEET, PHYSICS, make, rollout, wander

MISSIONS = ["aoi", "wireless-power"]
HOVER_W = 168.49


def free_space_gain(ground_m):
    return 1e-3 / (ground_m**2 + 50**2)


def aoi_rate_mbps(gain, interference=0):
    return 4 * math.log2(1 + gain / (1e-13 + interference))


def field_gain(ground_m):
    """Eqs. 6 to 10 of the wireless-power paper."""
    in_sight = 1 / (1 + 10 * math.exp(-0.6 * (math.degrees(math.atan2(10, ground_m)) - 10)))
    return (in_sight + 0.2 * (1 - in_sight)) * 1e-3 * math.hypot(ground_m, 10) ** -2.3


def harvested_uw(received_w):
    """Eq. 12, as it is printed."""
    grown, steep = math.exp(47_083 * 2.9e-6), math.exp(-47_083 * (received_w - 2.9e-6))
    return (9.079 * grown - 9.079 * steep) / (grown * (1 + steep))


def hovering(mission, uavs_m, devices_m, **overrides):
    return make(
        "iot-field",
        mission=mission,
        area_m=[-2000, -2000, 2000, 2000],
        uav={"count": len(uavs_m), "start_m": uavs_m},
        devices__positions_m=devices_m,
        radio__fading="none",
        **overrides,
    )


def hover_to_the_end(env):
    rows = [env.step(np.zeros(env.action_space.shape)) for _ in range(env.simulation.slots_left)]
    return np.array([row[4]["vector_reward"] for row in rows])


def test_a_node_sends_to_its_best_uav_and_counts_once():
    env = hovering("aoi", [[0, 0], [500, 0]], [[100, 0], [500, 0], [260, 0]], duration_s=2)
    env.reset(seed=0)
    rewards = hover_to_the_end(env)
    rate_mbps = sum(aoi_rate_mbps(free_space_gain(ground_m)) for ground_m in (100, 0, 240))
    assert env.metrics["data_mbit"] == pytest.approx(2 * rate_mbps)
    assert env.metrics["mean_aoi_s"] == (1 + 2) / 6
    assert rewards[1] == pytest.approx([0.002 * rate_mbps * 1e3 / (2 * HOVER_W) / 3, -0.2 / 3, 0])


def test_on_a_shared_band_the_nodes_of_one_channel_interfere():
    # The first UAV gives its channels to the nodes at 0 and 100 m, the second has only one node.
    env = hovering(
        "aoi",
        [[0, 0], [1000, 0]],
        [[0, 0], [100, 0], [900, 0]],
        duration_s=1,
        radio__bands="shared",
    )
    env.reset(seed=0)
    hover_to_the_end(env)
    gain = free_space_gain
    rates_mbps = [
        aoi_rate_mbps(gain(0), gain(900)),
        aoi_rate_mbps(gain(100)),
        aoi_rate_mbps(gain(100), gain(1000)),
    ]
    assert env.metrics["data_mbit"] == pytest.approx(sum(rates_mbps))
    assert env.simulation.mission.urgency()[0].tolist() == [[1, 0, 1]]


def test_nodes_that_take_turns_interfere_with_their_mean_power():
    env = hovering(
        "aoi",
        [[0, 0], [1000, 0]],
        [[0, 0], [100, 0], [900, 0]],
        duration_s=1,
        radio__bands="shared",
        aoi__share_bandwidth=True,
    )
    env.reset(seed=0)
    hover_to_the_end(env)
    gain = free_space_gain
    first_mbps = (aoi_rate_mbps(gain(0), gain(900)) + aoi_rate_mbps(gain(100), gain(900))) / 2
    second_mbps = aoi_rate_mbps(gain(100), (gain(1000) + gain(900)) / 2)
    assert env.metrics["data_mbit"] == pytest.approx(first_mbps + second_mbps)


def test_updates_too_large_for_a_shared_band_are_noted():
    overrides = {"mission": "aoi", "duration_s": 2, "uav.count": 2, "radio.bands": "shared"}
    assert "shared band" in cosim.run("iot-field", overrides=overrides).notes[0]
    assert not cosim.run("iot-field", overrides=overrides | {"aoi.update_size_mbit": 8}).notes


def test_an_interferer_fades_too():
    env = make("iot-field", mission="aoi", uav__count=2, devices__count=2, radio__bands="shared")
    world, checked = env.simulation.world, 0
    for seed in range(10):
        env.reset(seed=seed)
        env.step(np.zeros(4))
        links = world.links[0]
        if links["in_use"].any(axis=1).all():
            checked += 1
            heard = (links["gain"] * links["fading"])[~links["in_use"]]
            assert (links["interference"][links["in_use"]] == heard).all()
            assert (links["fading"] != 1).all()
    assert checked


def two_uploads(**overrides):
    """Each UAV is over its source, with 10 and 2 Mbit. A third device lies between them."""
    env = hovering(
        "wireless-power",
        [[0, 0], [35, 0]],
        [[0, 0], [35, 0], [15, 0]],
        duration_s=4,
        wireless_power={"arrival_rates_pps": [0], "charging_radius_m": 40},
        **overrides,
    )
    env.reset(seed=0)
    network = env.simulation.mission.network
    network.buffers["packets"][0] = [5000, 1000, 0]
    network.tasks["target"][0] = [0, 1]
    return env


def test_beams_add_up_before_the_harvester():
    env = two_uploads()
    hover_to_the_end(env)
    rate_mbps = math.log2(1 + 1e-5 * field_gain(0) / 1e-12)
    long_s, short_s = 10 / rate_mbps, 2 / rate_mbps
    between_uj = harvested_uw(10 * (field_gain(15) + field_gain(20))) * short_s
    between_uj += harvested_uw(10 * field_gain(15)) * (long_s - short_s)
    # The second source is not charged in the slot of its own upload, but in the next.
    second_source_uj = harvested_uw(10 * field_gain(35)) * (long_s - 1)
    assert env.metrics["harvested_uj"] == pytest.approx(between_uj + second_source_uj)
    assert (env.metrics["hovers"], env.metrics["data_mbit"]) == (2, 12)
    assert env.metrics["sum_rate_mbps"] == pytest.approx(2 * rate_mbps)


def test_simultaneous_uploads_interfere_on_a_shared_band():
    env = two_uploads(radio__bands="shared")
    hover_to_the_end(env)
    alone_mbps = math.log2(1 + 1e-5 * field_gain(0) / 1e-12)
    together_mbps = math.log2(1 + 1e-5 * field_gain(0) / (1e-12 + 1e-5 * field_gain(35)))
    long_s = 1 + (10 - together_mbps) / alone_mbps
    assert env.metrics["sum_rate_mbps"] == pytest.approx(10 / long_s + together_mbps)


@settings(max_examples=60)
@given(
    seed=st.integers(0, 2**63),
    count=st.integers(2, 6),
    on_traffic=st.booleans(),
    in_flight=st.booleans(),
    radius_m=st.floats(5, 400),
    bands=st.sampled_from(["separate", "shared"]),
    scheduler=st.sampled_from(["priority", "route"]),
    physics=st.sampled_from(PHYSICS),
)
def test_packets_are_conserved_and_no_node_is_served_twice(
    city_trace, seed, count, on_traffic, in_flight, radius_m, bands, scheduler, physics
):
    least_j = 5000 if physics == "paper" else 16_000  # a realistic landing needs its reserve
    env = make(
        *(("city", city_trace) if on_traffic else ("iot-field",)),
        mission="wireless-power",
        physics=physics,
        duration_s=120,
        radio={"fading": "rician", "bands": bands},
        devices__count=7,
        uav={"count": count, "battery_j": np.linspace(least_j, 30_000, count)},
        wireless_power={
            "serve_in_flight": in_flight,
            "collection_radius_m": radius_m,
            "scheduler": scheduler,
            "buffer_packets": 600,
        },
    )
    env.reset(seed=seed)
    network = env.simulation.mission.network
    tally, tasks = network.tallies[0], network.tasks[0]
    for action in wander(seed, 120, 2 * count):
        env.step(action)
        held = network.buffers["packets"].sum() + np.ceil(tasks["unsent_packets"]).sum()
        gone = tally["delivered_packets"] + tally["dropped_packets"]
        assert tally["start_packets"] + tally["generated_packets"] == held + gone
        sources = tasks["source"][tasks["source"] >= 0].tolist()
        assert len(sources) == len(set(sources))


@given(seed=st.integers(0, 2**32))
@settings(max_examples=15)
def test_each_uav_keeps_its_own_battery_and_reaches_its_own_destination(seed):
    plan = {
        "count": 3,
        "start_m": [[0, 0], [200, 200], [400, 0]],
        "destination_m": [[400, 400], [0, 400], [390, 0]],
        "battery_j": [6000, 50_000, 900],
    }
    env = make("iot-field", duration_s=100, uav=plan)
    env.reset(seed=seed)
    uavs = env.simulation.world.uavs[0]
    assert uavs[["x_m", "y_m"]].tolist() == list(map(tuple, plan["start_m"]))
    rollout(env, seed)
    assert uavs[["x_m", "y_m"]].tolist() == list(map(tuple, plan["destination_m"]))
    assert (uavs["energy_j"] <= plan["battery_j"]).all()
    assert uavs["energy_j"][1] > 12_000


def test_the_target_of_a_flat_uav_goes_to_another():
    overrides = {"devices.count": 2, "uav": {"count": 2, "battery_j": [1, 1e6]}}
    assert cosim.run("iot-field", overrides=overrides).mean["dropped_fraction"] == 0


def test_one_point_for_a_fleet_becomes_a_grid_inside_the_area():
    env = make("iot-field", uav={"count": 4, "start_m": [0, 200]})
    env.reset(seed=0)
    starts_m = env.simulation.world.uavs[0][["x_m", "y_m"]].tolist()
    assert starts_m == [(0, 190), (20, 190), (0, 210), (20, 210)]
    assert hover_to_the_end(env)[:, -1].sum() == env.metrics["separation_breaches"] == 0


def test_a_breach_is_counted_and_penalised_even_between_two_slots():
    plan = {"count": 3, "start_m": [[0, 0], [30, 6], [200, 200]], "breach_penalty": 2}
    env = cosim.parallel_env("iot-field", {"mission": "aoi", "duration_s": 2, "uav": plan})
    env.reset(seed=0)
    swap = {"uav_0": [1, 0], "uav_1": [-1, 0], "uav_2": [0, 0]}
    penalties = [
        [info["vector_reward"][-1] for info in env.step(swap)[4].values()] for _ in range(2)
    ]
    assert penalties == [[-2, -2, 0], [0, 0, 0]]
    assert env.metrics["separation_breaches"] == 1


def test_height_separates_and_a_landed_uav_is_no_obstacle():
    near = {"count": 2, "start_m": [[0, 0], [5, 0]]}
    climbing = make("iot-field", duration_s=4, action="velocity-3d", uav=near)
    rollout(climbing, 0, [[0, 0, 1, 0, 0, 0]] * 4)
    assert climbing.metrics["separation_breaches"] == 2  # from 0 m and from 5 m above the other
    landing = make("iot-field", duration_s=4, uav=near | {"battery_j": [200, 1e6]})
    rollout(landing, 0, np.zeros((4, 4)))
    assert landing.metrics["separation_breaches"] == 1


@pytest.mark.parametrize(
    ("uav", "message"),
    [
        ({"count": 3, "battery_j": [1, 2]}, "count of 3, and 2 values of battery_j"),
        ({"start_m": [[0, 0], [1, 1]]}, "count of 1, and 2 values of start_m"),
        ({"count": 2, "start_m": [[0, 0], [1, 900]]}, r"\[1.0, 900.0\] lies outside"),
        ({"count": 2, "start_m": [[0, 0], [1]]}, "uav.start_m has too few values"),
        ({"count": 2, "battery_j": [5, -1]}, "uav.battery_j should be greater than 0"),
        ({"count": 2, "destination_m": [0, 0], "battery_j": [1e6, 5]}, "of UAV 1 is out of reach"),
        ({"count": 500, "start_m": [0, 0]}, "no room for 500 UAVs"),
        ({"count": 0}, "uav.count should be greater"),
    ],
)
def test_an_impossible_fleet_is_refused(uav, message):
    with pytest.raises(cosim.InputError, match=message):
        make("iot-field", uav=uav)


SOURCES = ("live", "replay", "field", "guarded")


@pytest.fixture(params=[(m, s) for m in MISSIONS for s in SOURCES], ids=str)
def arguments(request):
    mission, source = request.param
    plan = {"uav.start_m": [300, 200], "uav.battery_j": 16_000}
    guarded = GUARDED_FLEET | plan if source == "guarded" else {}
    return {
        "scenario": "city" if source in ("live", "replay") else "iot-field",
        "trace": request.getfixturevalue("city_trace") if source == "replay" else None,
        "overrides": guarded | {"mission": mission, "duration_s": 40, "uav.count": 3},
    }


def test_pettingzoos_and_gymnasiums_checks_pass(arguments):
    with contextlib.closing(cosim.parallel_env(**arguments)) as env:
        parallel_api_test(env, num_cycles=100)
    parallel_seed_test(lambda: cosim.parallel_env(**arguments), num_cycles=30)
    with gym.make("cosim/UAV-v0", **arguments) as joint:
        check_env(joint.unwrapped)


def test_the_joint_environment_is_the_parallel_one_in_a_row(arguments):
    with (
        contextlib.closing(cosim.parallel_env(**arguments)) as env,
        gym.make("cosim/UAV-v0", **arguments) as joint,
    ):
        env.reset(seed=10), joint.reset(seed=10)
        for action in wander(0, 40, 6):
            actions = dict(zip(env.agents, action.reshape(3, 2), strict=True))
            observations, rewards, *_ = env.step(actions)
            observation, reward, *_ = joint.step(action)
            assert (np.concatenate(list(observations.values())) == observation).all()
            assert np.mean(list(rewards.values())) == pytest.approx(reward)
            assert env.state() in env.state_space
        assert env.metrics == joint.unwrapped.metrics
        assert not env.agents


def test_an_observation_is_local_and_the_state_global():
    overrides = {
        "mission": "aoi",
        "radio.fading": "none",
        "uav": {"count": 2, "start_m": [[0, 0], [0, 300]]},
        "devices.positions_m": [[300, 0], [0, 400]],
    }
    env = cosim.parallel_env("iot-field", overrides)
    env.reset(seed=0)
    seen = env.step({"uav_0": [0, 0], "uav_1": [0, 0]})[0]
    first, second = (seen[agent][16:46].reshape(5, 6) for agent in env.agents)
    assert first[0] == pytest.approx([0.5, 0, 0.5, 0, 0, 1 / 21])
    assert second[0] == pytest.approx([0, 0.25, 0.75, 0, 0, 0])
    assert not first[1:].any()
    assert not second[1:].any()
    assert seen["uav_1"][-6:-3] == pytest.approx([0, -0.5, 0.5], abs=0.002)
    nodes = env.state()[18:].reshape(2, 6)
    assert nodes.ravel() == pytest.approx([0.5, -1, 0, 0, 1 / 31, 1, -1, 1, 0, 0, 0, 1])


def test_a_missing_action_names_its_agent():
    env = cosim.parallel_env("iot-field", {"uav.count": 2})
    env.reset()
    with pytest.raises(cosim.InputError, match="uav_1: An action should"):
        env.step({"uav_0": [0, 0]})


@pytest.mark.parametrize("physics", PHYSICS)
@pytest.mark.parametrize("mission", MISSIONS)
@pytest.mark.slow(but="aoi-realistic|power-paper")
def test_a_fleet_flies_the_same_live_in_a_batch_and_from_its_stored_actions(
    city_trace, tmp_path, mission, physics
):
    overrides = {"mission": mission, "uav.count": 3, "radio.bands": "shared", "duration_s": 25}
    overrides |= {"physics": physics}
    options = {"seed": 10, "episodes": 2, "overrides": overrides}
    for policy in [*baselines_of(parts.MISSIONS.find(mission)), "pretrained"]:
        live = cosim.run("city", policy, out=tmp_path / policy, **options).episodes
        assert cosim.run("city", policy, trace=city_trace, **options).episodes == live
    assert cosim.run(tmp_path / policy, tmp_path / policy).episodes == live
    assert pl.read_parquet(tmp_path / policy / "uavs.parquet")["uav"].n_unique() == 3


@pytest.mark.parametrize("physics", PHYSICS)
@pytest.mark.parametrize("policy", ["centroid", "stalest"])
def test_scripted_fleets_divide_the_nodes(city_trace, policy, physics):
    one, three = (
        cosim.run(city_trace, policy, overrides={"uav.count": count, "physics": physics}).mean
        for count in (1, 3)
    )
    assert three["mean_aoi_s"] < one["mean_aoi_s"] / 4
    assert three["separation_breaches"] < 1


def test_three_uavs_that_divide_a_field_make_more_than_three_times_the_visits():
    one, three = (cosim.run("iot-field", overrides={"uav.count": n}).mean for n in (1, 3))
    assert three["hovers"] > 4 * one["hovers"]
