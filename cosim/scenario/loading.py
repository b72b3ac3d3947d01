"""From a name, a file or a dictionary, plus overrides, to a checked `Scenario`."""

import functools
import json
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from pydantic import ValidationError

import sumo_scenarios
from cosim.formats.kinds import Kind, has_times, kind_of
from cosim.formats.opening import read_head
from cosim.scenario.messages import dotted_fields, explain
from cosim.scenario.mission_defaults import implied_settings, mission_defaults
from cosim.scenario.settings import FORMAT_VERSION, Scenario
from cosim.scenario.yaml_text import MAX_BYTES, parse_yaml
from cosim.support.code import code_name
from cosim.support.errors import InputError, check_format_version, suggest

ScenarioLike: TypeAlias = str | os.PathLike[str] | Mapping[str, Any] | Scenario
Overrides: TypeAlias = Mapping[str, Any] | None
Settings: TypeAlias = dict[str, Any]

BUILTIN_FOLDER = Path(sumo_scenarios.__file__).parent
FILE_SETTINGS = [f"traffic.{name}" for name in ("config", "network", "routes", "trace")] + [
    "devices.file",
    "buildings.file",
]
_SETTING_BY_KIND = {
    Kind.SUMO_CONFIG: "traffic.config",
    Kind.NETWORK: "traffic.network",
    Kind.OSM: "traffic.network",
}


def builtin_names() -> list[str]:
    return sorted(path.parent.name for path in BUILTIN_FOLDER.glob("*/scenario.yaml"))


def load_scenario(
    scenario: ScenarioLike,
    overrides: Overrides = None,
    trace: str | os.PathLike[str] | None = None,
    allow_code: bool = False,
) -> Scenario:
    """Read and check a scenario. `overrides` maps dotted keys, such as "uav.altitude_m".

    A file may name Python code under `models` only with `allow_code`.
    """
    changes = nest({**(overrides or {}), **({"traffic.trace": trace} if trace else {})})
    reader = _Reader(changes, allow_code)
    asked: frozenset[str] = frozenset()
    if isinstance(scenario, Scenario):
        given, asked, in_own_file = dict(scenario.given), scenario.asked, scenario.in_own_file
    elif isinstance(scenario, Mapping):
        given = reader.with_parent(nest(scenario), Path.cwd())
        # Only what was stored has a version. Any other dictionary is typed for this run.
        asked, in_own_file = (
            (asked, reader.changed) if "version" in scenario else (reader.changed, asked)
        )
    else:
        given = reader.read(os.fspath(scenario), Path())
        reader.origins[""] = os.fspath(scenario)
        in_own_file = asked if scenario in builtin_names() else reader.changed
    changes = _anchor_files(changes, Path.cwd())
    origins = reader.origins | dict.fromkeys(flatten(changes), "")
    loaded = _validated(merge(given, changes), origins)
    loaded._asked, loaded._in_own_file = asked | _changed_keys(given, changes), in_own_file
    loaded._files = scenario.files if isinstance(scenario, Scenario) else tuple(reader.opened)
    return loaded


def from_stored(settings: Mapping[str, Any]) -> Scenario:
    """A scenario from settings that were checked when they were first given."""
    return _validated(_anchor_files(dict(settings), Path.cwd()), {})


def with_fallbacks(scenario: Scenario, settings: Mapping[str, Any]) -> Scenario:
    """The scenario with these settings wherever it states none."""
    loaded = from_stored(merge(settings, scenario.given))
    loaded._asked, loaded._in_own_file = scenario.asked, scenario.in_own_file
    return loaded


def _validated(given: Settings, origins: Mapping[str, str]) -> Scenario:
    defaults = merge(mission_defaults(given), implied_settings(given))
    try:
        loaded = Scenario.model_validate(merge(defaults, given))
    except ValidationError as error:
        raise explain(error, Scenario, origins) from None
    loaded._given = given
    return loaded


def _changed_keys(given: Settings, changes: Settings) -> frozenset[str]:
    """Repeating a value changes nothing, and nor does clearing one."""
    if not changes:
        return frozenset()
    before = _defaults() | flatten(merge(mission_defaults(merge(given, changes)), given))
    changed = flatten(changes).items()
    return frozenset(key for key, value in changed if value not in (None, {}, before.get(key)))


@functools.cache
def _defaults() -> Settings:
    return {key: _plain(field.default) for key, field in dotted_fields(Scenario)}


def parse_overrides(assignments: Iterable[str]) -> Settings:
    """Read `KEY=VALUE` texts, each value as YAML."""
    overrides = {}
    for assignment in assignments:
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not (key and equals and text):
            raise InputError(f"--set {assignment}: write KEY=VALUE, as in uav.altitude_m=80.")
        text = json.dumps(text) if text[0] in "%*" else text  # a pattern, which YAML would refuse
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


