"""Runs a batch of episodes, slot by slot. A single environment is a batch of one."""

import functools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cosim.engine.cores import Stages
from cosim.engine.fleet import Fleet
from cosim.engine.flight import UAV, fly, make_airframe
from cosim.engine.launch import Launch
from cosim.engine.links import compute_gains, draw_fading, shade_links
from cosim.engine.own_models import OwnReward, channel_stage, checked
from cosim.engine.world import LINK, World
from cosim.mobility.buildings import find_buildings
from cosim.mobility.choices import complete
from cosim.mobility.live import LiveTraffic
from cosim.mobility.nodes import Nodes
from cosim.physics.channel import make_channel
from cosim.physics.propulsion import rotor_power_w
from cosim.physics.sight import make_skyline
from cosim.scenario import Scenario
from cosim.scenario.settings import COUPLING_REASON
from cosim.support.code import load_code
from cosim.support.errors import CosimError, InputError
from cosim.support.jit import Floats, Ints, Records, Singles, Span, Stage, bind, kernel
from cosim.support.streams import as_seeds


class Observer(NamedTuple):
    observations: Singles  # [env, uav, feature]
    bounds: tuple[Singles, Singles]
    stages: list[Stage]  # that fill the observations


class Mission(Protocol):
    """What the UAV is for: which links it uses, what they achieve, and what a policy sees."""

    objectives: Sequence[str]
    auxiliary_terms: Sequence[str]
    reach_m: float  # the radius to draw round the UAV
    observer: Observer
    rewards: Floats  # [env, uav, term]: the objectives, then the auxiliary terms
    needs: Floats  # [env, node]: each node's age or backlog
    need_name: str
    pressing_need: float  # what counts as stale or full
    arrays: list[Records]  # all else that changes during an episode
    before_links: list[Stage]
    before_fading: list[Stage]
    after_links: list[Stage]

    def reset(self) -> None: ...
    def has_met_nodes(self) -> NDArray[np.bool_]: ...
    def metrics(self) -> dict[str, Floats]: ...


