"""Lines of text are kept as one array of UTF-8, and become Python strings only on demand."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self, overload

import numpy as np

from mixtron.jit.kernels import inline_kernel, kernel

NEWLINE = ord("\n")
_WORD = 8  # bytes; so many follow the last line, since kernels read and write by the word
_FIRST_STEP = 20  # lines
_SPACE, _COMMENT = b" #"


@dataclass(frozen=True, eq=False)
class Lines(Sequence[str]):
    """Line i is utf8[starts[i] : starts[i + 1]], less its last byte, which is a newline."""

    utf8: np.ndarray
    starts: np.ndarray

    @classmethod
    def split(cls, text: str, errors: str = "surrogatepass") -> Self:
        """Take the lines of a text that end in a newline."""
        utf8 = np.frombuffer(b"\n%b%b" % (text.encode("utf-8", errors), bytes(_WORD)), np.uint8)
        return cls(utf8[1:], (utf8 == NEWLINE).nonzero()[0])  # each follows a newline

    @classmethod
    def of(cls, strings: Sequence[str], errors: str = "surrogatepass") -> Self:
        """Make a line of each string, even of one that holds a newline."""
        if isinstance(strings, cls):
            return strings
        lines = cls.split("\n".join([*strings, ""]), errors)
        if len(lines) == len(strings):
            return lines
        return cls(lines.utf8, lines.starts[np.cumsum([0, *(s.count("\n") + 1 for s in strings)])])

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """Put lines after lines."""
        parts = [part for part in parts if len(part)] or parts[:1]
        if len(parts) == 1:
            return parts[0]
        texts = [part.utf8[part.starts[0] : part.starts[-1]] for part in parts]
        lengths = [part.starts[1:] - part.starts[:-1] for part in parts]
        utf8 = np.frombuffer(b"".join([*texts, bytes(_WORD)]), np.uint8)  # type: ignore[list-item]
        return cls(utf8, np.concatenate([[0], *lengths]).cumsum())

    def __len__(self) -> int:
        return len(self.starts) - 1

    @overload
    def __getitem__(self, index: int) -> str: ...

    @overload
    def __getitem__(self, index: slice) -> "Lines": ...

    def __getitem__(self, index: int | slice) -> "str | Lines":
        lines = range(len(self))[index]
        if isinstance(lines, range):
            return Lines(self.utf8, self.starts[lines.start : max(lines.start, lines.stop) + 1])
        return _decoded(self.utf8[self.starts[lines] : self.starts[lines + 1] - 1])

    def __iter__(self) -> Iterator[str]:
        first = 0
        while first < len(self):  # in growing steps, since many stop at one of the first
            last = 2 * first + _FIRST_STEP
            yield from self[first:last].strings()
            first = last

    def text(self) -> str:
        """Give them as one string, with their newlines."""
        return _decoded(self.utf8[self.starts[0] : self.starts[-1]])

    def strings(self) -> list[str]:
        """List them."""
        strings = self.text().split("\n")[:-1]
        return strings if len(strings) == len(self) else [self[at] for at in range(len(self))]

    def holding(self, marker: str) -> np.ndarray:
        """List the lines that hold a marker."""
        whole, wanted = (
            self.utf8[self.starts[0] : self.starts[-1]].tobytes(),
            marker.encode("utf-8", "surrogatepass"),
        )
        places = [whole.find(wanted)]
        while places[-1] >= 0:
            places.append(whole.find(wanted, whole.index(NEWLINE, places[-1])))
        return self.starts.searchsorted(np.array(places[:-1], int) + self.starts[0], "right") - 1

    @cached_property
    def words(self) -> np.ndarray:
        """Give the eight bytes from each byte on, as a number whose lowest byte is the first."""
        return _words(self.utf8)

    def encoded(self, starts: np.ndarray, nexts: np.ndarray) -> tuple["Lines", np.ndarray]:
        """Give the types of some cells, as they first occur, and each cell's code.

        Cell i is utf8[starts[i] : nexts[i] - 1]. Past eight bytes, it is known by a 64-bit hash.
        """
        codes, own = np.empty(len(starts), np.int32), np.empty(len(starts) + 1, np.int64)
        table = np.zeros(2 << len(starts).bit_length(), np.int32)
        keys = np.empty(len(starts) + 1, np.uint64)
        utf8 = np.empty(self.starts[-1] - self.starts[0] + 2 * _WORD, np.uint8)
        types = _encode(self.words, starts, nexts, table, keys, codes, _words(utf8), own)
        utf8[own[1 : types + 1] - 1] = NEWLINE
        kept = np.frombuffer(utf8[: own[types] + _WORD].tobytes(), np.uint8)
        return Lines(kept, own[: types + 1].copy()), codes

    def regular_rows(
        self, separator: str, width: int, markers: list[str]
    ) -> tuple[list[tuple["Lines", np.ndarray]], np.ndarray]:
        """Split all the regular lines at once. Give each column, encoded, and those lines' indices.

        A regular line has `width` cells, none of which is empty or has a space at an end. It does
        not start with `#`, and holds none of the markers.
        """
        is_regular, (start, end) = np.ones(len(self), np.bool_), self.starts[[0, -1]]
        for marker in markers:
            is_regular[self.holding(marker)] = False
        marks = np.append((self.utf8[start:end] == ord(separator)).nonzero()[0] + start, end)
        starts = np.empty((width + 1, min(len(self), (end - start) // width) + 1), np.int64)
        rows = _find_cells(self.utf8, self.starts, marks, is_regular, starts)
        columns = [self.encoded(*starts[at : at + 2, :rows]) for at in range(width)]
        return columns, is_regular.nonzero()[0]

    def with_endings(self, endings: "Lines", codes: np.ndarray) -> str:
        """Give the text in which line i goes on with endings[codes[i]]."""
        size = self.starts[-1] - self.starts[0] + (np.diff(endings.starts) - 1)[codes].sum()
        utf8 = np.empty(size + 2 * _WORD, np.uint8)
        _interleave(self.words, self.starts, endings.words, endings.starts, codes, _words(utf8))
        return _decoded(utf8[:size])


def _decoded(utf8: np.ndarray) -> str:
    return str(utf8.data, "utf-8", "surrogatepass")


def _words(utf8: np.ndarray) -> np.ndarray:
    return np.ndarray(len(utf8) - _WORD + 1, "<u8", utf8, strides=(1,))


@inline_kernel
def _copy(source: np.ndarray, start: int, end: int, target: np.ndarray, at: int) -> int:
    """Copy bytes by the word, and so perhaps a few too many. Return where the copy ends."""
    target[np.uint64(at)] = source[np.uint64(start)]
    for done in range(_WORD, end - start, _WORD):
        target[np.uint64(at + done)] = source[np.uint64(start + done)]
    return at + end - start


@kernel
def _interleave(
    lines: np.ndarray,
    starts: np.ndarray,
    endings: np.ndarray,
    ending_starts: np.ndarray,
    codes: np.ndarray,
    target: np.ndarray,
) -> None:
    at = 0
    for line, code in enumerate(codes):
        at = _copy(lines, starts[line], starts[line + 1] - 1, target, at)
        at = _copy(endings, ending_starts[code], ending_starts[code + 1], target, at)


@inline_kernel
def _mixed(key: np.uint64) -> np.uint64:
    """Scramble a number, one to one."""
    key = (key ^ key >> np.uint64(32)) * np.uint64(0x9E3779B97F4A7C15)
    key = (key ^ key >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9)
    return key ^ key >> np.uint64(32)


@kernel
def _encode(
    words: np.ndarray,
    starts: np.ndarray,
    nexts: np.ndarray,
    table: np.ndarray,
    keys: np.ndarray,
    codes: np.ndarray,
    spellings: np.ndarray,
    own_starts: np.ndarray,
) -> int:
    """Number cells, copy out their types, and count those.

    The table holds code + 1, by which `keys` is indexed.
    """
    types, own_starts[0], mask = 0, 0, np.uint64(len(table) - 1)
    for cell in range(len(codes)):
        at, end, key = starts[cell], nexts[cell] - 1, np.uint64(0)
        while end - at > _WORD:
            key, at = _mixed(key ^ words[np.uint64(at)]), at + _WORD
        half = np.uint64(4 * (at + _WORD - end))  # since a shift by 64 is undefined
        key = _mixed(key ^ words[np.uint64(at)] << half << half)
        place = key & mask
        while table[place] and keys[np.uint32(table[place])] != key:
            place = place + np.uint64(1) & mask
        if not table[place]:
            written = _copy(words, starts[cell], end, spellings, own_starts[types])
            types += 1
            table[place], keys[types], own_starts[types] = types, key, written + 1
        codes[cell] = table[place] - 1
    return types


@kernel
def _find_cells(
    text: np.ndarray,
    lines: np.ndarray,
    marks: np.ndarray,
    is_regular: np.ndarray,
    starts: np.ndarray,
) -> int:
    """Strike out the lines that are not regular, given where the separators are. Count the rest.

    starts[column, row] is where a cell starts, and for one more column, the next line.
    """
    width, rows, mark = len(starts) - 1, 0, 0
    for line in range(len(is_regular)):
        start, end, first = lines[line], lines[line + 1], mark
        while marks[np.uint64(mark)] < end:
            mark += 1
        fits = is_regular[line] & (mark - first == width - 1) & (text[np.uint64(start)] != _COMMENT)
        for column in range(width * fits):
            stop = min(marks[np.uint64(first + column)], end - 1)
            fits &= (stop > start) & (text[start] != _SPACE) & (text[stop - 1] != _SPACE)
            starts[column, rows], start = start, stop + 1
        starts[width, rows], is_regular[line] = end, fits
        rows += fits
    return rows
