"""A scenario together with its files, for a worker that shares no disk with us."""

import posixpath
import re
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import quoteattr

from cosim.mobility.sources import files_read_by
from cosim.mobility.sumo.config import SumoConfig
from cosim.mobility.sumo.preparation import config_as_given
from cosim.scenario import Scenario
from cosim.scenario.loading import Settings, from_stored, map_files, with_code_named
from cosim.support.files import per_file_version

Files = dict[str, bytes]  # by their path below a common folder

_content = per_file_version(Path.read_bytes)  # so that a thousand cells hold one copy


class Bundle(NamedTuple):
    settings: Settings  # with its files named as in `files`
    files: Files


def pack(scenario: Scenario) -> Bundle:
    paths = files_read_by(scenario)
    paths = [path.resolve() for path in paths if path.is_file()]
    root = posixpath.commonpath([_portable(path.parent) for path in paths] or ["/"])

    def below_root(path: Path) -> Path:
        return Path(posixpath.relpath(_portable(path), root) if path.is_file() else path.name)

    files = {below_root(path).as_posix(): _content(path) for path in paths}
    if scenario.is_live and scenario.traffic and scenario.traffic.config:
        config = config_as_given(scenario.traffic)
        files[below_root(config.path).as_posix()] = _relocatable(config)
    return Bundle(map_files(with_code_named(scenario.given), below_root), files)


def _portable(path: Path) -> str:
    """With a Windows drive as a folder, so that any two paths have a root in common."""
    whole = path.resolve()
    return posixpath.join("/", re.sub(r"\W", "", whole.drive), *whole.parts[1:])


def _relocatable(config: SumoConfig) -> bytes:
    """The configuration with no absolute path in it."""
    options = config.options | {"begin": str(config.begin_s), "step-length": str(config.step_s)}
    options |= {"end": str(config.end_s)} if config.end_s is not None else {}
    folder = _portable(config.path.resolve().parent)
    for key, paths in config.files.items():
        options[key] = ",".join(posixpath.relpath(_portable(path), folder) for path in paths)
    lines = (f"<{key} value={quoteattr(value)}/>" for key, value in options.items())
    return "\n".join(["<configuration>", *lines, "</configuration>"]).encode()


def unpack(settings: Settings, files: Files, folder: Path) -> Scenario:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return from_stored(map_files(settings, lambda path: folder / path))
