"""One SUMO simulation: starts it on demand, and starts it afresh after a failure."""

import contextlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from cosim.mobility.eligibility import eligibility
from cosim.mobility.sumo.config import SumoConfig
from cosim.mobility.sumo.in_process import InProcessSumo, claim_libsumo
from cosim.mobility.sumo.session import Caller, EpisodeStart
from cosim.mobility.sumo.worker import RemoteApi, WorkerSumo
from cosim.scenario import Scenario
from cosim.scenario.node_settings import Traffic
from cosim.support.errors import CosimError, SumoError
from cosim.support.scratch import finalize_here
from cosim.support.streams import Purpose, as_seeds, uniforms


def episode_start(scenario: Scenario, seed: int) -> EpisodeStart:
    """Derive SUMO's seed, and a begin time within `traffic.begin_s`, from an episode's seed."""
    traffic = scenario.traffic
    assert traffic
    assert traffic.begin_s
    first_s, last_s = traffic.begin_s
    draw = uniforms(as_seeds([seed]), Purpose.TRAFFIC_BEGIN, 1).item()
    sumo_seed = (seed ^ seed >> 31 ^ seed >> 62) % 2**31  # SUMO's limit; smaller seeds pass as is
    begin_s = first_s + round(draw * (last_s - first_s))
    warmup_s = traffic.warmup_s or 0
    return EpisodeStart(sumo_seed, begin_s, warmup_s, scenario.slot_s, eligibility(traffic))


def _open_backend(traffic: Traffic, scratch: Path) -> Caller:
    if traffic.backend == "libsumo" and claim_libsumo():
        return InProcessSumo()
    if traffic.backend in ("libsumo", "child"):
        return WorkerSumo(scratch, traffic.timeout_s)
    from cosim.mobility.sumo.over_socket import SocketSumo

    return SocketSumo(scratch, traffic.timeout_s, gui=traffic.backend == "gui")


class Bridge:
    """Sends requests to one SUMO simulation, which it starts on demand and after a failure."""

    def __init__(self, config: SumoConfig, traffic: Traffic) -> None:
        self._config, self._traffic = config, traffic
        self._opened_by_pid: int | None = None
        self._unanswered = 0
        self._is_mid_message = False  # stays set after a Ctrl-C, which leaves the pipe garbled

    def send_load(self, start: EpisodeStart) -> None:
        """Ask SUMO to load and warm up an episode, without waiting. Then call `finish_load`."""
        if self._is_mid_message or self._opened_by_pid != os.getpid():
            self.close()
        with contextlib.suppress(CosimError):  # discard the last episode's unread replies
            while self._unanswered:
                self.receive()
        self._is_fresh = self._opened_by_pid is None
        if self._is_fresh:
            self._open()
        self._start = start
        if not self._config.can_begin_at(start.begin_s):
            warmup_s = start.begin_s - self._config.begin_s + start.warmup_s
            start = start._replace(begin_s=self._config.begin_s, warmup_s=warmup_s)
        timing = ["--seed", str(start.sumo_seed), "--begin", str(start.begin_s)]
        self.send("load", self._arguments + timing, start)

    def finish_load(self) -> None:
        """Wait until the episode is loaded. If a reused SUMO fails, try once with a new one."""
        try:
            self.receive()
        except SumoError:
            if self._is_fresh:
                raise
            self.load(self._start)  # it may have died while idle, so restart it

    def load(self, start: EpisodeStart) -> None:
        """Load and warm up an episode, and wait until it is ready."""
        self.send_load(start)
        self.finish_load()

    def _open(self) -> None:
        scratch = self._config.scratch_folder()
        self._arguments = self._config.arguments(scratch.path)
        self.backend = backend = _open_backend(self._traffic, scratch.path)

        def release() -> None:
            backend.close()
            scratch.remove()

        self._release = finalize_here(self, release)
        self._opened_by_pid = os.getpid()

    def send(self, method: str, *arguments: Any) -> None:
        """Request a call of a `Session` method. `receive` returns its result."""
        self._is_mid_message = True
        self.backend.send(method, *arguments)
        self._unanswered += 1
        self._is_mid_message = False

    def receive(self) -> Any:
        """Wait for the result of the oldest request. On failure, close SUMO and raise."""
        self._is_mid_message = True
        try:
            reply = self.backend.receive()
        except SumoError as error:
            self.close()
            raise SumoError(f"SUMO stopped while running {self._config.path}: {error}") from None
        except CosimError:
            self.close()
            raise
        self._unanswered -= 1
        self._is_mid_message = False
        return reply

    def call(self, method: str, *arguments: Any) -> Any:
        """Run a `Session` method, and return its result."""
        self.send(method, *arguments)
        return self.receive()

    def with_api(self, use: Callable[[Any], object]) -> None:
        """Call `use(api)` with the TraCI API, or with a proxy if SUMO is in a worker process."""
        if isinstance(self.backend, WorkerSumo):
            use(RemoteApi(self.call))
        else:
            self.call("use_api", use)

    def close(self) -> None:
        """Stop SUMO and remove its temporary folder. The next load starts it again."""
        self._unanswered, self._is_mid_message = 0, False
        if self._opened_by_pid is not None:
            self._opened_by_pid = None
            self._release()
