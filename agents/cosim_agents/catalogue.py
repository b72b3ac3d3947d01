"""The agents by name, and their presets."""

from typing import Any

from cosim_agents.agent import Agent
from cosim_agents.ddpg import Ddpg
from cosim_agents.dqn import Dqn
from cosim_agents.dw_moddpg import DwModdpg
from cosim_agents.es import Es
from cosim_agents.moddpg import Moddpg
from cosim_agents.pc_moddpg import PcModdpg
from cosim_agents.ppo import Ppo
from cosim_agents.sac import Sac
from cosim_agents.settings import Settings
from cosim_agents.td3 import Td3

AGENTS: dict[str, type[Agent[Any]]] = {
    "sac": Sac,
    "td3": Td3,
    "ddpg": Ddpg,
    "ppo": Ppo,
    "dqn": Dqn,
    "moddpg": Moddpg,
    "dw-moddpg": DwModdpg,
    "pc-moddpg": PcModdpg,
    "es": Es,
}
PRESETS = ("default", "paper")


def make_settings(agent: str, preset: str = "default", **changes: Any) -> Settings:
    """Return an agent's validated hyperparameters: a preset, with `changes` applied."""
    chosen = {"default": {}, "paper": AGENTS[agent].paper_preset}[preset]
    return AGENTS[agent].settings_type.model_validate(chosen | changes)
