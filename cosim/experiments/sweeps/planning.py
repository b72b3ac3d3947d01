"""From a sweep file to its cells, each with a key that changes when its result would."""

import itertools
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from cosim.baselines import BASELINES
from cosim.experiments.policies import PRETRAINED, find_policy
from cosim.experiments.sweeps.bundles import Files, pack
from cosim.experiments.sweeps.cells import Job
from cosim.experiments.sweeps.spec import Contender, SweepSpec
from cosim.experiments.training_traffic import traffic_fingerprint
from cosim.mobility.choices import complete
from cosim.scenario import Scenario, builtin_names, load_scenario
from cosim.scenario.loading import Settings, flatten, map_files, nest, without_folders
from cosim.support.errors import InputError, suggest
from cosim.support.files import fingerprint, release

MAX_CELLS = 100_000


class Cell(NamedTuple):
    settings: Settings  # the crossed ones
    label: str
    seed: int | None  # None for a policy that is not trained
    key: str
    job: Job
    files: list[Files]


def plan_cells(spec: SweepSpec, folder: Path, allow_code: bool) -> Iterator[Cell]:
    """Everything is checked here, so that a typo does not surface after hours."""
    each_point = len(spec.agents) * len(spec.seeds) + len(spec.policies)
    if math.prod(map(len, spec.settings.values())) * each_point > MAX_CELLS:
        raise InputError(f"The sweep has more than the limit of {MAX_CELLS:,} cells.")

    def load(name: str, changes: Settings) -> Scenario:
        source = name if name in builtin_names() else folder / name
        anchored = map_files(nest(changes), lambda path: folder.absolute() / path)
        return complete(load_scenario(source, anchored, allow_code=allow_code))

    others = {name: load(name, {}) for name in spec.also_evaluate_on}

    def cell(point: Settings, label: str, contender: Contender | None, seed: int | None) -> Cell:
        changes = flatten(nest(spec.set)) | flatten(nest(point))
        changes |= flatten(nest(contender.set)) if contender else {}
        tuning = {key: changes.pop(key) for key in list(changes) if key.startswith("agent.")}
        scenarios = {spec.scenario: load(spec.scenario, changes)}
        scenarios |= {name: each for name, each in others.items() if name != spec.scenario}
        training: dict[str, Any] | None = None
        if contender:
            from cosim.experiments.hyperparameters import choose_hyperparameters

            tuning = ({"agent.steps": spec.steps} if spec.steps else {}) | tuning
            trained_on = scenarios[spec.scenario]
            live = bool(trained_on.models.on_slot)
            training = {"preset": contender.preset, "seed": seed, "live": live, "overrides": tuning}
            chosen = choose_hyperparameters(
                contender.agent, contender.preset, trained_on, live, tuning
            )
            identity: object = [contender.agent, contender.preset, chosen.model_dump(), seed]
        elif label in (*BASELINES, PRETRAINED):
            identity = [find_policy(label, each).name for each in scenarios.values()]
        else:
            raise InputError(
                f"There is no policy '{label}'. {suggest(label, [*BASELINES, PRETRAINED])}"
            )

        bundles = {name: pack(scenario) for name, scenario in scenarios.items()}
        job = Job(
            {name: bundle.settings for name, bundle in bundles.items()},
            contender.agent if contender else label,
            training,
            spec.episodes,
            spec.evaluation_seed,
        )
        described = {
            name: [without_folders(each.model_dump(mode="json")), traffic_fingerprint(each)]
            for name, each in scenarios.items()
        }
        key = fingerprint(described, identity, spec.episodes, spec.evaluation_seed, release())
        return Cell(point, label, seed, key, job, [bundle.files for bundle in bundles.values()])

    for values in itertools.product(*spec.settings.values()):
        point = dict(zip(spec.settings, values, strict=True))
        for (label, contender), seed in itertools.product(spec.agents.items(), spec.seeds):
            yield cell(point, label, contender, seed)
        for policy in dict.fromkeys(spec.policies):
            yield cell(point, policy, None, None)
