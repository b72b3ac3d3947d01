"""Typed settings, and the files and overrides that they come from."""

from cosim.scenario.loading import ScenarioLike, builtin_names, load_scenario
from cosim.scenario.settings import Scenario

__all__ = ["Scenario", "ScenarioLike", "builtin_names", "load_scenario"]
