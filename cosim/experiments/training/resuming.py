"""Going on with a run: what it keeps from its start, and what may not change."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from cosim.experiments.training.run_folder import RunFolder
from cosim.mobility.resolved import ResolvedScenario
from cosim.mobility.resolving import resolve
from cosim.scenario import Scenario
from cosim.scenario.loading import with_changes
from cosim.scenario.nesting import (
    FILE_SETTINGS,
    code_among,
    flatten,
)
from cosim.scenario.relevance import refuse
from cosim.support.errors import InputError


def with_earlier(changes: dict[str, Any], earlier: Mapping[str, Any]) -> dict[str, Any]:
    """Code is never taken from a file, so a resumed run has to name its own again."""
    for key, code in code_among(earlier).items():
        if key not in changes:
            raise InputError(
                f"This run was started with {key} {code}. Pass --set {key}={code} again."
            )
    return {**earlier, **changes}


def resolve_as_earlier(stated: Scenario, earlier: Mapping[str, Any]) -> ResolvedScenario:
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


def check_unchanged(
    earlier: Mapping[str, Any], described: Mapping[str, Any], idle: Iterable[str], folder: RunFolder
) -> None:
    """Refuse to resume a run with other settings, apart from its steps and the `idle` ones."""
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
