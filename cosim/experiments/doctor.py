"""Tries each part of an installation."""

import importlib.metadata
import platform
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from cosim.support.cache import cache_folder, wanted_cache_folder
from cosim.support.errors import CosimError

_SUMO_PACKAGES = ("eclipse-sumo", "sumo-data", "libsumo", "traci", "sumolib")
_OTHER_PACKAGES = ("sumo-uav-cosim", "gymnasium", "numba", "numpy", "polars")


class Finding(NamedTuple):
    """The result of one installation check: its name, whether it passed, and what it found."""

    name: str
    ok: bool
    detail: str


def diagnose() -> Iterator[Finding]:
    """Check the packages, the cache, the engine and SUMO, and yield a finding for each check."""
    checks: dict[str, Callable[[], str]] = {
        "packages": _packages,
        "SUMO packages": _sumo_packages,
        "cache": _cache,
        "engine": lambda: _fly("iot-field"),
        "SUMO through libsumo": lambda: _fly("z-road"),
        "SUMO program": _sumo_program,
    }
    for name, check in checks.items():
        try:
            yield Finding(name, True, check())
        except (CosimError, ImportError, OSError) as error:
            yield Finding(name, False, str(error))


def _packages() -> str:
    versions = (f"{name} {importlib.metadata.version(name)}" for name in _OTHER_PACKAGES)
    return ", ".join([f"Python {platform.python_version()}", *versions])


def _sumo_packages() -> str:
    versions = {name: importlib.metadata.version(name) for name in _SUMO_PACKAGES}
    if len(set(versions.values())) > 1:
        listed = ", ".join(f"{name} {version}" for name, version in versions.items())
        raise CosimError(f"They must share one version: {listed}. Reinstall sumo-uav-cosim.")
    return f"all at {versions['libsumo']}"


def _cache() -> str:
    folder = cache_folder()
    if folder != wanted_cache_folder():
        return "not writable, so kernels compile at every start; point COSIM_CACHE at a folder"
    return str(folder)


def _fly(scenario: str) -> str:
    from cosim.experiments.evaluation.running import run

    results = run(scenario, episodes=1)
    return f"flew {results.scenario.slots} slots of {scenario}"


def _sumo_program() -> str:
    from cosim.mobility.sumo.install import run_tool

    return run_tool("sumo", ["--version"], Path("sumo")).splitlines()[0]
