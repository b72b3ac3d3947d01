"""The wireless-power mission: its state, stages and metrics."""

import functools
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from cosim.baselines.tours import TOUR
from cosim.engine.actions import SCORES, Action
from cosim.engine.flight.steering import PACED
from cosim.engine.mission import Baseline, Mission, NodeColumn
from cosim.engine.own_models import own_scheduler
from cosim.engine.simulation import Simulation
from cosim.engine.view import WorldView
from cosim.engine.world import NOBODY, World
from cosim.missions.wireless_power import (
    fleet,
    observation,
    planner,
    reward,
    scheduling,
    service,
    touring,
    visiting,
)
from cosim.missions.wireless_power.harvesting import make_harvester
from cosim.missions.wireless_power.settings import PowerSettings
from cosim.missions.wireless_power.state import BUFFER, OUTCOME, TALLY, TASK, PowerState
from cosim.physics.arrivals import poisson_tables
from cosim.physics.rates import dbm_to_w
from cosim.scenario import Scenario
from cosim.scenario.parts import IdleRule
from cosim.scenario.physics import is_paper
from cosim.support.jit import Floats, Stage, bind
from cosim.support.metrics import Metric

if TYPE_CHECKING:
    from cosim.formats.flight import Flight

_TERMS = ("collection", "harvest", "energy", "auxiliary")
_REWARDS = {"default": reward.compute_reward, "paper": reward.compute_paper_reward}
_DEFAULTS = {
    "uav": {"altitude_m": 10, "max_speed_mps": 20},
    "radio": {"carrier_ghz": 0.915, "bandwidth_hz": 1e6, "uplink_power_dbm": -20},
}
_OF_THE_PAPER = {
    "radio.channel": "probabilistic-los",
    "radio.fading": "none",
    "radio.noise_dbm": -90,
    "radio.path_loss_exponent": 2.3,
}
# A vehicle crosses a 10 m radius within one slot, and leaves a hovering UAV behind.
_ON_TRAFFIC = {"collection_radius_m": 40, "charging_radius_m": 60, "serve_in_flight": True}
# An upload is rewarded within a few slots, and a long horizon mostly adds noise to DDPG's critic.
_DISCOUNTS = {"ddpg": 0.87, "moddpg": 0.87, "pc-moddpg": 0.87, "dw-moddpg": 0.75}
_lesser = functools.partial(Metric, over_time=None, headline=False)
_script = functools.partial(Baseline, actions=("trigger",), is_compiled=True)


