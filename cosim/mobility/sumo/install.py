"""Finds and runs the SUMO that pip installed, ignoring SUMO_HOME."""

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
from cosim.support.processes import GuardedProcess

_LIBRARY_ADVICE = (
    "SUMO needs some system libraries even without a screen. On Debian or Ubuntu:\n"
    "  apt-get install libgl1 libx11-6 libxext6 libxrender1 libatomic1 libexpat1\n"
    "Traces and device fields work without them."
)
# `sumo` cannot load a simulation without running it, but libsumo can.
_LOAD_ONLY = """
import sys
try:
    import libsumo
except ImportError as error:
    print("error while loading shared libraries:", error, file=sys.stderr)
    sys.exit(127)
try:
    libsumo.load(sys.argv[1:])
except (libsumo.TraCIException, libsumo.FatalTraCIError) as error:
    sys.exit(1 if str(error) == "Process Error" else f"Error: {error}")
libsumo.close()
"""


@functools.cache
def _wheel() -> importlib.metadata.Distribution:
    try:
        return importlib.metadata.distribution("eclipse-sumo")
    except importlib.metadata.PackageNotFoundError:
        raise SumoError("SUMO is not installed. Reinstall sumo-uav-cosim with pip.") from None


@functools.cache
def sumo_version() -> str:
    """Return the version of the installed eclipse-sumo package."""
    return _wheel().version


def sumo_home() -> Path:
    """Return the folder of the eclipse-sumo package that holds bin, tools and data."""
    return Path(str(_wheel().locate_file("sumo")))


def binary(name: str) -> str:
    """Return the path of a SUMO program's real executable.

    The one on PATH is a wrapper, and killing a wrapper leaves SUMO running.
    """
    return str(sumo_home() / "bin" / name)


def child_environment() -> dict[str, str]:
    """Return the environment variables for a child, with SUMO's paths set to the package's."""
    projections = str(sumo_home() / "data" / "proj")
    own = {"SUMO_HOME": str(sumo_home()), "PROJ_DATA": projections, "PROJ_LIB": projections}
    return {**os.environ, **own, "DUAROUTER_BINARY": binary("duarouter")}


def import_libsumo() -> Any:
    """Import libsumo quietly. If it fails, raise a SumoError that lists the libraries needed."""
    try:
        with contextlib.redirect_stdout(io.StringIO()):  # it prints a warning about pyarrow
            import libsumo
    except ImportError as error:
        raise SumoError(f"libsumo does not load: {error}\n{_LIBRARY_ADVICE}") from None
    return libsumo


def own_words(log: str) -> str:
    """Extract SUMO's error message from its log, without warnings and the "Quitting" line."""
    if "shared libraries" in log:
        return f"{log.strip()}\n{_LIBRARY_ADVICE}"
    lines = log[max(log.find("Error:"), 0) :].splitlines()
    return "\n".join([line for line in lines if not line.startswith(("Warning", "Quitting"))][:6])


def run_tool(name: str, arguments: list[str], blamed: Path, folder: Path | None = None) -> str:
    """Run a SUMO program or script in `folder`, and return its standard output.

    Exit status 1 raises an InputError that names `blamed`. Other failures raise SumoError.
    """
    is_script = name.endswith(".py")
    program = [sys.executable, str(sumo_home() / "tools" / name)] if is_script else [binary(name)]
    return _run(name, [*program, *arguments], blamed, folder)


def check_loads(arguments: list[str], blamed: Path) -> None:
    """Have SUMO load a simulation, in a process of its own, and take no step."""
    _run("sumo", [sys.executable, "-P", "-c", _LOAD_ONLY, *arguments], blamed, None)


def _run(name: str, command: list[str], blamed: Path, folder: Path | None) -> str:
    process = GuardedProcess(
        command,
        env=child_environment(),
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    )
    try:
        output, log = process.communicate()
    finally:
        process.stop()
    if process.returncode == 1:
        raise InputError(f"{blamed}: {name} refuses it.\n{own_words(log)}")
    if process.returncode:
        raise SumoError(f"{name} failed with status {process.returncode}.\n{own_words(log)}")
    return str(output)
