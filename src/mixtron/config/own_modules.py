"""Finding the user's own modules that a Python file can import, without running any of them."""

import ast
import importlib.util
import re
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.machinery import PathFinder
from pathlib import Path

_REFERENCE = re.compile(r"(\w[\w.]*):[\w.]*")  # as a registry's entry or a run's method has it
_IMPORTERS = ("import_module", "__import__")


def with_own_imports(files: Iterable[Path]) -> set[Path]:
    """Gather some files, and those of the user's that they import anywhere, directly or not."""
    found, waiting = set(), list(files)
    while waiting:
        if (file := waiting.pop()) not in found:
            found.add(file)
            waiting += filter(is_own, _imported_by(file))
    return found


def is_own(file: Path) -> bool:
    """Say whether a module's file is the user's, and not Python's, ours or an installed one."""
    tops = Path(sysconfig.get_path("stdlib")), Path(__file__).parents[1]
    is_installed = {"site-packages", "dist-packages"}.intersection(file.parts)
    return not (is_installed or any(map(file.is_relative_to, tops))) and file.is_file()


def files_of_module(name: str, importer: Path = Path()) -> list[Path]:
    """List the files that importing a dotted name can run. A relative one starts at `importer`."""
    if dots := len(name) - len(name.lstrip(".")):
        package = importer.parents[:dots][-1]
        return [package / "__init__.py", *_files_under(name, [str(package)])]
    # Jobs have the working folder on their path, even where the process that plans them has not.
    return [*_files_under(name, [str(Path.cwd())]), *_files_under(name, None)]


def _files_under(name: str, places: list[str] | None) -> Iterator[Path]:
    """Follow a name from some folders, or else from Python's path, as far as it names modules."""
    for part in filter(None, name.split(".")):
        spec = None
        with suppress(ValueError):  # a loaded module that has no spec
            # Asked for a dotted name, importlib would run the packages on the way.
            is_top = places is None
            spec = importlib.util.find_spec(part) if is_top else PathFinder.find_spec(part, places)
        if spec is None:
            return
        if spec.has_location:
            yield Path(str(spec.origin))
        places = list(spec.submodule_search_locations or ())


def _imported_by(file: Path) -> Iterator[Path]:
    try:
        tree = ast.parse(file.read_bytes())
    except (SyntaxError, ValueError):  # it is compiled code, or importing it will say what is wrong
        return
    for node in ast.walk(tree):
        match node:
            case ast.Import(names=aliases):
                for alias in aliases:
                    yield from files_of_module(alias.name)
            case ast.ImportFrom(module=module, names=aliases, level=level):
                start = "." * level + (f"{module}." if module else "")
                for alias in aliases:
                    yield from files_of_module(start + alias.name, file)
            case ast.Call(
                func=ast.Name(id=called) | ast.Attribute(attr=called),
                args=[ast.Constant(value=str(name)), *_],
            ) if called in _IMPORTERS:
                yield from files_of_module(name, file)
            case ast.Constant(value=str(text)) if reference := _REFERENCE.fullmatch(text):
                yield from files_of_module(reference[1])
