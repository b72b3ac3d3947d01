"""The offloading mission, against the worked example and queueing theory."""

import numpy as np
import pytest

import cosim
from helpers import GUARDED_FLEET, make, scripted_trace, wander
from radio_links import channel_with

HOVER_W = 168.49
ONE_MBIT = {"task_mbit": 1, "cycles_per_bit": 1000, "deadline_s": 100, "tasks_per_s": 1e-3}
FAST_SERVER = {"uav_ghz": 1e6, "uav_capacitance": 0}


def field(rates_mbps, **tasks):
    devices = {"positions_m": [[x, 0] for x in range(len(rates_mbps))]}
    scenario = {"area_m": [-99, -99, 99, 99], "devices": devices, "duration_s": 2000}
    return (
        scenario
        | channel_with(rates_mbps)
        | {"mission": "offloading", "offloading": ONE_MBIT | tasks}
    )


def flown(scenario, episodes=64, **terms):
    """Hover, with these further action terms. The metrics have a row for each episode."""
    action = np.concatenate([[0, 0], *terms.values()])

    def policy(seen):
        return np.tile(action, (len(seen), 1))

    policy.batched = True
    results = cosim.run(
        scenario, policy, episodes=episodes, overrides={"action": ["velocity", *terms]}
    )
    return {key: np.array([row[key] for row in results.episodes]) for key in results.mean}


def median_each(metrics, name):
    """For one task, in the episodes in which any came and all were finished."""
    is_whole = (metrics["finished_tasks"] == metrics["arrived_tasks"]) & (
        metrics["arrived_tasks"] > 0
    )
    counts = 1 if name == "mean_delay_s" else metrics["arrived_tasks"][is_whole]
    return np.median(metrics[name][is_whole] / counts)


def test_the_worked_example():
    metrics = flown(field([4]), offload=[0])
    assert median_each(metrics, "mean_delay_s") == pytest.approx(0.8333, abs=1e-4)
    assert median_each(metrics, "node_energy_j") == pytest.approx(1.44)
    assert metrics["mean_power_w"] == pytest.approx(HOVER_W)


@pytest.mark.parametrize("slot_s", [0.25, 5])
@pytest.mark.parametrize("share", [0.25, 0.875, 1])
def test_the_later_part_decides_the_delay_and_each_processor_pays_its_own(share, slot_s):
    metrics = flown(field([4]) | {"slot_s": slot_s}, 16, offload=[share])
    delay_s = max((1 - share) * 1e9 / 1.2e9, share / 4 + share * 1e9 / 20e9)
    assert median_each(metrics, "mean_delay_s") == pytest.approx(delay_s)
    assert median_each(metrics, "node_energy_j") == pytest.approx(
        (1 - share) * 1.44 + 1e-3 * share / 4
    )
    metrics["server_j"] = metrics["energy_j"] - 2000 * HOVER_W
    assert median_each(metrics, "server_j") == pytest.approx(80 * share / 20, rel=1e-4)


def test_without_an_order_both_parts_end_together():
    local_s, remote_s = 1 / 1.2, 1 / 4 + 1 / 20
    for metrics in (flown(field([4])), flown(field([4]), offload=[-0.01])):
        assert median_each(metrics, "mean_delay_s") == pytest.approx(
            1 / (1 / local_s + 1 / remote_s)
        )


@pytest.mark.parametrize(
    ("rates_mbps", "tasks", "share", "work_s"),
    [
        ([4], {"tasks_per_s": 0.72}, 0, 1 / 1.2),
        ([2, 2], {"tasks_per_s": 0.6, **FAST_SERVER}, 1, 1 / 2),
        ([900, 900], {"tasks_per_s": 0.6, "uav_ghz": 2}, 1, 1 / 2),
    ],
    ids=["node", "uplink", "server"],
)
def test_each_queue_waits_as_pollaczek_and_khinchine_say(rates_mbps, tasks, share, work_s):
    """At a load of 0.6 with equal tasks, the mean wait is 0.75 of the work."""
    metrics = flown(field(rates_mbps, **tasks), offload=[share] * len(rates_mbps))
    assert metrics["mean_delay_s"].mean() == pytest.approx(1.75 * work_s, rel=0.015)
    arrivals = metrics["arrived_tasks"]
    assert arrivals.mean() == pytest.approx(2000 * 0.6 / work_s, rel=0.01)
    assert arrivals.var() == pytest.approx(arrivals.mean(), rel=0.5)


def test_a_second_channel_and_the_scores_decide_who_waits():
    """Node 1 needs 10 s for an upload, and has always one to send."""
    scenario = field([4, 0.1], tasks_per_s=0.2, deadline_s=3, **FAST_SERVER)
    two_channels = scenario | {"radio": scenario["radio"] | {"channels": 2}}
    by_rule, unheard, both = (
        flown(each, offload=[1, 1], scores=scores)["missed_share"].mean()
        for each, scores in [(scenario, [0, 0]), (scenario, [0, 1]), (two_channels, [0, 1])]
    )
    assert [by_rule, both] == pytest.approx([0.5, 0.5], abs=0.01)
    assert unheard > 0.58


