"""A planner for any mission. It tries its plans in copies of the simulation itself."""

from collections.abc import Iterator

import numpy as np

from cosim.baselines.steering import blank_actions
from cosim.engine.simulation import Simulation
from cosim.mobility.nodes import Nodes
from cosim.support.errors import InputError
from cosim.support.jit import Floats, Records, Singles
from cosim.support.streams import Purpose, uniforms

_LEG_S, _LEGS = 8, 5  # a plan is this many velocities, each held for this long
_REPLANS_PER_LEG = 2
_TRIALS, _ELITE, _ROUNDS = 24, 4, 2
_HEADINGS = 8


class Future:
    """The nodes of the coming slots. Traffic does not depend on the UAV, so a twin runs ahead."""

    def __init__(self, simulation: Simulation) -> None:
        scenario, self._world = simulation.scenario, simulation.world
        if scenario.models.on_slot:
            raise InputError("lookahead cannot foresee what models.on_slot does.")
        self._seeds, self._slot = self._world.seeds.copy(), np.array([-1])
        unseen = scenario.varied({"traffic.backend": "libsumo"} if scenario.is_live else {})
        self._twin = Nodes(unseen, self._seeds, self._slot)
        self._kept: dict[int, Records] = {}
        simulation.on_close.append(self._twin.close)

    def nodes(self, slots: int, keeps: bool = True) -> Iterator[Records]:
        """Yield the nodes [env, node] of the next slots, as far as the episode goes.

        With `keeps`, asking for them again costs nothing.
        """
        world, now = self._world, self._world.slot.item()
        has_passed = self._slot[0] > now and now + 1 not in self._kept
        if self._slot[0] < 0 or has_passed or (self._seeds != world.seeds).any():
            self._seeds[:], self._slot[0], self._kept = world.seeds, 0, {}
            self._twin.reset()
        self._kept = {slot: nodes for slot, nodes in self._kept.items() if slot > now}
        for slot in range(now + 1, min(now + slots, world.slots) + 1):
            while self._slot[0] < slot:
                self._slot[0] += 1
                for stage in self._twin.stages:
                    stage()
            if keeps and slot not in self._kept:
                self._kept[slot] = self._twin.state.copy()
            yield self._kept.get(slot, self._twin.state)


class Planner:
    """A policy that searches for the flight with the most reward over the next 40 s.

    It is the cross-entropy method, over the velocities of all UAVs at once. Besides variations of
    its last plan, it always tries to stop, and to fly straight in each of eight directions.
    """

    def __init__(self, simulation: Simulation) -> None:
        self._simulation, self._future = simulation, Future(simulation)
        self._actions = blank_actions(simulation)
        envs, uavs, _ = self._actions.shape
        nodes = simulation.nodes.without_source(envs * _TRIALS)
        self._copies = Simulation(simulation.scenario, envs * _TRIALS, nodes)
        self._copies.reset(range(envs * _TRIALS))
        simulation.on_close.append(self._copies.close)
        self._leg_slots = max(round(_LEG_S / simulation.scenario.slot_s), 1)
        self._axes = [0, 1, *filter(None, [simulation.world.airframe.climb_index])]
        self._plans = np.zeros((envs, uavs, _LEGS, len(self._axes)))

    def __call__(self, observations: Singles) -> Singles:
        slot = self._simulation.world.slot.item()
        if slot == 0:
            self._plans[:] = 0
        elif slot % self._leg_slots == 0:
            self._plans[:, :, :-1] = self._plans[:, :, 1:]
        if slot % max(self._leg_slots // _REPLANS_PER_LEG, 1) == 0:
            self._improve(slot)
        self._actions[..., self._axes] = self._plans[:, :, 0]
        return self._actions.reshape(*observations.shape[:-1], -1).copy()

    def _improve(self, slot: int) -> None:
        shape, seeds = (_TRIALS, *self._plans.shape[1:]), self._simulation.world.seeds
        noises = 2 * uniforms(seeds, Purpose.POLICY, _ROUNDS, *shape, slot=slot) - 1
        mean, spread, envs = self._plans, np.array(0.7), np.arange(len(seeds))[:, None]
        for round_number in range(_ROUNDS):
            trials = (mean[:, None] + spread * noises[:, round_number]).clip(-1, 1)
            trials[:, 0], trials[:, 1] = self._plans, mean
            if round_number == 0:
                self._add_straight_flights(trials, slot)
            order = np.argsort(-self._values(trials, slot), axis=1, kind="stable")
            elite = trials[envs, order[:, :_ELITE]]
            self._plans, mean = elite[:, 0], elite.mean(axis=1)
            spread = 1.5 * elite.std(axis=1, keepdims=True) + 0.1

    def _add_straight_flights(self, trials: Floats, slot: int) -> None:
        """For the UAVs in turn, while the others keep to their plans."""
        angles = 2 * np.pi * (np.arange(_HEADINGS) + 0.38 * slot) / _HEADINGS
        straight = np.vstack([[0, 0], np.column_stack([np.cos(angles), np.sin(angles)])])
        uav = slot * _REPLANS_PER_LEG // self._leg_slots % trials.shape[2]
        trials[:, 1 : 1 + len(straight)] = self._plans[:, None]
        trials[:, 1 : 1 + len(straight), uav, :, :2] = straight[:, None]

    def _values(self, trials: Floats, slot: int) -> Floats:
        """The reward [env, trial] of plans [env, trial, uav, leg, axis]."""
        copies, into_leg = self._copies, slot % self._leg_slots
        copies.branch_from(self._simulation)
        actions = copies.actions.reshape(*trials.shape[:3], -1)
        actions[:] = self._actions[:, None]
        nodes = copies.world.nodes.view(np.uint8).reshape(*trials.shape[:2], -1)
        values = np.zeros(len(copies.actions))
        coming = self._future.nodes(_LEGS * self._leg_slots - into_leg)
        for ahead, then in enumerate(coming, into_leg):
            if ahead == into_leg or ahead % self._leg_slots == 0:
                actions[..., self._axes] = trials[:, :, :, ahead // self._leg_slots]
            nodes[:] = then.view(np.uint8)[:, None]
            copies.run_slot()
            values += copies.total_rewards
        return values.reshape(trials.shape[:2])
