"""A planner for any mission. It tries its plans in copies of the simulation itself."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cosim.baselines.futures import Extrapolation, TrueFuture
from cosim.baselines.scripts import Policy
from cosim.engine.copying import restored
from cosim.engine.simulation import Simulation
from cosim.support.errors import InputError
from cosim.support.jit import Floats, Singles
from cosim.support.streams import Purpose, uniforms

_LEGS = 5  # of a tenth of the horizon each
_TRIALS, _ELITE, _ROUNDS = 24, 4, 2
_HEADINGS = 8
_LONGEST_HORIZON_S = 3600
COST = 10 * _TRIALS * _ROUNDS  # slots of a copy for each real one, with one UAV


class _Plans(NamedTuple):
    """Each UAV holds a velocity for each of its first legs, and then follows the script."""

    velocities: NDArray[Any]  # [..., uav, leg, axis]
    legs: NDArray[Any]  # [..., uav]


class Planner:
    """A policy that searches for the flight with the most reward within a horizon.

    It improves on a script, which flies the rest of each plan and decides the other action terms.
    The search is the cross-entropy method, for one UAV at a time. It always also tries its last
    plan, the script alone, a stop, and straight flights in eight directions.
    """

    def __init__(
        self,
        simulation: Simulation,
        future: TrueFuture | Extrapolation,
        make_script: Callable[[Simulation], Policy],
        horizon_s: float,
    ) -> None:
        if not 0 < horizon_s <= _LONGEST_HORIZON_S:
            raise InputError(f"horizon_s should be above 0, and at most {_LONGEST_HORIZON_S}.")
        self._simulation, self._future = simulation, future
        envs, uavs = simulation.world.uavs.shape
        nodes = simulation.nodes.without_source(envs * _TRIALS)
        self._copies = Simulation(simulation.scenario, envs * _TRIALS, nodes)
        self._copies.reset(range(envs * _TRIALS))
        simulation.on_close.append(self._copies.close)
        self._script, self._copies_script = make_script(simulation), make_script(self._copies)
        self._leg_slots = max(round(horizon_s / 10 / simulation.scenario.slot_s), 1)
        self._replan_slots = max(self._leg_slots // uavs, 1)
        self._axes = [0, 1, *filter(None, [simulation.world.airframe.climb_index])]
        velocities = np.zeros((envs, uavs, _LEGS, len(self._axes)))
        self._plans = _Plans(velocities, np.zeros((envs, uavs), int))

    def __call__(self, observations: Singles) -> Singles:
        slot, (velocities, legs) = self._simulation.world.slot.item(), self._plans
        scripted = np.asarray(self._script(observations))
        if slot == 0:
            velocities[:] = legs[:] = 0
        elif slot % self._leg_slots == 0:
            velocities[:, :, :-1], legs[:] = velocities[:, :, 1:], np.maximum(legs - 1, 0)
        if slot % self._replan_slots == 0:
            self._improve(slot, slot // self._replan_slots % legs.shape[1])
        self._steer(scripted, self._plans, 0)
        return scripted

    def _steer(self, actions: Singles | Floats, plans: _Plans, leg: int) -> None:
        """Put the planned velocities into the script's actions, and note the script's own."""
        own, velocities = actions.reshape(*plans.legs.shape, -1), plans.velocities[..., leg, :]
        np.copyto(velocities, own[..., self._axes], where=(plans.legs <= leg)[..., None])
        own[..., self._axes] = velocities

    def _improve(self, slot: int, uav: int) -> None:
        seeds, shape = self._simulation.world.seeds, self._plans.velocities.shape[2:]
        noises = 2 * uniforms(seeds, Purpose.POLICY, _ROUNDS, _TRIALS, *shape, slot=slot) - 1
        mean, spread = self._plans.velocities[:, uav], np.array(0.7)
        envs, numbers = np.arange(len(seeds)), np.arange(_TRIALS)
        for round_number in range(_ROUNDS):
            trials = _Plans(*(each[:, None].repeat(_TRIALS, axis=1) for each in self._plans))
            velocities, legs = trials.velocities[:, :, uav], trials.legs[:, :, uav]
            velocities[:, 1:] = (mean[:, None] + spread * noises[:, round_number, 1:]).clip(-1, 1)
            if round_number:
                legs[:, 1:] = (legs[:, 1:] + numbers[1:] % 3 - 1).clip(1, _LEGS)
            else:
                legs[:, 1], legs[:, 2:] = 0, 1 + (numbers[2:] + slot // self._replan_slots) % _LEGS
                angles = 2 * np.pi * (numbers[:_HEADINGS] + 0.38 * slot) / _HEADINGS
                straight = np.vstack([[0, 0], np.column_stack([np.cos(angles), np.sin(angles)])])
                velocities[:, 2 : 2 + len(straight), :, :2] = straight[:, None]
            order = np.argsort(-self._values(trials, slot), axis=1, kind="stable")
            self._plans = _Plans(*(each[envs, order[:, 0]] for each in trials))
            elite = velocities[envs[:, None], order[:, :_ELITE]]
            mean = (elite[:, 0] + elite.mean(axis=1)) / 2
            spread = elite.std(axis=1, keepdims=True) + 0.1

    def _values(self, trials: _Plans, slot: int) -> Floats:
        """The reward [env, trial] of plans. It fades out, so that the horizon's end is no cliff."""
        copies, into_leg, horizon = self._copies, slot % self._leg_slots, 10 * self._leg_slots
        copies.branch_from(self._simulation)
        memories = (getattr(each, "memory", ()) for each in (self._copies_script, self._script))
        for own, memory in zip(*memories, strict=True):
            restored(own, memory, _TRIALS)
        if not self._future.is_known:  # nor are the coming random draws
            copies.world.seeds[:] = ~copies.world.seeds - np.uint64(slot)
        nodes = copies.world.nodes.view(np.uint8).reshape(*trials.legs.shape[:2], -1)
        values, slots = np.zeros(len(copies.actions)), min(horizon, copies.slots_left)
        for ahead, then in enumerate(self._future.nodes(slots)):
            copies.actions[:] = self._copies_script(copies.observations)
            if (leg := (ahead + into_leg) // self._leg_slots) < _LEGS:
                self._steer(copies.actions, trials, leg)
            nodes[:] = then.view(np.uint8)[:, None]
            copies.run_slot()
            values += min(2 - 2 * ahead / horizon, 1) * copies.total_rewards
        return values.reshape(trials.legs.shape[:2])
