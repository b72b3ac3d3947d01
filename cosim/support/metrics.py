"""A metric's declaration, from which every table and figure takes its words."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal

from cosim.support.errors import InputError


@dataclass(frozen=True)
class Metric:
    """Declares one number that describes an episode, such as its mean Age of Information.

    Attributes:
        name: Its key in results and in what `Mission.step` returns.
        label: Its name in tables and figures. Default: `name`.
        unit: Shown in brackets after the label.
        better: Which direction is good, for hypervolumes and Pareto fronts.
        over_time: How the values of the slots become one: "mean", "sum", "max" or "last". A value
            for each UAV is summed for "sum", maximised for "max", and else averaged. None for a
            metric that `Mission.measure` gives.
        headline: Whether short tables and learning curves show it.
        is_reward: Whether it depends on the mission's `reward_settings`.
    """

    name: str
    label: str = ""
    unit: str = ""
    better: Literal["higher", "lower"] = "higher"
    over_time: Literal["mean", "sum", "max", "last"] | None = "mean"
    headline: bool = True
    is_reward: bool = False

    def __post_init__(self) -> None:
        choices = {"better": ("higher", "lower"), "over_time": ("mean", "sum", "max", "last", None)}
        for key, allowed in choices.items():
            if getattr(self, key) not in allowed:
                raise InputError(f"The metric {self.name}: {key} should be one of {allowed}.")

    @property
    def title(self) -> str:
        """The label with the unit, such as "Mean AoI (s)"."""
        return (self.label or self.name) + f" ({self.unit})" * bool(self.unit)


def metrics_as_json(metrics: Iterable[Metric]) -> list[dict[str, Any]]:
    """Convert metrics to plain data, so that files can be read without the mission's code."""
    return list(map(asdict, metrics))


def metrics_from_json(stored: Iterable[Mapping[str, Any]]) -> dict[str, Metric]:
    """The inverse of `metrics_as_json`, by name."""
    return {each["name"]: Metric(**each) for each in stored}
