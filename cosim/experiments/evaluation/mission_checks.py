"""What every mission must pass. The project's own tests run this on each that is registered."""

import contextlib
import copy
import warnings
from collections.abc import Iterator, Mapping
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.utils.env_checker import check_env, data_equivalence

from cosim.baselines import baselines_in
from cosim.envs.single import UavEnv
from cosim.envs.vector import UavVectorEnv
from cosim.experiments.evaluation.running import run
from cosim.experiments.traces.recording import record
from cosim.scenario import Scenario, ScenarioLike, load_scenario
from cosim.support.errors import InputError
from cosim.support.scratch import ScratchFolder

_SEED = 3
_SHORT = {"duration_s": 40, "uav.destination_m": None}


def check_mission(
    mission: object, scenario: ScenarioLike = "city", overrides: Mapping[str, Any] | None = None
) -> list[str]:
    """Check that a mission behaves as learners and comparisons need it to, alone and in a fleet.

    Args:
        mission: Its class, its name, or module:Class.
        scenario: Where to fly it. Live traffic is also checked against its recording.
        overrides: Further settings. By default an episode lasts 40 s, and has no destination.

    Returns:
        A sentence for each check that passed. The first that fails raises an `InputError`.
    """
    passed = []
    for uavs in (1, 2):
        settings = {"mission": mission, "uav.count": uavs, **_SHORT, **(overrides or {})}
        loaded = load_scenario(scenario, settings)
        with ScratchFolder() as scratch:
            trace = None
            if loaded.is_live:
                trace = record(loaded, scratch / "t.parquet", episodes=3, seed=_SEED - 1)
            for promise, is_kept in _checks(loaded, load_scenario(loaded, trace=trace)):
                if not is_kept:
                    raise InputError(f"{loaded.mission_type.__name__} fails this check: {promise}")
                passed.append(promise)
    return list(dict.fromkeys(passed))


def _checks(live: Scenario, scenario: Scenario) -> Iterator[tuple[str, bool]]:
    env = UavEnv(scenario)
    slots, width = env.simulation.scenario.slots, env.simulation.actions.shape[1]
    headings = np.random.default_rng(0).uniform(-1, 1, (slots // 8 + 1, 3, width))
    actions = headings.repeat(8, axis=0)[:slots].astype(np.float32)

    def flown(env: UavEnv, seed: int | None = _SEED, first: int = 0) -> list[Any]:
        start = [] if seed is None else [env.reset(seed=seed)]
        rest = [env.step(action[1]) for action in actions[first:]]
        return [*start, *rest, np.nan_to_num(list(env.metrics.values()))]

    def repeats(env: UavEnv) -> bool:
        return data_equivalence(flown(env), steps, True)

    steps = flown(env)
    kept = copy.deepcopy(steps)
    flown(env, _SEED + 1)
    yield "What a step returns is not changed by later steps.", data_equivalence(steps, kept, True)
    are_inside = all(step[0] in env.observation_space for step in steps[:-1])
    yield "Observations lie in their space.", are_inside
    yield (
        "Seed and actions decide an episode. Use world.uniform, and clear state in reset.",
        repeats(env) and repeats(UavEnv(scenario)),
    )
    with UavEnv(live) as original:
        yield "A recording replays exactly as live traffic ran.", repeats(original)

    envs = UavVectorEnv(3, scenario)
    envs.reset(seed=_SEED - 1)
    in_batch = [envs.step(action)[4]["vector_reward"][1] for action in actions]
    alone = [step[4]["vector_reward"] for step in steps[1:-1]]
    yield (
        "An environment in a batch runs as it does alone. Never sum over the first axis.",
        np.allclose(in_batch, alone, rtol=1e-5, atol=1e-7),
    )
    env.reset(seed=_SEED)
    half = slots // 2
    for action in actions[:half]:
        env.step(action[1])
    yield (
        "A copy goes on as its original does. Keep all state in attributes of the mission.",
        data_equivalence(flown(copy.deepcopy(env), None, half), steps[1 + half :], True),
    )
    with warnings.catch_warnings(action="error"):
        check_env(gym.make("cosim/UAV-v0", scenario=scenario).unwrapped)
        yield "Gymnasium's checker passes.", True
        with contextlib.suppress(ImportError):
            with warnings.catch_warnings(action="ignore"):
                from pettingzoo.test import parallel_api_test
            from cosim.envs.parallel import UavParallelEnv

            with contextlib.redirect_stdout(None):
                parallel_api_test(UavParallelEnv(scenario), num_cycles=slots + 1)
            yield "PettingZoo's checker passes.", True
    for name in baselines_in(scenario):
        first, second = (run(scenario, name, episodes=1, seed=_SEED).mean for _ in range(2))
        yield "Each baseline flies the same twice.", first["return"] == second["return"]
