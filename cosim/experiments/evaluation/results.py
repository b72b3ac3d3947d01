"""What flying a policy gave, and what a reader of its means should know."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from cosim.mobility.resolved import ResolvedScenario
from cosim.scenario.nesting import flatten, nest, without_folders
from cosim.support.metrics import Metric
from cosim.support.statistics import Estimate, Measured, weighted_sum


@dataclass(frozen=True)
class Results:
    """One policy's metrics in each episode, with their means and 95% intervals."""

    scenario: ResolvedScenario
    chosen: dict[str, Any]  # the settings that the scenario left open
    policy: str
    parameters: dict[str, float | str]  # of a script
    seeds: list[int]
    traffic: list[int]  # for each episode; those that replay the same traffic have one number
    episodes: list[dict[str, float]]
    notes: list[str]

    @property
    def metrics(self) -> dict[str, Metric]:
        """The declaration of each metric in these episodes, by name."""
        declared = self.scenario.mission_type.all_metrics(self.scenario)
        return {name: declared[name] for name in self.episodes[0]}

    def measured(self, metric: str) -> Measured:
        """Return one metric's values [1, episode], with the traffic that each episode had."""
        return Measured.of([self.episodes], metric, self.traffic)

    @functools.cached_property
    def estimates(self) -> dict[str, Estimate]:
        """The mean of each metric with its 95% interval, by name."""
        return {name: weighted_sum((1, self.measured(name))) for name in self.episodes[0]}

    @property
    def mean(self) -> dict[str, float]:
        """The mean of each metric, over the episodes in which it has a value."""
        return {name: value.mean for name, value in self.estimates.items()}

    @property
    def ci95(self) -> dict[str, float]:
        """Half the width of each mean's 95% interval. NaN if all episodes share their traffic."""
        return {name: value.ci95 for name, value in self.estimates.items()}

    def as_dict(self) -> dict[str, Any]:
        """Return everything except the scenario as plain data for JSON."""
        flown = "policy", "parameters", "chosen", "seeds", "traffic", "episodes"
        plain = {name: getattr(self, name) for name in (*flown, "mean", "ci95", "notes")}
        return plain | {"chosen": flatten(without_folders(nest(self.chosen)))}  # it gets passed on


def spell_values(parameters: Mapping[str, float | str]) -> str:
    """A script's parameters, as they follow the colon after its name."""
    return ",".join(
        f"{key}={value}" if isinstance(value, str) else f"{key}={value:g}"
        for key, value in parameters.items()
    )


def notes_with_holders(notes: Sequence[tuple[str, Sequence[str]]]) -> list[str]:
    """Merge the notes of several names. One that not all of them have follows those that do."""
    holders: dict[str, list[str]] = {}
    for name, own in notes:
        for note in own:
            holders.setdefault(note, []).append(name)
    return [
        note if len(names) == len(notes) else f"{'; '.join(names)}: {note}"
        for note, names in holders.items()
    ]


def note_on_shared_traffic(traffic: Sequence[int]) -> list[str]:
    """One sentence if some of these episodes replay the same traffic, and else none."""
    stretches = len(set(traffic))
    if stretches == len(traffic):
        return []
    if stretches == 1:
        return [
            "All episodes replay one stretch of traffic, so there is no interval. "
            "For one, use a longer trace or a shorter duration_s."
        ]
    return [
        f"The {len(traffic)} episodes replay {stretches} stretches of traffic. "
        "The intervals count each stretch as one sample."
    ]
