"""The Age of Information mission: its declarations, stages and metrics."""

import functools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from cosim.baselines.chasing import PULL, STALEST
from cosim.baselines.tours import TOUR
from cosim.engine.actions import POWER, SCORES
from cosim.engine.links import choose_links
from cosim.engine.mission import Mission, NodeColumn
from cosim.engine.own_models import own_scheduler
from cosim.engine.simulation import Simulation
from cosim.engine.view import WorldView
from cosim.engine.world import World
from cosim.missions.aoi import observation, schedulers, service, uplinks, uploads
from cosim.missions.aoi.settings import AoiSettings
from cosim.missions.aoi.uploads import Spectrum
from cosim.physics.channel import planned_gain
from cosim.physics.rates import rate_bps
from cosim.scenario import Scenario
from cosim.scenario.nesting import flatten
from cosim.scenario.parts import IdleRule
from cosim.scenario.physics import is_paper
from cosim.support.errors import InputError
from cosim.support.jit import Floats, Stage, bind
from cosim.support.metrics import Metric

if TYPE_CHECKING:
    from cosim.formats.flight import Flight

_lesser = functools.partial(Metric, over_time=None, headline=False)
_AS_CAPACITIES = {"data_mbit": "Link capacity", "efficiency_kbit_per_j": "Link capacity per energy"}
_PAPERS_UPDATE_MBPS = 72
_MOST_UPDATES_PER_S = 10_000  # on one channel; each is an event to simulate


