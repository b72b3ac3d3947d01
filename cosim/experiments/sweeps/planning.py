"""From a sweep file to its cells, each with a key that changes when its result would."""

import contextlib
import itertools
import math
from pathlib import Path
from typing import Any, NamedTuple

from cosim.baselines import BASELINES, names_baseline
from cosim.experiments.evaluation.flight_plans import plan_flights
from cosim.experiments.evaluation.policies import PRETRAINED, find_policy
from cosim.experiments.sweeps.bundles import Files, pack
from cosim.experiments.sweeps.cells import Job
from cosim.experiments.sweeps.spec import Contender, SweepSpec
from cosim.experiments.training.traffic import traffic_fingerprint
from cosim.missions import make_simulation
from cosim.mobility.choices import complete, idle_settings, with_trace_settings
from cosim.scenario import Scenario, builtin_names, load_scenario
from cosim.scenario.loading import (
    FILE_SETTINGS,
    Settings,
    flatten,
    map_files,
    nest,
    without_folders,
)
from cosim.scenario.relevance import explain_idle, refuse, without_effect
from cosim.support.cache import release
from cosim.support.code import source_file
from cosim.support.errors import InputError, suggest
from cosim.support.files import fingerprint
from cosim.support.metrics import METRICS

MAX_CELLS = 100_000
_OF_THE_REWARD = (
    "aoi.efficiency_price",
    "aoi.age_price",
    "uav.breach_penalty",
    "models.reward",
    "reward",
)
# These make sense on one map only, so they do not go to the scenarios of also_evaluate_on.
_OF_ONE_MAP = (
    *FILE_SETTINGS,
    *("area_m", "uav.start_m", "uav.start_area_m", "uav.destination_m", "traffic.begin_s"),
    *("devices.positions_m", "devices.ids", "devices.rates_pps"),
)


class Cell(NamedTuple):
    settings: Settings  # the crossed ones
    label: str
    seed: int | None  # None for a policy that is not trained
    key: str
    job: Job
    files: list[Files]
    rewards: dict[str, Settings]  # for each scenario, the settings of the reward that scores it


