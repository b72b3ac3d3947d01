"""What a run takes over from the policy that it starts from."""

from pathlib import Path
from typing import Any, NamedTuple

from cosim.experiments.evaluation.trained import PRETRAINED, find_checkpoint
from cosim.experiments.training.checkpoints import Checkpoint, read_state
from cosim.experiments.training.run_folder import BEST_CHECKPOINT, RunFolder
from cosim.scenario import Scenario
from cosim_agents.arrays import Arrays


class Start(NamedTuple):
    """A trained policy, and the file that holds it."""

    checkpoint: Checkpoint
    path: Path

    def settings(self, scenario: Scenario) -> dict[str, Any]:
        """Return what the policy's shape fixes: its observation, its action and its layers."""
        header, policy = self.checkpoint
        terms = header.observed_terms(scenario.mission_type)
        fixed: dict[str, Any] = {"observation": terms, "action": header.action_names}
        biases = (policy.arrays.get(f"actor.{layer}.bias") for layer in range(len(policy.arrays)))
        if sizes := [len(each) for each in biases if each is not None]:
            fixed["agent.hidden"] = sizes[:-1]
        return fixed | ({"agent.network": header.network} if header.network else {})

    def state(self) -> Arrays:
        """Return the training state of its run, which has the critics, if that is at hand."""
        latest = RunFolder(self.path.parent).latest
        is_of_run = self.path.name == BEST_CHECKPOINT and latest.is_file()
        return read_state(latest if is_of_run else self.path)


def find_start(
    name: str | None, folder: RunFolder, scenario: Scenario, allow_code: bool
) -> Start | None:
    """Find `pretrained`, a run folder or a checkpoint that can fly this scenario.

    A run that has begun can go on without it, since its own policy has the same shape.
    """
    if not name:
        return None
    is_gone = name != PRETRAINED and not Path(name).expanduser().exists()
    source = str(folder.latest) if is_gone and folder.latest.exists() else name
    return Start(*find_checkpoint(source, scenario, allow_code))
