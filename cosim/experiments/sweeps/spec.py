"""The sweep file."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveInt, ValidationError, model_validator

from cosim.formats.opening import read_head
from cosim.scenario.fields import Settings
from cosim.scenario.messages import explain
from cosim.scenario.nesting import flatten, nest, refuse_code
from cosim.scenario.yaml_text import MAX_BYTES, parse_yaml
from cosim.support.code import is_code_name
from cosim.support.errors import InputError


class Contender(Settings):
    agent: str
    preset: str = "default"
    set: dict[str, Any] = {}


class SweepSpec(Settings):
    version: Literal[1] = 1
    """The version of this file format."""
    scenario: str
    """A built-in name, or a file named from the sweep file's folder."""
    set: dict[str, Any] = {}
    """Settings and agent.* hyperparameters for every cell."""
    settings: dict[str, Annotated[list[Any], Field(min_length=1)]] = {}
    """The values to cross, for each dotted key."""
    agents: dict[str, Contender] = {}
    """The agents to train: names, or labels with agent (a name or module:learn), preset and set."""
    policies: list[str] = []
    """Scripts, which are tuned; pretrained; run folders; or your own, as module:attribute."""
    seeds: Annotated[list[NonNegativeInt], Field(min_length=1)] = [0, 1, 2]
    """Training seeds."""
    steps: PositiveInt | None = None
    """Transitions for each agent. Default: its preset's."""
    episodes: PositiveInt = 100
    """Evaluation episodes in each cell."""
    evaluation_seed: NonNegativeInt = 10_000
    """The first of their seeds."""
    also_evaluate_on: list[str] = []
    """Further scenarios to fly each policy on, with the settings that suit any map."""
    reference_point: dict[str, float] = {}
    """The metrics of the hypervolume, each with its worst value. Default: just below all cells."""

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
    raw, lines = parse_yaml(read_head(path, MAX_BYTES + 1), str(path))
    if not isinstance(raw, dict):
        raise InputError(f"{path}: should hold settings, one 'name: value' to a line.")
    if isinstance(agents := raw.get("agents"), list):
        raw["agents"] = {str(name): {"agent": name} for name in agents}
    if isinstance(raw.get("settings"), dict):
        raw["settings"] = flatten(raw["settings"])
    try:
        spec = SweepSpec.model_validate(raw)
    except ValidationError as error:
        origins = {key: f"{path}, line {line}" for key, line in lines.items()}
        raise explain(error, SweepSpec, origins | {"": str(path)}) from None
    if not allow_code:
        for code in filter(
            is_code_name, [*spec.policies, *(each.agent for each in spec.agents.values())]
        ):
            raise InputError(
                f"{path} would run the Python code {code}. If you trust it, pass --allow-code."
            )
        crossed = [{key: value} for key, values in spec.settings.items() for value in values]
        for settings in (spec.set, *crossed, *(each.set for each in spec.agents.values())):
            refuse_code(nest(settings), path)
    return spec
