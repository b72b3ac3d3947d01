"""A scenario together with its files, for a worker that shares no disk with us."""

import pickletools
import posixpath
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from xml.sax.saxutils import quoteattr

from cosim.experiments.training.run_folder import BEST_CHECKPOINT, OWN_POLICY
from cosim.mobility.sources import files_read_by
from cosim.mobility.sumo.config import SumoConfig
from cosim.mobility.sumo.preparation import config_as_given
from cosim.scenario import Scenario
from cosim.scenario.loading import from_stored
from cosim.scenario.nesting import SettingsDict, map_files, with_code_named
from cosim.support.code import source_files, source_root
from cosim.support.files import per_file_version

Files = dict[str, bytes]  # by their path below a common folder
RUN_FILES = (BEST_CHECKPOINT, OWN_POLICY, "metrics.csv", "settings.json")
_OURS = ("cosim", "cosim_agents", "sumo_scenarios")

_content = per_file_version(Path.read_bytes)  # so that a thousand cells hold one copy


def pack(scenario: Scenario) -> tuple[SettingsDict, Files]:
    """A scenario's settings and its files under relative paths, to send to another machine."""
    paths = [path.resolve() for path in files_read_by(scenario) if path.is_file()]
    root = posixpath.commonpath([_portable(path.parent) for path in paths] or ["/"])

    def below_root(path: Path) -> Path:
        return Path(posixpath.relpath(_portable(path), root) if path.exists() else path.name)

    files = {below_root(path).as_posix(): _content(path) for path in paths}
    if scenario.is_live and scenario.traffic and scenario.traffic.config:
        config = config_as_given(scenario.traffic)
        files[below_root(config.path).as_posix()] = _relocatable(config)
    # Were the physics left open, a policy of format version 1 would change it for its own cell.
    settings = {"physics": scenario.physics, **with_code_named(scenario.given)}
    return map_files(settings, below_root), files


def pack_policy(path: Path) -> Files:
    """The files that flying this run folder or checkpoint needs, below the folder "policy"."""
    if path.is_file():
        return {f"policy/{BEST_CHECKPOINT}": _content(path)}
    files = filter(Path.is_file, (path / name for name in RUN_FILES))
    return {f"policy/{file.name}": _content(file) for file in files}


def pack_modules(codes: Iterable[object], folders: list[Path]) -> Files:
    """The source files of the code that comes from these folders, below the folder "code"."""
    return {
        f"code/{path.relative_to(root).as_posix()}": _content(path)
        for code in codes
        if (root := source_root(code)) and root in folders
        for path in source_files(code)
        if path.relative_to(root).parts[0] not in _OURS
    }


def pickled_modules(run_folder: Path) -> list[str]:
    """The modules that a run folder's pickled policy names, once it has been loaded."""
    if not (file := run_folder / OWN_POLICY).is_file():
        return []
    texts = {value for _, value, _ in pickletools.genops(_content(file)) if isinstance(value, str)}
    return sorted(texts & sys.modules.keys())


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


def write_files(files: Files, folder: Path) -> None:
    """Write each file under its path below `folder`."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def unpack(settings: SettingsDict, files: Files, folder: Path) -> Scenario:
    """The inverse of `pack`, with the files written below `folder`."""
    write_files(files, folder)
    return from_stored(map_files(settings, lambda path: folder / path))
