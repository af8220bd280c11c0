"""Memory that is saved in a recording, and checked when it comes back.

Kernels check no index. So each field of a stored record declares its limits, and code that
starts within those must stay within them.
"""

import base64
import hashlib
import math
from functools import cache
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import Field, TypeAdapter

from mspacbot.core.compiled import record_type

Count = Annotated[int, Field(strict=True, ge=0, le=2**53)]
Seconds = Annotated[float, Field(strict=True, ge=-1e12, le=1e12)]


class DamageError(ValueError):
    """Stored values that the code which stored them could not have had."""


class LayoutError(ValueError):
    """Records that were saved with other fields."""


class Limits(NamedTuple):
    least: float
    most: float


ANY = Limits(-math.inf, math.inf)
"""For a number that no index and no loop depends on."""
COUNT = Limits(0, math.inf)
FLAG = Limits(0, 1)


class Grown(NamedTuple):
    """A field's type or shape, where releases up to 0.3.0 stored a smaller one."""

    now: Any
    before: Any


_FIELDS: dict[str, list[tuple[Any, ...]]] = {}


def below(count: int) -> Limits:
    return Limits(0, count - 1)


def stored_record_type(fields: list[tuple[Any, ...]]) -> np.dtype[np.void]:
    """A `record_type` in which each field ends with its `Limits`. A record within has its own.

    Add new fields at the end. Then what an earlier release stored still fills the others.
    """
    if not all(isinstance(field[-1], Limits) for field in fields):
        raise TypeError("Each field of a stored record must end with its limits.")
    now, before = _layouts(fields)
    _FIELDS[_layout_mark(now)] = _FIELDS[_layout_mark(before)] = fields
    return now


def nested(dtype: np.dtype[np.void]) -> Grown:
    """A `stored_record_type` as the type of a field. One of `np.record` forgets its alignment."""
    return Grown._make(
        np.dtype([(name, each[name]) for name in each.names or ()], align=True)
        for each in _layouts(_FIELDS[_layout_mark(dtype)])
    )


def _layouts(fields: list[tuple[Any, ...]]) -> list[np.dtype[np.void]]:
    """Today's, and that from before any field had grown."""
    return [
        record_type([tuple(p[age] if isinstance(p, Grown) else p for p in f[:-1]) for f in fields])
        for age in range(len(Grown._fields))
    ]


def records_to_text(array: Any) -> str:
    return _layout_mark(array.dtype) + base64.b64encode(array.view(np.uint8).tobytes()).decode()


def fill_records(array: Any, text: str) -> tuple[str, ...]:
    """The reverse of `records_to_text`. If it raises, the array is as it was.

    Returns the names of the fields that the text had. What it lacks is left as it was.
    """
    mark, colon, encoded = text.partition(":")
    dtype, data = _first_fields(array.dtype, mark + colon), base64.b64decode(encoded)
    require(len(data) == len(array) * dtype.itemsize, "its size")
    stored = np.frombuffer(data, dtype)
    _require_limits(stored, _FIELDS[_layout_mark(array.dtype)])
    _copy_fields(stored, array)
    return dtype.names or ()


def _copy_fields(stored: Any, array: Any) -> None:
    for name in stored.dtype.names:
        if stored.dtype[name].names:
            _copy_fields(stored[name], array[name])
        else:
            array[name][tuple(map(slice, stored[name].shape))] = stored[name]


def _first_fields(dtype: np.dtype[np.void], mark: str) -> np.dtype[np.void]:
    fields = _FIELDS[_layout_mark(dtype)]
    for count in range(len(fields), 0, -1):
        for shorter in _layouts(fields[:count]):
            if _layout_mark(shorter) == mark:
                return shorter
    raise LayoutError


def _require_limits(array: Any, fields: list[tuple[Any, ...]]) -> None:
    for name, *_, (least, most) in fields[: len(array.dtype)]:
        if array.dtype[name].names:
            _require_limits(array[name], _FIELDS[_layout_mark(array.dtype[name])])
        else:
            require(least <= array[name].min() and array[name].max() <= most, name)


def checked(kind: Any, plain: Any) -> Any:
    """JSON as a dataclass or any other type, within the limits that it is annotated with."""
    return _adapter(kind).validate_python(plain)


def require(holds: object, what: str) -> None:
    if not holds:
        raise DamageError(f"{what} is impossible")


_adapter = cache(TypeAdapter)


@cache
def _layout_mark(fields: np.dtype[np.void]) -> str:
    return hashlib.sha256(str(fields.descr).encode()).hexdigest()[:8] + ":"
