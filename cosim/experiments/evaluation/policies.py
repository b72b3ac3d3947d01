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
from cosim.engine.actions import choose_terms
from cosim.engine.simulation import Simulation
from cosim.experiments.evaluation.conditions import conditions_among, note_on_conditions
from cosim.experiments.evaluation.preferences import read_preference, spell_front, split_preference
from cosim.experiments.evaluation.stored_actions import stored_actions, stored_terms
from cosim.experiments.evaluation.trained import PRETRAINED, check_fit, find_checkpoint, fly_with
from cosim.experiments.training.checkpoints import Checkpoint, CheckpointHeader
from cosim.experiments.training.run_folder import OWN_POLICY, read_own_policy
from cosim.mobility.resolved import ResolvedScenario
from cosim.scenario import Scenario
from cosim.scenario.parts import MISSIONS
from cosim.support.code import code_name, is_code_name, load_code
from cosim.support.errors import InputError, suggest
from cosim.support.files import read_json
from cosim.support.jit import Singles


class Predictor(Protocol):
    """A Stable-Baselines3 model."""

    def predict(self, observation: Any, *, deterministic: bool) -> tuple[Any, Any]:
        """Return the action for an observation, and the model's recurrent state."""


type PolicyLike = str | os.PathLike[str] | Callable[[Any], Any] | Predictor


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
    front: Sequence[str] = ()  # of a conditioned policy without a preference: its names with each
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
        return _trained(name, scenario, allow_code)._replace(version=None)
    path = Path(name).expanduser()
    if (path / "actions.parquet").exists():
        from cosim.viz.scene import open_flight

        flight = open_flight(path)
        build, terms = functools.partial(stored_actions, flight), stored_terms(flight, mission)
        seeds, version = flight.summary["seeds"], flight.summary["version"]
        return FoundPolicy(name, build, actions=terms, seeds=seeds, version=version)
    if (path / OWN_POLICY).exists():
        header, own = read_own_policy(path, allow_code)
        check_fit(path, header, scenario)
        return own_policy(name, own)._replace(header=header, version=header.version)
    if is_code_name(name) and not path.exists():
        return own_policy(name, load_code(name))
    if (
        Path(split_preference(name)[0]).exists()
        or path.name != name
        or (path.suffix and ":" not in name)
    ):
        return _trained(name, scenario, allow_code)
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


def _trained(name: str, scenario: Scenario, allow_code: bool) -> FoundPolicy:
    source, preference = split_preference(name)
    (header, policy), path = find_checkpoint(source, scenario, allow_code)
    front = []
    if policy.is_conditioned:
        objectives = list(scenario.mission_type.objectives)
        if len(objectives) != (count := len(policy.arrays["preference"])):  # from models.reward
            objectives = [f"objective_{index}" for index in range(count)]
        if preference:
            policy = policy.preferring(read_preference(preference, objectives))
        else:
            front = [f"{name}:{each}" for each in spell_front(objectives)]
    elif preference:
        raise InputError(f"{path} takes no weights. Train pc-moddpg for a policy that does.")

    if header.conditions is None:
        with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
            stored = read_json(path.with_name("settings.json"))
            header.conditions = conditions_among(stored["scenario"], scenario.mission_type)
    make = functools.partial(fly_with, Checkpoint(header, policy), path)
    return FoundPolicy(name, make, header=header, version=header.version, front=front)
