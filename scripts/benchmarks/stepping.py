"""Steps and resets through the Gymnasium API."""

import contextlib
import functools
import io
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import gymnasium as gym
import traci

import cosim
from benchmarks.timing import rates, report, seconds_each, times
from cosim.mobility.sumo.install import binary, import_libsumo
from cosim.scenario.loading import BUILTIN_FOLDER

SEEDS = range(10)
SLOTS = 500
BATCH = 256
WITH_TRIGGER = {"action": ["velocity", "trigger"]}  # as the wireless-power scripts fly
FIELD: dict[str, Any] = {"scenario": "iot-field", "overrides": WITH_TRIGGER}
SUMO = [binary("sumo"), "-c", str(BUILTIN_FOLDER / "z-road" / "z-road.sumocfg")]
SUMO += ["--no-step-log", "--no-warnings", "--xml-validation", "never"]
SUMO += ["--xml-validation.routes", "never"]


def step_episodes(env: Any, actions: Any) -> int:
    """Whole episodes, their resets included."""
    for seed in SEEDS:
        env.reset(seed=seed)
        for action in actions:
            env.step(action)
    return len(SEEDS) * len(actions) * getattr(env, "num_envs", 1)


def pilot_actions(env: Any, policy: str) -> list[Any]:
    """A sensible flight, so that links are served and no UAV is idle."""
    act, actions = cosim.make_policy(policy, env), []
    observation, _ = env.reset(seed=0)
    for _ in range(env.unwrapped.simulation.scenario.slots):
        actions.append(act(observation))
        observation = env.step(actions[-1])[0]
    return actions


def replay_flights(env: Any, actions: list[Any]) -> int:
    for _ in range(4):
        env.reset(seed=0)
        for action in actions:
            env.step(action)
    return 4 * len(actions) * getattr(env, "num_envs", 1)


def cartpole(env: Any) -> int:
    env.reset(seed=0)
    for step in range(20_000):
        if env.step(step & 1)[2]:
            env.reset()
    return 20_000


def bare_libsumo() -> int:
    libsumo = import_libsumo()
    for seed in SEEDS:
        libsumo.load([*SUMO[1:], "--seed", str(seed)])
        for _ in range(SLOTS):
            libsumo.simulationStep()
    libsumo.close()
    return len(SEEDS) * SLOTS


def start_traci() -> int:
    with contextlib.redirect_stdout(io.StringIO()):
        traci.start(SUMO, stdout=subprocess.DEVNULL)
    return 1


def plain_traci_loop() -> int:
    for seed in SEEDS[:4]:
        traci.load([*SUMO[1:], "--seed", str(seed)])
        for _ in range(SLOTS):
            traci.simulationStep()
            for vehicle in traci.vehicle.getIDList():
                if vehicle.startswith("target"):
                    traci.vehicle.getPosition(vehicle)
    return 4 * SLOTS


def live() -> None:
    env = gym.make("cosim/UAV-v0", scenario="z-road")
    actions = pilot_actions(env, "stalest")

    def ours() -> int:
        with contextlib.closing(env):  # hands this process's libsumo back for the bare loop
            return step_episodes(env, actions)

    env.close()
    start_traci()
    ours_s, bare_s, socket_s = seconds_each(ours, bare_libsumo, plain_traci_loop)
    traci.close()
    report("live z-road rate / bare libsumo", rates(ours_s, bare_s), bare_s / ours_s, 0.6)
    report("live z-road rate / plain TraCI loop", rates(ours_s, socket_s), socket_s / ours_s, 3)

    def resets() -> int:
        return len([env.reset(seed=seed) for seed in range(50)])

    def restart() -> int:
        start_traci()
        traci.close()
        return 1

    reset_s, start_s = seconds_each(resets, restart, rounds=3)
    env.close()
    report("live reset rate / traci.start", times(reset_s, start_s), start_s / reset_s, 50)


def without_sumo(trace: Path) -> None:
    rival = functools.partial(cartpole, gym.make("CartPole-v1"))
    cases: list[tuple[str, str, float, dict[str, Any]]] = [
        ("replayed z-road", "stalest", 8.0, {"scenario": "z-road", "trace": trace}),
        ("iot-field", "max-speed", 2.5, FIELD),
    ]
    for name, policy, batch_target, settings in cases:
        envs = gym.make("cosim/UAV-v0", **settings), gym.make_vec("cosim/UAV-v0", BATCH, **settings)
        jobs = [functools.partial(replay_flights, env, pilot_actions(env, policy)) for env in envs]
        one_s, batch_s, rival_s = seconds_each(*jobs, rival)
        report(
            f"one {name} step / CartPole step", rates(one_s, rival_s), one_s / rival_s, at_most=4
        )
        what = f"{BATCH} {name} rate / CartPole"
        report(what, rates(batch_s, rival_s), rival_s / batch_s, batch_target)


def main() -> None:
    live()
    with tempfile.TemporaryDirectory() as folder:
        without_sumo(cosim.record("z-road", Path(folder, "z.parquet"), episodes=BATCH))
