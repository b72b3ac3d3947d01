"""What the environments share."""

import abc
import logging
import os
from collections.abc import Callable
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Space

from cosim.engine.simulation import Simulation
from cosim.mobility.resolving import resolve
from cosim.scenario import Overrides, ScenarioLike, load_scenario
from cosim.support.errors import InputError
from cosim.support.streams import plain_seed

type TracePath = str | os.PathLike[str] | None

DEFAULT_SCENARIO = "z-road"
RENDERING: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 20}


def draw_seed(generator: np.random.Generator) -> int:
    """Draw the seed of an episode whose reset was given none."""
    return int(generator.integers(2**63))


def check_seed(seed: int | None) -> int | None:
    """Validate a seed and return it as the plain int that Gymnasium requires. None stays None."""
    return None if seed is None else plain_seed(seed)


def open_simulation(
    scenario: ScenarioLike, overrides: Overrides, trace: TracePath, envs: int = 1
) -> Simulation:
    """Load and resolve a scenario, log its warnings, and build a simulation of `envs` copies."""
    resolved = resolve(load_scenario(scenario, overrides, trace))
    for note in resolved.notes * (resolved is not scenario):
        logging.getLogger("cosim").warning(note)
    return Simulation(resolved, envs)


def make_spaces(simulation: Simulation, uavs: int) -> tuple[Space[Any], Space[Any], Box[Any]]:
    """Return the observation and action spaces of this many UAVs, and the vector reward's space."""
    rewards = Box(-np.inf, np.inf, simulation.rewards.shape[1:], np.float32)
    return simulation.observation_layout.space(uavs), simulation.action_layout.space(uavs), rewards


def make_renderer(simulation: Simulation, mode: str | None) -> Callable[..., list[Any]] | None:
    """Return a function that draws the simulation as RGB arrays, or None if `mode` is None."""
    if mode is None:
        return None
    if mode not in RENDERING["render_modes"]:
        raise InputError(
            'The only render mode is rgb_array. For sumo-gui, set "traffic.backend" to "gui".'
        )
    from cosim.viz.frames import LiveFrames

    return LiveFrames(simulation)


class OneEpisodeEnv(abc.ABC):
    """What the Gymnasium and the PettingZoo environment of one episode at a time have in common."""

    def __init__(
        self,
        scenario: ScenarioLike = DEFAULT_SCENARIO,
        overrides: Overrides = None,
        trace: TracePath = None,
        render_mode: str | None = None,
    ) -> None:
        self.simulation = open_simulation(scenario, overrides, trace)
        self.render_mode, self._render = render_mode, make_renderer(self.simulation, render_mode)
        self.metrics: dict[str, float] = {}
        self._set_up(self.simulation)

    @abc.abstractmethod
    def _set_up(self, simulation: Simulation) -> None:
        """Make the spaces, and whatever else the interface needs."""

    def _keep_metrics(self) -> None:
        self.metrics = {name: value.item() for name, value in self.simulation.metrics().items()}

    def render(self) -> Any:
        """Return an RGB image [height, width, 3], or None without a render mode."""
        return self._render()[0] if self._render else None

    def close(self) -> None:
        """Close the simulation, and any SUMO that it runs."""
        self.simulation.close()
