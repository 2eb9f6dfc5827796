"""Checking the dependency trees that a file holds. Heads count from 1; 0 is the root."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from mixtron.corpus.table import Corpus
from mixtron.errors import InputError


def cycle_in(heads: Sequence[int]) -> int:
    """A token on a cycle, or 0 if there is none."""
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
    arcs = sorted((min(h, d), -max(h, d)) for d, h in enumerate(heads, 1))
    open_ends: list[int] = []
    for left, negated_right in arcs:
        while open_ends and open_ends[-1] <= left:
            open_ends.pop()
        if open_ends and -negated_right > open_ends[-1]:
            return True
        open_ends.append(-negated_right)
    return False


def check_trees(corpus: Corpus) -> Counter[str]:
    """Refuse cycles and stray heads; count the sentences that are odd but usable."""
    oddities: Counter[str] = Counter()
    cells = corpus.column("head").values()
    for start, end in pairwise(corpus.offsets.tolist()):
        if "_" in cells[start:end]:
            oddities["sentences with missing heads"] += 1
            continue
        for token, cell in enumerate(cells[start:end], start):
            if not (cell.isdecimal() and len(cell) < 10 and int(cell) <= end - start):
                cause = f"head {cell!r:.20} is not a token of this {end - start}-token sentence"
                raise InputError(cause, corpus.source, corpus.lines[token])
        heads = [int(cell) for cell in cells[start:end]]
        if token := cycle_in(heads):
            cause = f"the heads form a cycle through token {token}"
            raise InputError(cause, corpus.source, corpus.lines[start + token - 1])
        oddities["sentences with several roots"] += heads.count(0) > 1
        oddities["sentences with crossing arcs"] += has_crossing_arcs(heads)
    return +oddities
