"""What Gymnasium, PettingZoo and Stable-Baselines3 promise, checked against their own classes."""

import contextlib
import copy
import itertools
import pickle

import gymnasium as gym
import numpy as np
import pytest
from stable_baselines3.common.vec_env import DummyVecEnv

import cosim
from cosim.engine.flight.airframe import CHARGING
from cosim.envs.sb3 import SB3VecEnv
from helpers import GUARDED_FLEET, PHYSICS, make, rollout, wander

MISSIONS = ["aoi", "wireless-power"]
FLEET = {"uav.count": 2, "radio": {"bands": "shared", "channel": "buildings"}}
OPENERS = {
    "single": lambda **arguments: gym.make("cosim/UAV-v0", **arguments),
    "vector": lambda **arguments: gym.make_vec("cosim/UAV-v0", 2, **arguments),
    "sb3": lambda **arguments: SB3VecEnv(2, **arguments),
    "pettingzoo": cosim.parallel_env,
}


@pytest.fixture(params=PHYSICS)
def physics(request):
    return request.param


@pytest.fixture
def field(physics):
    overrides = {"physics": physics, "duration_s": 6, "devices.count": 9}
    return {"scenario": "iot-field", "overrides": overrides}


def steps(env, first, count):
    """As bytes, through the end of an episode and into the next."""
    results = []
    for slot in range(first, first + count):
        heading = np.cos(slot // 9)
        if hasattr(env, "possible_agents"):
            actions = dict.fromkeys(env.agents, np.full(2, heading))
            results += [env.step(actions) if env.agents else env.reset(), env.state()]
            continue
        shape = (2,) * isinstance(env, SB3VecEnv) + env.action_space.shape
        results.append(env.step(np.full(shape, heading)))
        if isinstance(env, gym.Env) and results[-1][3]:
            results.append(env.reset())
    with np.printoptions(threshold=10**6, floatmode="unique"):
        return repr(results)


@pytest.mark.parametrize(
    ("interface", "source", "mission"),
    [
        *itertools.product(OPENERS, ["field", "replay", "replayed fleet", "guarded"], MISSIONS),
        ("vector", "guarded", "coverage"),
        ("vector", "guarded", "offloading"),
        ("single", "live", "aoi"),
        ("vector", "live", "wireless-power"),
    ],
)
@pytest.mark.slow(but="vector|single")
def test_a_copy_goes_on_exactly_as_its_original(city_trace, interface, source, mission, physics):
    overrides = {"mission": mission, "physics": physics, "duration_s": 50}
    overrides |= {"replayed fleet": FLEET, "guarded": GUARDED_FLEET}.get(source, {})
    overrides |= {"models.reward": doubled} if source == "replay" else {}
    scenario = {"field": "iot-field", "live": "highway"}.get(source, city_trace)
    with contextlib.closing(OPENERS[interface](scenario=scenario, overrides=overrides)) as env:
        env.reset()
        steps(env, 0, 30)
        copies = [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
        expected = steps(env, 30, 30)
    for each in copies:
        with contextlib.closing(each):
            assert steps(each, 30, 30) == expected


@pytest.mark.parametrize("mission", [*MISSIONS, "coverage", "offloading"])
def test_a_fleet_with_zones_wind_and_chargers_keeps_every_promise(city_trace, mission, physics):
    """Live, replayed, again, in a batch, and as a copy that is made while a UAV is charging."""
    overrides = GUARDED_FLEET | {"mission": mission, "physics": physics, "duration_s": 150}
    actions = np.stack([wander(row, 150, 4) for row in range(3)], axis=1)
    with make("city", **overrides) as live:
        expected = rollout(live, 11, actions[:, 1])
    env = make("city", city_trace, **overrides)
    rollout(env, 12, actions[:77, 0])  # of which nothing may be left
    assert (rollout(env, 11, actions[:, 1]) == expected).all()
    assert env.metrics == live.metrics

    envs = gym.make_vec("cosim/UAV-v0", 3, scenario="city", trace=city_trace, overrides=overrides)
    envs.reset(seed=10), env.reset(seed=11)
    twins = []
    for action, row in zip(actions, expected[1:], strict=True):
        observations, *_, infos = envs.step(action)
        assert (np.append(observations[1], infos["vector_reward"][1]) == row).all()
        for each in (env, *twins):
            observation, *_, info = each.step(action[1])
            assert (np.append(observation, info["vector_reward"]) == row).all()
        if not twins and (env.simulation.world.uavs["mode"] == CHARGING).any():
            twins = [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    assert [twin.metrics for twin in twins] == [env.metrics] * 2
    assert env.metrics["energy_j"] > sum(GUARDED_FLEET["uav.battery_j"])


def doubled(_, terms):
    return 2 * terms


def test_traffic_that_the_flight_changes_cannot_be_copied_in_mid_episode():
    with make("highway", models__on_slot=lambda *_: None) as env:
        env.reset(seed=0)
        copy.deepcopy(env).close()
        env.step(np.zeros(2))
        with pytest.raises(cosim.CosimError, match="before its first step"):
            copy.deepcopy(env)


@pytest.mark.parametrize("interface", ["single", "vector", "pettingzoo"])
def test_an_unseeded_reset_follows_np_random(interface, field):
    def seeds_after(seed, draws=0):
        env = OPENERS[interface](**field).unwrapped
        env.np_random = np.random.default_rng(seed)
        env.np_random.random(draws)
        env.reset()
        return set(env.simulation.world.seeds.tolist())

    assert seeds_after(1) == seeds_after(1)
    assert seeds_after(1).isdisjoint(seeds_after(2) | seeds_after(1, draws=5))


@pytest.mark.parametrize("limit", [None, 4, 100])
def test_the_batch_acts_as_gymnasiums_own_vector_environment(limit, field):
    ours, theirs = (
        gym.make_vec("cosim/UAV-v0", 3, vectorization_mode=mode, max_episode_steps=limit, **field)
        for mode in ("vector_entry_point", "sync")
    )
    for seed in (7, [None] * 3, [None, 1, None], None, [3, None, None]):
        assert (ours.reset(seed=seed)[0] == theirs.reset(seed=seed)[0]).all()
        for _ in range(9):
            own, expected = (envs.step(np.ones((3, 2)))[:4] for envs in (ours, theirs))
            assert all((a == b).all() for a, b in zip(own, expected, strict=True))


def test_the_batch_acts_as_stable_baselines_own(field):
    ours = SB3VecEnv(3, render_mode="rgb_array", **field)
    theirs = DummyVecEnv([lambda: gym.make("cosim/UAV-v0", render_mode="rgb_array", **field)] * 3)

    def both(call):
        np.testing.assert_equal(call(ours), call(theirs))

    both(lambda envs: (envs.seed(4), envs.reset(), envs.reset_infos))
    for _ in range(8):
        own, expected = (envs.step(np.ones((3, 2), np.float32)) for envs in (ours, theirs))
        for info in own[3]:
            info.pop("metrics", None), info.pop("episode", None)
        np.testing.assert_equal(own, expected)
        both(lambda envs: envs.render())
    for name in ("observation_space", "action_space", "render_mode", "metrics", "reward_dim"):
        assert ours.get_attr(name, [2, 0]) == theirs.get_attr(name, [2, 0])
    both(lambda envs: envs.env_method("render", indices=1))
    both(lambda envs: envs.env_method("get_wrapper_attr", "metrics"))
    both(
        lambda envs: (
            envs.set_attr("label", "mine", 1),
            envs.get_attr("label", 1),
            envs.has_attr("label"),
        )
    )
    both(lambda envs: (envs.get_attr("np_random", 2)[0].random(), envs.reset()))
    with pytest.raises(cosim.InputError, match="share one clock"):
        ours.env_method("reset", indices=0)
