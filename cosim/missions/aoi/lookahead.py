"""A reference policy: a cross-entropy-method planner that knows the nodes' future positions.

In a fleet, each UAV plans for the nodes that it serves at the time.
"""

import math
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cosim.baselines.planning import Future, Planner
from cosim.baselines.steering import Policy, as_policy, blank_actions
from cosim.engine.flight.airframe import PILOTED, UAV
from cosim.engine.flight.instant import fly
from cosim.engine.simulation import Simulation
from cosim.engine.world import World
from cosim.missions.aoi.service import Freshness, needed_gain
from cosim.physics.channel import planned_gain
from cosim.physics.kinematics import length
from cosim.physics.rates import rate_bps
from cosim.support.jit import Floats, Ints, Records, Singles, bind, inlined, kernel
from cosim.support.streams import Purpose, open_stream, uniform

_HORIZON_S = 48
_LEGS = 6  # a plan is this many actions, each held for an equal time
_REPLANS_PER_LEG = 2
_POPULATION = 48
_ELITE = 6
_ROUNDS = 3
_FIRST_SPREAD = 0.3
_DISTANCES = 1024


class _Search(NamedTuple):
    leg_slots: int
    distance_step_m: float
    miss_chances: Floats  # [sharers - 1, distance]; the last row also stands for more sharers
    rates_kbps: Floats  # [distance], of the whole band
    future_m: Singles  # [env, slot, node, 2], NaN for an empty tracking slot
    entered: NDArray[np.bool_]  # [env, slot, node]
    present: Ints  # [env, slot]: the number of nodes
    plans: Floats  # [env, uav, leg, 2]
    # Scratch:
    spreads: Floats  # [leg, 2]
    trials: Floats  # [trial, leg, 2]
    values: Floats  # [trial]
    ages_s: Floats  # [node]
    own_nodes: Ints  # [slot]: how many of the present nodes the UAV serves
    ghost: Records  # [1] of UAV


def lookahead(simulation: Simulation) -> Policy:
    """Return the planner that suits the physics."""
    scenario = simulation.scenario
    is_simple = not (scenario.has_safety_layer or scenario.radio.channels)
    return _ByMissChances(simulation) if is_simple else Planner(simulation)


class _ByMissChances:
    """Plans 48 s ahead with each update's chance to be lost, in the paper's flight and spectrum."""

    def __init__(self, simulation: Simulation) -> None:
        self._simulation = simulation
        world, state = simulation.world, cast(Any, simulation.mission).state
        envs, nodes = world.nodes.shape
        widest_m = math.dist(world.airframe.area_m[:2], world.airframe.area_m[2:])
        distances_m = np.linspace(0, widest_m, _DISTANCES)
        self._search = search = _Search(
            max(round(_HORIZON_S / _LEGS / world.airframe.slot_s), 1),
            float(distances_m[1]),
            *_link_tables(simulation, state, distances_m),
            future_m=np.zeros((envs, world.slots + 1, nodes, 2), np.float32),
            entered=np.zeros((envs, world.slots + 1, nodes), bool),
            present=np.zeros((envs, world.slots + 1), int),
            plans=np.zeros((*world.uavs.shape, _LEGS, 2)),
            spreads=np.zeros((_LEGS, 2)),
            trials=np.zeros((_POPULATION, _LEGS, 2)),
            values=np.zeros(_POPULATION),
            ages_s=np.zeros(nodes),
            own_nodes=np.zeros(world.slots + 1, int),
            ghost=np.zeros(1, UAV),
        )
        self._future, self._seen = Future(simulation), list[int]()
        actions = blank_actions(simulation)
        self._act = as_policy(bind(_act, world, state, search, actions), actions)

    def __call__(self, observations: Singles) -> ArrayLike:
        if self._seen != self._simulation.world.seeds.tolist():
            self._see_future()
        return self._act(observations)

    def _see_future(self) -> None:
        world, search = self._simulation.world, self._search
        coming = self._future.nodes(world.slots, keeps=False)
        for slot, nodes in enumerate(coming, world.slot.item() + 1):
            for axis, name in enumerate(("x_m", "y_m")):
                from_corner_m = nodes[name] - world.airframe.area_m[axis]
                from_corner_m[~nodes["present"]] = np.nan
                search.future_m[:, slot, :, axis] = from_corner_m
            search.entered[:, slot] = nodes["entered"]
            search.present[:, slot] = nodes["present"].sum(axis=1)
        self._seen = world.seeds.tolist()


def _link_tables(
    simulation: Simulation, state: Freshness, distances_m: Floats
) -> tuple[Floats, Floats]:
    """The chance that an update is lost, and the mean rate, at each distance."""
    from scipy.special import chndtr

    scenario, channel = simulation.scenario, simulation.world.channel
    table, altitude_m = simulation.gain_table, float(scenario.uav.altitude_m)
    gains = np.array([planned_gain(table, each, altitude_m) for each in distances_m])
    rician_k = channel.rician_k  # the faded power is a scaled noncentral chi-square variable
    miss_chances = []
    for sharers in range(1, simulation.world.nodes.shape[1] + 1 if state.share_bandwidth else 2):
        needed_fading = np.minimum(needed_gain(channel, state, sharers) / gains, 1e3)
        if scenario.radio.fading == "none":
            miss_chances.append((needed_fading > 1).astype(float))
        else:
            miss_chances.append(chndtr(2 * (rician_k + 1) * needed_fading, 2, 2 * rician_k))
        if miss_chances[-1].min() == 1:
            break
    return np.array(miss_chances), np.array(
        [rate_bps(channel, gain, False) / 1e3 for gain in gains]
    )


