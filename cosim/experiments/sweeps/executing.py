"""Runs cells wherever there are workers, and keeps each result as it arrives."""

import concurrent.futures
import contextlib
import queue
import threading
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any

from cosim.experiments.sweeps.bundles import Files
from cosim.experiments.sweeps.cells import Outcome, run_apart, running_children
from cosim.experiments.sweeps.planning import Cell
from cosim.experiments.training.run_folder import OWN_POLICY
from cosim.support.code import trust
from cosim.support.errors import InputError
from cosim.support.files import atomic_path, read_json, write_json
from cosim.support.machine import usable_cores
from cosim.support.progress import Progress

EPISODES_FILE, DETAILS_FILE = "episodes.json", "details.json"
_CONNECT_TIMEOUT_S = 10


def stored_outcome(store: Path, cell: Cell) -> Outcome | None:
    """Read a finished cell's outcome, without its run's files. None if missing or damaged."""
    with contextlib.suppress(OSError, ValueError):
        episodes, details = (
            read_json(store / cell.key / name) for name in (EPISODES_FILE, DETAILS_FILE)
        )
        return Outcome(episodes, details, {})
    return None


def execute(
    cells: list[Cell], store: Path, workers: int | None, scheduler: str | None, progress: Progress
) -> dict[str, str]:
    """Run the cells and store their outcomes. Return the cause of each failure, by cell key."""
    failures = {}
    with _cluster(scheduler) if scheduler else _local_processes(workers) as (executor, share):
        futures = {
            executor.submit(run_apart, cell.job, list(map(share, cell.files))): cell
            for cell in cells
        }
        for done, future in enumerate(_as_completed(futures), 1):
            key = futures[future].key
            outcome = str(error) if (error := future.exception()) else future.result()
            if isinstance(outcome, Outcome):
                for name, content in outcome.run_files.items():
                    with atomic_path(store / key / name) as partial:
                        partial.write_bytes(content)
                if OWN_POLICY in outcome.run_files:
                    trust(store / key / OWN_POLICY)
                write_json(store / key / DETAILS_FILE, outcome.details)
                write_json(store / key / EPISODES_FILE, outcome.episodes)
            else:
                failures[key] = outcome
            progress(done / len(futures))
    return failures


def _as_completed(
    futures: Collection[concurrent.futures.Future[Any]],
) -> Iterator[concurrent.futures.Future[Any]]:
    """Waits in short spells. Polars' signal handler keeps Ctrl-C from ending a long one."""
    finished: queue.SimpleQueue[concurrent.futures.Future[Any]] = queue.SimpleQueue()
    for future in futures:
        future.add_done_callback(finished.put)
    left = len(futures)
    while left:
        with contextlib.suppress(queue.Empty):
            yield finished.get(timeout=0.2)
            left -= 1


Workers = Iterator[tuple[concurrent.futures.Executor, Callable[[Files], Any]]]


@contextlib.contextmanager
def _local_processes(workers: int | None) -> Workers:
    executor = concurrent.futures.ThreadPoolExecutor(workers or usable_cores())  # each only waits
    try:
        yield executor, lambda files: files
    finally:
        closing = threading.Thread(target=executor.shutdown, kwargs={"cancel_futures": True})
        closing.start()
        while closing.is_alive():  # again and again, as a cell may be just starting
            closing.join(0.05)
            for child in list(running_children):
                child.process.kill()


@contextlib.contextmanager
def _cluster(address: str) -> Workers:
    try:
        import distributed
    except ImportError:
        raise InputError('--scheduler needs the cluster extra: pip install ".[cluster]"') from None
    connect: Any = distributed.Client
    try:
        client = connect(address, timeout=_CONNECT_TIMEOUT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}") from None
    shared: dict[object, Any] = {}

    def share(files: Files) -> Any:
        """As a task, files cross the network once, and outlive the worker that holds them."""
        identity = tuple(files.items())
        if identity not in shared:
            shared[identity] = client.submit(dict, files, pure=False)
        return shared[identity]

    with client:
        yield client.get_executor(pure=False), share
