"""The world as a NumPy mission, observation or baseline sees it."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cosim.engine.actions import ActionLayout
from cosim.engine.flight.airframe import PILOTED
from cosim.engine.flight.steering import allowed_speed_mps, head_for
from cosim.engine.links import capacity_bps
from cosim.engine.world import World, ground_distance_m
from cosim.physics.rates import rate_bps
from cosim.physics.roadmap import Roadmap
from cosim.support.jit import Floats, Records, Singles, Stage, bind, kernel
from cosim.support.streams import uniforms

if TYPE_CHECKING:
    from cosim.engine.simulation import Simulation


def _each_slot(compute: Callable[[WorldView], Any]) -> Any:
    """A property that is worked out when it is first read in a slot."""

    @functools.wraps(compute)
    def get(view: WorldView) -> Any:
        if view._slot != (slot := view._world.slot.item()):
            view._slot, view._values = slot, {}
        if (value := view._values.get(compute)) is None:
            value = view._values[compute] = compute(view)
            if isinstance(value, np.ndarray):
                value.flags.writeable = False
        return value

    return property(get)


def _fields(array: str, *names: str) -> Any:
    def copy(view: WorldView) -> NDArray[Any]:
        columns = [getattr(view._world, array)[name] for name in names]
        return np.stack(columns, axis=-1) if len(names) > 1 else np.array(columns[0])

    return _each_slot(copy)


class WorldView:
    """A batch of episodes at the end of a slot. Its arrays are read-only, and yours to keep.

    A node is a device, or a tracking slot that may hold a vehicle. Devices come first.

    Attributes:
        envs, uavs, nodes: The lengths of the axes.
        slot_s: The length of a slot.
        area_m: x_min, y_min, x_max and y_max.
        scenario: All settings.
        mission: The mission, with its `settings`, its `columns` and whatever it keeps.
        present: Whether a node is there, [env, node]. Other values of an absent node mean nothing.
        entered: Whether a new vehicle has taken the tracking slot in this slot, [env, node].
        serving_uav: The nearest UAV that is still piloted, [env, node].
        node_positions_m, node_velocities_mps: x and y, [env, node, 2].
        uav_positions_m: x, y and height, [env, uav, 3].
        uav_velocities_mps: x and y, [env, uav, 2].
        slot_energy_j: Spent in this slot, [env, uav]. It is 0 on the ground.
        energy_j: Spent so far, [env, uav].
        battery_j: The energy at the start plus any recharged, [env, uav]. It may be infinite.
    """

    present, entered = _fields("nodes", "present"), _fields("nodes", "entered")
    serving_uav = _fields("nodes", "keeper")
    node_positions_m = _fields("nodes", "x_m", "y_m")
    node_velocities_mps = _fields("nodes", "vx_mps", "vy_mps")
    uav_positions_m = _fields("uavs", "x_m", "y_m", "altitude_m")
    uav_velocities_mps = _fields("uavs", "vx_mps", "vy_mps")
    slot_energy_j, energy_j = _fields("uavs", "slot_energy_j"), _fields("uavs", "energy_j")
    battery_j = _fields("uavs", "battery_j")

    def __init__(self, simulation: Simulation) -> None:
        self._simulation, self._world = simulation, simulation.world
        self.envs, self.uavs, self.nodes = self._world.links.shape
        self.scenario, self.mission = simulation.scenario, simulation.mission
        self.slot_s, self.area_m = self.scenario.slot_s, self.scenario.area_m
        self.forget()

    def forget(self) -> None:
        """Drop what was worked out for this slot, because the world has changed since."""
        self._slot, self._values = -1, dict[object, Any]()

    @property
    def time_s(self) -> float:
        """The time since the episode began."""
        return float(self._world.slot.item() * self.slot_s)

    @_each_slot
    def is_piloted(self) -> NDArray[np.bool_]:
        """Whether a UAV follows its actions, and not the autopilot, [env, uav]."""
        return np.asarray(self._world.uavs["mode"] == PILOTED)

    @_each_slot
    def distance_m(self) -> Floats:
        """The horizontal distance, [env, uav, node]."""
        distances_m, fill = self._distances
        fill()
        return distances_m.copy()

    @_each_slot
    def actions(self) -> dict[str, NDArray[Any]]:
        """Each term of this slot's action, by name. See `cosim.Action` for the shapes."""
        values = {}
        if self.mission.actions:  # the defaults, for those that the policy does not have
            own = ActionLayout(self.mission.actions, self.nodes)
            values = own.by_name(np.tile(own.defaults, (self.envs, self.uavs, 1)))
        return values | self._simulation.action_layout.by_name(self._simulation.uav_actions)

    @_each_slot
    def links(self) -> Records:
        """The record of every link, [env, uav, node]. A landed UAV and an absent node have none."""
        twin, stages, _ = self._radio
        twin.uavs[:] = self._world.uavs
        twin.uavs["has_links"] = (twin.uavs["slot_energy_j"] > 0) | (not self.time_s)
        twin.links["wanted"] = twin.uavs["has_links"][..., None] & self.present[:, None]
        twin.links["gain"] = twin.links["is_blocked"] = 0
        for stage in stages:
            stage()
        return twin.links.copy()

    @property
    def gain(self) -> Floats:
        """The linear power gain without fast fading, [env, uav, node]. It is 0 without a link."""
        return np.asarray(self.links["gain"])

    @property
    def is_blocked(self) -> NDArray[np.bool_]:
        """Whether the link has no line of sight, [env, uav, node], if the channel tells."""
        return np.asarray(self.links["is_blocked"])

    @_each_slot
    def rate_bps(self) -> Floats:
        """What a node could send in this slot, with fading, alone on the band: [env, uav, node]."""
        self.links  # noqa: B018
        return np.array(self._radio[2][0])

    @_each_slot
    def mean_rate_bps(self) -> Floats:
        """The rate in bit/s at the mean gain, without fading or interference: [env, uav, node]."""
        self.links  # noqa: B018
        return np.array(self._radio[2][1])

    def uniform(self, name: str, *shape: int) -> Floats:
        """Draws in (0, 1) of shape [env, *shape], from the random stream with this name.

        They depend only on the seed, the name and the slot, so all policies meet the same.
        """
        return uniforms(self._world.seeds, name, *shape, slot=self._world.slot.item())

    def towards(self, points_m: ArrayLike, speed_mps: float = np.inf) -> Singles:
        """The action [env, uav, 2] that flies each UAV to its point, at up to this speed.

        It flies round obstacles and brakes in time. `points_m` is [env, uav, 2], or anything that
        broadcasts to that. A speed of 0 is the highest that the battery can keep up to the end.
        """
        actions = np.zeros((self.envs, self.uavs, 2), np.float32)
        goals_m = actions + np.asarray(points_m, float)
        _head_for(self._world, self._simulation.flight.roadmap, goals_m, float(speed_mps), actions)
        return actions

    @functools.cached_property
    def _distances(self) -> tuple[Floats, Stage]:
        distances_m = np.zeros(self._world.links.shape)
        return distances_m, bind(_fill_distances, self._world, distances_m)

    @functools.cached_property
    def _radio(self) -> tuple[World, list[Stage], Floats]:
        """On links of its own, so that reading them cannot disturb a compiled mission's."""
        twin = self._world._replace(uavs=self._world.uavs.copy(), links=self._world.links.copy())
        twin.links["interference"] = 0
        rates_bps, simulation = np.zeros((2, *twin.links.shape)), self._simulation
        stages = [*simulation.gain_stages(twin), *simulation.fading_stages(twin)]
        return twin, [*stages, bind(_fill_rates, twin, rates_bps)], rates_bps


@kernel
def _fill_distances(world: World, distances_m: Floats) -> None:
    for env in range(*world.span):
        for index, uav in enumerate(world.uavs[env]):
            for node_index, node in enumerate(world.nodes[env]):
                distances_m[env, index, node_index] = ground_distance_m(uav, node)


@kernel
def _fill_rates(world: World, rates_bps: Floats) -> None:
    for env in range(*world.span):
        for index, links in enumerate(world.links[env]):
            for node_index, link in enumerate(links):
                rates_bps[0, env, index, node_index] = capacity_bps(world.channel, link)
                rates_bps[1, env, index, node_index] = rate_bps(
                    world.channel, link.gain, link.is_blocked
                )


@kernel
def _head_for(
    world: World, roadmap: Roadmap | None, points_m: Floats, speed_mps: float, actions: Singles
) -> None:
    for env in range(*world.span):
        for index, uav in enumerate(world.uavs[env]):
            goal_m = points_m[env, index, 0], points_m[env, index, 1]
            allowed_mps = allowed_speed_mps(world, uav, speed_mps)
            head_for(world.airframe, roadmap, uav, goal_m, allowed_mps, actions[env, index])
