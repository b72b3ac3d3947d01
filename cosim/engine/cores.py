"""Runs the stages of a slot, on several cores if the batch is large enough to gain by it."""

import functools
import itertools
import os
import queue
import threading
import time
import weakref
from collections.abc import Iterator, Sequence
from typing import Any

from cosim.engine.world import World
from cosim.support.jit import Span, Stage
from cosim.support.machine import usable_cores

_SLOTS_TIMED = 5
_WORTH_A_CORE_S = 60e-6  # of work in one slot: waking a thread takes a third of this


class Stages:
    """Compiled stages give up the GIL and keep to their span, so threads can share a batch.

    No environment reads another's state, which makes the results the same on any number of cores.
    """

    def __init__(self, stages: Sequence[Stage], envs: int) -> None:
        self._stages, self._envs = list(stages), envs
        self._helpers: list[_Helper] = []
        self._times_s: list[float] | None = [] if envs > 1 else None

    def run(self) -> None:
        if self._times_s is None:
            for stage in self._stages:
                stage()
        else:
            self._run_and_time(self._times_s)

    def _run_and_time(self, times_s: list[float]) -> None:
        shareable_s = 0.0
        for stage in self._stages:
            started_s = time.perf_counter()
            stage()
            shareable_s += (time.perf_counter() - started_s) * _has_span(stage)
        times_s.append(shareable_s)
        if len(times_s) == _SLOTS_TIMED:
            self._times_s = None
            cores = min(usable_cores(), self._envs, int(min(times_s) / _WORTH_A_CORE_S))
            self._stages = list(self._shared(cores)) if cores > 1 else self._stages

    def _shared(self, cores: int) -> Iterator[Stage]:
        edges = [self._envs * core // cores for core in range(cores + 1)]
        spans = [Span(*pair) for pair in itertools.pairwise(edges)]
        for has_span, run in itertools.groupby(self._stages, _has_span):
            if has_span:
                stages = list(run)
                shares = [[_within(stage, span) for stage in stages] for span in spans]
                yield functools.partial(_share, self._helpers, shares)
            else:
                yield from run

    def close(self) -> None:
        self._helpers.clear()


def _has_span(stage: Stage) -> bool:
    return isinstance(stage, functools.partial) and isinstance(stage.args[0], World | Span)


def _within(stage: Any, span: Span) -> Stage:
    first, *others = stage.args
    first = first._replace(span=span) if isinstance(first, World) else span
    return functools.partial(stage.func, first, *others)


def _share(helpers: list["_Helper"], shares: list[list[Stage]]) -> None:
    if not helpers or helpers[0].pid != os.getpid():  # a fork has none of its parent's threads
        helpers[:] = [_Helper() for _ in shares[1:]]
    done = [helper.start(stages) for helper, stages in zip(helpers, shares[1:], strict=True)]
    try:
        for stage in shares[0]:
            stage()
    finally:
        for lock in done:
            lock.acquire()


class _Helper:
    """A thread that ends with this object. It answers sooner than an executor's would."""

    def __init__(self) -> None:
        self.pid = os.getpid()
        self._jobs: queue.SimpleQueue[Any] = queue.SimpleQueue()
        threading.Thread(target=_work, args=(self._jobs,), daemon=True).start()
        weakref.finalize(self, self._jobs.put, None)

    def start(self, stages: list[Stage]) -> threading.Lock:
        """Returns a lock that opens when the stages have run."""
        done = threading.Lock()
        done.acquire()
        self._jobs.put((stages, done))
        return done


def _work(jobs: "queue.SimpleQueue[Any]") -> None:
    for stages, done in iter(jobs.get, None):
        for stage in stages:
            stage()
        done.release()
