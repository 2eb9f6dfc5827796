"""Registries of named things, and the plugins that add to them.

A plugin is a user's own Python module. It is imported only when a config or a command names it.
"""

import hashlib
import importlib.util
import sys
import traceback
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple, TypeVar

from mixtron.config.own_modules import is_own, with_own_imports
from mixtron.errors import InputError

T = TypeVar("T")


class Plugin(NamedTuple):
    """A loaded plugin: its module's name, and the SHA-256 of its source and of its helpers'."""

    name: str
    sha256: str


_loaded: dict[Path, Plugin] = {}
_loading: list[Path] = []


class Registry(Mapping[str, T]):
    """A registry holds things by name. An entry "module:attribute" is imported at first use."""

    def __init__(self, kind: str, entries: Mapping[str, T | str]) -> None:
        self.kind, self._entries = kind, dict(entries)
        self._plugins: dict[str, Path] = {}

    def register(self, name: str, entry: T | str) -> None:
        """Add an entry under a name that is still free."""
        if name in self._entries:
            raise InputError(f"the {self.kind} {name!r} exists already; choose another name")
        self._entries[name] = entry
        if _loading:
            self._plugins[name] = _loading[-1]

    def plugins(self, names: Iterable[str]) -> set[Plugin]:
        """Return the plugins that registered any of these names."""
        return {_loaded[self._plugins[name]] for name in names if name in self._plugins}

    def sources(self, names: Iterable[str]) -> list[str]:
        """Return the checksums of those plugins' sources."""
        return sorted(plugin.sha256 for plugin in self.plugins(names))

    def checked(self, name: str) -> str:
        """Return the name if it is registered, as a pydantic validator does."""
        if name not in self._entries:
            raise ValueError(f"should be one of {', '.join(self)}, not {name!r:.60}")
        return name

    def __getitem__(self, name: str) -> T:
        entry: Any = self._entries[name]
        if isinstance(entry, str):
            entry = self._entries[name] = resolve_name(entry)
        return entry

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)


def load_plugin(name: str) -> Plugin:
    """Import a Python file, or an installed module, once."""
    path = plugin_path(name)
    if path not in _loaded:
        module_name = path.stem if name.endswith(".py") else name
        if name.endswith(".py") and (module_name in sys.modules or "." in module_name):
            raise InputError(f"a plugin cannot be the module {module_name!r}; rename it", name)
        if name.endswith(".py"):  # so that it can import the modules beside it, as a script can
            sys.path.append(str(path.parent))
        before = set(sys.modules)
        _loading.append(path)
        try:
            _import(module_name, path, name)
        finally:
            _loading.pop()
        files = (getattr(sys.modules[new], "__file__", None) for new in sys.modules.keys() - before)
        helpers = filter(is_own, map(Path, filter(None, files)))
        _loaded[path] = Plugin(module_name, _checksum(path, helpers))
    return _loaded[path]


def _checksum(path: Path, helpers: Iterable[Path]) -> str:
    """Hash a file with the user's modules that it has imported, or may import later."""
    others = sorted(with_own_imports([path, *helpers]) - {path})
    return hashlib.sha256(b"\0".join(file.read_bytes() for file in [path, *others])).hexdigest()


def plugin_path(name: str) -> Path:
    """Find the source file of a plugin."""
    try:
        spec = None if name.endswith(".py") else importlib.util.find_spec(name)
    except (ImportError, ValueError):
        spec = None
    path = Path(spec.origin if spec and spec.origin else name)
    if not (path.suffix == ".py" and path.is_file()):
        raise InputError("this plugin is neither a .py file nor an installed module", name)
    return path.resolve()


def _import(module_name: str, path: Path, shown: str) -> None:
    spec = importlib.util.spec_from_file_location(module_name, path)
    assert spec and spec.loader
    module = sys.modules[module_name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        del sys.modules[module_name]
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        line = lines[-1] if lines else getattr(error, "lineno", None)
        raise InputError(f"{type(error).__name__}: {error}", shown, line) from error
