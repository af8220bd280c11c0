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
"""The limits of a number that no index and no loop depends on."""
COUNT = Limits(0, math.inf)
FLAG = Limits(0, 1)


_FIELDS: dict[str, list[tuple[Any, ...]]] = {}


def below(count: int) -> Limits:
    return Limits(0, count - 1)


def stored_record_type(fields: list[tuple[Any, ...]]) -> np.dtype[np.void]:
    """A `record_type` in which each field ends with its `Limits`. A record within has its own."""
    if not all(isinstance(field[-1], Limits) for field in fields):
        raise TypeError("Each field of a stored record must end with its limits.")
    dtype = record_type([field[:-1] for field in fields])
    _FIELDS[_layout_mark(dtype)] = fields
    return dtype


def nested(dtype: np.dtype[np.void]) -> np.dtype[np.void]:
    """A `stored_record_type` as the type of a field, where `np.record` would lose its alignment."""
    return np.dtype([(name, dtype[name]) for name in dtype.names or ()], align=True)


def records_to_text(array: Any) -> str:
    return _layout_mark(array.dtype) + base64.b64encode(array.view(np.uint8).tobytes()).decode()


def fill_records(array: Any, text: str) -> None:
    """The reverse of `records_to_text`. If it raises, the array is as it was."""
    if not text.startswith(mark := _layout_mark(array.dtype)):
        raise LayoutError
    data = base64.b64decode(text.removeprefix(mark))
    require(len(data) == array.nbytes, "its size")
    _require_limits(stored := np.frombuffer(data, array.dtype))
    array[:] = stored


def _require_limits(array: Any) -> None:
    for name, *_, (least, most) in _FIELDS[_layout_mark(array.dtype)]:
        if array.dtype[name].names:
            _require_limits(array[name])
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
