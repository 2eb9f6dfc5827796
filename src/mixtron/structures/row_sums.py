"""Adding up a token's rows of weights, which is where training spends most of its time.

Dense, narrow and sparse tables give the same bits. Integers can be added in any order, so their
rows go in one pass. Fractions round, so they are always added four rows at a time.
"""

import numpy as np

from mixtron.jit.kernels import inline_kernel, kernel, view_kernel
from mixtron.jit.primitives import (
    LANES,
    NARROW,
    Block,
    array_at,
    filled,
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

_TOKENS_AHEAD = 4


@inline_kernel
def _fetch(
    values: np.ndarray, slot_of: np.ndarray, rows: np.ndarray, places: np.ndarray, blocks: int
) -> None:
    width, flat_rows, flat_values = np.uint64(values.shape[1]), rows.flat, values[0]
    for index in range(rows.size):
        places[index] = place = slot_of[flat_rows[index]] * width
        for block in range(blocks):
            prefetch(flat_values, place + np.uint64(block * LANES))


@inline_kernel
def fetch_rows(
    values: np.ndarray, slot_of: np.ndarray, rows: np.ndarray, places: np.ndarray
) -> None:
    """Note where each row starts in the flattened values, and start loading it.

    The number of blocks is a constant in each call, so that the loop over them is unrolled.
    """
    if values.shape[1] == LANES:
        _fetch(values, slot_of, rows, places, 1)
    elif values.shape[1] == 2 * LANES:
        _fetch(values, slot_of, rows, places, 2)
    elif values.shape[1] == 3 * LANES:
        _fetch(values, slot_of, rows, places, 3)
    else:
        _fetch(values, slot_of, rows, places, 4)


@inline_kernel
def _four(row: np.ndarray, places: np.ndarray, quad: int) -> Block:
    """Add four rows at a time, since a shorter loop runs at half the speed."""
    first = load(row, places[4 * quad]) + load(row, places[4 * quad + 1])
    return first + (load(row, places[4 * quad + 2]) + load(row, places[4 * quad + 3]))


@inline_kernel
def sum_rows(values: np.ndarray, places: np.ndarray, j: int) -> Block:
    """Compute the block at column j of the sum of some rows."""
    total, row = filled(0), values[0, j:]
    for quad in range(len(places) // 4):
        total += _four(row, places, quad)
    for place in places[len(places) // 4 * 4 :]:
        total += load(row, place)
    return total


@inline_kernel
def sum_rows_twice(values: np.ndarray, places: np.ndarray, j: int) -> tuple[Block, Block]:
    """Compute that block and the next, in one pass."""
    left, right, row, next_row = filled(0), filled(0), values[0, j:], values[0, j + LANES :]
    for quad in range(len(places) // 4):
        left, right = left + _four(row, places, quad), right + _four(next_row, places, quad)
    for place in places[len(places) // 4 * 4 :]:
        left, right = left + load(row, place), right + load(next_row, place)
    return left, right


@inline_kernel
def scaled_sum(values: np.ndarray, places: np.ndarray, scales: np.ndarray, j: int) -> Block:
    """Compute the block at column j of the sum of some rows, each times its scale."""
    total, row = filled(0), values[0, j:]
    for k, place in enumerate(places):
        total += load(row, place) * scales[k]
    return total


@inline_kernel
def sum_dense_rows(
    values: np.ndarray,
    slot_of: np.ndarray,
    ids: np.ndarray,
    scales: np.ndarray,
    stands: np.ndarray,
    places: np.ndarray,
    emit: np.ndarray,
) -> None:
    """Set emit[t] to the sum of the rows ids[t] and of `stands`."""
    (length, templates), width = ids.shape, values.shape[1]
    # Two passes, so that the rows are on their way from memory before the sums need them.
    fetch_rows(values, slot_of, ids, places)
    paired = 0 if scales.size else width - width % (2 * LANES)
    for t in range(length):
        rows, own = places[t * templates : (t + 1) * templates], stands[int(t == length - 1)]
        for j in range(0, paired, 2 * LANES):
            left, right = sum_rows_twice(values, rows, j)
            store(emit, (t, j), left + load(own, j))
            store(emit, (t, j + LANES), right + load(own, j + LANES))
        for j in range(paired, width, LANES):
            total = (
                scaled_sum(values, rows, scales[t], j) if scales.size else sum_rows(values, rows, j)
            )
            store(emit, (t, j), total + load(own, j))


@inline_kernel
def _narrow_sum(
    narrow: np.ndarray, ids: np.ndarray, coming: np.ndarray, j: int, lanes: int
) -> Block:
    """Compute the block at column j of the sum of some rows, and start loading as many others."""
    total, width, row = filled_wide(0, lanes), np.uint64(narrow.shape[1]), narrow[0, j:]
    for k in range(np.uint64(len(ids))):
        prefetch(row, coming[k] * width)
        total += load_wide(row, ids[k] * width, lanes)
    return total


@inline_kernel
def sum_narrow_rows(
    narrow: np.ndarray, ids: np.ndarray, next_ids: np.ndarray, stands: np.ndarray, emit: np.ndarray
) -> None:
    """Do as `sum_dense_rows` does, from a narrow copy. `next_ids` start at the next sentence."""
    length, width = len(ids), emit.shape[1]
    for t in range(length):
        ahead, own = t + _TOKENS_AHEAD, stands[int(t == length - 1)]
        coming = ids[ahead] if ahead < length else next_ids[min(ahead - length, len(next_ids) - 1)]
        for j in range(0, width - LANES, 32):
            store(emit, (t, j), _narrow_sum(narrow, ids[t], coming, j, 32) + load_wide(own, j, 32))
        if width % 32:
            j = width - LANES
            store(emit, (t, j), _narrow_sum(narrow, ids[t], coming, j, 16) + load(own, j))


@inline_kernel
def add_sparse_row(table: SparseRows, row: int, scale: float, total: np.ndarray) -> None:
    """Add a row times its scale."""
    for entry in entries(table, row):
        total[entry.column] += entry.value * np.float32(scale)
    if is_dense(table, row):
        values = dense_row(table, row)
        for j in range(0, len(total), LANES):
            store(total, j, load(total, j) + load(values, j) * scale)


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
    scales: np.ndarray,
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
        if is_integral and not scales.size:
            _sum_integers(table, rows, places, total)
            # Before the last token, only the padding is forbidden.
            for j in range((len(total) - LANES) * (t < length - 1), len(total), LANES):
                store(total, j, load(total, j) + load(start, j))
            continue
        for j in range(0, len(total), LANES):
            store(total, j, load(start, j))
        in_fours = 0 if scales.size else templates - templates % 4
        for k in range(0, in_fours, 4):
            _add_four(table, rows[k:], spare, total)
        for k in range(in_fours, templates):
            add_sparse_row(table, rows[k], scales[t, k] if scales.size else 1, total)
