"""The one way in which hot loops are compiled."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar, cast

import numba
import numpy as np

from mspacbot.core.jit.dispatch import Choice, Kernel

Function = TypeVar("Function", bound=Callable[..., Any])

int64 = cast(Callable[[Any], int], np.int64)
"""Widens a number to 64 bits, which `int` does not do in a kernel. Arguments are already wide."""


def kernel(function: Function) -> Function:
    """Compile `function` on its first call, and keep the machine code for later runs."""
    return _compile(function, _nrt=True, error_model="python", forceinline=False)


def inner_kernel(function: Function) -> Function:
    """A kernel that allocates nothing.

    It is compiled without reference counts, whose atomic updates on every array passed would
    otherwise cost more than the work itself.
    """
    return _compile(function, _nrt=False, error_model="numpy", forceinline=False)


def inline_kernel(function: Function) -> Function:
    """An inner kernel that is copied into each caller, since passing many arrays is slow."""
    return _compile(function, _nrt=False, error_model="numpy", forceinline=True)


def by_record_type(name: str) -> Any:
    """Make one name that stands for several inner kernels, which `register` adds.

    The record type of the first argument picks the kernel. Inside another kernel the choice is made
    at compile time, so that caller is written once and compiled for each type.
    """
    return Choice(name)


def register(fields: np.dtype[np.void], kernels: Mapping[Any, Any]) -> None:
    """For records with these fields, give each name from `by_record_type` its kernel."""
    record = numba.from_dtype(fields)
    for name, chosen in kernels.items():
        name.choices[record] = chosen


def record_type(fields: list[Any]) -> np.dtype[np.void]:
    """A dtype whose fields are attributes of its items, in Python as in kernels."""
    return np.dtype((np.record, np.dtype(fields, align=True)))


def fields_of(protocol: type) -> list[Any]:
    """A record's fields, from a Protocol whose attributes are `Annotated` with their dtypes."""
    return [(name, *hint.__metadata__) for name, hint in protocol.__annotations__.items()]


def records(fields: np.dtype[np.void], count: int = 1) -> Any:
    """An array of zeroed records. `np.zeros` is several times slower, as it visits each field."""
    return np.frombuffer(bytearray(count * fields.itemsize), fields)


def copy_records(array: Any) -> Any:
    """Copy the records as bytes, which is many times faster than numpy's copy field by field."""
    return np.frombuffer(bytearray(array.tobytes()), array.dtype)


def first(array: Any, field: str) -> Any:
    """A field of the first record. Python is slow to take a single record out of an array."""
    return array[field].item(0)


def _compile(function: Function, **options: Any) -> Function:
    """Pass every option, since numba copies a missing one from the kernel's first caller."""
    return function if numba.config.DISABLE_JIT else cast(Function, Kernel(function, options))
