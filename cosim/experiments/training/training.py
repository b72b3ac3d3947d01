"""Train an agent into a run folder."""

import importlib.metadata
import os
import platform
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cosim.experiments.evaluation import running
from cosim.experiments.evaluation.results import Results
from cosim.experiments.training.fine_tuning import Start, find_start
from cosim.experiments.training.fitting import choose_device, fit_agent
from cosim.experiments.training.headers import make_header
from cosim.experiments.training.hyperparameters import (
    PREFIX,
    as_agent_sees,
    choose_hyperparameters,
)
from cosim.experiments.training.own_learners import fit_own, own_hyperparameters
from cosim.experiments.training.resuming import check_unchanged, resolve_as_earlier, with_earlier
from cosim.experiments.training.run_folder import Run, RunFolder
from cosim.experiments.training.traffic import traffic_fingerprint
from cosim.experiments.training.variants import load_variants
from cosim.mobility.resolved import ResolvedScenario
from cosim.mobility.resolving import resolve
from cosim.scenario import Scenario, ScenarioLike, load_scenario
from cosim.scenario.nesting import (
    flatten,
    nest,
    with_code_named,
    without_folders,
)
from cosim.scenario.relevance import without_effect
from cosim.support.code import code_name, is_code_name, load_code
from cosim.support.errors import InputError
from cosim.support.files import fingerprint, write_json
from cosim.support.metrics import metrics_as_json
from cosim.support.outputs import reserved_folder
from cosim.support.progress import Progress
from cosim.support.streams import as_seeds
from cosim_agents.catalogue import AGENTS

_PACKAGES = ("sumo-uav-cosim", "eclipse-sumo", "gymnasium", "numba", "numpy", "torch")


@dataclass(frozen=True)
class Training:
    """What `train` returns: the run folder, the learning history and the final evaluation."""

    folder: Path
    history: list[dict[str, float]]  # the rows of metrics.csv
    evaluation: Results | None  # of the best policy, on unseen episodes


def train(
    scenario: ScenarioLike | Sequence[ScenarioLike],
    agent: str | Callable[..., object] | None,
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
    vary: Mapping[str, Any] | None = None,
    draws: int | None = None,
    start_from: str | os.PathLike[str] | None = None,
    allow_code: bool = False,
    evaluate: bool = True,
    progress: Callable[[str], Progress] | None = None,
) -> Training:
    """Train, keep the best and the latest checkpoint in `out`, and evaluate the best.

    Args:
        scenario: One or several. The name "generated" stands for random towns.
        agent: A built-in name, or your own `learn(make_envs, seed, steps)` or its module:name.
            None is the agent of `start_from`.
        overrides: Settings, and hyperparameters such as "agent.learning_rate".
        vary: For each dotted key, a list of values or a range "LOW..HIGH" to draw from.
        draws: How many scenarios to draw. Default: 32.
        start_from: The policy to fine-tune: "pretrained", a run folder or a checkpoint.
        resume: Go on with the run in `out`. What is left out is as in the earlier call.
        progress: Is asked for one `Progress` for each phase, by its name.

    Ctrl-C and SIGTERM save, then raise KeyboardInterrupt.
    """
    folder = RunFolder(Path(out))
    named: list[Any] = list(scenario) if isinstance(scenario, list | tuple) else [scenario]

    def phase(name: str) -> Progress:
        return progress(name) if progress else lambda _: None

    with reserved_folder(folder.path):
        earlier = folder.earlier_settings(resume)
        changes = with_earlier(flatten(nest(overrides or {})), earlier.get("overrides", {}))
        changes |= flatten(nest({"traffic.trace": Path(trace).absolute()} if trace else {}))
        changes |= {} if steps is None else {"agent.steps": steps}
        described = _options(
            earlier,
            preset=preset,
            seed=seed,
            live=live or None,
            draws=draws,
            vary=_as_lists(vary),
            start_from=start_from and os.fspath(start_from),
        )
        own = {key: value for key, value in changes.items() if not key.startswith(PREFIX)}
        drawing = described["vary"] or {}, described["draws"], described["seed"]
        stated = load_variants(named, own, *drawing, allow_code)
        start = find_start(described["start_from"], folder, stated[0], allow_code)
        agent = _choose_agent(agent, start, earlier)
        fixed = start.settings(stated[0]) if start else {}
        loaded = _resolved(stated, agent, described["preset"], fixed, earlier)
        learn: Any = load_code(agent) if callable(agent) or is_code_name(agent) else None
        _check_supported(bool(learn), earlier, described, len(loaded))

        largest, preset = max(loaded, key=lambda each: each.uav.count), described["preset"]
        tuning = largest, described["live"], fixed | changes, bool(start)
        settings = None if learn else choose_hyperparameters(str(agent), preset, *tuning)
        hyperparameters = (
            settings.model_dump(mode="json") if settings else own_hyperparameters(preset, changes)
        )
        described |= {"agent": code_name(agent), "hyperparameters": hyperparameters}
        described |= _describe(loaded[0]) | {"more_scenarios": list(map(_digest, loaded[1:]))}
        check_unchanged(earlier, described, without_effect(loaded[0], ["reward"]), folder)
        header = make_header(
            named, loaded, described, changes, start.checkpoint.header if start else None
        )
        described |= _for_the_record(loaded, changes) | {
            "device": choose_device(device, hyperparameters)
        }
        run = Run(loaded, described, header, folder, phase)
        history = fit_agent(run, settings, earlier, start) if settings else fit_own(run, learn)
        return Training(folder.path, history, _evaluate(run) if evaluate else None)


