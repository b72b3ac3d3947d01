"""The kinds of value that settings have."""

from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    TypeAdapter,
    WrapValidator,
)


def _not_a_switch(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("should be a number")
    return value


def in_order(bounds: tuple[float, ...]) -> tuple[float, ...]:
    """Return the bounds [lowest, highest], or raise `ValueError` if they are reversed."""
    if bounds[0] > bounds[1]:
        raise ValueError("should be [lowest, highest]")
    return bounds


def _has_extent(area: tuple[float, ...]) -> tuple[float, ...]:
    if area[0] >= area[2] or area[1] >= area[3]:
        raise ValueError("should be [x_min, y_min, x_max, y_max], each minimum below its maximum")
    return area


Number = Annotated[float, BeforeValidator(_not_a_switch), Field(ge=-1e12, le=1e12)]
Positive = Annotated[Number, Field(gt=0)]
NotNegative = Annotated[Number, Field(ge=0)]
Decibels = Annotated[float, BeforeValidator(_not_a_switch), Field(ge=-300, le=300)]
Whole = Annotated[int, BeforeValidator(_not_a_switch), Field(ge=0, le=2**53)]
Point = tuple[Number, Number]
Area = Annotated[tuple[Number, Number, Number, Number], AfterValidator(_has_extent)]
ArrivalRate = Annotated[Number, Field(ge=0, le=1e6)]


def one_or_each(kind: Any, depth: int) -> WrapValidator:
    """Make a validator that accepts one value for all UAVs, or a list with one for each.

    A value holds `depth` levels of lists.
    Going by the nesting gives one message for a mistake, where a union gives one for each form.
    """
    one, each = TypeAdapter(kind), TypeAdapter(tuple[kind, ...])

    def validate(value: object, _: object) -> object:
        inner, levels = value, 0
        while isinstance(inner, list | tuple) and inner:
            inner, levels = inner[0], levels + 1
        return (each if levels > depth else one).validate_python(value)

    return WrapValidator(validate)


def _names(value: object) -> object:
    if isinstance(value, list | tuple) and value and all(isinstance(each, str) for each in value):
        return value[0] if len(value) == 1 else tuple(value)
    if not isinstance(value, str):
        raise ValueError("should be a name, or a list of names")
    return value


Names = Annotated[str | tuple[str, ...], BeforeValidator(_names)]


def none_if_empty(value: object) -> object:
    """Return None for an empty list, and leave any other value as it is."""
    return None if isinstance(value, list | tuple) and not value else value


def listed(value: object) -> object:
    """Wrap a single string in a list, and leave any other value as it is."""
    return [value] if isinstance(value, str) else value


class Settings(BaseModel):
    """`cosim.Settings`: a group of typed settings, as a pydantic model.

    An unknown key is refused. A string under a setting describes it.
    """

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True
    )
