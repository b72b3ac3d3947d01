"""A user's SUMO configuration, as arguments that are safe to run and write nothing beside it."""

import difflib
import functools
import os
import re
import shutil
import tempfile
import urllib.parse
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from cosim.formats.xml_files import parse_time_s, root_element, scan_xml
from cosim.mobility.sumo.input_files import read_departures, skim, with_includes, without_outputs
from cosim.mobility.sumo.install import run_tool, sumo_version
from cosim.support.cache import cached_json
from cosim.support.errors import InputError
from cosim.support.files import fingerprint
from cosim.support.scratch import ScratchFolder

# Outputs cost time and would land in the user's folder. cosim sets ports, GUI and seeds itself.
_DROPPED_TOPICS = {"configuration", "output", "report", "traci_server", "gui_only", "random_number"}
_FIXED_OPTIONS = {
    "no-step-log": "true",
    "no-warnings": "true",
    "duration-log.disable": "true",
    "xml-validation": "never",
    "xml-validation.routes": "never",
}
_OF_OTHER_BUILDS = {"osg-view": ("osg-view", "gui_only", "BOOL")}
_OUTPUT_OPTIONS = ("device.ssm.file", "device.toc.file")
_XML_INPUTS = ("route-files", "additional-files")
_MISREAD_IN_PATHS = re.compile(r"[,%$]")


@dataclass(frozen=True)
class SumoConfig:
    """A parsed SUMO configuration: options, input files by option name, and times in seconds."""

    path: Path
    options: dict[str, str]
    files: dict[str, list[Path]]
    begin_s: float
    end_s: float | None
    step_s: float

    @property
    def network(self) -> Path:
        """The path of the road network: the first `net-file`."""
        return self.files["net-file"][0]

    def has_demand(self) -> bool:
        """Whether it loads a saved state, or its files define vehicles, trips, flows or persons."""
        return "load-state" in self.files or any(
            skim(path).has_demand for path in self.xml_inputs() + self.named_files()
        )

    def xml_inputs(self) -> list[Path]:
        """The route and additional files, and all that these include."""
        return with_includes([path for key in _XML_INPUTS for path in self.files.get(key, [])])

    def named_files(self) -> list[Path]:
        """The files that speed signs, rerouters and calibrators read."""
        named = (each for path in self.xml_inputs() for each in skim(path).named_files)
        return list(filter(Path.is_file, named))

    def can_begin_at(self, time_s: float) -> bool:
        """Whether starting SUMO at this time gives the same later departures as a full run."""
        if time_s <= self.begin_s:
            return True
        is_over = self.end_s is not None and time_s >= self.end_s
        is_scaled = float(self.options.get("scale", 1)) != 1
        return not is_over and not any(
            each.depend_on_begin or (is_scaled and each.are_counted)
            for each in map(read_departures, self.xml_inputs())
        )

    def polygon_files(self) -> list[Path]:
        """Return the route, additional and included files that contain polygons."""
        return [path for path in self.xml_inputs() if skim(path).has_polygons]

    def input_files(self) -> list[Path]:
        """Return the files that the options name, and all that these name. A file may repeat."""
        named = [path for paths in self.files.values() for path in paths if path.is_file()]
        return named + self.xml_inputs() + self.named_files()

    @functools.cached_property
    def fingerprint(self) -> str:
        """A cache key from the SUMO version, the options, the times and the files' contents."""
        root_element(self.network)  # refuses entities, which SUMO would expand
        times = [float(time_s or 0) for time_s in (self.begin_s, self.end_s, self.step_s)]
        return fingerprint(
            sumo_version(), self.options, times, list(self.files), self.input_files()
        )

    def scratch_folder(self) -> ScratchFolder:
        """Make a temporary folder for SUMO's outputs, on the drive of the additional files.

        Outputs are redirected by a relative path, which cannot reach another drive.
        """
        drives = {path.resolve().anchor for path in self.files.get("additional-files", [])}
        drives.discard(Path(tempfile.gettempdir()).anchor)
        return ScratchFolder(drives.pop() if drives else None)

    def arguments(self, scratch: Path) -> list[str]:
        """Return SUMO's arguments, except seed and begin time. Any output goes to `scratch`."""
        options = self.options | _FIXED_OPTIONS | {"step-length": str(self.step_s)}
        if self.end_s is not None:  # it ends flows that have no end time, but not the run
            options["end"] = str(self.end_s)
        if not self._has_sorted_routes():
            options["route-steps"] = "0"
        depth = 0
        for key, paths in self.files.items():
            if not paths:
                continue
            paths = list(map(without_outputs, paths)) if key in _XML_INPUTS else paths
            options[key] = ",".join(str(plain_path(path, scratch)) for path in paths)
            depth = max(depth, *(len(path.resolve().parts) for path in paths))
        # Any other output would go beside its file, and SUMO takes no absolute prefix.
        up_to_root = [os.pardir] * (depth + 8)
        options["output-prefix"] = os.path.join(*up_to_root, *scratch.parts[1:], "")  # noqa: PTH118
        return [word for key, value in options.items() for word in (f"--{key}", value)]

    def _has_sorted_routes(self) -> bool:
        """Whether departures are in time order. A file with includes counts as unsorted."""
        return all(
            read_departures(path).are_sorted and not skim(path).includes
            for path in self.files.get("route-files", [])
        )


