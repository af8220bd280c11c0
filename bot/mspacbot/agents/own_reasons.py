"""Checking the reasons that a user's agent gives, so that a recording can hold them."""

import reprlib
from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated

import numpy as np
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, ValidationError

from mspacbot.core.arrays import Point
from mspacbot.core.decision import Decision
from mspacbot.core.errors import InputError
from mspacbot.core.joystick import Direction

_Place = Annotated[tuple[float, float], AfterValidator(Point._make)]
_Array = Annotated[np.ndarray, BeforeValidator(lambda rows: np.asarray(rows, np.float64))]


class _Reasons(BaseModel, from_attributes=True, arbitrary_types_allowed=True):
    """The forms in which a recording can hold a decision's reasons."""

    state: str | None = Field(description="text")
    why: str | None = Field(description="text")
    behaviours: tuple[str, ...] = Field(description="a tuple of texts")
    target: _Place | None = Field(description="a place (x, y), such as maze.points[node]")
    path: tuple[_Place, ...] = Field(description="a tuple of places (x, y)")
    values: Mapping[Direction, float] = Field(description="a dict from Direction to a number")
    weights: _Array | None = Field(description="an array of numbers, by step and node")
    weight_shares: Mapping[str, _Array] = Field(description="a dict of arrays like `weights`")
    ghost_paths: Mapping[str, tuple[_Place, ...]] = Field(description="a dict of paths, by name")
    notes: tuple[str, ...] = Field(description="a tuple of texts")


def with_plain_reasons(decision: Decision, agent_name: str) -> Decision:
    """Lists and arrays become tuples. A mistake is told now, not when the recording is opened."""
    try:
        return replace(decision, **dict(_Reasons.model_validate(decision)))
    except ValidationError as error:
        field = str(error.errors()[0]["loc"][0])
        raise InputError(
            f"The `decide` of {agent_name} gave {field}={reprlib.repr(getattr(decision, field))}. "
            f"Give {_Reasons.model_fields[field].description}."
        ) from None
