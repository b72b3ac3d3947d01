"""From a name, a file or a dictionary, plus overrides, to a checked `Scenario`."""

import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import sumo_scenarios
from cosim.formats.opening import read_head
from cosim.formats.readers import Kind, kind_of, reader_of
from cosim.scenario.nesting import SettingsDict, flatten, map_files, merge, nest, refuse_code
from cosim.scenario.parts import part_with_section
from cosim.scenario.physics import version_of
from cosim.scenario.settings import FORMAT_VERSION, Scenario
from cosim.scenario.validating import changed_keys, validated
from cosim.scenario.yaml_text import MAX_BYTES, parse_yaml
from cosim.support.errors import InputError, check_format_version, suggest

type ScenarioLike = str | os.PathLike[str] | Mapping[str, Any] | Scenario
type Overrides = Mapping[str, Any] | None

BUILTIN_FOLDER = Path(sumo_scenarios.__file__).parent
_SETTING_BY_KIND = {
    Kind.SUMO_CONFIG: "traffic.config",
    Kind.NETWORK: "traffic.network",
    Kind.OSM: "traffic.network",
    Kind.OPENDRIVE: "traffic.network",
}


def builtin_names() -> list[str]:
    """Return the names of the scenarios that ship with cosim, sorted."""
    return sorted(path.parent.name for path in BUILTIN_FOLDER.glob("*/scenario.yaml"))


def load_scenario(
    scenario: ScenarioLike,
    overrides: Overrides = None,
    trace: str | os.PathLike[str] | None = None,
    allow_code: bool = False,
) -> Scenario:
    """Read and check a scenario. `overrides` maps dotted keys, such as "uav.altitude_m".

    A file may name Python code only with `allow_code`.
    """
    changes = nest({**(overrides or {}), **({"traffic.trace": trace} if trace else {})})
    if isinstance(scenario, Scenario) and not changes:
        return scenario
    reader = _Reader(changes, allow_code)
    asked: frozenset[str] = frozenset()
    if isinstance(scenario, Scenario):
        given, asked, in_own_file = dict(scenario.given), scenario.asked, scenario.in_own_file
        reader.old_source, reader.has_new_file = scenario.old_source, scenario.has_new_file
    elif isinstance(scenario, Mapping):
        version = scenario.get("version", FORMAT_VERSION)
        given = reader.with_parent(nest(scenario), Path.cwd(), version, "The scenario")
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
    loaded = validated(merge(given, changes), origins)
    loaded._asked, loaded._in_own_file = asked | changed_keys(given, changes), in_own_file
    loaded._files = scenario.files if isinstance(scenario, Scenario) else tuple(reader.opened)
    loaded._old_source = "" if "physics" in changes else reader.old_source
    loaded._has_new_file = reader.has_new_file
    return loaded


def from_stored(settings: Mapping[str, Any]) -> Scenario:
    """A scenario from settings that were checked when they were first given."""
    return validated(_anchor_files(dict(settings), Path.cwd()), {})


def with_fallbacks(scenario: Scenario, settings: Mapping[str, Any]) -> Scenario:
    """The scenario with these settings wherever it states none."""
    loaded = from_stored(merge(settings, scenario.given))
    loaded._asked, loaded._in_own_file = scenario.asked, scenario.in_own_file
    loaded._files, loaded._old_source = scenario.files, scenario.old_source
    loaded._has_new_file = scenario.has_new_file
    return loaded


def with_physics_of_version_1(scenario: Scenario, source: object) -> Scenario:
    """The scenario with the papers' physics, with which `source` was made, unless it states one."""
    if "physics" in scenario.given:
        return scenario
    loaded = with_fallbacks(scenario, {"physics": "paper"})
    loaded._old_source = str(source)
    # These were told from the defaults of realistic physics.
    loaded._asked &= changed_keys({"physics": "paper"}, dict(scenario.given))
    return loaded


def with_changes(scenario: Scenario, changes: Mapping[str, Any]) -> Scenario:
    """Apply changes that cosim itself makes, without checking that they have an effect."""
    return from_stored(merge(scenario.given, nest(changes)))


def parse_overrides(assignments: Iterable[str], option: str = "--set") -> SettingsDict:
    """Read `KEY=VALUE` texts, each value as YAML. Only in a --set is a list one of ids."""
    overrides = {}
    for assignment in assignments:
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not (key and equals and text):
            raise InputError(f"{option} {assignment}: write KEY=VALUE, as in uav.altitude_m=80.")
        text = json.dumps(text) if text[0] in "%*" else text  # a pattern, which YAML would refuse
        overrides[key] = parse_yaml(text, f"{option} {key}", key * (option == "--set"))[0]
    return overrides


