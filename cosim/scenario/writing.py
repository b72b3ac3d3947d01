"""A scenario as a YAML file, with a comment on each setting."""

import contextlib
import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from cosim.scenario.loading import BUILTIN_FOLDER
from cosim.scenario.messages import dotted_fields
from cosim.scenario.nesting import flatten, map_files, nest, with_code_named
from cosim.scenario.settings import FORMAT_VERSION, Scenario


def scenario_text(scenario: Scenario, folder: Path, also: Mapping[str, Any] | None = None) -> str:
    """Return the stated settings as commented YAML, with paths relative to `folder`."""
    given = map_files(with_code_named(scenario.given), lambda path: _relative(path, folder))
    always = {"version": FORMAT_VERSION, "physics": scenario.physics}
    settings = {**always, **(also or {}), **flatten(given)}
    config = scenario.traffic and scenario.traffic.config
    if config and config.parent.parent == BUILTIN_FOLDER:  # that folder moves with the install
        settings["extends"] = config.parent.name
        del settings["traffic.config"]
        if [path.parent for path in scenario.buildings.file or ()] == [config.parent]:
            del settings["buildings.file"]  # it will be found there again
    fields = dict(dotted_fields(Scenario))
    for part in (scenario.mission_type, scenario.channel_type):
        fields |= dotted_fields(part.Settings, f"{part.section()}.")
    ordered = {key: settings[key] for key in ["extends", *fields] if key in settings} | settings
    comments = {key: field.description for key, field in fields.items() if key != "version"}
    return "\n".join(_lines(nest(ordered), comments, "")) + "\n"


def _relative(path: Path, folder: Path) -> Path:
    with contextlib.suppress(ValueError):  # Windows knows no way from one drive to another
        return Path(os.path.relpath(path.parent.resolve() / path.name, folder.resolve()))
    return path


def _lines(
    settings: Mapping[str, Any], comments: Mapping[str, str | None], at: str
) -> Iterator[str]:
    indent = "  " * at.count(".")
    for name, value in settings.items():
        if isinstance(value, Mapping) and value:
            yield f"{indent}{name}:"
            yield from _lines(value, comments, f"{at}{name}.")
            continue
        if comment := comments.get(at + name):
            yield f"{indent}# {comment}"
        yield f"{indent}{name}: {json.dumps(value, ensure_ascii=False)}"
