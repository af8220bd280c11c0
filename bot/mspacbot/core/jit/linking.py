"""From numba's LLVM code to machine code, with each piece of work done once.

Numba alone optimises every function together with all that it calls and makes machine code of
that, so a kernel five calls deep is compiled six times. Here only a kernel that Python calls is.
"""

from typing import Any

from llvmlite import binding as llvm
from numba.core.codegen import JITCodeLibrary

_MANGLED = "_Z"
"""How the names of functions compiled from Python begin, unlike those of numba's runtime."""
KERNEL_MARK = "_kernel_"
"""In a compiled kernel's name, before its key."""


class _Library(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        """Only shrink the code, so that it is quick to link. The entry's passes do the rest."""
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes = llvm.create_new_function_pass_manager()
                passes.add_sroa_pass()
                passes.add_instruction_combine_pass()
                passes.add_simplify_cfg_pass()
                passes.add_refprune_pass()
                passes.run(function, self._codegen._pass_builder())

    def _compiled_functions(self) -> list[Any]:
        functions = self.get_defined_functions()
        return [function for function in functions if function.name.startswith(_MANGLED)]


class CalleeLibrary(_Library):
    """A kernel that kernels call, with all that it calls in turn. It stays LLVM code."""

    @classmethod
    def from_bitcode(cls, codegen: Any, name: str, bitcode: bytes) -> "CalleeLibrary":
        library = cls(codegen, name)
        library._final_module = llvm.parse_bitcode(bitcode)
        library._finalized = True
        return library

    def bitcode(self) -> bytes:
        return bytes(self._get_module_for_linking().as_bitcode())

    def _optimize_final_module(self) -> None:
        # Numba numbers its own functions afresh in each process, so two cached callees may use one
        # name for two things.
        for function in self._compiled_functions():
            if KERNEL_MARK not in function.name:
                function.linkage = "internal"

    def _finalize_final_module(self) -> None:
        self._finalized = True


class EntryLibrary(_Library):
    """A kernel that Python calls."""

    def _optimize_final_module(self) -> None:
        # LLVM then drops each function that it has inlined, rather than compiling it too.
        for function in self._compiled_functions():
            if not function.name.startswith("_ZN7cpython"):
                function.linkage = "internal"
        super()._optimize_final_module()
