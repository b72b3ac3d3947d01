"""From whatever names a policy to a function that acts."""

from collections.abc import Callable
from typing import Any, TypeAlias

from cosim.baselines import Policy, find_baseline
from cosim.engine.simulation import Simulation
from cosim.scenario import Scenario

PolicyLike: TypeAlias = str | Policy


def make_policy(policy: PolicyLike, env: Any) -> Policy:
    """A function from observations to actions for `env`, a single or a vector environment."""
    simulation = env.unwrapped.simulation
    return policy_maker(policy, simulation.scenario)(simulation)


def policy_maker(policy: PolicyLike, scenario: Scenario) -> Callable[[Simulation], Policy]:
    """Finds the policy now, so that a wrong name is refused before anything slow begins."""
    if callable(policy):
        return lambda _: policy
    return find_baseline(policy, scenario.mission).make
