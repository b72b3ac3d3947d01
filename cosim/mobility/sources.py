"""The files that a scenario's nodes and buildings come from."""

from pathlib import Path

from cosim.mobility.sumo.preparation import config_as_given
from cosim.scenario import Scenario
from cosim.scenario.nesting import FILE_SETTINGS, flatten


def files_read_by(scenario: Scenario) -> list[Path]:
    """Return the files that the settings name, and those that a live SUMO reads through them."""
    named = [
        value for key, value in flatten(scenario.given).items() if key in FILE_SETTINGS and value
    ]
    paths = [
        Path(name) for value in named for name in ([value] if isinstance(value, str) else value)
    ]
    if scenario.is_live and scenario.traffic:
        config = config_as_given(scenario.traffic)
        paths += (
            config.input_files()
            if scenario.traffic.config
            else config.xml_inputs() + config.named_files()
        )
    return paths
