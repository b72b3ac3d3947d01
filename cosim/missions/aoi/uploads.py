"""Updates over a limited number of channels, in continuous time. An upload may span slots."""

from typing import NamedTuple

from cosim.engine.actions import gives_scores, term_value
from cosim.engine.links import powered_bps
from cosim.engine.world import NOBODY, World
from cosim.missions.aoi.schedulers import OWN, interrupt, pick, starts_afresh
from cosim.missions.aoi.service import Freshness, close_slot
from cosim.physics.rates import rate_bps
from cosim.support.jit import Floats, Ints, Record, Records, inlined, kernel, record

CHANNEL = record(node=int, updates_per_s=float)
_WHOLE = 1 - 1e-9


class Spectrum(NamedTuple):
    """The channels and what is on them."""

    update_bit: float
    scheduler: int
    shares_band: bool
    uploads: Records  # [env, node] of UPLOAD
    channels: Records  # [env, uav, channel] of CHANNEL
    ranks: Floats  # [env, uav, node], by the user's scheduler or scores; less than `nodes` apart
    is_scored: Ints  # [env, uav]: whether the action's scores take the scheduler's place


@kernel
def take_scores(world: World, spectrum: Spectrum, actions: Floats, start: int) -> None:
    """Rank the nodes by the action term `scores`, for each UAV that gives any."""
    nodes = world.nodes.shape[1]
    for env in range(*world.span):
        for index, action in enumerate(actions[env]):
            spectrum.is_scored[env, index] = gives_scores(action, start, nodes)
            for node_index in range(nodes * spectrum.is_scored[env, index]):
                spectrum.ranks[env, index, node_index] = (
                    term_value(action, start, node_index, 0) / 3
                )


@kernel
def run_uploads(
    world: World, state: Freshness, spectrum: Spectrum, terms: tuple[int, int], rewards: Floats
) -> None:
    """Run the channels through a slot, and write the ages and the rewards [env, uav, term]."""
    slot_s = world.airframe.slot_s
    for env in range(*world.span):
        uploads, tally = spectrum.uploads[env], state.tallies[env]
        present, age_s = _begin_slot(world, spectrum, env, tally)
        updates_before = tally.updates
        age_s -= _run_channels(world, spectrum, env, tally) / slot_s
        for node_index, upload in enumerate(uploads):
            upload.sampled_s -= slot_s
            upload.known_s -= slot_s
            upload.finished_s -= slot_s
            state.ages_s[env, node_index] = -upload.known_s
            tally.peak_age_s = max(tally.peak_age_s, -upload.known_s)
        data_bit = (tally.updates - updates_before) * spectrum.update_bit
        close_slot(world, state, env, present, age_s, data_bit, terms, rewards[env])


@inlined
def _begin_slot(world: World, spectrum: Spectrum, env: int, tally: Record) -> tuple[int, float]:
    """Return the nodes that are there for the whole slot, and their mean ages if none is heard.

    A vehicle enters at the end of a slot, with age 0.
    """
    slot_s, present, age_s = world.airframe.slot_s, 0, 0.0
    per_bit = 1 / spectrum.update_bit
    for node_index, upload in enumerate(spectrum.uploads[env]):
        node = world.nodes[env, node_index]
        upload.uav, upload.turns, upload.sent = NOBODY, 0, 0.0
        if node.entered or not node.present:
            tally.departures += upload.was_present
            tally.unheard_departures += upload.was_present and not upload.was_heard
            tally.abandoned_bit += upload.done * spectrum.update_bit
            upload.done, upload.known_s, upload.finished_s = 0.0, slot_s, slot_s
            upload.going_on_s, upload.was_present, upload.was_heard = 0.0, node.present, False
            continue
        present += 1
        age_s += slot_s / 2 - upload.known_s
        for index in range(world.uavs.shape[1]):
            link = world.links[env, index, node_index]
            if link.in_use:
                link_bps = rate_bps(world.channel, link.gain * link.fading, link.is_blocked)
                upload.uav, upload.updates_per_s = index, link_bps * per_bit
    return present, age_s


@inlined
def _run_channels(world: World, spectrum: Spectrum, env: int, tally: Record) -> float:
    """Go from one finished upload to the next. Return the area cut from under the ages, in s²."""
    slot_s, uploads, channels = world.airframe.slot_s, spectrum.uploads[env], spectrum.channels[env]
    for own_channels in channels:
        for channel in own_channels:
            channel.node = NOBODY
    now_s = cut_s2 = 0.0
    while now_s < slot_s * _WHOLE:
        _fill_channels(spectrum, env, now_s, slot_s, tally)
        span_s = slot_s - now_s
        for index, own_channels in enumerate(channels):
            for number, channel in enumerate(own_channels):
                if channel.node != NOBODY:
                    if spectrum.shares_band:
                        channel.updates_per_s = _interfered(world, spectrum, env, index, number)
                    span_s = min(span_s, (1 - uploads[channel.node].done) / channel.updates_per_s)
        now_s += span_s
        for index, own_channels in enumerate(channels):
            for channel in own_channels:
                if channel.node != NOBODY:
                    upload, share = uploads[channel.node], channel.updates_per_s * span_s
                    upload.done += share
                    upload.sent += share
                    world.links[env, index, channel.node].is_active |= share > 0
                    if upload.done >= _WHOLE:
                        cut_s2 += (upload.sampled_s - upload.known_s) * (slot_s - now_s)
                        _deliver(upload, now_s, tally)
                        upload.uav, channel.node = index, NOBODY
    for own_channels in channels:
        for channel in own_channels:
            if channel.node != NOBODY and uploads[channel.node].done:
                interrupt(uploads[channel.node])
    return cut_s2


@inlined
def _fill_channels(
    spectrum: Spectrum, env: int, now_s: float, slot_s: float, tally: Record
) -> None:
    uploads = spectrum.uploads[env]
    for index, own_channels in enumerate(spectrum.channels[env]):
        for channel in own_channels:
            if channel.node == NOBODY:
                ranks = spectrum.ranks[env, index]
                scheduler = OWN if spectrum.is_scored[env, index] else spectrum.scheduler
                channel.node = pick(scheduler, uploads, index, now_s, slot_s, ranks)
                if channel.node == NOBODY:
                    break
                upload = uploads[channel.node]
                upload.uav, channel.updates_per_s = NOBODY, upload.updates_per_s
                if starts_afresh(scheduler, upload, now_s):
                    tally.abandoned_bit += upload.done * spectrum.update_bit
                    upload.done, upload.sampled_s = 0.0, now_s
                upload.going_on_s = 0.0


@inlined
def _interfered(world: World, spectrum: Spectrum, env: int, index: int, number: int) -> float:
    """A channel's updates per second, beside the nodes now on the same channel of other UAVs."""
    links, heard = world.links[env, index], 0.0
    for other, channels in enumerate(spectrum.channels[env]):
        if other != index and channels[number].node != NOBODY:
            heard += links[channels[number].node].gain * links[channels[number].node].fading
    link = links[spectrum.channels[env, index, number].node]
    return powered_bps(world.channel, link, 1.0, heard) / spectrum.update_bit


@inlined
def _deliver(upload: Record, now_s: float, tally: Record) -> None:
    tally.updates += 1
    tally.peak_age_s = max(tally.peak_age_s, now_s - upload.known_s)
    upload.done, upload.known_s, upload.finished_s = 0.0, upload.sampled_s, now_s
    upload.turns += 1
    upload.was_heard = True
