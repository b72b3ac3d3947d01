"""Whole flights on disk: a table for each kind of thing, with a row for each slot."""

import contextlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from cosim.baselines import Policy
from cosim.engine.links import capacity_bps
from cosim.engine.simulation import Simulation
from cosim.experiments.evaluation.policies import SharedPolicy
from cosim.formats.flight import ACTION_AXES, SCENE, SUMMARY, TABLES
from cosim.formats.parquet import parquet_writer
from cosim.missions.wireless_power.mission import WirelessPowerMission
from cosim.physics.channel import Channel
from cosim.scenario.writing import scenario_text
from cosim.support.errors import InputError
from cosim.support.files import holds_files, write_json, write_text
from cosim.support.jit import Floats, Records, kernel
from cosim.support.outputs import check_spares_inputs
from cosim.viz.scene import describe_scene

_MODES = np.array(["piloted", "autopilot", "landed"])
_PART_ROWS = 200_000

Columns = dict[str, NDArray[Any]]


def check_free(folder: Path, overwrite: bool, inputs: list[Path]) -> None:
    if (folder / SUMMARY).exists() and (folder / "actions.parquet").exists():
        if not overwrite:
            raise InputError(
                f"{folder} holds a flight already. Choose another, or pass --overwrite."
            )
        check_spares_inputs([folder / f"{name}.parquet" for name in TABLES], inputs)
    elif holds_files(folder):
        raise InputError(f"{folder} is not empty and holds no flight. Choose another folder.")


class FlightRecorder:
    """Notes the first environment of a simulation. Slot 0 is the state after the reset."""

    def __init__(
        self,
        simulation: Simulation,
        policy: Policy,
        appenders: dict[str, Callable[[pl.DataFrame], None]],
    ) -> None:
        self._simulation, self._appenders = simulation, appenders
        self._policy = policy
        self._weights: NDArray[Any] | None = None
        self._pending: dict[str, list[Columns]] = defaultdict(list)
        self._pending_rows, self._episode = 0, -1
        devices = simulation.scenario.devices
        count = simulation.nodes.device_count
        self._device_ids = list((devices and devices.ids) or (f"device {i}" for i in range(count)))

    def note(self) -> None:
        simulation, world = self._simulation, self._simulation.world
        slot = world.slot.item()
        self._episode += slot == 0
        tables = {"uavs": self._uavs(), "nodes": self._nodes()}
        # An empty table in slot 0 keeps the columns of a flight without any link.
        for name, columns in [
            ("actions", self._actions()),
            ("links", self._links()),
            ("rewards", self._rewards()),
        ]:
            tables[name] = {key: column[: None if slot else 0] for key, column in columns.items()}
        for name, columns in tables.items():
            rows = len(next(iter(columns.values())))
            when = {"episode": np.full(rows, self._episode), "slot": np.full(rows, slot)}
            self._pending[name].append(when | columns)
            self._pending_rows += rows
        if self._pending_rows > _PART_ROWS or not simulation.slots_left:
            self._flush()

    def _flush(self) -> None:
        for name, slots in self._pending.items():
            part = pl.DataFrame(
                {key: np.concatenate([each[key] for each in slots]) for key in slots[0]}
            )
            time_s = (pl.col("slot") * float(self._simulation.scenario.slot_s)).round(6)
            self._appenders[name](part.insert_column(2, time_s.alias("time_s")))
        self._pending.clear()
        self._pending_rows = 0

    def _uavs(self) -> Columns:
        uavs = self._simulation.world.uavs[0].copy()
        kept = ("x_m", "y_m", "altitude_m", "slot_energy_j", "energy_j", "was_clipped")
        columns = {"uav": np.arange(len(uavs)), **{key: uavs[key] for key in kept}}
        columns["mode"] = _MODES[uavs["mode"]]
        if isinstance(mission := self._simulation.mission, WirelessPowerMission):
            tasks = mission.network.tasks[0].copy()
            columns |= {"target_node": tasks["target"], "uploading_node": tasks["source"]}
        return columns

    def _actions(self) -> Columns:
        uavs = self._simulation.scenario.uav.count
        axes = self._simulation.actions[0].reshape(uavs, -1).T.copy()
        columns = {"uav": np.arange(uavs), **dict(zip(ACTION_AXES, axes, strict=False))}
        if isinstance(mission := self._simulation.mission, WirelessPowerMission):
            columns["trigger_radius_m"] = mission.network.tasks["trigger_radius_m"][0].copy()
        return columns

    def _nodes(self) -> Columns:
        simulation, mission = self._simulation, self._simulation.mission
        present = simulation.world.nodes["present"][0].nonzero()[0]
        nodes, traffic = simulation.world.nodes[0, present], simulation.nodes.traffic
        ids = self._device_ids + (traffic.tracked_ids(0) if traffic else [])
        columns = {"node": present, "id": np.array([ids[node] for node in present.tolist()], str)}
        columns |= {"x_m": nodes["x_m"], "y_m": nodes["y_m"]}
        return columns | {mission.need_name: mission.needs[0, present]}

    def _links(self) -> Columns:
        world = self._simulation.world
        uavs, nodes = world.links["in_use"][0].nonzero()
        links = world.links[0, uavs, nodes]
        capacities_bps = np.empty(len(links))
        _fill_capacities(world.channel, links, capacities_bps)
        columns = {"uav": uavs, "node": nodes, "gain": links["gain"], "fading": links["fading"]}
        columns["capacity_mbps"] = capacities_bps / 1e6
        return columns | ({"is_blocked": links["is_blocked"]} if self._simulation.buildings else {})

    def _rewards(self) -> Columns:
        simulation = self._simulation
        names = [*simulation.objectives, *simulation.auxiliary_terms]
        columns = {"reward": self._simulation.total_rewards[:1].copy()}
        columns |= dict(zip(names, simulation.rewards[:1].T.copy(), strict=True))
        if isinstance(self._policy, SharedPolicy):
            # A slot's weights are those of the state that it began in, and a fleet's are its mean.
            before, now = (
                self._weights,
                self._policy.objective_weights(self._simulation.observations[:1]),
            )
            self._weights = now
            if now is not None:
                weights = (now if before is None else before).mean(axis=0)[:, None]
                named = zip(simulation.objectives, weights, strict=False)
                columns |= {f"weight_{name}": column for name, column in named}
        return columns


@kernel
def _fill_capacities(channel: Channel, links: Records, capacities_bps: Floats) -> None:
    for index, link in enumerate(links):
        capacities_bps[index] = capacity_bps(channel, link)


@contextlib.contextmanager
def recording_flight(
    folder: Path, staging: Path, simulation: Simulation, policy: Policy
) -> Iterator[FlightRecorder]:
    """Writes into `staging` what is to be moved into `folder`."""
    with contextlib.ExitStack() as stack:
        writers = {name: parquet_writer(staging / f"{name}.parquet") for name in TABLES}
        yield FlightRecorder(
            simulation, policy, {name: stack.enter_context(w) for name, w in writers.items()}
        )
        write_text(staging / "scenario.yaml", scenario_text(simulation.scenario, folder))
        write_json(staging / SCENE, describe_scene(simulation))
