"""Train an agent into a run folder."""

import importlib.metadata
import json
import os
import platform
import shlex
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cosim.experiments.evaluation import running
from cosim.experiments.evaluation.conditions import conditions_among
from cosim.experiments.evaluation.results import Results
from cosim.experiments.training.checkpoints import CheckpointHeader, Recording
from cosim.experiments.training.fitting import choose_device, fit_agent
from cosim.experiments.training.hyperparameters import (
    PREFIX,
    as_preset_sees,
    choose_hyperparameters,
)
from cosim.experiments.training.own_learners import fit_own, own_hyperparameters
from cosim.experiments.training.run_folder import Run, RunFolder
from cosim.experiments.training.traffic import traffic_fingerprint
from cosim.mobility.resolved import ResolvedScenario
from cosim.mobility.resolving import resolve
from cosim.mobility.trace_episodes import TraceEpisodes
from cosim.scenario import ScenarioLike, load_scenario
from cosim.scenario.loading import with_changes
from cosim.scenario.nesting import (
    FILE_SETTINGS,
    code_among,
    flatten,
    nest,
    with_code_named,
    without_folders,
)
from cosim.scenario.relevance import refuse, without_effect
from cosim.support.code import code_name, is_code_name, load_code, trust
from cosim.support.errors import InputError
from cosim.support.files import fingerprint, write_json
from cosim.support.metrics import metrics_as_json
from cosim.support.outputs import reserved_folder
from cosim.support.progress import Progress
from cosim.support.streams import as_seeds

_PACKAGES = ("sumo-uav-cosim", "eclipse-sumo", "gymnasium", "numba", "numpy", "torch")


@dataclass(frozen=True)
class Training:
    """What `train` returns: the run folder, the learning history and the final evaluation."""

    folder: Path
    history: list[dict[str, float]]  # the rows of metrics.csv
    evaluation: Results | None  # of the best policy, on unseen episodes


