import math

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import cosim
from helpers import make, wander

HOVER_W = 168.49


def open_field(**overrides):
    """The AoI mission never stops the UAV for an upload."""
    env = make("iot-field", **{"mission": "aoi", "uav__start_m": [200, 200], **overrides})
    env.reset(seed=0)
    return env, env.simulation.world.uavs[0, 0]


@pytest.mark.parametrize(
    ("action_type", "action", "move_m"),
    [
        ("velocity", [0.5, 0], (15, 0)),
        ("velocity", [-1, 1], (-30 / math.sqrt(2), 30 / math.sqrt(2))),
        ("velocity", [30, 40], (18, 24)),
        ("compass", [0.9, 0.5], (10, 0)),
        ("compass", [-0.6, 0.5], (-10, 0)),
        ("compass", [0.1, 0.5], (0, 10)),
        ("compass", [0.1, -1], (0, -10)),
        ("compass", [0.3, -0.3], (0, 0)),
    ],
)
def test_moves(action_type, action, move_m):
    env, uav = open_field(action=action_type)
    env.step(np.array(action))
    assert (uav["x_m"] - 200, uav["y_m"] - 200) == pytest.approx(move_m)


def test_climbing_is_charged_and_bounded_and_descending_earns_nothing():
    env, uav = open_field(action="velocity-3d", uav__altitude_range_m=[45, 57])
    seen = []
    for climb in (1, 1, 1, -1, -1, -1):
        env.step(np.array([0, 0, climb]))
        seen.append((uav["altitude_m"], round(uav["slot_energy_j"] - HOVER_W, 6)))
    assert seen == [(55, 100), (57, 40), (57, 0), (52, 0), (47, 0), (45, 0)]


def test_a_clipped_move_is_counted_and_costs_the_distance_flown():
    env, uav = open_field(uav__start_m=[395, 200])
    env.step(np.array([1, 0]))
    assert (uav["x_m"], uav["boundary_hits"]) == (400, 1)
    assert round(uav["slot_energy_j"], 3) == 143.613  # 5 m/s
    env.step(np.array([0, 1]))
    assert uav["boundary_hits"] == 1


def test_a_flat_uav_lands_in_place_while_the_ages_run_on():
    env, uav = open_field(uav__battery_j=3.5 * HOVER_W, duration_s=10, radio__fading="none")
    steps = [env.step(np.zeros(2)) for _ in range(10)]
    assert [step[3] for step in steps] == [False] * 9 + [True]
    assert not any(step[2] for step in steps)
    assert [step[4]["vector_reward"][0] > 0 for step in steps] == [True] * 3 + [False] * 7
    assert env.metrics["energy_j"] == pytest.approx(3 * HOVER_W)
    assert env.simulation.mission.state.ages_s.min() == 7
    assert (uav["x_m"], uav["y_m"]) == (200, 200)


def test_passing_the_destination_is_no_landing():
    env, uav = open_field(uav__destination_m=[230, 200])
    for _ in range(2):
        env.step(np.array([1, 0]))
    assert uav["x_m"] == 260


def test_the_autopilot_leaves_at_the_last_moment_and_pays_its_last_slot_in_full():
    env, uav = open_field(uav__destination_m=[300, 200], duration_s=20)
    east_m = []
    for _ in range(20):
        env.step(np.zeros(2))
        east_m.append(uav["x_m"] - 200)
    assert east_m == pytest.approx([0] * 14 + [18.3, 36.6, 54.9, 73.2, 91.5, 100], abs=0.05)
    assert env.metrics["energy_j"] == pytest.approx(14 * HOVER_W + 6 * 161.5, abs=0.5)


@pytest.mark.parametrize("limit", [{"duration_s": 100}, {"uav__battery_j": 19_000}])
def test_an_impossible_flight_plan_is_refused(limit):
    with pytest.raises(cosim.InputError, match=r"out of reach.*" + next(iter(limit))[-9:]):
        make("z-road", **limit)


points = st.tuples(st.floats(0, 400), st.floats(0, 400))


@settings(max_examples=150)
@given(
    seed=st.integers(0, 2**63),
    start_m=points,
    destination_m=st.none() | points,
    battery_j=st.floats(100, 30_000),
    slot_s=st.sampled_from([0.5, 1, 2]),
    mission=st.sampled_from(["aoi", "wireless-power"]),
    action=st.sampled_from(["velocity", "compass", "velocity-3d"]),
)
def test_any_pilot_arrives_within_the_battery(
    seed, start_m, destination_m, battery_j, slot_s, mission, action
):
    overrides = {"uav__start_m": start_m, "uav__destination_m": destination_m}
    overrides |= {"uav__battery_j": battery_j}
    overrides |= {} if mission == "aoi" else {"wireless_power__collection_radius_m": 150}
    try:
        env = make(
            "iot-field", mission=mission, action=action, slot_s=slot_s, duration_s=100, **overrides
        )
    except cosim.InputError as error:
        if "out of reach" not in str(error):
            raise
        assume(False)
    env.reset(seed=seed)
    uav, position_m = env.simulation.world.uavs[0, 0], start_m
    for command in wander(seed, round(100 / slot_s), env.simulation.actions.shape[1]):
        assert env.step(command)[0] in env.observation_space
        before_m, position_m = position_m, (uav["x_m"], uav["y_m"])
        assert (
            math.dist(before_m, position_m)
            <= env.simulation.scenario.uav.max_speed_mps * slot_s + 1e-6
        )
        assert all(0 <= coordinate <= 400 for coordinate in position_m)
    assert env.metrics["energy_j"] <= battery_j
    assert destination_m is None or position_m == pytest.approx(destination_m, abs=1e-6)
