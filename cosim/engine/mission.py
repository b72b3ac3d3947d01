"""What a mission is: the base class that the built-in missions and the users' own share."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cosim.engine.actions import Action, choose_terms
from cosim.engine.general_terms import GENERAL_TERMS
from cosim.engine.observations import Observation
from cosim.engine.view import WorldView
from cosim.scenario import Scenario
from cosim.scenario.parts import MISSIONS, Part
from cosim.support.errors import InputError, suggest
from cosim.support.jit import Floats, Stage
from cosim.support.metrics import Metric

if TYPE_CHECKING:
    from cosim.engine.simulation import Simulation
    from cosim.formats.flight import Flight

_OF_THE_ENGINE = [
    Metric("energy_j", "Energy", "J", "lower", None, headline=False),
    Metric("mean_power_w", "Mean power", "W", "lower", None),
    Metric("boundary_hits", "Moves clipped at the edge", "", "lower", None, headline=False),
    Metric("building_hits", "Slots inside a building", "", "lower", None, headline=False),
    Metric("safety_interventions", "Moves corrected for safety", "", "lower", None, headline=False),
    Metric("recharges", "Landings at a charger", "", "lower", None, headline=False),
    Metric("forced_landings", "Landings short of the goal", "", "lower", None, headline=False),
    Metric("separation_breaches", "Breaches of separation", "", "lower", None, headline=False),
    Metric("return", "Return", "", "higher", None, headline=False, is_reward=True),
]
_OF_EVERY_TABLE = {"episode", "slot", "time_s", "node", "id", "x_m", "y_m"}
_RESERVED = _OF_EVERY_TABLE | {"reward", "separation", "links"}


@dataclass(frozen=True)
class NodeColumn:
    """A value for each node, which flights store.

    A mission's first column says how urgent a node is. It colours the pictures, and the general
    observation shows it.

    Attributes:
        name: Its key in what `Mission.step` returns, and in `Mission.columns`.
        label, unit: Its words in pictures.
        full_scale: The value that counts as urgent.
    """

    name: str
    label: str = ""
    unit: str = ""
    full_scale: float = 1


@dataclass(frozen=True)
class Baseline:
    """A scripted policy that a mission offers by name.

    Attributes:
        act: Called as `act(world, **parameters)` before each slot. It returns the velocity
            [env, uav, 2], as `world.towards` gives it, or a dictionary of action terms.
        summary: One line for `cosim list`.
        parameters: For each, the values to try in `compare`. The first is the default.
        actions: The optional action terms that it needs.
        is_compiled: Whether `act(simulation, **parameters)` instead returns a whole policy.
        suits: Whether it can fly a scenario.
        needs: What it needs otherwise, in words, for the refusal.
        cost: How many times as long as with a simple script a slot takes, roughly. A costly
            script is tuned on fewer episodes. Above 10, a planner follows it only when told to.
    """

    act: Callable[..., Any]
    summary: str = ""
    parameters: Mapping[str, Sequence[float]] = field(default_factory=dict)
    actions: Sequence[str] = ()
    is_compiled: bool = False
    suits: Callable[[Scenario], bool] = lambda _: True
    needs: str = ""
    cost: float = 1


class Mission(Part):
    """The base class of missions. Subclass it, declare its terms, and write `step`.

    Attributes:
        objectives: The names of the reward's terms. A scalar learner gets their sum.
        auxiliary_terms: Further terms, which multi-objective learners do not weight.
        metrics: The figures of an episode.
        node_columns: The values for each node.
        actions: Action terms of its own.
        observations: Observation terms of its own.
        baselines: Scripts of its own, by name.
        default_baseline: The script that `cosim run` flies by default.
        trade_off: The metrics of a sweep's hypervolume. Default: the first, and the energy.
        reward_settings: The dotted keys that change only the reward, and not the world.
        circles_m: The radii that pictures draw round each UAV.
        reads: Which it uses of models.scheduler, radio.channels, devices.rates_pps,
            devices.table.rate and reward.
        rich_terms, fleet_terms: The terms of the observation `rich`, and those that `fleet` adds.
        row_terms: The terms of the observation `rows`. An untrained `es` follows the first.
        guarded_terms: The terms that every other preset adds behind the safety layer.
        per_node_terms: The terms that those add if the action has a number for each node.
        paper_settings: What `--preset paper` sets.
        pretrained: The built-in scenario whose policy flies where no general one suits.
        settings: An instance of its `Settings`.
        columns: The latest values of `node_columns`, [env, node], by name.
        rewards: The latest reward, [env, uav, term].
    """

    registry = MISSIONS
    objectives: Sequence[str] = ()
    auxiliary_terms: Sequence[str] = ()
    metrics: Sequence[Metric] = ()
    node_columns: Sequence[NodeColumn] = ()
    actions: Sequence[Action] = ()
    observations: Sequence[Observation] = ()
    baselines: ClassVar[Mapping[str, Baseline | Callable[..., Any]]] = {}
    default_baseline: ClassVar[str] = "centroid"
    trade_off: ClassVar[Sequence[str]] = ()
    reward_settings: ClassVar[Sequence[str]] = ()
    circles_m: Sequence[float] = ()
    reads: ClassVar[Sequence[str]] = ()
    rich_terms: ClassVar[Sequence[str]] = ("flight", "nearest")
    fleet_terms: ClassVar[Sequence[str]] = ("peers",)
    row_terms: ClassVar[Sequence[str]] = ("own_rows", "node_rows", "heading_rows", "peer_rows")
    guarded_terms: ClassVar[Sequence[str]] = ("surroundings",)
    per_node_terms: ClassVar[Sequence[str]] = ()
    paper_settings: ClassVar[Mapping[str, str]] = {}
    pretrained: ClassVar[str | None] = None

    def __init__(self, scenario: Scenario, shape: tuple[int, ...]) -> None:
        envs, uavs, nodes = shape
        self.settings: Any = scenario.settings_of(type(self))
        self.metrics = self.metrics_in(scenario)
        self.rewards = np.zeros((envs, uavs, len(self.objectives) + len(self.auxiliary_terms)))
        self.columns = {column.name: np.zeros((envs, nodes)) for column in self.node_columns}
        self.shares_reward = True  # whether all UAVs earn the same
        self.compiled_terms: set[str] = set()
        self._no_urgency = np.zeros((envs, nodes))

    def reset(self, world: WorldView) -> Mapping[str, ArrayLike] | None:
        """Begin an episode in every environment. Keep any state as attributes of `self`.

        It may return the first values of `node_columns`, which are otherwise 0.
        """

    def step(self, world: WorldView) -> Mapping[str, ArrayLike]:
        """Run one slot, after the UAVs and the nodes have moved.

        Returns, by name, each objective and metric as [env] or [env, uav], and each node column as
        [env, node]. "links" may mark the links to store and draw, as booleans [env, uav, node].
        """
        return {}

    def observe(self, world: WorldView) -> Mapping[str, ArrayLike]:
        """Each of `observations` by name, as [env, uav, size] or [env, size], within [-1, 1]."""
        return {}

    def measure(self, world: WorldView) -> Mapping[str, ArrayLike]:
        """The metrics without `over_time`, for the episode so far, as [env]. NaN means none."""
        return {}

    def notes(self, world: WorldView, episodes: Sequence[Mapping[str, float]]) -> list[str]:
        """Return warnings or remarks to print below the metrics of these episodes."""
        return []

    def stages(self, simulation: Simulation) -> list[Stage]:
        """Compiled stages, which run in each slot before `step`.

        A term that they fill, found through `reward_index` or `fill_column`, need not be returned.
        """
        return []

    def reward_index(self, name: str) -> int:
        """The last index of `rewards` at which a compiled stage writes this term."""
        terms = [*self.objectives, *self.auxiliary_terms]
        if name not in terms:
            raise InputError(f"{type(self).__name__} should keep the reward term '{name}'.")
        self.compiled_terms.add(name)
        return terms.index(name)

    def fill_column(self, name: str, values: NDArray[Any]) -> None:
        """Make an array [env, node], which a compiled stage keeps up to date, a node column."""
        self.compiled_terms.add(name)
        self.columns[name] = values

    def urgency(self) -> tuple[Floats, float]:
        """The first node column, [env, node], and its full scale. Zeros if there is none."""
        for column in self.node_columns:
            return self.columns[column.name], float(column.full_scale)
        return self._no_urgency, 1.0

    def flight_columns(self, simulation: Simulation) -> dict[str, dict[str, NDArray[Any]]]:
        """Further columns for the first environment's stored flight, by table.

        Those of "uavs" and "actions" are [uav], and those of "links" [uav, node]. The replay page
        plots the links' `uplink_mbps` and `delivered_mbps`.
        """
        return {}

    @classmethod
    def upgrade_flight(cls, flight: Flight) -> None:
        """Add what a flight from before release 0.3.0 lacks."""

    @classmethod
    def transmit_power_dbm(cls, scenario: Scenario) -> float:
        """The power at which rates are worked out. Override this for a downlink."""
        return scenario.radio.uplink_power_dbm

    @classmethod
    def script_to_follow(cls, scenario: Scenario) -> str:
        """The script on which `mpc` and `lookahead` improve, unless tuning finds a better one."""
        return cls.default_baseline

    @classmethod
    def hyperparameters(cls, scenario: Scenario, agent: str) -> dict[str, Any]:
        """Changes to the default preset of `agent`. Those that it does not have are left out."""
        # Nodes all over a map are a long flight apart, so the reward for going there comes late.
        is_alone = scenario.uav.count == 1
        return {"discount": 0.98, "return_steps": 8, "target_entropy": -1} if is_alone else {}

    @classmethod
    def metrics_in(cls, scenario: Scenario | None) -> Sequence[Metric]:
        """Override this for metrics that depend on the settings. None asks for all of them."""
        return cls.metrics

    @classmethod
    def all_metrics(cls, scenario: Scenario | None = None) -> dict[str, Metric]:
        """Its own metrics and those of the engine, by name."""
        return {metric.name: metric for metric in (*cls.metrics_in(scenario), *_OF_THE_ENGINE)}

    @classmethod
    def observation_terms(
        cls, observation: str | Sequence[str], scenario: Scenario | None
    ) -> dict[str, Observation]:
        """The terms that a value of `observation` stands for, by name.

        A preset grows with a scenario's safety layer, and with an action for each node.
        """
        known = {term.name: term for term in (*GENERAL_TERMS, *cls.observations)}
        own = [term.name for term in cls.observations if not term.compile]
        rich = [*cls.rich_terms, *own]
        presets = {"rich": rich, "fleet": [*rich, *cls.fleet_terms]}
        presets |= {"dict": ["flight", *own, "nodes"], "image": ["flight", *own, "map"]}
        names = [observation] if isinstance(observation, str) else observation
        last: list[str] = []
        if scenario and presets.keys() & names:
            last += cls.guarded_terms if scenario.has_safety_layer else ()
            actions = choose_terms(scenario.action_names, cls.actions)
            last += cls.per_node_terms if any(term.per_node for term in actions) else ()
        presets["rows"] = [*cls.row_terms]
        names = [*(term for name in names for term in presets.get(name, [name])), *last]
        for name in set(names) - known.keys():
            hint = suggest(name, [*presets, *known])
            raise InputError(f"observation: {cls.name} has no '{name}'. {hint}")
        return {name: known[name] for name in names}

    @classmethod
    def check(cls, scenario: Scenario) -> None:
        """Raise an `InputError` if its declarations are wrong or do not fit the scenario."""
        kinds = {"objectives": str, "auxiliary_terms": str, "metrics": Metric}
        kinds |= {"node_columns": NodeColumn, "actions": Action, "observations": Observation}
        for name, kind in kinds.items():
            listed = getattr(cls, name)
            if not isinstance(listed, list | tuple) or not all(isinstance(x, kind) for x in listed):
                raise InputError(f"{cls.__name__}.{name} should be a list of {kind.__name__}.")
        try:
            inspect.signature(cls).bind(scenario, ())
        except TypeError:
            mend = "needs no __init__. Set up its state in reset."
            raise InputError(f"{cls.__name__} {mend}") from None
        if not cls.objectives:
            raise InputError(f"{cls.__name__}.objectives should name the reward's terms.")
        names = [*cls.objectives, *cls.auxiliary_terms, *(each.name for each in cls.node_columns)]
        own, engines = ({metric.name for metric in each} for each in (cls.metrics, _OF_THE_ENGINE))
        for name in _RESERVED.intersection(names) | (own & engines):
            raise InputError(f"{cls.__name__}: the name '{name}' is cosim's own. Choose another.")
        choose_terms(scenario.action_names, cls.actions)
        cls.observation_terms(scenario.observation, scenario)
