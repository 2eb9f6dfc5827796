"""The two products of a log-linear model's gradient, where X says which rows fire at each token:

    scores = X W            gradient += X' residuals

Both wait mostly for memory. So a table of up to four labels has rows of a quarter of a block.
"""

from typing import NamedTuple

import numpy as np

from mixtron.jit.kernels import inline_kernel, kernel
from mixtron.jit.primitives import (
    LANES,
    QUARTER,
    Block,
    filled,
    load,
    load_quarter,
    padded,
    prefetch,
    store,
    store_quarter,
)

_TOKENS_AHEAD = 8
_STRIP = 3 * LANES


class TokenRows(NamedTuple):
    """The rows that fire at each token."""

    places: np.ndarray  # [token, k]: where they start in the flattened table
    scales: np.ndarray  # [token, the first few k]


def row_width(labels: int) -> int:
    """Give the number of floats in a row of so many labels."""
    return QUARTER if labels <= QUARTER else padded(labels)


@inline_kernel
def load_part(row: np.ndarray, place: int, width: int) -> Block:
    """Read a block of a row of this width, or all of a shorter row."""
    return load_quarter(row, place) if width == QUARTER else load(row, place)


@inline_kernel
def store_part(row: np.ndarray, place: int, width: int, value: Block) -> None:
    """Write what `load_part` reads."""
    if width == QUARTER:
        store_quarter(row, place, value)
    else:
        store(row, place, value)


@inline_kernel
def _place(rows: TokenRows, token: int, k: int, table: np.ndarray, blocks: int) -> int:
    """Find a token's row in a flattened table, and start loading that of a later token."""
    coming = rows.places[np.uint64(min(token + _TOKENS_AHEAD, len(rows.places) - 1)), np.uint64(k)]
    for block in range(blocks):
        prefetch(table, coming + block * LANES)
    return rows.places[np.uint64(token), np.uint64(k)]


@inline_kernel
def _term(rows: TokenRows, token: int, k: int, table: np.ndarray, width: int, scaled: int) -> Block:
    row = load_part(table, _place(rows, token, k, table, 1), width)
    return row * rows.scales[token, k] if k < scaled else row


@inline_kernel
def _sum(
    rows: TokenRows, first: int, values: np.ndarray, scores: np.ndarray, width: int, scaled: int
) -> None:
    """Sum for four tokens at a time, since each addition waits for the one before."""
    last = len(scores) - 1
    for t in range(0, len(scores), 4):
        u, v, w = min(t + 1, last), min(t + 2, last), min(t + 3, last)
        for j in range(0, width, LANES):
            a = b = c = d = filled(0)
            table = values[0, j:]
            for k in range(rows.places.shape[1]):
                a += _term(rows, first + t, k, table, width, scaled)
                b += _term(rows, first + u, k, table, width, scaled)
                c += _term(rows, first + v, k, table, width, scaled)
                d += _term(rows, first + w, k, table, width, scaled)
            for token, score in ((t, a), (u, b), (v, c), (w, d)):
                store_part(scores[token], j, width, score)


@kernel
def sum_token_rows(rows: TokenRows, first: int, values: np.ndarray, scores: np.ndarray) -> None:
    """Set scores[t] to the sum of the rows of token first + t, from left to right."""
    if rows.scales.size:
        _sum(rows, first, values, scores, values.shape[1], rows.scales.shape[1])
    elif values.shape[1] == QUARTER:
        _sum(rows, first, values, scores, QUARTER, 0)
    else:
        _sum(rows, first, values, scores, values.shape[1], 0)


@inline_kernel
def _sum_in_fours(rows: TokenRows, token: int, table: np.ndarray, width: int) -> Block:
    score, count = filled(0), rows.places.shape[1]
    for k in range(0, count - count % 4, 4):
        a, b = _term(rows, token, k, table, width, 0), _term(rows, token, k + 1, table, width, 0)
        c = _term(rows, token, k + 2, table, width, 0)
        score += (a + b) + (c + _term(rows, token, k + 3, table, width, 0))
    for k in range(count - count % 4, count):
        score += _term(rows, token, k, table, width, 0)
    return score


@kernel
def sum_as_chain(rows: TokenRows, first: int, values: np.ndarray, scores: np.ndarray) -> None:
    """Do as `sum_token_rows`, but round as a chain does, which adds unscaled rows in fours."""
    if rows.scales.size:
        sum_token_rows(rows, first, values, scores)
        return
    for t in range(len(scores)):
        if values.shape[1] == QUARTER:
            store(scores, (t, 0), _sum_in_fours(rows, first + t, values[0], QUARTER))
            continue
        for j in range(0, values.shape[1], LANES):
            store(scores, (t, j), _sum_in_fours(rows, first + t, values[0, j:], LANES))


@inline_kernel
def _add(
    rows: TokenRows,
    first: int,
    residuals: np.ndarray,
    sums: np.ndarray,
    start: int,
    width: int,
    scaled: int,
) -> None:
    """Add to a strip of columns, which is `width` wide from `start`."""
    table = sums[0, start:]
    for t in range(len(residuals)):
        residual = residuals[t, start:]
        for k in range(rows.places.shape[1]):
            place = _place(rows, first + t, k, table, -(-width // LANES))
            for j in range(0, width, LANES):
                added = load_part(residual, j, width)
                added = added * rows.scales[first + t, k] if k < scaled else added
                store_part(table, place + j, width, load_part(table, place + j, width) + added)


@kernel
def add_to_token_rows(rows: TokenRows, first: int, residuals: np.ndarray, sums: np.ndarray) -> None:
    """Add residuals[t] to each row of token first + t. Strips of constant width are unrolled."""
    width = sums.shape[1]
    if rows.scales.size:
        _add(rows, first, residuals, sums, 0, width, rows.scales.shape[1])
    elif width == QUARTER:
        _add(rows, first, residuals, sums, 0, QUARTER, 0)
    else:
        for start in range(0, width - width % _STRIP, _STRIP):
            _add(rows, first, residuals, sums, start, _STRIP, 0)
        for start in range(width - width % _STRIP, width, LANES):
            _add(rows, first, residuals, sums, start, LANES, 0)
