import contextlib
import pickle

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from stable_baselines3.common.env_checker import check_env as check_env_for_sb3

import cosim
from cosim.baselines import baselines_in
from helpers import PHYSICS, make, rollout, wander

MISSIONS = ["aoi", "wireless-power"]
SOURCES = [  # z-road and iot-field have the papers' physics, and city has the realistic one
    *("live", "replay", "field", "live with devices", "replay with devices"),
    *("realistic replay", "realistic field"),
]


@pytest.fixture(params=[(m, s) for m in MISSIONS for s in SOURCES], ids=" on ".join)
def arguments(request):
    mission, source = request.param
    scenario = "iot-field" if "field" in source else "city" if "devices" in source else "z-road"
    trace = None
    if "replay" in source:
        trace = request.getfixturevalue("city_trace" if scenario == "city" else "z_trace")
    overrides = {"mission": mission, "duration_s": 150}
    if "realistic" in source:  # in which z-road's destination takes longer than that
        overrides |= {"physics": "realistic", "uav.destination_m": [0, 0]}
    return {"scenario": scenario, "trace": trace, "overrides": overrides}


@pytest.mark.parametrize(
    "variant", [{}, {"observation": "paper", "action": "velocity-3d"}], ids=str
)
def test_checkers_pass_without_a_warning(arguments, variant):
    arguments["overrides"] |= variant
    with gym.make("cosim/UAV-v0", **arguments) as env:
        check_env(env.unwrapped)
        check_env_for_sb3(env)
        features = env.observation_space.shape[0]
        assert all(row[:features] in env.observation_space for row in rollout(env.unwrapped, 3))


def test_a_batch_row_equals_a_single_environment_across_episodes(arguments):
    actions = np.stack([wander(row, 301) for row in range(3)], axis=1)
    with contextlib.closing(gym.make_vec("cosim/UAV-v0", 3, **arguments)) as envs:
        first, _ = envs.reset(seed=10)
        batch = [envs.step(action) for action in actions]
    with gym.make("cosim/UAV-v0", **arguments) as env:
        assert (env.reset(seed=12)[0] == first[2]).all()
        truncated = False
        for action, (observations, rewards, _, truncations, infos) in zip(
            actions, batch, strict=True
        ):
            if truncated:
                (observation, info), reward, truncated = env.reset(), 0, False
            else:
                observation, reward, _, truncated, info = env.step(action[2])
            assert (observation == observations[2]).all()
            assert (reward, truncated) == (rewards[2], truncations[2])
            assert (info["vector_reward"] == infos["vector_reward"][2]).all()
        assert env.unwrapped.metrics == {name: row[2] for name, row in envs.metrics.items()}


@pytest.mark.slow(but="on field|on replay]")
def test_every_scripted_policy_flies_with_every_action_type(arguments):
    for policy, baseline in baselines_in(cosim.load_scenario(**arguments)).items():
        if baseline.cost > 10 and arguments["scenario"] != "iot-field":
            continue  # the planners are slow, and test_fleets.py flies them on traffic
        for action in ("velocity", "compass", "velocity-3d"):
            arguments["overrides"]["action"] = action
            mean = cosim.run(policy=policy, episodes=1, **arguments).mean
            assert np.isfinite(list(mean.values())).all()
            assert 125 <= mean["mean_power_w"] <= 460


def test_seeds_matter_and_results_are_copies(arguments):
    with gym.make("cosim/UAV-v0", **arguments) as env:
        actions = wander(0, 150)
        assert (rollout(env.unwrapped, 10, actions) != rollout(env.unwrapped, 11, actions)).any()
        observation, info = env.reset(seed=0)
        step = env.step(actions[0])
        kept = pickle.dumps((observation, info, step))
        env.step(actions[1])
        assert pickle.dumps((observation, info, step)) == kept
        assert type(step[1]) is float
        assert info.keys() == step[4].keys()


