"""Checkpoint files: safetensors, with a JSON header that says what the policy was made for."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import safetensors.numpy
from pydantic import BaseModel, ValidationError
from safetensors import SafetensorError, safe_open

from cosim.support.errors import InputError, check_format_version
from cosim.support.files import atomic_path
from cosim_agents.policy import Arrays, Policy

FORMAT_VERSION = 1
METADATA_KEY = "cosim"
_POLICY, _STATE = "policy.", "state."


class CheckpointHeader(BaseModel):
    version: int = FORMAT_VERSION
    agent: str
    mission: str
    observation: str
    action: str
    command: str  # that made it
    trace: str | None = None  # the fingerprint of a user's trace that it was trained on
    split: str | None = None  # and that of the way in which it was cut into parts


class Checkpoint(NamedTuple):
    header: CheckpointHeader
    policy: Policy


def write_checkpoint(path: Path, checkpoint: Checkpoint, state: Arrays | None = None) -> None:
    """`state` is what a trainer needs to go on."""
    arrays = {_POLICY + name: array for name, array in checkpoint.policy.arrays.items()}
    arrays |= {_STATE + name: array for name, array in (state or {}).items()}
    metadata = {METADATA_KEY: checkpoint.header.model_dump_json()}
    with atomic_path(path) as partial:
        partial.write_bytes(safetensors.numpy.save(arrays, metadata))


def read_checkpoint(path: Path) -> Checkpoint:
    header, arrays = _read(path, _POLICY)
    policy = Policy(arrays)
    try:
        policy(arrays["observation.centre"])
    except (KeyError, ValueError):
        raise InputError(f"{path}: its policy is incomplete.") from None
    return Checkpoint(header, policy)


def read_state(path: Path) -> Arrays:
    return _read(path, _STATE)[1]


def _read(path: Path, prefix: str) -> tuple[CheckpointHeader, Arrays]:
    if not path.is_file():
        raise InputError(f"{path}: no such checkpoint.")
    try:
        file: Any
        with safe_open(path, "numpy") as file:
            header = json.loads(file.metadata()[METADATA_KEY])
            check_format_version(path, "checkpoint", header["version"], FORMAT_VERSION)
            names = [name for name in file.keys() if name.startswith(prefix)]  # noqa: SIM118
            arrays = {name.removeprefix(prefix): file.get_tensor(name) for name in names}
        return CheckpointHeader.model_validate(header), arrays
    except SafetensorError as error:
        raise InputError(f"{path}: not a whole checkpoint ({error}).") from None
    except (KeyError, TypeError, json.JSONDecodeError, ValidationError):
        raise InputError(f"{path}: not a checkpoint made by `cosim train`.") from None
