"""The layout of a chain's features in rows of weights, and those that a cut-off keeps.

    row 0                       nothing: it stays zero
    pairs    + a                previous label a
    triples  + a * H + b        previous labels a, b        (second order only)
    nodes    + p                predicate p
    edges    + p * H + a        predicate p with previous label a

A row's columns are the current label. H is the number of labels plus one for "before the start".
"""

from typing import NamedTuple

import numpy as np

from mixtron.config.limits import SPARSE_LABELS
from mixtron.corpus.table import owners_of
from mixtron.features.extractor import Features
from mixtron.features.keys import ABSENT
from mixtron.jit.kernels import inline_kernel
from mixtron.structures.weights import Shape

PAIRS, TRIPLES, NODES, EDGES = range(4)


class ChainRows(NamedTuple):
    """A chain's number of labels and order, and the first row of each part of its weights."""

    labels: int
    order: int
    pairs: int
    triples: int
    nodes: int
    edges: int
    end: int


def chain_rows(labels: int, order: int, nodes: int, edges: int) -> ChainRows:
    """Lay out the rows for so many node and edge predicates."""
    histories = labels + 1
    sizes = [1, histories, histories**2 * (order == 2), nodes, edges * histories]
    return ChainRows(labels, order, *np.cumsum(sizes).tolist())


def shape_of(rows: ChainRows) -> Shape:
    """Give the shape of a chain's weights. The transitions' rows are the fixed ones."""
    return Shape(rows.end, rows.labels, rows.nodes, sparse=rows.labels > SPARSE_LABELS)


def locate(rows: ChainRows, row: np.ndarray) -> np.ndarray:
    """Say what rows hold, as [4, n]: the part (PAIRS to EDGES), predicate, label a and label b.

    What a part does not have is 0. A single previous label is b.
    """
    starts = np.array([rows.pairs, rows.triples, rows.nodes, rows.edges])
    part = np.searchsorted(starts, row, side="right") - 1
    index = row - starts[part]
    high, low = np.divmod(index, rows.labels + 1)
    predicate = np.select([part == NODES, part == EDGES], [index, high])
    return np.stack([part, predicate, high * (part == TRIPLES), low * (part != NODES)])


def row_at(rows: ChainRows, places: np.ndarray) -> np.ndarray:
    """Find the rows that hold these features, which undoes `locate`."""
    part, predicate, a, b = places
    starts = np.array([rows.pairs, rows.triples, rows.nodes, rows.edges])
    return starts[part] + np.where(
        part == NODES, predicate, (predicate + a) * (rows.labels + 1) + b
    )


def active_rows(rows: ChainRows, features: Features, labels: np.ndarray) -> np.ndarray:
    """List the rows that fire at each token under a labelling, or row 0, as [token, k].

    None fires that looks back at a label below 0, which is not known.
    """
    histories, starts = rows.labels + 1, features.offsets[:-1]
    starts = starts[starts < len(labels)]
    b = np.roll(labels, 1).astype(np.int32)[:, None]
    b[starts] = rows.labels
    a = np.roll(b, 1)
    a[starts] = rows.labels
    lacks_b, lacks_either, nothing = b < 0, (a < 0) | (b < 0), np.uint32(0)
    a, b, edges = a.view(np.uint32), b.view(np.uint32), features.edges
    parts = [
        np.where(features.nodes == ABSENT, nothing, rows.nodes + features.nodes),
        np.where((edges == ABSENT) | lacks_b, nothing, rows.edges + edges * histories + b),
    ]
    if rows.order:
        parts.append(np.where(lacks_b, nothing, rows.pairs + b))
    if rows.order == 2:
        parts.append(np.where(lacks_either, nothing, rows.triples + a * histories + b))
    return np.hstack(parts)


def count_pairs(
    active: np.ndarray, labels: np.ndarray, width: int
) -> tuple[np.ndarray, np.ndarray]:
    """List the (row, label) pairs that occur, as ascending row * width + label, with counts."""
    cells = (active.astype(np.int64) * width + labels[:, None])[active != 0]
    return np.unique(cells, return_counts=True)


class Allowed(NamedTuple):
    """The labels that each row may be updated for."""

    starts: np.ndarray  # [row + 1], where each row's labels start; empty allows everything
    labels: np.ndarray  # ascending within a row

    @classmethod
    def of(cls, cells: np.ndarray, shape: Shape) -> "Allowed":
        """Allow only these pairs, given as ascending row * columns + label."""
        starts = np.searchsorted(cells, np.arange(shape.rows + 1) * shape.columns)
        return cls(starts, (cells % shape.columns).astype(np.uint16))

    @property
    def rows(self) -> np.ndarray:
        """The row of each of its `labels`."""
        return owners_of(self.starts)


EVERYTHING = Allowed(np.zeros(0, np.int64), np.zeros(0, np.uint16))


@inline_kernel
def allows(allowed: Allowed, row: int, label: int) -> bool:
    """Tell whether a feature is kept."""
    if not len(allowed.starts):
        return True
    for kept in allowed.labels[allowed.starts[row] : allowed.starts[row + 1]]:
        if kept >= label:
            return kept == label
    return False