class AoiMission(Mission):
    """Keep the nodes' data fresh. Each sends updates, whose age counts from their sampling."""

    name = "aoi"
    Settings = AoiSettings
    settings: AoiSettings
    objectives = ("efficiency", "freshness")
    metrics = (
        Metric("mean_aoi_s", "Mean AoI", "s", "lower", None),
        _lesser("peak_aoi_s", "Peak AoI", "s", "lower"),
        Metric("reward_per_vehicle", "Reward per vehicle", over_time=None, is_reward=True),
        _lesser("efficiency_kbit_per_j", "Data per energy", "kbit/J", "higher"),
        _lesser("data_mbit", "Data", "Mbit", "higher"),
        Metric("delivered_mbit", "Delivered data", "Mbit", "higher", None),
        _lesser("abandoned_mbit", "Data of abandoned uploads", "Mbit", "lower"),
        Metric("unheard_share", "Vehicles that left unheard", "", "lower", None),
    )
    node_columns = (NodeColumn("age_s", "Age of Information", "s", 30),)
    actions = (SCORES, POWER)
    observations, per_node_terms = observation.TERMS, ("rates",)
    rich_terms, fleet_terms = ("ages",), ("pulls", "peers")
    guarded_terms = ("links", "surroundings")
    baselines = {"stalest": STALEST, "pull": PULL, "tour": TOUR}
    default_baseline = "stalest"
    reward_settings = ("aoi.efficiency_price", "aoi.age_price")
    reads = ("models.scheduler", "radio.channels")
    paper_settings = {"observation": "paper"}
    pretrained = "city"

    @classmethod
    def defaults_for(cls, given: Mapping[str, Any]) -> Mapping[str, Any]:
        """Return the default settings. An update that must fit one slot grows with the slot."""
        if flatten(given).get("radio.channels", not is_paper(given)):
            return cls.defaults
        # An update of fixed size would always arrive in a long slot, and never in a short one.
        slot_s = given.get("slot_s")
        scale = slot_s if isinstance(slot_s, int | float) and slot_s > 0 else 1
        return {f"{cls.section()}.update_size_mbit": _PAPERS_UPDATE_MBPS * scale, **cls.defaults}

    @classmethod
    def idle_rules(cls, scenario: Scenario) -> Iterator[IdleRule]:
        """Yield, for settings that may have no effect: whether so, the keys, and the reason."""
        own, channels = cls.section(), scenario.radio.channels
        yield channels, f"{own}.share_bandwidth", "the nodes take turns on radio.channels"
        yield not channels, f"{own}.scheduler models.scheduler", "each node has its own channel"
        yield scenario.models.scheduler, f"{own}.scheduler", "models.scheduler takes its place"

    @classmethod
    def metrics_in(cls, scenario: Scenario | None) -> Sequence[Metric]:
        """With a channel for every node nothing is queued, and data is the links' capacity."""
        if scenario is None or scenario.radio.channels:
            has_vehicles = scenario is None or scenario.traffic
            return [each for each in cls.metrics if has_vehicles or each.name != "unheard_share"]
        kept = [
            each for each in cls.metrics if each.name not in ("abandoned_mbit", "unheard_share")
        ]
        return [replace(each, label=_AS_CAPACITIES.get(each.name, each.label)) for each in kept]

    @classmethod
    def check(cls, scenario: Scenario) -> None:
        """Also refuse updates so small that their number would stall the simulation."""
        super().check(scenario)
        radio = scenario.radio
        if "scores" in scenario.action_names and not radio.channels:
            raise InputError(
                "The action term scores has nothing to schedule, as each node has its own channel. "
                "Set radio.channels."
            )
        least_mbit = radio.bandwidth_hz * (radio.max_bits_per_hz or 20) / 1e6 / _MOST_UPDATES_PER_S
        if radio.channels and scenario.settings_of(cls).update_size_mbit < least_mbit:
            raise InputError(
                f"{cls.section()}.update_size_mbit should be at least {least_mbit:.2g}, or a "
                f"channel would pass the limit of {_MOST_UPDATES_PER_S:,} updates a second."
            )

    @classmethod
    def hyperparameters(cls, scenario: Scenario, agent: str) -> dict[str, Any]:
        """Return this mission's changes to an agent's preset.

        There are none for one group of vehicles, which is traffic without `refill` or devices.
        """
        if scenario.radio.channels:  # ages are short, and so is the wait for a reward
            alone = {"target_entropy": -1} if scenario.uav.count == 1 else {}
            return {"discount": 0.9, "return_steps": 3, **alone}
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
        self.spectrum = _make_spectrum(settings, scenario, world)
        shares_band = scenario.radio.bands == "shared"
        attach, interfere = uplinks.fleet_stages(world, shares_band, settings.share_bandwidth)
        earned = (self.reward_index("efficiency"), self.reward_index("freshness")), self.rewards
        actions, start = simulation.uav_actions, simulation.action_layout.start
        links = [
            bind(choose_links, world, 0.0),
            *simulation.gain_stages(world),
            *attach,
            *([bind(uplinks.set_powers, world, actions, start("power"))] if start("power") else []),
            *simulation.fading_stages(world),
        ]
        if self.spectrum is None:
            return [*links, *interfere, bind(service.collect_updates, world, state, *earned)]
        scores = _by_own_scores(simulation, self.spectrum) if scenario.models.scheduler else []
        if start("scores"):
            scores += [bind(uploads.take_scores, world, self.spectrum, actions, start("scores"))]
        return [*links, *scores, bind(uploads.run_uploads, world, state, self.spectrum, *earned)]

    def _reach_m(self, simulation: Simulation) -> float:
        """The horizontal distance up to which a typical link carries an update in time.

        That is within a second on a channel, and otherwise within the slot.
        """
        scenario, channel = simulation.scenario, simulation.world.channel
        sharers = max(round(self.state.tracking_slots / scenario.uav.count), 1)
        needed_bps = self.state.update_rate_bps * (sharers if self.state.share_bandwidth else 1)
        needed_bps = self.settings.update_size_mbit * 1e6 if scenario.radio.channels else needed_bps
        near_m, far_m = 0.0, 1e5
        while far_m - near_m > 0.01:
            middle_m = (near_m + far_m) / 2
            gain = planned_gain(simulation.gain_table, middle_m, float(scenario.uav.altitude_m))
            is_near = rate_bps(channel, gain, False) >= needed_bps
            near_m, far_m = (middle_m, far_m) if is_near else (near_m, middle_m)
        return near_m

    def reset(self, world: WorldView) -> None:
        """Clear the episode's totals and uploads in every environment."""
        self.state.tallies[:] = 0
        if self.spectrum:
            self.spectrum.uploads.view(np.uint8)[:] = 0
            self.spectrum.uploads["was_present"] = world.present

    def measure(self, world: WorldView) -> dict[str, Floats]:
        """Return the episode's metrics so far, each as [env].

        The ages and the reward per vehicle are NaN for an episode without any node.
        """
        state, tallies = self.state, self.state.tallies
        present = np.where(tallies["present"] > 0, tallies["present"], np.nan)
        earned = state.efficiency_price * tallies["efficiency_kbit_per_j"]
        energy_j = world.energy_j.sum(axis=1)
        values = {
            "mean_aoi_s": tallies["age_s"] / present,
            "peak_aoi_s": np.where(tallies["present"] > 0, tallies["peak_age_s"], np.nan),
            "reward_per_vehicle": (earned - state.age_price * tallies["age_s"]) / present,
            "efficiency_kbit_per_j": tallies["data_bit"] / 1e3 / np.maximum(energy_j, 1e-9),
            "data_mbit": tallies["data_bit"] / 1e6,
            "delivered_mbit": tallies["updates"] * float(self.settings.update_size_mbit),
            "abandoned_mbit": tallies["abandoned_bit"] / 1e6,
            "unheard_share": tallies["unheard_departures"] / np.maximum(tallies["departures"], 1),
        }
        return {
            metric.name: values[metric.name] for metric in self.metrics if metric.name in values
        }

    def notes(self, world: WorldView, episodes: Sequence[Mapping[str, float]]) -> list[str]:
        """Return warnings if an update is too large for the link, or for a shared band."""
        notes, radio = list[str](), world.scenario.radio
        if self.spectrum:
            return notes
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
        if self.spectrum:
            update_mbps, own = self.state.update_rate_bps / 1e6, self.spectrum.uploads[0]
            rates = {"uplink_mbps": own["sent"], "delivered_mbps": own["turns"]}
            return {"links": {key: links["in_use"] * x * update_mbps for key, x in rates.items()}}
        served = links["in_use"].sum(axis=1, keepdims=True).clip(1)
        uplink_mbps = simulation.capacities_mbps() / (served if self.state.share_bandwidth else 1)
        delivered_mbps = links["is_active"] * self.state.update_rate_bps / 1e6
        return {"links": {"uplink_mbps": uplink_mbps, "delivered_mbps": delivered_mbps}}

    @classmethod
    def upgrade_flight(cls, flight: Flight) -> None:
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


def _make_spectrum(settings: AoiSettings, scenario: Scenario, world: World) -> Spectrum | None:
    radio, nodes = scenario.radio, world.nodes.shape[1]
    if not radio.channels:
        return None
    built_in = schedulers.NAMES.index(settings.scheduler)
    return Spectrum(
        update_bit=settings.update_size_mbit * 1e6,
        scheduler=schedulers.OWN if scenario.models.scheduler else built_in,
        shares_band=radio.bands == "shared" and scenario.uav.count > 1,
        uploads=np.zeros(world.nodes.shape, schedulers.UPLOAD),
        channels=np.zeros((*world.uavs.shape, min(radio.channels, nodes)), uploads.CHANNEL),
        ranks=np.zeros(world.links.shape),
        is_scored=np.zeros(world.uavs.shape, int),
    )


def _by_own_scores(simulation: Simulation, spectrum: Spectrum) -> list[Stage]:
    """The stages that rank the nodes by `models.scheduler`. Of equals, the first ranks highest."""
    ranks = spectrum.ranks

    def rank() -> None:
        ranks[:] = ranks.shape[2] - 1 - (-ranks).argsort(kind="stable").argsort()

    return [own_scheduler(simulation, ranks), rank]
