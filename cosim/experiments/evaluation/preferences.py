"""A conditioned policy's weights, as users write them: runs/front:collection=1,harvest=3."""

import math
import re
from collections.abc import Sequence
from pathlib import Path

from cosim.support.errors import InputError, suggest
from cosim_agents.policy import even_preferences


def split_preference(name: str) -> tuple[str, str]:
    """Return the path, and the weights after its colon or "". An existing path stays whole."""
    stated = re.fullmatch(r"(.+):([^:/\\]*=[^:/\\]*)", name)
    return (stated[1], stated[2]) if stated and not Path(name).exists() else (name, "")


def read_preference(text: str, objectives: Sequence[str]) -> list[float]:
    """Return a weight for each objective. One that is not named gets 0."""
    weights = {}
    for assignment in filter(str.strip, text.split(",")):
        key, _, value = map(str.strip, assignment.partition("="))
        if key not in objectives:
            raise InputError(f"There is no objective '{key}'. {suggest(key, objectives)}")
        if key in weights:
            raise InputError(f"The weight of {key} is given twice.")
        try:
            weights[key] = float(value)
        except ValueError:
            weights[key] = math.nan
        if not 0 <= weights[key] < math.inf:
            raise InputError(f"The weight of {key} should be a number, 0 or more.")
    if not (largest := max(weights.values(), default=0)):
        raise InputError("At least one objective needs a weight above 0.")
    return [weights.get(key, 0) / largest for key in objectives]


def spell_front(objectives: Sequence[str]) -> list[str]:
    """Return preferences that spread evenly between the objectives."""
    return [
        ",".join(f"{key}={weight:g}" for key, weight in zip(objectives, row, strict=True) if weight)
        for row in even_preferences(len(objectives))
    ]