class WirelessPowerMission(Mission):
    """Collect each target's buffer, and charge its neighbours during the upload."""

    name = "wireless-power"
    Settings = PowerSettings
    settings: PowerSettings
    objectives, auxiliary_terms = _TERMS[:3], _TERMS[3:]
    metrics = (
        Metric("sum_rate_mbps", "Sum rate", "Mbit/s", "higher", None),
        Metric("harvested_uj", "Harvested energy", "µJ", "higher", None),
        _lesser("data_mbit", "Data", "Mbit", "higher"),
        Metric("delivered_mbit", "Delivered data", "Mbit", "higher", None),
        _lesser("dropped_fraction", "Share of packets dropped", "", "lower"),
        _lesser("hovers", "Finished uploads", "", "higher"),
        _lesser("mean_charged_devices", "Devices charged per upload", "", "higher"),
    )
    node_columns = (NodeColumn("packets", "Backlog", "packets"),)
    actions = (Action("trigger", optional=True, default=1), SCORES)
    observations, rich_terms = observation.TERMS, ("target",)
    row_terms = ("target_rows", "node_rows", "peer_rows")
    per_node_terms = ("nodes",)
    baselines = {
        "max-speed": _script(visiting.max_speed, "overhead each target at top speed"),
        "max-endurance": _script(visiting.max_endurance, "the same at the speed of least power"),
        "planner": _script(
            planner.planner,
            "picks hover points that also charge neighbours",
            {"speed_mps": (PACED,), "harvest_price": (0.2, 0.05, 0.1, 0.4, 0.8, 1.6)},
        ),
        "tour": replace(
            TOUR,
            act=touring.tour,
            parameters={**TOUR.parameters, "reach": (1, 0.5, 0), "slack_m": (6, 1, 3, 100)},
            actions=("trigger", "scores"),
        ),
    }
    default_baseline = "max-speed"
    # Not the sum rate, which grows with each visit, even to a device that has nothing.
    trade_off = ("delivered_mbit", "harvested_uj", "mean_power_w")
    reward_settings = ("reward",)
    reads = ("models.scheduler", "devices.rates_pps", "devices.table.rate", "reward")
    paper_settings = {"observation": "paper", "reward": "paper"}
    pretrained = "iot-field"

    @classmethod
    def defaults_for(cls, given: Mapping[str, Any]) -> Mapping[str, Any]:
        """Return the default settings. With traffic, radii are larger and uploads run in flight."""
        own = _ON_TRAFFIC if given.get("traffic") else {}
        of_physics = _OF_THE_PAPER if is_paper(given) else {}
        return {**_DEFAULTS, **of_physics, cls.section(): own, **cls.defaults}

    @classmethod
    def idle_rules(cls, scenario: Scenario) -> Iterator[IdleRule]:
        """Yield, for settings that may have no effect: whether so, the key, and the reason."""
        settings, own = scenario.settings_of(cls), cls.section()
        yield scenario.models.scheduler, f"{own}.scheduler", "models.scheduler takes its place"
        is_wider = (settings.trigger_radius_m or 0) > settings.collection_radius_m
        yield is_wider, f"{own}.trigger_radius_m", f"it is more than {own}.collection_radius_m"
        rates = scenario.devices and scenario.devices.rates_pps
        all_have_one = rates and None not in rates and not scenario.traffic
        yield all_have_one, f"{own}.arrival_rates_pps", "every device has a rate of its own"

    @classmethod
    def script_to_follow(cls, scenario: Scenario) -> str:
        """Return the strongest script: the tour, unless there are vehicles, which it ignores."""
        return "tour" if TOUR.suits(scenario) and not scenario.traffic else "planner"

    @classmethod
    def hyperparameters(cls, scenario: Scenario, agent: str) -> dict[str, Any]:
        """Return this mission's changes to an agent's preset: steps, penalty knee and discount."""
        # This mission needs fewer steps. A higher knee leaves each slot's energy cost uncompressed.
        discount = {"discount": _DISCOUNTS[agent]} if agent in _DISCOUNTS else {}
        if scenario.uav.max_acceleration_mps2:  # a move pays off only after the braking
            discount = {"discount": 0.9, "return_steps": 3}
        return {"steps": 4_000_000, "penalty_knee": 3, **discount}

    def stages(self, simulation: Simulation) -> list[Stage]:
        """Create the state, and return each slot's stages: service, targets, links and reward."""
        scenario, world = simulation.scenario, simulation.world
        self.network = state = _make_state(self.settings, scenario, world)
        self.fill_column("packets", state.buffers["packets"])
        self.node_columns = tuple(  # type: ignore[assignment]
            replace(each, full_scale=state.buffer_packets) if each.name == "packets" else each
            for each in self.node_columns
        )
        self.circles_m = state.collection_radius_m, state.charging_radius_m
        schedule = _schedule(simulation, state)
        first_stages = [bind(service.fill_first_buffers, world, state), *schedule]
        self._begin_episode = functools.partial(_begin_episode, world, state, first_stages)
        is_fleet, shares_band = scenario.uav.count > 1, scenario.radio.bands == "shared"
        actions, start = simulation.uav_actions, simulation.action_layout.start
        triggers = [actions[..., start("trigger")]] if start("trigger") else []
        follow = []
        if start("scores"):
            given = actions, start("scores"), np.zeros(world.links.shape)
            follow += [
                bind(scheduling.follow_scores, world, simulation.flight.roadmap, state, *given)
            ]
        terms = tuple(map(self.reward_index, _TERMS))
        self.shares_reward = False
        return [
            *(bind(service.set_triggers, world, state, each) for each in triggers),
            *([bind(fleet.share_harvest, world, state)] if is_fleet else []),
            *follow,
            bind(service.serve, world, state),
            *schedule,
            *follow,
            *([bind(fleet.cross_links, world, state, shares_band)] if is_fleet else []),
            *simulation.gain_stages(world),
            *simulation.fading_stages(world),
            *([bind(fleet.interfere, world, state)] if is_fleet and shares_band else []),
            bind(service.judge_links, world, state),
            bind(_REWARDS[scenario.reward], world, state, terms, self.rewards),
        ]

    def reset(self, world: WorldView) -> None:
        """Clear the state, fill the buffers and choose the first targets in every environment."""
        self._begin_episode()

    def flight_columns(self, simulation: Simulation) -> dict[str, dict[str, NDArray[Any]]]:
        """Return the first environment's columns to store with a flight.

        Targets, uploading nodes and trigger radii (m) are [uav]. Rates (Mbit/s) are [uav, node].
        """
        tasks, nodes = self.network.tasks[0].copy(), np.arange(simulation.view.nodes)
        is_uploading = nodes == tasks["source"][:, None]
        return {
            "uavs": {"target_node": tasks["target"], "uploading_node": tasks["source"]},
            "actions": {"trigger_radius_m": tasks["trigger_radius_m"]},
            "links": {"uplink_mbps": simulation.capacities_mbps() * is_uploading},
        }

    @classmethod
    def upgrade_flight(cls, flight: Flight) -> None:
        """Derive the scene data and columns that a flight from before release 0.3.0 lacks."""
        import polars as pl

        settings = PowerSettings.model_validate(flight.settings["wireless_power"])
        flight.scene["circles_m"] = settings.collection_radius_m, settings.charging_radius_m
        flight.scene["node_column"]["full_scale"] = settings.buffer_packets
        trigger = pl.col("trigger_radius_m") / _widest_trigger_m(settings)
        flight.upgrades["actions"] = lambda actions: actions.with_columns(trigger=trigger)
        uplink_mbps = pl.col("capacity_mbps") * (pl.col("node") == pl.col("uploading_node"))
        flight.upgrades["links"] = lambda links: links.join(
            flight.table("uavs").lazy(), on=["episode", "slot", "uav"], maintain_order="left"
        ).with_columns(is_active=pl.lit(True), uplink_mbps=uplink_mbps)

    def measure(self, world: WorldView) -> dict[str, Floats]:
        """Return the episode's metrics so far, each as [env], in the units of `metrics`."""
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


