"""Runs the stages of a slot, in blocks and on several cores if the batch is large enough."""

import collections
import functools
import itertools
import os
import queue
import threading
import time
import weakref
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from cosim.engine.world import World
from cosim.support.jit import Span, Stage
from cosim.support.machine import usable_cores

_SLOTS_TIMED = 5
_WORTH_A_CORE_S = 60e-6  # of work in one slot: waking a thread takes a third of this
_BLOCK_S = 500e-6  # a block's state stays in the processor's cache from stage to stage

Block = list[Stage]  # the same stages as another block, for other environments


class Stages:
    """The stages of a slot, which run on several threads if the batch is large enough.

    Compiled stages give up the GIL and keep to their span, so threads can share a batch.
    No environment reads another's state, which makes the results the same on any number of cores.
    """

    def __init__(self, stages: Sequence[Stage], envs: int) -> None:
        self._stages, self._envs = list(stages), envs
        self._helpers: list[_Helper] = []
        self._times_s: list[float] | None = [] if envs > 1 else None

    def run(self) -> None:
        """Run every stage once. The first slots of a batch are timed to decide how to split it."""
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
            blocks = min(max(cores, int(min(times_s) / _BLOCK_S)), self._envs)
            self._stages = list(self._in_blocks(blocks, cores)) if blocks > 1 else self._stages

    def _in_blocks(self, count: int, cores: int) -> Iterator[Stage]:
        edges = [self._envs * block // count for block in range(count + 1)]
        spans = [Span(*pair) for pair in itertools.pairwise(edges)]
        for has_span, run in itertools.groupby(self._stages, _has_span):
            if has_span:
                stages = list(run)
                blocks = [[_within(stage, span) for stage in stages] for span in spans]
                yield functools.partial(_share, blocks, self._helpers, cores - 1)
            else:
                yield from run

    def close(self) -> None:
        """Let the helper threads end."""
        self._helpers.clear()


def _has_span(stage: Stage) -> bool:
    arguments = stage.args if isinstance(stage, functools.partial) else ()
    return bool(arguments) and isinstance(arguments[0], World | Span)


def _within(stage: Any, span: Span) -> Stage:
    first, *others = stage.args
    first = first._replace(span=span) if isinstance(first, World) else span
    return functools.partial(stage.func, first, *others, **stage.keywords)


def _share(blocks: list[Block], helpers: list[_Helper], helper_count: int) -> None:
    if not helpers or helpers[0].pid != os.getpid():  # a fork has none of its parent's threads
        helpers[:] = [_Helper() for _ in range(helper_count)]
    # From opposite ends, so that a block tends to stay with its core from slot to slot.
    waiting = collections.deque(blocks)
    replies = [helper.start(waiting.pop) for helper in helpers]
    try:
        _run_blocks(waiting.popleft)
    finally:
        errors = [reply.get() for reply in replies]
    for error in filter(None, errors):
        raise error


def _run_blocks(take: Callable[[], Block]) -> None:
    while True:
        try:
            block = take()
        except IndexError:  # none is left
            return
        for stage in block:
            stage()


class _Helper:
    """A thread that ends with this object. It answers sooner than an executor's would."""

    def __init__(self) -> None:
        self.pid = os.getpid()
        self._jobs: queue.SimpleQueue[Any] = queue.SimpleQueue()
        threading.Thread(target=_work, args=(self._jobs,), daemon=True).start()
        weakref.finalize(self, self._jobs.put, None)

    def start(self, take: Callable[[], Block]) -> queue.SimpleQueue[Exception | None]:
        """Returns a queue that gets None when no block is left, or else what a stage raised."""
        reply: queue.SimpleQueue[Exception | None] = queue.SimpleQueue()
        self._jobs.put((take, reply))
        return reply


def _work(jobs: queue.SimpleQueue[Any]) -> None:
    for take, reply in iter(jobs.get, None):
        try:
            _run_blocks(take)
            reply.put(None)
        except Exception as error:
            reply.put(error)
