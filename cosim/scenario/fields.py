"""The kinds of value that settings have."""

from typing import Annotated

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
)


def _not_a_switch(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("should be a number")
    return value


def in_order(bounds: tuple[float, ...]) -> tuple[float, ...]:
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


class Section(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True
    )
