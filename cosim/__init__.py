"""UAV radio and energy simulation in lockstep with SUMO traffic.

Importing this registers `cosim/UAV-v0` and `cosim/MultiObjectiveUAV-v0` with Gymnasium.
"""

import importlib
from typing import TYPE_CHECKING, Any

import gymnasium

from cosim.support.errors import CosimError, InputError, SumoError

if TYPE_CHECKING:
    from cosim.engine.actions import Action as Action
    from cosim.engine.channels import Channel as Channel
    from cosim.engine.mission import Baseline as Baseline
    from cosim.engine.mission import Mission as Mission
    from cosim.engine.mission import NodeColumn as NodeColumn
    from cosim.engine.observations import Observation as Observation
    from cosim.envs.parallel import parallel_env as parallel_env
    from cosim.experiments.evaluation.comparing import compare as compare
    from cosim.experiments.evaluation.mission_checks import check_mission as check_mission
    from cosim.experiments.evaluation.policies import make_policy as make_policy
    from cosim.experiments.evaluation.running import run as run
    from cosim.experiments.evaluation.viewing import view as view
    from cosim.experiments.papers.reproducing import reproduce as reproduce
    from cosim.experiments.sweeps.sweeping import sweep as sweep
    from cosim.experiments.traces.recording import record as record
    from cosim.experiments.traces.tools import export_trace as export_trace
    from cosim.experiments.traces.tools import import_trace as import_trace
    from cosim.experiments.traces.tools import new_scenario as new_scenario
    from cosim.experiments.traces.tools import trace_info as trace_info
    from cosim.experiments.training.training import train as train
    from cosim.formats.readers import register_reader as register_reader
    from cosim.scenario import builtin_names as builtin_names
    from cosim.scenario import load_scenario as load_scenario
    from cosim.scenario.fields import Settings as Settings
    from cosim.support.metrics import Metric as Metric

# Loaded on first use, so that `import cosim` and `cosim --help` wait for neither numba nor torch.
_HOMES = {
    "Action": "cosim.engine.actions",
    "Baseline": "cosim.engine.mission",
    "Channel": "cosim.engine.channels",
    "Metric": "cosim.support.metrics",
    "Mission": "cosim.engine.mission",
    "NodeColumn": "cosim.engine.mission",
    "Observation": "cosim.engine.observations",
    "Settings": "cosim.scenario.fields",
    "builtin_names": "cosim.scenario",
    "check_mission": "cosim.experiments.evaluation.mission_checks",
    "compare": "cosim.experiments.evaluation.comparing",
    "export_trace": "cosim.experiments.traces.tools",
    "import_trace": "cosim.experiments.traces.tools",
    "load_scenario": "cosim.scenario",
    "make_policy": "cosim.experiments.evaluation.policies",
    "new_scenario": "cosim.experiments.traces.tools",
    "parallel_env": "cosim.envs.parallel",
    "record": "cosim.experiments.traces.recording",
    "register_reader": "cosim.formats.readers",
    "reproduce": "cosim.experiments.papers.reproducing",
    "run": "cosim.experiments.evaluation.running",
    "sweep": "cosim.experiments.sweeps.sweeping",
    "trace_info": "cosim.experiments.traces.tools",
    "train": "cosim.experiments.training.training",
    "view": "cosim.experiments.evaluation.viewing",
}
__all__ = ["CosimError", "InputError", "SumoError"]
__all__ += [name for name in _HOMES if name != "parallel_env"]  # which needs an extra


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
