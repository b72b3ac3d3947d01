"""Users' own Python, given as an object or named as module:attribute."""

import ast
import functools
import pkgutil
import re
import sys
from pathlib import Path
from typing import Any

from cosim.support.cache import cache_folder, remember
from cosim.support.errors import InputError
from cosim.support.files import file_version, fingerprint


def is_code_name(text: str) -> bool:
    """Return whether a text has the form module:attribute."""
    return bool(re.fullmatch(r"\w[\w.]*:\w[\w.]*", text))


def look_in(folder: Path) -> None:
    """Let modules be imported from this folder too, after those installed."""
    if str(folder) not in sys.path:
        sys.path.append(str(folder))


def load_code(code: object) -> Any:
    """Import the object that a module:attribute text names. Return any other object as it is.

    Modules are looked for in the working directory too, after those installed.
    """
    if not isinstance(code, str):
        return code
    look_in(Path.cwd())
    try:
        return pkgutil.resolve_name(code)
    except (ImportError, AttributeError) as error:
        file = getattr(getattr(error, "obj", None), "__file__", None)  # a namesake may hide it
        hint = " Leave out .py." if ".py:" in code else f" The module is {file}." * bool(file)
        raise InputError(f"{code} cannot be loaded: {error}.{hint}") from None


def code_name(code: object) -> str:
    """Return module:name for a function, a class or an object's class. Text stays as it is."""
    if isinstance(code, str):
        return code
    named = code if hasattr(code, "__qualname__") else type(code)
    return f"{named.__module__}:{named.__qualname__}"


def source_root(code: object) -> Path | None:
    """The folder that this code's module was imported from. None for cosim's, or with no file."""
    module = sys.modules.get(code_name(code).partition(":")[0]) if load_code(code) else None
    if not (module and getattr(module, "__file__", None)) or module.__name__.startswith("cosim."):
        return None
    depth = module.__name__.count(".") + hasattr(module, "__path__")
    return Path(str(module.__file__)).parents[depth]


def source_files(code: object) -> list[Path]:
    """The file of the module that holds this code, and the user's files that it imports."""
    if not (root := source_root(code)):
        return []
    module = sys.modules[code_name(code).partition(":")[0]]
    files = [Path(str(module.__file__))]
    # Beside an installed package lie all the others, which are not the user's.
    own = root / module.__name__.partition(".")[0] if root.name.endswith("-packages") else root
    for file in files:  # which grows
        found = _may_import(file, root, file_version(file))
        files += [x for x in found if x.is_relative_to(own) and x.is_file() and x not in files]
    return files


@functools.cache  # a sweep asks for each of its cells
def _may_import(file: Path, root: Path, _version: object) -> list[Path]:
    """Each file below `root` that importing this one would run, if it is there."""
    stems: list[Path] = []
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            stems += (root.joinpath(*each.name.split(".")) for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = file.parents[node.level - 1] if node.level else root
            base = base.joinpath(*(node.module or "").split("."))
            stems += (base, *(base / each.name for each in node.names))
    modules = [path for stem in stems for path in (stem.with_suffix(".py"), stem / "__init__.py")]
    # A module's packages are imported before it.
    packages = [each for path in (file, *stems) for each in path.parents if root in each.parents]
    return list(dict.fromkeys(modules + [package / "__init__.py" for package in packages]))


def trust(code: str | Path) -> None:
    """Note that this user has asked for this code to run: a name, or a file with this content."""
    remember(cache_folder() / "trusted" / fingerprint(code), b"")


def check_trusted(code: str | Path, holder: Path, allow_code: bool) -> None:
    """Refuse code that `holder` names or holds, unless it was allowed or `trust` has noted it."""
    if not allow_code and not (cache_folder() / "trusted" / fingerprint(code)).exists():
        raise InputError(f"{holder} would run Python code. If you trust it, pass --allow-code.")
