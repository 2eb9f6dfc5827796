"""Exact decoding of a first-order lattice with extra links between distant tokens.

Unlinked tokens are maximised out, which leaves a small loopy graph over the linked ones. The MILP
labels those, and Viterbi fills in the rest.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from mixtron.inference.lattice import Lattice
from mixtron.inference.viterbi import new_trellis, viterbi
from mixtron.jit.kernels import kernel
from mixtron.methods.skip_chain.milp import Factor, best_assignment


@kernel
def _bridge(lattice: Lattice, first: int, last: int, table: np.ndarray, spare: np.ndarray) -> None:
    """Set table[a, b] to the best score of tokens first+1 to last, with a at first, b at last."""
    for a in range(len(table)):
        reach = table[a]
        for b in range(len(reach)):
            reach[b] = 0 if a == b else -np.inf
        for t in range(first + 1, last + 1):
            for c in range(len(reach)):
                spare[c] = -np.inf
                for b in range(len(reach)):
                    spare[c] = max(spare[c], reach[b] + lattice.pair[t, b, c])
            for c in range(len(reach)):
                reach[c] = spare[c] + lattice.emit[t, c]


def _between(lattice: Lattice, first: int, last: int) -> np.ndarray:
    labels = lattice.pair.shape[1] - 1
    table = np.empty((labels, labels))
    _bridge(lattice, first, last, table, np.empty(labels))
    return table


def _reduced(lattice: Lattice, linked: list[int], opens: np.ndarray) -> list[Factor]:
    """Turn the chain into factors over the linked tokens alone."""
    factors = [
        Factor((0,), _between(lattice, -1, linked[0]).max(axis=0)),
        Factor((len(linked) - 1,), _between(lattice, linked[-1], len(opens) - 1).max(axis=1)),
    ]
    for v, (first, last) in enumerate(pairwise(linked)):
        table = _between(lattice, first, last)
        if opens[first + 1 : last + 1].any():  # then it is a sum of one term for each end
            factors += [Factor((v,), table.max(axis=1)), Factor((v + 1,), table.max(axis=0))]
        else:
            factors.append(Factor((v, v + 1), table))
    return factors


def skip_chain_path(
    lattice: Lattice, opens: np.ndarray, links: Sequence[Factor], seconds: float
) -> tuple[np.ndarray, bool]:
    """Find the best labelling, and say whether time ran out. It overwrites the lattice.

    `lattice.pair` has a table for each token. Where `opens` marks the start of a sentence, its rows
    are all the same. If the solver finds nothing in time, the links are ignored.
    """
    labels, expired = lattice.pair.shape[1] - 1, False
    if linked := sorted({token for link in links for token in link.variables}):
        variable = {token: v for v, token in enumerate(linked)}
        factors = [Factor(tuple(map(variable.__getitem__, ends)), table) for ends, table in links]
        factors += _reduced(lattice, linked, opens)
        values, expired = best_assignment([labels] * len(linked), factors, seconds)
        if values is not None:
            lattice.emit[linked] = -np.inf
            lattice.emit[linked, values] = 0
    path = np.empty(len(opens), np.int32)
    viterbi(lattice, len(opens), new_trellis(labels, len(opens)), path)
    return path, expired
