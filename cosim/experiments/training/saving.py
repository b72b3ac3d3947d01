"""Train with a checkpoint every few seconds, and a last one on Ctrl-C."""

import contextlib
import signal
import threading
import time
from collections.abc import Iterator

from cosim.experiments.training.checkpoints import Checkpoint, write_checkpoint
from cosim.experiments.training.run_folder import Run
from cosim.support.errors import InputError
from cosim_agents.training import Outcome, Trainer

_SAVE_INTERVAL_S = 15


def train_and_save(trainer: Trainer, run: Run, steps_stored: int) -> Outcome:
    """Train, and write checkpoints at intervals, at the end and on Ctrl-C.

    The folder stays as it is until the trainer has caught up with the `steps_stored` there.
    """
    folder, header, progress = run.folder, run.header, run.phase("training")
    has_begun = trainer.steps_done >= steps_stored
    if has_begun:
        folder.begin(run.described)
    judged_at_start = len(trainer.outcome.history) if trainer.steps_done else 0

    def save(outcome: Outcome) -> None:
        nonlocal has_begun
        if trainer.steps_done < steps_stored:
            return
        write_checkpoint(folder.latest, Checkpoint(header, trainer.policy()), trainer.state())
        if len(outcome.history) > judged_at_start or (trainer.is_done and outcome.history):
            write_checkpoint(folder.best, Checkpoint(header, outcome.best))
            folder.write_history(outcome.history)
        if not has_begun:
            folder.begin(run.described)
            has_begun = True

    save_at_s, report_at_s = time.monotonic() + 2, 0.0

    def should_stop() -> bool:
        nonlocal save_at_s, report_at_s
        if (now_s := time.monotonic()) > report_at_s:
            report_at_s = now_s + 0.1
            progress(trainer.steps_done / trainer.settings.steps)
        if now_s > save_at_s:
            save(trainer.outcome)
            save_at_s = time.monotonic() + _SAVE_INTERVAL_S
        return interrupted.is_set()

    with _deferred_interrupts() as interrupted:
        try:
            outcome = trainer.train(should_stop)
        except FloatingPointError as error:
            raise InputError(f"{error} Lower agent.learning_rate.") from None
        save(outcome)
    if interrupted.is_set():
        saved = max(trainer.steps_done, steps_stored)
        raise KeyboardInterrupt(f"Saved at step {saved:,}. Go on with --resume.")
    return outcome


@contextlib.contextmanager
def _deferred_interrupts() -> Iterator[threading.Event]:
    """A signal in the middle of an update would leave a state that no unbroken run has.

    A second one stops at once, without saving, as the step may be waiting for a hung SUMO.
    """
    interrupted = threading.Event()

    def defer(*_: object) -> None:
        if interrupted.is_set():
            raise KeyboardInterrupt("Stopped. Go on from the last checkpoint with --resume.")
        interrupted.set()

    with contextlib.ExitStack() as restore:
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, signal.SIGTERM):
                earlier = signal.signal(number, defer)
                restore.callback(signal.signal, number, earlier)
        yield interrupted
