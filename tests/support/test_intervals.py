"""Each kind of interval, on simulated results whose truth is known."""

import math

import numpy as np
import pytest
from scipy import stats

import cosim
from cosim.experiments.papers import claims
from cosim.support.statistics import (
    Measured,
    difference,
    estimate,
    ratio,
    unpaired_difference,
    weighted_sum,
)

OWN_TRAFFIC = np.arange(60)
SHARED_TRAFFIC = np.arange(30) % 4  # 30 episodes on a trace with room for 4


class World:
    """Traffic is harder or easier for all policies, and suits each of them more or less."""

    def __init__(self, rng, traffic):
        self._rng, self._traffic = rng, traffic
        self._hardness = rng.normal(size=traffic.max() + 1)

    def fly(self, truth, seeds=1, seed_spread=0.0):
        normal = self._rng.normal
        by_traffic = self._hardness + normal(0, 0.7, len(self._hardness))
        luck = normal(0, 0.3, (seeds, len(self._traffic)))
        training = normal(0, seed_spread, (seeds, 1))
        return Measured(truth + by_traffic[self._traffic] + luck + training, self._traffic)


def agent(world, truth, spread):
    return world.fly(truth, 3, spread)


KINDS = {
    "mean": (OWN_TRAFFIC, 10, lambda w: weighted_sum((1, w.fly(10)))),
    "mean on a short trace": (SHARED_TRAFFIC, 10, lambda w: weighted_sum((1, w.fly(10)))),
    "paired": (OWN_TRAFFIC, 2, lambda w: difference(w.fly(12), w.fly(10))),
    "paired on a short trace": (SHARED_TRAFFIC, 2, lambda w: difference(w.fly(12), w.fly(10))),
    "agent": (OWN_TRAFFIC, 10, lambda w: weighted_sum((1, agent(w, 10, 0.1)))),
    "steady agent less script": (
        OWN_TRAFFIC,
        2,
        lambda w: difference(agent(w, 12, 0.02), w.fly(10)),
    ),
    "agent less script": (OWN_TRAFFIC, 2, lambda w: difference(agent(w, 12, 0.2), w.fly(10))),
    "fickle agent less script": (OWN_TRAFFIC, 2, lambda w: difference(agent(w, 12, 2), w.fly(10))),
    "agent less agent": (
        OWN_TRAFFIC,
        2,
        lambda w: difference(agent(w, 12, 0.5), agent(w, 10, 0.2)),
    ),
    "agent over script": (OWN_TRAFFIC, 1.2, lambda w: ratio(agent(w, 12, 0.1), w.fly(10))),
    "agent over fickle agent": (
        OWN_TRAFFIC,
        0.2,
        lambda w: ratio(agent(w, 12, 0.5), agent(w, 60, 18)),
    ),
    "unpaired": (
        OWN_TRAFFIC,
        2,
        lambda w: unpaired_difference(agent(w, 12, 9).values[:, 0], agent(w, 10, 5).values[:, 0]),
    ),
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.slow(but="less|paired")
def test_the_interval_covers_the_truth_92_to_98_percent_of_the_time(kind):
    traffic, truth, measure = KINDS[kind]
    rng = np.random.default_rng(0)
    found = [measure(World(rng, traffic)) for _ in range(1500)]
    assert 0.92 <= np.mean([each.low <= truth <= each.high for each in found]) <= 0.98


def test_students_and_welchs_intervals_are_scipys():
    first, second = [1.0, 2, 4], [0.0, 0.5, 0.6, 0.1]
    for ours, theirs in [
        (estimate(first), stats.ttest_1samp(first, 0)),
        (unpaired_difference(first, second), stats.ttest_ind(first, second, equal_var=False)),
    ]:
        assert (ours.low, ours.high) == pytest.approx(theirs.confidence_interval())


def test_a_paired_ratio_has_fiellers_interval():
    top, bottom = np.array([3.0, 5, 4, 7, 6]), np.array([9.0, 11, 8, 15, 10])
    means = np.array([top.mean(), bottom.mean()])
    (c, b), (_, a) = np.outer(means, means) - stats.t.ppf(0.975, 4) ** 2 * np.cov(top, bottom) / 5
    found = ratio(Measured(top[None], range(5)), Measured(bottom[None], range(5)))
    assert (found.low, found.high) == pytest.approx(sorted(np.roots([a, -2 * b, c])))


def by_seed(mean, ci95):
    """Three training seeds with this interval, on episodes that add no noise."""
    step = ci95 * math.sqrt(3) / stats.t.ppf(0.975, 2)
    return Measured(np.repeat(mean + step * np.array([[-1], [0], [1]]), 2, axis=1), range(2))


def test_no_change_falls_below_minus_100_percent():
    change = claims.percent_above(by_seed(11.68, 1.19), by_seed(68.28, 46.76))
    assert -100 < change.low < change.mean == pytest.approx(-82.9, abs=0.05)
    assert claims.percent_above(by_seed(1, 5), by_seed(2, 5))[1:] == (-100, math.inf)


def test_a_lead_whose_interval_ends_at_27_percent_is_not_30_percent():
    change = claims.percent_above(by_seed(4.257, 0.044), by_seed(4.991, 0.799))
    assert claims.judge(claims.negated(change), 30) == "does not hold"


@pytest.mark.parametrize(("length_s", "stretches"), [(90, 1), (200, 4)])
def test_episodes_that_share_their_traffic_are_one_sample(tmp_path, length_s, stretches):
    rows = [f"{t},{k},{t * (k + 1) + 500},{150 * k}" for t in range(length_s + 1) for k in range(3)]
    (tmp_path / "t.csv").write_text("\n".join(["time,id,x,y", *rows]))
    comparison = cosim.compare(
        tmp_path / "t.csv", ["hover", "random"], episodes=12, overrides={"duration_s": 50}
    )
    ages_s = [[row["mean_aoi_s"] for row in each.episodes] for each in comparison.results.values()]
    gaps_s = np.diff(ages_s, axis=0).reshape(-1, stretches).mean(axis=0)
    found = comparison.differences["random"]["mean_aoi_s"]
    assert found.mean == pytest.approx(gaps_s.mean())
    if stretches == 1:
        assert math.isnan(found.ci95)
        assert math.isnan(comparison.results["hover"].ci95["mean_aoi_s"])
    else:
        assert (found.low, found.high) == pytest.approx(
            stats.ttest_1samp(gaps_s, 0).confidence_interval()
        )
    assert "stretch" in comparison.notes[-1]


def test_a_metric_without_a_value_leaves_the_others_alone():
    silent = {"wireless_power": {"arrival_rates_pps": [0], "start_packets": 0}, "duration_s": 10}
    mean = cosim.run("iot-field", "hover", overrides=silent).mean
    assert math.isnan(mean["dropped_fraction"])
    assert mean["energy_j"] == pytest.approx(1684.9)
