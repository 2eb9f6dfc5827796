"""Adding up a token's rows of weights in a sparse table, to the same bits as `row_sums`.

Integers can be added in any order, so their dense rows go in one pass. Fractions round, so they are
added four rows at a time, as in a dense table.
"""

import numpy as np

from mixtron.jit.kernels import inline_kernel, kernel, view_kernel
from mixtron.jit.primitives import (
    LANES,
    NARROW,
    array_at,
    filled_wide,
    load,
    load_wide,
    prefetch,
    store,
)
from mixtron.structures.sparse_rows import (
    SparseRows,
    dense_row,
    entries,
    is_dense,
    narrow_start,
    prefetch_entries,
)


@inline_kernel
def add_sparse_row(table: SparseRows, row: int, sign: int, total: np.ndarray) -> None:
    """Add a row times its sign."""
    for entry in entries(table, row):
        total[entry.column] += entry.value * np.float32(sign)
    if is_dense(table, row):
        values = dense_row(table, row)
        for j in range(0, len(total), LANES):
            store(total, j, load(total, j) + load(values, j) * sign)


@view_kernel
def _spread(table: SparseRows, row: int, spare: np.ndarray) -> np.ndarray:
    """View a row with all of its columns, by writing its entries over spare zeros."""
    for entry in entries(table, row):
        spare[entry.column] = entry.value
    return dense_row(table, row) if is_dense(table, row) else spare


@kernel
def _add_four(table: SparseRows, rows: np.ndarray, spare: np.ndarray, total: np.ndarray) -> None:
    """Add four rows as (a + b) + (c + d). `spare` is four rows of zeros, and is left so."""
    a, b = _spread(table, rows[0], spare[0]), _spread(table, rows[1], spare[1])
    c, d = _spread(table, rows[2], spare[2]), _spread(table, rows[3], spare[3])
    for j in range(0, len(total), LANES):
        store(total, j, load(total, j) + ((load(a, j) + load(b, j)) + (load(c, j) + load(d, j))))
    for k in range(4):
        for entry in entries(table, rows[k]):
            spare[k, entry.column] = 0


@inline_kernel
def _sum_integers(
    table: SparseRows, rows: np.ndarray, places: np.ndarray, total: np.ndarray
) -> None:
    """Set `total` to the sum of some rows, from their narrow copies where they are dense."""
    dense, width = 0, len(total)
    for row in rows:
        places[np.uint64(dense)] = narrow_start(table, row)
        dense += is_dense(table, row)
    for first in range(0, width, 64):
        j, block = min(first, width - 64), filled_wide(0, 64)  # the last may overlap
        for place in places[:dense]:
            block += load_wide(array_at(np.int64(place), width, NARROW), j, 64)
        store(total, j, block)
    for row in rows:
        for entry in entries(table, row):
            total[entry.column] += entry.value


@kernel
def sum_sparse_rows(
    table: SparseRows,
    is_integral: bool,
    ids: np.ndarray,
    signs: np.ndarray,
    stands: np.ndarray,
    places: np.ndarray,
    spare: np.ndarray,
    emit: np.ndarray,
) -> None:
    """Set emit[t] to the sum of the rows ids[t] and of `stands`."""
    length, templates = ids.shape
    for row in ids.flat:
        prefetch(table.rows, row)
    for t in range(length):
        for row in ids[min(t + 1, length - 1)]:
            prefetch_entries(table, row)
        rows, total, start = ids[t], emit[t], stands[int(t == length - 1)]
        if is_integral and not signs.size:
            _sum_integers(table, rows, places, total)
            # Before the last token, only the padding is forbidden.
            for j in range((len(total) - LANES) * (t < length - 1), len(total), LANES):
                store(total, j, load(total, j) + load(start, j))
            continue
        for j in range(0, len(total), LANES):
            store(total, j, load(start, j))
        in_fours = 0 if signs.size else templates - templates % 4
        for k in range(0, in_fours, 4):
            _add_four(table, rows[k:], spare, total)
        for k in range(in_fours, templates):
            add_sparse_row(table, rows[k], signs[t, k] if signs.size else 1, total)
