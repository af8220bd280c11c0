"""A digest of exactly what a kernel is compiled from.

That is its bytecode, the values of the globals that it reads, the types of its arguments, and the
same for every kernel that it calls. Paths, time stamps and line numbers are no part of it.
"""

import dis
import hashlib
from collections.abc import Iterator
from enum import Enum
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba import types
from numba.extending import is_jitted


def fingerprint(kernel: Any, argument_types: tuple[Any, ...]) -> str:
    """Where a `Choice` names several kernels, only those for record types in reach count."""
    arguments = _Description(argument_types)
    digest = hashlib.sha256(arguments.digest)
    records, kernels = set(arguments.records), [kernel, *arguments.kernels]
    seen: set[Any] = set()
    while unseen := [each for each in _chosen(kernels, records) if each not in seen]:
        for each in dict.fromkeys(unseen):
            description = _describe_kernel(each)
            digest.update(description.digest)
            records |= description.records
            kernels += description.kernels
            seen.add(each)
    return digest.hexdigest()


def _chosen(kernels: list[Any], records: set[Any]) -> Iterator[Any]:
    for kernel in kernels:
        if hasattr(kernel, "choices"):
            in_reach = sorted(records & kernel.choices.keys(), key=str)
            yield from (kernel.choices[record] for record in in_reach)
        else:
            yield kernel


@cache
def _describe_kernel(kernel: Any) -> "_Description":
    function = kernel.py_func
    cells = [cell.cell_contents for cell in function.__closure__ or ()]
    return _Description(
        (
            kernel,
            sorted(kernel.targetoptions.items()),
            function.__code__,
            function.__defaults__,
            cells,
            list(_globals_read(function.__code__, function.__globals__)),
        )
    )


def _globals_read(code: CodeType, names: dict[str, Any]) -> Iterator[Any]:
    """`lattice.ROWS` reads that one value, not the whole module."""
    value = None
    for step in dis.get_instructions(code):
        if step.opname == "LOAD_GLOBAL":
            value = names.get(step.argval)  # None for a builtin, which its name describes.
        elif step.opname in ("LOAD_ATTR", "LOAD_METHOD") and isinstance(value, ModuleType | type):
            value = getattr(value, step.argval)
        elif step.opname == "EXTENDED_ARG":
            continue
        else:
            value = None
        if value is not None:
            yield value
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _globals_read(constant, names)


class _Description:
    """A value's digest, and the kernels and record types that it mentions."""

    def __init__(self, value: Any) -> None:
        self.kernels: list[Any] = []
        self.records: set[Any] = set()
        self.digest = hashlib.sha256(self._text(value).encode()).digest()

    def _text(self, value: Any) -> str:
        return f"{type(value).__name__}({self._content(value)})"

    def _content(self, value: Any) -> str:
        match value:
            case Enum():
                return self._text((type(value), value.name))
            case np.ndarray() | np.generic():
                content = hashlib.sha256(value.tobytes()).hexdigest()
                return self._text((value.dtype, value.shape, value.strides, content))
            case None | int() | float() | str() | bytes():
                return repr(value)
            case tuple() | list():
                return ",".join(map(self._text, (*getattr(value, "_fields", ()), *value)))
            case frozenset():
                return ",".join(sorted(map(self._text, value)))
            case np.dtype():
                return self._text(numba.from_dtype(value))
            case types.Type():
                return self._numba_type(value)
            case CodeType():
                code = value.co_code, value.co_consts, value.co_names, value.co_varnames
                return self._text((*code, value.co_argcount))
            case ModuleType():
                return value.__name__
            case type():
                members = [(each.name, each.value) for each in _members(value)]
                fields = getattr(value, "_fields", ()), getattr(value, "_field_defaults", {})
                return f"{value.__module__}.{value.__qualname__}{fields}{members}"
            case _ if is_jitted(value):
                self.kernels.append(value)
                return f"{value.__module__}.{value.__qualname__}"
            case FunctionType():
                return self._text((value.__module__, value.__name__, value.__code__))
            case _ if callable(value):  # Of numpy or the standard library.
                return str(value.__name__)
            case _:  # `...`, a slice or a range.
                return repr(value)

    def _numba_type(self, value: Any) -> str:
        match value:
            case types.Record():
                self.records.add(value)
                return self._text((str(value), [member for _, member in value.members]))
            case types.Array():
                return self._text((str(value), value.dtype))
            case types.BaseTuple():
                return self._text((getattr(value, "instance_class", None), value.types))
            case types.Dispatcher():
                return self._text(value.dispatcher)
            case types.EnumMember():
                return self._text(value.instance_class)
            case _:
                return str(value)


def _members(value: type) -> list[Enum]:
    return list(value) if issubclass(value, Enum) else []