@kernel
def _act(world: World, state: Freshness, search: _Search, actions: Singles) -> None:
    slot = world.slot[0]
    is_due = slot % max(search.leg_slots // _REPLANS_PER_LEG, 1) == 0
    for env in range(len(actions)):
        for uav, plan in enumerate(search.plans[env]):
            if slot == 0:
                plan[:] = 0
            elif slot % search.leg_slots == 0:
                for leg in range(_LEGS - 1):
                    plan[leg, 0], plan[leg, 1] = plan[leg + 1, 0], plan[leg + 1, 1]
            if is_due and world.uavs[env, uav].mode == PILOTED:
                _improve_plan(world, state, search, env, uav)
            actions[env, uav, 0], actions[env, uav, 1] = plan[0, 0], plan[0, 1]


@inlined
def _improve_plan(world: World, state: Freshness, search: _Search, env: int, uav: int) -> None:
    stream = open_stream(world.seeds[env], Purpose.POLICY, world.slot[0])
    plan, spreads, draw = search.plans[env, uav], search.spreads, uav << 32
    spreads[:] = _FIRST_SPREAD
    if state.share_bandwidth:
        _count_own_nodes(world, search, env, uav)
    for _ in range(_ROUNDS):
        for index, trial in enumerate(search.trials):
            for leg in range(_LEGS):
                for axis in range(2):
                    draw += 2
                    noise = math.sqrt(6) * (uniform(stream, draw) - uniform(stream, draw + 1))
                    value = plan[leg, axis] + (index > 0) * spreads[leg, axis] * noise
                    trial[leg, axis] = min(max(value, -1.0), 1.0)
            search.values[index] = _plan_value(world, state, search, env, uav, trial)

        plan[:] = spreads[:] = 0
        for _ in range(_ELITE):
            best = 0
            for index, value in enumerate(search.values):
                best = index if value > search.values[best] else best
            search.values[best] = -math.inf
            for leg in range(_LEGS):
                for axis in range(2):
                    plan[leg, axis] += search.trials[best, leg, axis] / _ELITE
                    spreads[leg, axis] += search.trials[best, leg, axis] ** 2 / _ELITE
        for leg in range(_LEGS):
            for axis in range(2):
                spreads[leg, axis] = math.sqrt(max(spreads[leg, axis] - plan[leg, axis] ** 2, 1e-4))


@inlined
def _count_own_nodes(world: World, search: _Search, env: int, uav: int) -> None:
    now = world.slot[0]
    for slot in range(now + 1, min(now + _LEGS * search.leg_slots, world.slots) + 1):
        search.own_nodes[slot] = 0
        for node_index, node_m in enumerate(search.future_m[env, slot]):
            is_own = world.nodes[env, node_index].keeper == uav
            search.own_nodes[slot] += is_own and not math.isnan(node_m[0])


@inlined
def _plan_value(
    world: World, state: Freshness, search: _Search, env: int, uav: int, trial: Floats
) -> float:
    """The expected reward of a plan, flown by the engine's own flight model and autopilot."""
    airframe, now, ages_s = world.airframe, world.slot[0], search.ages_s
    search.ghost[0] = world.uavs[env, uav]
    ghost, value = search.ghost[0], 0.0
    for node_index in range(len(ages_s)):
        ages_s[node_index] = state.ages_s[env, node_index]
    first_slot = now - now % search.leg_slots
    for slot in range(now + 1, min(first_slot + _LEGS * search.leg_slots, world.slots) + 1):
        fly(airframe, ghost, trial[(slot - 1 - first_slot) // search.leg_slots], world.slots - slot)
        x_m, y_m = ghost.x_m - airframe.area_m[0], ghost.y_m - airframe.area_m[1]
        rate_kbps, sharers = 0.0, max(search.own_nodes[slot], 1)
        miss_chances = search.miss_chances[min(sharers, len(search.miss_chances)) - 1]
        # With every vehicle tracked, the reward is divided by the number present.
        weight = 1.0 if state.tracking_slots else 1 / max(search.present[env, slot], 1)
        for node_index, node_m in enumerate(search.future_m[env, slot]):
            if world.nodes[env, node_index].keeper != uav or math.isnan(node_m[0]):
                continue
            is_new = search.entered[env, slot, node_index]
            ages_s[node_index] = 0.0 if is_new else ages_s[node_index] + airframe.slot_s
            if ghost.slot_energy_j:
                steps = length(node_m[0] - x_m, node_m[1] - y_m) / search.distance_step_m
                distance = min(int(steps + 0.5), _DISTANCES - 1)
                ages_s[node_index] *= miss_chances[distance]
                rate_kbps += search.rates_kbps[distance]
            value -= weight * state.age_price * ages_s[node_index]
        if rate_kbps:
            fleet_energy_j = ghost.slot_energy_j * world.uavs.shape[1]
            price = weight / sharers * state.efficiency_price
            value += price * rate_kbps * airframe.slot_s / fleet_energy_j
    return value
