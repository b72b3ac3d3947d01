"""Updates over a limited number of channels: saw-teeth worked out by hand, and the schedulers."""

import numpy as np
import polars as pl
import pytest

import cosim
from cosim.missions.aoi import schedulers
from helpers import make, scripted_trace
from radio_links import channel_with, field

CHANCES = np.array([0.25, 0.5, 0.75, 1])


def hover(env, slots=None):
    """The ages at the end of each slot, and the metrics."""
    env.reset(seed=0)
    ages_s = []
    for _ in range(slots or env.simulation.slots_left):
        env.step(np.zeros(env.action_space.shape, np.float32))
        ages_s.append(env.simulation.mission.columns["age_s"][0].copy())
    return np.array(ages_s), {key: value[0] for key, value in env.simulation.metrics().items()}


@pytest.mark.parametrize("slot_s", [0.1, 1, 5])
def test_the_mean_age_is_the_integral_of_the_saw_tooth_at_any_slot(slot_s):
    """An upload takes 4 s, so the age goes from 0 to 8 and then 28 times from 4 to 8."""
    _, metrics = hover(field([4], slot_s=slot_s, aoi__scheduler="oldest-first"))
    assert metrics["mean_aoi_s"] == pytest.approx((8 * 4 + 28 * 4 * 6) / 120)
    assert metrics["peak_aoi_s"] == pytest.approx(8)
    assert metrics["delivered_mbit"] == metrics["data_mbit"] == 30 * 16


def test_the_age_on_arrival_is_the_time_since_the_sampling():
    ages_s, _ = hover(field([6.4], aoi__scheduler="round-robin"), 8)  # arrivals at 2.5, 5 and 7.5 s
    assert ages_s[:, 0] == pytest.approx([1, 2, 3, 4, 2.5, 3.5, 4.5, 3])


def test_a_channel_carries_one_node_at_a_time_and_passes_on_within_a_slot():
    ages_s, metrics = hover(field([64, 64, 64], aoi__scheduler="round-robin"), 1)
    assert ages_s[0] == pytest.approx([0.25, 0.75, 0.5])
    assert metrics["delivered_mbit"] == 64
    assert hover(field([64] * 3, radio__channels=2), 1)[1]["delivered_mbit"] == 128
    assert hover(field([64] * 3, radio__channels=9), 1)[1]["delivered_mbit"] == 192


def test_each_scheduler_shares_the_channel_by_its_own_rule():
    def flown(name):
        return hover(field([32, 2], aoi__scheduler=name, duration_s=1700))

    ages_s, metrics = flown("best-link")
    assert ages_s[-1] == pytest.approx([0.5, 1700])
    assert metrics["delivered_mbit"] == 1700 * 32
    assert flown("round-robin")[1]["delivered_mbit"] == 1700 / 8.5 * 2 * 16
    ages_s = {name: flown(name)[1]["mean_aoi_s"] for name in ("max-weight", "oldest-first")}
    assert ages_s["max-weight"] < 0.95 * ages_s["oldest-first"]


def test_max_weight_takes_a_new_sample_when_the_old_one_would_gain_too_little():
    """The link halts after half an update. Going on gains nothing, as that was sampled at 0."""
    rates_mbps = [8.0]
    env = field(rates_mbps)
    hover(env, 1)
    for rate_mbps in (0, 0, 16):
        rates_mbps[0] = rate_mbps
        env.step(np.zeros(2, np.float32))
    assert env.simulation.mission.columns["age_s"][0, 0] == pytest.approx(1)
    assert env.simulation.metrics()["abandoned_mbit"][0] == pytest.approx(8)


class Erasures(cosim.Channel):
    name = "erasures"

    def mean_gain(self, links):
        return 1.0 * (links.uniform("success") < CHANCES[links.nodes_m[:, 0].astype(int) % 4])


def max_weight_index(simulation):
    age = simulation.mission.columns["age_s"][:, None]
    return CHANCES * age * (age + 2)


def whittle_index(simulation):
    age = simulation.mission.columns["age_s"][:, None]
    return np.vectorize(schedulers.whittle_index)(age, CHANCES, 1.0)


