"""Commands that fly policies."""

import contextlib
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import cosim
from cosim.cli import options
from cosim.cli.output import print_chosen, print_json, print_notes, print_table, progress_bar
from cosim.support.outputs import reserved_file
from cosim.support.statistics import Estimate, with_interval

if TYPE_CHECKING:
    from cosim.experiments.evaluation.comparing import Comparison
    from cosim.experiments.evaluation.results import Results


def run(
    scenario: options.ScenarioName,
    policy: Annotated[
        str | None,
        typer.Option(
            metavar="NAME|RUN_DIR",
            help="A name from `cosim list`, a run, a stored flight or module:attribute.",
        ),
    ] = None,
    episodes: options.Episodes = None,
    seed: options.FirstSeed = None,
    trace: options.Trace = None,
    assignments: options.Assignments = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Store the flights here, slot by slot.")
    ] = None,
    overwrite: options.Overwrite = False,
    minari: Annotated[
        str | None, typer.Option(metavar="ID", help="Write the flights as this Minari dataset.")
    ] = None,
    gui: Annotated[bool, typer.Option("--gui", help="Watch the flight in sumo-gui.")] = False,
    allow_code: options.AllowCode = False,
    as_json: options.AsJson = False,
) -> None:
    """Fly a policy and print its metrics."""
    with progress_bar(scenario) as progress:
        loaded = cosim.load_scenario(scenario, options.overrides(assignments), trace, allow_code)
        if gui and not loaded.is_live:
            raise cosim.InputError("--gui shows live SUMO traffic, and this scenario has none.")
        results = cosim.run(
            loaded,
            policy,
            episodes=1 if gui and episodes is None else episodes,
            seed=seed,
            overrides={"traffic.backend": "gui"} if gui else None,
            out=out,
            overwrite=overwrite,
            minari=minari,
            allow_code=allow_code,
            progress=progress,
        )
    if as_json:
        print_json({"scenario": scenario, **results.as_dict()})
        return
    print_results(scenario, results)
    if out:
        print(f"The flights are in {out}.")


def compare(
    scenario: options.ScenarioName,
    policies: Annotated[
        list[str],
        typer.Option(
            "--policy", metavar="NAME|RUN_DIR", help="Two or more. The first is the reference."
        ),
    ],
    episodes: Annotated[
        int | None, typer.Option(help="How many episodes. Default: 30, or all of a recorded trace.")
    ] = None,
    seed: options.FirstSeed = None,
    trace: options.Trace = None,
    assignments: options.Assignments = None,
    figure: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also draw it, as .png, .pdf or .svg.")
    ] = None,
    overwrite: options.Overwrite = False,
    allow_code: options.AllowCode = False,
    as_json: options.AsJson = False,
) -> None:
    """Fly several policies through the same episodes."""
    if figure:
        from cosim.viz.figures import check_suffix

        check_suffix(figure)
    reserved = reserved_file(figure, overwrite) if figure else contextlib.nullcontext()
    with reserved, progress_bar(scenario) as progress:
        loaded = cosim.load_scenario(scenario, options.overrides(assignments), trace, allow_code)
        comparison = cosim.compare(
            loaded, policies, episodes=episodes, seed=seed, allow_code=allow_code, progress=progress
        )
        if figure:
            comparison.save_figure(figure)
    if as_json:
        print_json({"scenario": scenario, **comparison.as_dict()})
        return
    reference = next(iter(comparison.results.values()))
    print_chosen(reference.chosen)
    title = "The scripts' parameters, as stated or as chosen on the selection episodes:"
    print_scripts(comparison.results.values(), title)
    title = f"{scenario}, {describe_seeds(reference.seeds)}: mean ± 95%"
    if comparison.fronts:
        _print_fronts(title, comparison)
        print_notes(comparison.notes)
        return
    print_metrics(title, reference, {name: x.estimates for name, x in comparison.results.items()})
    title = f"Paired difference from {reference.policy}: mean ± 95%"
    print_metrics(title, reference, comparison.differences)
    print("By return, the best first:", ", ".join(comparison.ranking))
    print_notes(comparison.notes)


def _print_fronts(title: str, comparison: Comparison) -> None:
    """A front has too many points for a column each, so here each policy has a row."""
    metrics = comparison.trade_off
    rows = [
        [name, *(with_interval(*each.estimates[metric.name]) for metric in metrics)]
        for name, each in comparison.results.items()
    ]
    print_table(title, ["policy", *(metric.title for metric in metrics)], rows)
    volumes, worst = comparison.hypervolumes()
    title = f"Hypervolume, from {', '.join(f'{key} {value:g}' for key, value in worst.items())}"
    print_table(title, ["policy", "hypervolume"], [[x, f"{volumes[x]:.4g}"] for x in volumes])


def print_scripts(flown: Iterable[Results], title: str) -> None:
    """Print the parameters of the scripted policies under `title`, if there are any."""
    from cosim.experiments.evaluation.results import spell_values

    lines = [
        f"  {each.policy}: {spell_values(each.parameters)}" for each in flown if each.parameters
    ]
    if lines:
        print(title, *lines, "", sep="\n")


def print_metrics(title: str, results: Results, columns: dict[str, dict[str, Estimate]]) -> None:
    """Print a row for each metric of `results`, with its estimate in each of these columns."""
    rows = [
        [name, metric.title, *(with_interval(*column[name]) for column in columns.values())]
        for name, metric in results.metrics.items()
    ]
    print_table(title, ["metric", "meaning", *columns], rows, text_columns=2)


def print_results(scenario: str, results: Results) -> None:
    """Print a table of one policy's metrics, with the chosen settings and the notes."""
    print_chosen(results.chosen)
    print_scripts([results], "The script's parameters (`cosim compare` tunes them):")
    title = f"{results.policy} on {scenario}, {describe_seeds(results.seeds)}"
    heading = "mean ± 95%" if len(set(results.traffic)) > 1 else "value"
    print_metrics(title, results, {heading: results.estimates})
    print_notes(results.notes)


def describe_seeds(seeds: list[int]) -> str:
    """Describe the episodes in words, such as "5 episodes (seeds 0 to 4)"."""
    if len(seeds) == 1:
        return f"1 episode (seed {seeds[0]})"
    among = "seeds" if seeds[-1] - seeds[0] < len(seeds) else "among the seeds"
    return f"{len(seeds)} episodes ({among} {seeds[0]} to {seeds[-1]})"
