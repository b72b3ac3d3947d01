"""A user's SUMO configuration, as arguments that are safe to run and write nothing beside it."""

import difflib
import functools
import os
import re
import urllib.parse
from dataclasses import dataclass, replace
from pathlib import Path
from xml.etree import ElementTree

from cosim.formats.xml_files import open_bytes, scan_xml
from cosim.mobility.sumo.install import run_tool, sumo_version
from cosim.scenario import Scenario
from cosim.support.errors import InputError
from cosim.support.files import ScratchFolder, cached_json, fingerprint

# Outputs cost time and would land in the user's folder. Ports, clients, windows and seeds are ours.
_DROPPED_TOPICS = {"configuration", "output", "report", "traci_server", "gui_only", "random_number"}
_FIXED_OPTIONS = {
    "no-step-log": "true",
    "no-warnings": "true",
    "duration-log.disable": "true",
    "xml-validation": "never",
    "xml-validation.routes": "never",
}
_MISREAD_IN_PATHS = re.compile(r"[,%$~]")
_INCLUDE = re.compile(rb"""<include\s+href=["']([^"']+)""")


@dataclass(frozen=True)
class SumoConfig:
    path: Path
    options: dict[str, str]
    files: dict[str, list[Path]]
    begin_s: float
    end_s: float | None
    step_s: float

    @property
    def network(self) -> Path:
        return self.files["net-file"][0]

    @functools.cached_property
    def fingerprint(self) -> str:
        included = [
            path.parent / os.fsdecode(name)
            for key in ("route-files", "additional-files")
            for path in self.files.get(key, [])
            for name in _included_names(path)
        ]
        readable = {key: list(filter(Path.is_file, paths)) for key, paths in self.files.items()}
        times = [self.begin_s, self.end_s]
        included = list(filter(Path.is_file, included))
        return fingerprint(sumo_version(), self.options, times, readable, included)

    def arguments(self, scratch: Path) -> list[str]:
        """Everything but the seed and the begin time."""
        options = self.options | _FIXED_OPTIONS
        depth = 0
        for key, paths in self.files.items():
            options[key] = ",".join(str(_plain_path(path, scratch)) for path in paths)
            depth = max(depth, *(len(path.resolve().parts) for path in paths))
        # Detectors write beside the file that declares them, and SUMO takes no absolute prefix.
        up_to_root = [os.pardir] * (depth + 8)
        options["output-prefix"] = os.path.join(*up_to_root, *scratch.parts[1:], "")  # noqa: PTH118
        return [word for key, value in options.items() for word in (f"--{key}", value)]


def _included_names(path: Path) -> list[bytes]:
    with open_bytes(path) as file:
        return _INCLUDE.findall(file.read())


def _plain_path(path: Path, scratch: Path) -> Path:
    """SUMO splits paths at commas and decodes %20 and ${...}, so reach such paths by a link."""
    if not _MISREAD_IN_PATHS.search(str(path)):
        return path
    plain_name = not _MISREAD_IN_PATHS.search(path.name)
    link = scratch / f"{fingerprint(str(path))}-{_MISREAD_IN_PATHS.sub('_', path.name)}"
    if not link.exists():
        link.symlink_to(path.parent if plain_name else path, target_is_directory=plain_name)
    return link / path.name if plain_name else link


def load_config(scenario: Scenario) -> SumoConfig:
    """Read the scenario's configuration, and have SUMO check all of it once."""
    assert scenario.traffic
    assert scenario.traffic.config
    config = read_config(scenario.traffic.config)
    if scenario.traffic.scale is not None:
        config.options["scale"] = str(scenario.traffic.scale)
    steps = scenario.slot_s / config.step_s
    if abs(steps - round(steps)) > 1e-6 or steps < 0.5:
        raise InputError(
            f"slot_s ({scenario.slot_s:g}) is no multiple of the step length of {config.path} "
            f"({config.step_s:g} s). Set slot_s to one."
        )
    cached_json("checked", config.fingerprint, lambda: _check(config))
    return config


def _check(config: SumoConfig) -> None:
    """Load every route now. SUMO would otherwise meet a bad one in the middle of an episode."""
    scratch = ScratchFolder()
    changed = {"route-steps": "0", "begin": str(config.begin_s), "end": str(config.begin_s)}
    whole = replace(config, options=config.options | changed)
    try:
        run_tool("sumo", whole.arguments(scratch.path), config.path)
    finally:
        scratch.remove()


def read_config(path: Path) -> SumoConfig:
    if not path.is_file():
        raise InputError(f"{path}: no such SUMO configuration.")
    catalogue = cached_json("sumo-options", sumo_version(), lambda: _option_catalogue(path))
    options: dict[str, str] = {}
    files: dict[str, list[Path]] = {}
    times: dict[str, float] = {}

    def on_element(tag: str, attributes: dict[str, str]) -> None:
        value = attributes.get("value", attributes.get("v", "")).strip()
        if not value:
            return
        if tag not in catalogue:
            nearest = difflib.get_close_matches(tag, catalogue, n=1)
            raise ValueError(
                f"SUMO has no option '{tag}'" + "".join(f"; try '{n}'" for n in nearest)
            )
        name, topic, kind = catalogue[tag]
        if topic in _DROPPED_TOPICS or name.endswith("output"):
            return
        if topic == "time":
            times[name] = parse_time_s(value)
        elif kind != "FILE":
            options[name] = value
        else:
            paths = [_find(path.parent, word) for word in value.split(",") if word.strip()]
            files.setdefault(name, []).extend(paths)

    scan_xml(path, on_element)
    if not files.get("net-file"):
        raise InputError(f"{path}: names no net-file.")
    step_s = round(times.get("step-length", 1), 3)
    if step_s <= 0:
        raise InputError(f"{path}: step-length should be at least 0.001 s.")
    options["step-length"] = str(step_s)
    end_s = times["end"] if times.get("end", -1) >= 0 else None
    return SumoConfig(path, options, files, times.get("begin", 0), end_s, step_s)


def _find(folder: Path, name: str) -> Path:
    name = name.strip()
    for spelling in (name, os.path.expandvars(urllib.parse.unquote(name)).replace("\\", "/")):
        if (path := folder / Path(spelling).expanduser()).exists():
            return path
    raise ValueError(f"no such file: {folder / name}")


def parse_time_s(text: str) -> float:
    """Seconds, or [days:]hours:minutes:seconds."""
    try:
        parts = [float(part) for part in reversed(text.split(":"))]
        return sum(part * unit for part, unit in zip(parts, (1, 60, 3600, 86400), strict=False))
    except ValueError:
        raise ValueError(f"'{text}' is not a time") from None


def _option_catalogue(blamed: Path) -> dict[str, tuple[str, str, str]]:
    """The name, topic and type of each option, under each of its spellings."""
    template = ElementTree.fromstring(run_tool("sumo", ["--save-template", "-"], blamed))
    return {
        spelling: (option.tag, topic.tag, option.attrib["type"])
        for topic in template
        for option in topic
        for spelling in (option.tag, *option.get("synonymes", "").split())
    }
