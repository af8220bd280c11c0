"""The one way in which hot loops are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile `function` on its first call, and keep the machine code for later runs."""
    return cast(Function, numba.njit(cache=True, nogil=True)(function))


def inner_kernel(function: Function) -> Function:
    """A kernel that allocates nothing.

    It is compiled without reference counts, whose atomic updates on every array passed would
    otherwise cost more than the work itself.
    """
    return cast(Function, numba.njit(cache=True, nogil=True, _nrt=False)(function))
