"""Users' own Python, given as an object or named as module:attribute."""

import pkgutil
import re
import sys
from pathlib import Path
from typing import Any

from cosim.support.cache import cache_folder, remember
from cosim.support.errors import InputError
from cosim.support.files import fingerprint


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
        raise InputError(f"{code} cannot be loaded: {error}.") from None


def code_name(code: object) -> str:
    """Return module:name for a function, a class or an object's class. Text stays as it is."""
    if isinstance(code, str):
        return code
    named = code if hasattr(code, "__qualname__") else type(code)
    return f"{named.__module__}:{named.__qualname__}"


def source_file(code: object) -> Path | None:
    """The file of the module that a function is named from, if it has one."""
    module = sys.modules.get(code_name(code).partition(":")[0]) if load_code(code) else None
    path = getattr(module, "__file__", None)
    return Path(path) if path else None


def trust(code: str | Path) -> None:
    """Note that this user has asked for this code to run: a name, or a file with this content."""
    remember(cache_folder() / "trusted" / fingerprint(code), b"")


def check_trusted(code: str | Path, holder: Path, allow_code: bool) -> None:
    """Refuse code that `holder` names or holds, unless it was allowed or `trust` has noted it."""
    if not allow_code and not (cache_folder() / "trusted" / fingerprint(code)).exists():
        raise InputError(f"{holder} would run Python code. If you trust it, pass --allow-code.")
