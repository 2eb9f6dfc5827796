"""Kernels: functions that are compiled once, and from then on loaded as machine code.

Code from outside the package is compiled anew in each process.
"""

from collections.abc import Callable
from functools import cached_property, update_wrapper
from pkgutil import resolve_name
from threading import RLock
from typing import Any, TypeVar, cast

import numpy as np

from mixtron.jit.cache import kernel_sources, outside_owners

F = TypeVar("F", bound=Callable[..., Any])

_SCALARS = (int, float, np.number, np.bool_, type(None))
_preparing = RLock()
_implementations: list[tuple[Any, type, Callable[..., Any]]] = []  # that numba has yet to be told


def _compiler() -> Any:
    """Import numba, and tell it of the implementations so far."""
    from mixtron.jit import compiler

    while _implementations:
        compiler.add_implementation(*_implementations.pop())
    return compiler


class Deferred:
    """A stand-in for something that only kernels call, as "module:name". Compiling imports it."""

    def __init__(self, name: str) -> None:
        self._name = name

    @cached_property
    def _numba_type_(self) -> Any:
        return _compiler().type_of(resolve_name(self._name))


class _Step:
    """A function that kernels can call."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        update_wrapper(cast("Any", self), function)

    @cached_property
    def _dispatcher(self) -> Any:
        return _compiler().step_of(self.function, inline=not callable(self))

    @property
    def _numba_type_(self) -> Any:
        return self._dispatcher._numba_type_


class _View(_Step):
    """A step that numba pastes into its caller, since it finds these attributes on it."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self.py_func, self.targetoptions = function, {"inline": "always"}


class _Kernel(_Step):
    """A function that Python can call too, with positional arguments."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._by_signature: dict[tuple[Any, ...], Callable[..., Any]] = {}

    def __call__(self, *arguments: Any) -> Any:
        return self.code_for(arguments)(*arguments)

    def code_for(self, arguments: tuple[Any, ...]) -> Callable[..., Any]:
        """Return the compiled function for these types of arguments."""
        signature = _signature(arguments)
        if (ready := self._by_signature.get(signature)) is None:
            with _preparing:
                ready = self._by_signature.get(signature) or self._prepared(signature, arguments)
                self._by_signature[signature] = ready
        return ready

    def _prepared(self, signature: tuple[Any, ...], arguments: tuple[Any, ...]) -> Any:
        from mixtron.jit.machine_code import code_path, stored_function

        is_ours = self.function.__module__ in kernel_sources()
        if not (is_ours and outside_owners.isdisjoint(map(type, arguments))):
            return _compiler().compiled(self.function, arguments)[0]
        path = code_path(self.function, signature)
        ready = stored_function(path, self.function)
        return ready or _compiler().compiled_once(self.function, arguments, path)


def _signature(values: tuple[Any, ...]) -> tuple[Any, ...]:
    """Describe values by all that their compiled types depend on."""
    parts: list[Any] = [type(values)]
    for value in values:
        if isinstance(value, np.ndarray):
            flags = value.flags
            parts += value.dtype, value.ndim, flags.c_contiguous, flags.fnc, flags.writeable
        elif isinstance(value, tuple):
            parts.append(_signature(value))
        elif isinstance(value, _SCALARS):
            parts.append(type(value))
        else:
            raise TypeError(f"a kernel takes numbers, arrays and tuples of them, not {value!r:.40}")
    return tuple(parts)


def kernel(function: F) -> F:
    """Compile `function` for calls from Python: serial, without the GIL, cached."""
    return cast("F", _Kernel(function))


def specialised(compiled: Any, *arguments: Any) -> Callable[..., Any]:
    """Return a kernel's code for arguments of exactly these types, which it then never checks.

    Checking a whole structure's types takes longer than decoding a few sentences does.
    """
    return cast("_Kernel", compiled).code_for(arguments)


def python_function(compiled: Any) -> Any:
    """Return a kernel's Python function, to run on objects that cannot be compiled."""
    return compiled.function


def inline_kernel(function: F) -> F:
    """Compile a step of a kernel. It is cached as part of its callers; Python cannot call it."""
    return cast("F", _Step(function))


def view_kernel(function: F) -> F:
    """Compile a step that returns a view, which numba allows only by pasting it into its caller."""
    return cast("F", _View(function))


def implements(operation: Any, owner: type) -> Callable[[F], F]:
    """Make a function what `operation` does when its first argument is an `owner`.

    `operation` is a `singledispatch` function. Kernels then dispatch as they are compiled.
    """

    def register(function: F) -> F:
        if function.__module__ not in kernel_sources():
            outside_owners.add(owner)
        _implementations.append((operation, owner, function))
        operation.register(owner, kernel(function))
        return function

    return register
