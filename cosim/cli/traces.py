"""Commands that make and read traces and scenario files."""

from pathlib import Path
from typing import Annotated

import typer

import cosim
from cosim.cli import options
from cosim.cli.output import print_json, print_table, progress_bar, report_written


def record(
    scenario: options.ScenarioName,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The Parquet file to write.")],
    episodes: Annotated[int, typer.Option(help="How many episodes.")] = 5,
    seed: Annotated[int, typer.Option(help="The first episode's seed.")] = 0,
    assignments: options.Assignments = None,
    overwrite: options.Overwrite = False,
    allow_code: options.AllowCode = False,
    as_json: options.AsJson = False,
) -> None:
    """Record SUMO traffic for replay."""
    with progress_bar(f"recording {scenario}") as bar:
        loaded = cosim.load_scenario(scenario, options.overrides(assignments), None, allow_code)
        cosim.record(loaded, out, episodes=episodes, seed=seed, overwrite=overwrite, progress=bar)
    size_bytes = out.stat().st_size
    if as_json:
        print_json({"trace": str(out), "episodes": episodes, "seed": seed, "bytes": size_bytes})
    else:
        print(f"Wrote {episodes} episodes to {out} ({size_bytes / 1e6:.1f} MB).")
        print(f"Replay them with: cosim run {scenario} --trace {out}")


Source = Annotated[
    Path, typer.Argument(metavar="FILE", help="A trace in any format, or a folder of tables.")
]
Out = Annotated[Path, typer.Option(metavar="FILE", help="The file to write.")]


def info(
    source: Source, assignments: options.Assignments = None, as_json: options.AsJson = False
) -> None:
    """Show how a trace was understood, and what it holds."""
    with progress_bar(f"reading {source}"):
        summary = cosim.trace_info(source, overrides=options.overrides(assignments))
    if as_json:
        print_json(summary)
        return
    if seeds := summary["seeds"]:
        summary["seeds"] = f"{seeds[0]} to {seeds[-1]}"
    summary["classes"] = ", ".join(f"{name}: {count}" for name, count in summary["classes"].items())
    summary = (
        {key: summary[key] for key in ("format", "source")} | summary.pop("understood") | summary
    )
    rows = [(key, str(value)) for key, value in summary.items() if value or value == 0]
    print_table(str(source), ["property", "value"], rows, text_columns=3)


def import_file(
    source: Source,
    out: Out,
    assignments: options.Assignments = None,
    overwrite: options.Overwrite = False,
    as_json: options.AsJson = False,
) -> None:
    """Resample a trace to the slot, and write it as a trace file."""
    changes = options.overrides(assignments)
    with progress_bar(f"importing {source}"):
        cosim.import_trace(source, out, overrides=changes, overwrite=overwrite)
    report_written(out, as_json)


def export_file(
    source: Source,
    out: Out,
    episode: Annotated[int, typer.Option(help="Which episode, counting from 0.")] = 0,
    form: Annotated[
        str | None,
        typer.Option(
            "--format", metavar="NAME", help="fcd, csv or ns2. Default: by the file's name."
        ),
    ] = None,
    assignments: options.Assignments = None,
    overwrite: options.Overwrite = False,
    as_json: options.AsJson = False,
) -> None:
    """Write one episode as FCD XML (.xml), CSV (.csv) or ns-2 movements (.ns2)."""
    changes = options.overrides(assignments)
    with progress_bar(f"exporting {source}"):
        cosim.export_trace(
            source, out, episode=episode, form=form, overrides=changes, overwrite=overwrite
        )
    report_written(out, as_json)


def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write scenario.yaml.")],
    source: Annotated[
        str, typer.Option("--from", metavar="FILE", help="Anything that `cosim run` takes.")
    ],
    assignments: options.Assignments = None,
    as_json: options.AsJson = False,
) -> None:
    """Write the choices made for a file as a scenario to edit."""
    with progress_bar(f"surveying {source}"):
        path = cosim.new_scenario(folder, source, overrides=options.overrides(assignments))
    report_written(path, as_json)
    if not as_json:
        print(f"Edit it, then: cosim run {folder}")
