"""The base class of all algorithms, their common settings, and the data that they receive."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, NamedTuple

import numpy as np
from gymnasium.spaces import Box
from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, PositiveFloat, PositiveInt

from cosim_agents.arrays import Array, Arrays
from cosim_agents.autograd_networks import AutogradNetwork, DeviceMlp, OwnNetwork
from cosim_agents.draws import Draws
from cosim_agents.networks import Initialisation, Mlp

type Network = Mlp | AutogradNetwork
Share = Annotated[float, Field(ge=0, le=1)]
Rate = Annotated[float, Field(gt=0, le=1)]
LayerSizes = tuple[Annotated[int, Field(ge=1, le=16_384)], ...]


class Settings(BaseModel):
    """Hyperparameters that all algorithms have."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True
    )

    steps: PositiveInt = 6_000_000
    """Total number of training transitions, summed over all environments."""
    envs: Annotated[int, Field(ge=1, le=65_536)] = 64
    """Number of parallel environments."""
    evaluate_every: PositiveInt = 128_000
    """Transitions between evaluations. The policy with the best evaluation score is kept."""
    hidden: LayerSizes = (64, 64)
    """Sizes of the hidden layers of the actor and the critic."""
    network: str | None = None
    """Your own torch network, as module:Class. It is constructed as Class(inputs, outputs)."""
    initialisation: Initialisation = "uniform"
    """Distribution of the initial weights. Both are scaled by 1 / sqrt(layer inputs)."""
    learning_rate: PositiveFloat = 2e-3
    """Adam's learning rate. The DDPG family uses it for the critic only."""
    discount: Share = 0.95
    """Discount factor gamma."""
    batch_size: PositiveInt = 128
    """Minibatch size: transitions in one gradient step."""
    penalty_knee: NonNegativeFloat | None = 1
    """Training compresses rewards below minus this value logarithmically. null turns it off."""
    averaging_rate: Rate = 0.002
    """Per-update rate of the actor's moving average, which is the saved policy. 1: no average."""


class OffPolicySettings(Settings):
    """Hyperparameters of the algorithms that learn from a replay buffer."""

    buffer_size: PositiveInt = 300_000
    """Capacity of the replay buffer, in transitions."""
    random_steps: Annotated[int, Field(ge=0)] = 1_000
    """Warm-up: transitions with uniformly random actions before the first update."""
    steps_per_update: PositiveFloat = 64
    """Transitions collected per gradient update (the inverse of the update-to-data ratio)."""
    return_steps: Annotated[int, Field(ge=1, le=100)] = 2
    """The n of the n-step return in the critic's target."""
    target_rate: Rate = 0.01
    """Soft update rate tau of the target networks."""


@dataclass(frozen=True)
class Task:
    """The sizes of a learning problem: observation, action, reward vector and team."""

    observation_size: int
    action_size: int
    objectives: int
    reward_size: int  # the objectives, then any auxiliary terms
    team_size: int = 1  # this many consecutive environments form one team
    choices: int = 0  # of a `Discrete` action, whose one component is then the choice's index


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
    is_real: Array  # False for the step in which an environment only resets


class Agent[SettingsType: Settings](ABC):
    """Base class of the learning algorithms.

    What comes from or goes to the environments has them as its first axis. Within an update, the
    batch is the last axis.
    """

    settings_type: ClassVar[type[Settings]]
    paper_preset: ClassVar[dict[str, Any]]
    is_multi_objective: ClassVar[bool] = False
    action_spaces: ClassVar[tuple[type, ...]] = (Box,)

    actor: Network
    averaged_actor: Network

    def __init__(self, task: Task, settings: SettingsType, seed: int, device: str) -> None:
        self.task, self.settings, self.device = task, settings, device
        self.draws = Draws(seed)
        self.updates = np.zeros((), np.int64)
        self.critic_loss = np.zeros((), np.float32)

    @abstractmethod
    def explore(self, observations: Array, steps_done: int) -> Array:
        """Return exploratory actions [env, action] in [-1, 1] for observations [env, feature]."""

    @abstractmethod
    def learn(self, step: Step, steps_done: int) -> None:
        """Store one step of all environments, and run the gradient updates that are due."""

    def score(self, returns: Array) -> float:
        """Return the score that ranks policies, from the return of each reward term [term]."""
        return float(returns.sum())

    def diagnostics(self) -> dict[str, float]:
        """Return the latest training statistics, by name, for the training history."""
        return {"critic_loss": self.critic_loss.item()}

    def export(self) -> Arrays:
        """Return the parameters of the averaged actor, in the layout of `Policy`."""
        return self.averaged_actor.export("actor")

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

    def network(
        self, inputs: int, outputs: int, members: int = 1, hidden: LayerSizes | None = None
    ) -> Network:
        """Build a new network with `members` independent copies, such as twin critics.

        It is the user's own class if the settings name one and `hidden` is not given.
        """
        settings = self.settings
        if settings.network and hidden is None:
            seed = int(self.draws.integers(2**62, 1)[0])
            return OwnNetwork(settings.network, inputs, outputs, members, seed, self.device)
        sizes = [inputs, *(settings.hidden if hidden is None else hidden), outputs]
        network = Mlp(sizes, members).initialise(settings.initialisation, self.draws.generator)
        return network if self.device == "cpu" else DeviceMlp(network, self.device)

    def finish_update(self) -> None:
        """Count one update, and move the averaged actor toward the actor."""
        self.updates += 1
        # The rate starts high, so that the average soon forgets the random initial actor.
        rate = max(self.settings.averaging_rate, 10 / (9 + int(self.updates)))
        self.averaged_actor.follow(self.actor, rate)

    def shape_rewards(self, rewards: Array) -> Array:
        """Turn rewards [env, term] into training rewards, with large penalties compressed.

        The result is [env, term] for a multi-objective agent. Otherwise it is the sum, [env, 1].
        """
        if not self.is_multi_objective:
            rewards = rewards.sum(axis=1, keepdims=True)
        if (knee := self.settings.penalty_knee) is not None:
            rewards = np.maximum(rewards, -knee) - np.log1p(np.maximum(-rewards - knee, 0))
        return rewards

    def critic_backward(self, critic: Network, errors: Array) -> None:
        """Backpropagate each output's mean squared error, from errors [member, output, batch]."""
        self.critic_loss[()] = np.vdot(errors, errors) / errors.size
        critic.backward(errors * (2 / errors.shape[-1]))
