"""The distributions of the line of sight and of shadowing, over seeds and over the ground."""

import math

import numpy as np
import pytest
from scipy import stats

from helpers import wander
from radio_links import eastward, is_blocked, loss_db, simulate

SEEDS = 20_000


def shadows_db(nodes_m, altitude_m=50, seeds=SEEDS, **options):
    """The shadowing and whether the link is blocked, [seed, node]."""
    plain = simulate(nodes_m, altitude_m, seeds, shadowing=False, **options)
    shadowed = simulate(nodes_m, altitude_m, seeds, **options)
    assert (is_blocked(plain) == is_blocked(shadowed)).all()
    return loss_db(shadowed) - loss_db(plain), is_blocked(plain)


def correlation(first, second):
    return np.corrcoef(first, second)[0, 1]


def test_shares_of_sight():
    shares = 1 - is_blocked(simulate(eastward([60, 200, 500, 1000]), seeds=SEEDS)).mean(axis=0)
    assert shares[0] == 1
    assert shares[1:] == pytest.approx([0.735896, 0.378936, 0.141620], abs=0.011)  # 3 sigma


def test_one_seed_has_the_share_of_sight_over_a_wide_area():
    turns = np.linspace(0, 2 * np.pi, 3000, endpoint=False)
    ring_m = 4000 * np.column_stack([np.cos(turns), np.sin(turns)])
    shares = 1 - is_blocked(simulate(ring_m, seeds=8, channel="3gpp-uma")).mean(axis=1)
    near = (460 * math.log10(50) - 700) / 4000
    chance = near + (1 - near) * math.exp(-4000 / (4300 * math.log10(50) - 3800))
    assert shares == pytest.approx(chance, abs=0.08)


@pytest.mark.parametrize(
    ("channel", "altitude_m", "ground_m", "spreads_db"),
    [
        ("3gpp-umi", 50, 400, (3.0327, 8)),
        ("3gpp-umi", 120, 700, (2, 8)),
        ("3gpp-umi", 10, 50, (4, 7.82)),
        ("3gpp-uma", 50, 2500, (3.3358, 6)),
        ("3gpp-rma", 15, 1000, (3.9200, 6)),
    ],
)
def test_shadowing_is_gaussian_in_db(channel, altitude_m, ground_m, spreads_db):
    shadow_db, blocked = shadows_db([[ground_m, 0]], altitude_m, channel=channel)
    for state, spread_db in zip((~blocked, blocked), spreads_db, strict=True):
        units = shadow_db[state] / spread_db
        assert units.mean() == pytest.approx(0, abs=0.04)
        assert units.std() == pytest.approx(1, abs=0.03)
        assert stats.kstest(units, "norm").statistic < 0.025


def in_line(ground_m, lags_m, turn):
    """Nodes on one ray from the UAV. The fields are read as far apart as they stand."""
    return np.outer(ground_m + np.array([0, *lags_m]), [math.cos(turn), math.sin(turn)])


LAGS = np.array([0.5, 1, 2, 6])  # in correlation distances


@pytest.mark.parametrize(
    ("channel", "altitude_m", "ground_m", "state", "distance_m"),
    [
        ("3gpp-umi", 300, 20, False, 10),
        ("3gpp-umi", 50, 8000, True, 13),
        ("3gpp-uma", 120, 500, False, 37),
        ("3gpp-uma", 10, 8000, True, 50),
        ("3gpp-rma", 120, 500, False, 37),
        ("3gpp-rma", 5, 8000, True, 120),
    ],
)
def test_shadowing_decorrelates_exponentially(channel, altitude_m, ground_m, state, distance_m):
    nodes_m = in_line(ground_m, LAGS * distance_m, turn=distance_m)
    shadow_db, blocked = shadows_db(nodes_m, altitude_m, channel=channel)
    correlations = np.corrcoef(shadow_db[(blocked == state).all(axis=1)].T)[0, 1:]
    assert correlations == pytest.approx(np.exp(-LAGS), abs=0.03)