def train(
    scenario: ScenarioLike,
    agent: str | Callable[..., object],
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

    `agent` is a built-in name, or your own `learn(make_envs, seed, steps)` or its module:name.
    Overrides such as "agent.learning_rate" set hyperparameters. With `resume`, what is left out
    is as in the earlier call. `progress` is asked for one `Progress` for each phase, by its name.
    Ctrl-C and SIGTERM save, then raise KeyboardInterrupt.
    """
    folder = RunFolder(Path(out))

    def phase(name: str) -> Progress:
        return progress(name) if progress else lambda _: None

    with reserved_folder(folder.path):
        earlier = folder.earlier_settings(resume)
        changes = _with_earlier(flatten(nest(overrides or {})), earlier.get("overrides", {}))
        changes |= flatten(nest({"traffic.trace": Path(trace).absolute()} if trace else {}))
        changes |= {} if steps is None else {"agent.steps": steps}
        preset = preset or earlier.get("preset", "default")
        live = live or earlier.get("live", False)
        device = choose_device(device)
        loaded = _scenario(scenario, preset, changes, allow_code, earlier)
        learn: Any = load_code(agent) if callable(agent) or is_code_name(agent) else None
        if learn and earlier:
            raise InputError("A learner of your own cannot be resumed. Choose another folder.")
        settings = (
            None if learn else choose_hyperparameters(str(agent), preset, loaded, live, changes)
        )
        described: dict[str, Any] = {
            "agent": code_name(agent),
            "preset": preset,
            "seed": int(as_seeds([earlier.get("seed", 0) if seed is None else seed])[0]),
            "live": live,
            "hyperparameters": settings.model_dump(mode="json")
            if settings
            else own_hyperparameters(preset, changes),
            "scenario": loaded.as_json(),
            "traffic": traffic_fingerprint(loaded),
            "buildings": fingerprint(loaded.buildings.file),
        }
        _check_unchanged(earlier, described, without_effect(loaded, ["reward"]), folder)
        header = _header(loaded, described, _command(scenario, described, changes))
        versions = {name: importlib.metadata.version(name) for name in _PACKAGES}
        described |= {
            "device": device,
            "metrics": metrics_as_json(loaded.mission_type.all_metrics(loaded).values()),
            "versions": versions | {"python": platform.python_version()},
            "overrides": flatten(with_code_named(nest(changes))),
        }
        run = Run(loaded, described, header, folder, phase)
        history = fit_agent(run, settings, earlier) if settings else fit_own(run, learn)
        return Training(folder.path, history, _evaluate(run) if evaluate else None)


def _evaluate(run: Run) -> Results:
    unseen = run.scenario.varied({"traffic.split": "test"} if run.header.trace else {})
    progress = run.phase("evaluating")
    results = running.run(unseen, run.folder.path, allow_code=True, progress=progress)
    write_json(run.folder.evaluation, results.as_dict())
    return results


def _with_earlier(changes: dict[str, Any], earlier: Mapping[str, Any]) -> dict[str, Any]:
    """Code is never taken from a file, so a resumed run has to name its own again."""
    for key, code in code_among(earlier).items():
        if key not in changes:
            raise InputError(
                f"This run was started with {key} {code}. Pass --set {key}={code} again."
            )
    return {**earlier, **changes}


def _scenario(
    scenario: ScenarioLike,
    preset: str,
    changes: Mapping[str, Any],
    allow_code: bool,
    earlier: Mapping[str, Any],
) -> ResolvedScenario:
    """A resumed run keeps what was chosen and accepted for it, perhaps by an earlier release."""
    own = {key: value for key, value in changes.items() if not key.startswith(PREFIX)}
    stated = as_preset_sees(load_scenario(scenario, own, allow_code=allow_code), preset)
    if not earlier:
        if "traffic.split" in stated.asked and own.get("traffic.split") != "all":
            refuse({"traffic.split": "training takes each part of a trace for its own purpose"})
        return resolve(stated)
    stated = stated.accepting(stated.asked)  # anything new is refused as a change
    then = flatten(earlier["scenario"])
    if isinstance(stated.no_fly, Path) and not stated.no_fly.exists() and then.get("no_fly"):
        stated = with_changes(stated, {"no_fly": then["no_fly"]})
    resolved = resolve(stated)
    kept = {key: then[key] for key in resolved.chosen.keys() & then.keys() - set(FILE_SETTINGS)}
    return resolve(with_changes(stated, kept)) if kept else resolved


def _header(
    scenario: ResolvedScenario, described: Mapping[str, Any], command: str
) -> CheckpointHeader:
    header = CheckpointHeader(
        agent=described["agent"],
        mission=scenario.mission,
        observation=scenario.observation,
        terms=list(scenario.observation_terms),
        action=scenario.action,
        command=command,
        conditions=conditions_among(described["scenario"], scenario.mission_type),
        network=described["hyperparameters"].get("network"),
    )
    if header.network:
        trust(header.network)
    if scenario.traffic and scenario.traffic.trace:
        trace = TraceEpisodes(scenario)
        header.trace, header.split = described["traffic"], trace.split_fingerprint()
        header.trace_identities = sorted(trace.identities())
        if seeds := trace.header.seeds:
            roads = fingerprint(trace.header.roads)
            header.recording = Recording(roads=roads, first_seed=min(seeds), last_seed=max(seeds))
    return header


def _check_unchanged(
    earlier: Mapping[str, Any], described: Mapping[str, Any], idle: Iterable[str], folder: RunFolder
) -> None:
    if not earlier:
        return
    # An earlier release knew fewer settings, so only those that it wrote down are compared.
    before = flatten({key: earlier[key] for key in described if key in earlier})
    now = flatten(described)
    files = (f"scenario.{key}" for key in FILE_SETTINGS if key != "no_fly")  # which was read
    may_change = ["hyperparameters.steps", "scenario.version", *files]
    # It also wrote down settings that this mission does not read.
    sections = earlier["scenario"].keys() - described["scenario"].keys()
    unused = tuple(f"scenario.{key}" for key in [*idle, *(f"{name}." for name in sections)])
    for key, then in before.items():
        value = now.get(key, "another value")
        if then != value and key not in may_change and not key.startswith(unused):
            is_hash = key in ("traffic", "buildings")
            change = f"other {key}" if is_hash else f"{key} {then}, not {value}"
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
