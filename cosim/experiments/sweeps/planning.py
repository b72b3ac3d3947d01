"""From a sweep file to its cells, each with a key that changes when its result would."""

import contextlib
import hashlib
import itertools
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from cosim.baselines import names_baseline
from cosim.experiments.evaluation.flight_plans import plan_flights, shared_seeds
from cosim.experiments.evaluation.policies import find_policy
from cosim.experiments.evaluation.preferences import split_preference
from cosim.experiments.evaluation.trained import PRETRAINED
from cosim.experiments.sweeps.bundles import Files, pack, pack_modules, pack_policy, pickled_modules
from cosim.experiments.sweeps.cells import Job
from cosim.experiments.sweeps.spec import Contender, SweepSpec
from cosim.experiments.training.traffic import traffic_fingerprint
from cosim.mobility.buildings import idle_without_buildings
from cosim.mobility.resolved import ResolvedScenario
from cosim.mobility.resolving import idle_settings, resolve, with_trace_settings
from cosim.scenario import Scenario, builtin_names, load_scenario
from cosim.scenario.loading import with_changes, with_physics_of_version_1
from cosim.scenario.nesting import (
    FILE_SETTINGS,
    SettingsDict,
    code_among,
    flatten,
    map_files,
    nest,
    without_folders,
)
from cosim.scenario.relevance import explain_idle, refuse, without_effect
from cosim.support.cache import release
from cosim.support.code import is_code_name, look_in, source_files
from cosim.support.errors import InputError, suggest
from cosim.support.files import fingerprint
from cosim.support.metrics import Metric

MAX_CELLS = 100_000
# These make sense on one map only, so they do not go to the scenarios of also_evaluate_on.
_OF_ONE_MAP = (
    *FILE_SETTINGS,
    *("area_m", "uav.start_m", "uav.start_area_m", "uav.destination_m", "uav.chargers"),
    *("traffic.begin_s", "traffic.id_pattern", "traffic.classes", "traffic.split"),
    *("devices.positions_m", "devices.ids", "devices.rates_pps"),
)


class Cell(NamedTuple):
    """One run of a sweep: a policy or an agent with one seed, at one combination of settings."""

    settings: SettingsDict  # the crossed ones
    label: str
    seed: int | None  # None for a policy that is not trained
    key: str
    job: Job
    files: list[Files]
    rewards: dict[str, SettingsDict]  # for each scenario, the settings of the reward that scores it
    missions: dict[str, Any]  # the class of its mission
    metrics: dict[str, dict[str, Metric]]  # and its metrics


def plan_cells(spec: SweepSpec, folder: Path, allow_code: bool) -> tuple[list[Cell], list[str]]:
    """Return the cells of a sweep, and notes on the file's settings.

    What can be checked without flying is checked here, and not after hours of training.
    """
    each_point = len(spec.agents) * len(spec.seeds) + len(spec.policies)
    if math.prod(map(len, spec.settings.values())) * each_point > MAX_CELLS:
        raise InputError(f"The sweep has more than the limit of {MAX_CELLS:,} cells.")
    planner, cells = _Planner(spec, folder, allow_code), []
    for values in itertools.product(*spec.settings.values()):
        point = dict(zip(spec.settings, values, strict=True))
        for (label, contender), seed in itertools.product(spec.agents.items(), spec.seeds):
            cells.append(planner.trained(point, label, contender, seed))
        cells += (planner.scripted(point, policy) for policy in dict.fromkeys(spec.policies))

    idle = {key: reason for key, reason in planner.idle.items() if key not in planner.acting}
    refuse({key: reason for key, reason in idle.items() if key in spec.settings})
    if differing := differing_reward_settings(cells):
        missions = dict.fromkeys(mission for cell in cells for mission in cell.missions.values())
        metrics = {name: x for mission in missions for name, x in mission.all_metrics().items()}
        for name in (name for name in spec.reference_point if metrics[name].is_reward):
            raise InputError(
                f"reference_point: {name} cannot be compared across values of {differing[0]}."
            )
    return cells, [*explain_idle(idle), *planner.notes]


def differing_reward_settings(cells: Sequence[Cell]) -> list[str]:
    """The settings by which some of these cells are scored otherwise than others."""
    rewards = [reward for cell in cells for reward in cell.rewards.values()]
    keys = dict.fromkeys(key for reward in rewards for key in reward)
    return [key for key in keys if len({reward[key] for reward in rewards if key in reward}) > 1]


