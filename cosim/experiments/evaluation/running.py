"""Fly a policy through some episodes."""

import functools
import math
import os
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from typing import Any

from cosim.baselines import Policy, spell_parameters
from cosim.engine.simulation import Simulation
from cosim.experiments.evaluation.flight_plans import FlightPlan, plan_flights
from cosim.experiments.evaluation.policies import FoundPolicy, PolicyLike
from cosim.experiments.evaluation.results import Results, note_on_shared_traffic
from cosim.mobility.live import LiveTraffic, can_work_ahead
from cosim.mobility.resolved import ResolvedScenario
from cosim.mobility.sources import files_read_by
from cosim.scenario import ScenarioLike, load_scenario
from cosim.scenario.nesting import without_folders
from cosim.support.errors import InputError
from cosim.support.machine import processes_worth_starting, usable_cores
from cosim.support.outputs import reserved_folder
from cosim.support.progress import Progress
from cosim.support.scratch import staged_folder

# A recorder stores the current state. It is called after the reset and after every slot.
type Recorder = Callable[[], None]
type OpenRecorder = Callable[[Simulation, Policy], AbstractContextManager[Recorder]]

DEFAULT_EPISODES = 5
_MOST_ENVS = 512
_MOST_LINKS = 1_000_000  # in one batch
_JAM_STANDING_SHARE = 0.8


def run(
    scenario: ScenarioLike,
    policy: PolicyLike | None = None,
    *,
    episodes: int | None = None,
    seed: int | None = None,
    trace: str | os.PathLike[str] | None = None,
    overrides: Mapping[str, Any] | None = None,
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    minari: str | None = None,
    allow_code: bool = False,
    progress: Progress | None = None,
) -> Results:
    """Fly a policy through the episodes with the seeds `seed`, `seed + 1` and so on.

    `policy` is a name, a run folder, a checkpoint, a stored flight, or a Stable-Baselines3 model,
    or a function from one observation to one action (to batches, if its `batched` is true).
    By default there are 5 episodes from seed 0, or all that a recorded trace or stored flight
    holds. `out` is a folder to store the flights in, and `minari` the id of a dataset to write.
    """
    stated = load_scenario(scenario, overrides, trace, allow_code)
    plan, (found,) = plan_flights(
        stated, [policy], episodes, seed, DEFAULT_EPISODES, allow_code=allow_code
    )
    recorders: list[OpenRecorder] = []
    if minari:
        from cosim.experiments.evaluation.minari_datasets import recording_dataset

        recorders.append(lambda simulation, _: recording_dataset(minari, simulation, found.name))
    if not out:
        return fly_policy(plan, found, progress, recorders)
    from cosim.experiments.evaluation import flights
    from cosim.formats.flight import REPLAY_PAGE, write_summary

    folder = Path(out)
    with reserved_folder(folder):
        inputs = [*files_read_by(plan.scenario), *files_read_by(stated)]
        flights.check_free(folder, overwrite, inputs)
        with staged_folder(folder) as staging:
            recorders.append(functools.partial(flights.recording_flight, folder, staging))
            results = fly_policy(plan, found, progress, recorders)
            settings = without_folders(results.scenario.as_json())
            write_summary(staging, results.as_dict(), settings)
            (folder / REPLAY_PAGE).unlink(missing_ok=True)  # it shows the flight that is replaced
    return results


def fly_policy(
    plan: FlightPlan,
    policy: FoundPolicy,
    progress: Progress | None,
    recorders: Sequence[OpenRecorder] = (),
) -> Results:
    """Fly one policy through a plan's episodes, in batches where possible."""
    scenario = policy.fitted(plan.scenario)
    flying = _Flying(scenario, policy, plan.seeds, progress or (lambda _: None))
    if recorders or not policy.takes_batches:
        flying.fly(1, recorders)
    elif not scenario.is_live:
        flying.fly(_batch_size(scenario))
    else:
        flying.fly(1, stops_for_more_cores=can_work_ahead(scenario))
        if flying.left:
            flying.fly(processes_worth_starting(flying.episode_s, flying.left))
    notes = flying.notes() + policy.notes(scenario) + plan.notes
    notes += note_on_shared_traffic(plan.traffic)
    parameters = spell_parameters(policy.parameters)
    return Results(
        scenario, plan.chosen, policy.name, parameters, plan.seeds, plan.traffic, flying.rows, notes
    )


