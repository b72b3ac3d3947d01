"""All the nodes of a batch of episodes, from whichever sources the scenario names."""

import copy
from typing import Protocol

import numpy as np

from cosim.formats.network import Roads
from cosim.mobility.devices import DeviceField
from cosim.mobility.live import LiveTraffic
from cosim.mobility.resolved import ResolvedScenario
from cosim.mobility.tracking_slots import NODE, Tracking, tracking_rules
from cosim.support.jit import Ints, Records, Seeds, Stage


class TrafficSource(Protocol):
    """The interface that live SUMO traffic and a replayed trace share."""

    slots_per_step: int  # more than 1 if slots are shorter than SUMO's steps

    @property
    def most_vehicles(self) -> int:
        """The number of tracking slots needed to track every vehicle at once."""

    @property
    def advance(self) -> Stage:
        """The stage that updates the tracking slots to the current time slot."""

    def attach(self, tracking: Tracking) -> None:
        """Keep the caller's arrays, to read and update them in place."""

    def reset(self) -> None:
        """Start the episode of each seed, and fill the tracking slots."""

    def roads(self) -> Roads:
        """Return the roads, as lines of (x, y) points in metres."""

    def tracked_ids(self, env: int) -> list[str | None]:
        """Return the vehicle id in each tracking slot of one environment, or None if empty."""

    def close(self) -> None:
        """Release any simulations and processes."""


def _open_traffic(scenario: ResolvedScenario) -> TrafficSource | None:
    if scenario.traffic is None:
        return None
    if scenario.traffic.trace:
        from cosim.mobility.replay import ReplayedTraffic  # spares live runs polars' start-up

        return ReplayedTraffic(scenario)
    return LiveTraffic(scenario)


class Nodes:
    """The devices and tracked vehicles of a batch of environments.

    `state` is [env, node]: the devices first, then the tracking slots. `seeds` and `slot` belong to
    the caller, who sets them before `reset` and each stage.
    """

    def __init__(self, scenario: ResolvedScenario, seeds: Seeds, slot: Ints) -> None:
        self._seeds = seeds
        self.traffic = _open_traffic(scenario)
        self._field = DeviceField(scenario, self.roads) if scenario.devices else None
        self.device_count = self._field.count if self._field else 0
        count = self.device_count + self._count_tracking_slots(scenario)
        self.state: Records = np.zeros((len(seeds), count), NODE)
        self.stages: list[Stage] = []
        if self.traffic:
            tracking_slots = self.state[:, self.device_count :]
            rules = tracking_rules(scenario, self.traffic.slots_per_step)
            self.traffic.attach(Tracking(rules, tracking_slots, seeds, slot))
            self.stages = [self.traffic.advance]

    def _count_tracking_slots(self, scenario: ResolvedScenario) -> int:
        if not (scenario.traffic and self.traffic):
            return 0
        tracked = scenario.traffic.tracked
        if tracked == "all":
            return self.traffic.most_vehicles
        return tracked if isinstance(tracked, int) else len(tracked)

    def reset(self) -> None:
        """Clear `state`, lay out the devices and start the traffic, for the current seeds."""
        self.state.view(np.uint8)[:] = 0
        if self._field:
            devices = self.state[:, : self.device_count]
            positions_m = self._field.lay_out(self._seeds)
            devices["x_m"], devices["y_m"] = positions_m[..., 0], positions_m[..., 1]
            devices["present"] = True
        if self.traffic:
            self.traffic.reset()

    def without_source(self, envs: int) -> Nodes:
        """Return as many nodes for another batch, whose `state` the caller fills."""
        nodes = copy.copy(self)
        nodes.traffic, nodes._field, nodes.stages = None, None, []
        nodes.state = np.zeros((envs, self.state.shape[1]), NODE)
        return nodes

    def roads(self) -> Roads:
        """Return the roads, as lines of (x, y) points in metres. Empty without traffic."""
        return self.traffic.roads() if self.traffic else []

    def close(self) -> None:
        """Stop the traffic source, if there is one."""
        if self.traffic:
            self.traffic.close()
