"""One cell of a sweep: train if need be, then evaluate. Each runs in a process of its own."""

import math
import os
import pickle
import sys
from pathlib import Path
from typing import Any, NamedTuple

from cosim.experiments.evaluation.flight_plans import plan_flights
from cosim.experiments.evaluation.preferences import split_preference
from cosim.experiments.evaluation.running import fly_policy
from cosim.experiments.evaluation.tuning import tune_scripts
from cosim.experiments.sweeps.bundles import RUN_FILES, Files, unpack, write_files
from cosim.mobility.sumo.child import ChildProcess
from cosim.scenario.loading import with_changes
from cosim.scenario.nesting import SettingsDict
from cosim.support.errors import CosimError, InputError
from cosim.support.scratch import ScratchFolder

_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"], "1")

running_children: set[ChildProcess] = set()


class Job(NamedTuple):
    """What a worker does for one cell: the policy to train or load, and where to evaluate it."""

    scenarios: dict[str, SettingsDict]  # to evaluate on; an agent trains on the first
    own_reward: SettingsDict  # the reward that an agent trains for, where it differs
    policy: str  # or the agent to train
    training: dict[str, Any] | None  # the arguments of `train`
    episodes: int
    evaluation_seed: int


class Outcome(NamedTuple):
    """What a finished cell returns: each episode's metrics, and the files of its training run."""

    episodes: dict[str, list[dict[str, float]]]  # for each scenario
    details: dict[str, dict[str, Any]]  # for each scenario: its traffic, parameters and notes
    run_files: Files


def run_apart(job: Job, files: list[Files]) -> Outcome | str:
    """Run a job in a child process. Return its outcome, or the cause of its failure as text."""
    with ScratchFolder() as scratch:
        (scratch / "job").write_bytes(pickle.dumps((job, files)))
        command = [sys.executable, "-P", "-m", "cosim.experiments.sweeps", str(scratch)]
        variables = _ONE_THREAD | {"TMPDIR": str(scratch)}
        child = ChildProcess(command, scratch / "log", math.inf, False, variables)
        running_children.add(child)
        try:
            status = child.process.wait()
        finally:
            running_children.discard(child)
            child.stop()
        if not status:
            outcome: Outcome = pickle.loads((scratch / "outcome").read_bytes())
            return outcome
        log = (scratch / "log").read_text(encoding="utf-8", errors="replace").strip()
        return log.splitlines()[-1] if log else f"Its process ended with status {status}."


def serve(scratch: Path) -> None:
    """Run the job stored in `scratch` and store its outcome there. The child process calls this."""
    job, files = pickle.loads((scratch / "job").read_bytes())
    try:
        outcome = _run(job, files, scratch)
    except CosimError as error:
        sys.exit(" ".join(str(error).split()).replace(str(scratch) + os.sep, ""))
    (scratch / "outcome").write_bytes(pickle.dumps(outcome))


def _run(job: Job, files: list[Files], scratch: Path) -> Outcome:
    write_files(files[-1], scratch)  # the user's modules, and the policy if it is a run
    sys.path.insert(0, str(scratch / "code"))
    scenarios = {
        name: unpack(settings, files[index], scratch / f"files-{index}")
        for index, (name, settings) in enumerate(job.scenarios.items())
    }
    policy: Path | str = job.policy
    if (scratch / "policy").exists():
        policy = ":".join(filter(None, [str(scratch / "policy"), split_preference(job.policy)[1]]))
    run_files = {}
    if job.training is not None:
        from cosim.experiments.training.training import train

        first = with_changes(next(iter(scenarios.values())), job.own_reward)
        policy = train(first, job.policy, scratch / "run", evaluate=False, **job.training).folder
        run_files = {
            path.name: path.read_bytes() for path in policy.iterdir() if path.name in RUN_FILES
        }
    flights = job.episodes, job.evaluation_seed
    episodes, details = {}, {}
    for name, scenario in scenarios.items():
        try:
            planned = plan_flights(scenario, [policy], *flights, tunes=True, allow_code=True)
            plan, (tuned,) = tune_scripts(*planned)
            results = fly_policy(plan, tuned, None)
        except InputError as error:
            raise InputError(f"On {name}: {error}" if len(scenarios) > 1 else error) from None
        episodes[name] = results.episodes
        details[name] = {key: getattr(results, key) for key in ("traffic", "parameters", "notes")}
    return Outcome(episodes, details, run_files)
