"""The container of every binary file we store: JSON and plain arrays, versioned and checksummed.

    b"\\x89mixtron KIND VERSION\\n"
    zlib(JSON header, b"\\n", the arrays' little-endian bytes in the header's order)
    SHA-256 of all the above

Nothing in it is executable, so a stranger's file is safe to open.
"""

import hashlib
import json
import math
import re
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from mixtron import atomic
from mixtron.errors import InputError

MAGIC = b"\x89mixtron "
_FIRST_LINE = re.compile(re.escape(MAGIC) + rb"([a-z]{1,20}) (\d{1,6})\n")
_DIGEST_BYTES = 32
_PLAIN_DTYPE = re.compile(r"[<|][iufb][1248]")

Arrays = dict[str, np.ndarray]


@dataclass(frozen=True)
class Format:
    kind: str
    version: int

    def write(self, path: Path, header: Any, arrays: Mapping[str, np.ndarray]) -> None:
        plain = {
            name: np.ascontiguousarray(array, array.dtype.newbyteorder("<"))
            for name, array in arrays.items()
        }
        shapes = {name: (array.dtype.str, array.shape) for name, array in plain.items()}
        head = json.dumps({"header": header, "arrays": shapes}).encode() + b"\n"
        body = zlib.compress(b"".join([head, *(a.tobytes() for a in plain.values())]), level=1)
        content = MAGIC + f"{self.kind} {self.version}\n".encode() + body
        atomic.write(path, content + hashlib.sha256(content).digest())

    @contextmanager
    def reading(self, path: Path) -> Iterator[tuple[Any, Arrays]]:
        """Yield the header and arrays. If the block trips over them, the file is called damaged."""
        body = self._verified_body(path)
        try:
            yield _unpack(body)
        except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError) as error:
            cause = str(error).partition("\n")[0]
            raise InputError(f"this {self.kind} file is damaged ({cause})", path) from error

    def _verified_body(self, path: Path) -> bytes:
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
        body, digest = rest[:-_DIGEST_BYTES], rest[-_DIGEST_BYTES:]
        if hashlib.sha256(first_line + body).digest() != digest:
            raise InputError(f"this {self.kind} file is damaged or cut off (wrong checksum)", path)
        return body


def prefixed(arrays: Arrays, prefix: str) -> Arrays:
    """Those named PREFIX.NAME, by NAME."""
    parts = ((name.partition("."), array) for name, array in arrays.items())
    return {rest: array for (first, _, rest), array in parts if first == prefix}


def is_archive(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        return stream.read(len(MAGIC)) == MAGIC


def _unpack(body: bytes) -> tuple[Any, Arrays]:
    try:
        content = zlib.decompress(body)
        start = content.index(b"\n") + 1
        head = json.loads(content[:start])
    except (zlib.error, RecursionError) as error:
        raise ValueError(error) from error
    arrays = {}
    for name, (dtype, shape) in head["arrays"].items():
        if not _PLAIN_DTYPE.fullmatch(dtype) or any(type(n) is not int or n < 0 for n in shape):
            raise ValueError(f"array {name!r} is not plain numbers")
        array = np.frombuffer(content, dtype, math.prod(shape), start)
        arrays[name] = array.reshape(shape).copy()
        start += array.nbytes
    return head["header"], arrays
