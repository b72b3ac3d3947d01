"""The training loop that all agents use."""

import contextlib
import json
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from cosim_agents.agent import Task
from cosim_agents.arrays import Arrays
from cosim_agents.catalogue import AGENTS
from cosim_agents.evaluation import evaluate
from cosim_agents.interaction import Envs, Interaction, reward_terms
from cosim_agents.policy import Policy
from cosim_agents.seeds import SELECTION_SEED
from cosim_agents.settings import Settings


class Outcome(NamedTuple):
    """The result of training: the best policy and the evaluation history."""

    best: Policy
    history: list[dict[str, float]]  # one row for each evaluation


class Trainer:
    """Trains on `envs`, and keeps the policy that does best on `selection_envs`.

    A vector reward comes as the reward itself or as `info["vector_reward"]`. Its last
    `auxiliary_terms` components are never weighted. `more_figures` is called after each
    evaluation, for further columns of the history. With a `team_size`, that many environments in
    a row are members of a team, who share one reward and one episode. An evaluation takes
    `selection_rounds` episodes in each environment. See `Task` for `tables` and `usual_action`.
    """

    def __init__(
        self,
        agent: str,
        settings: Settings,
        envs: Envs,
        selection_envs: Envs,
        *,
        seed: int = 0,
        device: str = "cpu",
        team_size: int = 1,
        auxiliary_terms: int = 0,
        objective_names: Sequence[str] = (),
        more_figures: Callable[[], Mapping[str, float]] = dict,
        selection_rounds: int = 1,
        tables: Sequence[Sequence[int]] = (),
        usual_action: Sequence[float] = (),
    ) -> None:
        if envs.num_envs != settings.envs:
            raise ValueError(f"The settings say {settings.envs} environments, not {envs.num_envs}.")
        if not isinstance(envs.single_action_space, kinds := AGENTS[agent].action_spaces):
            wanted = " or ".join(kind.__name__ for kind in kinds)
            raise ValueError(f"{agent} needs a {wanted} action, not {envs.single_action_space}.")
        self._interaction = interaction = Interaction(envs, seed, AGENTS[agent].episode_repeats)
        self._selection_envs, self._more_figures = selection_envs, more_figures
        self._selection_seeds = range(SELECTION_SEED, SELECTION_SEED + selection_rounds)
        terms = _count_reward_terms(selection_envs)
        blank, objectives = Policy(interaction.scaling), terms - auxiliary_terms
        sizes = blank.observation_size, blank.action_size
        task = Task(*sizes, objectives, terms, team_size, blank.choices, tables, usual_action)
        self.agent = AGENTS[agent](task, settings, seed, device)
        self._objective_names = objective_names or [str(i) for i in range(task.objectives)]
        self.settings, self._network = settings, getattr(settings, "network", None)
        self.steps_done = 0
        self._seconds = 0.0
        self.outcome = Outcome(self.policy(), [])

    def policy(self) -> Policy:
        """Return a copy of the current policy, which may not be the best so far."""
        return Policy(self._interaction.scaling | self.agent.export(), self._network)

    def start_from(self, policy: Policy, state: Arrays) -> None:
        """Fine-tune a policy, which stays the best until another does better.

        `state` is that of the run that made it, for its critics, or else empty.
        """
        self.agent.take_over(policy, _part(state, "agent."))
        with one_thread():
            self.outcome = self._evaluated()

    def train(self, should_stop: Callable[[], bool] = lambda: False) -> Outcome:
        """Train for `settings.steps`, or until `should_stop`, which is called after every step."""
        interaction, interval = self._interaction, self.settings.evaluate_every
        with one_thread():
            while self.steps_done < self.settings.steps:
                started = time.perf_counter()
                steps_before = self.steps_done
                if interaction.is_new_round:
                    self.agent.begin_round(interaction.teams)
                step = interaction.step(self.agent.explore(interaction.observations, steps_before))
                self.steps_done += int(step.is_real.sum())
                self.agent.learn(step, self.steps_done)
                if self.steps_done // interval > steps_before // interval:
                    self.outcome = self._evaluated()
                self._seconds += time.perf_counter() - started
                if should_stop():
                    break
        history = self.outcome.history
        is_unjudged = not history or history[-1]["steps"] < self.steps_done
        # An unscheduled last evaluation is not stored, so a resumed run equals an unbroken one.
        return self._evaluated() if is_unjudged else self.outcome

    @property
    def is_done(self) -> bool:
        """Whether training has reached `settings.steps` transitions."""
        return self.steps_done >= self.settings.steps

    def _evaluated(self) -> Outcome:
        policy, (best, history) = self.policy(), self.outcome
        if not all(np.isfinite(array).all() for array in policy.arrays.values()):
            raise FloatingPointError(f"Training diverged within {self.steps_done:,} steps.")
        rounds = [self._judged(policy, seed) for seed in self._selection_seeds]
        row = {
            "steps": self.steps_done,
            "updates": int(self.agent.updates),
            "seconds": round(self._seconds, 2),
            **{
                key: float(np.mean([each[key] for each in rounds if key in each]))
                for key in {key: None for each in rounds for key in each}
            },
            **self.agent.diagnostics(),
        }
        is_best = all(row["score"] > earlier["score"] for earlier in history)
        return Outcome(policy if is_best else best, [*history, row])

    def _judged(self, policy: Policy, seed: int) -> dict[str, float]:
        envs = self._selection_envs
        flown = self.agent.for_selection(policy, envs.num_envs)
        returns, figures = evaluate(flown, envs, seed, self._objective_names)
        return {"score": self.agent.score(returns), **self._more_figures(), **figures}

    def state(self) -> Arrays:
        """Return all that `restore` needs to resume exactly.

        Save it before training further, because some arrays share memory with the agent.
        """
        progress = json.dumps([self.steps_done, self._seconds, self.outcome.history])
        parts = {
            "agent": self.agent.state(),
            "best": self.outcome.best.arrays,
            "envs": self._interaction.state(),
            "trainer": {
                "progress": np.frombuffer(progress.encode(), np.uint8),
                "generator": self.agent.draws.generator.get_state().numpy(),
            },
        }
        return {f"{part}.{name}": array for part in parts for name, array in parts[part].items()}

    @staticmethod
    def steps_in(state: Arrays) -> int:
        """Return the number of transitions that had been taken when this state was saved."""
        return int(json.loads(state["trainer.progress"].tobytes())[0])

    def restore(self, state: Arrays) -> None:
        """Load a result of `state`, so that training resumes exactly where it was saved."""
        self.steps_done, self._seconds, history = json.loads(state["trainer.progress"].tobytes())
        self.outcome = Outcome(Policy(_part(state, "best."), self._network), history)
        self._interaction.restore(_part(state, "envs."))
        self.agent.restore(_part(state, "agent."))
        self.agent.draws.generator.set_state(torch.tensor(state["trainer.generator"]))


def _part(state: Arrays, prefix: str) -> Arrays:
    return {key.removeprefix(prefix): state[key] for key in state if key.startswith(prefix)}


def _count_reward_terms(envs: Envs) -> int:
    envs.reset(seed=SELECTION_SEED)
    _, rewards, _, _, info = envs.step(envs.action_space.sample())
    return int(reward_terms(rewards, info).shape[1])


@contextlib.contextmanager
def one_thread() -> Iterator[None]:
    """Keep NumPy and torch to one thread. For networks this small, more are slower."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with threadpool_limits(1), np.errstate(all="ignore"):  # divergence is found in evaluation
            yield
    finally:
        torch.set_num_threads(threads)
