"""What the algorithms with a critic share: their networks, and the rewards that they learn."""

import numpy as np

from cosim_agents.agent import Agent, Task
from cosim_agents.arrays import Array
from cosim_agents.autograd_networks import AutogradNetwork, DeviceMlp, OwnNetwork
from cosim_agents.networks import Mlp
from cosim_agents.settings import CriticSettings, LayerSizes

type Network = Mlp | AutogradNetwork


def compress_penalties(rewards: Array, knee: float) -> Array:
    """Let the part of each reward that lies below -knee count only by its logarithm."""
    return np.asarray(np.maximum(rewards, -knee) - np.log1p(np.maximum(-rewards - knee, 0)))


class CriticAgent[SettingsType: CriticSettings](Agent[SettingsType]):
    """Base class of the algorithms that learn values with networks."""

    actor: Network
    averaged_actor: Network

    def __init__(self, task: Task, settings: SettingsType, seed: int, device: str) -> None:
        super().__init__(task, settings, seed, device)
        self.critic_loss = np.zeros((), np.float32)

    def diagnostics(self) -> dict[str, float]:
        """Return the latest training statistics, by name, for the training history."""
        return {"critic_loss": self.critic_loss.item()}

    def network(
        self, inputs: int, outputs: int, members: int = 1, hidden: LayerSizes | None = None
    ) -> Network:
        """Build a new network with `members` independent copies, such as twin critics.

        It is the user's own class if the settings name one and `hidden` is not given.
        """
        settings = self.settings
        if settings.network and hidden is None:
            seed = int(self.draws.integers(2**62, 1)[0])
            return OwnNetwork(settings.network, inputs, outputs, members, seed, self.device)
        sizes = [inputs, *(settings.hidden if hidden is None else hidden), outputs]
        network = Mlp(sizes, members).initialise(settings.initialisation, self.draws.generator)
        return network if self.device == "cpu" else DeviceMlp(network, self.device)

    def shape_rewards(self, rewards: Array) -> Array:
        """Turn rewards [env, term] into training rewards, with large penalties compressed.

        The result is [env, term] for a multi-objective agent. Otherwise it is the sum, [env, 1].
        """
        if not self.is_multi_objective:
            rewards = rewards.sum(axis=1, keepdims=True)
        knee = self.settings.penalty_knee
        return rewards if knee is None else compress_penalties(rewards, knee)

    def critic_backward(self, critic: Network, errors: Array) -> None:
        """Backpropagate each output's mean squared error, from errors [member, output, batch]."""
        self.critic_loss[()] = np.vdot(errors, errors) / errors.size
        critic.backward(errors * (2 / errors.shape[-1]))
