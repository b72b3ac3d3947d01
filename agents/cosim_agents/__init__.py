"""SAC, TD3, DDPG, PPO, DQN, MODDPG and DW-MODDPG, for any Gymnasium vector environment.

Train with `cosim_agents.training.Trainer`. A trained `Policy` acts without importing torch.
"""

from cosim_agents.policy import Policy

__all__ = ["Policy"]
