"""Trains a built-in agent, from where its run folder stands."""

import itertools
import logging
from collections.abc import Mapping
from contextlib import ExitStack, closing
from typing import Any

import numpy as np
import torch

from cosim.envs.drawn import DrawnVectorEnv
from cosim.envs.each_uav import EachUavVectorEnv
from cosim.experiments.training.checkpoints import read_checkpoint, read_state
from cosim.experiments.training.fine_tuning import Start
from cosim.experiments.training.hyperparameters import takes_choices
from cosim.experiments.training.restarting import restarted_if_live
from cosim.experiments.training.run_folder import Run
from cosim.experiments.training.saving import train_and_save
from cosim.experiments.training.traffic import prepare_each, prepare_traffic, recorded_episodes
from cosim.mobility.resolved import ResolvedScenario
from cosim.support.errors import InputError
from cosim_agents.settings import Settings
from cosim_agents.training import Trainer

_SHORT_RUN_STEPS = 512_000
_SELECTION_ROWS = 512  # over all of several scenarios
_WORTH_A_GPU = 2e7  # weights of the hidden layers × batch size

type Envs = EachUavVectorEnv | DrawnVectorEnv


def fit_agent(
    run: Run, settings: Settings, earlier: Mapping[str, Any], start: Start | None
) -> list[dict[str, float]]:
    """Train from where the folder stands, or else from `start`, and return the history."""
    described, folder = run.described, run.folder
    with ExitStack() as stack:
        envs, selection_envs = _open_envs(run, settings, stack)
        trainer = _make_trainer(run, settings, envs, selection_envs)
        steps_stored = 0
        if folder.latest.exists():
            state = read_state(folder.latest)
            steps_stored = Trainer.steps_in(state)
            if steps_stored >= settings.steps + envs.num_envs:
                raise InputError(f"{folder.path} is at step {steps_stored:,} already.")
            if len(run.scenarios) > 1 or _trains_on_the_same(run.scenarios[0], earlier, described):
                trainer.restore(state)
                start = None
            else:
                logging.getLogger("cosim").warning(
                    "A run of this length trains on another number of recorded episodes, "
                    f"so its first {steps_stored:,} steps are taken again."
                )
        if start:
            try:
                trainer.start_from(start.checkpoint.policy, start.state())
            except KeyError, ValueError, RuntimeError:
                raise InputError(
                    f"{start.path} has networks of other sizes than this run."
                ) from None
        return train_and_save(trainer, run, steps_stored).history


def _open_envs(run: Run, settings: Settings, stack: ExitStack) -> tuple[Envs, Envs]:
    """The environments to train in, and those to choose the best policy in."""
    scenarios, described, _, folder, phase = run
    recording = phase("recording traffic")
    is_discrete = takes_choices(described["agent"], scenarios[0])
    if folder.latest.exists():  # PPO's runs of format version 1 gave the compass as two numbers
        is_discrete = bool(read_checkpoint(folder.latest).policy.choices)

    def opened(kind: Any, count: int, source: object) -> Envs:
        envs: Envs = stack.enter_context(closing(kind(count, source, is_discrete)))
        return envs

    if len(scenarios) > 1:
        training, selection = prepare_each(scenarios, recording)
        largest = max(each.uav.count for each in scenarios)
        rows = max(_SELECTION_ROWS // len(scenarios) // largest, 4) * largest
        envs = opened(DrawnVectorEnv, settings.envs * largest, training)
        return envs, opened(DrawnVectorEnv, rows, selection)
    traffic = prepare_traffic(scenarios[0], described["live"], recording, _is_short(described))
    envs = opened(EachUavVectorEnv, settings.envs, traffic.training)
    return envs, opened(EachUavVectorEnv, traffic.selection_episodes, traffic.selection)


def _is_short(described: Mapping[str, Any]) -> bool:
    steps: int = described["hyperparameters"]["steps"]
    return described["preset"] == "default" and steps <= _SHORT_RUN_STEPS


def _trains_on_the_same(
    scenario: ResolvedScenario, earlier: Mapping[str, Any], described: Mapping[str, Any]
) -> bool:
    if described["live"] or not scenario.is_live:
        return True
    return len({recorded_episodes(scenario, _is_short(each)) for each in (earlier, described)}) == 1


def choose_device(device: str, hyperparameters: Mapping[str, Any]) -> str:
    """From auto, cpu or cuda to the one that will be used. Small networks are faster on a CPU."""
    if device not in ("auto", "cpu", "cuda"):
        raise InputError(f"There is no device '{device}'. Choose from: auto, cpu, cuda.")
    if device == "cuda" and not torch.cuda.is_available():
        raise InputError("This torch finds no CUDA device. Use --device cpu.")
    weights = sum(a * b for a, b in itertools.pairwise(hyperparameters.get("hidden", ())))
    is_large = weights * hyperparameters.get("batch_size", 0) >= _WORTH_A_GPU
    pays = is_large or hyperparameters.get("network")
    return (
        "cuda"
        if device == "cuda" or (device == "auto" and pays and torch.cuda.is_available())
        else "cpu"
    )


def _make_trainer(run: Run, settings: Settings, envs: Envs, selection_envs: Envs) -> Trainer:
    def mean_metrics() -> dict[str, float]:
        return {name: float(np.nanmean(row)) for name, row in selection_envs.metrics.items()}

    has_one_fleet_size = len({each.uav.count for each in run.scenarios}) == 1
    try:
        return Trainer(
            run.described["agent"],
            settings.model_copy(update={"envs": envs.num_envs}),
            restarted_if_live(envs),
            restarted_if_live(selection_envs),
            seed=run.described["seed"],
            device=run.described["device"],
            team_size=_team_size(selection_envs) if has_one_fleet_size else 1,
            auxiliary_terms=len(envs.simulation.auxiliary_terms),
            objective_names=envs.simulation.objectives,
            more_figures=mean_metrics,
            selection_rounds=len(run.scenarios),
            tables=envs.simulation.observation_layout.tables,
            usual_action=envs.simulation.action_layout.defaults.tolist(),
        )
    except ValueError as error:
        raise InputError(str(error)) from None


def _team_size(envs: Envs) -> int:
    """The UAVs that earn one reward together. Only a step tells, for a mission in NumPy."""
    scenario = envs.simulation.scenario
    if scenario.uav.count > 1:
        envs.reset(seed=0)  # which is the first scenario, if there are several
        envs.step(np.zeros(envs.action_space.shape or (), envs.action_space.dtype))
    is_shared = envs.simulation.mission.shares_reward or scenario.models.reward
    return scenario.uav.count if is_shared else 1
