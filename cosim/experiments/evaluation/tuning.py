"""Chooses a script's parameters like a learner's checkpoint: by the selection episodes' return."""

import contextlib

from cosim.engine.simulation import Simulation
from cosim.experiments.evaluation.flight_plans import FlightPlan
from cosim.experiments.evaluation.policies import FoundPolicy
from cosim.experiments.training.traffic import selection_traffic
from cosim.mobility.trace_episodes import TraceEpisodes
from cosim.support.progress import Progress
from cosim_agents.seeds import SELECTION_SEED

_MOST_LINK_SLOTS = 2e7  # for one set of parameters: about a second
_FEWEST_EPISODES = 4
TOO_SHORT = "The trace is too short to spare a part for tuning, so the scripts keep their defaults."


def tune_scripts(
    plan: FlightPlan, policies: list[FoundPolicy], progress: Progress | None = None
) -> tuple[FlightPlan, list[FoundPolicy]]:
    """Tune the scripts' unstated parameters by mean return, or note in the plan why not."""
    scenario = plan.scenario
    if not any(policy.candidates for policy in policies):
        return plan, policies
    if scenario.traffic and scenario.traffic.trace and not TraceEpisodes(scenario).selection_part():
        return plan._replace(notes=[*plan.notes, TOO_SHORT]), policies
    selection, episodes = selection_traffic(scenario, progress)
    with contextlib.closing(Simulation(selection)) as one:
        affordable = int(_MOST_LINK_SLOTS / (one.world.links.size * selection.slots))
    episodes = min(episodes, max(affordable, _FEWEST_EPISODES))
    tuned = list(policies)
    for index, policy in ((i, each) for i, each in enumerate(policies) if each.candidates):
        with contextlib.closing(Simulation(policy.fitted(selection), episodes)) as simulation:
            tuned[index] = _tuned(policy, simulation)
    return plan, tuned


def _tuned(policy: FoundPolicy, simulation: Simulation) -> FoundPolicy:
    """Tries the values of one parameter at a time, until none gains. Ties go to the default."""
    returns: dict[tuple[float, ...], float] = {}

    def mean_return(parameters: dict[str, float]) -> float:
        if (key := tuple(parameters.values())) not in returns:
            act = policy.build(simulation, **parameters)
            simulation.reset(range(SELECTION_SEED, SELECTION_SEED + len(simulation.actions)))
            while simulation.slots_left:
                simulation.step(act(simulation.observations))
            returns[key] = simulation.metrics()["return"].mean()
        return returns[key]

    best, before = policy.parameters, None
    while best != before:
        before = best
        for name, values in policy.candidates.items():
            best = max([best, *(best | {name: value} for value in values)], key=mean_return)
    return policy._replace(parameters=best)
