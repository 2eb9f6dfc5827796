"""A partial span begins or ends within a token, so no labelling of the tokens gets it right.

Such a span covers the whole token, and its type is marked. Training drops the mark, and so learns
the wider span. Scoring keeps it, and so counts a miss, as the offsets themselves would.
"""

import re
from collections.abc import Callable

import numpy as np

from mixtron.corpus.table import Column, Corpus

CUTTING_SPANS = "spans that cut a token"
_MARK = re.compile(r"\(partial:[0-9]+:[0-9]+\)$")


def marked(kind: str, start: int, end: int) -> str:
    """Mark a type with the characters of its tokens that it covers, so only its like equals it."""
    return f"{kind}(partial:{start}:{end})"


def _mark(label: str) -> str:
    return found[0] if (found := _MARK.search(label)) else ""


def widened(corpus: Corpus) -> Corpus:
    """Take each partial span for an ordinary one."""
    labels = corpus.column("label")
    if not any(map(_mark, labels.types)):
        return corpus
    return corpus.with_columns({"label": labels.renamed(lambda label: _MARK.sub("", label))})


def keeping_marks(relabel: Callable[[Corpus], Corpus], corpus: Corpus) -> Corpus:
    """Change a corpus's labels by a function that knows only the ordinary types."""
    if (whole := widened(corpus)) is corpus:
        return relabel(corpus)
    changed, marks = relabel(whole), corpus.column("label").renamed(_mark)
    pairs = zip(changed.column("label").values(), marks.values(), strict=True)
    labels = [label + mark if "-" in label else label for label, mark in pairs]
    return changed.with_columns({"label": Column.of(labels)})


def cut_tokens(corpus: Corpus) -> list[str]:
    """List the place and the tokens of each partial span."""
    labels, words = corpus.column("label").values(), corpus.column("word").values()
    found: list[str] = []
    is_marked = corpus.column("label").where(lambda label: bool(_mark(label)))
    for token in np.flatnonzero(is_marked).tolist():
        is_first = not (found and labels[token].startswith("I-"))
        found += ["{}:{}".format(*corpus.place(token))] * is_first
        found[-1] += f" {words[token]}"
    return found
