"""Runs a batch of episodes, slot by slot. A single environment is a batch of one."""

import functools
import math
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cosim.engine.actions import ActionLayout, choose_terms
from cosim.engine.channels import make_channel
from cosim.engine.copying import restored, state_of
from cosim.engine.cores import Stages
from cosim.engine.fleet import Fleet
from cosim.engine.flight.airframe import UAV, make_airframe
from cosim.engine.flight.guarded import GuardedFlight
from cosim.engine.flight.instant import InstantFlight
from cosim.engine.links import choose_links, count_building_hits, draw_fading, fill_capacities
from cosim.engine.mission import Mission
from cosim.engine.mission_steps import MissionSteps
from cosim.engine.observations import ObservationLayout
from cosim.engine.own_models import OwnReward
from cosim.engine.view import WorldView
from cosim.engine.world import LINK, World
from cosim.mobility.buildings import find_buildings
from cosim.mobility.live import LiveTraffic
from cosim.mobility.nodes import Nodes
from cosim.mobility.resolved import ResolvedScenario
from cosim.physics.channel import GainTable
from cosim.physics.rates import link_budget
from cosim.physics.skyline import make_skyline
from cosim.scenario.settings import COUPLING_REASON
from cosim.support.code import load_code
from cosim.support.errors import CosimError, InputError
from cosim.support.jit import Floats, Ints, Records, Singles, Span, Stage, bind, kernel
from cosim.support.streams import as_seeds