@pytest.mark.parametrize(
    ("channel", "altitude_m", "ground_m", "distance_m"),
    [("3gpp-umi", 50, 300, 50), ("3gpp-uma", 50, 2500, 50), ("3gpp-rma", 15, 700, 60)],
)
def test_the_line_of_sight_decorrelates_exponentially(channel, altitude_m, ground_m, distance_m):
    """Two links are both clear as often as two correlated Gaussians are below their limits."""
    nodes_m = in_line(ground_m, LAGS * distance_m, turn=1)
    clear = ~is_blocked(simulate(nodes_m, altitude_m, 3 * SEEDS, channel=channel))
    limits = stats.norm.ppf(clear.mean(axis=0))
    for node, rho in enumerate(np.exp(-LAGS), 1):
        both = stats.multivariate_normal(cov=[[1, rho], [rho, 1]], seed=0).cdf(limits[[0, node]])
        assert (clear[:, 0] & clear[:, node]).mean() == pytest.approx(both, abs=0.004)


def test_seeds_are_independent():
    shadow_db, blocked = shadows_db([[400, 0]])
    for series in shadow_db[:, 0], blocked[:, 0]:
        for lag in 1, 2, 256:
            assert abs(correlation(series[lag:], series[:-lag])) < 0.025


def test_the_three_fields_are_independent():
    """A node at the origin, seen from the east, reads the same point of each field."""
    clear_db, never = shadows_db([[0, 0]], start_m=(1, 0))
    blocked_db, mostly = shadows_db([[0, 0]], start_m=(8000, 0))
    sight = is_blocked(simulate([[0, 0]], seeds=SEEDS, start_m=(400, 0)))
    assert not never.any()
    for pair in (clear_db, blocked_db), (clear_db, sight), (blocked_db, sight):
        assert abs(correlation(*(field[mostly] for field in pair))) < 0.025


def test_the_fields_are_read_one_correlation_distance_toward_the_uav():
    """Seen from opposite sides the points are two distances apart, and at a right angle √2."""
    east, north, west = (
        shadows_db([[0, 0]], start_m=start_m)[0][:, 0] for start_m in [(30, 0), (0, 30), (-30, 0)]
    )
    assert correlation(east, west) == pytest.approx(math.exp(-2), abs=0.03)
    assert correlation(east, north) == pytest.approx(math.exp(-math.sqrt(2)), abs=0.03)


def test_links_depend_on_neither_the_slot_nor_the_way_flown():
    nodes_m = np.random.default_rng(0).uniform(-600, 600, (50, 2))
    for slot_s, policy in (0.1, 1), (1, 2), (5, 3):
        flown = simulate(nodes_m, seeds=4, settings={"slot_s": slot_s})
        for action in wander(policy, 30):
            flown.step(np.tile(action, (4, 1)))
        arrived_m = flown.view.uav_positions_m[0, 0, :2].tolist()
        assert math.hypot(*arrived_m) > 1
        placed = simulate(nodes_m, seeds=4, start_m=arrived_m)
        assert (flown.view.gain == placed.view.gain).all()
        assert (is_blocked(flown) == is_blocked(placed)).all()


@pytest.mark.parametrize("channel", ["3gpp-umi", "al-hourani"])
def test_flying_straight_toward_a_still_node_never_loses_it(channel):
    simulation = simulate([[800, -600]], seeds=500, channel=channel)
    blocked = [is_blocked(simulation)]
    while simulation.view.distance_m.max() > 30:
        simulation.step(np.tile([0.8, -0.6], (500, 1)))
        blocked.append(is_blocked(simulation))
    assert blocked[0].mean() > 0.8
    assert blocked[-1].mean() < 0.02
    assert (np.diff(np.array(blocked, int), axis=0) <= 0).all()
