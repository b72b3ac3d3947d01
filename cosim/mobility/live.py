"""Traffic from SUMO, one simulation for each environment."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from cosim.formats.network import Roads
from cosim.mobility.eligibility import eligibility
from cosim.mobility.resolved import ResolvedScenario
from cosim.mobility.sumo.bridge import Bridge, episode_start
from cosim.mobility.sumo.preparation import network_of
from cosim.mobility.sumo.survey import survey_traffic
from cosim.mobility.tracking import HeldIds, Tracker
from cosim.mobility.tracking_slots import NODE, Tracking

_SLOTS_PER_REPORT = 25
_REPORTS_AHEAD = 2


def can_work_ahead(scenario: ResolvedScenario) -> bool:
    """Whether SUMO can run in child processes that need not wait for the flight."""
    assert scenario.traffic
    return scenario.traffic.backend in ("libsumo", "child") and not scenario.models.on_slot


class LiveTraffic:
    """A `TrafficSource` that runs one SUMO simulation for each environment."""

    def __init__(self, scenario: ResolvedScenario) -> None:
        assert scenario.traffic
        self._scenario = scenario
        self._traffic = scenario.traffic
        self._config, self.slots_per_step = scenario.sumo_config, scenario.slots_per_step
        self.awaited_ids = set(eligibility(self._traffic).ids or ())  # asked for, and not yet seen
        self.bridges: list[Bridge] = []

    @functools.cached_property
    def most_vehicles(self) -> int:
        """Tracking slots needed for all vehicles: twice the surveyed peak, plus 32.

        The margin is for seeds that are busier than the one surveyed.
        """
        census = survey_traffic(self._config, self._traffic, eligibility(self._traffic))
        return 2 * max(census.counts) + 32

    def roads(self) -> Roads:
        """Return the roads of the SUMO network, as lines of (x, y) points in metres."""
        return network_of(self._config.network).roads

    def attach(self, tracking: Tracking) -> None:
        """Keep the arrays to work on, and make a bridge to SUMO for each environment."""
        self._seeds = seeds = tracking.seeds
        # With several environments, run libsumo in child processes to keep this one free.
        traffic = self._scenario.with_sumo_apart().traffic if len(seeds) > 1 else self._traffic
        assert traffic
        self.bridges = [Bridge(self._config, traffic) for _ in seeds]
        self._tracker = (
            _TrackerAhead(tracking, self.bridges, self._scenario.slots)
            if traffic.backend == "child" and can_work_ahead(self._scenario)
            else Tracker(tracking, self.bridges)
        )
        self.advance = self._advance_and_look if self.awaited_ids else self._tracker.advance

    def reset(self) -> None:
        """Load and warm up each seed's episode in SUMO, then fill the tracking slots."""
        for bridge, seed in zip(self.bridges, self._seeds.tolist(), strict=True):
            bridge.send_load(episode_start(self._scenario, seed))
        for bridge in self.bridges:
            bridge.finish_load()
        self._tracker.reset()
        self.awaited_ids.difference_update(*self._tracker.held_ids)

    def _advance_and_look(self) -> None:
        self._tracker.advance()
        self.awaited_ids.difference_update(*self._tracker.held_ids)

    def visit(self, callback: Callable[[Any, Any, int], object], state: object) -> None:
        """Call `callback(sumo, state, env)` with each environment's TraCI connection."""
        for env, bridge in enumerate(self.bridges):
            bridge.with_api(lambda sumo: callback(sumo, state, env))  # noqa: B023

    def tracked_ids(self, env: int) -> HeldIds:
        """Return the vehicle id in each tracking slot of one environment, or None if empty."""
        return list(self._tracker.held_ids[env])

    def close(self) -> None:
        """Stop the SUMO simulation of every environment."""
        for bridge in self.bridges:
            bridge.close()


class _TrackerAhead:
    """Gives the same results as `Tracker`, computed ahead by `scout` in each child process.

    Traffic that the flight cannot change need not wait for it. Results come in batches, since a
    message for each slot would cost as much as a small network's step.
    """

    def __init__(self, tracking: Tracking, bridges: list[Bridge], slots: int) -> None:
        self._rules, self._tracking_slots, self._seeds, self._slot = tracking
        self._bridges, self._slots = bridges, slots
        self._reported = np.zeros((_SLOTS_PER_REPORT, *self._tracking_slots.shape), NODE)
        self._reported_ids: list[Sequence[HeldIds]] = [[] for _ in bridges]
        self._asked = self._row = 0

    @property
    def held_ids(self) -> list[HeldIds]:
        return [ids[self._row] for ids in self._reported_ids]

    def reset(self) -> None:
        for bridge, seed in zip(self._bridges, self._seeds.tolist(), strict=True):
            bridge.send("start_scout", self._rules, seed, self._tracking_slots.shape[1])
        self._asked = self._row = 0
        self._receive()
        self._tracking_slots[:] = self._reported[0]

    def advance(self) -> None:
        done = self._slot.item() - 1
        self._row = done % _SLOTS_PER_REPORT
        if not self._row:
            until = min(done + (1 + _REPORTS_AHEAD) * _SLOTS_PER_REPORT, self._slots)
            while slots := min(until - self._asked, _SLOTS_PER_REPORT):
                self._asked += slots
                for bridge in self._bridges:
                    bridge.send("scout", slots)
            self._receive()
        self._tracking_slots[:] = self._reported[self._row]

    def _receive(self) -> None:
        for env, bridge in enumerate(self._bridges):
            records, self._reported_ids[env] = zip(*bridge.receive(), strict=True)
            reported = np.frombuffer(b"".join(records), NODE).reshape(len(records), -1)
            self._reported[: len(records), env] = reported
