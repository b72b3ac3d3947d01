"""Runs cells wherever there are workers, and keeps each result as it arrives."""

import contextlib
import queue
import threading
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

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


class Execution(NamedTuple):
    """What came of running the missing cells."""

    store: Path  # holds a folder for each finished cell, named by its key
    ran: set[str]  # the keys of those that were missing
    causes: dict[str, str]  # of the failures, by key


def stored_outcome(store: Path, cell: Cell) -> Outcome | None:
    """Read a finished cell's outcome, without its run's files. None if missing or damaged."""
    with contextlib.suppress(OSError, ValueError):
        folder = store / cell.key
        return Outcome(read_json(folder / EPISODES_FILE), read_json(folder / DETAILS_FILE), {})
    return None


def run_missing(
    cells: list[Cell],
    store: Path,
    workers: int | None,
    scheduler: str | None,
    progress: Progress | None,
) -> Execution:
    """Run the cells that `store` lacks, and store their outcomes."""
    if workers is not None and workers < 1:
        raise InputError(f"The number of workers should be at least 1, not {workers}.")
    store.mkdir(parents=True, exist_ok=True)
    missing = {cell.key: cell for cell in cells if stored_outcome(store, cell) is None}
    causes = {}
    with _cluster(scheduler) if scheduler else _local_processes(workers) as (executor, share):
        futures = {
            executor.submit(run_apart, cell.job, list(map(share, cell.files))): key
            for key, cell in missing.items()
        }
        for done, future in enumerate(_as_completed(futures), 1):
            key = futures[future]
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
                causes[key] = outcome
            if progress:
                progress(done / len(futures))
    return Execution(store, set(missing), causes)


def _as_completed(futures: Collection[Future[Any]]) -> Iterator[Future[Any]]:
    """Waits in short spells. Polars' signal handler keeps Ctrl-C from ending a long one."""
    finished: queue.SimpleQueue[Future[Any]] = queue.SimpleQueue()
    for future in futures:
        future.add_done_callback(finished.put)
    left = len(futures)
    while left:
        with contextlib.suppress(queue.Empty):
            yield finished.get(timeout=0.2)
            left -= 1


Workers = Iterator[tuple[Executor, Callable[[Files], Any]]]


@contextlib.contextmanager
def _local_processes(workers: int | None) -> Workers:
    executor = ThreadPoolExecutor(workers or usable_cores())  # each only waits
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
