"""The header of a run's checkpoints: what the policy is for, and how it was made."""

import json
import os
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from cosim.experiments.evaluation.conditions import conditions_among
from cosim.experiments.training.checkpoints import CheckpointHeader, Recording, TrainedTrace
from cosim.experiments.training.traffic import traffic_fingerprint
from cosim.mobility.resolved import ResolvedScenario
from cosim.mobility.trace_episodes import TraceEpisodes
from cosim.scenario.nesting import flatten, nest, without_folders
from cosim.support.code import trust
from cosim.support.files import fingerprint


def make_header(
    named: Sequence[object],
    scenarios: Sequence[ResolvedScenario],
    described: Mapping[str, Any],
    changes: Mapping[str, Any],
    start: CheckpointHeader | None,
) -> CheckpointHeader:
    """Describe a policy for these scenarios, which may have been fine-tuned from `start`."""
    first = scenarios[0]
    own, *others = (conditions_among(each.as_json(), each.mission_type) for each in scenarios)
    shared = {key: x for key, x in own.items() if all(each.get(key, x) == x for each in others)}
    traces = [_trace_of(each) for each in scenarios if each.traffic and each.traffic.trace]
    traces = list(
        {x.model_dump_json(): x for x in traces + (start.traces if start else [])}.values()
    )
    if network := described["hyperparameters"].get("network"):
        trust(network)
    return CheckpointHeader(
        agent=described["agent"],
        mission=first.mission,
        observation=first.observation,
        terms=list(first.observation_terms),
        action=first.action,
        command=_command(named, described, changes),
        conditions={"physics": first.physics} | shared,
        network=network,
        more_traces=traces[1:],
        **dict(traces[0] if traces else {}),
    )


def _trace_of(scenario: ResolvedScenario) -> TrainedTrace:
    trace = TraceEpisodes(scenario)
    found = TrainedTrace(trace=traffic_fingerprint(scenario), split=trace.split_fingerprint())
    found.trace_identities = sorted(trace.identities())
    if seeds := trace.header.seeds:
        roads = fingerprint(trace.header.roads)
        found.recording = Recording(roads=roads, first_seed=min(seeds), last_seed=max(seeds))
    return found


def _command(
    named: Sequence[object], described: Mapping[str, Any], changes: Mapping[str, Any]
) -> str:
    """Checkpoints get passed on, so this names files without their folders."""
    names = [Path(x).name if isinstance(x, str | os.PathLike) else "SCENARIO" for x in named]
    words = ["cosim", "train", *names, *["--live"] * described["live"]]
    for key in ("agent", "preset", "seed", "draws"):
        words += [f"--{key}", str(described[key])] * (described[key] is not None)
    if start := described["start_from"]:
        words += ["--from", Path(start).name]
    for option, settings in [("--set", changes), ("--vary", described["vary"] or {})]:
        for key, value in flatten(without_folders(nest(settings))).items():
            words += [option, f"{key}={json.dumps(value)}"]
    return shlex.join([*words, "--out", "RUN"])
