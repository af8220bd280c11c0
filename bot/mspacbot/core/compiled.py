"""The one way in which hot loops are compiled."""

import base64
import hashlib
import sys
from collections.abc import Callable, Mapping
from functools import cache
from inspect import isfunction
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.extending import is_jitted, overload

Function = TypeVar("Function", bound=Callable[..., Any])

wide = cast(Callable[[Any], int], np.int64)
"""In a kernel `int` keeps a number's size, and each size passed to a callee compiles it again."""


def kernel(function: Function) -> Function:
    """Compile `function` on its first call, and keep the machine code for later runs."""
    return _compile(function)


def inner_kernel(function: Function) -> Function:
    """A kernel that allocates nothing.

    It is compiled without reference counts, whose atomic updates on every array passed would
    otherwise cost more than the work itself.
    """
    return _compile(function, _nrt=False, error_model="numpy")


def inline_kernel(function: Function) -> Function:
    """An inner kernel that is copied into each caller: passing many arrays is slow."""
    return _compile(function, _nrt=False, error_model="numpy", forceinline=True)


def by_record_type(kernels: Mapping[np.dtype[np.void], Function]) -> Function:
    """One name for several inner kernels. The type of the first argument picks one.

    In a kernel that is settled as it compiles, so a kernel that calls this is written once and
    compiled for each type.
    """

    def pick(record: Any, *arguments: Any) -> Any:
        return kernels[record.dtype](record, *arguments)

    def pick_by_type(record: Any, *arguments: Any) -> Any:
        [chosen] = [each for fields, each in kernels.items() if numba.from_dtype(fields) == record]

        def call(record: Any, *arguments: Any) -> Any:
            return chosen(record, *arguments)

        # Cached machine code is linked by name, so two choices must not share one.
        call.__qualname__ = f"pick_{chosen.__name__}"
        return call

    cast(Any, overload)(pick, jit_options={"_nrt": False, "forceinline": True})(pick_by_type)
    pick.kernels = tuple(kernels.values())  # type: ignore[attr-defined]
    return cast(Function, pick)


def record_type(fields: list[Any]) -> np.dtype[np.void]:
    """A dtype whose fields are attributes of its items, in Python as in kernels."""
    return np.dtype((np.record, np.dtype(fields, align=True)))


def records(fields: np.dtype[np.void], count: int = 1) -> Any:
    return np.zeros(count, dtype=fields)


def copy_records(array: Any) -> Any:
    """As bytes, which is many times faster than numpy's copy field by field."""
    return array.view(np.uint8).copy().view(array.dtype)


def records_to_text(array: Any) -> str:
    return _layout_mark(array.dtype) + base64.b64encode(array.view(np.uint8).tobytes()).decode()


def fits(array: Any, text: str) -> bool:
    """Whether the text was made from records with the same fields."""
    return text.startswith(_layout_mark(array.dtype))


def fill_records(array: Any, text: str) -> None:
    """The reverse of `records_to_text`."""
    if not fits(array, text):
        raise ValueError("the records were saved with other fields")
    array.view(np.uint8)[:] = np.frombuffer(
        base64.b64decode(text.partition(":")[2]), dtype=np.uint8
    )


@cache
def _layout_mark(fields: np.dtype[np.void]) -> str:
    return hashlib.sha256(str(fields.descr).encode()).hexdigest()[:8] + ":"


def _compile(function: Function, **options: Any) -> Function:
    compiled = numba.njit(nogil=True, **options)(function)
    compiled._cache = _Cache(function)
    return cast(Function, compiled)


class _Cache(FunctionCache):  # type: ignore[misc]
    """Numba's own cache misses a change to a kernel that is called from another file."""

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        return super()._index_key(signature, codegen), _source_hash(self._py_func.__module__)


@cache
def _source_hash(module_name: str) -> str:
    """Of a module, of every module whose kernels it imports, and of the editions' tables."""
    module = sys.modules[module_name]
    digest = hashlib.sha256(_editions_hash() + Path(str(module.__file__)).read_bytes())
    values = [each for value in vars(module).values() for each in _choices_of(value)]
    imported = {value.py_func.__module__ for value in values if is_jitted(value)}
    for name in sorted(imported - {module_name}):
        digest.update(_source_hash(name).encode())
    return digest.hexdigest()


@cache
def _editions_hash() -> bytes:
    """Constants are compiled in, and their modules may hold no kernel."""
    files = sorted((Path(__file__).parents[1] / "editions").rglob("*.py"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).digest()


def _choices_of(value: Any) -> tuple[Any, ...]:
    return vars(value).get("kernels", ()) if isfunction(value) else (value,)
