"""From whatever names a policy to a function that acts."""

import contextlib
import functools
import json
import logging
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np

from cosim.baselines import Policy, baselines_of, find_baseline, names_baseline
from cosim.engine.actions import LAND, choose_terms
from cosim.engine.simulation import Simulation
from cosim.experiments.evaluation.conditions import conditions_among, note_on_conditions
from cosim.experiments.evaluation.stored_actions import stored_actions, stored_terms
from cosim.experiments.training.checkpoints import CheckpointHeader, read_checkpoint
from cosim.experiments.training.run_folder import BEST_CHECKPOINT, OWN_POLICY, read_own_policy
from cosim.mobility.resolved import ResolvedScenario
from cosim.scenario import Scenario, builtin_names
from cosim.scenario.loading import BUILTIN_FOLDER
from cosim.scenario.parts import MISSIONS
from cosim.support.code import check_trusted, code_name, is_code_name, load_code
from cosim.support.errors import InputError, suggest
from cosim.support.files import read_json
from cosim.support.jit import Singles
from cosim_agents import Policy as TrainedPolicy


class Predictor(Protocol):
    """A Stable-Baselines3 model."""

    def predict(self, observation: Any, *, deterministic: bool) -> tuple[Any, Any]:
        """Return the action for an observation, and the model's recurrent state."""


type PolicyLike = str | os.PathLike[str] | Callable[[Any], Any] | Predictor

PRETRAINED = "pretrained"


class FoundPolicy(NamedTuple):
    """A policy of any kind. What it builds takes flat observations and gives continuous actions."""

    name: str
    build: Callable[..., Policy]  # from a simulation and the parameters
    parameters: dict[str, Any] = {}  # of a script
    candidates: dict[str, list[Any]] = {}  # the values to try for those that were not stated
    actions: tuple[str, ...] = ()  # the optional action terms that it uses
    cost: float = 1  # of a slot, against a simple script's
    header: CheckpointHeader | None = None  # of a trained policy
    seeds: Sequence[int] = ()  # of a stored flight
    takes_batches: bool = True
    version: int | None = None  # the format version of a user's run folder, checkpoint or flight

    def make(self, simulation: Simulation) -> Policy:
        """The function that acts in this simulation."""
        return self.build(simulation, **self.parameters)

    def fitted(self, scenario: ResolvedScenario) -> ResolvedScenario:
        """The scenario with the observation and the action terms that this policy needs."""
        if self.header and self.header.action_names != scenario.action_names:
            scenario = scenario.varied({"action": self.header.action})
        elif missing := [name for name in self.actions if name not in scenario.action_names]:
            scenario = scenario.varied({"action": [*scenario.action_names, *missing]})
        if not self.header or "observation" in scenario.given:
            return scenario
        mission, preset = scenario.mission_type, self.header.observation
        terms = self.header.observed_terms(mission)
        fits = list(mission.observation_terms(preset, scenario)) == terms
        return scenario.varied({"observation": preset if fits else terms})

    def notes(self, scenario: Scenario) -> list[str]:
        """What a user should know before flying it in this scenario."""
        then = self.header and {"physics": self.header.physics, **(self.header.conditions or {})}
        notes = note_on_conditions(then or {}, scenario)
        terms = choose_terms(scenario.action_names, scenario.mission_type.actions)
        in_use = [term.name for term in terms]
        if missing := [name for name in self.actions if name not in in_use]:
            wanted = json.dumps([*scenario.action_names, *missing])
            notes += [f"{self.name} cannot use {', '.join(missing)} here. Set action to {wanted}."]
        return notes


