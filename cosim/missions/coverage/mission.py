"""The coverage mission: its declarations, stages and metrics."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

import cosim
from cosim.kernels import (
    PACED,
    POWER,
    Floats,
    IdleRule,
    Scenario,
    Simulation,
    Stage,
    WorldView,
    bind,
    dbm_to_w,
)
from cosim.missions.coverage import placement
from cosim.missions.coverage.downlink import (
    TALLY,
    Accounts,
    blank_downlink,
    close_slot,
    share_downlinks,
)
from cosim.missions.coverage.settings import CoverageSettings

_EDGE_SHARE = 0.05
_CHASE = {"speed_mps": (PACED,), "lead_s": (5, 0, 2, 10, 20)}


class CoverageMission(cosim.Mission):
    """Give every node a good downlink. Each UAV shares its time equally among its nodes."""

    name = "coverage"
    Settings = CoverageSettings
    settings: CoverageSettings
    objectives = ("rate", "energy")
    metrics = (
        cosim.Metric("covered_share", "Nodes covered", "", "higher", None),
        cosim.Metric("sum_rate_mbps", "Sum rate", "Mbit/s", "higher", None),
        cosim.Metric("edge_rate_mbps", "5th percentile of the rates", "Mbit/s", "higher", None),
        cosim.Metric("fairness", "Jain's fairness", "", "higher", None),
    )
    node_columns = (
        cosim.NodeColumn("shortfall", "Share of the demand that is not met"),
        cosim.NodeColumn("rate_mbps", "Downlink rate", "Mbit/s"),
    )
    actions = (POWER,)
    rich_terms = ("flight", "nearest", "probes")
    baselines = {
        "k-means": cosim.Baseline(placement.k_means, "to the centres of k-means", _CHASE),
        "local-search": cosim.Baseline(
            placement.local_search,
            "to the best point nearby, by the objective itself",
            _CHASE | {"step_m": (20, 5, 10, 40, 80)},
            is_compiled=True,
            cost=50,
        ),
    }
    default_baseline = "k-means"
    reward_settings = ("coverage.energy_price",)
    pretrained = "city-coverage"

    @classmethod
    def idle_rules(cls, scenario: Scenario) -> Iterator[IdleRule]:
        """Only the UAVs transmit."""
        yield True, "radio.uplink_power_dbm", f"{cls.section()}.downlink_power_dbm takes its place"

    @classmethod
    def transmit_power_dbm(cls, scenario: Scenario) -> float:
        """Return the power of the downlink."""
        return float(scenario.settings_of(cls).downlink_power_dbm)

    @classmethod
    def hyperparameters(cls, scenario: Scenario, agent: str) -> dict[str, Any]:
        """A move pays at once, so the horizon is short."""
        alone = {"target_entropy": -1} if scenario.uav.count == 1 else {}
        return {"steps": 2_000_000, "discount": 0.95, "return_steps": 3, **alone}

    def stages(self, simulation: Simulation) -> list[Stage]:
        """Create the state, and return each slot's stages: links, service and accounts."""
        world, settings = simulation.world, self.settings
        envs, nodes = world.nodes.shape
        most_departures = (nodes - simulation.nodes.device_count) * world.slots
        transmitter_w = dbm_to_w(settings.downlink_power_dbm) / settings.amplifier_efficiency
        self.downlink = downlink = blank_downlink(simulation)
        self.accounts = accounts = Accounts(
            demand_mbps=float(settings.demand_mbps),
            transmitter_j=transmitter_w * simulation.scenario.slot_s,
            energy_price=float(settings.energy_price),
            tallies=np.zeros(envs, TALLY),
            lowest_mbps=np.zeros((envs, math.ceil(_EDGE_SHARE * (most_departures + nodes)) + 2)),
        )
        for name in ("shortfall", "rate_mbps"):
            self.fill_column(name, downlink.users[name])
        terms = self.reward_index("rate"), self.reward_index("energy")
        return [
            *simulation.link_stages(world, accounts.transmitter_j),
            bind(share_downlinks, world, downlink, simulation.uav_actions),
            bind(close_slot, world, downlink, accounts, terms, self.rewards),
        ]

    def reset(self, world: WorldView) -> None:
        """Clear the episode's totals."""
        self.downlink.users[:] = self.accounts.tallies[:] = 0
        self.accounts.lowest_mbps[:] = np.inf

    def measure(self, world: WorldView) -> Mapping[str, Floats]:
        """Return the metrics so far. The last two are over each node's mean rate while present."""
        users, tallies = self.downlink.users, self.accounts.tallies
        means_mbps = users["summed_mbps"] / users["slots"].clip(1)
        counts = tallies["departed"] + (users["slots"] > 0).sum(axis=1)
        total_mbps = tallies["departed_mbps"] + means_mbps.sum(axis=1)
        squares = tallies["departed_squares"] + np.square(means_mbps).sum(axis=1)
        known_mbps = np.where(users["slots"] > 0, means_mbps, np.inf), self.accounts.lowest_mbps
        edge_mbps = [
            np.interp(_EDGE_SHARE * (count - 1), range(len(row)), row) if count else np.nan
            for count, row in zip(counts, np.sort(np.hstack(known_mbps)), strict=True)
        ]
        with np.errstate(invalid="ignore"):
            return {
                "covered_share": tallies["covered_slots"] / tallies["user_slots"],
                "sum_rate_mbps": tallies["summed_mbps"] * world.slot_s / (world.time_s or 1),
                "edge_rate_mbps": np.array(edge_mbps),
                "fairness": total_mbps**2 / (counts * squares),
            }

    def flight_columns(self, simulation: Simulation) -> dict[str, dict[str, Floats]]:
        """Return the first environment's link rates and delivered rates, [uav, node], in Mbit/s."""
        delivered_mbps = simulation.world.links["in_use"][0] * self.downlink.users["rate_mbps"][0]
        capacity_mbps = delivered_mbps * self.downlink.stations["users"][0, :, None]
        return {"links": {"capacity_mbps": capacity_mbps, "delivered_mbps": delivered_mbps}}

    def notes(self, world: WorldView, episodes: Sequence[Mapping[str, float]]) -> list[str]:
        """Return a hint if nobody was ever covered."""
        if any(episode["covered_share"] > 0 for episode in episodes):
            return []
        return ["No node's share ever met the demand. Lower coverage.demand_mbps, or add UAVs."]