def _options(earlier: Mapping[str, Any], **given: Any) -> dict[str, Any]:
    """Each option as it is given, or else as in the earlier call, or else as usual."""
    usual = {"preset": "default", "seed": 0, "live": False}
    options = {
        key: earlier.get(key, usual.get(key)) if x is None else x for key, x in given.items()
    }
    return options | {"seed": int(as_seeds([options["seed"]])[0])}


def _for_the_record(loaded: list[ResolvedScenario], changes: Mapping[str, Any]) -> dict[str, Any]:
    versions = {name: importlib.metadata.version(name) for name in _PACKAGES}
    metrics = {k: x for each in loaded for k, x in each.mission_type.all_metrics(each).items()}
    return {
        "metrics": metrics_as_json(metrics.values()),
        "versions": versions | {"python": platform.python_version()},
        "overrides": flatten(with_code_named(nest(changes))),
    }


def _as_lists(vary: Mapping[str, Any] | None) -> dict[str, Any] | None:
    listed = {key: list(x) if isinstance(x, range) else x for key, x in (vary or {}).items()}
    return flatten(nest(listed)) or None


def _choose_agent(agent: Any, start: Start | None, earlier: Mapping[str, Any]) -> Any:
    its_own = start and start.checkpoint.header.agent
    if start and agent not in (None, its_own):
        raise InputError(f"{start.path} was trained with {its_own}, so only that can fine-tune it.")
    if not (agent := agent or its_own or (earlier.get("agent") in AGENTS and earlier["agent"])):
        raise InputError(f"Name an agent with --agent: {', '.join(AGENTS)}.")
    return agent


def _check_supported(
    is_own: bool, earlier: Mapping[str, Any], described: Mapping[str, Any], scenarios: int
) -> None:
    if is_own and earlier:
        raise InputError("A learner of your own cannot be resumed. Choose another folder.")
    if is_own and scenarios > 1:
        raise InputError("A learner of your own trains on one scenario, whose spaces it sees.")
    if described["live"] and scenarios > 1:
        raise InputError("--live trains on one scenario. Several are recorded and replayed.")


def _describe(scenario: ResolvedScenario) -> dict[str, Any]:
    return {
        "scenario": scenario.as_json(),
        "traffic": traffic_fingerprint(scenario),
        "buildings": fingerprint(scenario.buildings.file),
    }


def _digest(scenario: ResolvedScenario) -> dict[str, Any]:
    return _describe(scenario) | {"scenario": without_folders(scenario.given)}


def _evaluate(run: Run) -> Results:
    first = run.scenarios[0]
    unseen = first.varied(
        {"traffic.split": "test"} if first.traffic and first.traffic.trace else {}
    )
    progress = run.phase("evaluating")
    results = running.run(unseen, run.folder.path, allow_code=True, progress=progress)
    write_json(run.folder.evaluation, results.as_dict())
    return results


def _resolved(
    stated: list[Scenario],
    agent: object,
    preset: str,
    fixed: Mapping[str, Any],
    earlier: Mapping[str, Any],
) -> list[ResolvedScenario]:
    """All scenarios get the observation and the action that one policy needs for them."""
    shape = {key: value for key, value in fixed.items() if not key.startswith(PREFIX)}
    asked = {"observation": [*stated[0].observation_terms], "action": stated[0].action_names}
    for key in (key for key in shape if key in stated[0].given and asked[key] != shape[key]):
        raise InputError(f"The policy to start from has the {key} [{', '.join(shape[key])}].")
    seen = [as_agent_sees(load_scenario(each, shape), agent, preset) for each in stated]
    if len(seen) > 1:
        terms = [*dict.fromkeys(term for each in seen for term in each.observation_terms)]
        shape = {"observation": terms, "action": seen[0].action_names}
        seen = [load_scenario(each, shape).accepting(shape) for each in seen]
    return [resolve_as_earlier(seen[0], earlier), *map(resolve, seen[1:])]
