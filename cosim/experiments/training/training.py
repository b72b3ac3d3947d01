"""Train an agent into a run folder."""

import importlib.metadata
import os
import platform
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cosim.experiments.evaluation import running
from cosim.experiments.evaluation.results import Results
from cosim.experiments.training.fine_tuning import Start
from cosim.experiments.training.fitting import choose_device, fit_agent
from cosim.experiments.training.headers import make_header
from cosim.experiments.training.hyperparameters import (
    PREFIX,
    as_agent_sees,
    choose_hyperparameters,
)
from cosim.experiments.training.own_learners import fit_own, own_hyperparameters
from cosim.experiments.training.run_folder import Run, RunFolder
from cosim.experiments.training.traffic import traffic_fingerprint
from cosim.experiments.training.variants import load_variants
from cosim.mobility.resolved import ResolvedScenario
from cosim.mobility.resolving import resolve
from cosim.scenario import Scenario, ScenarioLike, load_scenario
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
        changes = _with_earlier(flatten(nest(overrides or {})), earlier.get("overrides", {}))
        changes |= flatten(nest({"traffic.trace": Path(trace).absolute()} if trace else {}))
        changes |= {} if steps is None else {"agent.steps": steps}
        given: dict[str, Any] = {
            "preset": preset,
            "seed": seed,
            "live": live or None,
            "draws": draws,
        }
        given |= {"vary": _as_lists(vary), "from": start_from and os.fspath(start_from)}
        usual = {"preset": "default", "seed": 0, "live": False}
        described: dict[str, Any] = {
            key: earlier.get(key, usual.get(key)) if value is None else value
            for key, value in given.items()
        }
        described["seed"] = int(as_seeds([described["seed"]])[0])
        own = {key: value for key, value in changes.items() if not key.startswith(PREFIX)}
        drawing = described["vary"] or {}, described["draws"], described["seed"]
        stated = load_variants(named, own, *drawing, allow_code)
        start = described["from"] and Start.of(described["from"], stated[0], allow_code)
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
        _check_unchanged(earlier, described, without_effect(loaded[0], ["reward"]), folder)
        header = make_header(named, loaded, described, changes, start and start.checkpoint.header)
        versions = {name: importlib.metadata.version(name) for name in _PACKAGES}
        described |= {
            "device": choose_device(device, hyperparameters),
            "metrics": metrics_as_json(
                {m.name: m for x in loaded for m in x.mission_type.all_metrics(x).values()}.values()
            ),
            "versions": versions | {"python": platform.python_version()},
            "overrides": flatten(with_code_named(nest(changes))),
        }
        run = Run(loaded, described, header, folder, phase)
        history = fit_agent(run, settings, earlier, start) if settings else fit_own(run, learn)
        return Training(folder.path, history, _evaluate(run) if evaluate else None)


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


def _with_earlier(changes: dict[str, Any], earlier: Mapping[str, Any]) -> dict[str, Any]:
    """Code is never taken from a file, so a resumed run has to name its own again."""
    for key, code in code_among(earlier).items():
        if key not in changes:
            raise InputError(
                f"This run was started with {key} {code}. Pass --set {key}={code} again."
            )
    return {**earlier, **changes}


def _resolved(
    stated: list[Scenario],
    agent: object,
    preset: str,
    fixed: Mapping[str, Any],
    earlier: Mapping[str, Any],
) -> list[ResolvedScenario]:
    """All scenarios get the observation and the action that one policy needs for them."""
    shape = {key: value for key, value in fixed.items() if not key.startswith(PREFIX)}
    if (
        "observation" in stated[0].given
        and shape
        and [*stated[0].observation_terms] != shape["observation"]
    ):
        raise InputError(f"The policy to start from observes {', '.join(shape['observation'])}.")
    seen = [as_agent_sees(load_scenario(each, shape), agent, preset) for each in stated]
    if len(seen) > 1:
        terms = [*dict.fromkeys(term for each in seen for term in each.observation_terms)]
        shape = {"observation": terms, "action": seen[0].action_names}
        seen = [load_scenario(each, shape).accepting(shape) for each in seen]
    return [_as_earlier(seen[0], earlier), *map(resolve, seen[1:])]


def _as_earlier(stated: Scenario, earlier: Mapping[str, Any]) -> ResolvedScenario:
    """A resumed run keeps what was chosen and accepted for it, perhaps by an earlier release."""
    if not earlier:
        if "traffic.split" in stated.asked and stated.traffic and stated.traffic.split != "all":
            refuse({"traffic.split": "training takes each part of a trace for its own purpose"})
        return resolve(stated)
    stated = stated.accepting(stated.asked)  # anything new is refused as a change
    then = flatten(earlier["scenario"])
    if isinstance(stated.no_fly, Path) and not stated.no_fly.exists() and then.get("no_fly"):
        stated = with_changes(stated, {"no_fly": then["no_fly"]})
    resolved = resolve(stated)
    kept = {key: then[key] for key in resolved.chosen.keys() & then.keys() - set(FILE_SETTINGS)}
    return resolve(with_changes(stated, kept)) if kept else resolved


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
            is_hash = key in ("traffic", "buildings", "more_scenarios")
            change = (
                f"other {key.removeprefix('more_')}" if is_hash else f"{key} {then}, not {value}"
            )
            raise InputError(f"{folder.path} was started with {change}, so it cannot be resumed.")
