"""The life of tasks, in continuous time: arrival, split, upload, processing, and the outcome."""

import math

from cosim.kernels import NOBODY, Record, Records, inlined
from cosim.missions.offloading.state import Queues, Rules

_WHOLE_BIT = 1e-3  # what rounding may leave of an upload


@inlined
def _process(processor: Record, now_s: float, work_s: float, due_s: float) -> float:
    """Queue some work, and return when it would be done. It is given up at its deadline."""
    start_s = max(now_s, processor.free_s)
    processor.free_s = min(start_s + work_s, max(due_s, start_s))
    processor.owed_s += processor.free_s - start_s
    return float(start_s + work_s)


@inlined
def _goes_before(clients: Records, first: Record, second: Record) -> bool:
    """The uplink takes the highest score, and among equals the shortest upload."""
    one, other = clients[first.node], clients[second.node]
    if one.score != other.score:
        return bool(one.score > other.score)
    return bool(first.unsent_bit * other.rate_bps < second.unsent_bit * one.rate_bps)


@inlined
def sort_in(uploading: Records, at: int, clients: Records) -> None:
    """Move the task at `at` to its place among those before it. The last record is scratch."""
    uploading[-1] = uploading[at]
    while at and not _goes_before(clients, uploading[-1], uploading[at - 1]):
        uploading[at] = uploading[at - 1]
        at -= 1
    uploading[at] = uploading[-1]


@inlined
def _earliest_finish(rules: Rules, queues: Queues, env: int, task: Record, cycles: float) -> float:
    """The share at which both parts of a new task are expected to end together."""
    clients, now_s = queues.clients[env], task.born_s
    client = clients[task.node]
    if not client.rate_bps:
        return 0.0
    server, ahead_s, coming_cycles = queues.servers[env, client.uav], 0.0, 0.0
    for other in queues.uploading[env, : queues.tallies[env].uploading]:
        sender = clients[other.node]
        if sender.rate_bps and sender.uav == client.uav and _goes_before(clients, other, task):
            sharers = 1 if other.node == task.node else rules.channels
            ahead_s += other.unsent_bit / sender.rate_bps / sharers
            coming_cycles += other.offloaded_cycles
    local_s, upload_s = cycles / rules.node_hz, task.unsent_bit / client.rate_bps
    remote_s, all_local_s = cycles / rules.uav_hz, max(client.free_s - now_s, 0.0) + local_s
    server_wait_s = max(server.free_s - now_s, 0.0) + coming_cycles / rules.uav_hz
    by_uplink = (all_local_s - ahead_s) / (local_s + upload_s + remote_s)
    by_server = (all_local_s - server_wait_s) / (local_s + remote_s)
    return float(min(max(min(by_uplink, by_server), 0.0), 1.0))


@inlined
def arrive(
    rules: Rules,
    queues: Queues,
    env: int,
    node: int,
    now_s: float,
    kind: tuple[float, float, float],
) -> None:
    """Split a new task, and queue its parts. `kind` is its bits, cycles per bit and deadline."""
    (size_bit, cycles_per_bit, deadline_s), tally = kind, queues.tallies[env]
    client, uploading = queues.clients[env, node], queues.uploading[env]
    if tally.uploading + tally.running >= len(uploading) - 1:
        raise RuntimeError("More tasks wait than chance should ever bring.")
    task, cycles = uploading[tally.uploading], size_bit * cycles_per_bit
    task.node, task.uav, task.born_s, task.due_s = node, NOBODY, now_s, now_s + deadline_s
    task.unsent_bit, task.is_on_air = size_bit, False
    share = client.offload
    if share < 0:
        share = _earliest_finish(rules, queues, env, task, cycles)
    task.unsent_bit, task.offloaded_cycles = share * size_bit, share * cycles
    task.local_done_s = task.remote_done_s = now_s
    if share < 1:
        task.local_done_s = _process(
            client, now_s, (1 - share) * cycles / rules.node_hz, task.due_s
        )
    tally.arrived += 1
    tally.arrived_bit += size_bit
    tally.offloaded_bit += task.unsent_bit
    if share > 0:
        task.remote_done_s = math.inf
        sort_in(uploading, tally.uploading, queues.clients[env])
        tally.uploading += 1
    else:
        queues.running[env, tally.running] = task
        tally.running += 1


@inlined
def upload(rules: Rules, queues: Queues, env: int, now_s: float, until_s: float) -> None:
    """Run the uplinks, from one end of an upload to the next. A late upload is given up."""
    uploading, clients, tally = queues.uploading[env], queues.clients[env], queues.tallies[env]
    while now_s < until_s and tally.uploading:
        first, span_s = _grant_channels(rules, queues, env, now_s, until_s - now_s)
        now_s, kept = min(now_s + span_s, until_s), first
        for task in uploading[first : tally.uploading]:
            client = clients[task.node]
            if task.is_on_air:
                task.unsent_bit -= client.rate_bps * span_s
                client.airtime_s += span_s
                client.is_on_air = False
                if task.unsent_bit < _WHOLE_BIT:
                    server, work_s = (
                        queues.servers[env, client.uav],
                        task.offloaded_cycles / rules.uav_hz,
                    )
                    task.uav, task.remote_done_s = (
                        client.uav,
                        _process(server, now_s, work_s, task.due_s),
                    )
            if task.uav != NOBODY or task.due_s <= now_s + 1e-9:
                queues.running[env, tally.running] = task
                tally.running += 1
            else:
                uploading[kept] = task
                kept += 1
        tally.uploading = kept


@inlined
def _grant_channels(
    rules: Rules, queues: Queues, env: int, now_s: float, span_s: float
) -> tuple[int, float]:
    """Return the lowest task that was looked at, and how long the channels stay as they are."""
    servers, at = queues.servers[env], queues.tallies[env].uploading
    for server in servers:
        server.busy_channels = 0
    free_channels = rules.channels * len(servers)
    while at and free_channels:
        at -= 1
        task = queues.uploading[env, at]
        client = queues.clients[env, task.node]
        task.is_on_air = client.rate_bps > 0 and not client.is_on_air and task.due_s > now_s
        task.is_on_air = task.is_on_air and servers[client.uav].busy_channels < rules.channels
        if task.is_on_air:
            client.is_on_air = True
            servers[client.uav].busy_channels += 1
            free_channels -= 1
            span_s = min(span_s, task.unsent_bit / client.rate_bps, task.due_s - now_s)
    return at, span_s


@inlined
def settle(queues: Queues, uavs: Records, env: int, start_s: float, end_s: float) -> None:
    """Count the tasks that have finished or failed by the slot's end, and keep the others."""
    tally, clients, kept = queues.tallies[env], queues.clients[env], 0
    for task in queues.uploading[env, : tally.uploading]:
        if task.due_s <= end_s or clients[task.node].has_left:
            queues.running[env, tally.running] = task
            tally.running += 1
        else:
            queues.uploading[env, kept] = task
            kept += 1
    tally.uploading, kept = kept, 0
    for task in queues.running[env, : tally.running]:
        is_cut_off = (
            task.uav != NOBODY and task.remote_done_s > start_s and not uavs[task.uav].has_links
        )
        is_lost = is_cut_off or clients[task.node].has_left
        done_s = math.inf if is_lost else max(task.local_done_s, task.remote_done_s)
        if is_lost or min(done_s, task.due_s) <= end_s:
            tally.finished += done_s <= task.due_s
            tally.missed += done_s > task.due_s
            tally.delay_s += min(done_s, task.due_s) - task.born_s
        else:
            queues.running[env, kept] = task
            kept += 1
    tally.running = kept