class SharedPolicy:
    """One trained policy that flies every UAV, whatever the fleet that it was trained with.

    It takes the `columns` of its own terms from each UAV's features, and ignores any others.
    """

    def __init__(self, policy: TrainedPolicy, simulation: Simulation, columns: list[int]) -> None:
        self._policy, self._features = policy, len(simulation.observation_layout.low)
        self._choices = simulation.action_layout.joint_choices() if policy.choices else None
        is_start = columns == list(range(len(columns)))
        self._columns = slice(len(columns)) if is_start else np.array(columns)

    def __call__(self, observations: Singles) -> Singles:
        actions = self._policy(self._each_uav(observations))
        actions = actions if self._choices is None else self._choices[actions].astype(np.float32)
        return actions.reshape(*np.shape(observations)[:-1], -1)

    def objective_weights(self, observations: Singles) -> Singles | None:
        """WeightNet's weights for each UAV, or None for an agent without it."""
        return self._policy.objective_weights(self._each_uav(observations))

    def _each_uav(self, observations: Singles) -> Singles:
        return np.reshape(observations, (-1, self._features))[:, self._columns]


def make_policy(policy: PolicyLike, env: Any, allow_code: bool = False) -> Callable[[Any], Any]:
    """A function from the observations of `env` to its actions.

    Args:
        policy: Anything that `run` takes.
        env: A single or a vector Gymnasium environment of cosim.
        allow_code: Whether a run folder from elsewhere may run the code that it holds.
    """
    simulation = env.unwrapped.simulation
    found = find_policy(policy, simulation.scenario, allow_code)
    for note in found.notes(simulation.scenario):
        logging.getLogger("cosim").warning(note)
    act, uavs = found.make(simulation), simulation.scenario.uav.count
    observations, actions = simulation.observation_layout, simulation.action_layout
    if observations.is_flat and actions.is_box:
        return act
    return lambda seen: actions.decode(act(observations.flatten(seen, uavs)), uavs)


def find_policy(policy: PolicyLike, scenario: Scenario, allow_code: bool = False) -> FoundPolicy:
    """Look up a policy given as a name, a path or an object, without starting a simulation.

    This is quick, so that a wrong name is refused before anything slow begins.
    """
    if not isinstance(policy, str | os.PathLike):
        return own_policy(code_name(policy).rpartition(":")[2], policy)
    name, mission = os.fspath(policy), scenario.mission_type
    if isinstance(policy, str) and names_baseline(policy, mission):
        return FoundPolicy(name, *find_baseline(policy, scenario))
    if policy == PRETRAINED:
        return _trained(name, _pretrained_path(scenario), scenario, allow_code)._replace(
            version=None
        )
    path = Path(name).expanduser()
    if (path / "actions.parquet").exists():
        from cosim.viz.scene import open_flight

        flight = open_flight(path)
        build, terms = functools.partial(stored_actions, flight), stored_terms(flight, mission)
        seeds, version = flight.summary["seeds"], flight.summary["version"]
        return FoundPolicy(name, build, actions=terms, seeds=seeds, version=version)
    if (path / OWN_POLICY).exists():
        header, own = read_own_policy(path, allow_code)
        _check_fit(path, header, scenario)
        return own_policy(name, own)._replace(header=header, version=header.version)
    if is_code_name(name) and not path.exists():
        return own_policy(name, load_code(name))
    if path.exists() or path.name != name or (path.suffix and ":" not in name):
        checkpoint = path / BEST_CHECKPOINT if path.is_dir() else path
        return _trained(name, checkpoint, scenario, allow_code)
    names = [*baselines_of(mission), PRETRAINED]
    for other in (each for each in MISSIONS.built_in if names_baseline(name, MISSIONS.find(each))):
        raise InputError(
            f"The policy '{name}' is for the {other} mission. "
            f"For {mission.name}, choose from: {', '.join(names)}."
        )
    raise InputError(f"There is no policy or run folder '{name}'. {suggest(name, names)}")


def own_policy(name: str, policy: Any) -> FoundPolicy:
    """A user's function or Stable-Baselines3 model, which sees the environment's own spaces."""
    is_model = hasattr(policy, "predict")
    if not (is_model or callable(policy)):
        raise InputError(
            f"The policy {name} should be a function from an observation to an action."
        )
    takes_batches = is_model or bool(getattr(policy, "batched", False))
    decide = (lambda seen: policy.predict(seen, deterministic=True)[0]) if is_model else policy

    def build(simulation: Simulation) -> Policy:
        observations, actions = simulation.observation_layout, simulation.action_layout
        uavs = simulation.scenario.uav.count

        def act(flat: Singles) -> Any:
            if takes_batches or flat.ndim == 1:
                return actions.encode(decide(observations.show(flat, uavs)), flat.shape[:-1], uavs)
            return np.array(list(map(act, flat)))

        return act

    return FoundPolicy(name, build, takes_batches=takes_batches)


