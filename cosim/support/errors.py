"""The errors that are meant to be read by users."""

import difflib
from collections.abc import Iterable


class CosimError(Exception):
    """An error with a complete message, which the command line prints without a traceback."""


class InputError(CosimError, ValueError):
    """A setting, file or argument is wrong."""


class SumoError(CosimError, RuntimeError):
    """SUMO could not start, died or hung. The next reset starts a new one."""


def suggest(name: str, valid_names: Iterable[str]) -> str:
    """A sentence that offers the nearest valid name, or all of them if none is near."""
    names = sorted(valid_names)
    nearest = difflib.get_close_matches(name.lower(), names, n=1)
    return f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from: {', '.join(names)}."


def check_format_version(where: object, kind: str, found: object, newest: int) -> None:
    """Refuse a file that was stored in a format version which this release cannot read."""
    if found not in range(1, newest + 1):
        raise InputError(
            f"{where}: this release reads {kind} formats up to {newest}, not {found}. "
            "Upgrade sumo-uav-cosim."
        )
