"""From whatever names a policy to a function that acts."""

import contextlib
import functools
import logging
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np

from cosim.baselines import Policy, baseline_names, find_baseline, names_baseline
from cosim.engine.simulation import Simulation
from cosim.experiments.evaluation.conditions import conditions_among, note_on_conditions
from cosim.experiments.training.checkpoints import CheckpointHeader, read_checkpoint
from cosim.experiments.training.run_folder import BEST_CHECKPOINT
from cosim.scenario import Scenario, builtin_names
from cosim.scenario.loading import BUILTIN_FOLDER
from cosim.support.code import code_name, is_code_name, load_code
from cosim.support.errors import InputError, suggest
from cosim.support.files import read_json
from cosim.support.jit import Singles
from cosim_agents import Policy as TrainedPolicy


class Predictor(Protocol):
    """A Stable-Baselines3 model."""

    def predict(self, observation: Any, *, deterministic: bool) -> tuple[Any, Any]: ...


PolicyLike: TypeAlias = str | os.PathLike[str] | Policy | Predictor

PRETRAINED = "pretrained"
_PRETRAINED_ELSEWHERE = {"aoi": "city", "wireless-power": "iot-field"}


class FoundPolicy(NamedTuple):
    name: str
    build: Callable[..., Policy]  # from a simulation and the parameters
    parameters: dict[str, float] = {}  # of a script
    candidates: dict[str, list[float]] = {}  # the values to try for those that were not stated
    header: CheckpointHeader | None = None  # of a trained policy
    seeds: Sequence[int] = ()  # of a stored flight
    takes_batches: bool = True

    def make(self, simulation: Simulation) -> Policy:
        return self.build(simulation, **self.parameters)

    def notes(self, scenario: Scenario) -> list[str]:
        """What a user should know before flying it in this scenario."""
        trained_in = self.header and self.header.conditions
        return note_on_conditions(trained_in or {}, scenario)


class SharedPolicy:
    """One trained policy that flies every UAV, whatever the fleet that it was trained with.

    The rich observation is the start of the fleet's, so a policy that was trained alone takes that.
    """

    def __init__(self, policy: TrainedPolicy, features: int) -> None:
        self._policy, self._features = policy, features

    def __call__(self, observations: Singles) -> Singles:
        actions = self._policy(self._each_uav(observations))
        return actions.reshape(*np.shape(observations)[:-1], -1)

    def objective_weights(self, observations: Singles) -> Singles | None:
        """WeightNet's weights for each UAV, or None for an agent without it."""
        return self._policy.objective_weights(self._each_uav(observations))

    def _each_uav(self, observations: Singles) -> Singles:
        return np.reshape(observations, (-1, self._features))[:, : self._policy.observation_size]


def make_policy(policy: PolicyLike, env: Any) -> Policy:
    """A function from observations to actions for `env`, a single or a vector environment."""
    simulation = env.unwrapped.simulation
    found = find_policy(policy, simulation.scenario)
    for note in found.notes(simulation.scenario):
        logging.getLogger("cosim").warning(note)
    return found.make(simulation)


def find_policy(policy: PolicyLike, scenario: Scenario) -> FoundPolicy:
    """Quick, so that a wrong name is refused before anything slow begins."""
    if not isinstance(policy, str | os.PathLike):
        return _own(code_name(policy).rpartition(":")[2], policy)
    name = os.fspath(policy)
    if isinstance(policy, str) and names_baseline(policy):
        return FoundPolicy(name, *find_baseline(policy, scenario))
    if policy == PRETRAINED:
        return _trained(name, _pretrained_path(scenario), scenario)
    path = Path(name).expanduser()
    if (path / "actions.parquet").exists():
        from cosim.experiments.evaluation.stored_actions import stored_actions
        from cosim.formats.flight import Flight

        seeds = Flight(path).summary["seeds"]
        return FoundPolicy(name, functools.partial(stored_actions, path), seeds=seeds)
    if is_code_name(name) and not path.exists():
        return _own(name, load_code(name))
    if path.exists() or path.name != name or path.suffix:
        return _trained(name, path / BEST_CHECKPOINT if path.is_dir() else path, scenario)
    names = [*baseline_names(scenario.mission), PRETRAINED]
    raise InputError(f"There is no policy or run folder '{name}'. {suggest(name, names)}")


def _own(name: str, policy: Any) -> FoundPolicy:
    if hasattr(policy, "predict"):
        return FoundPolicy(name, lambda _: lambda seen: policy.predict(seen, deterministic=True)[0])
    if not callable(policy):
        raise InputError(
            f"The policy {name} should be a function from an observation to an action."
        )
    if getattr(policy, "batched", False):
        return FoundPolicy(name, lambda _: policy)

    def one_by_one(seen: Any) -> Any:
        return policy(seen) if seen.ndim == 1 else np.array([policy(row) for row in seen])

    return FoundPolicy(name, lambda _: one_by_one, takes_batches=False)


def _pretrained_path(scenario: Scenario) -> Path:
    """The built-in scenario's own policy if it has one for this mission, else the most general."""
    name = "pretrained-fleet" if scenario.observation == "fleet" else "pretrained"
    if scenario.pretrained not in (None, *builtin_names()):
        hint = suggest(scenario.pretrained or "", builtin_names())
        raise InputError(f"pretrained: there is no built-in '{scenario.pretrained}'. {hint}")
    for builtin in filter(None, [scenario.pretrained, _PRETRAINED_ELSEWHERE[scenario.mission]]):
        path = BUILTIN_FOLDER / builtin / f"{name}.safetensors"
        if path.exists() and read_checkpoint(path).header.mission == scenario.mission:
            break
    return path


def _trained(name: str, path: Path, scenario: Scenario) -> FoundPolicy:
    header, policy = read_checkpoint(path)

    def check_fit(scenario: Scenario, *keys: str) -> None:
        for key in keys:
            if (then := getattr(header, key)) != (now := getattr(scenario, key)):
                raise InputError(
                    f"{path} was trained with {key} '{then}', and this scenario has '{now}'. "
                    f"Pass --set {key}={then}, or train again."
                )

    def make(simulation: Simulation) -> Policy:
        features = simulation.mission.observer.observations.shape[2]
        if (header.observation, simulation.scenario.observation) == ("rich", "fleet"):
            return SharedPolicy(policy, features)
        check_fit(simulation.scenario, "observation")
        if policy.observation_size != features:
            raise InputError(
                f"{path} takes {policy.observation_size} features, and this scenario has "
                f"{features}: with observation 'paper', a policy fits one number of nodes only."
            )
        return SharedPolicy(policy, features)

    check_fit(scenario, "mission", "action")
    if header.conditions is None:
        with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
            stored = read_json(path.with_name("settings.json"))
            header.conditions = conditions_among(stored["scenario"])
    return FoundPolicy(name, make, header=header)
