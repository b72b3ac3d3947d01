"""From the settings that were given to a checked `Scenario`, with its parts' own sections."""

import contextlib
from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError, create_model

from cosim.scenario.messages import dotted_fields, explain
from cosim.scenario.nesting import SettingsDict, flatten, merge, nest, plain
from cosim.scenario.parts import CHANNELS, MISSIONS, Part, Registry, part_with_section
from cosim.scenario.physics import PAPER, free_space_gain_db, is_paper, names_buildings
from cosim.scenario.settings import Scenario
from cosim.support.errors import InputError


def validated(given: SettingsDict, origins: Mapping[str, str]) -> Scenario:
    """Build a checked `Scenario`. `origins` tells error messages where each key was set."""
    mission, channel, defaults = defaults_for(given, origins)
    settings = merge(defaults, given)
    parts = {part.section(): part for part in (channel, mission) if part.Settings.model_fields}
    for name, part in parts.items():
        if name in Scenario.model_fields:
            raise InputError(f"{part.__name__}.name is '{name}', and so is a setting. Rename it.")
    # A file may carry along the settings of a mission that is not flown.
    for name in settings.keys() - Scenario.model_fields.keys() - parts.keys():
        parts |= {name: other} if (other := part_with_section(name)) else {}
    settings["mission"] = mission.name
    if isinstance(radio := settings.get("radio", {}), dict):
        settings["radio"] = radio | {"channel": channel.name}
    section = ""
    try:
        for section, part in parts.items():
            settings[section] = part.Settings.model_validate(settings.get(section, {}))
        section = ""
        scenario = Scenario.model_validate({k: v for k, v in settings.items() if k not in parts})
    except ValidationError as error:
        fields: dict[str, Any] = {name: (part.Settings, ...) for name, part in parts.items()}
        whole = create_model("Whole", __base__=Scenario, **fields)
        raise explain(error, whole, origins, section) from None
    scenario._given, scenario._parts = given, (mission, channel)
    scenario._sections = {name: settings[name] for name in parts}
    return scenario


def changed_keys(given: SettingsDict, changes: SettingsDict) -> frozenset[str]:
    """The dotted keys of the changes, less those that repeat a value or clear one."""
    if not changes:
        return frozenset()
    before = {key: plain(field.default) for key, field in dotted_fields(Scenario)}
    with contextlib.suppress(InputError):  # `validated` will say where
        mission, channel, defaults = defaults_for(merge(given, changes), {})
        for part in (channel, mission):
            fields = dotted_fields(part.Settings, f"{part.section()}.")
            before |= {key: plain(field.default) for key, field in fields}
        before |= flatten(defaults)
    before |= flatten(given)
    changed = flatten(changes).items()
    return frozenset(key for key, value in changed if value not in (None, {}, before.get(key)))


def defaults_for(
    given: SettingsDict, origins: Mapping[str, str]
) -> tuple[type[Part], type[Part], SettingsDict]:
    """The mission, the channel, and the defaults that those two and the physics bring."""

    def find(registry: Registry, key: str, settings: SettingsDict) -> type[Part]:
        spec = flatten(settings).get(key, dict(dotted_fields(Scenario))[key].default)
        try:
            part: type[Part] = registry.find(spec)
        except InputError as error:
            where = origins.get(key, origins.get(""))
            raise InputError(f"{where}: {error}" if where else error) from None
        return part

    mission = find(MISSIONS, "mission", given)
    is_fleet = str(flatten(given).get("uav.count", 1)) not in ("1", "1.0")
    defaults = nest(PAPER if is_paper(given) else {})
    defaults |= {"observation": "fleet"} if is_fleet else {}
    defaults = merge(defaults, nest(mission.defaults_for(given)))
    if not is_paper(given):
        gain_db = free_space_gain_db(flatten(merge(defaults, given)))
        defaults = merge(nest({"radio.reference_gain_db": gain_db}), defaults)
    elif names_buildings(given):  # whoever does means them to block links
        defaults = merge(defaults, nest({"radio.channel": "buildings"}))
    channel = find(CHANNELS, "radio.channel", merge(defaults, given))
    return mission, channel, merge(defaults, nest(channel.defaults_for(given)))
