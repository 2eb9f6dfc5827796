"""Checking the dependency trees that a file holds. Heads count from 1; 0 is the root."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from mixtron.corpus.options import ReadOptions
from mixtron.corpus.table import Column, Corpus
from mixtron.errors import InputError

log = logging.getLogger(__name__)

_SKIPPED = "malformed trees skipped"


def cycle_in(heads: Sequence[int]) -> int:
    """Give a token on a cycle, or 0 if there is none."""
    reached_from = [0] * (len(heads) + 1)
    for start in range(1, len(heads) + 1):
        token = start
        while token and not reached_from[token]:
            reached_from[token] = start
            token = heads[token - 1]
        if token and reached_from[token] == start:
            return token
    return 0


def has_crossing_arcs(heads: Sequence[int]) -> bool:
    """Tell whether a tree is not projective."""
    arcs = sorted((min(h, d), -max(h, d)) for d, h in enumerate(heads, 1))
    open_ends: list[int] = []
    for left, negated_right in arcs:
        while open_ends and open_ends[-1] <= left:
            open_ends.pop()
        if open_ends and -negated_right > open_ends[-1]:
            return True
        open_ends.append(-negated_right)
    return False


def checked_trees(corpus: Corpus, options: ReadOptions | None = None) -> Corpus:
    """Refuse cycles and stray heads, or blank their sentences' heads. Count what is only odd."""
    if corpus.position("head") is None:
        return corpus
    oddities: Counter[str] = Counter()
    cells, first_skipped = corpus.column("head").values(), None
    for start, end in pairwise(corpus.offsets.tolist()):
        if "_" in cells[start:end]:
            oddities["sentences with missing heads"] += 1
        elif fault := _fault(cells[start:end]):
            error = InputError(fault[1], *corpus.place(start + fault[0]))
            if not (options and options.skip_malformed):
                advice = "; --skip-malformed leaves such trees out" if options else ""
                raise InputError(fault[1] + advice, *corpus.place(start + fault[0]))
            cells[start:end], first_skipped = ["_"] * (end - start), first_skipped or error
            oddities[_SKIPPED] += 1
        else:
            heads = list(map(int, cells[start:end]))
            oddities["sentences with several roots"] += heads.count(0) > 1
            oddities["sentences with crossing arcs"] += has_crossing_arcs(heads)
    if first_skipped:
        log.warning("%s: %s; the first is at %s", _SKIPPED, oddities[_SKIPPED], first_skipped)
        corpus = corpus.with_columns({"head": Column.of(cells)})
    return replace(corpus, oddities={**corpus.oddities, **+oddities})


def _fault(cells: list[str]) -> tuple[int, str] | None:
    """Give the index of a token whose head spoils the tree, and the cause."""
    for token, cell in enumerate(cells):
        if not (cell.isdecimal() and len(cell) < 10 and int(cell) <= len(cells)):
            return token, f"head {cell!r:.20} is not a token of this {len(cells)}-token sentence"
    if token := cycle_in(list(map(int, cells))):
        return token - 1, f"the heads form a cycle through token {token}"
    return None
