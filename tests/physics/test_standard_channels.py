"""The standard channels' losses and rates, against values worked out apart from the code."""

import math

import numpy as np
import pytest
from scipy import integrate, stats

from radio_links import eastward, is_blocked, loss_db, simulate

BUDGET_DB = 23 - (-174 + 70 + 9)


def both_states(ground_m, altitude_m, **radio):
    """One link's chance of a line of sight, and its loss and Mbit/s with one and without."""
    link = {"nodes_m": [[ground_m, 0]], "altitude_m": altitude_m} | radio
    drawn = simulate(seeds=100, shadowing=False, **link)
    states = is_blocked(drawn)[:, 0].argsort()[[0, -1]]
    losses_db, rates_bps = loss_db(drawn)[states, 0], drawn.view.rate_bps[states, 0, 0]
    mean_db = loss_db(simulate(line_of_sight="mean", **link)).item()
    return (losses_db[1] - mean_db) / np.ptp(losses_db), losses_db, rates_bps / 1e6


@pytest.mark.parametrize(
    ("model", "carrier_ghz", "mast_m", "altitude_m", "ground_m", "chance", "losses_db", "mbps"),
    [
        ("umi", 5.9, 1.5, 50, 200, 0.735896, (95.8258, 117.8861), (72.232, 8.757)),
        ("umi", 5.9, 1.5, 50, 500, 0.378936, (104.1199, 129.6246), (46.275, 0.932)),
        ("umi", 5.9, 1.5, 50, 1000, 0.141620, (110.5295, 138.6960), (26.875, 0.122)),
        ("umi", 2, 1.5, 100, 500, 0.546735, (94.4494, 114.2233), None),
        ("umi", 2, 1.5, 10, 100, 0.230985, (80.4534, 96.9171), None),
        ("uma", 2, 25, 50, 500, 0.888749, (93.4099, 113.0352), None),
        ("rma", 2, 35, 25, 800, 0.9041, (100.5419, 106.5622), None),
    ],
)
def test_reference_links(model, carrier_ghz, mast_m, altitude_m, ground_m, chance, losses_db, mbps):
    radio = {"channel": f"3gpp-{model}", "carrier_ghz": carrier_ghz, "node_height_m": mast_m}
    found = both_states(ground_m, altitude_m, **radio)
    assert found[0] == pytest.approx(chance, abs=5e-5 if model == "rma" else 1e-6)
    assert found[1] == pytest.approx(losses_db, abs=1e-4)
    assert mbps is None or found[2] == pytest.approx(mbps, abs=2e-3)


def test_a_node_straight_below_is_always_in_sight():
    simulation = simulate([[0, 0]], seeds=500, shadowing=False)
    assert not is_blocked(simulation).any()
    assert loss_db(simulation) == pytest.approx(82.3928, abs=1e-4)
    assert simulation.view.rate_bps == pytest.approx(74.063e6, abs=2e3)


def test_the_default_budget_is_118_db():
    simulation = simulate(eastward([400, 3000]), seeds=20, fading="none", shadowing=False)
    snrs = 2 ** (simulation.view.rate_bps[:, 0] / 10e6) - 1
    assert 10 * np.log10(snrs) + loss_db(simulation) == pytest.approx(118)


def mean_bits_per_hz(snr, rician_k, cap):
    """The faded power is a scaled noncentral chi-square variable."""
    scale = 2 * (rician_k + 1)
    chi_square = stats.ncx2(2, 2 * rician_k) if rician_k else stats.chi2(2)
    bits = np.linspace(0, min(cap or math.inf, math.log2(1 + 40 * snr)), 4001)
    return integrate.simpson(chi_square.sf((2**bits - 1) / snr * scale), x=bits)


@pytest.mark.parametrize(
    ("rician_k", "cap"), [(31.6228, 7.4063), (0, None), (2, 3), (10, None), (1000, 5.5547)]
)
def test_averaged_rates_equal_an_integral_over_the_fading(rician_k, cap):
    nodes_m = eastward(np.geomspace(1, 11_000, 14))
    simulation = simulate(nodes_m, seeds=3, rician_k=rician_k, max_bits_per_hz=cap)
    blocked, snrs = is_blocked(simulation), 10 ** ((BUDGET_DB - loss_db(simulation)) / 10)
    assert snrs.min() < 1e-3
    assert snrs.max() > 1e3
    assert 0.2 < blocked.mean() < 0.8
    wanted = np.vectorize(mean_bits_per_hz)(snrs, np.where(blocked, 0, rician_k), cap)
    assert simulation.view.rate_bps[:, 0] == pytest.approx(10e6 * wanted, rel=2e-4)


@pytest.mark.parametrize("power_dbm", [-100, 100])
def test_averaged_rates_at_extreme_powers(power_dbm):
    radio = {"uplink_power_dbm": power_dbm, "rician_k": 0, "max_bits_per_hz": None}
    simulation = simulate(eastward([1, 300]), **radio)
    snrs = 10 ** ((BUDGET_DB - 23 + power_dbm - loss_db(simulation)) / 10)
    nats = snrs if power_dbm < 0 else np.log(snrs) - np.euler_gamma  # Rayleigh's two limits
    assert simulation.view.rate_bps[:, 0] == pytest.approx(10e6 * nats / math.log(2), rel=1e-4)


def test_drawn_fading_averages_to_the_averaged_rate():
    link = {"nodes_m": [[600, 0]], "seeds": 20_000, "shadowing": False}
    averaged, drawn = simulate(**link), simulate(fading="rician", **link)
    for state in is_blocked(drawn), ~is_blocked(drawn):
        means_bps = [each.view.rate_bps[:, 0][state].mean() for each in (drawn, averaged)]
        assert means_bps[0] == pytest.approx(means_bps[1], rel=0.03)


@pytest.mark.parametrize(
    ("environment", "mean_db", "widest_deg"),
    [
        ("suburban", 85.5612, 20.34),
        ("urban", 93.8499, 42.44),
        ("dense-urban", 102.2585, 54.62),
        ("high-rise", 118.3854, 75.52),
    ],
)
def test_al_hourani(environment, mean_db, widest_deg):
    angles_deg = np.arange(5, 85, 0.01)
    grounds_m = 100 / np.tan(np.radians(angles_deg))
    radio = {"channel": "al-hourani", "carrier_ghz": 2, "node_height_m": 0, "line_of_sight": "mean"}
    settings = {"al_hourani.environment": environment}
    losses_db = loss_db(simulate(eastward([200, *grounds_m]), 100, settings=settings, **radio))[0]
    assert losses_db[0] == pytest.approx(mean_db, abs=1e-4)
    # At one angle the loss grows by 20 dB a decade, which gives the radius for any budget.
    radii_m = grounds_m * 10 ** ((110 - losses_db[1:]) / 20)
    assert angles_deg[radii_m.argmax()] == pytest.approx(widest_deg, abs=0.011)


def test_al_hourani_draws_one_of_two_losses():
    simulation = simulate([[200, 0]], 100, 50, channel="al-hourani", carrier_ghz=2, node_height_m=0)
    free_db = 20 * math.log10(4 * math.pi * math.hypot(200, 100) / 0.15)
    assert 0 < is_blocked(simulation).mean() < 1
    assert loss_db(simulation) == pytest.approx(free_db + np.where(is_blocked(simulation), 20, 1))