def _widest_trigger_m(settings: PowerSettings) -> float:
    return float(min(settings.trigger_radius_m or np.inf, settings.collection_radius_m))


def _begin_episode(world: World, state: PowerState, stages: list[Stage]) -> None:
    for records in (state.buffers, state.tasks, state.outcomes, state.tallies):
        records.view(np.uint8)[:] = 0
    state.tasks["target"] = state.tasks["source"] = NOBODY
    state.tasks["trigger_radius_m"] = state.trigger_radius_m
    world.links["wanted"] = world.links["in_use"] = world.links["is_active"] = False
    for stage in stages:
        stage()


def _schedule(simulation: Simulation, state: PowerState) -> list[Stage]:
    """The stages that score the nodes, and give each UAV without a target the best."""
    world, scores = simulation.world, np.zeros(simulation.world.links.shape)
    own = simulation.scenario.models.scheduler and own_scheduler(simulation, scores)

    def score_by_own() -> None:
        if own and (state.tasks["target"] == NOBODY).any():
            own()

    if own:
        score: Stage = score_by_own
    elif simulation.mission.settings.scheduler == "route":
        score = bind(scheduling.score_by_route, world, state, simulation.gain_table, scores)
    else:
        score = bind(scheduling.score_by_priority, world, state, scores)
    return [score, bind(scheduling.choose_targets, world, simulation.flight.roadmap, state, scores)]


def _make_state(settings: PowerSettings, scenario: Scenario, world: World) -> PowerState:
    drawn = len(settings.arrival_rates_pps)
    own_pps = np.array((scenario.devices and scenario.devices.rates_pps) or (), float)
    distinct_pps, indices = np.unique(own_pps[own_pps >= 0], return_inverse=True)
    given_rates = np.full(world.nodes.shape[1], -1)
    given_rates[np.flatnonzero(own_pps >= 0)] = drawn + indices
    rates_pps = np.concatenate([settings.arrival_rates_pps, distinct_pps], dtype=float)
    return PowerState(
        collection_radius_m=float(settings.collection_radius_m),
        trigger_radius_m=_widest_trigger_m(settings),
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
