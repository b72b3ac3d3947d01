"""Runs the stages of a slot, on several cores if the batch is large enough to gain by it."""

import functools
import itertools
import os
import queue
import threading
import weakref
from collections.abc import Sequence
from typing import Any

import numpy as np

from cosim.engine.world import World
from cosim.support.jit import Span, Stage
from cosim.support.machine import usable_cores

_LINKS_PER_CORE = 2000  # any fewer, and waking a thread takes as long as they do


class Stages:
    """Compiled stages give up the GIL and keep to their span, so threads can share a batch.

    No environment reads another's state, which makes the results the same on any number of cores.
    """

    def __init__(self, stages: Sequence[Stage], envs: int, links: int) -> None:
        self._helpers: list[_Helper] = []
        self._steps = list(stages)
        cores = min(usable_cores(), envs, links // _LINKS_PER_CORE)
        if cores > 1:
            edges = np.linspace(0, envs, cores + 1).astype(int).tolist()
            spans = [Span(*pair) for pair in itertools.pairwise(edges)]
            self._steps = []
            for has_span, run in itertools.groupby(stages, _has_span):
                group = list(run)
                shares = [[_within(stage, span) for stage in group] for span in spans if has_span]
                self._steps += (
                    [functools.partial(_share, self._helpers, shares)] if shares else group
                )

    def run(self) -> None:
        for step in self._steps:
            step()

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
