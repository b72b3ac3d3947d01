"""Commands for pictures, sweeps and the papers' claims."""

from pathlib import Path
from typing import Annotated

import typer

import cosim
from cosim.cli import options
from cosim.cli.output import print_json, print_notes, print_table, progress_bar, report_written

Workers = Annotated[int | None, typer.Option(help="Local processes. Default: one for each core.")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
]
OutFolder = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="The folder to fill or go on with. Default: NAME-results."),
]


def view(
    folders: Annotated[
        list[Path],
        typer.Argument(metavar="DIR...", help="Flights from `run --out`, or training runs."),
    ],
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help=".html, .gif, .png, .pdf or .svg. Default: DIR/replay.html."
        ),
    ] = None,
    episode: Annotated[int, typer.Option(help="Which episode, counting from 0.")] = 0,
    overwrite: options.Overwrite = False,
    as_json: options.AsJson = False,
) -> None:
    """Make a replay page, a GIF or a figure."""
    with progress_bar("drawing"):
        path = cosim.view(*folders, out=out, episode=episode, overwrite=overwrite)
    report_written(path, as_json)


def sweep(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A sweep file.")],
    out: OutFolder = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    allow_code: options.AllowCode = False,
    as_json: options.AsJson = False,
) -> None:
    """Cross settings, agents and seeds. Exits with 1 if a cell failed."""
    from cosim.experiments.sweeps.tables import readable

    with progress_bar(str(file)) as bar:
        done = cosim.sweep(
            file, out, workers=workers, scheduler=scheduler, allow_code=allow_code, progress=bar
        )
    if as_json:
        names = "ran", "skipped", "failures", "parameters", "notes"
        tables = {"table": done.table.to_dicts(), "hypervolumes": done.hypervolumes.to_dicts()}
        print_json({"out": str(done.folder), **{x: getattr(done, x) for x in names}, **tables})
    else:
        headlines = [name for name, metric in done.metrics.items() if metric.headline]
        table = readable(done.table.filter(done.table["metric"].is_in(headlines)))
        title = f"{done.ran} cells run, {done.skipped} already done. Mean ± 95%:"
        print_table(title, table.columns, table.rows())
        if done.parameters:
            print("The scripts' parameters:", *done.parameters, sep="\n  ")
        print_notes(done.notes)
        for failure in done.failures:
            print("FAILED", ", ".join(f"{key}: {value}" for key, value in failure.items()))
        print(f"All metrics, as CSV, Markdown and LaTeX, and the figures are in {done.folder}.")
    raise typer.Exit(1 if done.failures else 0)


def reproduce(
    paper: Annotated[str, typer.Argument(metavar="PAPER", help="aoi or wireless-power.")],
    out: OutFolder = None,
    quick: Annotated[
        bool, typer.Option("--quick", help="A few minutes, to see that it works.")
    ] = False,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: options.AsJson = False,
) -> None:
    """Put a paper's claims to the test."""
    with progress_bar(paper) as progress:
        done = cosim.reproduce(
            paper, out, quick=quick, workers=workers, scheduler=scheduler, progress=progress
        )
    if as_json:
        claims = [verdict._asdict() for verdict in done.verdicts]
        print_json({"report": str(done.report), "claims": claims})
    else:
        print_table(paper, ["claim", "measured", "verdict"], done.verdicts, text_columns=3)
        print(f"The report, with its tables and figures, is {done.report}.")