class Simulation:
    """A batch of episodes of one scenario, which share a clock.

    Its arrays are live: read them, and copy what must last beyond the next step. A deep copy, or
    one that went through pickle, goes on exactly as its original does.

    Attributes:
        world: The record arrays that kernels work on.
        view: The same as plain NumPy arrays.
        actions: The continuous action of the last slot, [env, uav × action].
        uav_actions: The same array as [env, uav, action].
        observations: [env, uav × feature].
        rewards: The team's reward, [env, term]. `total_rewards` is its sum, [env].
        uav_rewards: Each UAV's own, [env, uav, term].
        has_met_nodes: Whether any node has been present in the episode, [env].
    """

    def __init__(
        self, scenario: ResolvedScenario, envs: int = 1, nodes: Nodes | None = None
    ) -> None:
        """With `nodes`, a planner moves those itself, and nothing is observed."""
        if envs < 1:
            raise InputError(f"The number of environments should be at least 1, not {envs}.")
        self.scenario = scenario
        self._make_world(envs, nodes)
        world, shape = self.world, self.world.uavs.shape
        self.mission: Mission = scenario.mission_type(scenario, world.links.shape)
        mission, self.view = self.mission, WorldView(self)
        self._fleet = fleet = Fleet(scenario.uav, world, mission.rewards) if shape[1] > 1 else None

        self.uav_actions = actions = np.zeros((*shape, self.action_layout.width))
        self.actions = actions.reshape(envs, -1)
        self.total_rewards, self._returns = np.zeros((2, envs))
        self.has_met_nodes = np.zeros(envs, bool)
        self.slots_left = 0
        self.uav_rewards = fleet.uav_rewards if fleet else mission.rewards
        self.rewards = fleet.rewards if fleet else mission.rewards.reshape(envs, -1)
        self.objectives = mission.objectives
        self.auxiliary_terms = [*mission.auxiliary_terms, *(fleet.auxiliary_terms if fleet else ())]

        compiled_stages = mission.stages(self)
        self._steps = steps = MissionSteps(mission, world, self.view)
        terms = {
            name: term.compile(self) if term.compile else steps.observation_term(term)
            for name, term in scenario.observation_terms.items()
        }
        self.observation_layout = ObservationLayout(terms, *shape)
        self.observations = self.observation_layout.buffer.reshape(envs, -1)

        own_reward, sums = scenario.models.reward, (self.total_rewards, self._returns)
        self._begin_slot = bind(_begin_slot, world.slot, self.actions)
        stages = [
            *self.nodes.stages,
            self.flight.stage(actions),
            *([bind(count_building_hits, world, self.skyline)] if self.skyline else []),
            *([fleet.assign_nodes] if fleet else []),
            *compiled_stages,
            *steps.stages,
            *([fleet.compute_reward] if fleet else []),
            *([self._own_reward(load_code(own_reward))] if own_reward else []),
            bind(_end_slot, world.span, world.nodes, self.rewards, *sums, self.has_met_nodes),
            *([] if nodes else self.observation_layout.stages),
            *self._sumo_stages(),
        ]
        self._stages = Stages(stages, envs)
        self.on_close = [self._stages.close, self.nodes.close]

    def _make_world(self, envs: int, nodes: Nodes | None) -> None:
        scenario, seeds, slot = self.scenario, np.zeros(envs, np.uint64), np.zeros(1, int)
        self.nodes = nodes or Nodes(scenario, seeds, slot)
        self._map_seeds = seeds.copy() if nodes else seeds  # a planner may change the others
        uavs = np.zeros((envs, scenario.uav.count), UAV)
        links = np.zeros((*uavs.shape, self.nodes.state.shape[1]), LINK)
        links["fading"] = 1
        terms = choose_terms(scenario.action_names, scenario.mission_type.actions)
        self.action_layout = ActionLayout(terms, links.shape[2])
        airframe = make_airframe(scenario, self.action_layout)
        budget = link_budget(scenario.radio, scenario.mission_type.transmit_power_dbm(scenario))
        self.channel = make_channel(scenario)
        self.buildings = find_buildings(scenario) if scenario.reads_buildings else []
        height_m = scenario.buildings.default_height_m
        self.skyline = make_skyline(self.buildings, height_m) if self.buildings else None
        state = uavs, self.nodes.state, links
        self.world = World(Span(0, envs), seeds, slot, scenario.slots, airframe, budget, *state)
        self.flight = (
            GuardedFlight(scenario, self.world, self.buildings * scenario.buildings.block_flight)
            if scenario.has_safety_layer
            else InstantFlight(scenario, self.world)
        )

    def blank_actions(self) -> Singles:
        """Each term's default, in a new array [env, uav, action]."""
        return np.tile(self.action_layout.defaults, (*self.world.uavs.shape, 1))

    def gain_stages(self, world: World) -> list[Stage]:
        """The stages that give the wanted links their mean gains."""
        is_seen = self.scenario.channel_type.sees_buildings(self.scenario)
        if self.channel.is_a_map and not self.scenario.models.channel:
            world = world._replace(seeds=self._map_seeds)
        return self.channel.stages(world, self.skyline if is_seen else None)

    def fading_stages(self, world: World) -> list[Stage]:
        """The stages that draw the wanted links' fast fading for the slot."""
        return [bind(draw_fading, world)] if self.scenario.radio.fading == "rician" else []

    def link_stages(self, world: World, payload_j: float = 0) -> list[Stage]:
        """The stages that work out each link from a flying UAV to a present node.

        A UAV that cannot spare `payload_j` in this slot has no links.
        """
        choose = bind(choose_links, world, float(payload_j))
        return [choose, *self.gain_stages(world), *self.fading_stages(world)]

    @functools.cached_property
    def gain_table(self) -> GainTable:
        """The channel as planners see it. Read it with `planned_gain`."""
        uav, climbs = self.scenario.uav, self.world.airframe.climb_index
        heights_m = uav.altitude_range_m if climbs else [uav.altitude_m]
        return self.channel.gain_table(self.world, heights_m)

    def capacities_mbps(self) -> Floats:
        """The capacities of the first environment's links in use, [uav, node]. Copy to keep."""
        capacities, fill = self._capacities
        fill()
        return capacities

    @functools.cached_property
    def _capacities(self) -> tuple[Floats, Stage]:
        capacities = np.zeros(self.world.links.shape[1:])
        return capacities, bind(fill_capacities, self.world, capacities)

    def _sumo_stages(self) -> Iterator[Stage]:
        if isinstance(traffic := self.nodes.traffic, LiveTraffic):
            if on_slot := self.scenario.models.on_slot:
                yield functools.partial(traffic.visit, load_code(on_slot), self)
            if self.scenario.traffic and self.scenario.traffic.backend == "gui":
                yield functools.partial(self._draw, traffic)

    def _own_reward(self, reward: Callable[[Simulation, Floats], ArrayLike]) -> Stage:
        """It takes the place of the team's reward, and every UAV earns it."""
        stage = OwnReward(reward, self, self.rewards)
        envs, terms = stage.rewards.shape
        if terms != self.rewards.shape[1]:
            self.objectives = [f"objective_{index}" for index in range(terms)]
            self.auxiliary_terms = []
        self.rewards = stage.rewards
        shape = envs, self.scenario.uav.count, terms
        self.uav_rewards = np.broadcast_to(self.rewards[:, None], shape)
        return stage

    def _arrays(self) -> list[Records]:
        """All that changes during an episode, but for the mission and the traffic's source."""
        world = self.world
        return [
            *(world.seeds, world.slot, world.uavs, world.nodes, world.links, self.has_met_nodes),
            *(self.actions, self.observations, self.rewards, self.total_rewards, self._returns),
            *(self._steps.totals.T, *self.flight.arrays, *self.observation_layout.memory),
            *(self._fleet.arrays if self._fleet else ()),
        ]

    def __getstate__(self) -> tuple[Any, ...]:
        if self.scenario.models.on_slot and self.slots_left and self.world.slot[0]:
            raise CosimError(
                f"{COUPLING_REASON}, so a copy could not bring its own SUMO to this point. "
                "Copy the environment before its first step."
            )
        return self.scenario, state_of(self.mission), self.slots_left, self._arrays()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        """Traffic follows from the seeds, so the copy's own source can catch up."""
        scenario, mission_state, slots_left, arrays = state
        seeds, (slot,) = arrays[:2]
        Simulation.__init__(self, scenario, len(seeds))
        if slots_left:
            self.reset(seeds)
            for _ in range(slot):
                self.world.slot[0] += 1
                for stage in self.nodes.stages:
                    stage()
        self._take_state(mission_state, slots_left, arrays)

    def branch_from(self, other: Simulation) -> None:
        """Go on from another simulation's state, in an equal number of copies of each episode."""
        self._take_state(state_of(other.mission), other.slots_left, other._arrays())
        self._map_seeds[:] = self.world.seeds

    def _take_state(self, of_mission: Any, slots_left: int, arrays: list[Records]) -> None:
        copies = len(self.actions) // len(arrays[0])
        for own, array in zip(self._arrays(), arrays, strict=True):
            restored(own, array, copies)
        vars(self.mission).update(restored(vars(self.mission), of_mission, copies))
        self.view.forget()
        self.slots_left = slots_left

    def reset(self, seeds: Iterable[int]) -> None:
        """Start an episode in each environment, with one seed for each."""
        self.slots_left = 0
        world = self.world
        world.seeds[:] = as_seeds(seeds)
        world.slot[0] = 0
        world.links["gain"] = world.links["is_blocked"] = 0  # which observations may read
        self.nodes.reset()
        self.flight.reset()
        if self._fleet:
            self._fleet.reset()
        self.view.forget()
        self._steps.reset()
        self.rewards[:] = self.total_rewards[:] = self._returns[:] = self.has_met_nodes[:] = 0
        for observe in self.observation_layout.stages:
            observe()
        self.slots_left = world.slots

    def step(self, actions: ArrayLike) -> None:
        """Run one slot, with actions of shape [env, action]."""
        if (shape := np.shape(actions)) != self.actions.shape:
            raise InputError(f"Actions should have shape {self.actions.shape}, not {shape}.")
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
        """Return each metric of the episodes so far, [env], by name."""
        uavs = self.world.uavs
        energy_j = uavs["energy_j"].sum(axis=1)
        return {
            **self._steps.metrics(),
            "energy_j": energy_j,
            "mean_power_w": energy_j / (max(self.world.slot[0], 1) * self.scenario.slot_s),
            "boundary_hits": uavs["boundary_hits"].sum(axis=1),
            **({"building_hits": uavs["building_hits"].sum(axis=1)} if self.buildings else {}),
            **self.flight.metrics(),
            **(self._fleet.metrics() if self._fleet else {}),
            "return": self._returns.copy(),
        }

    def _draw(self, traffic: LiveTraffic) -> None:
        uavs, nodes = self.world.uavs, self.world.nodes
        for env, bridge in enumerate(traffic.bridges):
            nodes_m = nodes[env][nodes["present"][env]][["x_m", "y_m"]].tolist()
            reach_m = next(iter(self.mission.circles_m), 0)
            bridge.call("draw", uavs[env][["x_m", "y_m"]].tolist(), reach_m, nodes_m)

    def close(self) -> None:
        """End the episode, and release the helper threads and the source of the traffic."""
        self.slots_left = 0
        for close in self.on_close:
            close()


@kernel
def _begin_slot(slot: Ints, actions: Floats) -> bool:
    """If any action is not finite, leave the clock alone and return False."""
    for value in actions.flat:
        if not math.isfinite(value):
            return False
    slot[0] += 1
    return True


@kernel
def _end_slot(
    span: Span,
    nodes: Records,
    rewards: Floats,
    totals: Floats,
    returns: Floats,
    has_met_nodes: NDArray[np.bool_],
) -> None:
    for env in range(*span):
        totals[env] = rewards[env].sum()
        returns[env] += totals[env]
        if not has_met_nodes[env]:
            for node in nodes[env]:
                has_met_nodes[env] |= node.present
