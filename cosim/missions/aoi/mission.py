"""The Age of Information mission: its declarations, stages and metrics."""

import functools
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from cosim.baselines.chasing import PULL, STALEST
from cosim.engine.mission import Baseline, Mission, NodeColumn
from cosim.engine.simulation import Simulation
from cosim.engine.view import WorldView
from cosim.missions.aoi import observation, service, uplinks
from cosim.missions.aoi.lookahead import Lookahead
from cosim.missions.aoi.settings import AoiSettings
from cosim.physics.channel import planned_gain
from cosim.scenario import Scenario
from cosim.support.jit import Floats, Stage, bind
from cosim.support.metrics import Metric

if TYPE_CHECKING:
    from cosim.formats.flight import Flight

_lesser = functools.partial(Metric, over_time=None, headline=False)
_LOOKAHEAD = Baseline(Lookahead, "plans with 48 s of future traffic in view", is_compiled=True)


class AoiMission(Mission):
    """Keep the nodes' data fresh. An update arrives when one slot's faded link carries it."""

    name = "aoi"
    Settings = AoiSettings
    settings: AoiSettings
    objectives = ("efficiency", "freshness")
    metrics = (
        Metric("mean_aoi_s", "Mean AoI", "s", "lower", None),
        _lesser("peak_aoi_s", "Peak AoI", "s", "lower"),
        Metric("reward_per_vehicle", "Reward per vehicle", over_time=None, is_reward=True),
        _lesser("efficiency_kbit_per_j", "Link capacity per energy", "kbit/J", "higher"),
        _lesser("data_mbit", "Link capacity", "Mbit", "higher"),
        Metric("delivered_mbit", "Delivered data", "Mbit", "higher", None),
    )
    node_columns = (NodeColumn("age_s", "Age of Information", "s", 30),)
    observations = observation.TERMS
    rich_terms, fleet_terms = ("ages",), ("pulls", "peers")
    baselines = {"stalest": STALEST, "pull": PULL, "lookahead": _LOOKAHEAD}
    default_baseline = "stalest"
    reward_settings = ("aoi.efficiency_price", "aoi.age_price")
    paper_settings = {"observation": "paper"}
    pretrained = "city"

    @classmethod
    def defaults_for(cls, given: Mapping[str, Any]) -> Mapping[str, Any]:
        """Return the default settings, with the update size scaled to the given `slot_s`."""
        # An update of fixed size would always arrive in a long slot, and never in a short one.
        slot_s = given.get("slot_s")
        scale = slot_s if isinstance(slot_s, int | float) and slot_s > 0 else 1
        size_mbit = AoiSettings().update_size_mbit * scale
        return {f"{cls.section()}.update_size_mbit": size_mbit, **cls.defaults}

    @classmethod
    def hyperparameters(cls, scenario: Scenario, agent: str) -> dict[str, Any]:
        """Return the general changes to an agent's preset, or none for one group of vehicles.

        One group means traffic without `refill` and without devices.
        """
        is_one_group = scenario.traffic and not scenario.traffic.refill and not scenario.devices
        return {} if is_one_group else super().hyperparameters(scenario, agent)

    def stages(self, simulation: Simulation) -> list[Stage]:
        """Create the mission's state, and return each slot's stages: links, fading and updates."""
        scenario, world, settings = simulation.scenario, simulation.world, self.settings
        envs, nodes = world.nodes.shape
        self.state = state = service.Freshness(
            update_rate_bps=settings.update_size_mbit * 1e6 / scenario.slot_s,
            share_bandwidth=settings.share_bandwidth,
            efficiency_price=float(settings.efficiency_price),
            age_price=float(settings.age_price),
            tracking_slots=0 if scenario.traffic and scenario.traffic.tracked == "all" else nodes,
            ages_s=np.zeros((envs, nodes)),
            tallies=np.zeros(envs, service.TALLY),
        )
        self.fill_column("age_s", state.ages_s)
        self.circles_m = (self._reach_m(simulation),)
        attach, interfere = uplinks.fleet_stages(
            world, scenario.radio.bands == "shared", settings.share_bandwidth
        )
        terms = self.reward_index("efficiency"), self.reward_index("freshness")
        return [
            bind(service.choose_links, world),
            *simulation.gain_stages(world),
            *attach,
            *simulation.fading_stages(world),
            *interfere,
            bind(service.collect_updates, world, state, terms, self.rewards),
        ]

    def _reach_m(self, simulation: Simulation) -> float:
        """The horizontal distance at which the mean gain just carries an update."""
        channel, uav = simulation.world.channel, simulation.scenario.uav
        sharers = max(round(self.state.tracking_slots / uav.count), 1)
        needed_gain = service.needed_gain(channel, self.state, sharers)
        near_m, far_m = 0.0, 1e5
        while far_m - near_m > 0.01:
            middle_m = (near_m + far_m) / 2
            gain = planned_gain(channel, simulation.gain_table, middle_m, float(uav.altitude_m))
            near_m, far_m = (middle_m, far_m) if gain >= needed_gain else (near_m, middle_m)
        return near_m

    def reset(self, world: WorldView) -> None:
        """Clear the episode's totals in every environment."""
        self.state.tallies[:] = 0

    def measure(self, world: WorldView) -> dict[str, Floats]:
        """Return the episode's metrics so far, each as [env].

        The ages and the reward per vehicle are NaN for an episode without any node.
        """
        state, tallies = self.state, self.state.tallies
        present = np.where(tallies["present"] > 0, tallies["present"], np.nan)
        earned = state.efficiency_price * tallies["efficiency_kbit_per_j"]
        energy_j = world.energy_j.sum(axis=1)
        return {
            "mean_aoi_s": tallies["age_s"] / present,
            "peak_aoi_s": np.where(tallies["present"] > 0, tallies["peak_age_s"], np.nan),
            "reward_per_vehicle": (earned - state.age_price * tallies["age_s"]) / present,
            "efficiency_kbit_per_j": tallies["capacity_bit"] / 1e3 / np.maximum(energy_j, 1e-9),
            "data_mbit": tallies["capacity_bit"] / 1e6,
            "delivered_mbit": tallies["updates"] * float(self.settings.update_size_mbit),
        }

    def notes(self, world: WorldView, episodes: Sequence[Mapping[str, float]]) -> list[str]:
        """Return warnings if an update is too large for the link, or for a shared band."""
        notes, radio = [], world.scenario.radio
        if not self.circles_m[0]:
            notes += ["Even overhead, the mean rate carries no update. Lower aoi.update_size_mbit."]
        needs_30_db = self.state.update_rate_bps / radio.bandwidth_hz > 10
        if world.uavs > 1 and radio.bands == "shared" and needs_30_db:
            notes += [
                "On a shared band, an update of this size gets past almost no interferer. "
                "Lower aoi.update_size_mbit, and compare bands at one size."
            ]
        return notes

    def flight_columns(self, simulation: Simulation) -> dict[str, dict[str, NDArray[Any]]]:
        """Return the first environment's uplink and delivered rates, [uav, node], in Mbit/s."""
        links = simulation.world.links[0]
        served = links["in_use"].sum(axis=1, keepdims=True).clip(1)
        uplink_mbps = simulation.capacities_mbps() / (served if self.state.share_bandwidth else 1)
        delivered_mbps = links["is_active"] * self.state.update_rate_bps / 1e6
        return {"links": {"uplink_mbps": uplink_mbps, "delivered_mbps": delivered_mbps}}

    @classmethod
    def upgrade_flight(cls, flight: "Flight") -> None:
        """Derive the link columns that a flight from before release 0.3.0 lacks."""
        import polars as pl

        settings = flight.settings["aoi"]
        needed_mbps = settings["update_size_mbit"] / flight.settings["slot_s"]
        sharers = pl.len().over("episode", "slot", "uav") if settings["share_bandwidth"] else 1
        uplink_mbps = pl.col("capacity_mbps") / sharers
        flight.upgrades["links"] = lambda links: links.with_columns(
            is_active=uplink_mbps >= needed_mbps,
            uplink_mbps=uplink_mbps,
            delivered_mbps=(uplink_mbps >= needed_mbps) * needed_mbps,
        )
