"""Typed settings, and the files and overrides that they come from."""

from cosim.scenario.loading import Overrides, ScenarioLike, builtin_names, load_scenario
from cosim.scenario.settings import Scenario

__all__ = ["Overrides", "Scenario", "ScenarioLike", "builtin_names", "load_scenario"]