class Simulation:
    """Its arrays are live: read them, and copy what must last beyond the next step.

    A deep copy, or one that went through pickle, goes on exactly as its original does.
    """

    def __init__(
        self, scenario: Scenario, make_mission: Callable[["Simulation"], Mission], envs: int
    ) -> None:
        if envs < 1:
            raise InputError(f"The number of environments should be at least 1, not {envs}.")
        self.scenario = scenario = complete(scenario)
        airframe = make_airframe(scenario, _power_model(scenario))
        self._launch = Launch(scenario, airframe)
        self.buildings = find_buildings(scenario) if scenario.radio.channel == "buildings" else []
        seeds, slot = np.zeros(envs, np.uint64), np.zeros(1, int)
        self.nodes = Nodes(scenario, seeds, slot)
        uavs = np.zeros((envs, scenario.uav.count), UAV)
        links = np.zeros((*uavs.shape, self.nodes.state.shape[1]), LINK)
        links["fading"] = 1
        channel, span = make_channel(scenario.radio), Span(0, envs)
        self.world = world = World(
            span, seeds, slot, scenario.slots, airframe, channel, uavs, self.nodes.state, links
        )
        self._make_mission = make_mission
        self.mission = mission = make_mission(self)
        self._fleet = fleet = (
            Fleet(scenario.uav, world, mission.rewards) if uavs.shape[1] > 1 else None
        )

        actions = np.zeros((*uavs.shape, 3 if scenario.action == "velocity-3d" else 2))
        self.actions = actions.reshape(envs, -1)
        self.observations = mission.observer.observations.reshape(envs, -1)
        self.total_rewards = np.zeros(envs)
        self._returns = np.zeros(envs)
        self.slots_left = 0

        self.uav_rewards = fleet.uav_rewards if fleet else mission.rewards
        self.rewards = fleet.rewards if fleet else mission.rewards.reshape(envs, -1)
        self.objectives = mission.objectives
        self.auxiliary_terms = [*mission.auxiliary_terms, *(fleet.auxiliary_terms if fleet else ())]

        models = scenario.models
        self._begin_slot = bind(_begin_slot, slot, self.actions)
        stages = [
            *self.nodes.stages,
            bind(_fly, world, actions),
            *([fleet.assign_nodes] if fleet else []),
            *mission.before_links,
            *self._link_stages(),
            *mission.after_links,
            *([fleet.compute_reward] if fleet else []),
            *([self._own_reward(load_code(models.reward))] if models.reward else []),
            bind(_sum_rewards, span, self.rewards, self.total_rewards, self._returns),
            *mission.observer.stages,
            *self._sumo_stages(),
        ]
        self._stages = Stages(stages, envs)
        self.on_close = [self._stages.close, self.nodes.close]

    def _link_stages(self) -> Iterator[Stage]:
        scenario, world = self.scenario, self.world
        own = scenario.models.channel
        yield channel_stage(load_code(own), world) if own else bind(compute_gains, world)
        if self.buildings:
            skyline = make_skyline(self.buildings, scenario.buildings.default_height_m)
            yield bind(shade_links, world, skyline, float(scenario.radio.nlos_attenuation))
        yield from self.mission.before_fading
        if scenario.radio.fading == "rician":
            yield bind(draw_fading, world)

    def _sumo_stages(self) -> Iterator[Stage]:
        if isinstance(traffic := self.nodes.traffic, LiveTraffic):
            if on_slot := self.scenario.models.on_slot:
                yield functools.partial(traffic.visit, load_code(on_slot), self)
            if self.scenario.traffic and self.scenario.traffic.backend == "gui":
                yield functools.partial(self._draw, traffic)

    def _own_reward(self, reward: Callable[["Simulation", Floats], ArrayLike]) -> Stage:
        """It takes the place of the team's reward, and every UAV earns it."""
        stage = OwnReward(reward, self, self.rewards)
        envs, terms = stage.rewards.shape
        if terms != self.rewards.shape[1]:
            self.objectives = [f"objective_{index}" for index in range(terms)]
            self.auxiliary_terms = []
        self.rewards = stage.rewards
        self.uav_rewards = np.broadcast_to(
            self.rewards[:, None], (envs, self.scenario.uav.count, terms)
        )
        return stage

    def _arrays(self) -> list[Records]:
        """All that changes during an episode, but for the state of the traffic's source."""
        world, mission = self.world, self.mission
        return [
            *(world.seeds, world.slot, world.uavs, world.nodes, world.links),
            *(self.actions, self.observations, self.rewards, self.total_rewards, self._returns),
            *(mission.rewards, *mission.arrays, *(self._fleet.arrays if self._fleet else ())),
        ]

    def __getstate__(self) -> tuple[Any, ...]:
        if self.scenario.models.on_slot and self.slots_left and self.world.slot[0]:
            raise CosimError(
                f"{COUPLING_REASON}, so a copy could not bring its own SUMO to this point. "
                "Copy the environment before its first step."
            )
        return self.scenario, self._make_mission, self.slots_left, self._arrays()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        """Traffic follows from the seeds, so the copy's own source can catch up."""
        scenario, make_mission, slots_left, arrays = state
        seeds, (slot,) = arrays[:2]
        Simulation.__init__(self, scenario, make_mission, len(seeds))
        if slots_left:
            self.reset(seeds)
            for _ in range(slot):
                self.world.slot[0] += 1
                for stage in self.nodes.stages:
                    stage()
        for own, array in zip(self._arrays(), arrays, strict=True):
            own[...] = array
        self.slots_left = slots_left

    def reset(self, seeds: Iterable[int]) -> None:
        """Start an episode in each environment, with one seed for each."""
        self.slots_left = 0
        world = self.world
        world.seeds[:] = as_seeds(seeds)
        world.slot[0] = 0
        self.nodes.reset()
        self._launch.take_off(world.seeds, world.uavs)
        if self._fleet:
            self._fleet.reset()
        self.mission.reset()
        self.rewards[:] = self.total_rewards[:] = self._returns[:] = 0
        for observe in self.mission.observer.stages:
            observe()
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
        if not self._begin_slot():
            env = np.flatnonzero(~np.isfinite(self.actions).all(axis=1))[0]
            raise InputError(f"An action should be finite, not {self.actions[env]}.")
        self.slots_left = 0  # stays so if a stage fails: half a slot cannot be continued
        self._stages.run()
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
            **({"building_hits": uavs["building_hits"].sum(axis=1)} if self.buildings else {}),
            **(self._fleet.metrics() if self._fleet else {}),
            "return": self._returns.copy(),
        }

    def _draw(self, traffic: LiveTraffic) -> None:
        uavs, nodes = self.world.uavs, self.world.nodes
        for env, bridge in enumerate(traffic.bridges):
            nodes_m = nodes[env][nodes["present"][env]][["x_m", "y_m"]].tolist()
            bridge.call("draw", uavs[env][["x_m", "y_m"]].tolist(), self.mission.reach_m, nodes_m)

    def close(self) -> None:
        self.slots_left = 0
        for close in self.on_close:
            close()


def _power_model(scenario: Scenario) -> Callable[[Floats], Floats]:
    if not scenario.models.propulsion:
        return functools.partial(rotor_power_w, scenario.uav.rotor)
    own = load_code(scenario.models.propulsion)
    return lambda speeds: checked("propulsion", own(speeds.copy()), speeds.shape, positive=True)


@kernel
def _begin_slot(slot: Ints, actions: Floats) -> bool:
    """If any action is not finite, leave the clock alone and return False."""
    for value in actions.flat:
        if not math.isfinite(value):
            return False
    slot[0] += 1
    return True


@kernel
def _fly(world: World, actions: Floats) -> None:
    for env in range(*world.span):
        for index, uav in enumerate(world.uavs[env]):
            fly(world.airframe, uav, actions[env, index], world.slots - world.slot[0])


@kernel
def _sum_rewards(span: Span, rewards: Floats, totals: Floats, returns: Floats) -> None:
    for env in range(*span):
        totals[env] = rewards[env].sum()
        returns[env] += totals[env]
