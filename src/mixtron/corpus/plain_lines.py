"""Turning the lines that are simply rows into columns, all at once.

A line is *plain* if it has the right number of cells, and none is empty or has a space at an end.
"""

from typing import NamedTuple, cast

import numpy as np

from mixtron.corpus.lines import Lines
from mixtron.corpus.table import Column
from mixtron.jit.kernels import kernel

_SPACE, _COMMENT = b" #"


class PlainLines(NamedTuple):
    """Some lines' plain rows."""

    table: list[Column]  # whose types are `Lines`, until `Column.spelled_out` is called
    indices: np.ndarray  # [row], its place among the lines


@kernel
def _find_cells(
    text: np.ndarray, lines: np.ndarray, marks: np.ndarray, is_plain: np.ndarray, starts: np.ndarray
) -> int:
    """Strike out the lines that are not plain, given where the separators are. Count the others.

    starts[column, row] is where a cell starts, and for one more column, the next line.
    """
    width, rows, mark = len(starts) - 1, 0, 0
    for line in range(len(is_plain)):
        start, end, first = lines[line], lines[line + 1], mark
        while marks[np.uint64(mark)] < end:
            mark += 1
        fits = is_plain[line] & (mark - first == width - 1) & (text[np.uint64(start)] != _COMMENT)
        for column in range(width * fits):
            stop = min(marks[np.uint64(first + column)], end - 1)
            fits &= (stop > start) & (text[start] != _SPACE) & (text[stop - 1] != _SPACE)
            starts[column, rows], start = start, stop + 1
        starts[width, rows], is_plain[line] = end, fits
        rows += fits
    return rows


def plain_lines(lines: Lines, separator: str, width: int, markers: list[str]) -> PlainLines:
    """Split lines at a separator, but none that starts with `#` or holds one of the markers."""
    is_plain, (start, end) = np.ones(len(lines), np.bool_), lines.starts[[0, -1]]
    for marker in markers:
        is_plain[lines.holding(marker)] = False
    marks = np.append((lines.utf8[start:end] == ord(separator)).nonzero()[0] + start, end)
    starts = np.empty((width + 1, min(len(lines), (end - start) // width) + 1), np.int64)
    rows = _find_cells(lines.utf8, lines.starts, marks, is_plain, starts)
    encoded = (lines.encoded(*starts[at : at + 2, :rows]) for at in range(width))
    table = [Column(cast(list[str], types), codes) for types, codes in encoded]
    return PlainLines(table, is_plain.nonzero()[0])
