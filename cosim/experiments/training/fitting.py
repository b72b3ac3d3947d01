"""Trains a built-in agent, from where its run folder stands."""

import functools
import logging
from collections.abc import Mapping
from contextlib import closing
from typing import Any

import numpy as np
import torch

from cosim.envs.each_uav import EachUavVectorEnv
from cosim.experiments.training.checkpoints import read_checkpoint, read_state
from cosim.experiments.training.hyperparameters import takes_choices
from cosim.experiments.training.restarting import restarted_if_live
from cosim.experiments.training.run_folder import Run
from cosim.experiments.training.saving import train_and_save
from cosim.experiments.training.traffic import prepare_traffic, recorded_episodes
from cosim.mobility.resolved import ResolvedScenario
from cosim.support.errors import InputError
from cosim_agents.agent import Settings
from cosim_agents.seeds import SELECTION_SEED
from cosim_agents.training import Trainer

_SHORT_RUN_STEPS = 512_000


def fit_agent(run: Run, settings: Settings, earlier: Mapping[str, Any]) -> list[dict[str, float]]:
    """Train from where the folder stands, and return the history."""
    scenario, described, _, folder, phase = run
    recording = phase("recording traffic")
    traffic = prepare_traffic(scenario, described["live"], recording, _is_short(described))
    is_discrete = takes_choices(described["agent"], scenario)
    if folder.latest.exists():  # PPO's runs of format version 1 gave the compass as two numbers
        is_discrete = bool(read_checkpoint(folder.latest).policy.choices)
    make_envs = functools.partial(EachUavVectorEnv, is_discrete=is_discrete)
    with (
        closing(make_envs(settings.envs, traffic.training)) as envs,
        closing(make_envs(traffic.selection_episodes, traffic.selection)) as selection_envs,
    ):
        trainer = _make_trainer(run, settings, envs, selection_envs)
        steps_stored = 0
        if folder.latest.exists():
            state = read_state(folder.latest)
            steps_stored = Trainer.steps_in(state)
            if steps_stored >= settings.steps + envs.num_envs:
                raise InputError(f"{folder.path} is at step {steps_stored:,} already.")
            if _trains_on_the_same(scenario, earlier, described):
                trainer.restore(state)
            else:
                logging.getLogger("cosim").warning(
                    "A run of this length trains on another number of recorded episodes, "
                    f"so its first {steps_stored:,} steps are taken again."
                )
        return train_and_save(trainer, run, steps_stored).history


def _is_short(described: Mapping[str, Any]) -> bool:
    steps: int = described["hyperparameters"]["steps"]
    return described["preset"] == "default" and steps <= _SHORT_RUN_STEPS


def _trains_on_the_same(
    scenario: ResolvedScenario, earlier: Mapping[str, Any], described: Mapping[str, Any]
) -> bool:
    if described["live"] or not scenario.is_live:
        return True
    return len({recorded_episodes(scenario, _is_short(each)) for each in (earlier, described)}) == 1


def choose_device(device: str) -> str:
    """From auto, cpu or cuda to the one that will be used."""
    if device not in ("auto", "cpu", "cuda"):
        raise InputError(f"There is no device '{device}'. Choose from: auto, cpu, cuda.")
    if device == "cuda" and not torch.cuda.is_available():
        raise InputError("This torch finds no CUDA device. Use --device cpu.")
    return "cuda" if device != "cpu" and torch.cuda.is_available() else "cpu"


def _make_trainer(
    run: Run, settings: Settings, envs: EachUavVectorEnv, selection_envs: EachUavVectorEnv
) -> Trainer:
    def mean_metrics() -> dict[str, float]:
        return {name: float(np.nanmean(row)) for name, row in selection_envs.metrics.items()}

    try:
        return Trainer(
            run.described["agent"],
            settings.model_copy(update={"envs": envs.num_envs}),
            restarted_if_live(envs),
            restarted_if_live(selection_envs),
            seed=run.described["seed"],
            device=run.described["device"],
            team_size=_team_size(selection_envs),
            auxiliary_terms=len(envs.simulation.auxiliary_terms),
            objective_names=envs.simulation.objectives,
            more_figures=mean_metrics,
        )
    except ValueError as error:
        raise InputError(str(error)) from None


def _team_size(envs: EachUavVectorEnv) -> int:
    """The UAVs that earn one reward together. Only a step tells, for a mission in NumPy."""
    scenario = envs.simulation.scenario
    if scenario.uav.count > 1:
        envs.reset(seed=SELECTION_SEED)
        envs.step(np.zeros(envs.action_space.shape or (), envs.action_space.dtype))
    is_shared = envs.simulation.mission.shares_reward or scenario.models.reward
    return scenario.uav.count if is_shared else 1
