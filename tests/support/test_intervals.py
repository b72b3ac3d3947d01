"""Each kind of interval, on simulated results whose truth is known."""

import math

import numpy as np
import pytest
from scipy import stats

import cosim
from cosim.support.bootstrap import interquartile_mean, paired_effect
from cosim.support.statistics import (
    Measured,
    difference,
    estimate,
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
    "ten seeds less ten": (
        OWN_TRAFFIC,
        2,
        lambda w: paired_effect(np.subtract, w.fly(12, 10, 0.5), w.fly(10, 10, 0.2)),
    ),
    "ten seeds over script": (
        OWN_TRAFFIC,
        1.2,
        lambda w: paired_effect(np.divide, w.fly(12, 10, 0.6), w.fly(10)),
    ),
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.slow(but="agent less|paired")
def test_the_interval_covers_the_truth_about_as_often_as_it_says(kind):
    traffic, truth, measure = KINDS[kind]
    rng = np.random.default_rng(0)
    found = [measure(World(rng, traffic)) for _ in range(500 if "ten" in kind else 1500)]
    most = 0.99 if "ten" in kind else 0.98  # the bootstrap errs on the wide side
    assert 0.92 <= np.mean([each.low <= truth <= each.high for each in found]) <= most


def test_students_interval_is_scipys():
    ours, theirs = estimate([1.0, 2, 4]), stats.ttest_1samp([1.0, 2, 4], 0)
    assert (ours.low, ours.high) == pytest.approx(theirs.confidence_interval())


def test_the_interquartile_mean_leaves_out_a_quarter_at_each_end():
    twelve = np.random.default_rng(0).lognormal(size=12)
    assert interquartile_mean(twelve) == pytest.approx(stats.trim_mean(twelve, 0.25))
    ten = np.array([-1e6, 0, 2, 3, 4, 5, 6, 10, 11, 1e6])  # the 2 and the 10 count half
    assert interquartile_mean(ten) == pytest.approx((1 + 3 + 4 + 5 + 6 + 5) / 5)


def test_what_two_policies_share_in_a_seed_or_an_episode_widens_no_interval():
    shared = np.add.outer(np.arange(10.0), np.arange(20.0) ** 2)
    both = (Measured(shared + gap, range(20)) for gap in (3, 0))
    assert paired_effect(np.subtract, *both) == pytest.approx((3, 3, 3))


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
