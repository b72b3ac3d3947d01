"""What the training loop needs of an algorithm, and what the algorithms have in common."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Generic, NamedTuple, TypeAlias, TypeVar

import numpy as np
import torch
from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, PositiveFloat, PositiveInt
from torch import Tensor

from cosim_agents.autograd_networks import AutogradNetwork
from cosim_agents.networks import Initialisation, Mlp, Parameters
from cosim_agents.policy import Array, Arrays

Network: TypeAlias = Mlp | AutogradNetwork
Share = Annotated[float, Field(ge=0, le=1)]
LayerSizes = tuple[Annotated[int, Field(ge=1, le=16_384)], ...]


class Settings(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True
    )

    steps: PositiveInt = 6_000_000
    """Transitions to train on, over all environments."""
    envs: Annotated[int, Field(ge=1, le=65_536)] = 64
    """Environments that run side by side."""
    evaluate_every: PositiveInt = 128_000
    """Transitions between two evaluations, by which the best policy is chosen."""
    hidden: LayerSizes = (64, 64)
    """Hidden layers of the actor and of the critic."""
    network: str | None = None
    """Your own torch network, as module:Class. It is made as Class(inputs, outputs)."""
    initialisation: Initialisation = "uniform"
    """Either has a spread of one over the root of a layer's inputs."""
    learning_rate: PositiveFloat = 2e-3
    """Adam's step size."""
    discount: Share = 0.95
    """The worth of a reward one step later."""
    batch_size: PositiveInt = 128
    """Transitions in one update."""
    penalty_knee: NonNegativeFloat | None = 1
    """A penalty grows only with its log beyond this, so that rare huge ones drown nothing."""
    averaging_rate: Annotated[float, Field(gt=0, le=1)] = 0.002
    """The policy that is kept follows the actor at this rate for each update. 1 keeps the actor."""


@dataclass(frozen=True)
class Task:
    observation_size: int
    action_size: int
    objectives: int
    reward_size: int  # the objectives, then any auxiliary terms
    team_size: int = 1  # this many environments in a row are members of one team


class Step(NamedTuple):
    """One step of all environments. Observations and actions are scaled to [-1, 1]."""

    observations: Array
    actions: Array
    rewards: Array  # [env, term]
    next_observations: Array
    terminated: Array
    ended: Array  # terminated or truncated
    is_real: Array  # False for the step in which an environment only resets


SettingsType = TypeVar("SettingsType", bound=Settings)


class Agent(ABC, Generic[SettingsType]):
    """Tensors have the batch as their last axis."""

    settings_type: ClassVar[type[Settings]]
    paper_preset: ClassVar[dict[str, Any]]
    is_multi_objective: ClassVar[bool] = False

    actor: Network
    averaged_actor: Network

    def __init__(self, task: Task, settings: SettingsType, seed: int, device: torch.device) -> None:
        self.task, self.settings, self.device = task, settings, device
        self.generator = torch.Generator().manual_seed(seed)  # on the CPU, whatever the device
        self.updates = torch.zeros((), dtype=torch.int64)
        self.critic_loss = torch.zeros((), device=device)

    @abstractmethod
    def explore(self, observations: Array, steps_done: int) -> Array:
        """Actions in [-1, 1] to learn from, of shape [env, action]."""

    @abstractmethod
    def learn(self, step: Step, steps_done: int) -> None:
        """Take in one step, and update if that is due."""

    def score(self, returns: Array) -> float:
        """What this agent aims at, from the return of each reward term."""
        return float(returns.sum())

    def diagnostics(self) -> dict[str, float]:
        return {"critic_loss": self.critic_loss.item()}

    def export(self) -> Arrays:
        return self.averaged_actor.export("actor")

    def tensors(self) -> dict[str, Tensor]:
        """All that changes in training, but for the generator."""
        found = {}
        for name, value in vars(self).items():
            if isinstance(value, Tensor):
                found[name] = value
            elif isinstance(value, Parameters):
                found |= {f"{name}.{part}": tensor for part, tensor in value.tensors().items()}
        return found

    def restore(self, arrays: Arrays) -> None:
        with torch.inference_mode():
            for name, tensor in self.tensors().items():
                tensor.copy_(torch.tensor(arrays[name]))

    def network(
        self, inputs: int, outputs: int, members: int = 1, hidden: LayerSizes | None = None
    ) -> Network:
        if self.settings.network and hidden is None:
            return AutogradNetwork(
                self.settings.network, inputs, outputs, members, self.generator, self.device
            )
        sizes = [inputs, *(self.settings.hidden if hidden is None else hidden), outputs]
        return Mlp(sizes, members, self.device).initialise(
            self.settings.initialisation, self.generator
        )

    def finish_update(self) -> None:
        self.updates += 1
        # An early average is short, so that the random first actor does not linger in it.
        rate = max(self.settings.averaging_rate, 10 / (9 + int(self.updates)))
        self.averaged_actor.follow(self.actor, rate)

    def shape_rewards(self, rewards: Array) -> Array:
        """One column for a scalar learner, one for each term for a multi-objective one."""
        if not self.is_multi_objective:
            rewards = rewards.sum(axis=1, keepdims=True)
        if (knee := self.settings.penalty_knee) is not None:
            rewards = np.maximum(rewards, -knee) - np.log1p(np.maximum(-rewards - knee, 0))
        return rewards

    def critic_backward(self, critic: Network, errors: Tensor) -> None:
        """The gradient of the mean squared error of each output."""
        self.critic_loss = errors.square().mean()
        critic.backward(errors.mul_(2 / errors.shape[-1]))

    def noise(self, *shape: int) -> Tensor:
        return torch.randn(shape, generator=self.generator).to(self.device)

    def to_tensor(self, rows: Array) -> Tensor:
        return torch.from_numpy(rows).T.to(self.device)

    @staticmethod
    def to_rows(tensor: Tensor) -> Array:
        return tensor.T.contiguous().cpu().numpy()
