"""Exact decoding of a first-order lattice with extra links between distant tokens.

Unlinked tokens are maximised out, which leaves a small loopy graph over the linked ones. The MILP
labels those, and Viterbi fills in the rest.

That is a mixed-integer linear program, which HiGHS solves.
There is an indicator for each value of each variable, and for each configuration of each factor.
A variable's indicators sum to 1, and a factor's, summed over all but one of its variables, equal
that variable's. Only the variables' need to be whole: the factors' then are.
"""

import time
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import optimize, sparse

from mixtron.inference.lattice import Lattice
from mixtron.inference.viterbi import new_trellis, viterbi
from mixtron.jit.kernels import kernel

_OPTIMAL, _OUT_OF_TIME = 0, 1
_WHOLE = 1e-6


class Factor(NamedTuple):
    """A table of scores over some variables."""

    variables: tuple[int, ...]
    scores: np.ndarray  # an axis for each variable; minus infinity forbids


class Solution(NamedTuple):
    """The solver's value for each variable, and whether its time ran out."""

    values: np.ndarray | None  # None if time ran out before any was found
    expired: bool  # if so, a better one may exist


def best_assignment(sizes: Sequence[int], factors: Sequence[Factor], seconds: float) -> Solution:
    """Find the best values, variable v's being below sizes[v], or raise a ValueError if none."""
    deadline, starts = time.monotonic() + seconds, np.cumsum([0, *sizes])
    scores, ties = _program(starts, factors)
    allowed, totals = np.isfinite(scores), np.arange(ties.shape[0]) < len(sizes)
    # The relaxation is far cheaper, more so without presolve, and mostly whole already.
    for whole in (0, starts[-1]):
        left = max(deadline - time.monotonic(), 0)
        result = optimize.milp(
            -np.where(allowed, scores, 0),
            integrality=np.arange(len(scores)) < whole,
            bounds=optimize.Bounds(0, allowed),
            constraints=optimize.LinearConstraint(ties, totals, totals),
            options={"time_limit": left, "mip_rel_gap": 0, "presolve": bool(whole)},
        )
        if result.status not in (_OPTIMAL, _OUT_OF_TIME):
            raise ValueError(f"the factor graph has no solution: {result.message}")
        found = np.zeros(0) if result.x is None else result.x
        chosen = np.flatnonzero(found[: starts[-1]] > 1 - _WHOLE)
        if len(chosen) == len(sizes):
            return Solution(chosen - starts[:-1], result.status == _OUT_OF_TIME)
        if result.status == _OUT_OF_TIME:
            break
    return Solution(None, True)


def _program(starts: np.ndarray, factors: Sequence[Factor]) -> tuple[np.ndarray, sparse.csc_array]:
    """Build the indicators' scores, and the constraints: one for each variable, then the ties."""
    sizes = np.diff(starts)
    scores, row, column = [np.zeros(starts[-1])], len(sizes), starts[-1]
    entries = [(np.repeat(np.arange(len(sizes)), sizes), np.arange(starts[-1]), 1)]
    for variables, table in factors:
        if len(variables) == 1:
            scores[0][starts[variables[0]] : starts[variables[0] + 1]] += table
            continue
        configurations = np.nonzero(np.isfinite(table))
        scores.append(table[configurations])
        for variable, values in zip(variables, configurations, strict=True):
            own = np.arange(sizes[variable])
            entries.append((row + values, column + np.arange(len(values)), 1))
            entries.append((row + own, starts[variable] + own, -1))
            row += len(own)
        column += len(scores[-1])
    rows, columns, signs = zip(*entries, strict=True)
    places = np.concatenate(rows).astype(np.int32), np.concatenate(columns).astype(np.int32)
    ties = sparse.csc_array((np.repeat(signs, [*map(len, rows)]), places), shape=(row, column))
    return np.concatenate(scores), ties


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
