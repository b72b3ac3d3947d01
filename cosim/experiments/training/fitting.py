"""Trains a built-in agent, from where its run folder stands."""

import contextlib
import logging
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import torch

from cosim.envs.each_uav import EachUavVectorEnv
from cosim.experiments.training.checkpoints import CheckpointHeader, read_state
from cosim.experiments.training.restarting import restarted_if_live
from cosim.experiments.training.run_folder import RunFolder
from cosim.experiments.training.saving import train_and_save
from cosim.experiments.training.traffic import (
    prepare_traffic,
    recorded_episodes,
)
from cosim.mobility.resolved import ResolvedScenario
from cosim.support.errors import InputError
from cosim.support.progress import Progress
from cosim_agents.agent import Settings
from cosim_agents.seeds import SELECTION_SEED
from cosim_agents.training import Trainer

_SHORT_RUN_STEPS = 512_000


def fit_agent(
    scenario: ResolvedScenario,
    settings: Settings,
    described: Mapping[str, Any],
    earlier: Mapping[str, Any],
    header: CheckpointHeader,
    folder: RunFolder,
    phase: Callable[[str], Progress],
) -> list[dict[str, float]]:
    """Train from where the folder stands, and return the history."""
    agent, seed, live, device = (described[key] for key in ("agent", "seed", "live", "device"))
    traffic = prepare_traffic(scenario, live, phase("recording traffic"), _is_short(described))
    with (
        contextlib.closing(EachUavVectorEnv(settings.envs, traffic.training)) as envs,
        contextlib.closing(
            EachUavVectorEnv(traffic.selection_episodes, traffic.selection)
        ) as selection_envs,
    ):
        trainer = _make_trainer(agent, settings, envs, selection_envs, seed, device)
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
        stored = described, steps_stored
        return train_and_save(trainer, folder, header, *stored, phase("training")).history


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
    agent: str,
    settings: Settings,
    envs: EachUavVectorEnv,
    selection_envs: EachUavVectorEnv,
    seed: int,
    device: str,
) -> Trainer:
    def mean_metrics() -> dict[str, float]:
        return {name: float(np.nanmean(row)) for name, row in selection_envs.metrics.items()}

    try:
        return Trainer(
            agent,
            settings.model_copy(update={"envs": envs.num_envs}),
            restarted_if_live(envs),
            restarted_if_live(selection_envs),
            seed=seed,
            device=device,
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
        envs.step(np.zeros(envs.action_space.shape or (), np.float32))
    return (
        scenario.uav.count if envs.simulation.mission.shares_reward or scenario.models.reward else 1
    )
