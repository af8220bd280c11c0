"""Numba's dispatcher, with our own cache and linking.

This and `linking.py` use numba's private parts, so pyproject.toml allows one release of it.
"""

import gc
import hashlib
import pickle
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from types import FunctionType
from typing import Any

import llvmlite
import numba
import numba.cpython.hashing  # It defines symbols that cached code may need.
import numpy as np
from numba import types
from numba.core import compiler, config, event, serialize, sigutils
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher, cpu_target
from numba.core.runtime import rtsys
from numba.core.typing import make_concrete_template

from mspacbot.core.compile_notice import announcing_compile
from mspacbot.core.jit import cache as disk
from mspacbot.core.jit.fingerprint import fingerprint
from mspacbot.core.jit.linking import KERNEL_MARK, CalleeLibrary, EntryLibrary

Types = tuple[Any, ...]

_SETTINGS = ("BOUNDSCHECK", "OPT", "LOOP_VECTORIZE", "SLP_VECTORIZE", "DEBUGINFO_DEFAULT")
"""The settings of numba that change the machine code."""


class Kernel(CPUDispatcher):  # type: ignore[misc]
    """It is compiled as an entry when Python calls it, and as a callee when a kernel does."""

    def __init__(self, function: Any, options: dict[str, Any]) -> None:
        super().__init__(function, targetoptions={"nopython": True, "nogil": True, **options})
        self._callees: dict[Types, Any] = {}

    def compile(self, signature: Any) -> Any:
        """Numba's hook for a call from Python with new types."""
        arguments = tuple(sigutils.normalize_signature(signature)[0])
        with global_compiler_lock:
            if arguments not in self.overloads:
                self.add_overload(self._entry(arguments))
            return self.overloads[arguments].entry_point

    def get_call_template(self, arguments: Types, keywords: Any) -> Any:
        """Numba's hook for typing a call from a kernel."""
        parameters, arguments = self.fold_argument_types(arguments, keywords)
        arguments = tuple(map(_widened, arguments))
        if arguments not in self._callees:
            self._callees[arguments] = self._callee(arguments)
        template = make_concrete_template(self.__name__, self.__name__, [self._callees[arguments]])
        return template, parameters, arguments, {}

    def get_overload(self, arguments: Types) -> Any:
        """Numba's hook for finding what `_callee` has inserted."""
        return self, tuple(arguments)

    def _entry(self, arguments: Types) -> Any:
        key = self._key("entry", arguments)
        if stored := disk.load(key):
            # numba's own cache would first import all that compiling needs, which takes 0.3 s.
            rtsys.initialize(self.targetctx)
            return compiler.CompileResult._rebuild(self.targetctx, *pickle.loads(stored))
        library = EntryLibrary(self.targetctx.codegen(), self.__name__)
        library.enable_object_caching()
        with _without_garbage_collection():
            result = self._translate(key, arguments, library)
        if not library.has_dynamic_globals:  # Such as a huge array, whose address is compiled in.
            disk.save(key, serialize.dumps(result._replace(type_annotation="")._reduce()))
        return result

    def _callee(self, arguments: Types) -> Any:
        key, codegen = self._key("callee", arguments), self.targetctx.codegen()
        if stored := disk.load(key):
            signature, descriptor, bitcode = pickle.loads(stored)
            library = CalleeLibrary.from_bitcode(codegen, self.__name__, bitcode)
        else:
            library = CalleeLibrary(codegen, self.__name__)
            result = self._translate(key, arguments, library)
            signature, descriptor = result.signature, result.fndesc
            descriptor.typemap = descriptor.calltypes = None
            disk.save(key, serialize.dumps((signature, descriptor, library.bitcode())))
        self.targetctx.insert_user_function(self.get_overload(arguments), descriptor, [library])
        return signature

    def _key(self, role: str, arguments: Types) -> str:
        text = _toolchain() + role + fingerprint(self, arguments)
        return hashlib.sha256(text.encode()).hexdigest()[:32]

    def _translate(self, key: str, arguments: Types, library: Any) -> Any:
        flags = compiler.Flags()
        self.targetdescr.options.parse_as_flags(flags, self.targetoptions)
        flags.no_cfunc_wrapper = True
        flags.no_compile = flags.no_cpython_wrapper = isinstance(library, CalleeLibrary)
        # Code from many processes is linked by name, so the name must tell what it was made from.
        function = _renamed(self.py_func, self.__name__ + KERNEL_MARK + key)
        details = {"dispatcher": self, "args": arguments, "return_type": None}
        with announcing_compile(), event.trigger_event("numba:compile", data=details):
            return compiler.compile_extra(
                self.typingctx, self.targetctx, function, arguments, None, flags, {}, library
            )


class Choice(CPUDispatcher):  # type: ignore[misc]
    """One name for several kernels. The record type of the first argument picks one."""

    def __init__(self, name: str) -> None:
        super().__init__(_renamed(lambda *_: None, name), targetoptions={"nopython": True})
        self.choices: dict[Any, Kernel] = {}

    def __call__(self, record: Any, *arguments: Any) -> Any:
        return self.choices[numba.from_dtype(record.dtype)](record, *arguments)

    def get_call_template(self, arguments: Types, keywords: Any) -> Any:
        return self.choices[arguments[0]].get_call_template(arguments, keywords)

    def get_overload(self, arguments: Types) -> Any:
        return self.choices[arguments[0]].get_overload(arguments)


def _widened(argument: Any) -> Any:
    """Numba would compile a callee again for each constant and each size of integer passed."""
    argument = types.unliteral(argument)
    is_narrow = isinstance(argument, types.Integer) and argument.bitwidth < 64
    return types.int64 if is_narrow else argument


def _renamed(function: Any, name: str) -> Any:
    code = function.__code__.replace(co_qualname=name)
    return FunctionType(
        code, function.__globals__, None, function.__defaults__, function.__closure__
    )


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """Compiling makes millions of objects that live on, and each sweep would visit them all."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@cache
def _toolchain() -> str:
    """All that shapes machine code, other than a kernel's own source."""
    versions = sys.implementation.cache_tag, numba.__version__, llvmlite.__version__, np.__version__
    processor = cpu_target.target_context.codegen().magic_tuple()
    settings = [getattr(config, name) for name in _SETTINGS]
    ours = [(files(__package__) / name).read_bytes() for name in ("dispatch.py", "linking.py")]
    return hashlib.sha256(repr((versions, processor, settings, ours)).encode()).hexdigest()
