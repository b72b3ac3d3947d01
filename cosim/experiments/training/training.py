"""Train an agent into a run folder."""

import contextlib
import importlib.metadata
import json
import logging
import os
import platform
import shlex
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch

from cosim.envs.each_uav import EachUavVectorEnv
from cosim.experiments.evaluation.conditions import conditions_among
from cosim.experiments.evaluation.results import Results
from cosim.experiments.evaluation.running import Progress, run
from cosim.experiments.training.checkpoints import CheckpointHeader, Recording, read_state
from cosim.experiments.training.hyperparameters import (
    PREFIX,
    as_preset_sees,
    choose_hyperparameters,
)
from cosim.experiments.training.restarting import restarted_if_live
from cosim.experiments.training.run_folder import RunFolder
from cosim.experiments.training.saving import train_and_save
from cosim.experiments.training.traffic import (
    prepare_traffic,
    recorded_episodes,
    traffic_fingerprint,
)
from cosim.mobility.choices import complete, complete_and_tell
from cosim.mobility.trace_episodes import TraceEpisodes
from cosim.scenario import Scenario, ScenarioLike, load_scenario
from cosim.scenario.loading import FILE_SETTINGS, flatten, nest, with_code_named, without_folders
from cosim.scenario.relevance import refuse
from cosim.support.errors import InputError
from cosim.support.files import fingerprint, write_json
from cosim.support.outputs import reserved_folder
from cosim.support.streams import as_seeds
from cosim_agents.agent import Settings
from cosim_agents.training import Trainer

_SHORT_RUN_STEPS = 512_000
_PACKAGES = ("sumo-uav-cosim", "eclipse-sumo", "gymnasium", "numba", "numpy", "torch")


@dataclass(frozen=True)
class Training:
    folder: Path
    history: list[dict[str, float]]  # the rows of metrics.csv
    evaluation: Results | None  # of the best policy, on unseen episodes


def train(
    scenario: ScenarioLike,
    agent: str,
    out: str | os.PathLike[str],
    *,
    preset: str | None = None,
    steps: int | None = None,
    seed: int | None = None,
    live: bool = False,
    trace: str | os.PathLike[str] | None = None,
    resume: bool = False,
    device: str = "auto",
    overrides: Mapping[str, Any] | None = None,
    allow_code: bool = False,
    evaluate: bool = True,
    progress: Callable[[str], Progress] | None = None,
) -> Training:
    """Train, keep the best and the latest checkpoint in `out`, and evaluate the best.

    Overrides such as "agent.learning_rate" set hyperparameters. With `resume`, what is left out
    is as in the earlier call. `progress` is asked for one `Progress` for each phase, by its name.
    Ctrl-C and SIGTERM save, then raise KeyboardInterrupt.
    """
    folder = RunFolder(Path(out))

    def phase(name: str) -> Progress:
        return progress(name) if progress else lambda _: None

    with reserved_folder(folder.path):
        earlier = folder.earlier_settings(resume)
        # Code is never taken from a file, so a resumed run has to name its models again.
        inherited = {
            k: v for k, v in earlier.get("overrides", {}).items() if not k.startswith("models")
        }
        changes = inherited | flatten(nest(overrides or {}))
        changes |= flatten(nest({"traffic.trace": Path(trace).absolute()} if trace else {}))
        changes |= {} if steps is None else {"agent.steps": steps}
        preset = preset or earlier.get("preset", "default")
        live = live or earlier.get("live", False)
        device = _choose_device(device)
        loaded = _scenario(scenario, preset, changes, allow_code, earlier)
        settings = choose_hyperparameters(agent, preset, loaded, live, changes)
        described: dict[str, Any] = {
            "agent": agent,
            "preset": preset,
            "seed": int(as_seeds([earlier.get("seed", 0) if seed is None else seed])[0]),
            "live": live,
            "hyperparameters": settings.model_dump(mode="json"),
            "scenario": loaded.model_dump(mode="json"),
            "traffic": traffic_fingerprint(loaded),
            "buildings": fingerprint(loaded.buildings.file),
        }
        _check_unchanged(earlier, described, folder)
        header = _header(loaded, described, _command(scenario, described, changes))
        versions = {name: importlib.metadata.version(name) for name in _PACKAGES}
        described |= {
            "device": device,
            "versions": versions | {"python": platform.python_version()},
            "overrides": flatten(with_code_named(nest(changes))),
        }
        history = _fit(loaded, settings, described, earlier, header, folder, phase)

        evaluation = None
        if evaluate:
            unseen = {"traffic.split": "test"} if header.trace else {}
            evaluation = run(loaded, folder.path, overrides=unseen, progress=phase("evaluating"))
            write_json(folder.evaluation, evaluation.as_dict())
    return Training(folder.path, history, evaluation)


