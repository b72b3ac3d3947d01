"""One slot of the offloading mission: the uplinks' rates, the tasks, the energy and the reward."""

import math

from cosim.kernels import (
    Floats,
    Record,
    Records,
    World,
    attach,
    inlined,
    kernel,
    open_stream,
    power_share,
    powered_bps,
    spend,
    term_value,
    uniform,
)
from cosim.missions.offloading.state import Queues, Rules
from cosim.missions.offloading.tasks import arrive, settle, sort_in, upload


@kernel
def connect_clients(
    world: World, rules: Rules, queues: Queues, actions: Floats, starts: tuple[int, int, int]
) -> None:
    """Give each node its UAV, that UAV's orders and its rate.

    `starts` are those of the action terms `offload`, `scores` and `power`.
    """
    for env in range(*world.span):
        links, clients = world.links[env], queues.clients[env]
        for node_index, client in enumerate(clients):
            node = world.nodes[env, node_index]
            client.uav = attach(links, node_index)
            client.has_left = node.entered or not node.present
            action = actions[env, max(client.uav, 0)]
            client.offload = term_value(action, starts[0], node_index, -1.0)
            client.score = term_value(action, starts[1], node_index, 0.0)
            client.power_share, client.rate_bps = power_share(action, starts[2]), 0.0
        for index, own_links in enumerate(links):
            heard = _heard(world, rules, clients, own_links) if rules.shares_band else 0.0
            for node_index, client in enumerate(clients):
                if client.uav == index and not client.has_left:
                    link = own_links[node_index]
                    client.rate_bps = powered_bps(world.channel, link, client.power_share, heard)


@inlined
def _heard(world: World, rules: Rules, clients: Records, links: Records) -> float:
    """The mean interference on one channel, if the others' nodes send as much as a slot ago."""
    heard = 0.0
    for node_index, link in enumerate(links):
        client = clients[node_index]
        if link.wanted and not link.in_use and not client.has_left:
            heard += client.airtime_s * client.power_share * link.gain * link.fading
    return heard / world.airframe.slot_s / rules.channels


@kernel
def run_tasks(
    world: World, rules: Rules, queues: Queues, terms: tuple[int, int, int], rewards: Floats
) -> None:
    """Run the tasks through a slot, and write the rewards [env, uav, term]."""
    slot_s = world.airframe.slot_s
    start_s, end_s = (world.slot[0] - 1) * slot_s, world.slot[0] * slot_s
    for env in range(*world.span):
        tally, clients, uavs = queues.tallies[env], queues.clients[env], world.uavs[env]
        cost_before_s = tally.delay_s + rules.miss_penalty_s * tally.missed
        for client in clients:
            client.airtime_s = 0.0
        for at in range(1, tally.uploading):  # the rates have changed
            sort_in(queues.uploading[env], at, clients)
        _run_arrivals(world, rules, queues, env, start_s, end_s)
        settle(queues, uavs, env, start_s, end_s)

        present, node_j, uav_j = 0, 0.0, 0.0
        for node_index, client in enumerate(clients):
            present += world.nodes[env, node_index].present
            node_j += rules.node_w * _worked_s(client, end_s, not client.has_left)
            node_j += rules.radio_w * client.power_share * client.airtime_s
            client.queue_s = client.owed_s
            if client.airtime_s:
                world.links[env, client.uav, node_index].is_active = True
        for index, uav in enumerate(uavs):
            spend(uav, rules.uav_w * _worked_s(queues.servers[env, index], end_s, uav.has_links))
            uav_j += uav.slot_energy_j
        tally.node_energy_j += node_j
        cost_s = tally.delay_s + rules.miss_penalty_s * tally.missed - cost_before_s
        expected_tasks = rules.tasks_per_s * slot_s * max(present, 1)
        for reward in rewards[env]:
            reward[terms[0]] = -cost_s / expected_tasks
            reward[terms[1]] = -rules.node_energy_price * node_j / expected_tasks
            reward[terms[2]] = -rules.energy_price * uav_j / len(uavs) / slot_s


@inlined
def _run_arrivals(
    world: World, rules: Rules, queues: Queues, env: int, now_s: float, end_s: float
) -> None:
    """One Poisson process for all nodes. A task that falls to an absent node is left out."""
    stream, draw = open_stream(world.seeds[env], rules.stream, world.slot[0]), 0
    nodes = world.nodes.shape[1]
    while now_s < end_s:
        next_s = now_s - math.log(uniform(stream, draw)) / (rules.tasks_per_s * nodes)
        upload(rules, queues, env, now_s, min(next_s, end_s))
        now_s, node = next_s, int(uniform(stream, draw + 1) * nodes)
        if now_s < end_s and not queues.clients[env, node].has_left:
            size_bit = _between(rules.task_bit, uniform(stream, draw + 2))
            cycles_per_bit = _between(rules.cycles_per_bit, uniform(stream, draw + 3))
            deadline_s = _between(rules.deadline_s, uniform(stream, draw + 4))
            arrive(rules, queues, env, node, now_s, (size_bit, cycles_per_bit, deadline_s))
        draw += 5


@inlined
def _between(bounds: tuple[float, float], share: float) -> float:
    return bounds[0] + share * (bounds[1] - bounds[0])


@inlined
def _worked_s(processor: Record, end_s: float, is_on: bool) -> float:
    """How long a processor was busy in this slot. One that is off or gone drops its queue."""
    if not is_on:
        processor.free_s = processor.owed_s = 0.0
    left_s = max(processor.free_s - end_s, 0.0)
    worked_s, processor.owed_s = processor.owed_s - left_s, left_s
    return float(max(worked_s, 0.0))
