"""A trained policy, as NumPy arrays."""

import functools
import itertools
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from cosim_agents import attention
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


def even_preferences(objectives: int) -> Array:
    """Return weights [point, objective] on an even lattice, from each single objective inward."""
    steps = {2: 10, 3: 4}.get(objectives, 2)
    picks = itertools.combinations_with_replacement(range(objectives), steps)
    return np.array([np.bincount(each, minlength=objectives) / steps for each in picks])


@dataclass(frozen=True)
class Policy:
    """A trained deterministic policy. `arrays` can be saved directly as a safetensors file.

    It holds `observation.centre`, `observation.half_range` and the same for `action`, then
    `actor.<layer>.weight` and `actor.<layer>.bias`, and for DW-MODDPG the same for `weight_net`.
    A discrete action has `action.choices` and `action.first` instead. A conditioned policy
    has a `preference`, and one that attends to rows `actor.attention` and `actor.tables`.
    """

    arrays: Mapping[str, Array]
    network: str | None = None  # the actor's class as module:Class, if it is the user's own

    @functools.cached_property
    def _own_actor(self) -> Callable[[Array], Array]:
        from cosim_agents.autograd_networks import load_actor

        inputs = self.observation_size + np.shape(self.arrays.get("preference", []))[-1]
        return load_actor(str(self.network), inputs, dict(self.arrays))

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
        if "actor.attention" in self.arrays:
            rows = np.reshape(observations, (-1, self.observation_size))
            weights, tables = self.arrays["actor.attention"][None], self.arrays["actor.tables"]
            actions = attention.act(weights, np.zeros(len(rows), int), tables, rows)
            return actions_in_bounds(self.arrays, actions.reshape(*np.shape(observations)[:-1], -1))
        outputs = self._run("actor", observations)
        if self.choices:
            return actions_in_bounds(self.arrays, outputs.argmax(axis=-1, keepdims=True))
        return actions_in_bounds(self.arrays, np.tanh(outputs[..., : self.action_size]))

    @property
    def is_conditioned(self) -> bool:
        """Whether it takes a preference between the objectives."""
        return "preference" in self.arrays

    def preferring(self, weights: ArrayLike) -> Policy:
        """Return this conditioned policy with other weights [..., objective], scaled to sum 1."""
        shares = np.array(weights, np.float32)
        shares /= shares.sum(axis=-1, keepdims=True)
        return replace(self, arrays={**self.arrays, "preference": shares})

    def objective_weights(self, observations: ArrayLike) -> Array | None:
        """Return WeightNet's weights [..., objective], or None for an agent without WeightNet."""
        if "weight_net.0.weight" not in self.arrays:
            return None
        return softmax(self._run("weight_net", observations), axis=-1)

    def _run(self, network: str, observations: ArrayLike) -> Array:
        values = unit_observations(self.arrays, observations)
        if (preference := self.arrays.get("preference")) is not None:
            shape = *values.shape[:-1], preference.shape[-1]
            values = np.concatenate([values, np.broadcast_to(preference, shape)], axis=-1)
        if self.network and network == "actor":
            return self._own_actor(values)
        # Multiplying row by row rounds the same at any batch size, so replays are exact.
        values, layer = values[..., None, :], 0
        while (weight := self.arrays.get(f"{network}.{layer}.weight")) is not None:
            values = (np.maximum(values, 0) if layer else values) @ weight
            values += self.arrays[f"{network}.{layer}.bias"]
            layer += 1
        return np.asarray(values[..., 0, :])
