"""The hyperparameters that several algorithms share."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, PositiveFloat, PositiveInt

from cosim_agents.networks import Initialisation

Share = Annotated[float, Field(ge=0, le=1)]
Rate = Annotated[float, Field(gt=0, le=1)]
EnvCount = Annotated[int, Field(ge=1, le=65_536)]
LayerSizes = tuple[Annotated[int, Field(ge=1, le=16_384)], ...]


class Settings(BaseModel):
    """Hyperparameters that all algorithms have."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True
    )

    steps: PositiveInt = 6_000_000
    """Total number of training transitions, summed over all environments."""
    envs: EnvCount = 64
    """Number of parallel environments."""
    evaluate_every: PositiveInt = 128_000
    """Transitions between evaluations. The policy with the best evaluation score is kept."""
    learning_rate: PositiveFloat = 2e-3
    """Adam's learning rate. The DDPG family uses it for the critic only."""
    averaging_rate: Rate = 0.002
    """Per-update rate of the actor's moving average, which is the saved policy. 1: no average."""


class CriticSettings(Settings):
    """Hyperparameters of the algorithms that learn values with networks."""

    hidden: LayerSizes = (64, 64)
    """Sizes of the hidden layers of the actor and the critic."""
    network: str | None = None
    """Your own torch network, as module:Class. It is constructed as Class(inputs, outputs)."""
    initialisation: Initialisation = "uniform"
    """Distribution of the initial weights. Both are scaled by 1 / sqrt(layer inputs)."""
    discount: Share = 0.95
    """Discount factor gamma."""
    batch_size: PositiveInt = 128
    """Minibatch size: transitions in one gradient step."""
    penalty_knee: NonNegativeFloat | None = 1
    """Training compresses rewards below minus this value logarithmically. null turns it off."""


class OffPolicySettings(CriticSettings):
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
