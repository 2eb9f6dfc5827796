"""This module makes a corpus from Python lists."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from numbers import Real
from typing import Any

import numpy as np

from mixtron.corpus.schemes import NOT_KNOWN
from mixtron.corpus.table import Column, Corpus, offsets_of
from mixtron.corpus.trees import checked_trees
from mixtron.errors import InputError

Token = str | Sequence[Any]


def as_lists(sentences: Any) -> list[list[Any]]:
    """List each sentence's tokens, and refuse what would iterate as letters or as keys."""

    def listed(items: Any, expected: str) -> list[Any]:
        if type(items) in (list, tuple):
            return list(items)
        is_keyed = isinstance(items, Mapping) or hasattr(items, "columns")  # as a data frame is
        if is_keyed or isinstance(items, str | set | frozenset) or not isinstance(items, Iterable):
            hint = "; pass one of its fields, as in row['tokens']" if is_keyed else ""
            raise InputError(f"{expected}, not {' '.join(repr(items).split()):.40}{hint}")
        return list(items)

    return [
        listed(sentence, f"sentence {number} should be a list of tokens")
        for number, sentence in enumerate(listed(sentences, "expected a list of sentences"), 1)
    ]


def from_sentences(sentences: Iterable[Sequence[Token]], *, labelled: bool) -> Corpus:
    """Make a corpus whose tokens are words, or tuples: (word, [POS, ...,] [label])."""
    listed = as_lists(sentences)
    rows = [(token,) if isinstance(token, str) else token for token in chain.from_iterable(listed)]
    lengths = list(map(len, listed))
    cells = chain.from_iterable(rows)
    is_plain = {*map(type, rows)} <= {tuple, list} and {*map(type, cells)} <= {str}
    if not (is_plain and len(widths := {*map(len, rows)}) == 1 and min(widths) > labelled):
        rows = list(_checked_rows(listed, labelled))
    width = len(rows[0]) if rows else 1 + labelled
    names = {"word": 0}
    if labelled:
        names["label"] = width - 1
    if width > 1 + labelled:
        names["pos"] = 1
    table = [Column.of([row[position] for row in rows]) for position in range(width)]
    lines = np.arange(1, len(lengths) + 1).repeat(lengths)
    return Corpus(
        table, names, offsets_of(lengths), np.zeros(len(lengths), int), lines, "<sentences>"
    )


def _checked_rows(sentences: list[list[Any]], labelled: bool) -> Iterator[list[str]]:
    """Yield each token's cells as text. None is `_`, and a feature may be a number."""
    expected = 0
    for number, sentence in enumerate(sentences, 1):
        for token in sentence:
            row = (
                list(token)
                if isinstance(token, Sequence) and not isinstance(token, str)
                else [token]
            )
            for at, cell in enumerate(row[1:], 1):
                is_number = isinstance(cell, Real) and at < len(row) - labelled
                row[at] = "_" if cell is None else str(cell) if is_number else cell
            if not all(isinstance(cell, str) for cell in row):
                raise InputError(f"sentence {number}: {token!r:.40} is not text or a tuple of it")
            expected = expected or max(len(row), 1 + labelled)
            if len(row) != expected:
                raise InputError(f"sentence {number}: {token!r:.40} should have {expected} columns")
            yield row


def label_column(labels: Any, offsets: np.ndarray, name: str) -> Column:
    """Make a column of the labels of some sentences. None is a label that is not known."""
    listed, lengths = as_lists(labels), np.diff(offsets).tolist()
    if len(listed) != len(lengths):
        raise InputError(f"{name} has {len(listed):,} sentences, where there are {len(lengths):,}")
    for at, (own, length) in enumerate(zip(listed, lengths, strict=True)):
        if len(own) != length:
            raise InputError(f"{name}[{at}] has {len(own):,} labels for {length:,} tokens")
        for t, label in enumerate(own):
            if label is not None and not (isinstance(label, str) and NOT_KNOWN not in label):
                raise InputError(f"{name}[{at}][{t}] is {label!r:.40}; a label is a string or None")
    return Column.of([NOT_KNOWN if x is None else str(x) for own in listed for x in own])


_TREE_COLUMNS = {3: "word pos head", 4: "word pos head deprel", 5: "word pos xpos head deprel"}


def from_trees(sentences: Iterable[Sequence[Sequence[Any]]]) -> Corpus:
    """Make a treebank whose tokens are tuples of a word, its tags, its head and its label."""

    def as_text(token: Any) -> Any:
        return (
            [str(c) if type(c) is int else c for c in token]
            if isinstance(token, tuple | list)
            else token
        )

    corpus = from_sentences([[*map(as_text, s)] for s in as_lists(sentences)], labelled=True)
    if len(corpus.table) not in _TREE_COLUMNS:
        raise InputError(
            "tokens should be (word, pos, head), (word, pos, head, label) or (word, pos, xpos,"
            " head, label); `read` gives such with label_column='head'"
        )
    names = {name: at for at, name in enumerate(_TREE_COLUMNS[len(corpus.table)].split())}
    return checked_trees(replace(corpus, names=names | {"label": names["head"]}))


def token_positions(corpus: Corpus) -> list[int]:
    """List the columns that make a corpus's tokens into tuples which the functions above take."""
    names, width = corpus.names, len(corpus.table)
    if "head" in names and names.get("label", names["head"]) == names["head"]:
        wanted = ["word", "pos", "xpos", "head", "deprel"]
    elif (names["word"], names.get("pos"), names.get("label", width - 1)) == (0, 1, width - 1):
        return list(range(width))
    else:
        wanted = ["word", "pos", "label"]
    return [names[name] for name in wanted if name in names]