class _Planner:
    def __init__(self, spec: SweepSpec, folder: Path, allow_code: bool) -> None:
        self._spec, self._folder, self._allow_code = spec, folder.absolute(), allow_code
        if allow_code:
            look_in(self._folder)
        self.notes: dict[str, None] = {}  # in order, each once
        self.idle: dict[str, str] = {}  # the settings that have no effect in some cell, and why
        self.acting: set[str] = set()  # and those that have one in some cell

    def trained(self, point: SettingsDict, label: str, contender: Contender, seed: int) -> Cell:
        """Plan the cell that trains an agent with one seed at this combination of settings."""
        from cosim.experiments.training import hyperparameters
        from cosim.experiments.training.own_learners import own_hyperparameters

        spec, own = self._spec, flatten(nest(contender.set))
        if clash := own.keys() & flatten(nest(point)).keys():
            raise InputError(f"{clash.pop()} is crossed in settings, and also set for '{label}'.")
        # An agent may train for a reward of its own, but is scored by the one of its rivals.
        of_reward = _reward_keys(self._scenarios(point, own)[0][spec.scenario])
        own_reward = {key: own.pop(key) for key in of_reward if key in own}
        scenarios, tuning = self._scenarios(point, own)
        self.acting.update(tuning)
        for name in spec.also_evaluate_on:
            self._check_other(scenarios[spec.scenario], name, scenarios[name])
        first = with_changes(scenarios[spec.scenario], own_reward)
        self._note_effects(first, own_reward)
        tuning = ({"agent.steps": spec.steps} if spec.steps else {}) | tuning
        agent, preset, live = contender.agent, contender.preset, bool(first.models.on_slot)
        code: str | None
        if is_code_name(agent):
            values, code = own_hyperparameters(preset, tuning), agent
        else:
            settings = hyperparameters.choose_hyperparameters(agent, preset, first, live, tuning)
            values, code = settings.model_dump(), getattr(settings, "network", None)
        chosen = [values, code and source_files(code)]
        seen = hyperparameters.as_agent_sees(first, agent, preset)
        identity = [agent, chosen, seed, without_folders(seen.as_json()), _sources(seen)]
        training = {"preset": preset, "seed": seed, "live": live, "overrides": tuning}
        files = self._modules(code, *_own_code(seen))
        job = self._job(scenarios, own_reward, agent, training, identity, files)
        return Cell(point, label, seed, *job)

    def _check_other(self, first: ResolvedScenario, name: str, other: ResolvedScenario) -> None:
        if (other.mission, other.action) != (first.mission, first.action):
            raise InputError(f"also_evaluate_on: {name} has another mission or action type.")
        plan, _ = plan_flights(other, [], self._spec.episodes, self._spec.evaluation_seed)
        if other is not first and (shared := shared_seeds(first, plan)):
            raise InputError(
                f"also_evaluate_on: {shared} episodes of {name} have the seeds of the recording "
                "that agents train on. Record it with other seeds, or change evaluation_seed."
            )

    def scripted(self, point: SettingsDict, policy: str) -> Cell:
        """Plan the cell that evaluates a policy without training, with these settings."""
        scenarios, tuning = self._scenarios(point, {})
        self.idle |= dict.fromkeys(tuning, "the sweep trains no agent")
        folder, preference = split_preference(policy)
        path, suffix = self._folder / folder, f":{preference}" * bool(preference)
        is_run = policy != PRETRAINED and path.exists()
        is_run &= not names_baseline(policy, scenarios[self._spec.scenario].mission_type)
        for scenario in scenarios.values():
            found = find_policy(f"{path}{suffix}" if is_run else policy, scenario, self._allow_code)
            if found.seeds:
                raise InputError(f"{path} is a stored flight, which fits no other settings.")
        if is_run:
            files = pack_policy(path)
            identity: object = {name: hashlib.sha256(files[name]).hexdigest() for name in files}
            identity = [identity, preference] if preference else identity
            files |= self._modules(found.header and found.header.network, *pickled_modules(path))
        else:
            code = is_code_name(policy) and policy
            identity, files = [policy, code and source_files(code)], self._modules(code)
        return Cell(point, policy, None, *self._job(scenarios, {}, policy, None, identity, files))

    def _modules(self, *codes: object) -> Files:
        return pack_modules(filter(None, codes), [self._folder, Path.cwd()])

    def _scenarios(
        self, point: SettingsDict, own: SettingsDict
    ) -> tuple[dict[str, ResolvedScenario], SettingsDict]:
        """Those to evaluate on, and the hyperparameters among the settings."""
        spec = self._spec
        changes = flatten(nest(spec.set)) | flatten(nest(point)) | own
        tuning = {key: changes.pop(key) for key in list(changes) if key.startswith("agent.")}
        scenarios = {spec.scenario: self._load(spec.scenario, changes, bool(spec.agents))}
        metrics = scenarios[spec.scenario].mission_type.all_metrics()
        for name in spec.reference_point.keys() - metrics.keys():
            raise InputError(f"reference_point: no metric is '{name}'. {suggest(name, metrics)}")
        for name in spec.also_evaluate_on:
            if name not in scenarios:
                scenarios[name] = self._load(name, self._for_other_map(name, changes), False)
        return scenarios, tuning

    def _for_other_map(self, name: str, changes: SettingsDict) -> SettingsDict:
        """Without what describes one map, or a kind of node that this one does not have."""
        other = load_scenario(self._source(name), allow_code=self._allow_code)
        absent = [section for section in ("traffic", "devices") if not getattr(other, section)]
        kept = {
            key: value
            for key, value in changes.items()
            if key.partition(".")[0] not in absent
            and (key not in _OF_ONE_MAP or (key, value) == ("uav.destination_m", None))
            and not (key == "traffic.tracked" and isinstance(value, list))
        }
        for key in changes.keys() - kept.keys():
            self.notes[f"{key} is not applied to {name}, which keeps its own."] = None
        return kept

    def _source(self, name: str) -> str | Path:
        return name if name in builtin_names() else self._folder / name

    def _load(self, name: str, changes: SettingsDict, is_trained_on: bool) -> ResolvedScenario:
        anchored = map_files(nest(changes), lambda path: self._folder / path)
        loaded = load_scenario(self._source(name), anchored, allow_code=self._allow_code)
        stated = with_trace_settings(loaded)
        if self._spec.version == 1 and not stated.has_new_file:
            stated = with_physics_of_version_1(stated, "The sweep file")
        self._note_effects(stated, changes)
        scenario = resolve(stated.accepting(stated.asked))
        self.notes |= dict.fromkeys(scenario.notes)
        flights = self._spec.episodes, self._spec.evaluation_seed
        if (traffic := scenario.traffic) and traffic.trace and not traffic.split:
            test_part = scenario.varied({"traffic.split": "test"})  # for every policy alike
            runs = (self._folder / split_preference(each)[0] for each in self._spec.policies)
            if is_trained_on or any(path.exists() for path in runs):
                scenario = test_part
            elif self._tunes(scenario):
                with contextlib.suppress(InputError):  # if it is too small, the cells say so
                    scenario = plan_flights(test_part, [], *flights)[0].scenario
        plan_flights(scenario, [], *flights)
        return scenario

    def _tunes(self, scenario: Scenario) -> bool:
        scripts = [x for x in self._spec.policies if names_baseline(x, scenario.mission_type)]
        return any(find_policy(script, scenario).candidates for script in scripts)

    def _note_effects(self, scenario: Scenario, changes: SettingsDict) -> None:
        """A setting need not act in every cell, so this only notes whether it does in this one."""
        self.idle |= idle_settings(scenario, scenario.asked)
        idle = without_effect(scenario, changes) | idle_without_buildings(scenario, changes)
        self.acting.update(changes.keys() - idle.keys())

    def _job(
        self,
        scenarios: dict[str, ResolvedScenario],
        own_reward: SettingsDict,
        policy: str,
        training: dict[str, Any] | None,
        identity: object,
        policy_files: Files,
    ) -> tuple[str, Job, list[Files], dict[str, SettingsDict], dict[str, Any], dict[str, Any]]:
        flights = self._spec.episodes, self._spec.evaluation_seed
        described = [[name, *_identity(each)] for name, each in scenarios.items()]
        packed = {name: pack(each) for name, each in scenarios.items()}
        settings = {name: settings for name, (settings, _) in packed.items()}
        codes = [code for each in scenarios.values() for code in _own_code(each)]
        return (
            fingerprint(described, identity, flights, release()),
            Job(settings, own_reward, policy, training, *flights),
            [*(files for _, files in packed.values()), policy_files | self._modules(*codes)],
            {name: _reward_settings(each) for name, each in scenarios.items()},
            {name: each.mission_type for name, each in scenarios.items()},
            {name: each.mission_type.all_metrics(each) for name, each in scenarios.items()},
        )


def _reward_keys(scenario: Scenario) -> list[str]:
    return [*scenario.mission_type.reward_settings, "uav.breach_penalty", "models.reward"]


def _reward_settings(scenario: Scenario) -> SettingsDict:
    keys, values = _reward_keys(scenario), flatten(scenario.as_json())
    idle = without_effect(scenario, keys)
    return {key: values.get(key) for key in ("mission", *keys) if key not in idle}


def _own_code(scenario: Scenario) -> list[object]:
    return [scenario.mission_type, scenario.channel_type, *code_among(scenario.given).values()]


def _sources(scenario: Scenario) -> list[list[Path]]:
    return list(map(source_files, _own_code(scenario)))


def _identity(scenario: ResolvedScenario) -> list[object]:
    """The settings, and each file whose content they depend on."""
    settings = without_folders(scenario.as_json())
    return [settings, traffic_fingerprint(scenario), scenario.buildings.file, _sources(scenario)]
