"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

ScenarioName = Annotated[
    str,
    typer.Argument(
        metavar="SCENARIO",
        help="A built-in name, or a file: YAML, .sumocfg, network, OSM, trace or device table.",
    ),
]
Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Override a setting. May be repeated."),
]
Episodes = Annotated[
    int | None, typer.Option(help="How many episodes. Default: 5, or all of a recorded trace.")
]
FirstSeed = Annotated[
    int | None, typer.Option(help="The first episode's seed. Default: 0, or a trace's first.")
]
Trace = Annotated[Path | None, typer.Option(metavar="FILE", help="Replay this in place of SUMO.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]
AllowCode = Annotated[
    bool,
    typer.Option("--allow-code", help="Let a file or a run folder run the Python code in it."),
]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace the output if it exists.")]


def overrides(assignments: list[str] | None, option: str = "--set") -> dict[str, Any]:
    """Parse the KEY=VALUE texts of --set into a dictionary with dotted keys."""
    from cosim.scenario.loading import parse_overrides

    return parse_overrides(assignments or [], option)
