"""Runs a batch of episodes, slot by slot. A single environment is a batch of one."""

import functools
import math
from collections.abc import Callable, Iterable, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from cosim.engine.flight import UAV, fly, make_airframe, take_off
from cosim.engine.own_models import OwnReward, channel_stage, checked
from cosim.engine.world import LINK, World, compute_gains, draw_fading
from cosim.mobility.choices import complete
from cosim.mobility.live import LiveTraffic
from cosim.mobility.nodes import Nodes
from cosim.physics.channel import make_channel
from cosim.physics.propulsion import rotor_power_w
from cosim.scenario import Scenario
from cosim.support.code import load_code
from cosim.support.errors import CosimError, InputError
from cosim.support.jit import Floats, Singles, Stage, bind, kernel
from cosim.support.streams import as_seeds, next_seeds


class Mission(Protocol):
    """What the UAV is for: which links it uses, what they achieve, and what a policy sees."""

    objectives: Sequence[str]
    auxiliary_terms: Sequence[str]
    reach_m: float  # the radius to draw round the UAV
    observations: Singles  # [env, uav, feature]
    observation_bounds: tuple[Singles, Singles]
    rewards: Floats  # [env, term]: the objectives, then the auxiliary terms
    before_links: list[Stage]
    after_links: list[Stage]
    reward: Stage
    observe: Stage

    def reset(self) -> None: ...
    def metrics(self) -> dict[str, Floats]: ...


class Simulation:
    """Its arrays are live: read them, and copy what must last beyond the next step."""

    def __init__(
        self, scenario: Scenario, make_mission: Callable[["Simulation"], Mission], envs: int
    ) -> None:
        if envs < 1:
            raise InputError(f"The number of environments should be at least 1, not {envs}.")
        self.scenario = scenario = complete(scenario)
        airframe = make_airframe(scenario, _power_model(scenario))
        seeds, slot = as_seeds(np.random.default_rng().integers(2**63, size=envs)), np.zeros(1, int)
        self.nodes = Nodes(scenario, seeds, slot)
        uavs = np.zeros((envs, scenario.uav.count), UAV)
        links = np.zeros((*uavs.shape, self.nodes.state.shape[1]), LINK)
        links["fading"] = 1
        channel = make_channel(scenario.radio)
        world = World(seeds, slot, scenario.slots, airframe, channel, uavs, self.nodes.state, links)
        self.world = world
        self.mission = mission = make_mission(self)

        self._actions = np.zeros((*uavs.shape, 3 if scenario.action == "velocity-3d" else 2))
        self.actions = self._actions.reshape(envs, -1)
        self.observations = mission.observations.reshape(envs, -1)
        self.total_rewards = np.zeros(envs)
        self._returns = np.zeros(envs)
        self.slots_left = 0

        self.rewards = mission.rewards
        self.objectives, self.auxiliary_terms = mission.objectives, mission.auxiliary_terms

        models = scenario.models
        self._fly = bind(_begin_slot, world, self._actions)
        self.stages: list[Stage] = [
            *self.nodes.stages,
            *mission.before_links,
            channel_stage(load_code(models.channel), world)
            if models.channel
            else bind(compute_gains, world),
            *([bind(draw_fading, world)] if scenario.radio.fading == "rician" else []),
            *mission.after_links,
            mission.reward,
            *([self._own_reward(load_code(models.reward))] if models.reward else []),
            bind(_sum_rewards, self.rewards, self.total_rewards, self._returns),
            mission.observe,
        ]
        if isinstance(traffic := self.nodes.traffic, LiveTraffic):
            if models.on_slot:
                self.stages.append(
                    functools.partial(traffic.visit, load_code(models.on_slot), self)
                )
            if scenario.traffic and scenario.traffic.backend == "gui":
                self.stages.append(functools.partial(self._draw, traffic))

    def _own_reward(self, reward: Callable[["Simulation", Floats], ArrayLike]) -> Stage:
        stage = OwnReward(reward, self, self.mission.rewards)
        self.rewards = stage.rewards
        if self.rewards.shape != self.mission.rewards.shape:
            self.objectives = [f"objective_{index}" for index in range(self.rewards.shape[1])]
            self.auxiliary_terms = []
        return stage

    def reset(self, seeds: Iterable[int] | None = None) -> None:
        """Start an episode in each environment. Without seeds, each follows from its last."""
        self.slots_left = 0
        world = self.world
        world.seeds[:] = next_seeds(world.seeds) if seeds is None else as_seeds(seeds)
        world.slot[0] = 0
        self.nodes.reset()
        take_off(self.scenario, world.seeds, world.uavs)
        self.mission.reset()
        self.rewards[:] = self.total_rewards[:] = self._returns[:] = 0
        self.mission.observe()
        self.slots_left = world.slots

    def step(self, actions: ArrayLike) -> None:
        """Run one slot, with actions of shape [env, action]."""
        if np.shape(actions) != self.actions.shape:
            raise InputError(
                f"Actions should have shape {self.actions.shape}, not {np.shape(actions)}."
            )
        self.actions[:] = actions
        self.run_slot()

    def run_slot(self) -> None:
        """Run one slot with what `self.actions` holds."""
        slots_left = self.slots_left
        if not slots_left:
            raise CosimError("No episode is running. Call reset() first.")
        if not self._fly():
            env = np.flatnonzero(~np.isfinite(self.actions).all(axis=1))[0]
            raise InputError(f"An action should be finite, not {self.actions[env]}.")
        self.slots_left = 0  # stays so if a stage fails: half a slot cannot be continued
        for stage in self.stages:
            stage()
        self.slots_left = slots_left - 1

    def metrics(self) -> dict[str, Floats]:
        """The figures of each environment's episode so far."""
        uavs = self.world.uavs
        energy_j = uavs["energy_j"].sum(axis=1)
        return {
            **self.mission.metrics(),
            "energy_j": energy_j,
            "mean_power_w": energy_j / (max(self.world.slot[0], 1) * self.scenario.slot_s),
            "boundary_hits": uavs["boundary_hits"].sum(axis=1),
            "return": self._returns.copy(),
        }

    def _draw(self, traffic: LiveTraffic) -> None:
        uavs, nodes = self.world.uavs, self.world.nodes
        for env, bridge in enumerate(traffic.bridges):
            nodes_m = nodes[env][nodes["present"][env]][["x_m", "y_m"]].tolist()
            bridge.call("draw", uavs[env][["x_m", "y_m"]].tolist(), self.mission.reach_m, nodes_m)

    def close(self) -> None:
        self.slots_left = 0
        self.nodes.close()


def _power_model(scenario: Scenario) -> Callable[[Floats], Floats]:
    if not scenario.models.propulsion:
        return functools.partial(rotor_power_w, scenario.uav.rotor)
    own = load_code(scenario.models.propulsion)
    return lambda speeds: checked("propulsion", own(speeds.copy()), speeds.shape, positive=True)


@kernel
def _begin_slot(world: World, actions: Floats) -> bool:
    """Move the UAVs. If any action is not finite, change nothing and return False."""
    for value in actions.flat:
        if not math.isfinite(value):
            return False
    world.slot[0] += 1
    for env in range(len(actions)):
        for index, uav in enumerate(world.uavs[env]):
            fly(world.airframe, uav, actions[env, index], world.slots - world.slot[0])
    return True


@kernel
def _sum_rewards(rewards: Floats, totals: Floats, returns: Floats) -> None:
    for env in range(len(rewards)):
        totals[env] = rewards[env].sum()
        returns[env] += totals[env]
