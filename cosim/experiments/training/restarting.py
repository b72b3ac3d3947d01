"""Keeps a training run going when a SUMO dies or hangs."""

import logging
from collections.abc import Callable
from typing import Any

from gymnasium.vector import VectorEnv, VectorWrapper

from cosim.envs.each_uav import EachUavVectorEnv
from cosim.support.errors import SumoError
from cosim.support.jit import Singles

MOST_RESTARTS = 3  # in one episode: a SUMO that fails more often would fail for ever


def restarted_if_live(envs: Any) -> VectorEnv[Any, Any, Any]:
    """Wrap environments with live traffic so that they restart a SUMO that fails."""
    return _Restarting(envs) if envs.simulation.scenario.is_live else envs


class _Restarting(VectorWrapper[Any, Any, Any]):
    """An episode follows from its seed and actions, so a new SUMO can catch up with the old one."""

    def __init__(self, envs: EachUavVectorEnv) -> None:
        super().__init__(envs)
        self._seed: int | None = None
        self._actions: list[Singles] = []
        self._restarts = 0

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Any:
        """Begin an episode, and keep its seed for a restart."""
        assert seed is not None, "without it, there is no way back to this episode"
        self._seed, self._actions, self._restarts = seed, [], 0
        return self._persist(lambda: self.env.reset(seed=seed))

    def step(self, actions: Singles) -> Any:
        """Run one slot. If SUMO fails, replay the episode so far and try again."""
        result = self._persist(lambda: self.env.step(actions))
        self._actions.append(actions)
        return result

    def _persist[Result](self, attempt: Callable[[], Result]) -> Result:
        is_behind = False
        while True:
            try:
                if is_behind:
                    self.env.reset(seed=self._seed)
                    for actions in self._actions:
                        self.env.step(actions)
                return attempt()
            except SumoError as error:
                if self._restarts == MOST_RESTARTS:
                    raise
                self._restarts, is_behind = self._restarts + 1, True
                logging.getLogger("cosim").warning("%s. Restarting it.", error)
