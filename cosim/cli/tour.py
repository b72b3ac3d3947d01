"""Commands for finding one's way: the demo, the built-ins and the health check."""

import typer

import cosim
from cosim.cli import options
from cosim.cli.flying import describe_seeds
from cosim.cli.output import print_json, print_table, progress_bar, with_interval

_DEMO_EPISODES = 10
_DEMO = {
    "z-road": (
        ["hover", "centroid", "stalest"],
        ["mean_aoi_s", "energy_j", "reward_per_vehicle"],
    ),
    "iot-field": (
        ["max-endurance", "max-speed", "planner"],
        ["sum_rate_mbps", "harvested_uj", "mean_power_w"],
    ),
}


def demo(as_json: options.AsJson = False) -> None:
    """Fly both missions with several policies."""
    summary = {}
    for scenario, (policies, metrics) in _DEMO.items():
        runs = []
        for policy in policies:
            with progress_bar(f"{policy} on {scenario} (the first run compiles)") as progress:
                runs.append(cosim.run(scenario, policy, episodes=_DEMO_EPISODES, progress=progress))
        summary[scenario] = {results.policy: results.mean for results in runs}
        if not as_json:
            print_table(
                f"{scenario}: {runs[0].scenario.description}\n"
                f"Mean ± 95% over {describe_seeds(runs[0].seeds)}",
                ["policy", *metrics],
                [
                    [results.policy, *(with_interval(*results.estimates[m]) for m in metrics)]
                    for results in runs
                ],
            )
    if as_json:
        print_json(summary)
    else:
        print("Next: cosim list, cosim run city, or cosim run YOUR.sumocfg")


def list_builtins(as_json: options.AsJson = False) -> None:
    """List the built-in scenarios and policies."""
    from cosim.baselines import BASELINES

    loaded = {name: cosim.load_scenario(name) for name in cosim.builtin_names()}
    tables: dict[str, list[tuple[str, str, str]]] = {
        "scenarios": [(name, each.mission, each.description) for name, each in loaded.items()],
        "policies": [
            (name, each.mission or "any", each.summary) for name, each in BASELINES.items()
        ],
    }
    columns = ["name", "mission", "description"]
    if as_json:
        print_json(
            {
                key: [dict(zip(columns, row, strict=True)) for row in rows]
                for key, rows in tables.items()
            }
        )
        return
    for title, rows in tables.items():
        print_table(title.capitalize(), columns, rows, numeric=False)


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
        print_table("Installation", ["check", "result", "detail"], rows, numeric=False)
    raise typer.Exit(0 if is_healthy else 1)
