"""The best assignment of any factor graph, as a mixed-integer linear program solved by HiGHS.

There is an indicator for each value of each variable, and for each configuration of each factor.
A variable's indicators sum to 1, and a factor's, summed over all but one of its variables, equal
that variable's. Only the variables' need to be whole: the factors' then are.
"""

import time
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import optimize, sparse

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
