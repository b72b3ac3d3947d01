"""A scenario with all automatic settings chosen, as the engine and the experiments need it."""

from collections.abc import Mapping
from typing import Any

from pydantic import PrivateAttr

from cosim.mobility.sumo.config import SumoConfig
from cosim.scenario import Scenario
from cosim.scenario.fields import Area, Positive
from cosim.scenario.loading import with_changes


class ResolvedScenario(Scenario):
    """A checked and completed scenario, made once by `cosim.mobility.resolving.resolve`.

    It has an area, a duration and a start. Live traffic has its times and a checked configuration.
    """

    duration_s: Positive
    area_m: Area

    _sumo_config: SumoConfig | None = PrivateAttr(None)
    _chosen: dict[str, Any] = PrivateAttr(default_factory=dict)
    _notes: list[str] = PrivateAttr(default_factory=list)

    @classmethod
    def of(
        cls, scenario: Scenario, config: SumoConfig | None, chosen: dict[str, Any], notes: list[str]
    ) -> ResolvedScenario:
        """Wrap a scenario whose settings are all chosen, without validating it again."""
        resolved = cls.model_construct(**dict(scenario))
        resolved._given, resolved._parts = scenario._given, scenario._parts
        resolved._sections = scenario._sections
        resolved._sumo_config, resolved._chosen, resolved._notes = config, chosen, notes
        return resolved

    def varied(self, changes: Mapping[str, Any]) -> ResolvedScenario:
        """Return this scenario with changed settings, without resolving it again.

        Use it only for changes that affect no chosen setting, such as the observation or the split.
        """
        if not changes:
            return self
        return self.of(with_changes(self, changes), self._sumo_config, self._chosen, self._notes)

    def with_sumo_apart(self) -> ResolvedScenario:
        """Return this scenario with the libsumo backend moved to a child process.

        There SUMO can run in parallel with this process, and can be restarted.
        """
        is_inside = self.traffic and self.traffic.backend == "libsumo"
        return self.varied({"traffic.backend": "child"} if is_inside else {})

    @property
    def slots(self) -> int:
        """The number of steps in an episode."""
        return round(self.duration_s / self.slot_s)

    @property
    def sumo_config(self) -> SumoConfig:
        """The checked SUMO configuration. Only live traffic has one."""
        assert self._sumo_config
        return self._sumo_config

    @property
    def slots_per_step(self) -> int:
        """How many slots one step of the live SUMO lasts, or 1 if it is no longer than a slot."""
        return max(round(self.sumo_config.step_s / self.slot_s), 1)

    @property
    def chosen(self) -> dict[str, Any]:
        """The values that were chosen for settings the user left unset, by dotted key."""
        return self._chosen

    @property
    def notes(self) -> list[str]:
        """Messages about settings in the user's file that have no effect."""
        return self._notes
