"""From a name, a file or a dictionary, plus overrides, to a checked `Scenario`."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from pydantic import ValidationError

import sumo_scenarios
from cosim.scenario.messages import explain
from cosim.scenario.mission_defaults import mission_defaults
from cosim.scenario.settings import FORMAT_VERSION, Scenario
from cosim.scenario.yaml_text import MAX_BYTES, parse_yaml
from cosim.support.errors import InputError, suggest

ScenarioLike: TypeAlias = str | os.PathLike[str] | Mapping[str, Any] | Scenario
Settings: TypeAlias = dict[str, Any]

BUILTIN_FOLDER = Path(sumo_scenarios.__file__).parent
_FILE_SETTINGS = [("traffic", "config"), ("traffic", "trace")]
_SETTING_BY_ENDING = {
    ".sumocfg": "traffic.config",
    ".sumo.cfg": "traffic.config",
    ".parquet": "traffic.trace",
}


def builtin_names() -> list[str]:
    return sorted(path.parent.name for path in BUILTIN_FOLDER.glob("*/scenario.yaml"))


def load_scenario(
    scenario: ScenarioLike,
    overrides: Mapping[str, Any] | None = None,
    trace: str | os.PathLike[str] | None = None,
) -> Scenario:
    """Read and check a scenario. `overrides` maps dotted keys, such as "uav.altitude_m"."""
    origins: dict[str, str] = {}
    if isinstance(scenario, Scenario):
        given = dict(scenario.given)
    elif isinstance(scenario, Mapping):
        given = _with_parent(nest(scenario), Path.cwd(), origins, [])
    else:
        given = _read(os.fspath(scenario), Path(), origins, [])
        origins[""] = os.fspath(scenario)
    changes = {**(overrides or {}), **({"traffic.trace": trace} if trace else {})}
    origins |= dict.fromkeys(changes, "override")
    given = merge(given, _anchor_files(nest(changes), Path.cwd()))
    try:
        loaded = Scenario.model_validate(merge(mission_defaults(given), given))
    except ValidationError as error:
        raise explain(error, Scenario, origins) from None
    loaded._given = given
    return loaded


def parse_overrides(assignments: Iterable[str]) -> Settings:
    """Read `KEY=VALUE` texts, each value as YAML."""
    overrides = {}
    for assignment in assignments:
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not (key and equals and text):
            raise InputError(f"--set {assignment}: write KEY=VALUE, as in uav.altitude_m=80.")
        overrides[key] = parse_yaml(text, f"--set {key}", key)[0]
    return overrides


def merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> Settings:
    merged = dict(base)
    for key, value in changes.items():
        both_sections = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = merge(base[key], value) if both_sections else value
    return merged


def nest(settings: Mapping[str, Any]) -> Settings:
    """Unfold dotted keys into sections, and make the values plain enough for JSON."""
    nested: Settings = {}
    for key, value in settings.items():
        value = nest(value) if isinstance(value, Mapping) else _plain(value)
        for name in reversed(str(key).split(".")):
            value = {name: value}
        nested = merge(nested, value)
    return nested


def _plain(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.tolist() if hasattr(value, "tolist") else value


def _read(name: str, folder: Path, origins: dict[str, str], children: list[Path]) -> Settings:
    is_builtin = name in builtin_names()
    path = BUILTIN_FOLDER / name if is_builtin else folder / Path(name).expanduser()
    if path.is_dir():
        path /= "scenario.yaml"
    if not path.is_file():
        if path.suffix:
            raise InputError(f"{path}: no such file.")
        raise InputError(f"No scenario or file is named '{name}'. {suggest(name, builtin_names())}")
    if path.suffix.lower() in (".yaml", ".yml", ".json"):
        return _read_yaml(path, origins, children)
    for ending, key in _SETTING_BY_ENDING.items():
        if path.name.lower().endswith(ending):
            return nest({key: path.absolute()})
    endings = ", ".join([".yaml", *_SETTING_BY_ENDING])
    raise InputError(f"{path}: not a kind of file that cosim reads ({endings}).")


def _read_yaml(path: Path, origins: dict[str, str], children: list[Path]) -> Settings:
    if path.resolve() in children:
        raise InputError(f"{path}: its 'extends' leads back to itself.")
    with path.open("rb") as file:
        settings, lines = parse_yaml(file.read(MAX_BYTES + 1), str(path))
    if not isinstance(settings, dict):
        raise InputError(f"{path}: should hold settings, one 'name: value' to a line.")
    if settings.get("version", FORMAT_VERSION) != FORMAT_VERSION:
        raise InputError(
            f"{path}, line {lines['version']}: this release reads scenario format "
            f"{FORMAT_VERSION}, not {settings['version']}. Upgrade sumo-uav-cosim."
        )
    merged = _with_parent(nest(settings), path.parent, origins, [*children, path.resolve()])
    origins |= {key: f"{path}, line {line}" for key, line in lines.items()}
    return merged


def _with_parent(
    settings: Settings, folder: Path, origins: dict[str, str], children: list[Path]
) -> Settings:
    parent = settings.pop("extends", None)
    inherited = {} if parent is None else _read(str(parent), folder, origins, children)
    return merge(inherited, _anchor_files(settings, folder))


def _anchor_files(settings: Settings, folder: Path) -> Settings:
    for section, name in _FILE_SETTINGS:
        values = settings.get(section)
        if isinstance(values, dict) and isinstance(values.get(name), str):
            values[name] = str((folder / Path(values[name]).expanduser()).absolute())
    return settings