def flatten(settings: Mapping[str, Any], prefix: str = "") -> Settings:
    """The inverse of `nest`."""
    flat: Settings = {}
    for key, value in settings.items():
        is_section = isinstance(value, Mapping) and value
        flat |= flatten(value, f"{prefix}{key}.") if is_section else {prefix + key: value}
    return flat


def _plain(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.tolist() if hasattr(value, "tolist") else value


class _Reader:
    """Reads a scenario and those that it extends, noting where each setting was found."""

    def __init__(self, overrides: Settings, allow_code: bool) -> None:
        self._allow_code = allow_code
        self._overridden = flatten(overrides)
        self.opened: list[Path] = []
        self.origins: dict[str, str] = {}
        self.changed: frozenset[str] = frozenset()  # by the outermost file

    def read(self, name: str, folder: Path) -> Settings:
        names = builtin_names()
        path = BUILTIN_FOLDER / name if name in names else folder / Path(name).expanduser()
        if path.is_dir():
            if not (path / "scenario.yaml").is_file():
                raise InputError(f"{path} is a folder without a scenario.yaml. Name a file in it.")
            path /= "scenario.yaml"
        if not path.is_file():
            if path.suffix:
                raise InputError(f"{path}: no such file.")
            raise InputError(f"No scenario or file is named '{name}'. {suggest(name, names)}")
        if path.suffix.lower() in (".yaml", ".yml", ".json"):
            return self._read_yaml(path)
        return nest({self._setting_for(path): path.absolute()})

    def _setting_for(self, path: Path) -> str:
        if (kind := kind_of(path)) != Kind.TABLE:
            return _SETTING_BY_KIND.get(kind, "traffic.trace")
        for section, key in [
            ("traffic.table.", "traffic.trace"),
            ("devices.table.", "devices.file"),
        ]:
            if key not in self._overridden and any(k.startswith(section) for k in self._overridden):
                return key
        return "traffic.trace" if has_times(path) else "devices.file"

    def _read_yaml(self, path: Path) -> Settings:
        if path.resolve() in self.opened:
            raise InputError(f"{path}: its 'extends' leads back to itself.")
        self.opened.append(path.resolve())
        settings, lines = parse_yaml(read_head(path, MAX_BYTES + 1), str(path))
        if not isinstance(settings, dict):
            raise InputError(f"{path}: should hold settings, one 'name: value' to a line.")
        where = f"{path}, line {lines['version']}" if "version" in lines else path
        version = settings.get("version", FORMAT_VERSION)
        check_format_version(where, "scenario", version, FORMAT_VERSION)
        settings = nest(settings)
        if not self._allow_code:
            refuse_code(settings, path)
        merged = self.with_parent(settings, path.parent)
        self.origins |= {key: f"{path}, line {line}" for key, line in lines.items()}
        return merged

    def with_parent(self, settings: Settings, folder: Path) -> Settings:
        parent = settings.pop("extends", None)
        inherited = {} if parent is None else self.read(str(parent), folder)
        settings = _anchor_files(settings, folder)
        self.changed = _changed_keys(inherited, settings)
        return merge(inherited, settings)


def refuse_code(settings: Mapping[str, Any], path: Path) -> None:
    for key, value in flatten(settings).items():
        if key.startswith("models.") and value:
            raise InputError(
                f"{path}: {key} would run the Python code {value}. "
                "If you trust the file, pass --allow-code."
            )


def map_files(settings: Mapping[str, Any], change: Callable[[Path], Path]) -> Settings:
    """The settings with the path of each file that they name changed."""

    def changed(value: Any) -> Any:
        if isinstance(value, list):
            return [changed(item) for item in value]
        return change(Path(value)).as_posix() if isinstance(value, str) else value

    flat = flatten(settings)
    return merge(settings, nest({key: changed(flat[key]) for key in FILE_SETTINGS if key in flat}))


def without_folders(settings: Mapping[str, Any]) -> Settings:
    """For files that get passed on, and should not tell where the user keeps things."""
    return map_files(with_code_named(settings), lambda path: Path(path.name))


def with_code_named(settings: Mapping[str, Any]) -> Settings:
    """Plain enough for JSON, with each function replaced by its name."""
    models = settings.get("models") or {}
    named = {f"models.{key}": code_name(code) for key, code in models.items() if code}
    return merge(settings, nest(named))


def _anchor_files(settings: Settings, folder: Path) -> Settings:
    return map_files(settings, lambda path: (folder / path.expanduser()).absolute())
