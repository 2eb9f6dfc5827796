"""A treebank has the columns word, pos and xpos, and where they are known head and deprel.

Heads count from 1, and 0 is the root.
"""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from mixtron.corpus.options import ReadOptions
from mixtron.corpus.table import Column, Corpus
from mixtron.errors import InputError

log = logging.getLogger(__name__)

NO_HEAD = -1
UNKNOWN = "_"
NO_HEADS = "there are no heads: expected CoNLL-U, CoNLL-X or word-tag-head, or else --head-column"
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
            cause, place = fault[1], corpus.place(start + fault[0])
            if not (options and options.skip_malformed):
                advice = "; --skip-malformed leaves such trees out" if options else ""
                raise InputError(cause + advice, *place)
            first_skipped = first_skipped or InputError(cause, *place)
            cells[start:end] = ["_"] * (end - start)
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


def has(corpus: Corpus, name: str) -> bool:
    """Tell whether there is such a column, with something in it."""
    return corpus.position(name) is not None and corpus.column(name).types != [UNKNOWN]


def heads_of(corpus: Corpus) -> np.ndarray:
    """Give each token's head as a number, or NO_HEAD."""
    if corpus.position("head") is None:
        raise InputError(NO_HEADS, corpus.source)
    column = corpus.column("head")
    for cell in column.types:
        if cell != UNKNOWN and not (cell.isdecimal() and len(cell) < 10):
            raise InputError(f"{cell!r:.20} is not a head", *corpus.first_place(column, cell))
    by_type = [NO_HEAD if cell == UNKNOWN else int(cell) for cell in column.types]
    return np.array(by_type, np.int32)[column.codes]


def as_column(numbers: np.ndarray) -> Column:
    """Make a column of whole numbers from 0."""
    return Column(list(map(str, range(numbers.max(initial=0) + 1))), numbers.astype(np.int32))


def for_parsing(corpus: Corpus) -> Corpus:
    """Make the tags a parser's input, where a treebank read without a task has them as labels."""
    if "pos" not in corpus.names and "upos" in corpus.names:
        return replace(corpus, names=corpus.names | {"pos": corpus.names["upos"]})
    return corpus


def arc_table(tagged: Corpus, heads: np.ndarray) -> Corpus:
    """Join each word's row with those of its relatives in the tree, for labelling arcs."""
    own, lengths = np.arange(tagged.tokens), np.diff(tagged.offsets)
    nobody = tagged.tokens  # a row past the end, which stands for the root and for no relative
    head = np.append(
        np.where(heads > 0, np.repeat(tagged.offsets[:-1], lengths) + heads - 1, nobody), nobody
    )
    first, last = np.full(nobody + 1, nobody), np.full(nobody + 1, nobody)
    first[head[own[::-1]]], last[head[own]] = own[::-1], own  # the last assignment stays
    order = np.argsort(head[own], kind="stable")
    same = (head[order[1:]] == head[order[:-1]]) & (head[order[1:]] != nobody)
    before, after = np.full(nobody, nobody), np.full(nobody, nobody)
    before[order[1:][same]], after[order[:-1][same]] = order[:-1][same], order[1:][same]
    relatives = {"head": head[own], "grandparent": head[head[own]], "first_child": first[own]}
    relatives |= {"last_child": last[own], "left_sibling": before, "right_sibling": after}
    columns = {}
    for name in ("word", "pos", "xpos"):
        column = columns[name] = tagged.column(name)
        codes = np.append(column.codes, np.int32(len(column.types)))
        for relative, tokens in relatives.items():
            columns[f"{relative}_{name}"] = Column([*column.types, "\0"], codes[tokens])
    distance = np.where(heads > 0, np.clip(head[own] - own, -5, 5), 0)
    columns |= {"distance": as_column(distance + 5), "side": as_column(np.sign(distance) + 1)}
    return replace(
        tagged, table=list(columns.values()), names={name: at for at, name in enumerate(columns)}
    )
