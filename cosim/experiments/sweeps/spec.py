"""The sweep file."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveInt, ValidationError, model_validator

from cosim.formats.opening import read_head
from cosim.scenario.fields import Settings
from cosim.scenario.messages import explain
from cosim.scenario.nesting import flatten, nest, refuse_code
from cosim.scenario.physics import version_of
from cosim.scenario.yaml_text import MAX_BYTES, parse_yaml
from cosim.support.code import is_code_name
from cosim.support.errors import InputError, check_format_version

FORMAT_VERSION = 2


class Contender(Settings):
    """An agent to train in a sweep, with its preset and its own settings."""

    agent: str
    preset: str = "default"
    set: dict[str, Any] = {}


class SweepSpec(Settings):
    """The content of a sweep file. A cell is one policy with one seed and one set of values."""

    version: Literal[1, 2] = 2
    """The version of this file format. With 1, scenarios default to physics: paper."""
    scenario: str
    """A built-in scenario's name, or a path relative to the sweep file."""
    set: dict[str, Any] = {}
    """Settings and agent.* hyperparameters that are the same in every run of the sweep."""
    settings: dict[str, Annotated[list[Any], Field(min_length=1)]] = {}
    """The settings to vary: a list of values for each dotted key. Every combination is run."""
    agents: dict[str, Contender] = {}
    """Agents to train: a list of names, or labels with agent (or module:learn), preset and set."""
    policies: list[str] = []
    """Policies to evaluate: baselines (tuned first), pretrained, run folders, module:attribute."""
    seeds: Annotated[list[NonNegativeInt], Field(min_length=1)] = [0, 1, 2]
    """Training seeds. Each agent is trained once with each seed."""
    steps: PositiveInt | None = None
    """Training steps (transitions) for each agent. Default: the number in its preset."""
    episodes: PositiveInt = 100
    """The number of episodes on which each policy is evaluated."""
    evaluation_seed: NonNegativeInt = 10_000
    """The seed of the first evaluation episode."""
    also_evaluate_on: list[str] = []
    """More scenarios to evaluate each policy on. Settings tied to one map are not applied."""
    reference_point: dict[str, float] = {}
    """Hypervolume reference: each metric's worst value. Default: 10% worse than the worst mean."""

    @model_validator(mode="after")
    def _has_work(self) -> Self:
        if not (self.agents or self.policies):
            raise ValueError("There is nothing to run: list agents or policies")
        if len(dict.fromkeys(self.seeds)) < len(self.seeds):
            raise ValueError("A seed is listed twice, which would narrow the intervals")
        for key, values in self.settings.items():
            if any(value in values[:index] for index, value in enumerate(values[:1000])):
                raise ValueError(f"A value of {key} is listed twice")
        if both := self.agents.keys() & self.policies:
            raise ValueError(f"'{both.pop()}' names both an agent and a policy")
        return self


def read_sweep(path: Path, allow_code: bool) -> SweepSpec:
    """Read and check a sweep file. It may name Python code only with `allow_code`."""
    raw, lines = parse_yaml(read_head(path, MAX_BYTES + 1), str(path))
    if not isinstance(raw, dict):
        raise InputError(f"{path}: should hold settings, one 'name: value' to a line.")
    check_format_version(path, "sweep", raw.get("version", FORMAT_VERSION), FORMAT_VERSION)
    if isinstance(agents := raw.get("agents"), list):
        raw["agents"] = {str(name): {"agent": name} for name in agents}
    if isinstance(raw.get("settings"), dict):
        raw["settings"] = flatten(raw["settings"])
    try:
        spec = SweepSpec.model_validate(raw)
    except ValidationError as error:
        origins = {key: f"{path}, line {line}" for key, line in lines.items()}
        raise explain(error, SweepSpec, origins | {"": str(path)}) from None
    crossed = [{key: value} for key, values in spec.settings.items() for value in values]
    changes = [spec.set, *crossed, *(each.set for each in spec.agents.values())]
    if "version" not in raw:
        version = max(version_of(flatten(nest(settings))) for settings in changes)
        spec = spec.model_copy(update={"version": version})
    if not allow_code:
        names = [*spec.policies, *(each.agent for each in spec.agents.values())]
        for code in filter(is_code_name, names):
            raise InputError(
                f"{path} would run the Python code {code}. If you trust it, pass --allow-code."
            )
        for settings in changes:
            refuse_code(nest(settings), path)
    return spec
