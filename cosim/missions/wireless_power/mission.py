"""The wireless-power mission: its state, stages and metrics."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cosim.engine.own_models import checked
from cosim.engine.simulation import Simulation
from cosim.engine.world import NOBODY, World
from cosim.missions.wireless_power import fleet, observation, reward, scheduling, service
from cosim.missions.wireless_power.harvesting import make_harvester
from cosim.missions.wireless_power.state import BUFFER, OUTCOME, TALLY, TASK, PowerState
from cosim.physics.arrivals import poisson_tables
from cosim.physics.channel import dbm_to_w
from cosim.scenario import Scenario
from cosim.support.code import load_code
from cosim.support.jit import Floats, Stage, bind

_SCHEDULERS = {"priority": scheduling.score_by_priority, "route": scheduling.score_by_route}
_REWARDS = {"default": reward.compute_reward, "paper": reward.compute_paper_reward}


class WirelessPowerMission:
    objectives: Sequence[str] = ("collection", "harvest", "energy")
    auxiliary_terms: Sequence[str] = ("auxiliary",)
    need_name = "packets"

    def __init__(self, simulation: Simulation) -> None:
        scenario, world = simulation.scenario, simulation.world
        self.network = state = _make_state(scenario, world)
        self.reach_m = state.collection_radius_m
        self.needs, self.pressing_need = state.buffers["packets"], float(state.buffer_packets)
        self.rewards = np.zeros((*world.uavs.shape, 4))
        self.arrays = [state.buffers, state.tasks, state.outcomes, state.tallies]
        self._links = world.links
        self._fill_buffers = bind(service.fill_first_buffers, world, state)
        scores = np.zeros(world.links.shape)
        self._schedule: list[Stage] = [
            _own_scheduler(simulation, state, scores)
            if scenario.models.scheduler
            else bind(_SCHEDULERS[scenario.wireless_power.scheduler], world, state, scores),
            bind(scheduling.choose_targets, world, state, scores),
        ]
        self.before_links: list[Stage] = [bind(service.serve, world, state), *self._schedule]
        self.before_fading: list[Stage] = []
        self.after_links: list[Stage] = [
            bind(service.judge_links, world, state),
            bind(_REWARDS[scenario.reward], world, state, self.rewards),
        ]
        if scenario.uav.count > 1:
            shares_band = scenario.radio.bands == "shared"
            self.before_links.insert(0, bind(fleet.share_harvest, world, state))
            self.before_links.append(bind(fleet.cross_links, world, state, shares_band))
            if shares_band:
                self.after_links.insert(0, bind(fleet.interfere, world, state))

        self.observer = observation.make_observer(scenario, world, state)

    def reset(self) -> None:
        state = self.network
        for records in self.arrays:
            records.view(np.uint8)[:] = 0
        state.tasks["target"] = state.tasks["source"] = NOBODY
        state.tasks["trigger_radius_m"] = state.trigger_radius_m or self.reach_m
        self._links["wanted"] = self._links["in_use"] = False
        self._fill_buffers()
        for stage in self._schedule:
            stage()

    def has_met_nodes(self) -> NDArray[np.bool_]:
        return np.asarray(self.network.tallies["nodes"] > 0)

    def metrics(self) -> dict[str, Floats]:
        tallies = self.network.tallies
        packets = tallies["start_packets"] + tallies["generated_packets"]
        delivered_mbit = tallies["delivered_packets"] * self.network.packet_bit / 1e6
        return {
            "sum_rate_mbps": tallies["sum_rate_bps"] / 1e6,
            "harvested_uj": tallies["harvest_j"] * 1e6,
            "data_mbit": delivered_mbit.copy(),
            "delivered_mbit": delivered_mbit,
            "dropped_fraction": tallies["dropped_packets"] / np.where(packets > 0, packets, np.nan),
            "hovers": tallies["hovers"].copy(),
            "mean_charged_devices": tallies["charged_nodes"] / np.maximum(tallies["hovers"], 1),
        }


def _own_scheduler(simulation: Simulation, state: PowerState, scores: Floats) -> Stage:
    scheduler = load_code(simulation.scenario.models.scheduler)

    def score() -> None:
        if (state.tasks["target"] == NOBODY).any():
            scores[:] = checked("scheduler", scheduler(simulation), scores.shape)

    return score


def _make_state(scenario: Scenario, world: World) -> PowerState:
    settings = scenario.wireless_power
    drawn = len(settings.arrival_rates_pps)
    own_pps = np.array((scenario.devices and scenario.devices.rates_pps) or (), float)
    distinct_pps, indices = np.unique(own_pps[own_pps >= 0], return_inverse=True)
    given_rates = np.full(world.nodes.shape[1], -1)
    given_rates[np.flatnonzero(own_pps >= 0)] = drawn + indices
    rates_pps = np.concatenate([settings.arrival_rates_pps, distinct_pps], dtype=float)
    return PowerState(
        collection_radius_m=float(settings.collection_radius_m),
        trigger_radius_m=float(settings.trigger_radius_m or 0),
        charging_radius_m=float(settings.charging_radius_m),
        serve_in_flight=settings.serve_in_flight,
        charging_power_w=dbm_to_w(settings.charging_power_dbm),
        harvester=make_harvester(settings),
        buffer_packets=settings.buffer_packets,
        start_packets=settings.start_packets,
        packet_bit=settings.buffer_mbit * 1e6 / settings.buffer_packets,
        rates_pps=rates_pps,
        drawn_rates=drawn,
        given_rates=given_rates,
        arrivals=poisson_tables((rates_pps * scenario.slot_s).tolist()),
        buffers=np.zeros(world.nodes.shape, BUFFER),
        tasks=np.zeros(world.uavs.shape, TASK),
        outcomes=np.zeros(world.uavs.shape, OUTCOME),
        tallies=np.zeros(len(world.seeds), TALLY),
    )
