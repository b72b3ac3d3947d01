"""Runs a rival's code in a Python environment of its own, which sees this one's packages too."""

import json
import subprocess
import sysconfig
import venv
from pathlib import Path
from typing import Any

from cosim.support.cache import cache_folder

# morl-baselines asks for pygame and for solvers that CAPQL does not use, and that do not build.
_INSTALLS = [
    ["sbx-rl==0.28.0", "imageio", "pymoo", "seaborn", "setuptools", "wandb"],
    ["--no-deps", "morl-baselines==1.3.0"],
]


def in_rivals_environment(module: str, *arguments: object) -> Any:
    """Run a module of `benchmarks`, and return the JSON of its last line of output."""
    folder = cache_folder() / "rivals"
    python = Path(sysconfig.get_path("scripts", "venv", vars={"base": folder}), "python")
    if not (folder / "ready").exists():
        venv.create(folder, with_pip=True)
        packages = Path(sysconfig.get_path("purelib", "venv", vars={"base": folder}))
        link = f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})"
        (packages / "outer.pth").write_text(link, encoding="utf-8")
        for packages_asked in _INSTALLS:
            subprocess.run([python, "-m", "pip", "install", "-q", *packages_asked], check=True)
        (folder / "ready").touch()
    command = [str(python), "-m", f"benchmarks.{module}", *map(str, arguments)]
    output = subprocess.check_output(command, cwd=Path(__file__).parents[1], text=True)
    return json.loads(output.splitlines()[-1])
