"""Follows the tracked vehicles of SUMO simulations, and fills open tracking slots."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from cosim.mobility.sumo.session import Caller
from cosim.mobility.tracking_slots import NODE, OPEN, TrackingRules, fill, follow
from cosim.support.errors import InputError
from cosim.support.jit import Floats, Ints, Records, Seeds, bind, kernel

HeldIds: TypeAlias = list[str | None]


class Tracker:
    """Keeps the tracking slots, [env, tracking slot], up to date with live SUMO simulations.

    It asks SUMO about untracked vehicles only when a tracking slot is open.
    """

    def __init__(
        self,
        rules: TrackingRules,
        sumos: Sequence[Caller],
        tracking_slots: Records,
        seeds: Seeds,
        slot: Ints,
    ) -> None:
        self._rules, self._sumos = rules, sumos
        self._tracking_slots, self._seeds, self._slot = tracking_slots, seeds, slot
        self._holders = np.full(tracking_slots.shape, OPEN)
        # A list is replaced and never changed, so whoever keeps one keeps that slot's ids.
        self.held_ids: list[HeldIds] = [[] for _ in sumos]
        self._coordinates_m = np.zeros((len(sumos), 2 * tracking_slots.shape[1]))
        self._has_vacancy = np.zeros(len(sumos), np.int64)
        self._follow = bind(
            _follow, rules, self._coordinates_m, tracking_slots, self._holders, self._has_vacancy
        )

    def reset(self) -> None:
        """Open every tracking slot, and fill them from the vehicles now in the flight area."""
        self._holders[:] = OPEN
        for env in range(len(self._sumos)):
            self.held_ids[env] = [None] * self._tracking_slots.shape[1]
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
        seed, slot, is_free = self._seeds[env], self._slot[0], np.ones(len(ids), bool)
        left_out = fill(
            self._rules, seed, slot, self._tracking_slots[env], holders, positions_m, is_free, 0
        )
        if left_out and self._rules.takes_everyone:
            raise InputError(
                f"traffic.tracked: all made room for {len(holders)} vehicles, and more came. "
                "Set it to a larger number."
            )
        for tracking_slot in open_slots[holders[open_slots] >= 0].tolist():
            held_ids[tracking_slot] = ids[holders[tracking_slot]]


class Scout:
    """Tracks one episode next to its SUMO, in a child process, ahead of the flight."""

    def __init__(self, sumo: Caller, rules: TrackingRules, seed: int, tracking_slots: int) -> None:
        self._tracking_slots, self._slot = np.zeros((1, tracking_slots), NODE), np.zeros(1, int)
        self._tracker = Tracker(
            rules, [sumo], self._tracking_slots, np.array([seed], np.uint64), self._slot
        )
        self._slot[0] = -1

    def report(self, slots: int) -> tuple[bytes, list[HeldIds]]:
        """Run the next `slots` time slots, and return their tracking slots and vehicle ids.

        The bytes are `NODE` records, [slot, tracking slot]. The first report starts with slot 0.
        """
        tracking_slots, held_ids = [], []
        for _ in range(slots):
            self._slot[0] += 1
            if self._slot[0]:
                self._tracker.advance()
            else:
                self._tracker.reset()
            tracking_slots.append(self._tracking_slots.tobytes())
            held_ids.append(self._tracker.held_ids[0])
        return b"".join(tracking_slots), held_ids


@kernel
def _follow(
    rules: TrackingRules,
    coordinates_m: Floats,
    tracking_slots: Records,
    holders: Ints,
    has_vacancy: Ints,
) -> bool:
    """Move the tracked vehicles, and flag each environment that lost one or still lacks one."""
    any_vacancy = False
    for env in range(len(tracking_slots)):
        has_vacancy[env] = 0
        for tracking_slot in range(tracking_slots.shape[1]):
            x_m, y_m = (
                coordinates_m[env, 2 * tracking_slot],
                coordinates_m[env, 2 * tracking_slot + 1],
            )
            has_left = holders[env, tracking_slot] >= 0 and not follow(
                rules, tracking_slots[env, tracking_slot], x_m, y_m
            )
            if has_left:
                holders[env, tracking_slot] = rules.when_left
            if has_left or holders[env, tracking_slot] == OPEN:
                has_vacancy[env] = any_vacancy = True
    return any_vacancy
