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
from cosim.engine.simulation import Simulation
from cosim.engine.standard_channels import UrbanMicro
from cosim.experiments.evaluation.stored_actions import action_columns
from cosim.experiments.evaluation.trained import SharedPolicy
from cosim.formats.flight import SCENE, SUMMARY, TABLES
from cosim.formats.parquet import parquet_writer
from cosim.scenario.writing import scenario_text
from cosim.support.errors import InputError
from cosim.support.files import holds_files, write_json, write_text
from cosim.support.outputs import check_spares_inputs
from cosim.viz.scene import describe_scene

_MODES = np.array(["piloted", "autopilot", "landed", "charging"])
_PART_ROWS = 200_000

Columns = dict[str, NDArray[Any]]
Appenders = dict[str, Callable[[pl.DataFrame], None]]  # for each table


def check_free(folder: Path, overwrite: bool, inputs: list[Path]) -> None:
    """Raise an `InputError` unless the folder is empty or holds a flight that may be replaced."""
    if (folder / SUMMARY).exists() and (folder / "actions.parquet").exists():
        if not overwrite:
            raise InputError(
                f"{folder} holds a flight already. Choose another, or pass --overwrite."
            )
        check_spares_inputs([folder / f"{name}.parquet" for name in TABLES], inputs)
    elif holds_files(folder):
        raise InputError(f"{folder} is not empty and holds no flight. Choose another folder.")


class FlightRecorder:
    """Records the first environment of a simulation. Slot 0 is the state after the reset."""

    def __init__(self, simulation: Simulation, policy: Policy, appenders: Appenders) -> None:
        self._simulation, self._policy, self._appenders = simulation, policy, appenders
        self._tells_sight = simulation.buildings or isinstance(simulation.channel, UrbanMicro)
        self._weights: NDArray[Any] | None = None
        self._pending: dict[str, list[Columns]] = defaultdict(list)
        self._when: list[tuple[int, int]] = []  # the episode and the slot of what is pending
        self._pending_rows, self._episode = 0, -1
        layout = simulation.action_layout
        self._action_names = [x for term in layout.terms for x in action_columns(layout, term.name)]
        devices = simulation.scenario.devices
        count = simulation.nodes.device_count
        self._device_ids = list((devices and devices.ids) or (f"device {i}" for i in range(count)))

    def note(self) -> None:
        """Add the current slot's rows to each table. Call it after the reset and every slot."""
        simulation, world = self._simulation, self._simulation.world
        slot = world.slot.item()
        self._episode += slot == 0
        own = defaultdict(dict, simulation.mission.flight_columns(simulation))
        tables = {"uavs": self._uavs() | own["uavs"], "nodes": self._nodes()}
        # An empty table in slot 0 keeps the columns of a flight without any link.
        for name, columns in [
            ("actions", self._actions() | own["actions"]),
            ("links", self._links(own["links"])),
            ("rewards", self._rewards()),
        ]:
            tables[name] = {key: column[: None if slot else 0] for key, column in columns.items()}
        self._when.append((self._episode, slot))
        for name, columns in tables.items():
            self._pending[name].append(columns)
            self._pending_rows += _rows(columns)
        if self._pending_rows > _PART_ROWS or not simulation.slots_left:
            self._flush()

    def _flush(self) -> None:
        for name, slots in self._pending.items():
            episodes, when = np.repeat(self._when, list(map(_rows, slots)), axis=0).T
            columns = {key: np.concatenate([each[key] for each in slots]) for key in slots[0]}
            part = pl.DataFrame({"episode": episodes, "slot": when, **columns})
            time_s = (pl.col("slot") * float(self._simulation.scenario.slot_s)).round(6)
            self._appenders[name](part.insert_column(2, time_s.alias("time_s")))
        self._pending.clear()
        self._when.clear()
        self._pending_rows = 0

    def _uavs(self) -> Columns:
        uavs = self._simulation.world.uavs[0].copy()
        kept = ("x_m", "y_m", "altitude_m", "slot_energy_j", "energy_j", "was_clipped")
        columns = {"uav": np.arange(len(uavs)), **{key: uavs[key] for key in kept}}
        return columns | {"mode": _MODES[uavs["mode"]]}

    def _actions(self) -> Columns:
        uavs = self._simulation.scenario.uav.count
        values = self._simulation.actions[0].reshape(uavs, -1).T.copy()
        return {"uav": np.arange(uavs), **dict(zip(self._action_names, values, strict=True))}

    def _nodes(self) -> Columns:
        simulation, mission = self._simulation, self._simulation.mission
        present = simulation.world.nodes["present"][0].nonzero()[0]
        nodes, traffic = simulation.world.nodes[0, present], simulation.nodes.traffic
        ids = self._device_ids + (traffic.tracked_ids(0) if traffic else [])
        columns = {"node": present, "id": np.array([ids[node] for node in present.tolist()], str)}
        columns |= {"x_m": nodes["x_m"], "y_m": nodes["y_m"]}
        return columns | {name: values[0, present] for name, values in mission.columns.items()}

    def _links(self, own: Columns) -> Columns:
        world = self._simulation.world
        uavs, nodes = world.links["in_use"][0].nonzero()
        links = world.links[0, uavs, nodes]
        kept = ("gain", "fading", "is_active")
        columns = {"uav": uavs, "node": nodes, **{key: links[key] for key in kept}}
        for name, values in {"capacity_mbps": self._simulation.capacities_mbps(), **own}.items():
            columns[name] = values[uavs, nodes]
        return columns | ({"is_blocked": links["is_blocked"]} if self._tells_sight else {})

    def _rewards(self) -> Columns:
        simulation = self._simulation
        names = [*simulation.objectives, *simulation.auxiliary_terms]
        columns = {"reward": self._simulation.total_rewards[:1].copy()}
        columns |= dict(zip(names, simulation.rewards[:1].T.copy(), strict=True))
        if isinstance(self._policy, SharedPolicy):
            # A slot's weights are those of the state that it began in, and a fleet's are its mean.
            now = self._policy.objective_weights(simulation.observations[:1])
            before, self._weights = self._weights, now
            if now is not None:
                weights = (now if before is None else before).mean(axis=0)[:, None]
                named = zip(simulation.objectives, weights, strict=False)
                columns |= {f"weight_{name}": column for name, column in named}
        return columns


def _rows(columns: Columns) -> int:
    return len(next(iter(columns.values())))


@contextlib.contextmanager
def recording_flight(
    folder: Path, staging: Path, simulation: Simulation, policy: Policy
) -> Iterator[Callable[[], None]]:
    """Yield a recorder that writes into `staging` the files to be moved into `folder`."""
    with contextlib.ExitStack() as stack:
        writers = {name: parquet_writer(staging / f"{name}.parquet") for name in TABLES}
        appenders = {name: stack.enter_context(writer) for name, writer in writers.items()}
        yield FlightRecorder(simulation, policy, appenders).note
        write_text(staging / "scenario.yaml", scenario_text(simulation.scenario, folder))
        write_json(staging / SCENE, describe_scene(simulation))
