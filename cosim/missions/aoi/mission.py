"""The Age of Information mission: its state, stages and metrics."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cosim.engine.simulation import Simulation
from cosim.missions.aoi import observation, service, uplinks
from cosim.physics.channel import gain_for_rate, mean_gain
from cosim.support.errors import InputError
from cosim.support.jit import Floats, Stage, bind

STALE_S = 30.0


class AoiMission:
    objectives: Sequence[str] = ("efficiency", "freshness")
    auxiliary_terms: Sequence[str] = ()
    need_name, pressing_need = "age_s", STALE_S

    def __init__(self, simulation: Simulation) -> None:
        scenario, world = simulation.scenario, simulation.world
        self._world, self._update_size_mbit = world, scenario.aoi.update_size_mbit
        settings, traffic = scenario.aoi, scenario.traffic
        envs, nodes = world.nodes.shape
        tracks_all = bool(traffic and traffic.tracked == "all")
        self.state = state = service.Freshness(
            update_rate_bps=settings.update_size_mbit * 1e6 / scenario.slot_s,
            share_bandwidth=settings.share_bandwidth,
            efficiency_price=float(settings.efficiency_price),
            age_price=float(settings.age_price),
            tracking_slots=0 if tracks_all else nodes,
            ages_s=np.zeros((envs, nodes)),
            tallies=np.zeros(envs, service.TALLY),
        )
        self.reach_m = self._reach_m(float(scenario.uav.altitude_m))
        self.needs = state.ages_s
        self.arrays = [state.ages_s, state.tallies]
        self.rewards = np.zeros((*world.uavs.shape, len(self.objectives)))
        self.before_links: list[Stage] = [bind(service.choose_links, world)]
        self.before_fading, interference = uplinks.fleet_stages(scenario, world)
        self.after_links: list[Stage] = [
            *interference,
            bind(service.collect_updates, world, state, self.rewards),
        ]

        if scenario.observation == "paper" and tracks_all and scenario.is_live:
            raise InputError(
                "observation: paper lists every node, so give traffic.tracked a number."
            )
        self.observer = observation.make_observer(scenario, world, state.ages_s)

    def _reach_m(self, altitude_m: float) -> float:
        """The horizontal distance at which the mean gain just carries an update."""
        channel = self._world.channel
        nodes_each = round(self.state.tracking_slots / self._world.uavs.shape[1])
        sharers = max(nodes_each, 1) if self.state.share_bandwidth else 1
        needed_gain = gain_for_rate(channel, self.state.update_rate_bps * sharers)
        near_m, far_m = 0.0, 1e5
        while far_m - near_m > 0.01:
            middle_m = (near_m + far_m) / 2
            delivers = mean_gain(channel, middle_m, altitude_m) >= needed_gain
            near_m, far_m = (middle_m, far_m) if delivers else (near_m, middle_m)
        return near_m

    def reset(self) -> None:
        self.state.ages_s[:] = 0
        self.state.tallies[:] = 0

    def has_met_nodes(self) -> NDArray[np.bool_]:
        return np.asarray(self.state.tallies["present"] > 0)

    def metrics(self) -> dict[str, Floats]:
        """An episode without any node has no ages and no reward per vehicle: those are NaN."""
        state, tallies = self.state, self.state.tallies
        present = np.where(tallies["present"] > 0, tallies["present"], np.nan)
        earned = state.efficiency_price * tallies["efficiency_kbit_per_j"]
        energy_j = self._world.uavs["energy_j"].sum(axis=1)
        return {
            "mean_aoi_s": tallies["age_s"] / present,
            "peak_aoi_s": np.where(tallies["present"] > 0, tallies["peak_age_s"], np.nan),
            "reward_per_vehicle": (earned - state.age_price * tallies["age_s"]) / present,
            "efficiency_kbit_per_j": tallies["capacity_bit"] / 1e3 / np.maximum(energy_j, 1e-9),
            "data_mbit": tallies["capacity_bit"] / 1e6,
            "delivered_mbit": tallies["updates"] * float(self._update_size_mbit),
        }
