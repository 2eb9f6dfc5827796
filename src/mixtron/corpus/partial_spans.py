"""Gold spans that begin or end within a token, which no labelling of the tokens can get right.

Such a span covers the whole token, and its type is marked. Training drops the mark, and so learns
the wider span. Scoring keeps it, and so counts a miss, as the offsets themselves would.
"""

from collections.abc import Callable

import numpy as np

from mixtron.corpus.table import Column, Corpus

PARTIAL = "(partial)"
CUTTING_SPANS = "spans that cut a token"


def _is_partial(label: str) -> bool:
    return label.endswith(PARTIAL)


def widened(corpus: Corpus) -> Corpus:
    """Take each partial span for an ordinary one."""
    labels = corpus.column("label")
    if not any(map(_is_partial, labels.types)):
        return corpus
    return corpus.with_columns({"label": labels.renamed(lambda name: name.removesuffix(PARTIAL))})


def keeping_marks(relabel: Callable[[Corpus], Corpus], corpus: Corpus) -> Corpus:
    """Change a corpus's labels by a function that knows only the ordinary types."""
    if (whole := widened(corpus)) is corpus:
        return relabel(corpus)
    changed, was_partial = relabel(whole), corpus.column("label").where(_is_partial)
    pairs = zip(changed.column("label").values(), was_partial, strict=True)
    labels = [label + PARTIAL if is_cut and "-" in label else label for label, is_cut in pairs]
    return changed.with_columns({"label": Column.of(labels)})


def cut_tokens(corpus: Corpus) -> list[str]:
    """List the place and the tokens of each partial span."""
    labels, words = corpus.column("label").values(), corpus.column("word").values()
    found: list[str] = []
    for token in np.flatnonzero(corpus.column("label").where(_is_partial)).tolist():
        is_first = not (found and labels[token].startswith("I-"))
        found += ["{}:{}".format(*corpus.place(token))] * is_first
        found[-1] += f" {words[token]}"
    return found
