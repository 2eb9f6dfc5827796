"""Compiling kernels with numba, which is imported only when their machine code is not stored.

numba's own results are kept in our cache too, since a kernel that is compiled later takes its
callees from them. They are written under file locks, so that jobs starting together compile once,
and simply read where they cannot be written.
"""

import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.sigutils import normalize_signature
from numba.extending import overload

from mixtron.errors import InputError
from mixtron.jit.cache import cache_folder, kernel_sources, outside_owners
from mixtron.jit.machine_code import MachineCode, code_path
from mixtron.storage.archive import Format
from mixtron.storage.locks import file_lock

_RESULT_FORMAT = Format("numba", 1)

# Kernels never allocate, so they need no reference counting, whose atomic operations on every
# array of a structure would cost as much as decoding a short sentence.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False}


class _Cache(NullCache):
    """A kernel's compiled results, in a file for each signature.

    numba's own files have no checksum, and LLVM crashes the process on damaged machine code.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def _path(self, signature: Any) -> Path:
        processor = cpu_target.target_context.codegen().magic_tuple()
        return code_path(self._function, (signature, processor)).with_suffix(".numba")

    def load_overload(self, signature: Any, context: Any) -> Any:
        if _has_outside_code(signature):
            return None
        # Whatever is missing, damaged or of classes that cannot be imported is compiled again.
        with suppress(Exception), _RESULT_FORMAT.reading(self._path(signature)) as (_, arrays):
            stored_for, parts = pickle.loads(arrays["content"].data)
            if stored_for == signature:  # two classes of one name give the same path
                result = CompileResult._rebuild(context, *parts)
                _, _, (result.library._compiled_object, _) = parts[0]  # dropped after linking
                return result
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if not (_has_outside_code(signature) or result.library.has_dynamic_globals):
            content = np.frombuffer(serialize.dumps((signature, result._reduce())), np.uint8)
            with suppress(InputError):  # a cache that cannot be written
                _RESULT_FORMAT.write(self._path(signature), None, {"content": content})

    def compile_once(self, compile_: Callable[..., Any], signature: Any) -> Any:
        """Wait only for a process that compiles the same kernel for the same types."""
        with global_compiler_lock, file_lock(cache_folder() / "locks" / self._path(signature).stem):
            return compile_(signature)


def _has_outside_code(signature: Any) -> bool:
    arguments, _ = normalize_signature(signature)
    return any(getattr(each, "instance_class", None) in outside_owners for each in arguments)


def dispatcher_of(function: Callable[..., Any], *, inline: bool) -> Any:
    """Make numba's dispatcher of a function."""
    options = {"forceinline": inline, "no_cpython_wrapper": inline, "no_cfunc_wrapper": True}
    dispatcher = numba.njit(**_OPTIONS, **options)(function)
    if not inline and function.__module__ in kernel_sources():
        dispatcher._cache = _Cache(function)
        dispatcher.compile = partial(dispatcher._cache.compile_once, dispatcher.compile)
    return dispatcher


def add_implementation(operation: Any, owner: type, function: Callable[..., Any]) -> None:
    """Have kernels call a function for `operation`, where its first argument is an `owner`."""

    def choose(first: Any, *_: Any) -> Any:
        return function if getattr(first, "instance_class", None) is owner else None

    overload(operation, jit_options=_OPTIONS, strict=False)(choose)


def type_of(value: Any) -> Any:
    """Give the type that something has when a kernel names it."""
    cpu_target.typing_context.refresh()
    return cpu_target.typing_context.resolve_value_type(value)


def compiled(dispatcher: Any, arguments: tuple[Any, ...]) -> tuple[Any, MachineCode | None]:
    """Compile for these arguments' types. Give the function, and its code if that can be stored."""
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
