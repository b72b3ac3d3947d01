"""From a sweep file to its cells, each with a key that changes when its result would."""

import contextlib
import itertools
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from cosim.baselines import BASELINES
from cosim.experiments.flight_plans import plan_flights
from cosim.experiments.policies import PRETRAINED, find_policy
from cosim.experiments.sweeps.bundles import Files, pack
from cosim.experiments.sweeps.cells import Job
from cosim.experiments.sweeps.spec import Contender, SweepSpec
from cosim.experiments.training_traffic import traffic_fingerprint
from cosim.missions import make_simulation
from cosim.mobility.choices import complete
from cosim.scenario import Scenario, builtin_names, load_scenario
from cosim.scenario.loading import Settings, flatten, map_files, nest, without_folders
from cosim.support.cache import release
from cosim.support.code import source_file
from cosim.support.errors import InputError, suggest
from cosim.support.files import fingerprint

MAX_CELLS = 100_000


class Cell(NamedTuple):
    settings: Settings  # the crossed ones
    label: str
    seed: int | None  # None for a policy that is not trained
    key: str
    job: Job
    files: list[Files]


def plan_cells(spec: SweepSpec, folder: Path, allow_code: bool) -> Iterator[Cell]:
    """What can be checked without flying is checked here, and not after hours of training."""
    each_point = len(spec.agents) * len(spec.seeds) + len(spec.policies)
    if math.prod(map(len, spec.settings.values())) * each_point > MAX_CELLS:
        raise InputError(f"The sweep has more than the limit of {MAX_CELLS:,} cells.")
    planner = _Planner(spec, folder, allow_code)
    for values in itertools.product(*spec.settings.values()):
        point = dict(zip(spec.settings, values, strict=True))
        for (label, contender), seed in itertools.product(spec.agents.items(), spec.seeds):
            yield planner.trained(point, label, contender, seed)
        for policy in dict.fromkeys(spec.policies):
            yield planner.scripted(point, policy)


class _Planner:
    def __init__(self, spec: SweepSpec, folder: Path, allow_code: bool) -> None:
        self._spec, self._folder, self._allow_code = spec, folder.absolute(), allow_code
        others = [name for name in spec.also_evaluate_on if name != spec.scenario]
        self._others = {name: self._load(name, {}, is_trained_on=False) for name in others}

    def trained(self, point: Settings, label: str, contender: Contender, seed: int) -> Cell:
        from cosim.experiments.hyperparameters import as_preset_sees, choose_hyperparameters

        spec, own = self._spec, flatten(nest(contender.set))
        if clash := own.keys() & flatten(nest(point)).keys():
            raise InputError(f"{clash.pop()} is crossed in settings, and also set for '{label}'.")
        scenarios, tuning = self._scenarios(point, own)
        first = scenarios[spec.scenario]
        for name, other in self._others.items():
            if (other.mission, other.action) != (first.mission, first.action):
                raise InputError(f"also_evaluate_on: {name} has another mission or action type.")
        tuning = ({"agent.steps": spec.steps} if spec.steps else {}) | tuning
        agent, preset, live = contender.agent, contender.preset, bool(first.models.on_slot)
        chosen = choose_hyperparameters(agent, preset, first, live, tuning)
        seen = as_preset_sees(first, preset)
        identity = [agent, chosen.model_dump(), seed, seen.observation, seen.reward]
        training = {"preset": preset, "seed": seed, "live": live, "overrides": tuning}
        return Cell(point, label, seed, *self._job(scenarios, agent, training, identity))

    def scripted(self, point: Settings, policy: str) -> Cell:
        if policy not in (names := [*BASELINES, PRETRAINED]):
            raise InputError(f"There is no policy '{policy}'. {suggest(policy, names)}")
        scenarios, _ = self._scenarios(point, {})
        for scenario in scenarios.values():
            find_policy(policy, scenario)
        return Cell(point, policy, None, *self._job(scenarios, policy, None, policy))

    def _scenarios(self, point: Settings, own: Settings) -> tuple[dict[str, Scenario], Settings]:
        """Those to evaluate on, and the hyperparameters among the settings."""
        spec = self._spec
        changes = flatten(nest(spec.set)) | flatten(nest(point)) | own
        tuning = {key: changes.pop(key) for key in list(changes) if key.startswith("agent.")}
        first = self._load(spec.scenario, changes, is_trained_on=bool(spec.agents))
        if spec.reference_point:
            with contextlib.closing(make_simulation(first)) as simulation:
                metrics = simulation.metrics().keys()
            for name in spec.reference_point.keys() - metrics:
                raise InputError(
                    f"reference_point: no metric is '{name}'. {suggest(name, metrics)}"
                )
        return {spec.scenario: first, **self._others}, tuning

    def _load(self, name: str, changes: Settings, is_trained_on: bool) -> Scenario:
        source = name if name in builtin_names() else self._folder / name
        anchored = map_files(nest(changes), lambda path: self._folder / path)
        scenario = complete(load_scenario(source, anchored, allow_code=self._allow_code))
        if is_trained_on and scenario.traffic and scenario.traffic.trace:
            scenario = load_scenario(scenario, {"traffic.split": "test"})  # for every policy alike
        plan_flights(scenario, [], self._spec.episodes, self._spec.evaluation_seed, 1)
        return scenario

    def _job(
        self,
        scenarios: dict[str, Scenario],
        policy: str,
        training: dict[str, Any] | None,
        identity: object,
    ) -> tuple[str, Job, list[Files]]:
        flights = self._spec.episodes, self._spec.evaluation_seed
        described = [[name, *_identity(each)] for name, each in scenarios.items()]
        settings, files = zip(*map(pack, scenarios.values()), strict=True)
        job = Job(dict(zip(scenarios, settings, strict=True)), policy, training, *flights)
        return fingerprint(described, identity, flights, release()), job, list(files)


def _identity(scenario: Scenario) -> list[object]:
    """The settings, and each file whose content they depend on."""
    own_code = [source_file(code) for _, code in scenario.models if code]
    settings = without_folders(scenario.model_dump(mode="json"))
    return [settings, traffic_fingerprint(scenario), scenario.buildings.file, own_code]
