"""SAC, DDPG, PPO, MODDPG and DW-MODDPG, for any Gymnasium vector environment with Box spaces.

Train with `cosim_agents.training.Trainer`. A trained `Policy` acts without importing torch.
"""

from cosim_agents.policy import Policy

__all__ = ["Policy"]