@pytest.mark.parametrize(
    ("scheduler", "mean_age"),
    [
        ({"models.scheduler": max_weight_index}, 5.095),
        ({"models.scheduler": whittle_index}, 5.123),
        ({"aoi.scheduler": "oldest-first"}, 5.529),
    ],
)
def test_four_nodes_on_a_slotted_channel_have_the_known_mean_ages(scheduler, mean_age):
    """A success carries one update in the slot. Known ages are at the slots' ends, 0.5 lower."""
    scenario = {"area_m": [-9, -9, 9, 9], "devices": {"positions_m": [[x, 0] for x in range(4)]}}
    radio = {"channel": Erasures, "fading": "none", "max_bits_per_hz": 1.6}
    overrides = {"radio": radio, "duration_s": 4000, **scheduler}
    measured = cosim.run(scenario, "hover", episodes=128, overrides=overrides).mean["mean_aoi_s"]
    assert measured - 0.5 == pytest.approx(mean_age, abs=0.025)
    lower_bound = np.sum(CHANCES**-0.5) ** 2 / 8 + 0.5
    assert lower_bound == pytest.approx(4.3766, abs=1e-4)
    assert measured - 0.5 > lower_bound


def test_on_a_shared_band_uploads_interfere_only_while_both_are_on_the_air():
    """Each hears its own node at an SNR of 15 and the other at 4, so 2 Mbit/s and not 4."""

    def gains(uavs_m, nodes_m):
        return np.where(np.sign(uavs_m[:, 0]) == np.sign(nodes_m[:, 0] - 0.5), 15.0, 4.0)

    fleet = {"uav__count": 2, "uav__start_m": [[-50, 0], [50, 0]], "models__channel": gains}
    for bands, mbps in [("separate", 4), ("shared", 2)]:
        env = field([0, 0], radio__bands=bands, aoi__scheduler="round-robin", **fleet)
        assert hover(env)[1]["delivered_mbit"] == 2 * mbps * 120


def test_a_vehicle_enters_fresh_and_counts_as_unheard_if_it_leaves_without_an_update(tmp_path):
    def stays(x, first, last):
        return lambda time_s: (x, 0) if first <= time_s <= last else None

    vehicles = {"slow": stays(0, 2, 5), "fast": stays(1, 8, 12), "stays": stays(0, 15, 20)}
    trace = scripted_trace(tmp_path / "t.parquet", 20, **vehicles)
    overrides = channel_with([1, 16]) | {"aoi.scheduler": "oldest-first"}
    metrics = cosim.run(trace, "hover", episodes=1, overrides=overrides).mean
    assert metrics["unheard_share"] == 0.5
    assert (metrics["abandoned_mbit"], metrics["delivered_mbit"]) == pytest.approx((3, 64))
    assert metrics["mean_aoi_s"] == pytest.approx((3 * 1.5 + (0.5 + 3 * 1.5) + 5 * 2.5) / 12)


@pytest.mark.parametrize("scheduler", schedulers.NAMES)
@pytest.mark.parametrize(
    "more",
    [{}, {"uav.count": 3, "radio.bands": "shared", "radio.channels": 2, "uav.battery_j": 3e4}],
)
def test_bits_sent_are_delivered_or_in_progress_or_abandoned(city_trace, tmp_path, scheduler, more):
    overrides = {"aoi.scheduler": scheduler, "duration_s": 200, **more}
    flown = cosim.run(city_trace, "random", episodes=1, overrides=overrides, out=tmp_path).mean
    env = make(city_trace, **overrides)
    observation, act = env.reset(seed=10)[0], cosim.make_policy("random", env)
    for _ in range(200):
        observation = env.step(act(observation))[0]
    in_progress_mbit = 16 * env.simulation.mission.spectrum.uploads["done"].sum()

    links = pl.read_parquet(tmp_path / "links.parquet")
    accounted_mbit = flown["delivered_mbit"] + in_progress_mbit + flown["abandoned_mbit"]
    assert links["uplink_mbps"].sum() == pytest.approx(accounted_mbit)
    assert links["delivered_mbps"].sum() == pytest.approx(flown["delivered_mbit"])
    assert flown["delivered_mbit"] > 0
    airtime_s = (pl.col("uplink_mbps") / pl.col("capacity_mbps")).sum()
    busiest_s = links.group_by("slot", "uav").agg(airtime_s)["uplink_mbps"].max()
    assert busiest_s <= more.get("radio.channels", 1) + 1e-6


