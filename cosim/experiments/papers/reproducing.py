"""Run a paper's sweeps, and write a report that judges its claims."""

import os
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from cosim.experiments.papers import aoi_claims, wireless_power_claims
from cosim.experiments.papers.claims import RULE, Verdict
from cosim.experiments.sweeps import tables
from cosim.experiments.sweeps.executing import run_missing
from cosim.experiments.sweeps.planning import plan_cells
from cosim.experiments.sweeps.spec import SweepSpec, read_sweep
from cosim.experiments.sweeps.sweeping import STORE, Sweep, check_holds_sweep
from cosim.support.errors import CosimError, InputError, suggest
from cosim.support.files import write_text
from cosim.support.outputs import reserved_folder
from cosim.support.progress import Progress

FOLDER = Path(__file__).parent
_PAPERS = {"aoi": aoi_claims, "wireless-power": wireless_power_claims}
_SHOWN_METRICS = [
    *("reward_per_vehicle", "mean_aoi_s", "efficiency_kbit_per_j"),
    *("sum_rate_mbps", "harvested_uj", "delivered_mbit", "dropped_fraction", "mean_power_w"),
]
_QUICK_EPISODES = 12
_QUICK_SHARE = 12


@dataclass(frozen=True)
class Reproduction:
    """What `reproduce` returns: the path of the report, the verdicts and the sweeps."""

    report: Path
    verdicts: list[Verdict]
    sweeps: dict[str, Sweep]


def reproduce(
    paper: str,
    out: str | os.PathLike[str] | None = None,
    *,
    quick: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Reproduction:
    """Run a paper's sweeps, and write a report that judges its claims.

    `paper` is "aoi" or "wireless-power". Like a sweep, it goes on from what `out` holds.
    """
    if paper not in _PAPERS:
        raise InputError(f"There is no paper '{paper}'. {suggest(paper, _PAPERS)}")
    folder = Path(out or f"{paper}{'-quick' * quick}-results")
    with reserved_folder(folder):
        check_holds_sweep(folder)
        files = sorted((FOLDER / paper).glob("*.yaml"))
        specs = {path.stem: read_sweep(path, False) for path in files}
        specs = {name: _shrunk(spec) if quick else spec for name, spec in specs.items()}
        cells = {name: plan_cells(spec, FOLDER, False)[0] for name, spec in specs.items()}
        everything = [cell for own in cells.values() for cell in own]
        done = run_missing(everything, folder / STORE, workers, scheduler, progress)
        if done.causes:
            raise CosimError(
                f"{len(done.causes)} cells failed; the same command tries them again. "
                f"The first: {next(iter(done.causes.values()))}"
            )
        sweeps = {name: Sweep(specs[name], cells[name], [], done, folder / name) for name in specs}
        for sweep in sweeps.values():
            sweep.write()
        return _report(paper, sweeps, specs[files[0].stem], folder, quick)


def _report(
    paper: str, sweeps: dict[str, Sweep], spec: SweepSpec, folder: Path, quick: bool
) -> Reproduction:
    claims = _PAPERS[paper]
    verdicts = list(claims.verdicts(sweeps))
    sections = {"Claims": tables.markdown(pl.DataFrame(verdicts))}
    for name, sweep in sweeps.items():
        is_shown = pl.col("metric").str.split(" ").list.first().is_in(_SHOWN_METRICS)
        table = tables.markdown(tables.readable(sweep.table.filter(is_shown)))
        sections[name] = "\n".join([table, *sweep.remarks()])
    extras = claims.extras(sweeps, folder, spec.episodes // 3, spec.evaluation_seed)
    sections |= {title: tables.markdown(extra) for title, extra in extras.items()}
    budget = "A quick run: too little training to judge by. " * quick
    text = f"# {paper}\n\n{budget}Intervals are 95%, over {len(spec.seeds)} training seeds "
    text += f"and {spec.episodes} unseen episodes. {RULE}\n"
    text += "".join(f"\n## {title}\n\n{body}" for title, body in sections.items())
    text += "".join(f"\n![{path.stem}]({path.name})\n" for path in sorted(folder.glob("*.png")))
    write_text(folder / "report.md", text)
    return Reproduction(folder / "report.md", verdicts, sweeps)


def _shrunk(spec: SweepSpec) -> SweepSpec:
    steps = (spec.steps or 0) // _QUICK_SHARE
    often = spec.set | {"agent.evaluate_every": steps // 5}
    return spec.model_copy(
        update={"steps": steps, "seeds": [0, 1], "episodes": _QUICK_EPISODES, "set": often}
    )
