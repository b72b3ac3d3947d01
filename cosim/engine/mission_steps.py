"""Calls a mission's NumPy methods, checks what they return, and keeps the running metrics."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from cosim.engine.mission import Mission
from cosim.engine.observations import CompiledTerm, Observation
from cosim.engine.own_models import checked
from cosim.engine.view import WorldView
from cosim.engine.world import World
from cosim.support.errors import InputError, suggest
from cosim.support.jit import Floats, Singles, Stage

_OVER_UAVS: dict[str, Any] = {"sum": np.sum, "max": np.max}


class MissionSteps:
    """Runs a mission's NumPy methods, checks their results and accumulates the metrics.

    Make it after `mission.stages`, which tells what the compiled stages fill.
    """

    def __init__(self, mission: Mission, world: World, view: WorldView) -> None:
        self._mission, self._world, self._view = mission, world, view
        self._terms = [*mission.objectives, *mission.auxiliary_terms]
        self._running = [metric for metric in mission.metrics if metric.over_time]
        self.totals = np.zeros((len(self._running), view.envs))
        self._allowed = {*self._terms, *mission.columns, *(each.name for each in self._running)}
        self._needed = self._allowed - mission.compiled_terms
        self._allowed.add("links")
        has_step = self._needed or type(mission).step is not Mission.step
        self.stages: list[Stage] = [self._step] if has_step else []
        self._observed: tuple[int, Mapping[str, Any]] = -1, {}

    def reset(self) -> None:
        """Begin an episode."""
        mission = self._mission
        for total, metric in zip(self.totals, self._running, strict=True):
            total[:] = -np.inf if metric.over_time == "max" else 0
        self._observed = -1, {}
        for values in mission.columns.values():
            values[:] = 0
        first_values = self._named("reset", mission.reset(self._view) or {}, mission.columns)
        self._set_columns("reset", first_values)

    def _step(self) -> None:
        mission, (envs, uavs) = self._mission, self._world.uavs.shape
        self._view.forget()  # a scheduler may have looked in the middle of the slot
        result = self._named("step", mission.step(self._view), self._allowed, self._needed)
        for index, name in enumerate(self._terms):
            if name in result:
                values = self._checked("step", name, result[name], (envs,), (envs, uavs))
                mission.rewards[..., index] = values.reshape(envs, -1)
                mission.shares_reward &= values.size == envs
        for total, metric in zip(self.totals, self._running, strict=True):
            values = self._checked("step", metric.name, result[metric.name], (envs,), (envs, uavs))
            if values.ndim > 1:
                values = _OVER_UAVS.get(metric.over_time or "", np.mean)(values, axis=1)
            if metric.over_time == "last":
                total[:] = values
            else:
                (np.maximum if metric.over_time == "max" else np.add)(total, values, out=total)
        self._set_columns("step", result)
        if "links" in result:
            links = self._world.links
            is_used = self._checked("step", "links", result["links"], links.shape) > 0
            links[:] = self._view.links
            links["in_use"] = links["is_active"] = is_used & links["wanted"]

    def _set_columns(self, method: str, result: Mapping[str, Any]) -> None:
        for name, values in self._mission.columns.items():
            if name in result:
                values[:] = self._checked(method, name, result[name], values.shape)

    def metrics(self) -> dict[str, Floats]:
        """The mission's own metrics of each environment's episode so far."""
        mission, slots = self._mission, max(self._world.slot.item(), 1)
        names = [metric.name for metric in mission.metrics if not metric.over_time]
        values = {}
        result = self._named("measure", mission.measure(self._view), names, names)
        for name in names:
            values[name] = measured = np.array(result[name])
            known = np.where(measured != measured, 0, measured)  # NaN is allowed here
            self._checked("measure", name, known, (self._view.envs,))
        for total, metric in zip(self.totals, self._running, strict=True):
            values[metric.name] = total / (slots if metric.over_time == "mean" else 1)
        return {metric.name: values[metric.name] for metric in mission.metrics}

    def observation_term(self, term: Observation) -> CompiledTerm:
        """Wrap a term that `Mission.observe` returns, so that a stage checks and stores it."""
        mission, (envs, uavs) = self._mission, self._world.uavs.shape
        names = [each.name for each in mission.observations if not each.compile]
        shapes: list[tuple[int, ...]] = [(envs, uavs, term.size), (envs, term.size)]
        shapes += [(envs, uavs), (envs,)] if term.size == 1 else []

        def fill(out: Singles) -> None:
            if self._observed[0] != (slot := self._world.slot.item()):
                result = mission.observe(self._view)
                self._observed = slot, self._named("observe", result, names, names)
            values = self._checked("observe", term.name, self._observed[1][term.name], *shapes)
            if (largest := np.abs(values).max()) > 1 + 1e-7:
                source = f"{type(mission).__name__}.observe: '{term.name}'"
                raise InputError(f"{source} should lie in [-1, 1], and reached {largest:g}.")
            out[:] = values.reshape(envs, -1, term.size).clip(-1, 1)

        return CompiledTerm(term.size, lambda out: lambda: fill(out))

    def _named(
        self, method: str, result: Any, allowed: Collection[str], needed: Collection[str] = ()
    ) -> Mapping[str, Any]:
        source = f"{type(self._mission).__name__}.{method}"
        if not isinstance(result, Mapping):
            keys = sorted(needed or allowed)
            raise InputError(f"{source} should return a dictionary with {keys}.")
        for name in (name for name in result if name not in allowed):
            fault = f"{source} returned '{name}', which the class does not declare."
            raise InputError(f"{fault} {suggest(str(name), allowed) if allowed else ''}")
        for name in needed:
            if name not in result:
                raise InputError(f"{source} did not return '{name}'.")
        return result

    def _checked(self, method: str, name: str, values: Any, *shapes: tuple[int, ...]) -> Floats:
        return checked(f"{type(self._mission).__name__}.{method}, for '{name}',", values, *shapes)
