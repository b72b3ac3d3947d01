"""The files that a scenario's nodes and buildings come from."""

from pathlib import Path

from cosim.mobility.sumo.preparation import config_as_given
from cosim.scenario import Scenario
from cosim.scenario.nesting import FILE_SETTINGS, flatten
from cosim.support.files import parts_of


def files_read_by(scenario: Scenario) -> list[Path]:
    """Return the files that the settings name, and those that a live SUMO reads through them."""
    paths: list[Path] = []
    for key, value in flatten(scenario.given).items():
        if key in FILE_SETTINGS and value and not (key == "no_fly" and scenario.zones):
            names = [value] if isinstance(value, str) else value
            paths += (part for name in names for part in parts_of(Path(name)))
    if scenario.is_live and scenario.traffic:
        config = config_as_given(scenario.traffic)
        if scenario.traffic.config:
            return paths + config.input_files()
        return paths + config.xml_inputs() + config.named_files()
    return paths
