"""Trained policies: which checkpoint a name stands for, and how it flies a simulation."""

from pathlib import Path

import numpy as np

from cosim.baselines.scripts import Policy, as_policy
from cosim.engine.actions import LAND, ActionLayout, choose_terms
from cosim.engine.observations import ObservationLayout
from cosim.engine.simulation import Simulation
from cosim.experiments.training.checkpoints import Checkpoint, CheckpointHeader, read_checkpoint
from cosim.experiments.training.run_folder import BEST_CHECKPOINT
from cosim.scenario import Scenario, builtin_names
from cosim.scenario.loading import BUILTIN_FOLDER
from cosim.scenario.parts import MISSIONS
from cosim.support.code import check_trusted, load_code
from cosim.support.errors import InputError, suggest
from cosim.support.jit import Singles
from cosim_agents import Policy as TrainedPolicy

PRETRAINED = "pretrained"
GENERAL_FOLDER = BUILTIN_FOLDER / "general"


class SharedPolicy:
    """One trained policy that flies every UAV, whatever the fleet that it was trained with.

    It takes the `columns` of its own terms from each UAV's features, and ignores any others.
    """

    def __init__(self, policy: TrainedPolicy, simulation: Simulation, columns: list[int]) -> None:
        self._policy, self._features = policy, len(simulation.observation_layout.low)
        self._choices = simulation.action_layout.joint_choices() if policy.choices else None
        is_start = columns == list(range(len(columns)))
        self._columns = slice(len(columns)) if is_start else np.array(columns)

    def __call__(self, observations: Singles) -> Singles:
        actions = self._policy(self._each_uav(observations))
        actions = actions if self._choices is None else self._choices[actions].astype(np.float32)
        return actions.reshape(*np.shape(observations)[:-1], -1)

    def objective_weights(self, observations: Singles) -> Singles | None:
        """WeightNet's weights for each UAV, or None for an agent without it."""
        return self._policy.objective_weights(self._each_uav(observations))

    def _each_uav(self, observations: Singles) -> Singles:
        return np.reshape(observations, (-1, self._features))[:, self._columns]


def _pretrained_path(scenario: Scenario) -> Path:
    """The built-in scenario's own policy if one fits, else the mission's general one."""
    if scenario.pretrained not in (None, *builtin_names()):
        hint = suggest(scenario.pretrained or "", builtin_names())
        raise InputError(f"pretrained: there is no built-in '{scenario.pretrained}'. {hint}")
    own, usual = (
        sorted((BUILTIN_FOLDER / name).glob("*.safetensors")) if name else []
        for name in (scenario.pretrained, scenario.mission_type.pretrained)
    )
    general = sorted(GENERAL_FOLDER.glob("*.safetensors"))
    # The general policies learned among a few vehicles, and do worse in a field of many devices.
    for path in own + (general + usual if scenario.traffic else usual + general):
        header = read_checkpoint(path).header
        suits_fleet = (header.observation == "fleet") == (scenario.observation == "fleet")
        if (header.mission, header.physics) == (scenario.mission, scenario.physics) and (
            suits_fleet or path.parent == GENERAL_FOLDER
        ):
            return path
    raise InputError(
        f"No policy is shipped for the {scenario.mission} mission with physics: "
        f"{scenario.physics}. Train one."
    )


def check_fit(path: Path, header: CheckpointHeader, scenario: Scenario) -> None:
    """Its mission's optional action terms are the policy's own affair."""
    optional = {term.name for term in (*scenario.mission_type.actions, LAND)}
    then, now = (set(each.action_names) - optional for each in (header, scenario))
    for key, fits in [("mission", header.mission == scenario.mission), ("action", then == now)]:
        if not fits:
            raise _misfit(path, header, scenario, key)


def _misfit(path: Path, header: CheckpointHeader, scenario: Scenario, key: str) -> InputError:
    then, now = (
        value if isinstance(value, str) else f"[{','.join(value)}]"
        for value in (getattr(header, key), getattr(scenario, key))
    )
    is_own = key == "mission" and then not in MISSIONS.names()
    return InputError(
        f"{path} was trained with {key} '{then}', and this scenario has '{now}'. "
        f"Pass --set {key}={'module:Class' if is_own else then}, or train again."
    )


def find_checkpoint(name: str, scenario: Scenario, allow_code: bool) -> tuple[Checkpoint, Path]:
    """Read `pretrained`, a run folder's best policy or a checkpoint, if it fits the scenario."""
    path = _pretrained_path(scenario) if name == PRETRAINED else Path(name).expanduser()
    path = path / BEST_CHECKPOINT if path.is_dir() else path
    header, policy = checkpoint = read_checkpoint(path)
    if policy.network:
        check_trusted(policy.network, path, allow_code)
        load_code(policy.network)
    check_fit(path, header, scenario)
    return checkpoint, path


def fly_with(checkpoint: Checkpoint, path: Path, simulation: Simulation) -> Policy:
    """Return the function that acts in this simulation, or raise if the two do not fit."""
    header, policy = checkpoint
    if path.parent == GENERAL_FOLDER:
        return _observing_for_itself(checkpoint, simulation)
    flown, layout = simulation.scenario, simulation.observation_layout
    actions = simulation.action_layout
    size = len(actions.joint_choices()) if policy.choices else actions.width
    if (policy.choices or policy.action_size) != size:
        if header.action_names == flown.action_names:
            raise InputError(
                f"{path} gives {policy.action_size} numbers, and this scenario takes {size}: "
                "an action for each node fits only one number of nodes."
            )
        raise _misfit(path, header, flown, "action")
    terms = header.observed_terms(flown.mission_type)
    if missing := [term for term in terms if term not in layout.columns]:
        if header.observation != flown.observation:
            raise _misfit(path, header, flown, "observation")
        raise InputError(
            f"{path} observes {', '.join(missing)}, which this scenario lacks. "
            f"Pass --set observation=[{','.join(terms)}]."
        )
    columns = [column for term in terms for column in layout.columns[term]]
    if policy.observation_size != len(columns):
        raise InputError(
            f"{path} takes {policy.observation_size} features, and this scenario has "
            f"{len(columns)}: an observation that lists the nodes fits only one number of them."
        )
    return SharedPolicy(policy, simulation, columns)


def _observing_for_itself(checkpoint: Checkpoint, simulation: Simulation) -> Policy:
    """Like a script, a general policy reads the simulation, and sets the action terms it finds.

    So it flies in any environment, whatever that shows to its own learner.
    """
    (header, policy), scenario = checkpoint, simulation.scenario
    layout, actions = simulation.observation_layout, simulation.blank_actions()
    terms = scenario.mission_type.observation_terms(header.terms, None)
    stages = []
    if list(terms) != list(layout.columns):
        compiled = {name: term.compile(simulation) for name, term in terms.items()}
        layout = ObservationLayout(compiled, *actions.shape[:2])
        stages = layout.stages
    own = ActionLayout(choose_terms(header.action_names, scenario.mission_type.actions), 0).slices
    pairs = [(at, own[name]) for name, at in simulation.action_layout.slices.items() if name in own]

    def decide() -> None:
        for stage in stages:
            stage()
        decided = policy(layout.buffer)
        for there, here in pairs:
            actions[..., there] = decided[..., here]

    return as_policy(decide, actions)
