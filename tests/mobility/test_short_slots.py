"""Slots that are shorter than SUMO's step keep its traffic."""

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import cosim
from helpers import make, rollout

SHORT = {"duration_s": 60, "traffic.warmup_s": 80}


def test_positions_between_two_steps_lie_on_the_line_between_them(tmp_path):
    def recorded(slot_s):
        overrides = SHORT | {"slot_s": slot_s}
        path = cosim.record("city", tmp_path / f"{slot_s}.parquet", episodes=2, overrides=overrides)
        return pl.read_parquet(path).sort("episode", "time_s", "id")

    whole, quarter = recorded(1), recorded(0.25)
    assert_frame_equal(quarter.filter(pl.col("time_s") % 1 == 0), whole)

    later = whole.with_columns(pl.col("time_s") - 1)
    expected = whole.join(later, on=["episode", "time_s", "id"]).select(
        "episode",
        pl.col("time_s") + 0.25,
        "id",
        *(pl.col(name) * 0.75 + pl.col(f"{name}_right") * 0.25 for name in ("x_m", "y_m")),
    )
    between = quarter.filter(pl.col("time_s") % 1 == 0.25).drop("vehicle_class")
    assert len(between) > 500
    assert_frame_equal(between, expected, check_row_order=False, abs_tol=0.011)


@pytest.mark.parametrize("backend", ["libsumo", "child"])
def test_a_replay_equals_the_live_episode(tmp_path, backend):
    overrides = SHORT | {"slot_s": 0.5}
    trace = cosim.record("city", tmp_path / "t.parquet", episodes=1, seed=3, overrides=overrides)
    with make("city", traffic__backend=backend, **overrides) as live:
        assert (rollout(live, 3) == rollout(make(trace), 3)).all()


def test_a_slot_that_fits_no_whole_number_of_times_is_refused():
    with pytest.raises(cosim.InputError, match="times or over a whole number"):
        make("city", slot_s=0.4)


def test_the_same_vehicles_are_tracked_at_any_slot():
    def tracked(slot_s):
        with make("highway", slot_s=slot_s, duration_s=100) as env:
            rollout(env, 1)
            return env.simulation.nodes.traffic.tracked_ids(0)

    assert tracked(0.5) == tracked(1)