class _Reader:
    """Reads a scenario and those that it extends, noting where each setting was found."""

    def __init__(self, overrides: SettingsDict, allow_code: bool) -> None:
        self._allow_code = allow_code
        self._overridden = flatten(overrides)
        self.opened: list[Path] = []
        self.origins: dict[str, str] = {}
        self.changed: frozenset[str] = frozenset()  # by the outermost file
        self.old_source = ""
        self.has_new_file = False

    def read(self, name: str, folder: Path) -> SettingsDict:
        """Return the settings of a built-in name, or of a file relative to `folder`."""
        names = builtin_names()
        path = BUILTIN_FOLDER / name if name in names else folder / Path(name).expanduser()
        if (path / "scenario.yaml").is_file():
            path /= "scenario.yaml"
        if not (path.is_file() or path.is_dir()):
            if path.suffix:
                raise InputError(f"{path}: no such file.")
            raise InputError(f"No scenario or file is named '{name}'. {suggest(name, names)}")
        suffix = path.suffix.lower()
        if suffix in (".yaml", ".yml") or (suffix == ".json" and reader_of(path).name == "table"):
            return self._read_yaml(path)
        return nest({self._setting_for(path): path.absolute()})

    def _setting_for(self, path: Path) -> str:
        if (kind := kind_of(path)) not in (Kind.TABLE, Kind.FOLDER):
            return _SETTING_BY_KIND.get(kind, "traffic.trace")
        for section, key in [
            ("traffic.table.", "traffic.trace"),
            ("devices.table.", "devices.file"),
        ]:
            if key not in self._overridden and any(k.startswith(section) for k in self._overridden):
                return key
        from cosim.formats.motion import is_trace

        return "traffic.trace" if is_trace(path) else "devices.file"

    def _read_yaml(self, path: Path) -> SettingsDict:
        if path.resolve() in self.opened:
            raise InputError(f"{path}: its 'extends' leads back to itself.")
        self.opened.append(path.resolve())
        content, is_json = read_head(path, MAX_BYTES + 1), path.suffix.lower() == ".json"
        # JSON may be indented with tabs, and YAML may not.
        settings, lines = parse_yaml(
            content.replace(b"\t", b" ") if is_json else content, str(path)
        )
        if is_json:
            _check_is_scenario(settings, path)
        if not isinstance(settings, dict):
            raise InputError(f"{path}: should hold settings, one 'name: value' to a line.")
        where = f"{path}, line {lines['version']}" if "version" in lines else path
        settings = nest(settings)
        version = settings.get("version", version_of(flatten(settings)))
        check_format_version(where, "scenario", version, FORMAT_VERSION)
        if not self._allow_code:
            refuse_code(settings, path)
        merged = self.with_parent(settings, path.parent, version, path)
        self.has_new_file |= version != 1 and path.parent.parent != BUILTIN_FOLDER
        self.origins |= {key: f"{path}, line {line}" for key, line in lines.items()}
        return merged

    def with_parent(
        self, settings: SettingsDict, folder: Path, version: object, source: object
    ) -> SettingsDict:
        """Merge these settings over those of the scenario that they extend, if any."""
        check_format_version(source, "scenario", version, FORMAT_VERSION)
        settings.pop("version", None)
        parent = settings.pop("extends", None)
        inherited = {} if parent is None else self.read(str(parent), folder)
        # A built-in had the papers' physics in version 1. A user's newer file never had.
        if version == 1 and "physics" not in inherited and not self.has_new_file:
            inherited["physics"], self.old_source = "paper", str(source)
        self.old_source = "" if "physics" in settings else self.old_source
        settings = _anchor_files(settings, folder)
        self.changed = changed_keys(inherited, settings)
        return merge(inherited, settings)


def _check_is_scenario(content: object, path: Path) -> None:
    """Many programs write JSON, so one that is mostly unknown to us is not ours with mistakes."""
    keys = list(nest(content)) if isinstance(content, dict) else []
    known = [
        key for key in keys if key in (*Scenario.model_fields, "extends") or part_with_section(key)
    ]
    if not isinstance(content, dict) or len(keys) - len(known) > max(len(known), 1):
        raise InputError(f"{path}: this JSON is no scenario, and no GeoJSON.")


def _anchor_files(settings: SettingsDict, folder: Path) -> SettingsDict:
    return map_files(settings, lambda path: (folder / path.expanduser()).absolute())