@pytest.mark.parametrize("physics", PHYSICS)
@pytest.mark.parametrize("mission", MISSIONS)
def test_the_rich_observation_has_one_size(mission, physics, city_trace):
    few = make("iot-field", mission=mission, physics=physics, devices__count=1)
    many = make("city", city_trace, mission=mission, physics=physics, traffic__tracked="all")
    assert few.observation_space == many.observation_space


@pytest.mark.parametrize("env_id", ["cosim/UAV-v0", "cosim/MultiObjectiveUAV-v0"])
def test_ids_work_without_arguments(env_id):
    with gym.make(env_id) as env:
        env.reset()
        assert env.step(env.action_space.sample())[0] in env.observation_space


def test_multi_objective_rewards():
    env = gym.make("cosim/MultiObjectiveUAV-v0", scenario="iot-field")
    envs = gym.make_vec("cosim/MultiObjectiveUAV-v0", 3, scenario="iot-field")
    scalar = make("iot-field")
    for each in (env, envs, scalar):
        each.reset(seed=1)
    reward = env.step(np.ones(2))[1]
    assert env.unwrapped.reward_dim == 4
    assert reward in env.unwrapped.reward_space
    assert (envs.step(np.ones((3, 2)))[1][0] == reward).all()
    assert scalar.step(np.ones(2))[1] == pytest.approx(reward.sum())


def test_same_step_autoreset():
    arguments = {"scenario": "iot-field", "overrides": {"duration_s": 1}}
    later = gym.make_vec("cosim/UAV-v0", 2, **arguments)
    same = gym.make_vec("cosim/UAV-v0", 2, autoreset_mode=AutoresetMode.SAME_STEP, **arguments)
    assert later.metadata["autoreset_mode"] == AutoresetMode.NEXT_STEP
    later.reset(seed=0), same.reset(seed=0)
    observations, rewards, _, truncations, info = same.step(np.ones((2, 2)))
    last = later.step(np.ones((2, 2)))
    assert truncations.all()
    assert (info["final_obs"] == last[0]).all()
    assert (rewards == last[1]).all()
    assert (observations == later.step(np.ones((2, 2)))[0]).all()


@pytest.mark.parametrize(
    ("action", "message"),
    [([np.nan, 0], "finite"), ([0, -np.inf], "finite"), ([0], "shape"), (0.5, "shape")],
)
def test_a_bad_action_is_refused_and_changes_nothing(action, message):
    env, twin = make("iot-field"), make("iot-field")
    env.reset(seed=0), twin.reset(seed=0)
    with pytest.raises(cosim.InputError, match=message):
        env.step(action)
    assert (env.step([1, 0])[0] == twin.step([1, 0])[0]).all()


def test_stepping_past_the_end_is_refused():
    env = make("iot-field", duration_s=1)
    rollout(env, 0)
    with pytest.raises(cosim.CosimError, match="reset"):
        env.step(np.zeros(2))


def test_an_environment_can_be_pickled():
    env = make("iot-field", devices__count=7)
    assert (rollout(pickle.loads(pickle.dumps(env)), 0) == rollout(env, 0)).all()


def test_a_layout_changes_with_the_episode_unless_it_is_fixed():
    def layout(seed, **overrides):
        env = make("iot-field", **overrides)
        env.reset(seed=seed)
        return np.array(env.simulation.world.nodes[0][["x_m", "y_m"]].tolist())

    assert (layout(0) != layout(1)).all()
    assert 10 <= layout(0).min() < 30 < 370 < layout(0).max() <= 390
    assert (layout(0, devices__seed=5) == layout(1, devices__seed=5)).all()


def test_roadside_devices_stand_beside_a_street(city_trace):
    env = make("city", city_trace, devices__count=300)
    env.reset(seed=0)
    positions_m = np.array(env.simulation.world.nodes[0, :300][["x_m", "y_m"]].tolist())
    from_street_m = np.abs((positions_m + 100) % 200 - 100).min(axis=1)
    assert np.median(from_street_m) == pytest.approx(1.6 + 5)  # half a lane, then the kerb
    assert from_street_m.max() < 7
