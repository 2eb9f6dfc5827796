"""Storing a kernel's machine code, and running it again without importing numba.

Importing numba and opening its cache would take longer than most commands' own work. The code
needs only a linker, which is LLVM's, and the C functions that numba calls from it.
"""

import builtins
import ctypes
import hashlib
import os
import sys
from collections.abc import Callable
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from pathlib import Path
from typing import Any, NamedTuple

import llvmlite.binding as llvm
import numpy as np

from mixtron.errors import InputError
from mixtron.jit.cache import cache_folder, numba_folder
from mixtron.storage.archive import Format

_CODE_FORMAT = Format("kernel", 1)


class MachineCode(NamedTuple):
    """A kernel that is compiled for some types of arguments, as an object file."""

    content: bytes
    entry: str  # the symbol of the function that takes Python's objects
    environment: str  # that of a pointer which the entry expects to be set
    needs: list[str]  # the symbols that it leaves to others to define

    def save(self, path: Path) -> None:
        """Write it to the cache."""
        content = np.frombuffer(self.content, np.uint8)
        _CODE_FORMAT.write(path, self[1:], {"content": content})

    def linked(self, function: Callable[..., Any]) -> Callable[..., Any] | None:
        """Make it callable in place of its Python function, unless a symbol is missing."""
        machine = _target().create_target_machine(jit=True)
        engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
        if not all(map(llvm.address_of_symbol, self.needs)):  # LLVM would end the process
            return None
        engine.add_object_file(llvm.ObjectFileRef.from_data(self.content))
        engine.finalize_object()
        functions, module = _extension("_dynfunc"), sys.modules[function.__module__]
        environment = functions.Environment(vars(module))
        pointer = ctypes.c_void_p.from_address(engine.get_global_value_address(self.environment))
        pointer.value = id(environment)
        entry = engine.get_function_address(self.entry)
        return functions.make_function(module, function.__name__, "", entry, environment, engine)


def stored_function(path: Path, function: Callable[..., Any]) -> Callable[..., Any] | None:
    """Link a kernel's code from the cache, unless its file is missing or damaged."""
    try:
        with _CODE_FORMAT.reading(path) as (symbols, arrays):
            code = MachineCode(arrays["content"].tobytes(), *symbols)
    except InputError:
        return None
    return code.linked(function)


def code_path(function: Callable[..., Any], signature: object) -> Path:
    """Name the file of a kernel's code, for these types of arguments and this machine."""
    place = function.__module__, function.__code__.co_firstlineno
    digest = hashlib.sha256(repr((place, signature, _machine())).encode())
    return cache_folder() / f"{function.__name__}-{digest.hexdigest()[:24]}.code"


@cache
def _machine() -> object:
    """Describe the CPU, and the options that numba would compile under."""
    options = [
        pair
        for pair in sorted(os.environ.items())
        if pair[0].startswith("NUMBA_") and pair[0] not in ("NUMBA_CACHE_DIR", "NUMBA_NUM_THREADS")
    ]
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot tell on every system
        features = ""
    return llvm.get_process_triple(), cpu_name(), features, options


@cache
def _extension(name: str) -> Any:
    """Import one of numba's modules in C, without the package around it."""
    *packages, _ = name.split(".")
    if (full_name := f"numba.{name}") in sys.modules:
        return sys.modules[full_name]
    spec = PathFinder.find_spec(full_name, [str(numba_folder().joinpath(*packages))])
    assert spec and spec.loader
    spec.loader.exec_module(module := module_from_spec(spec))
    sys.modules.pop(full_name, None)  # numba may yet import it in the usual way
    return module


@cache
def _target() -> Any:
    """Start LLVM, and tell it the addresses that numba would."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    llvm.add_symbol("_Py_NoneStruct", id(None))
    for name, value in vars(builtins).items():
        if isinstance(value, type) and issubclass(value, BaseException):
            llvm.add_symbol(f"PyExc_{name}", id(value))
    helpers = {"_helperlib": "numba_", "_dynfunc": "numba_", "core.runtime._nrt_python": "NRT_"}
    for module, prefix in helpers.items():
        for name, address in _extension(module).c_helpers.items():
            llvm.add_symbol(prefix + name, address)
    return llvm.Target.from_triple(llvm.get_process_triple())


def cpu_name() -> str:
    """Name the CPU model that kernels are compiled for, such as `znver3`."""
    return str(llvm.get_host_cpu_name())
