"""Settings as plain dictionaries: nested in sections, or flat with dotted keys."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from cosim.scenario.parts import REGISTRIES
from cosim.support.code import code_name, is_code_name
from cosim.support.errors import InputError

type SettingsDict = dict[str, Any]

FILE_SETTINGS = [f"traffic.{name}" for name in ("config", "network", "routes", "trace")] + [
    "devices.file",
    "buildings.file",
    "no_fly",
]


def merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> SettingsDict:
    """Return `base` with `changes` applied. Sections are merged, and other values replaced."""
    merged = dict(base)
    for key, value in changes.items():
        both_sections = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = merge(base[key], value) if both_sections else value
    return merged


def nest(settings: Mapping[str, Any]) -> SettingsDict:
    """Unfold dotted keys into sections, and make the values plain enough for JSON."""
    nested: SettingsDict = {}
    for key, value in settings.items():
        value = nest(value) if isinstance(value, Mapping) else plain(value)
        for name in reversed(str(key).split(".")):
            value = {name: value}
        nested = merge(nested, value)
    return nested


def flatten(settings: Mapping[str, Any], prefix: str = "") -> SettingsDict:
    """Turn nested sections into one dictionary with dotted keys: the inverse of `nest`."""
    flat: SettingsDict = {}
    for key, value in settings.items():
        is_section = isinstance(value, Mapping) and value
        flat |= flatten(value, f"{prefix}{key}.") if is_section else {prefix + key: value}
    return flat


def plain(value: Any) -> Any:
    """Turn tuples and arrays into lists, paths into text, and NumPy numbers into Python's."""
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.tolist() if hasattr(value, "tolist") else value


def map_files(settings: Mapping[str, Any], change: Callable[[Path], Path]) -> SettingsDict:
    """The settings with the path of each file that they name changed."""

    def changed(value: Any) -> Any:
        if isinstance(value, list):
            return [changed(item) for item in value]
        return change(Path(value)).as_posix() if isinstance(value, str) else value

    flat = flatten(settings)
    return merge(settings, nest({key: changed(flat[key]) for key in FILE_SETTINGS if key in flat}))


def without_folders(settings: Mapping[str, Any]) -> SettingsDict:
    """Reduce each path to its file name, so that shared files do not show the user's folders."""
    return map_files(with_code_named(settings), lambda path: Path(path.name))


def code_among(settings: Mapping[str, Any]) -> SettingsDict:
    """The settings that hold or name the user's Python code, by dotted key."""
    return {
        key: value
        for key, value in flatten(settings).items()
        if (value and (key.startswith("models.") or key == "agent.network"))
        or (key in REGISTRIES and (callable(value) or is_code_name(str(value))))
    }


def refuse_code(settings: Mapping[str, Any], path: Path) -> None:
    """Raise if these settings, which the file `path` holds, name any Python code."""
    for key, value in code_among(settings).items():
        raise InputError(
            f"{path}: {key} would run the Python code {value}. "
            "If you trust the file, pass --allow-code."
        )


def with_code_named(settings: Mapping[str, Any]) -> SettingsDict:
    """Replace each function and class in the settings by its name, so that JSON can hold it."""
    flat = flatten(settings)
    named = {key: code_name(code) for key, code in code_among(settings).items()}
    named |= {key: REGISTRIES[key].spelled(flat[key]) for key in REGISTRIES if key in flat}
    return merge(settings, nest(named))
