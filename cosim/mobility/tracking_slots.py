"""Tracking slots: which vehicles the UAVs serve, by one rule for live and replayed traffic.

A vehicle keeps its tracking slot while it is inside the flight area. Open tracking slots go to a
seeded, uniformly random choice of the other vehicles there.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cosim.mobility.resolved import ResolvedScenario
from cosim.support.jit import Floats, Ints, Record, Records, Seeds, inlined, kernel, record
from cosim.support.streams import Purpose, open_stream, uniform

NODE = record(
    x_m=float,
    y_m=float,
    vx_mps=float,
    vy_mps=float,
    present=bool,
    entered=bool,  # the vehicle got this tracking slot in the current time slot
    keeper=np.int16,  # the serving UAV: the engine sets this for a fleet
)

# Holders of an empty tracking slot: OPEN may be filled, CLOSED stays empty for the episode.
OPEN = -1
CLOSED = -2


class TrackingRules(NamedTuple):
    """The settings that decide when a vehicle gets or loses a tracking slot."""

    area_m: tuple[float, float, float, float]
    slot_s: float
    when_left: int  # OPEN or CLOSED
    takes_everyone: bool
    slots_per_step: int  # of SUMO; open tracking slots are filled at the ends of its steps


class Tracking(NamedTuple):
    """What a traffic source works on. It updates `tracking_slots` in place, and reads the rest."""

    rules: TrackingRules
    tracking_slots: Records  # [env, tracking slot]
    seeds: Seeds  # [env]
    slot: Ints  # [1]


def tracking_rules(scenario: ResolvedScenario, slots_per_step: int) -> TrackingRules:
    """Build the rules. A freed tracking slot reopens with `refill` or with `tracked: all`."""
    assert scenario.traffic
    takes_everyone = scenario.traffic.tracked == "all"
    when_left = OPEN if scenario.traffic.refill or takes_everyone else CLOSED
    return TrackingRules(
        scenario.area_m, float(scenario.slot_s), when_left, takes_everyone, slots_per_step
    )


@inlined
def _is_inside(rules: TrackingRules, x_m: float, y_m: float) -> bool:
    x_min, y_min, x_max, y_max = rules.area_m
    return x_min <= x_m <= x_max and y_min <= y_m <= y_max


@inlined
def follow(rules: TrackingRules, node: Record, x_m: float, y_m: float) -> bool:
    """Update a tracked node's position and velocity. Return whether it is still in the area.

    The position is NaN if the vehicle is gone.
    """
    node.entered = False
    node.present = _is_inside(rules, x_m, y_m)
    if node.present:
        node.vx_mps = (x_m - node.x_m) / rules.slot_s
        node.vy_mps = (y_m - node.y_m) / rules.slot_s
        node.x_m, node.y_m = x_m, y_m
    return bool(node.present)


@kernel
def fill(
    rules: TrackingRules,
    seed: np.uint64,
    slot: int,
    tracking_slots: Records,
    holders: Ints,
    positions_m: Floats,
    is_free: NDArray[np.bool_],
    first_row: int,
) -> int:
    """Give one environment's open tracking slots to random untracked vehicles in the area.

    `positions_m` is [vehicle, 2], and `is_free` is [vehicle]. Vehicle i is stored in `holders` as
    `first_row + i`. Returns how many of these vehicles got no tracking slot.
    """
    if slot % rules.slots_per_step:  # so that shorter slots track the same vehicles
        return 0
    vacancies = candidates = 0
    for holder in holders:
        vacancies += holder == OPEN
    for index in range(len(positions_m)):
        is_free[index] &= _is_inside(rules, positions_m[index, 0], positions_m[index, 1])
        candidates += is_free[index]
    left_out = max(candidates - vacancies, 0)

    # Selection sampling: one pass, and every subset is equally likely.
    stream = open_stream(seed, Purpose.TRACKING, slot // rules.slots_per_step)
    tracking_slot = 0
    for index in range(len(positions_m)):
        if not is_free[index]:
            continue
        if uniform(stream, candidates) * candidates < vacancies:
            while holders[tracking_slot] != OPEN:
                tracking_slot += 1
            holders[tracking_slot] = first_row + index
            node = tracking_slots[tracking_slot]
            node.x_m, node.y_m = positions_m[index, 0], positions_m[index, 1]
            node.vx_mps = node.vy_mps = 0.0
            node.present = node.entered = True
            vacancies -= 1
        candidates -= 1
    return left_out