def plan_cells(spec: SweepSpec, folder: Path, allow_code: bool) -> tuple[list[Cell], list[str]]:
    """The cells, and notes on the file's settings.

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
        for name in (name for name in spec.reference_point if METRICS[name].is_reward):
            raise InputError(
                f"reference_point: {name} cannot be compared across values of {differing[0]}."
            )
    return cells, explain_idle(idle)


def differing_reward_settings(cells: list[Cell]) -> list[str]:
    """The settings by which some of these cells are scored otherwise than others."""
    rewards = [reward for cell in cells for reward in cell.rewards.values()]
    keys = dict.fromkeys(key for reward in rewards for key in reward)
    return [key for key in keys if len({reward[key] for reward in rewards if key in reward}) > 1]


class _Planner:
    def __init__(self, spec: SweepSpec, folder: Path, allow_code: bool) -> None:
        self._spec, self._folder, self._allow_code = spec, folder.absolute(), allow_code
        self.idle: dict[str, str] = {}  # the settings that have no effect in some cell, and why
        self.acting: set[str] = set()  # and those that have one in some cell

    def trained(self, point: Settings, label: str, contender: Contender, seed: int) -> Cell:
        from cosim.experiments.training.hyperparameters import (
            as_preset_sees,
            choose_hyperparameters,
        )

        spec, own = self._spec, flatten(nest(contender.set))
        if clash := own.keys() & flatten(nest(point)).keys():
            raise InputError(f"{clash.pop()} is crossed in settings, and also set for '{label}'.")
        # An agent may train for a reward of its own, but is scored by the one of its rivals.
        own_reward = {key: own.pop(key) for key in _OF_THE_REWARD if key in own}
        scenarios, tuning = self._scenarios(point, own)
        self.acting.update(tuning)
        first = scenarios[spec.scenario]
        for name, other in scenarios.items():
            if (other.mission, other.action) != (first.mission, first.action):
                raise InputError(f"also_evaluate_on: {name} has another mission or action type.")
        first = self._checked(load_scenario(first, own_reward), own_reward)
        tuning = ({"agent.steps": spec.steps} if spec.steps else {}) | tuning
        agent, preset, live = contender.agent, contender.preset, bool(first.models.on_slot)
        chosen = choose_hyperparameters(agent, preset, first, live, tuning)
        identity = [agent, chosen.model_dump(), seed, _identity(as_preset_sees(first, preset))]
        training = {"preset": preset, "seed": seed, "live": live, "overrides": tuning}
        return Cell(
            point, label, seed, *self._job(scenarios, own_reward, agent, training, identity)
        )

    def scripted(self, point: Settings, policy: str) -> Cell:
        if policy != PRETRAINED and not names_baseline(policy):
            hint = suggest(policy, [*BASELINES, PRETRAINED])
            raise InputError(f"There is no policy '{policy}'. {hint}")
        scenarios, tuning = self._scenarios(point, {})
        self.idle |= dict.fromkeys(tuning, "the sweep trains no agent")
        for scenario in scenarios.values():
            find_policy(policy, scenario)
        return Cell(point, policy, None, *self._job(scenarios, {}, policy, None, policy))

    def _scenarios(self, point: Settings, own: Settings) -> tuple[dict[str, Scenario], Settings]:
        """Those to evaluate on, and the hyperparameters among the settings."""
        spec = self._spec
        changes = flatten(nest(spec.set)) | flatten(nest(point)) | own
        tuning = {key: changes.pop(key) for key in list(changes) if key.startswith("agent.")}
        scenarios = {spec.scenario: self._load(spec.scenario, changes, bool(spec.agents))}
        if spec.reference_point:
            with contextlib.closing(make_simulation(scenarios[spec.scenario])) as simulation:
                metrics = simulation.metrics().keys()
            for name in spec.reference_point.keys() - metrics:
                raise InputError(
                    f"reference_point: no metric is '{name}'. {suggest(name, metrics)}"
                )
        for name in spec.also_evaluate_on:
            if name not in scenarios:
                scenarios[name] = self._load(name, self._for_other_map(name, changes), False)
        return scenarios, tuning

    def _for_other_map(self, name: str, changes: Settings) -> Settings:
        """Without what describes one map, or a kind of node that this one does not have."""
        other = load_scenario(self._source(name), allow_code=self._allow_code)
        absent = [section for section in ("traffic", "devices") if not getattr(other, section)]
        return {
            key: value
            for key, value in changes.items()
            if key.partition(".")[0] not in absent
            and (key not in _OF_ONE_MAP or (key, value) == ("uav.destination_m", None))
        }

    def _source(self, name: str) -> str | Path:
        return name if name in builtin_names() else self._folder / name

    def _load(self, name: str, changes: Settings, is_trained_on: bool) -> Scenario:
        anchored = map_files(nest(changes), lambda path: self._folder / path)
        stated = load_scenario(self._source(name), anchored, allow_code=self._allow_code)
        scenario = complete(self._checked(with_trace_settings(stated), changes))
        flights = self._spec.episodes, self._spec.evaluation_seed, 1
        if (traffic := scenario.traffic) and traffic.trace:
            test_part = load_scenario(scenario, {"traffic.split": "test"})  # for every policy alike
            if is_trained_on:
                scenario = test_part
            elif not traffic.split and self._tunes(scenario):
                with contextlib.suppress(InputError):  # if it is too small, the cells say so
                    scenario = plan_flights(test_part, [], *flights)[0].scenario
        plan_flights(scenario, [], *flights)
        return scenario

    def _tunes(self, scenario: Scenario) -> bool:
        scripts = filter(names_baseline, self._spec.policies)
        return any(find_policy(script, scenario).candidates for script in scripts)

    def _checked(self, scenario: Scenario, changes: Settings) -> Scenario:
        """A setting need not act in every cell, so this only notes whether it does in this one."""
        idle = idle_settings(scenario, scenario.asked)
        self.idle |= idle
        self.acting.update(changes.keys() - without_effect(scenario, changes).keys())
        return scenario.accepting(scenario.asked)

    def _job(
        self,
        scenarios: dict[str, Scenario],
        own_reward: Settings,
        policy: str,
        training: dict[str, Any] | None,
        identity: object,
    ) -> tuple[str, Job, list[Files], dict[str, Settings]]:
        flights = self._spec.episodes, self._spec.evaluation_seed
        described = [[name, *_identity(each)] for name, each in scenarios.items()]
        settings, files = zip(*map(pack, scenarios.values()), strict=True)
        job = Job(
            dict(zip(scenarios, settings, strict=True)), own_reward, policy, training, *flights
        )
        rewards = {name: _reward_settings(each) for name, each in scenarios.items()}
        return fingerprint(described, identity, flights, release()), job, list(files), rewards


def _reward_settings(scenario: Scenario) -> Settings:
    values = flatten(scenario.model_dump(mode="json"))
    idle = [*without_effect(scenario, _OF_THE_REWARD), *["reward"] * (scenario.mission == "aoi")]
    return {key: values[key] for key in ("mission", *_OF_THE_REWARD) if key not in idle}


def _identity(scenario: Scenario) -> list[object]:
    """The settings, and each file whose content they depend on."""
    own_code = [source_file(code) for _, code in scenario.models if code]
    settings = without_folders(scenario.model_dump(mode="json"))
    return [settings, traffic_fingerprint(scenario), scenario.buildings.file, own_code]
