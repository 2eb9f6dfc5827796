"""The container of every binary file we store: JSON and plain arrays, versioned and checksummed.

    b"\\x89mixtron KIND VERSION\\n"
    zlib(JSON header, b"\\n", the arrays' little-endian bytes in the header's order)
    SHA-256 of all the above

Nothing in it is executable, so a stranger's file is safe to open. Arrays pass through zlib a
piece at a time, since a checkpoint can be most of a job's memory.
"""

import hashlib
import io
import json
import math
import os
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from isal import isal_zlib

from mixtron.errors import InputError
from mixtron.storage import atomic

MAGIC = b"\x89mixtron "
_FIRST_LINE = re.compile(re.escape(MAGIC) + rb"([a-z]{1,20}) (\d{1,6})\n")
_DIGEST_BYTES = 32
_PIECE_BYTES = 1 << 16
_MOST_INFLATION = 1032  # deflate's limit
_PLAIN_DTYPE = re.compile(r"[<|][iufb][1248]")

Arrays = dict[str, np.ndarray]


@dataclass(frozen=True)
class Format:
    """A kind of file, with the newest version of it that this code reads and writes."""

    kind: str
    version: int

    def write(self, path: Path, header: Any, arrays: Mapping[str, np.ndarray]) -> None:
        """Write a JSON header and named arrays, atomically."""
        plain = {
            name: np.ascontiguousarray(array, array.dtype.newbyteorder("<"))
            for name, array in arrays.items()
        }
        shapes = {name: (array.dtype.str, array.shape) for name, array in plain.items()}
        head = json.dumps({"header": header, "arrays": shapes}).encode() + b"\n"
        first_line = MAGIC + f"{self.kind} {self.version}\n".encode()
        digest = hashlib.sha256(first_line)
        with atomic.writing(path) as stream:
            stream.write(first_line)
            for piece in _deflated([memoryview(head), *map(_bytes_of, plain.values())]):
                digest.update(piece)
                stream.write(piece)
            stream.write(digest.digest())

    def matches(self, path: Path) -> bool:
        """Say whether a path is a file that begins as this kind does, in any version."""
        return is_archive(path, f"{self.kind} ")

    def check_target(self, path: Path) -> None:
        """Refuse a path that a user names, unless it is free, empty or a file of this kind."""
        if path.is_dir():
            raise InputError(f"this is a folder; name a file for the {self.kind}", path)
        if path.exists() and not (
            self.matches(path) or (path.is_file() and not path.stat().st_size)
        ):
            cause = f"this is not a mixtron {self.kind}, so it is not replaced; name another file"
            raise InputError(cause, path)
        folder = next(parent for parent in path.absolute().parents if parent.exists())
        if not (folder.is_dir() and os.access(folder, os.W_OK)):
            raise InputError(f"cannot write into {folder}", path)

    @contextmanager
    def reading(self, path: Path) -> Iterator[tuple[Any, Arrays]]:
        """Yield the header and arrays. If the block trips over them, the file is called damaged."""
        body = self._verified_body(path)
        try:
            yield _unpack(body)
        except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError) as error:
            cause = str(error).partition("\n")[0]
            raise InputError(f"this {self.kind} file is damaged ({cause})", path) from error

    def _verified_body(self, path: Path) -> memoryview:
        try:
            with path.open("rb") as stream:
                first_line = stream.readline(64)
                match = _FIRST_LINE.fullmatch(first_line)
                rest = stream.read() if match else b""
        except OSError as error:
            raise InputError(f"cannot read: {error.strerror}", path) from error
        if not match or match[1].decode() != self.kind:
            raise InputError(f"not a mixtron {self.kind} file", path)
        if int(match[2]) > self.version:
            raise InputError(
                f"this {self.kind} file has format {int(match[2])}, newer than the"
                f" {self.version} that this mixtron reads; upgrade mixtron",
                path,
            )
        body, digest = memoryview(rest)[:-_DIGEST_BYTES], hashlib.sha256(first_line)
        digest.update(body)
        if digest.digest() != rest[-_DIGEST_BYTES:]:
            raise InputError(f"this {self.kind} file is damaged or cut off (wrong checksum)", path)
        return body


def prefixed(arrays: Arrays, prefix: str) -> Arrays:
    """Select the arrays that are named PREFIX.NAME, and key them by NAME."""
    parts = ((name.partition("."), array) for name, array in arrays.items())
    return {rest: array for (first, _, rest), array in parts if first == prefix}


def with_prefix(arrays: Arrays, prefix: str) -> Arrays:
    """Name each array PREFIX.NAME, so that `prefixed` can select them again."""
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def is_archive(path: Path, followed_by: str = "") -> bool:
    """Say whether a path is a readable file that begins as ours do."""
    if not (os.access(path, os.R_OK) and path.is_file()):
        return False
    start = MAGIC + followed_by.encode()
    with path.open("rb") as stream:
        return stream.read(len(start)) == start


def _bytes_of(array: np.ndarray) -> memoryview:
    return array.reshape(-1).view(np.uint8).data


def _pieces(whole: memoryview) -> Iterator[memoryview]:
    return (whole[start : start + _PIECE_BYTES] for start in range(0, len(whole), _PIECE_BYTES))


def _deflated(parts: Iterable[memoryview]) -> Iterator[bytes]:
    deflater = isal_zlib.compressobj(level=1)  # five times as fast as zlib, in the same format
    for part in parts:
        yield from map(deflater.compress, _pieces(part))
    yield deflater.flush()


class _Inflating(io.RawIOBase):
    """A stream that decompresses a body a piece at a time."""

    def __init__(self, body: memoryview) -> None:
        self._inflated = filter(None, map(zlib.decompressobj().decompress, _pieces(body)))
        self._pending = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        pending = self._pending or memoryview(next(self._inflated, b""))
        count = min(len(buffer), len(pending))
        buffer[:count], self._pending = pending[:count], pending[count:]
        return count


def _unpack(body: memoryview) -> tuple[Any, Arrays]:
    content, arrays = io.BufferedReader(_Inflating(body)), {}
    try:
        head = json.loads(content.readline())
        for name, (dtype, shape) in head["arrays"].items():
            if not _PLAIN_DTYPE.fullmatch(dtype) or any(type(n) is not int or n < 0 for n in shape):
                raise ValueError(f"array {name!r} is not plain numbers")
            size = math.prod(shape) * np.dtype(dtype).itemsize
            if size > _MOST_INFLATION * len(body):
                raise ValueError(f"array {name!r} is larger than the file can hold")
            arrays[name] = np.empty(shape, dtype)
            if content.readinto(_bytes_of(arrays[name])) != size:
                raise ValueError(f"array {name!r} is cut off")
    except (zlib.error, RecursionError) as error:
        raise ValueError(error) from error
    return head["header"], arrays
