"""Turns pydantic's findings into lines that say where an error is, why, and how to fix it."""

import difflib
import functools
import reprlib
import typing
from collections.abc import Mapping

from pydantic import BaseModel, ValidationError
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails

from cosim.support.errors import InputError, suggest

_MOST_LINES = 5


def explain(
    error: ValidationError, model: type[BaseModel], origins: Mapping[str, str], section: str = ""
) -> InputError:
    """Turn a pydantic error into an `InputError` with one line for each wrong setting.

    `origins` tells where each dotted key was set; its key "" names the whole.
    `section` is the part of `model` in which the error was found.
    """
    lines: dict[str, str] = {}
    for finding in error.errors():
        key = ".".join(
            part for part in (section, *finding["loc"]) if part and isinstance(part, str)
        )
        origin = origins.get(key, origins.get(""))
        lines.setdefault(key, ": ".join(filter(None, [origin, _cause(finding, key, model)])))
    return InputError("\n".join(list(lines.values())[:_MOST_LINES]))


def _cause(finding: ErrorDetails, key: str, model: type[BaseModel]) -> str:
    if finding["type"] == "extra_forbidden":
        return f"unknown setting '{key}'. {_nearest_key(key, list(dict(dotted_fields(model))))}"
    problem = finding["msg"].removeprefix("Value error, ").removeprefix("Input ")
    value = finding["input"]
    if not key or (finding["type"] == "value_error" and isinstance(value, dict)):
        return f"{key} {problem}.".lstrip()
    if finding["type"] in ("missing", "too_long", "too_short"):
        problem = f"has too {'many' if finding['type'] == 'too_long' else 'few'} values"
    elif finding["type"] == "tuple_type":
        problem = "should be a list in [brackets]"
    elif finding["type"] == "model_type":
        problem = "should hold settings of its own"
    elif isinstance(value, str) and "," in value and finding["type"].endswith("_parsing"):
        problem = "should be a number, with a decimal point and no comma"
    return f"{key} {problem} (got {reprlib.repr(value)})."


@functools.lru_cache
def dotted_fields(model: type[BaseModel], prefix: str = "") -> list[tuple[str, FieldInfo]]:
    """Every setting and section of a model, with its dotted key."""
    fields = []
    for name, field in model.model_fields.items():
        fields.append((prefix + name, field))
        for option in (field.annotation, *typing.get_args(field.annotation)):
            if isinstance(option, type) and issubclass(option, BaseModel):
                fields += dotted_fields(option, f"{prefix}{name}.")
    return fields


def _nearest_key(key: str, valid_keys: list[str]) -> str:
    section, _, name = key.lower().rpartition(".")

    def likeness(valid_key: str) -> float:
        valid_section, _, valid_name = valid_key.rpartition(".")
        in_place = 0.1 * (valid_section == section)
        return difflib.SequenceMatcher(None, name, valid_name).ratio() + in_place

    nearest = max(valid_keys, key=likeness)
    if likeness(nearest) >= 0.7:
        return f"Did you mean '{nearest}'?"
    return suggest(key, [valid for valid in valid_keys if valid.rpartition(".")[0] == section])
