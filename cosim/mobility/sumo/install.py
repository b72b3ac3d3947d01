"""The SUMO that came with its wheels, whatever SUMO_HOME says."""

import contextlib
import functools
import importlib.metadata
import io
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from cosim.support.errors import InputError, SumoError

_LIBRARY_ADVICE = (
    "SUMO needs some system libraries even without a screen. On Debian or Ubuntu:\n"
    "  apt-get install libgl1 libx11-6 libxext6 libxrender1 libatomic1 libexpat1\n"
    "Traces and device fields work without them."
)


@functools.cache
def _wheel() -> importlib.metadata.Distribution:
    try:
        return importlib.metadata.distribution("eclipse-sumo")
    except importlib.metadata.PackageNotFoundError:
        raise SumoError("SUMO is not installed. Reinstall sumo-uav-cosim with pip.") from None


@functools.cache
def sumo_version() -> str:
    return _wheel().version


def sumo_home() -> Path:
    return Path(str(_wheel().locate_file("sumo")))


def binary(name: str) -> str:
    """The program itself: the one on PATH is a wrapper, and killing that leaves SUMO running."""
    return str(sumo_home() / "bin" / name)


def child_environment() -> dict[str, str]:
    projections = str(sumo_home() / "data" / "proj")
    own = {"SUMO_HOME": str(sumo_home()), "PROJ_DATA": projections, "PROJ_LIB": projections}
    return {**os.environ, **own, "DUAROUTER_BINARY": binary("duarouter")}


def import_libsumo() -> Any:
    try:
        with contextlib.redirect_stdout(io.StringIO()):  # it prints a warning about pyarrow
            import libsumo
    except ImportError as error:
        raise SumoError(f"libsumo does not load: {error}\n{_LIBRARY_ADVICE}") from None
    return libsumo


def own_words(log: str) -> str:
    """What SUMO said about its failure, without its warnings and its farewell."""
    if "shared libraries" in log:
        return f"{log.strip()}\n{_LIBRARY_ADVICE}"
    lines = log[max(log.find("Error:"), 0) :].splitlines()
    return "\n".join([line for line in lines if not line.startswith(("Warning", "Quitting"))][:6])


def run_tool(name: str, arguments: list[str], blamed: Path, folder: Path | None = None) -> str:
    """Run one of SUMO's programs to its end. If it refuses, the fault is in `blamed`."""
    is_script = name.endswith(".py")
    program = [sys.executable, str(sumo_home() / "tools" / name)] if is_script else [binary(name)]
    done = subprocess.run(
        [*program, *arguments],
        env=child_environment(),
        cwd=folder,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode == 1:
        raise InputError(f"{blamed}: {name} refuses it.\n{own_words(done.stderr)}")
    if done.returncode:
        raise SumoError(f"{name} failed with status {done.returncode}.\n{own_words(done.stderr)}")
    return done.stdout
