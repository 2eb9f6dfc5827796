"""What a corpus holds, and what is odd about it."""

from dataclasses import replace
from typing import Any

import numpy as np

from mixtron.corpus import schemes
from mixtron.corpus.files import read_with_layout
from mixtron.corpus.layout import SEPARATORS
from mixtron.corpus.options import ReadOptions
from mixtron.corpus.roles import assign_roles
from mixtron.corpus.table import Corpus

_LONG_SENTENCE = 200


def summarise_file(path: str, options: ReadOptions) -> dict[str, Any]:
    corpus, layout = read_with_layout(path, options, labelled=False)
    numbering = sum(name in layout.names for name in ("id", "sentence"))
    if layout.width - numbering > 1:
        corpus = replace(corpus, names=assign_roles(layout, options, corpus.source, labelled=True))
    return {
        "kind": "corpus",
        "format": layout.format,
        "separator": next(name for name, mark in SEPARATORS.items() if mark == layout.separator),
        "columns": layout.width,
        **{f"{role}_column": corpus.names.get(role) for role in ("word", "pos", "label")},
        "skipped_lines": layout.skipped,
        **summarise(corpus),
    }


def summarise(corpus: Corpus) -> dict[str, Any]:
    words, lengths = corpus.column("word"), np.diff(corpus.offsets)
    oddities = corpus.oddities | {
        f"sentences of over {_LONG_SENTENCE} tokens": int((lengths > _LONG_SENTENCE).sum()),
        "word types with a space or an invisible character": sum(
            " " in word or not word.isprintable() for word in words.types
        ),
    }
    summary: dict[str, Any] = {
        "documents": len(np.unique(corpus.documents)),
        "sentences": len(corpus),
        "tokens": corpus.tokens,
        "word_types": len(words.types),
        "longest_sentence": corpus.longest,
        "labels": {},
        "scheme": None,
    }
    if "label" in corpus.names:
        labels = corpus.column("label")
        counts = zip(labels.types, np.bincount(labels.codes).tolist(), strict=True)
        summary["labels"] = dict(sorted(counts, key=lambda pair: (-pair[1], pair[0])))
        if schemes.has_span_labels(labels):
            scheme = schemes.detect_scheme(labels, corpus.offsets)
            spans = schemes.spans_of(labels, corpus.offsets)
            summary |= {"scheme": scheme, "spans": len(spans)}
            regular = schemes.well_formed(spans, labels, corpus.offsets, scheme)
            oddities["ill-formed spans"] = int((~regular).sum())
    return summary | {"oddities": {name: count for name, count in oddities.items() if count}}
