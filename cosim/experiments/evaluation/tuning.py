"""Chooses a script's parameters like a learner's checkpoint: by the selection episodes' return."""

import contextlib

from cosim.engine.simulation import Simulation
from cosim.experiments.evaluation.flight_plans import FlightPlan
from cosim.experiments.evaluation.policies import FoundPolicy, find_policy
from cosim.experiments.training.traffic import selection_traffic
from cosim.mobility.resolved import ResolvedScenario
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
    with contextlib.closing(_Tuner(*selection_traffic(scenario, progress))) as tuner:
        return plan, [tuner.tuned(policy) if policy.candidates else policy for policy in policies]


class _Tuner:
    def __init__(self, selection: ResolvedScenario, episodes: int) -> None:
        self._selection, self._episodes = selection, episodes
        self._flown, self._kind = Simulation(selection), (1, tuple[str, ...]())
        self._affordable = _MOST_LINK_SLOTS / (self._flown.world.links.size * selection.slots)
        self._returns: dict[str, float] = {}  # by the script's name with all of its parameters

    def tuned(self, policy: FoundPolicy) -> FoundPolicy:
        """Tries one parameter's values at a time, until none gains. Ties go to the default."""
        if "follows" in policy.candidates:
            policy = self._following_the_best(policy)
        best, before = policy, None
        while best.parameters != before:
            before = best.parameters
            for key, values in policy.candidates.items():
                others = (best._replace(parameters=best.parameters | {key: x}) for x in values)
                best = max([best, *others], key=self._mean_return)
        return best

    def _following_the_best(self, planner: FoundPolicy) -> FoundPolicy:
        """A planner is slow, so the script that it follows is chosen and tuned on its own."""
        name, _, stated = planner.name.partition(":")
        keys = list(planner.parameters)
        own = (*keys[: keys.index("follows")], "follows")
        its = ",".join(x for x in stated.split(",") if x.partition("=")[0].strip() not in own)
        scripts = [f"{each}:{its}".rstrip(":") for each in planner.candidates["follows"]]
        tuned = (self.tuned(find_policy(script, self._selection)) for script in scripts)
        best = max(tuned, key=self._mean_return)
        values = {key: planner.parameters[key] for key in own} | best.parameters
        values["follows"] = best.name.partition(":")[0]
        found = find_policy(f"{name}:follows={values['follows']}", self._selection)
        candidates = {key: x for key, x in planner.candidates.items() if key != "follows"}
        return found._replace(name=planner.name, parameters=values, candidates=candidates)

    def _mean_return(self, policy: FoundPolicy) -> float:
        key = policy.name.partition(":")[0] + repr(policy.parameters)
        if key not in self._returns:
            affordable = max(int(self._affordable / policy.cost), _FEWEST_EPISODES)
            episodes = min(self._episodes, affordable)
            if self._kind != (episodes, policy.actions):
                self._flown.close()
                self._flown = Simulation(policy.fitted(self._selection), episodes)
                self._kind = episodes, policy.actions
            flown, act = self._flown, policy.make(self._flown)
            flown.reset(range(SELECTION_SEED, SELECTION_SEED + episodes))
            while flown.slots_left:
                flown.step(act(flown.observations))
            self._returns[key] = flown.metrics()["return"].mean()
        return self._returns[key]

    def close(self) -> None:
        self._flown.close()
