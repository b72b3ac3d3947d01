"""The parts that users plug in, missions and channels, and how they are found."""

import functools
import importlib.metadata
import pkgutil
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, ClassVar

from cosim.scenario.fields import Settings
from cosim.support.code import code_name, is_code_name, load_code
from cosim.support.errors import InputError, suggest

# A condition, the dotted keys that have no effect if it holds (* is a wildcard), and the reason.
IdleRule = tuple[object, str, str]


class Part:
    """What a mission and a channel have in common.

    Attributes:
        name: By which a scenario chooses it. With _ for -, also the section of its settings.
        Settings: Its settings, as a subclass of `cosim.Settings`.
        defaults: Its defaults for other settings, by dotted key.
    """

    name: ClassVar[str] = ""
    Settings: ClassVar[type[Settings]] = Settings
    defaults: ClassVar[Mapping[str, Any]] = {}
    registry: ClassVar[Registry]

    def __init_subclass__(cls) -> None:
        if Part not in cls.__bases__ and (not cls.name or "name" in vars(cls)):
            cls.name = cls.name or cls.__name__.lower().strip("_")
            cls.registry.defined[cls.name] = cls

    @classmethod
    def section(cls) -> str:
        """The first part of the dotted keys of its settings."""
        return cls.name.replace("-", "_")

    @classmethod
    def defaults_for(cls, given: Mapping[str, Any]) -> Mapping[str, Any]:
        """Override this for defaults that depend on the settings that were given."""
        return cls.defaults

    @classmethod
    def idle_rules(cls, scenario: Any) -> Iterable[IdleRule]:
        """Return rules for when a setting has no effect. An override that one covers is refused."""
        return ()


class Registry:
    """Finds one kind of part: by name, by entry point, as module:Class, or as the class itself."""

    def __init__(self, kind: str, built_in: Mapping[str, str]) -> None:
        self.kind, self.built_in = kind, built_in
        self.defined: dict[str, type[Part]] = {}  # every subclass that has been imported

    @functools.cached_property
    def _installed(self) -> dict[str, str]:
        entries = importlib.metadata.entry_points(group=f"cosim.{self.kind}s")
        return {entry.name: entry.value for entry in entries}

    def names(self) -> list[str]:
        """Return the names that a scenario may use: built in, installed, or already imported."""
        return list(dict.fromkeys([*self.built_in, *self._installed, *self.defined]))

    def find(self, spec: object) -> Any:
        """The class that a setting's value stands for."""
        if isinstance(spec, str) and not is_code_name(spec):
            found = self.built_in.get(spec) or self._installed.get(spec) or self.defined.get(spec)
            if found is None:
                hint = suggest(spec, self.names())
                raise InputError(
                    f"There is no {self.kind} '{spec}'. {hint} Name your own as module:Class."
                )
            spec = found
        part = load_code(spec)
        if not (isinstance(part, type) and getattr(part, "registry", None) is self):
            raise InputError(f"{code_name(spec)} is no subclass of cosim.{self.kind.title()}.")
        assert issubclass(part, Part)
        if not re.fullmatch(r"[A-Za-z\d][\w-]*", part.name):
            raise InputError(f"{part.__name__}.name should be one word, not {part.name!r}.")
        if not (isinstance(part.Settings, type) and issubclass(part.Settings, Settings)):
            raise InputError(f"{part.__name__}.Settings should be a subclass of cosim.Settings.")
        return part

    def spelled(self, spec: object) -> str:
        """A setting's value as text by which another process can find the class."""
        if isinstance(spec, str) and (is_code_name(spec) or spec not in self.defined):
            return spec
        is_offered = isinstance(spec, str) and (spec in self.built_in or spec in self._installed)
        return str(spec) if is_offered else code_name(self.find(spec))


# Each package in cosim/missions is a mission, with its class as MISSION.
_FOLDERS = pkgutil.iter_modules([str(Path(__file__).parents[1] / "missions")])
MISSIONS = Registry(
    "mission",
    {each.name.replace("_", "-"): f"cosim.missions.{each.name}:MISSION" for each in _FOLDERS},
)
CHANNELS = Registry(
    "channel",
    {
        "3gpp-umi": "cosim.engine.standard_channels:UrbanMicro",
        "3gpp-uma": "cosim.engine.standard_channels:UrbanMacro",
        "3gpp-rma": "cosim.engine.standard_channels:RuralMacro",
        "al-hourani": "cosim.engine.standard_channels:AlHourani",
        "free-space": "cosim.engine.channels:FreeSpace",
        "probabilistic-los": "cosim.engine.channels:ProbabilisticLos",
        "buildings": "cosim.engine.channels:AmongBuildings",
    },
)
REGISTRIES = {"mission": MISSIONS, "radio.channel": CHANNELS}  # by the setting that chooses


def part_with_section(section: str) -> type[Part] | None:
    """The mission or channel that a section of settings belongs to, if any is known."""
    for registry in REGISTRIES.values():
        for name in (section.replace("_", "-"), section):
            if name in registry.built_in or name in registry.names():
                part: type[Part] = registry.find(name)
                return part
    return None