def test_a_missed_task_is_given_up_at_its_deadline():
    metrics = flown(field([4], deadline_s=0.5), offload=[0])
    assert np.nanmin(metrics["missed_share"]) == 1
    assert np.nanmean(metrics["mean_delay_s"]) == pytest.approx(0.5)
    assert metrics["node_energy_j"].sum() == pytest.approx(
        metrics["arrived_tasks"].sum() * 0.5 * 1.728, rel=0.01
    )


def test_less_power_is_slower_and_cheaper():
    metrics = flown(field([10], **FAST_SERVER), offload=[1], power=[0])
    upload_s = 1 / np.log2(1 + 102.3)
    assert median_each(metrics, "mean_delay_s") == pytest.approx(upload_s, rel=1e-4)
    assert median_each(metrics, "node_energy_j") == pytest.approx(1e-4 * upload_s)


def test_the_reward_is_the_cost_of_a_task():
    metrics = flown(field([4], tasks_per_s=0.5, deadline_s=[0.5, 2]), 4, offload=[0])
    ended = metrics["arrived_tasks"] - metrics["waiting_tasks"]
    cost = (
        ended * (metrics["mean_delay_s"] + 2 * metrics["missed_share"])
        + 0.05 * metrics["node_energy_j"]
    )
    assert metrics["return"] == pytest.approx(-cost / 0.5 - 0.0005 * metrics["energy_j"])


def test_a_vehicle_that_leaves_takes_its_tasks_along(tmp_path):
    trace = scripted_trace(tmp_path / "t.parquet", 20, car=lambda t: (0, 0) if t <= 10 else None)
    tasks = ONE_MBIT | {"tasks_per_s": 2, "node_ghz": 1e-3}
    overrides = {"mission": "offloading", "offloading": tasks}
    metrics = cosim.run(trace, "all-local", episodes=1, overrides=overrides).mean
    assert (metrics["missed_share"], metrics["waiting_tasks"]) == (1, 0)
    assert metrics["arrived_tasks"] > 5


@pytest.mark.parametrize(
    "more", [{}, GUARDED_FLEET | {"radio.bands": "shared", "radio.channels": 2}]
)
def test_tasks_are_conserved_in_every_slot_whatever_the_policy(city_trace, more):
    overrides = {"mission": "offloading", "duration_s": 200, "offloading.tasks_per_s": 1, **more}
    env = make("city", city_trace, action=["velocity", "offload", "scores", "power"], **overrides)
    arrived = set()
    for seed in range(3):
        env.reset(seed=10)
        for action in wander(seed, 200, env.action_space.shape[0]):
            env.step(action)
            metrics = {key: value[0] for key, value in env.simulation.metrics().items()}
            missed = env.simulation.mission.queues.tallies["missed"][0]
            assert (
                metrics["arrived_tasks"]
                == metrics["finished_tasks"] + missed + metrics["waiting_tasks"]
            )
            uavs = env.simulation.world.uavs
            assert (uavs["energy_j"] <= uavs["battery_j"]).all()
        assert min(missed, metrics["finished_tasks"], metrics["waiting_tasks"]) > 0
        arrived.add(metrics["arrived_tasks"])
    assert len(arrived) == 1


def test_neither_extreme_is_best_by_default(city_trace):
    overrides = {"mission": "offloading", "duration_s": 200}
    split, local, remote = (
        cosim.run(city_trace, name, overrides=overrides).mean
        for name in ("earliest-finish", "all-local", "all-offloaded")
    )
    assert (local["offloaded_share"], remote["offloaded_share"]) == (0, 1)
    assert split["mean_delay_s"] < 0.8 * min(local["mean_delay_s"], remote["mean_delay_s"])


def test_too_many_tasks_are_refused():
    with pytest.raises(cosim.InputError, match="limit is 100,000"):
        make(field([1], tasks_per_s=1e4))


def test_a_flight_with_every_action_term_is_flown_again_from_its_folder(tmp_path):
    settings = {
        "physics": "realistic",
        "mission": "offloading",
        "duration_s": 90,
        "devices.count": 5,
    }
    settings |= {"uav": {"battery_j": 40_000, "chargers": [[200, 200]]}}
    terms = {"action": ["velocity", "land", "offload", "scores", "power"]}
    stored = cosim.run("iot-field", "random", episodes=1, overrides=settings | terms, out=tmp_path)
    assert stored.mean["recharges"] == 1
    assert cosim.run("iot-field", tmp_path, overrides=settings).episodes == stored.episodes
    with pytest.raises(cosim.InputError, match="another number of nodes"):
        cosim.run("iot-field", tmp_path, overrides=settings | {"devices.count": 4})


def test_a_policy_with_an_action_for_each_node_is_refused_on_other_nodes(tmp_path):
    settings = {"mission": "offloading", "duration_s": 10, "devices.count": 5}
    terms = {"action": ["velocity", "offload"]}
    cosim.train("iot-field", "td3", tmp_path, steps=1200, overrides=settings | terms)
    with pytest.raises(cosim.InputError, match="gives 7 numbers, and this scenario takes 8"):
        cosim.run("iot-field", tmp_path, overrides=settings | {"devices.count": 6})
