"""From whatever names a policy to a function that acts."""

import functools
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np

from cosim.baselines import BASELINES, Policy, baseline_names, find_baseline
from cosim.engine.simulation import Simulation
from cosim.experiments.checkpoints import read_checkpoint
from cosim.scenario import Scenario
from cosim.scenario.loading import BUILTIN_FOLDER
from cosim.support.code import code_name, is_code_name, load_code
from cosim.support.errors import InputError, suggest
from cosim.support.jit import Singles
from cosim_agents import Policy as TrainedPolicy


class Predictor(Protocol):
    """A Stable-Baselines3 model."""

    def predict(self, observation: Any, *, deterministic: bool) -> tuple[Any, Any]: ...


PolicyLike: TypeAlias = str | os.PathLike[str] | Policy | Predictor

PRETRAINED = "pretrained"
BEST_CHECKPOINT = "best.safetensors"
_PRETRAINED_ELSEWHERE = {"aoi": "city", "wireless-power": "iot-field"}


class FoundPolicy(NamedTuple):
    name: str
    make: Callable[[Simulation], Policy]
    observation: str | None = None  # the type that it was trained with
    trace: str | None = None  # the fingerprint of the trace that it was trained on
    split: str | None = None  # and of how that was cut
    seeds: range = range(0)  # of a stored flight
    takes_batches: bool = True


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
    return find_policy(policy, simulation.scenario).make(simulation)


def find_policy(policy: PolicyLike, scenario: Scenario) -> FoundPolicy:
    """Quick, so that a wrong name is refused before anything slow begins."""
    if not isinstance(policy, str | os.PathLike):
        return _own(code_name(policy).rpartition(":")[2], policy)
    name = os.fspath(policy)
    if policy in BASELINES:
        return FoundPolicy(name, find_baseline(name, scenario.mission).make)
    if policy == PRETRAINED:
        return _trained(name, _pretrained_path(scenario), scenario)
    path = Path(name).expanduser()
    if (path / "actions.parquet").exists():
        from cosim.experiments.stored_pilot import stored_pilot
        from cosim.formats.flight import Flight

        seeds = Flight(path).summary["seeds"]
        return FoundPolicy(
            name, functools.partial(stored_pilot, path), seeds=range(seeds[0], seeds[-1] + 1)
        )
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
    return FoundPolicy(name, make, header.observation, header.trace, header.split)
