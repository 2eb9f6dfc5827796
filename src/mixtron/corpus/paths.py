"""This module finds and opens the files of a corpus: a file, a folder, a glob or an archive.

A zip or tar counts as a folder, so `corpus.zip/train/a.txt` is the path of a member.
"""

import hashlib
import io
import logging
import lzma
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import Path
from typing import Any

from mixtron.config.limits import require_memory, require_modest_expansion
from mixtron.errors import InputError

log = logging.getLogger(__name__)

STDIN = "-"
_WILDCARD = re.compile(r"[*?[]")
_NO_CORPUS = re.compile(
    r"\..*|__MACOSX|Thumbs\.db|desktop\.ini|README([._-].*)?"
    r"|(.*\.)?(LICEN[CS]E|COPYING)(-\w+)?(\.(txt|md|rst|html|pdf))?",
    re.IGNORECASE | re.DOTALL,
)
_MOST_NAMED = 10
_ARCHIVE = re.compile(r".+\.(zip|tgz|tar(\.(gz|bz2|xz))?)", re.IGNORECASE | re.DOTALL)
_ZIP_ERRORS = (zipfile.BadZipFile, EOFError, RuntimeError, UnicodeError, lzma.LZMAError, zlib.error)


def corpus_files(argument: str | Path, *, quiet: bool = False) -> list[Path]:
    """List a corpus's files in sorted order. Hidden ones, READMEs and licences are left out.

    A name that exists is never taken for a glob, and what is left out is named unless `quiet`.
    """
    path = Path(argument)
    top = next(each for each in (path, *path.parents) if os.path.lexists(each))
    pattern = path.relative_to(top).parts
    is_glob = any(map(_WILDCARD.search, pattern))
    if argument == STDIN or not (is_glob or is_packed(top) or (top == path and path.is_dir())):
        path = path.absolute() if str(path) == STDIN != argument else path  # ./-
        return [path]  # if there is no such file, reading it says so
    left_out: list[Path] = []
    try:
        files = sorted(set(_matches(top, pattern, left_out, frozenset())))
    except OSError as error:
        raise InputError(f"cannot read: {error.strerror}", error.filename) from error
    if left_out and not quiet:
        names = ", ".join(str(each.relative_to(top)) for each in left_out[:_MOST_NAMED])
        more = f" and {len(left_out) - _MOST_NAMED:,} more" * (len(left_out) > _MOST_NAMED)
        log.warning("%s: left out %s%s", argument, names, more)
    if not files:
        empty = "there is no corpus in this folder or archive"
        raise InputError("no file matches this" if pattern else empty, argument)
    return files


def names_files(argument: Path) -> bool:
    """Tell whether a path exists, or is a glob or a part of a zip that matches something."""
    with suppress(InputError):
        exists = os.path.lexists
        return exists(argument) or exists(on_disk(corpus_files(argument, quiet=True)[0]))
    return False


def on_disk(path: Path) -> Path:
    """Give the archive that holds a member, and any other file as it is."""
    return next(filter(is_packed, path.parents if _ARCHIVE.match(str(path)) else ()), path)


@contextmanager
def open_file(path: Path) -> Iterator[Any]:
    """Open a file or a member of a zip as bytes. A failure to read it becomes an InputError."""
    try:
        if (archive := on_disk(path)) == path:
            # Without its name, so that xopen goes by the content: browsers unpack a .gz silently.
            with path.open("rb") as file, open(file.fileno(), "rb", closefd=False) as stream:
                yield stream
        else:
            opened, folders = _zip(archive)
            if (member := folders.get(path.parent, {}).get(path.name)) is None:
                raise InputError("the archive has no such file", path)
            with opened.open(member) as stream:
                yield stream
    except OSError as error:
        raise InputError(f"cannot read: {error.strerror or error}", path) from error
    except _ZIP_ERRORS as error:
        raise InputError(f"cannot be taken from its zip ({error})", path) from error


def sha256_of(*paths: str | Path) -> bytes:
    """Hash the bytes of some files, or members of archives, one after another."""
    digest = hashlib.sha256()
    for path in paths:
        with open_file(Path(path)) as stream:
            hashlib.file_digest(stream, lambda: digest)
    return digest.digest()


def _matches(
    path: Path, pattern: tuple[str, ...], left_out: list[Path], above: frozenset[Path]
) -> Iterator[Path]:
    """Yield the files at or below whatever matches the pattern from this path on."""
    if (names := _names_in(path)) is None:
        if set(pattern) <= {"**"}:
            yield path
        return
    if path.resolve() in above:  # a link that leads back
        return
    if pattern[:1] == ("**",) and pattern[1:]:
        yield from _matches(path, pattern[1:], left_out, above)
    step, above = pattern[0] if pattern else "*", above | {path.resolve()}
    for name in [step] if step in names else (name for name in names if fnmatchcase(name, step)):
        if name != step and _NO_CORPUS.fullmatch(name):
            left_out += [path / name] * (len(pattern) < 2)
        else:
            yield from _matches(path / name, pattern[step != "**" :], left_out, above)


def _names_in(path: Path) -> list[str] | None:
    """List a folder, a zip or a folder in one. A file gives None."""
    if path.is_dir():
        return sorted(each.name for each in path.iterdir())
    archive = on_disk(path)
    inside = _zip(archive)[1].get(path) if is_packed(archive) else None
    return None if inside is None else sorted(inside)


def is_packed(path: Path) -> bool:
    """Tell whether a path is a file that is named as a zip or tar."""
    return bool(_ARCHIVE.fullmatch(path.name)) and os.path.isfile(path)  # noqa: PTH113 - never raises


Folders = dict[Path, dict[str, zipfile.ZipInfo | None]]  # a subfolder's name gives None


def _zip(archive: Path) -> tuple[zipfile.ZipFile, Folders]:
    return _opened_zip(archive, archive.stat().st_ino, archive.stat().st_ctime_ns)


@lru_cache(1)  # or reading n members would read the directory n times
def _opened_zip(archive: Path, *version: int) -> tuple[zipfile.ZipFile, Folders]:
    kind = "zip" if archive.suffix.lower() == ".zip" else "tar"
    try:
        opened = zipfile.ZipFile(archive) if kind == "zip" else _repacked(archive)
    except InputError:
        raise
    except (*_ZIP_ERRORS, tarfile.TarError, OSError, ValueError) as error:
        raise InputError(f"a damaged {kind} ({error})", archive) from error
    members = [member for member in opened.infolist() if not member.filename.endswith("/")]
    require_modest_expansion(archive.stat().st_size, sum(m.file_size for m in members), archive)
    folders: Folders = {archive: {}}
    for member in members:
        folder = archive
        parts = [part for part in re.split(r"[/\\]", member.filename) if part.strip(".")]
        for depth, name in enumerate(parts, 1):
            folders.setdefault(folder, {})[name] = member if depth == len(parts) else None
            folder /= name
    return opened, folders


def _repacked(archive: Path) -> zipfile.ZipFile:
    """Copy a tar's files into a zip in memory, since a tar can only be read from its start."""
    packed, size = zipfile.ZipFile(io.BytesIO(), "w"), 0
    with tarfile.open(archive) as tar:
        for member in tar:
            size += tarfile.BLOCKSIZE + member.size
            require_modest_expansion(archive.stat().st_size, size, archive)
            require_memory(size, f"reading {archive}", lambda _: "unpack it first")
            if member.isfile() and (stream := tar.extractfile(member)):
                packed.writestr(member.name, stream.read())
    return packed