def _pretrained_path(scenario: Scenario) -> Path:
    """The built-in scenario's own policy if it has one that fits, else the most general."""
    wanted = scenario.mission, scenario.physics, scenario.observation == "fleet"
    if scenario.pretrained not in (None, *builtin_names()):
        hint = suggest(scenario.pretrained or "", builtin_names())
        raise InputError(f"pretrained: there is no built-in '{scenario.pretrained}'. {hint}")
    for builtin in filter(None, [scenario.pretrained, scenario.mission_type.pretrained]):
        for path in sorted((BUILTIN_FOLDER / builtin).glob("*.safetensors")):
            header = read_checkpoint(path).header
            if (header.mission, header.physics, header.observation == "fleet") == wanted:
                return path
    raise InputError(
        f"No policy is shipped for {'a fleet in ' * wanted[2]}the {scenario.mission} mission with "
        f"physics: {scenario.physics}. Train one."
    )


def _check_fit(path: Path, header: CheckpointHeader, scenario: Scenario) -> None:
    """Its mission's optional action terms are the policy's own affair."""
    optional = {term.name for term in (*scenario.mission_type.actions, LAND)}
    then, now = (set(each.action_names) - optional for each in (header, scenario))
    for key, fits in [("mission", header.mission == scenario.mission), ("action", then == now)]:
        if not fits:
            raise _misfit(path, header, scenario, key)


def _misfit(path: Path, header: CheckpointHeader, scenario: Scenario, key: str) -> InputError:
    then, now = (
        value if isinstance(value, str) else f"[{','.join(value)}]"
        for value in (getattr(header, key), getattr(scenario, key))
    )
    is_own = key == "mission" and then not in MISSIONS.names()
    return InputError(
        f"{path} was trained with {key} '{then}', and this scenario has '{now}'. "
        f"Pass --set {key}={'module:Class' if is_own else then}, or train again."
    )


def _trained(name: str, path: Path, scenario: Scenario, allow_code: bool) -> FoundPolicy:
    header, policy = read_checkpoint(path)
    if policy.network:
        check_trusted(policy.network, path, allow_code)
        load_code(policy.network)

    def make(simulation: Simulation) -> Policy:
        flown, layout = simulation.scenario, simulation.observation_layout
        actions = simulation.action_layout
        size = len(actions.joint_choices()) if policy.choices else actions.width
        if (policy.choices or policy.action_size) != size:
            if header.action_names == flown.action_names:
                raise InputError(
                    f"{path} gives {policy.action_size} numbers, and this scenario takes {size}: "
                    "an action for each node fits only one number of nodes."
                )
            raise _misfit(path, header, flown, "action")
        terms = header.observed_terms(flown.mission_type)
        if missing := [term for term in terms if term not in layout.columns]:
            if header.observation != flown.observation:
                raise _misfit(path, header, flown, "observation")
            raise InputError(
                f"{path} observes {', '.join(missing)}, which this scenario lacks. "
                f"Pass --set observation=[{','.join(terms)}]."
            )
        columns = [column for term in terms for column in layout.columns[term]]
        if policy.observation_size != len(columns):
            raise InputError(
                f"{path} takes {policy.observation_size} features, and this scenario has "
                f"{len(columns)}: an observation that lists the nodes fits only one number of them."
            )
        return SharedPolicy(policy, simulation, columns)

    _check_fit(path, header, scenario)
    if header.conditions is None:
        with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
            stored = read_json(path.with_name("settings.json"))
            header.conditions = conditions_among(stored["scenario"], scenario.mission_type)
    return FoundPolicy(name, make, header=header, version=header.version)
