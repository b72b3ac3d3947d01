"""Follows the tracked vehicles of SUMO simulations, and fills open tracking slots."""

from collections.abc import Iterator, Sequence

import numpy as np

from cosim.mobility.sumo.session import Caller
from cosim.mobility.tracking_slots import NODE, OPEN, Tracking, TrackingRules, fill, follow
from cosim.support.errors import InputError
from cosim.support.jit import Floats, Ints, bind, kernel

type HeldIds = list[str | None]


class Tracker:
    """Keeps the tracking slots, [env, tracking slot], up to date with live SUMO simulations.

    It asks SUMO about untracked vehicles only when a tracking slot is open.
    """

    def __init__(self, tracking: Tracking, sumos: Sequence[Caller]) -> None:
        self._tracking, self._sumos = tracking, sumos
        self._holders: Ints = np.full(tracking.tracking_slots.shape, OPEN)
        # A list is replaced and never changed, so whoever keeps one keeps that slot's ids.
        self.held_ids: list[HeldIds] = [[] for _ in sumos]
        self._coordinates_m = np.zeros((len(sumos), 2 * tracking.tracking_slots.shape[1]))
        self._has_vacancy = np.zeros(len(sumos), np.int64)
        self._follow = bind(
            _follow, tracking, self._coordinates_m, self._holders, self._has_vacancy
        )

    def reset(self) -> None:
        """Open every tracking slot, and fill them from the vehicles now in the flight area."""
        self._holders[:] = OPEN
        for env in range(len(self._sumos)):
            self.held_ids[env] = [None] * self._holders.shape[1]
            self._refill(env)

    def advance(self) -> None:
        """Run each SUMO for one time slot, move the tracked vehicles and refill open slots."""
        # Send all requests before waiting, so that SUMOs in other processes step in parallel.
        for env, sumo in enumerate(self._sumos):
            sumo.send("step", self.held_ids[env])
        for env, sumo in enumerate(self._sumos):
            self._coordinates_m[env] = sumo.receive()
        if self._follow():
            for env in self._has_vacancy.nonzero()[0].tolist():
                self._refill(env)

    def _refill(self, env: int) -> None:
        holders, sumo = self._holders[env], self._sumos[env]
        self.held_ids[env] = held_ids = self.held_ids[env].copy()
        for tracking_slot in (holders < 0).nonzero()[0].tolist():
            held_ids[tracking_slot] = None
        open_slots = (holders == OPEN).nonzero()[0]
        if not len(open_slots):
            return
        sumo.send("candidates", held_ids)
        ids, positions_m = sumo.receive()
        if not ids:
            return
        rules, tracking_slots, seeds, slot = self._tracking
        nodes, is_free = tracking_slots[env], np.ones(len(ids), bool)
        left_out = fill(rules, seeds[env], slot[0], nodes, holders, positions_m, is_free, 0)
        if left_out and rules.takes_everyone:
            raise InputError(
                f"traffic.tracked: all made room for {len(holders)} vehicles, and more came. "
                "Set it to a larger number."
            )
        for tracking_slot in open_slots[holders[open_slots] >= 0].tolist():
            held_ids[tracking_slot] = ids[holders[tracking_slot]]


def scout(
    sumo: Caller, rules: TrackingRules, seed: int, count: int
) -> Iterator[tuple[bytes, HeldIds]]:
    """Track one episode next to its SUMO, in a child process, ahead of the flight.

    For each time slot from 0 on, yield its `count` tracking slots as `NODE` records, and their ids.
    """
    tracking_slots, slot = np.zeros((1, count), NODE), np.zeros(1, int)
    tracker = Tracker(Tracking(rules, tracking_slots, np.array([seed], np.uint64), slot), [sumo])
    tracker.reset()
    while True:
        yield tracking_slots.tobytes(), tracker.held_ids[0]
        slot[0] += 1
        tracker.advance()


@kernel
def _follow(tracking: Tracking, coordinates_m: Floats, holders: Ints, has_vacancy: Ints) -> bool:
    """Move the tracked vehicles, and flag each environment that lost one or still lacks one."""
    rules, any_vacancy = tracking.rules, False
    for env in range(len(holders)):
        has_vacancy[env] = 0
        for tracking_slot in range(holders.shape[1]):
            node = tracking.tracking_slots[env, tracking_slot]
            x_m = coordinates_m[env, 2 * tracking_slot]
            y_m = coordinates_m[env, 2 * tracking_slot + 1]
            has_left = holders[env, tracking_slot] >= 0 and not follow(rules, node, x_m, y_m)
            if has_left:
                holders[env, tracking_slot] = rules.when_left
            if has_left or holders[env, tracking_slot] == OPEN:
                has_vacancy[env] = any_vacancy = True
    return any_vacancy
