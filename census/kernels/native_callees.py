"""Change how numba compiles a kernel that only other kernels call.

Left alone, it optimises each one together with all that it calls and makes machine code of it, again at every
level of a chain of calls. Only the outermost kernel's machine code ever runs, and it holds a copy of them all.
"""

from types import SimpleNamespace
from typing import Any

from census.libraries import importing

with importing("numba"):
    from numba.core.codegen import JITCodeLibrary
    from numba.core.compiler import Compiler


class _Unfinished(JITCodeLibrary):
    """This code is only ever linked into a caller's."""

    # Without machine code there is no place for the Python objects of a function, and no kernel uses any.
    codegen = SimpleNamespace(set_env=lambda name, environment: None)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class CalleeCompiler(Compiler):
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _Unfinished(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)
