"""From a stage that fills actions to a policy."""

from collections.abc import Callable

from numpy.typing import ArrayLike

from cosim.support.jit import Records, Singles, Stage

type Policy = Callable[[Singles], ArrayLike]  # [..., feature] to [..., action]


def as_policy(decide: Stage, actions: Singles, *memory: Records) -> Policy:
    """Wrap a stage that fills `actions` as a policy for a batch or a single environment.

    `memory` is the arrays [env, ...] that it keeps from slot to slot, for planners to copy.
    """

    def policy(observations: Singles) -> Singles:
        decide()
        return actions.reshape(*observations.shape[:-1], -1).copy()

    vars(policy)["memory"] = memory
    return policy
