"""Commands that make and read traces."""

from pathlib import Path
from typing import Annotated

import typer

import cosim
from cosim.cli import options
from cosim.cli.output import print_json, progress_bar


def record(
    scenario: options.ScenarioName,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The Parquet file to write.")],
    episodes: Annotated[int, typer.Option(help="How many episodes.")] = 5,
    seed: Annotated[int, typer.Option(help="The first episode's seed.")] = 0,
    assignments: options.Assignments = None,
    overwrite: options.Overwrite = False,
    as_json: options.AsJson = False,
) -> None:
    """Record SUMO traffic for replay."""
    with progress_bar(f"recording {scenario}") as progress:
        cosim.record(
            scenario,
            out,
            episodes=episodes,
            seed=seed,
            overrides=options.overrides(assignments),
            overwrite=overwrite,
            progress=progress,
        )
    size_bytes = out.stat().st_size
    if as_json:
        print_json({"trace": str(out), "episodes": episodes, "seed": seed, "bytes": size_bytes})
    else:
        print(f"Wrote {episodes} episodes to {out} ({size_bytes / 1e6:.1f} MB).")
        print(f"Replay them with: cosim run {scenario} --trace {out}")
