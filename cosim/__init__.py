"""UAV radio and energy simulation in lockstep with SUMO traffic.

Importing this registers `cosim/UAV-v0` and `cosim/MultiObjectiveUAV-v0` with Gymnasium.
"""

import importlib
from typing import TYPE_CHECKING, Any

import gymnasium

from cosim.support.errors import CosimError, InputError, SumoError

if TYPE_CHECKING:
    from cosim.experiments.policies import make_policy
    from cosim.experiments.recording import record
    from cosim.experiments.running import run
    from cosim.scenario import builtin_names, load_scenario

__all__ = [
    "CosimError",
    "InputError",
    "SumoError",
    "builtin_names",
    "load_scenario",
    "make_policy",
    "record",
    "run",
]

# Loaded on first use, so that `import cosim` and `cosim --help` wait for neither numba nor torch.
_HOMES = {
    "builtin_names": "cosim.scenario",
    "load_scenario": "cosim.scenario",
    "make_policy": "cosim.experiments.policies",
    "record": "cosim.experiments.recording",
    "run": "cosim.experiments.running",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'cosim' has no attribute '{name}'")
    return getattr(importlib.import_module(_HOMES[name]), name)


gymnasium.register(
    "cosim/UAV-v0",
    entry_point="cosim.envs.single:UavEnv",
    vector_entry_point="cosim.envs.vector:UavVectorEnv",
)
gymnasium.register(
    "cosim/MultiObjectiveUAV-v0",
    entry_point="cosim.envs.single:MultiObjectiveUavEnv",
    vector_entry_point="cosim.envs.vector:MultiObjectiveUavVectorEnv",
    disable_env_checker=True,  # it insists on a scalar reward
)
