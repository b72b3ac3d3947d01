"""Which node gets a channel that has become free."""

import math

from cosim.engine.world import NOBODY
from cosim.support.jit import Floats, Record, Records, inlined, record

NAMES = ("max-weight", "whittle", "oldest-first", "round-robin", "best-link")
MAX_WEIGHT, WHITTLE, OLDEST_FIRST, ROUND_ROBIN, BEST_LINK, OWN = range(6)

# One node's upload. Times count from the start of the present slot.
UPLOAD = record(
    uav=int,  # the one that would receive it; NOBODY also while it is on a channel
    updates_per_s=float,  # its link's rate without interference
    done=float,  # the share of an update that has been sent
    sampled_s=float,  # when that update was sampled
    going_on_s=float,  # the age that finishing it gains, over the share that is left
    known_s=float,  # when the latest update that has arrived was sampled
    finished_s=float,  # when it arrived
    turns=int,  # updates that arrived in this slot
    sent=float,  # updates and parts of them, in this slot
    was_present=bool,
    was_heard=bool,
)

_TINY_S = 1e-6  # lets the rate decide among nodes of age 0


@inlined
def whittle_index(age_s: float, updates_per_s: float, slot_s: float) -> float:
    """Return twice Whittle's index p h (h + 2 / p - 1) / 2, for the age h in slots, times slot_s.

    p is the share of an update that a slot carries. From 1 on, the last term stays as it is there.
    """
    return age_s * (age_s * updates_per_s + 2 - min(updates_per_s * slot_s, 1.0))


@inlined
def pick(
    scheduler: int, uploads: Records, uav: int, now_s: float, slot_s: float, ranks: Floats
) -> int:
    """Return the node to give a channel of this UAV, or `NOBODY`. `ranks` [node] are the user's.

    max-weight   the highest age × age gained by finishing / time to finish
    whittle      the highest `whittle_index`, at the rate at which the upload would finish
    oldest-first the highest age
    round-robin  the longest since its last update arrived
    best-link    the highest rate, and among equal rates the highest age
    the user's   the highest rank among those with the fewest updates in this slot
    """
    best, best_key = NOBODY, -math.inf
    for node_index, upload in enumerate(uploads):
        age_s = now_s - upload.known_s + _TINY_S
        if scheduler == MAX_WEIGHT:
            key = age_s * upload.updates_per_s * max(age_s, upload.going_on_s)
        elif scheduler == WHITTLE:
            pace = max(upload.going_on_s / age_s, 1.0)
            key = whittle_index(age_s, upload.updates_per_s * pace, slot_s)
        elif scheduler == OLDEST_FIRST:
            key = age_s
        elif scheduler == ROUND_ROBIN:
            key = -upload.finished_s
        elif scheduler == BEST_LINK:
            key = upload.updates_per_s * (1 + 1e-12 * age_s)
        else:
            key = ranks[node_index] - len(ranks) * upload.turns
        key = key if upload.uav == uav else -math.inf
        best = node_index if key > best_key else best
        best_key = max(key, best_key)
    return best


@inlined
def interrupt(upload: Record) -> None:
    """Note what going on with an upload would gain, when it loses its channel."""
    upload.going_on_s = (upload.sampled_s - upload.known_s + _TINY_S) / (1 - upload.done)


@inlined
def starts_afresh(scheduler: int, upload: Record, now_s: float) -> bool:
    """Return whether a node that gets a channel takes a new sample."""
    is_better = now_s - upload.known_s > upload.going_on_s
    return not upload.done or (scheduler <= WHITTLE and is_better)
