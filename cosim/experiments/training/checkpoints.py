"""Checkpoint files: safetensors, with a JSON header that says what the policy was made for."""

import json
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import safetensors.numpy
from pydantic import BaseModel, ValidationError
from safetensors import SafetensorError, safe_open

from cosim.scenario.fields import Names
from cosim.scenario.settings import action_names
from cosim.support.errors import InputError, check_format_version
from cosim.support.files import atomic_path
from cosim.support.jit import keep_on_disk
from cosim_agents import attention, kernels, lanes, layers
from cosim_agents.arrays import Array, Arrays
from cosim_agents.policy import Policy

keep_on_disk(
    attention, kernels, lanes, layers
)  # whatever trains or flies a checkpoint comes by here

FORMAT_VERSION = 2
METADATA_KEY = "cosim"
_POLICY, _STATE = "policy.", "state."


class Recording(BaseModel):
    """Identifies the SUMO recording that a policy was trained on, by its roads and seeds."""

    roads: str  # their fingerprint
    first_seed: int
    last_seed: int


class TrainedTrace(BaseModel):
    """Identifies a user's trace that a policy was trained on."""

    trace: str | None = None  # its fingerprint
    split: str | None = None  # and that of the way in which it was cut into parts
    # Checkpoints from before release 0.3.0 lack the rest.
    trace_identities: list[str] | None = None  # by which that trace is known in other files
    recording: Recording | None = None  # if that trace was recorded from SUMO


class CheckpointHeader(TrainedTrace):
    """What a policy was trained for and on. A checkpoint stores it as JSON."""

    version: int = FORMAT_VERSION
    agent: str
    mission: str
    observation: Names
    action: Names
    command: str  # that made it
    conditions: dict[str, Any] | None = None  # the slot, radio and aircraft that it was trained in
    terms: list[str] | None = None  # of its observation; version 1 lacks them
    network: str | None = None  # the user's own class, as module:Class
    more_traces: list[TrainedTrace] = []

    @property
    def traces(self) -> list[TrainedTrace]:
        """Every trace that it was trained on, also before any fine-tuning."""
        own = TrainedTrace(**{key: getattr(self, key) for key in TrainedTrace.model_fields})
        return [own] * bool(self.trace) + self.more_traces

    @property
    def action_names(self) -> list[str]:
        """The terms that `action` stands for."""
        return action_names(self.action)

    @property
    def physics(self) -> str:
        """The physics that it was trained in."""
        return str((self.conditions or {}).get("physics", "paper"))

    def observed_terms(self, mission: Any) -> list[str]:
        """The names of the terms that it observes, in their order."""
        return self.terms or list(mission.observation_terms(self.observation, None))


class Checkpoint(NamedTuple):
    """A trained policy with the header that describes it."""

    header: CheckpointHeader
    policy: Policy


def write_checkpoint(path: Path, checkpoint: Checkpoint, state: Arrays | None = None) -> None:
    """Write a checkpoint file with checksums. `state` is what a trainer needs to resume."""
    parts = {_POLICY: checkpoint.policy.arrays, _STATE: state or {}}
    arrays = {prefix + name: array for prefix in parts for name, array in parts[prefix].items()}
    header = checkpoint.header.model_dump_json()
    metadata = {f"{prefix}crc32": _checksum(header, part) for prefix, part in parts.items()}
    metadata[METADATA_KEY] = header
    with atomic_path(path) as partial:
        partial.write_bytes(safetensors.numpy.save(arrays, metadata))


def _checksum(header: str, arrays: Mapping[str, Array]) -> str:
    """safetensors has none, and a weight that the disk has changed would still fly."""
    crc = zlib.crc32(header.encode())
    for name, array in sorted(arrays.items()):
        crc = zlib.crc32(f"{name}{array.dtype}{array.shape}".encode(), crc)
        crc = zlib.crc32(array.tobytes(), crc)
    return str(crc)


def read_checkpoint(path: Path) -> Checkpoint:
    """Read a checkpoint's header and policy. A damaged file raises an `InputError`."""
    header, arrays = _read(path, _POLICY)
    policy = Policy(arrays, header.network)
    try:
        if not header.network:  # which may not be run yet
            policy(arrays["observation.centre"])
    except KeyError, ValueError:
        raise InputError(f"{path}: its policy is incomplete.") from None
    return Checkpoint(header, policy)


def read_state(path: Path) -> Arrays:
    """Read the arrays that a trainer needs to resume from a checkpoint."""
    return _read(path, _STATE)[1]


def _read(path: Path, prefix: str) -> tuple[CheckpointHeader, Arrays]:
    if not path.is_file():
        raise InputError(f"{path}: no such checkpoint.")
    try:
        file: Any
        with safe_open(path, "numpy") as file:
            metadata = file.metadata()
            header = json.loads(metadata[METADATA_KEY])
            check_format_version(path, "checkpoint", header["version"], FORMAT_VERSION)
            names = [name for name in file.keys() if name.startswith(prefix)]  # noqa: SIM118
            arrays = {name.removeprefix(prefix): file.get_tensor(name) for name in names}
        if metadata.get(f"{prefix}crc32") not in (None, _checksum(metadata[METADATA_KEY], arrays)):
            raise InputError(f"{path}: damaged, as its checksum shows. Copy it again.")
        return CheckpointHeader.model_validate(header), arrays
    except SafetensorError as error:
        raise InputError(f"{path}: not a whole checkpoint ({error}).") from None
    except KeyError, TypeError, json.JSONDecodeError, ValidationError:
        raise InputError(f"{path}: not a checkpoint made by `cosim train`.") from None
