"""UAV radio and energy simulation in lockstep with SUMO traffic.

Importing this registers `cosim/UAV-v0` and `cosim/MultiObjectiveUAV-v0` with Gymnasium.
"""

import importlib
from typing import TYPE_CHECKING, Any

import gymnasium

from cosim.support.errors import CosimError, InputError, SumoError

if TYPE_CHECKING:
    from cosim.envs.parallel import parallel_env
    from cosim.experiments.evaluation.comparing import compare
    from cosim.experiments.evaluation.policies import make_policy
    from cosim.experiments.evaluation.running import run
    from cosim.experiments.evaluation.viewing import view
    from cosim.experiments.papers.reproducing import reproduce
    from cosim.experiments.sweeps.sweeping import sweep
    from cosim.experiments.traces.recording import record
    from cosim.experiments.traces.tools import export_trace, import_trace, new_scenario, trace_info
    from cosim.experiments.training.training import train
    from cosim.scenario import builtin_names, load_scenario

__all__ = [
    "CosimError",
    "InputError",
    "SumoError",
    "builtin_names",
    "compare",
    "export_trace",
    "import_trace",
    "load_scenario",
    "make_policy",
    "new_scenario",
    "parallel_env",
    "record",
    "reproduce",
    "run",
    "sweep",
    "trace_info",
    "train",
    "view",
]

# Loaded on first use, so that `import cosim` and `cosim --help` wait for neither numba nor torch.
_HOMES = {
    "builtin_names": "cosim.scenario",
    "compare": "cosim.experiments.evaluation.comparing",
    "export_trace": "cosim.experiments.traces.tools",
    "import_trace": "cosim.experiments.traces.tools",
    "load_scenario": "cosim.scenario",
    "make_policy": "cosim.experiments.evaluation.policies",
    "new_scenario": "cosim.experiments.traces.tools",
    "parallel_env": "cosim.envs.parallel",
    "record": "cosim.experiments.traces.recording",
    "reproduce": "cosim.experiments.papers.reproducing",
    "run": "cosim.experiments.evaluation.running",
    "sweep": "cosim.experiments.sweeps.sweeping",
    "trace_info": "cosim.experiments.traces.tools",
    "train": "cosim.experiments.training.training",
    "view": "cosim.experiments.evaluation.viewing",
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
