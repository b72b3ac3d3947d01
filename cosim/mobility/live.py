"""Traffic from SUMO, one simulation for each environment, stepped in lockstep."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from cosim.formats.network import Roads
from cosim.mobility.eligibility import eligibility
from cosim.mobility.places import OPEN, PlaceRules, fill, follow, place_rules
from cosim.mobility.sumo.bridge import Bridge, episode_start
from cosim.mobility.sumo.preparation import load_config, network_of
from cosim.mobility.sumo.survey import survey_traffic
from cosim.scenario import Scenario
from cosim.support.errors import InputError
from cosim.support.jit import Floats, Ints, Records, Seeds, bind, kernel


class LiveTraffic:
    """Asks SUMO about the tracked vehicles only, and about the rest when a place is open."""

    def __init__(self, scenario: Scenario) -> None:
        assert scenario.traffic
        self._scenario = scenario
        self._traffic = scenario.traffic
        self._config = load_config(scenario)
        self._rules = place_rules(scenario)
        self.awaited_ids = set(eligibility(self._traffic).ids or ())  # asked for, and not yet seen
        self.bridges: list[Bridge] = []

    @functools.cached_property
    def most_vehicles(self) -> int:
        """Room to spare, since other seeds may be busier than the one surveyed."""
        return (
            2 * max(survey_traffic(self._config, self._traffic, eligibility(self._traffic)).counts)
            + 32
        )

    def roads(self) -> Roads:
        return network_of(self._config.network).roads

    def attach(self, places: Records, seeds: Seeds, slot: Ints) -> None:
        self._places, self._seeds, self._slot = places, seeds, slot
        self.bridges = [Bridge(self._config, self._traffic) for _ in seeds]
        self._holders = np.full(places.shape, OPEN)
        self._held_ids: list[list[str | None]] = [[] for _ in seeds]
        self._coordinates_m = np.zeros((len(seeds), 2 * places.shape[1]))
        self._has_vacancy = np.zeros(len(seeds), np.int64)
        self._follow = bind(
            _follow, self._rules, self._coordinates_m, places, self._holders, self._has_vacancy
        )

    def reset(self) -> None:
        for bridge, seed in zip(self.bridges, self._seeds.tolist(), strict=True):
            bridge.send_load(episode_start(self._scenario, seed))
        self._holders[:] = OPEN
        for env, bridge in enumerate(self.bridges):
            bridge.finish_load()
            self._held_ids[env] = [None] * self._places.shape[1]
            self._refill(env)

    def advance(self) -> None:
        # All are told before any is awaited, so that those in other processes step together.
        for env, bridge in enumerate(self.bridges):
            bridge.send("step", self._held_ids[env])
        for env, bridge in enumerate(self.bridges):
            self._coordinates_m[env] = bridge.receive()
        if self._follow():
            for env in self._has_vacancy.nonzero()[0].tolist():
                self._refill(env)

    def _refill(self, env: int) -> None:
        holders, held_ids = self._holders[env], self._held_ids[env]
        for place in (holders < 0).nonzero()[0].tolist():
            held_ids[place] = None
        open_places = (holders == OPEN).nonzero()[0].tolist()
        if not open_places:
            return
        ids, positions_m = self.bridges[env].call("candidates", held_ids)
        if not ids:
            return
        seed, slot, is_free = self._seeds[env], self._slot[0], np.ones(len(ids), bool)
        left_out = fill(
            self._rules, seed, slot, self._places[env], holders, positions_m, is_free, 0
        )
        if left_out and self._traffic.tracked == "all":
            raise InputError(
                f"traffic.tracked: all made room for {len(holders)} vehicles, and more came. "
                "Set it to a larger number."
            )
        for place, holder in zip(open_places, holders[open_places].tolist(), strict=True):
            if holder >= 0:
                held_ids[place] = ids[holder]
                self.awaited_ids.discard(ids[holder])

    def visit(self, callback: Callable[[Any, Any, int], object], state: object) -> None:
        """Call `callback(sumo, state, env)` with each environment's TraCI connection."""
        for env, bridge in enumerate(self.bridges):
            bridge.with_api(lambda sumo: callback(sumo, state, env))  # noqa: B023

    def tracked_ids(self, env: int) -> list[str | None]:
        return list(self._held_ids[env])

    def close(self) -> None:
        for bridge in self.bridges:
            bridge.close()


@kernel
def _follow(
    rules: PlaceRules, coordinates_m: Floats, places: Records, holders: Ints, has_vacancy: Ints
) -> bool:
    """Move the places, and flag each environment that lost a vehicle or still lacks one."""
    any_vacancy = False
    for env in range(len(places)):
        has_vacancy[env] = 0
        for place in range(places.shape[1]):
            x_m, y_m = coordinates_m[env, 2 * place], coordinates_m[env, 2 * place + 1]
            has_left = holders[env, place] >= 0 and not follow(rules, places[env, place], x_m, y_m)
            if has_left:
                holders[env, place] = rules.when_left
            if has_left or holders[env, place] == OPEN:
                has_vacancy[env] = any_vacancy = True
    return any_vacancy