def assert_no_cliff_and_no_pull_of_the_slot(scenario, tmp_path, episodes, **overrides):
    traces = {
        slot_s: cosim.record(
            scenario,
            tmp_path / f"{slot_s}.parquet",
            episodes=episodes,
            overrides={"slot_s": slot_s, **overrides},
        )
        for slot_s in (0.5, 1)
    }
    for policy in ("hover", "centroid"):
        half, whole = (cosim.run(trace, policy).mean for trace in traces.values())
        for name in ("mean_aoi_s", "energy_j"):
            assert half[name] == pytest.approx(whole[name], rel=0.05)
        ages_s = [
            cosim.run(traces[1], policy, overrides={"aoi.update_size_mbit": 2**k}).mean[
                "mean_aoi_s"
            ]
            for k in range(-1, 10)
        ]
        assert all(1 < factor < 2.3 for factor in np.divide(ages_s[1:], ages_s[:-1]))


def test_on_city_the_slot_hardly_matters_and_the_update_size_has_no_cliff(tmp_path):
    assert_no_cliff_and_no_pull_of_the_slot("city", tmp_path, 8)


@pytest.mark.slow
def test_nor_on_bologna(real_data, tmp_path):
    config = real_data / "bologna_pasubio" / "run.sumocfg"
    assert_no_cliff_and_no_pull_of_the_slot(config, tmp_path, 4, **{"traffic.tracked": 12})


def test_updates_too_small_to_simulate_are_refused():
    with pytest.raises(cosim.InputError, match=r"at least 0\.0074"):
        make("city", aoi__update_size_mbit=0.001)


def test_whittle_waits_longer_for_a_good_link_than_max_weight():
    """At the ages 2 and 5 with 1 and 1/8 of an update a slot, 6 < 12.5, but 4 > 3.1 for A² r."""
    assert schedulers.whittle_index(2, 1, 1) == 2 * (2 + 1)
    assert schedulers.whittle_index(5, 1 / 8, 1) == pytest.approx(5 / 8 * (5 + 16 - 1))
    delivered = {
        name: hover(field([16, 2], aoi__scheduler=name, duration_s=900))[1]["delivered_mbit"]
        for name in ("max-weight", "whittle", "oldest-first")
    }
    assert delivered["oldest-first"] <= delivered["whittle"] < delivered["max-weight"]


def ages_after(env, action, slots=3):
    env.reset(seed=0)
    for _ in range(slots):
        env.step(np.array(action, np.float32))
    return env.simulation.mission.columns["age_s"][0].tolist()


def test_scores_drive_the_scheduler_unless_they_are_equal():
    env = field([16, 16, 16], action=["velocity", "scores"])
    assert ages_after(env, [0, 0, -0.2, 0.1, -1]) == pytest.approx([3, 1, 3])
    assert ages_after(env, [0, 0, 0, 0, 0.01]) == pytest.approx([3, 3, 1])
    assert ages_after(env, [0, 0, 0.5, 0.5, 0.5]) == ages_after(field([16, 16, 16]), [0, 0])
    with pytest.raises(cosim.InputError, match="nothing to schedule"):
        make("z-road", action=["velocity", "scores"])


def test_a_learner_that_scores_the_nodes_sees_the_rate_and_age_of_each():
    env = field([1, 3], action=["velocity", "scores"])
    env.reset(seed=0)
    seen, *_ = env.step(np.zeros(4, np.float32))
    assert seen[-4:] == pytest.approx([1 / 2, 1 / 31, 3 / 4, 1 / 31])


@pytest.mark.parametrize(("power", "snr"), [(1, 1023), (0, 102.3), (-1, 10.23)])
def test_power_sets_the_uplinks_snr(power, snr):
    env = field([10], action=["velocity", "power"], aoi__update_size_mbit=0.01, duration_s=5)
    ages_after(env, [0, 0, power], 5)
    assert env.metrics["delivered_mbit"] == pytest.approx(5 * np.log2(1 + snr), abs=0.011)


def test_less_power_interferes_less():
    """The nodes have SNRs of 15 at their own UAV and 4 at the other. One falls by 10 dB."""

    def gains(uavs_m, nodes_m):
        return np.where(np.sign(uavs_m[:, 0]) == np.sign(nodes_m[:, 0] - 0.5), 15.0, 4.0)

    fleet = {"uav__count": 2, "uav__start_m": [[-50, 0], [50, 0]], "models__channel": gains}
    fleet |= {"radio__bands": "shared", "aoi__update_size_mbit": 0.01, "duration_s": 5}
    env = field([0, 0], action=["velocity", "power"], **fleet)
    ages_after(env, [0, 0, 1, 0, 0, 0], 5)
    mbps = np.log2(1 + 15 / 1.4) + np.log2(1 + 1.5 / 5)
    assert env.metrics["delivered_mbit"] == pytest.approx(5 * mbps, abs=0.021)