def plain_path(path: Path, scratch: Path) -> Path:
    """Return a path that SUMO reads correctly, using a link or copy in `scratch` if needed.

    SUMO splits paths at commas, and decodes %20 and ${...}.
    """
    if not _MISREAD_IN_PATHS.search(str(path)):
        return path
    plain_name = not _MISREAD_IN_PATHS.search(path.name)
    link = scratch / f"{fingerprint(str(path))}-{_MISREAD_IN_PATHS.sub('_', path.name)}"
    if not link.exists():
        try:
            link.symlink_to(path.parent if plain_name else path, target_is_directory=plain_name)
        except OSError:  # Windows grants links to few users
            copy = link / path.name if plain_name else link
            copy.parent.mkdir(exist_ok=True)
            shutil.copyfile(path, copy)
    return link / path.name if plain_name else link


def read_config(path: Path) -> SumoConfig:
    """Parse a .sumocfg file, dropping the options for output, the GUI, TraCI and seeds."""
    if not path.is_file():
        raise InputError(f"{path}: no such SUMO configuration.")
    catalogue = cached_json("sumo-options", sumo_version(), lambda: _option_catalogue(path))
    catalogue = _OF_OTHER_BUILDS | catalogue
    options: dict[str, str] = {}
    files: dict[str, list[Path]] = {}
    times: dict[str, float] = {}

    def on_element(tag: str, attributes: dict[str, str]) -> None:
        value = attributes.get("value", attributes.get("v", "")).strip()
        is_option = tag in catalogue and catalogue[tag][1] not in _DROPPED_TOPICS
        if is_option and not attributes.keys() & {"value", "v"}:
            raise ValueError(f'write this option as <{tag} value="..."/>')
        if not value:
            return
        if tag not in catalogue:
            nearest = difflib.get_close_matches(tag, catalogue, n=1)
            hint = f"; try '{nearest[0]}'" if nearest else ""
            raise ValueError(f"SUMO has no option '{tag}'{hint}")
        name, topic, kind = catalogue[tag]
        if topic in _DROPPED_TOPICS or name.endswith("output"):
            return
        if name in _OUTPUT_OPTIONS:
            options[name] = "NUL"  # without a name, each vehicle would write a file of its own
        elif topic == "time":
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
    for state in files.get("load-state", []):  # SUMO takes its clock from there
        offset_s = parse_time_s(options.get("load-state.offset", "0"))
        times["begin"] = parse_time_s(root_element(state)[1].get("time", "0")) - offset_s
    end_s = times["end"] if times.get("end", -1) >= 0 else None
    return SumoConfig(path, options, files, times.get("begin", 0), end_s, step_s)


def _find(folder: Path, name: str) -> Path:
    name = name.strip()
    for spelling in (name, os.path.expandvars(urllib.parse.unquote(name)).replace("\\", "/")):
        if (path := folder / Path(spelling).expanduser()).exists():
            return path
    raise ValueError(f"no such file: {folder / name}")


def _option_catalogue(blamed: Path) -> dict[str, tuple[str, str, str]]:
    """The name, topic and type of each option, under each of its spellings."""
    template = ElementTree.fromstring(run_tool("sumo", ["--save-template", "-"], blamed))
    return {
        spelling: (option.tag, topic.tag, option.attrib["type"])
        for topic in template
        for option in topic
        for spelling in (option.tag, *option.get("synonymes", "").split())
    }
