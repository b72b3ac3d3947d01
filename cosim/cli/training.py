"""The command that trains."""

import contextlib
import shlex
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated

import typer

import cosim
from cosim.cli import options
from cosim.cli.flying import print_results
from cosim.cli.output import print_json, progress_bar


def train(
    scenarios: Annotated[
        list[str],
        typer.Argument(
            metavar="SCENARIO...",
            help="Built-in names or files, as for run. 'generated' stands for random towns.",
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="RUN_DIR", help="The run folder to fill.")],
    agent: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="sac, td3, ddpg, ppo, dqn, moddpg, dw-moddpg, pc-moddpg, es, or module:function.",
        ),
    ] = None,
    preset: Annotated[
        str | None, typer.Option(metavar="NAME", help="default, or paper for the paper's settings.")
    ] = None,
    steps: Annotated[int | None, typer.Option(help="Transitions to train on.")] = None,
    seed: Annotated[int | None, typer.Option(help="The training seed. Default: 0.")] = None,
    live: Annotated[bool, typer.Option("--live", help="Train in lockstep with SUMO.")] = False,
    trace: options.Trace = None,
    resume: Annotated[bool, typer.Option("--resume", help="Continue the run in RUN_DIR.")] = False,
    device: Annotated[str, typer.Option(metavar="NAME", help="auto, cpu or cuda.")] = "auto",
    assignments: options.Assignments = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=VALUES", help="Draw a setting from [A, B, C] or from LOW..HIGH."),
    ] = None,
    draws: Annotated[
        int | None, typer.Option(help="How many scenarios to draw. Default: 32.")
    ] = None,
    start_from: Annotated[
        str | None, typer.Option("--from", metavar="POLICY", help="Fine-tune pretrained, or a run.")
    ] = None,
    allow_code: options.AllowCode = False,
    as_json: options.AsJson = False,
) -> None:
    """Train an agent. Set hyperparameters as in --set agent.learning_rate=3e-4."""
    with contextlib.ExitStack() as bars, _saying_where_it_stopped():

        def next_bar(phase: str) -> Callable[[float], object]:
            bars.close()
            return bars.enter_context(progress_bar(phase))

        training = cosim.train(
            scenarios,
            agent,
            out,
            preset=preset,
            steps=steps,
            seed=seed,
            live=live,
            trace=trace,
            resume=resume,
            device=device,
            overrides=options.overrides(assignments),
            vary=options.overrides(vary, "--vary"),
            draws=draws,
            start_from=start_from,
            allow_code=allow_code,
            progress=next_bar,
        )
    assert training.evaluation
    scenario, last = min(scenarios, key=lambda name: name == "generated"), training.history[-1]
    if as_json:
        summary = {"run": str(out), "steps": last["steps"], "seconds": last["seconds"]}
        print_json(summary | training.evaluation.as_dict())
        return
    print(f"Trained for {last['steps']:,} steps in {last['seconds']:.0f} s. On unseen episodes:\n")
    print_results(scenario, training.evaluation)
    rival = training.evaluation.scenario.mission_type.default_baseline
    words = [
        "cosim",
        "compare",
        "YOUR_MAP" if scenario == "generated" else scenario,
        "--policy",
        rival,
        "--policy",
        str(out),
    ]
    words += ["--trace", str(trace)] if trace else []
    for assignment in assignments or ():
        words += [] if assignment.startswith("agent") else ["--set", assignment]
    print("Next:", shlex.join(words))


@contextlib.contextmanager
def _saying_where_it_stopped() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt as interrupt:
        print(*interrupt.args, file=sys.stderr)
        raise
