"""This module opens a text file: it decompresses and decodes it, and refuses one past a limit."""

import codecs
import io
import json
import select
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import Any

from mixtron.config import limits
from mixtron.corpus.lines import Lines
from mixtron.corpus.paths import STDIN, open_file
from mixtron.errors import InputError

_BLOCK_BYTES = 2 << 20
# How long a pipe may pause within a block. The first block shows the format, so it is given longer.
_FIRST_PAUSE_SECONDS, _PAUSE_SECONDS = 0.2, 0.005
_COMPRESSED = b"\x1f\x8b", b"BZh", b"\xfd7zXZ\0", b"\x28\xb5\x2f\xfd"  # gzip, bzip2, xz, zstd
# The codec for each byte-order mark, by the name that `json.detect_encoding` gives it.
_MARKED = {"utf-8-sig": "utf-8", "utf-16": "utf-16", "utf-32": "utf-32"}
_BINARY = "binary data, not text (or UTF-16 that needs a byte-order mark or --encoding)"
_CONVERT = "convert it, as by iconv -f latin1 -t utf-8"
_NOT_TEXT = {
    b"\x89mixtron ": "this is a mixtron model or result, where text was expected",
    b"PK\x03\x04": "this is a spreadsheet or a zip archive; export it as text, or name it *.zip",
}


def source_name(path: str | Path) -> str:
    """Give the name by which messages call a file."""
    return "<stdin>" if str(path) == STDIN else str(path)


def read_text(path: str | Path) -> str:
    """Read all of a small file, such as a config or templates."""
    text = ""
    for lines in line_blocks(path):
        text += lines.text()
        if len(text) > limits.MAX_CONFIG_CHARACTERS:
            cause = f"this file has over {limits.MAX_CONFIG_CHARACTERS:,} characters"
            raise InputError(cause, source_name(path))
    return text.removesuffix("\n")


def open_text(
    path: str | Path, encoding: str | None, *, keep_line_ends: bool = True
) -> tuple[str, Iterator[str]]:
    """Give a file's encoding, and its text as `bytes.decode` would, two megabytes or so at a time.

    A file whose encoding no option can name, such as a lexicon, has None, and is UTF-8.
    """
    source, blocks = source_name(path), _byte_blocks(path)
    first = next(blocks, b"")
    for magic, cause in _NOT_TEXT.items():
        if first.startswith(magic):
            raise InputError(cause, source)
    advice = "name the file's encoding, as in --encoding latin-1" if encoding else _CONVERT
    codec = _MARKED.get(json.detect_encoding(first), encoding or "utf-8")
    decoder = io.IncrementalNewlineDecoder(_decoder(codec), translate=not keep_line_ends)

    def decode_blocks() -> Iterator[str]:
        done = 0
        for block in chain([first], blocks, [b""]):
            try:
                text = decoder.decode(block, final=not block)
            except UnicodeError as error:
                raise _undecodable(error, codec, advice, source, done) from error
            if "\0" in text:
                raise InputError(_BINARY, source, done + text.count("\n", 0, text.index("\0")) + 1)
            done += text.count("\n")
            yield text

    return codec, decode_blocks()


def line_blocks(path: str | Path, encoding: str | None = None) -> Iterator[Lines]:
    """Yield a file's lines, two megabytes or so at a time. Only LF, CRLF and CR end a line."""
    yield from split_lines(open_text(path, encoding, keep_line_ends=False)[1], source_name(path))


def split_lines(blocks: Iterator[str], source: str) -> Iterator[Lines]:
    """Cut blocks of text into whole lines, and refuse a line that is too long."""
    done, unfinished = 0, ""
    for block in blocks:
        text = unfinished + block
        if "\ufeff" in text:  # the mark itself, also where marked files were concatenated
            text = text.removeprefix("\ufeff").replace("\n\ufeff", "\n")
        lines, unfinished = Lines.split(text), text[text.rfind("\n") + 1 :]
        _refuse_long_line(text, source, done)
        done += len(lines)
        if lines:
            yield lines
    if unfinished.strip("\x1a"):  # DOS ends a file with Ctrl-Z
        yield Lines.of([unfinished.removesuffix("\x1a")])


def _refuse_long_line(text: str, source: str, done: int) -> None:
    limit, start = limits.MAX_LINE_CHARACTERS, 0
    while len(text) - start > limit:
        if (end := text.rfind("\n", start, start + limit + 1)) < 0:
            line = done + text.count("\n", 0, start) + 1
            raise InputError(f"a line of over {limit:,} characters", source, line)
        start = end + 1


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "a".encode(encoding)  # refuses codecs that are not for text, such as base64
        return codecs.getincrementaldecoder(encoding)()
    except (LookupError, ValueError) as error:
        raise InputError(f"unknown encoding {encoding!r}") from error


def _undecodable(
    error: UnicodeError, encoding: str, advice: str, source: str, done: int
) -> InputError:
    before = ""
    if isinstance(error, UnicodeDecodeError):
        if b"\0" in error.object and encoding == "utf-8":
            return InputError(_BINARY, source)
        before = error.object[: error.start].decode(error.encoding, "replace")
    line = done + before.replace("\r\n", "\n").replace("\r", "\n").count("\n") + 1
    return InputError(f"not valid {encoding.upper()}; {advice}", source, line)


def _byte_blocks(path: str | Path) -> Iterator[bytes]:
    with nullcontext(sys.stdin.buffer) if str(path) == STDIN else open_file(Path(path)) as raw:
        first = _read_available(raw, _FIRST_PAUSE_SECONDS)
        if not first.startswith(_COMPRESSED):
            yield first
            yield from iter(lambda: first and _read_available(raw, _PAUSE_SECONDS), b"")
        elif raw.seekable():
            raw.seek(-len(first), io.SEEK_CUR)
            yield from _unpacked(raw, path)
        else:
            yield from _unpacked(io.BytesIO(first + raw.read()), path)


def _unpacked(packed: Any, path: str | Path) -> Iterator[bytes]:
    """Decompress twice, since a dry run refuses a bomb long before a reader could."""
    from xopen import xopen  # slow to import

    start = packed.tell()
    try:
        with xopen(packed, "rb", threads=0) as stream:
            while stream.read(_BLOCK_BYTES):
                limits.require_modest_expansion(packed.tell(), stream.tell(), source_name(path))
    except InputError:
        raise
    except Exception as error:  # each of xopen's back ends has errors of its own
        raise InputError(f"a damaged compressed file ({error})", source_name(path)) from error
    packed.seek(start)
    with xopen(packed, "rb", threads=0) as stream:
        yield from iter(lambda: stream.read(_BLOCK_BYTES), b"")


def _read_available(stream: Any, pause: float) -> bytes:
    """Read a full block, or from a pipe that has paused, all that has arrived."""
    if stream.seekable():
        return stream.read(_BLOCK_BYTES)
    block = bytearray()
    while len(block) < _BLOCK_BYTES and (more := stream.read1(_BLOCK_BYTES)):
        block += more
        if not select.select([stream], [], [], pause)[0]:
            break
    return bytes(block)