def _fit(
    scenario: Scenario,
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
    scenario: Scenario, earlier: Mapping[str, Any], described: Mapping[str, Any]
) -> bool:
    if described["live"] or not scenario.is_live:
        return True
    return len({recorded_episodes(scenario, _is_short(each)) for each in (earlier, described)}) == 1


def _scenario(
    scenario: ScenarioLike,
    preset: str,
    changes: Mapping[str, Any],
    allow_code: bool,
    earlier: Mapping[str, Any],
) -> Scenario:
    """A resumed run keeps what was chosen and accepted for it, perhaps by an earlier release."""
    own = {key: value for key, value in changes.items() if not key.startswith(PREFIX)}
    stated = as_preset_sees(load_scenario(scenario, own, allow_code=allow_code), preset)
    if not earlier:
        if "traffic.split" in stated.asked and own["traffic.split"] != "all":
            refuse({"traffic.split": "training takes each part of a trace for its own purpose"})
        return complete(stated)
    stated = stated.accepting(stated.asked)  # anything new is refused as a change
    completed, chosen = complete_and_tell(stated)
    then = flatten(earlier["scenario"])
    if kept := {key: then[key] for key in chosen.keys() & then.keys() - set(FILE_SETTINGS)}:
        as_then = load_scenario(stated, kept)
        return complete(as_then.accepting(as_then.asked))
    return completed


def _header(scenario: Scenario, described: Mapping[str, Any], command: str) -> CheckpointHeader:
    header = CheckpointHeader(
        agent=described["agent"],
        mission=scenario.mission,
        observation=scenario.observation,
        action=scenario.action,
        command=command,
        conditions=conditions_among(described["scenario"]),
    )
    if scenario.traffic and scenario.traffic.trace:
        trace = TraceEpisodes(scenario)
        header.trace, header.split = described["traffic"], trace.split_fingerprint()
        header.trace_identities = sorted(trace.identities())
        if seeds := trace.header.seeds:
            roads = fingerprint(trace.header.roads)
            header.recording = Recording(roads=roads, first_seed=min(seeds), last_seed=max(seeds))
    return header


def _choose_device(device: str) -> str:
    if device not in ("auto", "cpu", "cuda"):
        raise InputError(f"There is no device '{device}'. Choose from: auto, cpu, cuda.")
    if device == "cuda" and not torch.cuda.is_available():
        raise InputError("This torch finds no CUDA device. Use --device cpu.")
    return "cuda" if device != "cpu" and torch.cuda.is_available() else "cpu"


def _check_unchanged(
    earlier: Mapping[str, Any], described: Mapping[str, Any], folder: RunFolder
) -> None:
    if not earlier:
        return
    # An earlier release knew fewer settings, so only those that it wrote down are compared.
    before = flatten({key: earlier[key] for key in described if key in earlier})
    now = flatten(described)
    may_change = ["hyperparameters.steps", *(f"scenario.{key}" for key in FILE_SETTINGS)]
    for key in before:
        if key not in may_change and before[key] != now.get(key, "another value"):
            change = (
                f"other {key}"
                if key in ("traffic", "buildings")
                else f"{key} {before[key]}, not {now.get(key, 'another value')}"
            )
            raise InputError(f"{folder.path} was started with {change}, so it cannot be resumed.")


def _command(
    scenario: ScenarioLike, described: Mapping[str, Any], changes: Mapping[str, Any]
) -> str:
    """Checkpoints get passed on, so this names files without their folders."""
    name = Path(scenario).name if isinstance(scenario, str | os.PathLike) else "SCENARIO"
    words = ["cosim", "train", name, *["--live"] * described["live"]]
    for key in ("agent", "preset", "seed"):
        words += [f"--{key}", str(described[key])]
    for key, value in flatten(without_folders(nest(changes))).items():
        words += ["--set", f"{key}={json.dumps(value)}"]
    return shlex.join([*words, "--out", "RUN"])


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
            team_size=envs.team_size,
            auxiliary_terms=len(envs.simulation.auxiliary_terms),
            objective_names=envs.simulation.objectives,
            more_figures=mean_metrics,
        )
    except ValueError as error:
        raise InputError(str(error)) from None
