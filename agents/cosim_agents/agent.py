"""The base class of all algorithms, and the data that they receive."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np
from gymnasium.spaces import Box

from cosim_agents.arrays import Array, Arrays
from cosim_agents.draws import Draws
from cosim_agents.policy import Policy
from cosim_agents.settings import Settings


@dataclass(frozen=True)
class Task:
    """The sizes of a learning problem: observation, action, reward vector and team."""

    observation_size: int
    action_size: int
    objectives: int
    reward_size: int  # the objectives, then any auxiliary terms
    team_size: int = 1  # this many consecutive environments form one team
    choices: int = 0  # of a `Discrete` action, whose one component is then the choice's index
    tables: Sequence[Sequence[int]] = ()  # for each term of the observation: its tables' sizes
    usual_action: Sequence[float] = ()  # each component's value where nobody decides it

    def term_weights(self, of_objectives: Sequence[float]) -> Array:
        """Return a weight for each reward term [term]: these, then 1 for each auxiliary term."""
        if len(of_objectives) != self.objectives:
            weights, count = list(of_objectives), self.objectives
            raise ValueError(f"weights {weights} do not fit this task's {count} objectives.")
        return np.array([*of_objectives, *[1] * (self.reward_size - self.objectives)], np.float32)


class Step(NamedTuple):
    """One step of all environments. Each array has the environment as its first axis.

    Observations [env, feature] and actions [env, action] are scaled to [-1, 1] where their space
    has bounds. A discrete action is its index.
    """

    observations: Array
    actions: Array
    rewards: Array  # [env, term]
    next_observations: Array
    terminated: Array
    ended: Array  # terminated or truncated
    is_real: Array  # False for the step in which an environment only resets, or is idle


class Agent[SettingsType: Settings](ABC):
    """Base class of the learning algorithms.

    What comes from or goes to the environments has them as its first axis. Within an update, the
    batch is the last axis.
    """

    settings_type: ClassVar[type[Settings]]
    paper_preset: ClassVar[dict[str, Any]] = {}
    fine_tuning_preset: ClassVar[dict[str, Any]] = {}
    observation: ClassVar[str | None] = None  # the kind that it needs, if it takes only one
    episode_repeats: ClassVar[int] = 1  # how often in a row it flies the same episodes
    is_multi_objective: ClassVar[bool] = False
    action_spaces: ClassVar[tuple[type, ...]] = (Box,)

    actor: Any
    averaged_actor: Any

    def __init__(self, task: Task, settings: SettingsType, seed: int, device: str) -> None:
        self.task, self.settings, self.device = task, settings, device
        self.draws = Draws(seed)
        self.updates = np.zeros((), np.int64)

    @abstractmethod
    def explore(self, observations: Array, steps_done: int) -> Array:
        """Return exploratory actions [env, action] in [-1, 1] for observations [env, feature]."""

    @abstractmethod
    def learn(self, step: Step, steps_done: int) -> None:
        """Store one step of all environments, and run the gradient updates that are due."""

    def begin_round(self, teams: Array) -> None:  # noqa: B027
        """Note that all episodes begin together. `teams` [env] has each one's team, or -1."""

    def for_selection(self, policy: Policy, envs: int) -> Policy:
        """Return the policy as this many selection episodes are to fly it."""
        return policy

    def score(self, returns: Array) -> float:
        """Return the score that ranks policies, from the return of each reward term [env, term]."""
        return float(returns.mean(axis=0).sum())

    def diagnostics(self) -> dict[str, float]:
        """Return the latest training statistics, by name, for the training history."""
        return {}

    def take_over(self, policy: Policy, state: Arrays) -> None:
        """Start from a trained policy, and from any other networks in its run's `state`."""
        for name, value in self._state_parts().items():
            if name.endswith("actor"):
                value.take_over("actor", policy.arrays)
            elif (key := f"{name}.values") in state:
                value.restore({"values": state[key]})

    def export(self) -> Arrays:
        """Return the parameters of the averaged actor, in the layout of `Policy`."""
        return dict(self.averaged_actor.export("actor"))

    def _state_parts(self) -> dict[str, Any]:
        return {
            name: value
            for name, value in vars(self).items()
            if (isinstance(value, np.ndarray) or hasattr(value, "restore")) and name[0] != "_"
        }

    def state(self) -> Arrays:
        """Return all training state by name, except the random number generator.

        That is each public attribute that is an array, or has `state` and `restore` itself.
        """
        found = {}
        for name, value in self._state_parts().items():
            if isinstance(value, np.ndarray):
                found[name] = value
            else:
                found |= {f"{name}.{part}": array for part, array in value.state().items()}
        return found

    def restore(self, arrays: Arrays) -> None:
        """Load the training state from arrays named as in `state`."""
        for name, value in self._state_parts().items():
            if isinstance(value, np.ndarray):
                value[...] = arrays[name]
            else:
                value.restore({part: arrays[f"{name}.{part}"] for part in value.state()})

    def finish_update(self) -> None:
        """Count one update, and move the averaged actor toward the actor."""
        self.updates += 1
        # The rate starts high, so that the average soon forgets the random initial actor.
        rate = max(self.settings.averaging_rate, 10 / (9 + int(self.updates)))
        self.averaged_actor.follow(self.actor, rate)
