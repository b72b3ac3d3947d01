"""The offloading mission: its declarations, stages and metrics."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

import cosim
from cosim.kernels import (
    POWER,
    SCORES,
    Floats,
    Scenario,
    Simulation,
    Stage,
    WorldView,
    bind,
    dbm_to_w,
    purpose_number,
)
from cosim.missions.offloading.settings import OffloadingSettings
from cosim.missions.offloading.slots import connect_clients, run_tasks
from cosim.missions.offloading.splits import SPLITS
from cosim.missions.offloading.state import CLIENT, SERVER, TALLY, TASK, Queues, Rules

_MOST_WAITING_TASKS = 100_000  # in one environment


class OffloadingMission(cosim.Mission):
    """Finish the nodes' computing tasks in time. Part of each may run on a UAV's processor."""

    name = "offloading"
    Settings = OffloadingSettings
    settings: OffloadingSettings
    objectives = ("delay", "node_energy", "energy")
    metrics = (
        cosim.Metric("mean_delay_s", "Mean delay", "s", "lower", None),
        cosim.Metric("missed_share", "Tasks missed", "", "lower", None),
        cosim.Metric("node_energy_j", "Energy of the nodes", "J", "lower", None),
        cosim.Metric("offloaded_share", "Data offloaded", "", "higher", None, headline=False),
        cosim.Metric("arrived_tasks", "Tasks that arrived", "", "higher", None, headline=False),
        cosim.Metric("finished_tasks", "Tasks finished", "", "higher", None, headline=False),
        cosim.Metric("waiting_tasks", "Tasks still waiting", "", "lower", None, headline=False),
    )
    node_columns = (cosim.NodeColumn("queue_s", "Work that waits at the node", "s", 2),)
    actions = (cosim.Action("offload", per_node=True, optional=True, default=-1), SCORES, POWER)
    rich_terms, per_node_terms = ("flight", "nearest", "probes"), ("rates",)
    baselines = SPLITS
    default_baseline = "earliest-finish"
    reward_settings = tuple(
        f"offloading.{key}" for key in ("miss_penalty_s", "node_energy_price", "energy_price")
    )
    reads = ("radio.channels",)
    pretrained = "city-offloading"

    @classmethod
    def hyperparameters(cls, scenario: Scenario, agent: str) -> dict[str, Any]:
        """A task ends within seconds, and its cost is bounded."""
        alone = {"target_entropy": -1} if scenario.uav.count == 1 else {}
        return {
            "steps": 2_000_000,
            "discount": 0.95,
            "return_steps": 3,
            "penalty_knee": None,
            **alone,
        }

    def stages(self, simulation: Simulation) -> list[Stage]:
        """Create the queues, and return each slot's stages: links, rates and tasks."""
        scenario, world = simulation.scenario, simulation.world
        envs, nodes = world.nodes.shape
        rules = _rules(self.settings, scenario, nodes)
        # No task outlives its deadline by more than a slot. Ten deviations more never happen.
        mean = nodes * rules.tasks_per_s * (rules.deadline_s[1] + scenario.slot_s)
        if mean > _MOST_WAITING_TASKS:
            raise cosim.InputError(
                f"About {mean:,.0f} tasks could wait at once. The limit is {_MOST_WAITING_TASKS:,}."
                " Lower offloading.tasks_per_s, or offloading.deadline_s."
            )
        shape = envs, math.ceil(mean + 10 * math.sqrt(mean) + 20)
        self.queues = queues = Queues(
            uploading=np.zeros(shape, TASK),
            running=np.zeros(shape, TASK),
            clients=np.zeros(world.nodes.shape, CLIENT),
            servers=np.zeros(world.uavs.shape, SERVER),
            tallies=np.zeros(envs, TALLY),
        )
        self.fill_column("queue_s", queues.clients["queue_s"])
        start, term = simulation.action_layout.start, self.reward_index
        starts = start("offload"), start("scores"), start("power")
        terms = term("delay"), term("node_energy"), term("energy")
        return [
            *simulation.link_stages(world, rules.uav_w * scenario.slot_s),
            bind(connect_clients, world, rules, queues, simulation.uav_actions, starts),
            bind(run_tasks, world, rules, queues, terms, self.rewards),
        ]

    def reset(self, world: WorldView) -> None:
        """Empty the queues, and clear the episode's totals."""
        self.queues.clients[:] = self.queues.servers[:] = self.queues.tallies[:] = 0

    def measure(self, world: WorldView) -> Mapping[str, Floats]:
        """Return the metrics so far. A missed task counts with its deadline as its delay."""
        tallies = self.queues.tallies.copy()
        ended = tallies["finished"] + tallies["missed"]
        with np.errstate(invalid="ignore"):
            return {
                "mean_delay_s": tallies["delay_s"] / ended,
                "missed_share": tallies["missed"] / ended,
                "node_energy_j": tallies["node_energy_j"],
                "offloaded_share": tallies["offloaded_bit"] / tallies["arrived_bit"],
                "arrived_tasks": tallies["arrived"],
                "finished_tasks": tallies["finished"],
                "waiting_tasks": tallies["uploading"] + tallies["running"],
            }

    def flight_columns(self, simulation: Simulation) -> dict[str, dict[str, Floats]]:
        """Return the first environment's link rates and mean used rates, [uav, node], in Mbit/s."""
        clients, is_own = self.queues.clients[0], simulation.world.links["in_use"][0]
        capacity_mbps = is_own * clients["rate_bps"] / 1e6
        uplink_mbps = capacity_mbps * clients["airtime_s"] / simulation.scenario.slot_s
        return {"links": {"capacity_mbps": capacity_mbps, "uplink_mbps": uplink_mbps}}


def _rules(settings: OffloadingSettings, scenario: Scenario, nodes: int) -> Rules:
    def floats(bounds: tuple[float, float], unit: float = 1.0) -> tuple[float, float]:
        return bounds[0] * unit, bounds[1] * unit

    node_hz, uav_hz = settings.node_ghz * 1e9, settings.uav_ghz * 1e9
    return Rules(
        tasks_per_s=float(settings.tasks_per_s),
        task_bit=floats(settings.task_mbit, 1e6),
        cycles_per_bit=floats(settings.cycles_per_bit),
        deadline_s=floats(settings.deadline_s),
        node_hz=node_hz,
        uav_hz=uav_hz,
        node_w=settings.node_capacitance * node_hz**3,
        uav_w=settings.uav_capacitance * uav_hz**3,
        radio_w=dbm_to_w(scenario.radio.uplink_power_dbm),
        channels=scenario.radio.channels or nodes,
        shares_band=scenario.radio.bands == "shared",
        miss_penalty_s=float(settings.miss_penalty_s),
        node_energy_price=float(settings.node_energy_price),
        energy_price=float(settings.energy_price),
        stream=purpose_number("tasks"),
    )
