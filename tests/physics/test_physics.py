import functools
import math

import numpy as np
import pytest
from scipy import stats

import cosim
from cosim.missions.wireless_power import harvesting
from cosim.physics import arrivals, channel, propulsion, rates
from cosim.support.streams import Purpose, as_seeds, uniforms
from helpers import make, scripted_trace

Z_ROAD, FIELD = cosim.load_scenario("z-road"), cosim.load_scenario("iot-field")
ROTOR_POWER = functools.partial(propulsion.rotor_power_w, Z_ROAD.uav.rotor)


@pytest.mark.parametrize(
    ("speed_mps", "expected_w"),
    [(0, 168.490), (5, 143.613), (10.2, 126.007), (15, 138.548), (20, 178.300), (30, 356.289)],
)
def test_propulsion_power(speed_mps, expected_w):
    curve = propulsion.sample_power(ROTOR_POWER, 30)
    assert round(propulsion.power_w(curve, speed_mps), 3) == expected_w


def test_sampled_power_stays_on_the_formula_between_samples():
    curve = propulsion.sample_power(ROTOR_POWER, 30)
    speeds_mps = np.random.default_rng(0).uniform(0, 30, 2000)
    sampled_w = [propulsion.power_w(curve, speed) for speed in speeds_mps]
    assert np.abs(sampled_w - ROTOR_POWER(speeds_mps)).max() < 1e-4


def test_best_speeds_respect_the_top_speed():
    fast, slow = (propulsion.sample_power(ROTOR_POWER, top) for top in (30, 8))
    assert (round(fast.endurance_speed_mps, 1), round(fast.range_speed_mps, 1)) == (10.2, 18.3)
    assert (slow.endurance_speed_mps, slow.range_speed_mps) == (8, 8)


@pytest.mark.parametrize(("ground_m", "mbps"), [(0, 87.726), (100, 78.439), (500, 61.094)])
def test_free_space_rate(ground_m, mbps):
    gain = channel.mean_gain(channel.power_law(Z_ROAD.radio), ground_m, 50)
    assert round(rates.rate_bps(rates.link_budget(Z_ROAD.radio, 30), gain, False) / 1e6, 3) == mbps


@pytest.mark.parametrize(
    ("ground_m", "gain", "mbps", "harvested_uw"),
    [
        (0, "5.011872e-06", 5.67578, 7.41840),
        (10, "2.258476e-06", 4.55978, 4.25851),
        (20, "7.870764e-07", 3.14906, 1.56948),
        (30, "3.378917e-07", 2.13057, 0.67520),
    ],
)
def test_line_of_sight_channel_and_harvester(ground_m, gain, mbps, harvested_uw):
    law, link = channel.power_law(FIELD.radio, True), rates.link_budget(FIELD.radio, -20)
    harvester = harvesting.make_harvester(FIELD.wireless_power)
    actual_gain = channel.mean_gain(law, ground_m, 10)
    assert f"{actual_gain:e}" == gain
    assert round(rates.rate_bps(link, actual_gain, False) / 1e6, 5) == mbps
    assert round(harvesting.harvested_w(harvester, 10 * actual_gain) * 1e6, 5) == harvested_uw


@pytest.mark.parametrize("rician_k", [0, 3, 10])
def test_fading_is_rician_and_independent(rician_k):
    env = make("iot-field", mission="aoi", radio__rician_k=rician_k)
    env.reset(seed=rician_k)
    draws = []
    for _ in range(600):
        env.step(np.zeros(2))
        draws.append(env.simulation.world.links["fading"][0, 0].copy())
    draws = np.array(draws)
    amplitude = stats.rice(math.sqrt(2 * rician_k), scale=math.sqrt(0.5 / (rician_k + 1)))
    assert stats.kstest(np.sqrt(draws.ravel()), amplitude.cdf).pvalue > 0.01
    assert draws.mean() == pytest.approx(1, abs=0.015)
    for first, second in [(draws[1:], draws[:-1]), (draws[:, 1:], draws[:, :-1])]:
        assert abs(np.corrcoef(first.ravel(), second.ravel())[0, 1]) < 0.015


@pytest.mark.parametrize(("ground_m", "chance"), [(100, 0.973), (189, 0.455), (250, 0.060)])
def test_chance_of_delivery(tmp_path, ground_m, chance):
    parked = {f"car{i}": lambda t: (ground_m, 0) for i in range(100)}
    env = make(scripted_trace(tmp_path / "t.parquet", 1000, **parked), physics="paper")
    env.reset(seed=0)
    delivered = []
    for _ in range(1000):
        env.step(np.zeros(2))
        delivered.append(env.simulation.mission.state.ages_s == 0)
    assert np.mean(delivered) == pytest.approx(chance, abs=0.005)


@pytest.mark.parametrize("mean", [0, 0.01, 4, 20, 3000.5])
def test_arrival_table_holds_the_poisson_distribution(mean):
    columns = arrivals.poisson_tables([mean]).columns
    share = columns["threshold"] / 2**32
    counts = np.concatenate([columns["below"], columns["above"]])
    chances = np.bincount(counts, np.concatenate([share, 1 - share])) / len(columns)
    assert np.abs(chances - stats.poisson.pmf(np.arange(len(chances)), mean)).max() < 1e-9


def test_arrivals_in_the_engine_are_poisson():
    env = make("iot-field", wireless_power__arrival_rates_pps=[8], slot_s=0.5, duration_s=200)
    env.reset(seed=1)
    held = []
    for _ in range(400):
        env.simulation.mission.network.tasks["trigger_radius_m"] = -1
        env.step(np.zeros(2))
        held.append(env.simulation.mission.network.buffers["packets"][0].copy())
    observed = np.bincount(np.minimum(np.diff(held, axis=0), 11).ravel())
    expected = np.append(stats.poisson.pmf(np.arange(11), 4), stats.poisson.sf(10, 4))
    assert stats.chisquare(observed, expected * observed.sum()).pvalue > 0.01


def test_neighbouring_seeds_give_unrelated_uniform_streams():
    draws = uniforms(as_seeds(range(300)), Purpose.POLICY, 300)
    assert stats.kstest(draws.ravel(), "uniform").pvalue > 0.01
    assert len(np.unique(draws)) == draws.size
    assert abs(np.corrcoef(draws[1:].ravel(), draws[:-1].ravel())[0, 1]) < 0.01