def _batch_size(scenario: ResolvedScenario) -> int:
    devices, traffic = scenario.devices, scenario.traffic
    nodes = (len(devices.positions_m or ()) or devices.count) if devices else 0
    if traffic:  # all of the vehicles may be very many
        nodes += traffic.tracked if isinstance(traffic.tracked, int) else _MOST_LINKS // 64
    return min(max(_MOST_LINKS // (nodes * scenario.uav.count), usable_cores()), _MOST_ENVS)


class _Flying:
    """Works through the seeds. An episode comes out the same in a batch of any size."""

    def __init__(
        self, scenario: ResolvedScenario, policy: FoundPolicy, seeds: list[int], progress: Progress
    ) -> None:
        self._scenario, self._policy = scenario, policy
        self._seeds, self._progress = seeds, progress
        self.rows: list[dict[str, float]] = []
        self.episode_s = 0.0
        self._never_came: list[set[str]] = []
        self._empty_episodes = self._vehicles_seen = self._vehicles_standing = 0

    @property
    def left(self) -> int:
        """The number of episodes that are still to be flown."""
        return len(self._seeds) - len(self.rows)

    def fly(
        self,
        most_envs: int,
        recorders: Sequence[OpenRecorder] = (),
        stops_for_more_cores: bool = False,
    ) -> None:
        """Fly the remaining episodes, in batches of at most `most_envs`.

        With `stops_for_more_cores`, stop early once several processes would be faster.
        """
        envs = math.ceil(self.left / math.ceil(self.left / most_envs))
        with ExitStack() as stack:
            simulation = Simulation(self._scenario, envs)
            stack.callback(simulation.close)
            act = self._policy.make(simulation)
            opened = [stack.enter_context(open_one(simulation, act)) for open_one in recorders]
            while self.left:
                self._fly_batch(simulation, act, opened)
                if stops_for_more_cores and processes_worth_starting(self.episode_s, self.left) > 1:
                    break
            if self._empty_episodes == len(self._seeds):  # before anything is stored
                raise InputError(
                    "No tracked vehicle came into the flight area in any episode. Check area_m, "
                    "and traffic.tracked, .id_pattern, .classes and .begin_s."
                )
        self._missions_notes = simulation.mission.notes(simulation.view, self.rows)
        if isinstance(traffic := simulation.nodes.traffic, LiveTraffic):
            self._never_came.append(traffic.awaited_ids)

    def _fly_batch(self, simulation: Simulation, act: Policy, recorders: list[Recorder]) -> None:
        envs, done = len(simulation.actions), len(self.rows)
        seeds = self._seeds[done : done + envs]
        simulation.reset(seeds + seeds[-1:] * (envs - len(seeds)))
        started_s = time.perf_counter()
        while True:
            for recorder in recorders:
                recorder()
            if simulation.slots_left % 50 == 0:
                share = 1 - simulation.slots_left / self._scenario.slots
                self._progress((done + share * len(seeds)) / len(self._seeds))
                self._count_vehicles(simulation)
            if not simulation.slots_left:
                break
            simulation.step(act(simulation.observations.copy()))
        self.episode_s = time.perf_counter() - started_s
        self._empty_episodes += (~simulation.has_met_nodes[: len(seeds)]).sum()
        metrics = simulation.metrics().items()
        self.rows += [{name: row[env].item() for name, row in metrics} for env in range(len(seeds))]

    def _count_vehicles(self, simulation: Simulation) -> None:
        tracking_slots = simulation.world.nodes[:, simulation.nodes.device_count :]
        vehicles = tracking_slots[tracking_slots["present"] & ~tracking_slots["entered"]]
        self._vehicles_seen += len(vehicles)
        self._vehicles_standing += ((vehicles["vx_mps"] == 0) & (vehicles["vy_mps"] == 0)).sum()

    def notes(self) -> list[str]:
        """Return warnings about the flown episodes, such as missing vehicles or a jam."""
        notes = []
        if self._empty_episodes:
            notes += [
                f"No tracked vehicle came in {self._empty_episodes} of the episodes. "
                "The means of ages and shares leave those out."
            ]
        if self._never_came and (ids := set.intersection(*self._never_came)):
            notes += [f"These tracked vehicles never came: {', '.join(sorted(ids))}."]
        is_generated = self._scenario.traffic and self._scenario.traffic.density_per_km
        if is_generated and self._vehicles_standing > _JAM_STANDING_SHARE * self._vehicles_seen:
            notes += ["The generated traffic stands in a jam. Lower traffic.density_per_km."]
        if not any(episode.get("delivered_mbit", True) for episode in self.rows):
            notes += ["Nothing was delivered in any episode."]
        return notes + self._missions_notes
