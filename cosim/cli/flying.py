"""Commands that fly policies."""

from typing import Annotated

import typer

import cosim
from cosim.cli import options
from cosim.cli.output import print_chosen, print_json, print_table, progress_bar, with_interval


def run(
    scenario: options.ScenarioName,
    policy: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="See `cosim list`. Default: stalest or max-speed."),
    ] = None,
    episodes: options.Episodes = None,
    seed: options.FirstSeed = None,
    trace: options.Trace = None,
    assignments: options.Assignments = None,
    gui: Annotated[bool, typer.Option("--gui", help="Watch the flight in sumo-gui.")] = False,
    as_json: options.AsJson = False,
) -> None:
    """Fly a policy and print its metrics."""
    with progress_bar(scenario) as progress:
        loaded = cosim.load_scenario(scenario, options.overrides(assignments), trace)
        if gui and (loaded.traffic is None or loaded.traffic.trace):
            raise cosim.InputError("--gui shows live SUMO traffic, and this scenario has none.")
        results = cosim.run(
            loaded,
            policy,
            episodes=1 if gui and episodes is None else episodes,
            seed=seed,
            overrides={"traffic.backend": "gui"} if gui else None,
            progress=progress,
        )
    if as_json:
        print_json({"scenario": scenario, **results.as_dict()})
        return
    print_chosen(results.chosen)
    print_table(
        f"{results.policy} on {scenario}, {describe_seeds(results.seeds)}",
        ["metric", "mean ± 95%" if len(results.seeds) > 1 else "value"],
        [(name, with_interval(*value)) for name, value in results.estimates.items()],
    )


def describe_seeds(seeds: list[int]) -> str:
    if len(seeds) == 1:
        return f"1 episode (seed {seeds[0]})"
    return f"{len(seeds)} episodes (seeds {seeds[0]} to {seeds[-1]})"
