"""The folder that a training run fills."""

import csv
import importlib.util
import pickle
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from cosim.experiments.training.checkpoints import CheckpointHeader
from cosim.mobility.resolved import ResolvedScenario
from cosim.support.code import check_trusted, look_in, trust
from cosim.support.errors import InputError, check_format_version
from cosim.support.files import (
    atomic_path,
    holds_files,
    read_json,
    remove_partial_files,
    write_json,
)
from cosim.support.progress import Progress

FORMAT_VERSION = 2
BEST_CHECKPOINT = "best.safetensors"
OWN_POLICY = "policy.pickle"  # what a learner of the user's own returned
LEARNING_FIGURE = "learning.png"  # where `cosim view` draws by default


def read_own_policy(folder: Path, allow_code: bool) -> tuple[CheckpointHeader, Any]:
    """What `RunFolder.write_own_policy` stored. A pickle runs code, so it must be trusted."""
    check_trusted(folder / OWN_POLICY, folder, allow_code)
    look_in(Path.cwd())
    try:
        header, policy = pickle.loads((folder / OWN_POLICY).read_bytes())
    except (ImportError, AttributeError, EOFError, pickle.UnpicklingError) as error:
        raise InputError(f"{folder / OWN_POLICY} cannot be loaded: {error}.") from None
    return CheckpointHeader.model_validate_json(header), policy


class RunFolder:
    """The files of one training run: settings, checkpoints, history and evaluation."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.settings = path / "settings.json"
        self.best = path / BEST_CHECKPOINT
        self.latest = path / "latest.safetensors"
        self.evaluation = path / "evaluation.json"
        self._rows_on_board = 0

    def earlier_settings(self, resume: bool) -> dict[str, Any]:
        """Return the stored settings of the run to resume, or {} if the folder is free."""
        if not self.settings.exists():
            if holds_files(self.path):
                raise InputError(
                    f"{self.path} is not empty and holds no run. Choose another folder."
                )
            return {}
        if not resume:
            raise InputError(
                f"{self.path} holds a run already. Pass --resume to continue it, "
                "or choose another folder."
            )
        if self.best.exists() and not self.latest.exists():
            raise InputError(f"{self.latest} is gone, and training cannot go on without it.")
        try:
            settings: dict[str, Any] = read_json(self.settings)
            version = settings["version"]
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{self.settings}: damaged ({error}).") from None
        check_format_version(self.settings, "run", version, FORMAT_VERSION)
        if version == 1:
            settings["overrides"] = {"physics": "paper", **settings.get("overrides", {})}
        return settings

    def begin(self, settings: Mapping[str, Any]) -> None:
        """Write settings.json, and remove the partial files that a killed run left."""
        remove_partial_files(self.path)
        write_json(self.settings, {"version": FORMAT_VERSION, **settings})

    def write_own_policy(self, header: CheckpointHeader, policy: object) -> None:
        """Pickle what a user's learner returned. Of a Stable-Baselines3 model, keep the policy."""
        import cloudpickle

        kept = getattr(policy, "policy", policy) if hasattr(policy, "predict") else policy
        with atomic_path(self.path / OWN_POLICY) as partial:
            partial.write_bytes(cloudpickle.dumps((header.model_dump_json(), kept)))
        trust(self.path / OWN_POLICY)

    def write_history(self, history: Sequence[Mapping[str, float]]) -> None:
        """Write metrics.csv and any TensorBoard log, and remove the old evaluation and plot."""
        for outdated in (self.evaluation, self.path / LEARNING_FIGURE):
            outdated.unlink(missing_ok=True)
        with (
            atomic_path(self.path / "metrics.csv") as partial,
            partial.open("w", encoding="utf-8", newline="") as file,
        ):
            writer = csv.DictWriter(file, history[-1])  # an earlier release had fewer metrics
            writer.writeheader()
            writer.writerows(history)
        if importlib.util.find_spec("tensorboard") and len(history) > self._rows_on_board:
            self._write_board(history)

    def _write_board(self, history: Sequence[Mapping[str, float]]) -> None:
        from torch.utils import tensorboard

        folder = self.path / "tensorboard"
        if not self._rows_on_board:  # a resumed run writes its whole history afresh
            for events in folder.glob("events.out.tfevents.*"):
                events.unlink()
        writer: Any = tensorboard.SummaryWriter
        with writer(folder) as board:
            for row in history[self._rows_on_board :]:
                for name in row.keys() - {"steps"}:
                    board.add_scalar(name, row[name], row["steps"])
        self._rows_on_board = len(history)


class Run(NamedTuple):
    """A training run that has been checked, and is ready to begin or to go on."""

    scenarios: list[ResolvedScenario]  # the first stands for all in the header and the evaluation
    described: dict[str, Any]  # what settings.json is to hold
    header: CheckpointHeader
    folder: RunFolder
    phase: Callable[[str], Progress]  # is called as each phase begins, with its name
