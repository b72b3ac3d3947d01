"""Set up .venv in this checkout if need be, then run the demo, the tests or the linters.

Usage: python scripts/bootstrap.py demo|test|lint [ARGUMENT ...]
"""

import hashlib
import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PROGRAMS = Path(sysconfig.get_path("scripts", "venv", vars={"base": VENV}))
TASKS = {
    "demo": [["cosim", "demo"]],
    "test": [["pytest", "-n", "auto", "--maxprocesses", "8", "--dist", "worksteal"]],
    "lint": [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]],
}


def call(program: str, *arguments: str) -> None:
    environment = os.environ | {"PATH": f"{PROGRAMS}{os.pathsep}{os.environ.get('PATH', '')}"}
    status = subprocess.call([PROGRAMS / program, *arguments], cwd=ROOT, env=environment)
    if status:
        sys.exit(status)


def install(requirement: str) -> None:
    wanted = (ROOT / "pyproject.toml").read_bytes() + (ROOT / "constraints.txt").read_bytes()
    stamp = VENV / f"installed-{hashlib.sha256(wanted + requirement.encode()).hexdigest()[:12]}"
    if not stamp.exists():
        print(f"Installing into {VENV}. The first time, this takes a few minutes.", flush=True)
        if not (VENV / "pyvenv.cfg").exists():
            venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
        # Most of the installed modules are never imported, so they need no bytecode.
        options = "-q", "--no-compile", "-c", "constraints.txt"
        call("python", "-m", "pip", "install", *options, "-e", requirement)
        stamp.touch()


def main() -> None:
    if sys.hexversion < 0x030E0000:
        sys.exit("sumo-uav-cosim needs Python 3.14 or newer.")
    if len(sys.argv) < 2 or sys.argv[1] not in TASKS:
        sys.exit(__doc__)
    install("." if sys.argv[1] == "demo" else ".[dev]")
    for command in TASKS[sys.argv[1]]:
        call(*command, *sys.argv[2:])


if __name__ == "__main__":
    main()
