"""A trained policy, as NumPy arrays."""

import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from cosim_agents.arrays import Array, softmax


def unit_observations(scaling: Mapping[str, Array], observations: ArrayLike) -> Array:
    """Scale observations [..., feature] from their space's bounds to [-1, 1]."""
    centred = np.asarray(observations, np.float32) - scaling["observation.centre"]
    return np.asarray(centred / scaling["observation.half_range"])


def actions_in_bounds(scaling: Mapping[str, Array], unit_actions: Array) -> Array:
    """Scale actions [..., action] from [-1, 1] to their bounds, or make choices [...] of them."""
    if "action.choices" in scaling:
        return np.asarray(unit_actions[..., 0] + scaling["action.first"][0], np.int64)
    return np.asarray(scaling["action.centre"] + unit_actions * scaling["action.half_range"])


@dataclass(frozen=True)
class Policy:
    """A trained deterministic policy. `arrays` can be saved directly as a safetensors file.

    It holds `observation.centre`, `observation.half_range` and the same for `action`, then
    `actor.<layer>.weight` and `actor.<layer>.bias`, and for DW-MODDPG the same for `weight_net`.
    A discrete action has `action.choices` and `action.first` instead.
    """

    arrays: Mapping[str, Array]
    network: str | None = None  # the actor's class as module:Class, if it is the user's own

    @functools.cached_property
    def _own_actor(self) -> Callable[[Array], Array]:
        from cosim_agents.autograd_networks import load_actor

        return load_actor(str(self.network), self.observation_size, dict(self.arrays))

    @property
    def observation_size(self) -> int:
        """The number of features in one observation."""
        return len(self.arrays["observation.centre"])

    @property
    def action_size(self) -> int:
        """The number of components in one action."""
        return 1 if self.choices else len(self.arrays["action.centre"])

    @property
    def choices(self) -> int:
        """The number of choices of a discrete action, or 0 for a continuous one."""
        return int(self.arrays.get("action.choices", [0])[0])

    def __call__(self, observations: ArrayLike) -> Array:
        """Return actions [..., action], or choices [...], for observations [..., feature]."""
        outputs = self._run("actor", observations)
        if self.choices:
            return actions_in_bounds(self.arrays, outputs.argmax(axis=-1, keepdims=True))
        return actions_in_bounds(self.arrays, np.tanh(outputs[..., : self.action_size]))

    def objective_weights(self, observations: ArrayLike) -> Array | None:
        """Return WeightNet's weights [..., objective], or None for an agent without WeightNet."""
        if "weight_net.0.weight" not in self.arrays:
            return None
        return softmax(self._run("weight_net", observations), axis=-1)

    def _run(self, network: str, observations: ArrayLike) -> Array:
        # Multiplying row by row rounds the same at any batch size, so replays are exact.
        values = unit_observations(self.arrays, observations)[..., None, :]
        if self.network and network == "actor":
            return self._own_actor(values[..., 0, :])
        layer = 0
        while (weight := self.arrays.get(f"{network}.{layer}.weight")) is not None:
            values = (np.maximum(values, 0) if layer else values) @ weight
            values += self.arrays[f"{network}.{layer}.bias"]
            layer += 1
        return np.asarray(values[..., 0, :])
