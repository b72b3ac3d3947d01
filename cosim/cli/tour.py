"""Commands for finding one's way: the demo, the built-ins and the health check."""

import typer

import cosim
from cosim.cli import options
from cosim.cli.flying import describe_seeds
from cosim.cli.output import print_json, print_table, progress_bar
from cosim.support.statistics import with_interval


def demo(as_json: options.AsJson = False) -> None:
    """Fly both missions, with both papers' agents beside the scripted policies."""
    from cosim.experiments import demo

    summary: dict[str, object] = {}
    for scenario in demo.POLICIES:
        with progress_bar(f"{scenario} (the very first run also compiles)") as progress:
            runs = demo.compare_on(scenario, progress).results
        summary[scenario] = {name: results.mean for name, results in runs.items()}
        if not as_json:
            first = next(iter(runs.values()))
            metrics = [metric for metric in first.metrics.values() if metric.headline]
            rows = [
                [name, *(with_interval(*results.estimates[metric.name]) for metric in metrics)]
                for name, results in runs.items()
            ]
            title = f"{scenario}: {first.scenario.description}\n"
            title += f"Mean ± 95% over {describe_seeds(first.seeds)}"
            print_table(title, ["policy", *(metric.title for metric in metrics)], rows)
    with progress_bar("drawing"):
        page = demo.write_page()
    if as_json:
        print_json(summary | {"page": str(page)})
    else:
        print(f"To watch SAC fly beside stalest, open {page}")


def list_builtins(as_json: options.AsJson = False) -> None:
    """List the scenarios, missions, channels and policies, built in or installed."""
    from cosim.baselines import GENERAL_BASELINES, baselines_of
    from cosim.scenario.parts import CHANNELS, MISSIONS

    def summary(part: type) -> str:
        return (part.__doc__ or "").partition("\n")[0]

    loaded = {name: cosim.load_scenario(name) for name in cosim.builtin_names()}
    policies = [(name, "any", each.summary) for name, each in GENERAL_BASELINES.items()]
    for mission in MISSIONS.names():
        own = baselines_of(MISSIONS.find(mission)).items()
        policies += [(name, mission, x.summary) for name, x in own if name not in GENERAL_BASELINES]
    policies += [("pretrained", "any", "a trained learner that comes with cosim")]
    tables = {
        "scenarios": [(name, each.mission, each.description) for name, each in loaded.items()],
        "missions": [(name, name, summary(MISSIONS.find(name))) for name in MISSIONS.names()],
        "channels": [(name, "any", summary(CHANNELS.find(name))) for name in CHANNELS.names()],
        "policies": policies,
    }
    columns = ["name", "mission", "description"]
    if as_json:
        print_json(
            {key: [dict(zip(columns, row, strict=True)) for row in tables[key]] for key in tables}
        )
        return
    for title, rows in tables.items():
        print_table(title.capitalize(), columns, rows, text_columns=3)


def doctor(as_json: options.AsJson = False) -> None:
    """Check that SUMO and the engine work here."""
    from cosim.experiments.doctor import diagnose

    with progress_bar("checking"):
        findings = list(diagnose())
    is_healthy = all(finding.ok for finding in findings)
    if as_json:
        print_json({"ok": is_healthy, "checks": [finding._asdict() for finding in findings]})
    else:
        rows = [(name, "ok" if ok else "FAILED", detail) for name, ok, detail in findings]
        print_table("Installation", ["check", "result", "detail"], rows, text_columns=3)
    raise typer.Exit(0 if is_healthy else 1)
