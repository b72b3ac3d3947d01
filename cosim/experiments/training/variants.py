"""The scenarios of one training run: those that are named, with settings drawn from ranges."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from cosim.mobility.resolving import idle_settings
from cosim.scenario import Scenario, ScenarioLike, load_scenario
from cosim.scenario.nesting import SettingsDict, code_among, flatten, nest
from cosim.scenario.relevance import refuse
from cosim.support.errors import InputError

GENERATED = "generated"
DEFAULT_DRAWS, MAX_DRAWS = 32, 1000
_OF_ALL = ("mission", "observation", "action", "agent")  # which one policy cannot vary
_NUMBER = r"\s*([-+]?[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?)\s*"


def load_variants(
    scenarios: Sequence[ScenarioLike],
    changes: SettingsDict,
    vary: Mapping[str, Any],
    draws: int | None,
    seed: int,
    allow_code: bool,
) -> list[Scenario]:
    """Return `draws` scenarios, which take the named ones in turn.

    Beside others, `GENERATED` takes three draws in four.
    `vary` has a list of values or a range "LOW..HIGH" for each dotted key. A setting of the traffic
    or the devices goes only to the scenarios that have those, if any has. One that acts in some of
    the results need not act in all.
    """
    is_drawn = bool(vary) or GENERATED in scenarios
    if draws is not None and not is_drawn:
        raise InputError("--draws needs --vary, or the scenario generated.")
    count = max(DEFAULT_DRAWS * is_drawn, len(scenarios)) if draws is None else draws
    if not 0 < len(scenarios) <= count <= MAX_DRAWS:
        raise InputError(
            f"The draws should number {max(len(scenarios), 1)} to {MAX_DRAWS:,}, not {count}."
        )
    random = np.random.default_rng([seed, 29])
    maps = random.integers(2**31, size=MAX_DRAWS).tolist()
    for key in vary.keys() & changes.keys():
        raise InputError(f"{key} is both set and varied.")
    values = {key: _spread(key, given, count, random) for key, given in vary.items()}
    sources = list(map(_source, _in_turn(scenarios, count), maps[:count], strict=True))
    if count == 1 and not vary:
        return [load_scenario(sources[0], changes, allow_code=allow_code)]

    plain = [load_scenario(source, allow_code=allow_code) for source in sources]
    sections = [x for x in ("traffic", "devices") if any(getattr(each, x) for each in plain)]
    loaded = []
    for number, source in enumerate(sources):
        own = flatten(nest(changes | {key: each[number] for key, each in values.items()}))
        absent = [name for name in sections if not getattr(plain[number], name)]
        own = {key: value for key, value in own.items() if key.partition(".")[0] not in absent}
        loaded.append(load_scenario(source, own, allow_code=allow_code))
    if len(missions := sorted({each.mission for each in loaded})) > 1:
        raise InputError(
            f"These scenarios have the missions {' and '.join(missions)}. Set mission."
        )
    idle = [idle_settings(each, each.asked) for each in loaded]
    acting = {
        key for each, own in zip(loaded, idle, strict=True) for key in each.asked - own.keys()
    }
    refuse({key: reason for own in idle for key, reason in own.items() if key not in acting})
    return [each.accepting(each.asked) for each in loaded]


def _in_turn(scenarios: Sequence[ScenarioLike], count: int) -> list[ScenarioLike]:
    """Each named scenario comes once at least."""
    fixed = [each for each in scenarios if each != GENERATED]
    turns = count if len(fixed) == len(scenarios) else max(count // 4, len(fixed)) * bool(fixed)
    return [fixed[number % len(fixed)] if number < turns else GENERATED for number in range(count)]


def _source(scenario: ScenarioLike, seed: int) -> ScenarioLike:
    if scenario != GENERATED:
        return scenario
    from cosim.experiments.training.generated_maps import generated_map  # slow to import

    return generated_map(seed)


def _spread(key: str, given: Any, count: int, random: np.random.Generator) -> list[Any]:
    """Values that cover the list or the range evenly, in random order."""
    if key.partition(".")[0] in _OF_ALL or code_among({key: given}):
        raise InputError(f"{key} cannot vary within one run. A sweep can cross it.")
    shares = (random.permutation(count) + random.random(count)) / count
    if isinstance(given, list | tuple | range) and len(given):
        return [given[int(share * len(given))] for share in shares]
    if not (ends := re.fullmatch(rf"{_NUMBER}\.\.{_NUMBER}", str(given))):
        raise InputError(
            f"{key} should vary over a list such as [1, 2, 4], or a range such as 1..8."
        )
    low, high = sorted(map(float, ends.groups()))
    if not math.isfinite(high - low):
        raise InputError(f"{key} should vary over a finite range.")
    if all(end.lstrip("+-").isdigit() for end in ends.groups()):
        return [int(low) + int(share * (high - low + 1)) for share in shares]
    return [float(f"{low + share * (high - low):.6g}") for share in shares]
