"""Compiling kernels with numba, which is imported only when their machine code is not stored.

numba would optimise every step and make its machine code, and then do so again within each of its
callers. Here a step stays unoptimised, until the kernel that Python calls is compiled as a whole.
"""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import cpu_target
from numba.extending import overload

from mixtron.errors import InputError
from mixtron.jit.machine_code import MachineCode, stored_function
from mixtron.storage.locks import file_lock

# Kernels never allocate, so they need no reference counting, whose atomic operations on every
# array of a structure would cost as much as decoding a short sentence.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


class _KernelLibrary(JITCodeLibrary):
    """A kernel's code, which is optimised once. numba's first passes are for reference counts."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        passes = self._codegen._pass_builder()
        passes.getModulePassManager().run(self._final_module, passes)


class _StepLibrary(_KernelLibrary):
    """A step's code, which is only ever linked into its callers'."""

    def _optimize_final_module(self) -> None:
        """Leave that to the kernel."""

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    @property
    def codegen(self) -> Any:
        """Stand in for the engine, which numba tells where a function's environment is."""
        return self

    def set_env(self, name: str, environment: Any) -> None:
        """Ignore it, since only a call from Python reads it."""


class _KernelCompiler(Compiler):
    library_class = _KernelLibrary

    def __init__(self, typing: Any, target: Any, _: Any, *others: Any) -> None:
        super().__init__(typing, target, self.library_class(target.codegen(), "kernel"), *others)
        self.state.library.enable_object_caching()


class _StepCompiler(_KernelCompiler):
    library_class = _StepLibrary


OF_STEPS = _OPTIONS | {"no_cpython_wrapper": True, "pipeline_class": _StepCompiler}


def step_of(function: Callable[..., Any], *, inline: bool) -> Any:
    """Make numba's dispatcher of a function that kernels call."""
    return numba.njit(**OF_STEPS, forceinline=inline)(function)


def add_implementation(operation: Any, owner: type, function: Callable[..., Any]) -> None:
    """Have kernels call a function for `operation`, where its first argument is an `owner`."""

    def choose(first: Any, *_: Any) -> Any:
        return function if getattr(first, "instance_class", None) is owner else None

    overload(operation, jit_options=OF_STEPS, strict=False)(choose)


def type_of(value: Any) -> Any:
    """Give the type that something has when a kernel names it."""
    cpu_target.typing_context.refresh()
    return cpu_target.typing_context.resolve_value_type(value)


def compiled(function: Any, arguments: tuple[Any, ...]) -> tuple[Any, MachineCode | None]:
    """Compile for these arguments' types. Give the function, and its code if that can be stored."""
    dispatcher = numba.njit(**_OPTIONS, pipeline_class=_KernelCompiler)(function)
    signature = tuple(map(dispatcher.typeof_pyval, arguments))
    entry_point = dispatcher.compile(signature)
    result = dispatcher.overloads[signature]
    library, names = result.library, result.fndesc
    if library.has_dynamic_globals or result.environment.consts:  # addresses in this process
        return entry_point, None
    module = library._get_module_for_linking()
    declared = (s.name for s in (*module.functions, *module.global_variables) if s.is_declaration)
    needs = [name for name in declared if not name.startswith("llvm.")]
    code = library._get_compiled_object(), names.llvm_cpython_wrapper_name, names.env_name, needs
    return entry_point, MachineCode(*code)


def compiled_once(function: Any, arguments: tuple[Any, ...], path: Path) -> Any:
    """Compile and store a kernel, unless a process that started at the same time is doing so."""
    with file_lock(path.parent / "locks" / path.stem):
        if ready := stored_function(path, function):
            return ready
        ready, code = compiled(function, arguments)
        if code:
            with suppress(InputError):  # a cache that cannot be written
                code.save(path)
    return ready
