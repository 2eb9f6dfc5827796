"""What a corpus holds, and what is odd about it."""

import logging
from typing import Any

import numpy as np

from mixtron.corpus import schemes
from mixtron.corpus.cells import SEPARATORS
from mixtron.corpus.files import interpreted, read_table
from mixtron.corpus.labels import are_span_labels
from mixtron.corpus.names import NUMBERING
from mixtron.corpus.options import ReadOptions
from mixtron.corpus.partial_spans import cut_tokens, widened
from mixtron.corpus.sense import require_breaks, require_sense
from mixtron.corpus.table import Corpus
from mixtron.corpus.trees import checked_trees
from mixtron.errors import InputError

log = logging.getLogger(__name__)

_LONG_SENTENCE = 200


def summarise_file(path: str, options: ReadOptions) -> dict[str, Any]:
    """Describe a corpus for `mixtron inspect`, which only warns of what `train` would doubt."""
    table, layout = read_table(path, options)
    labelled = layout.width - len({layout.names.get(name) for name in NUMBERING} - {None}) > 1
    corpus = interpreted(table, layout, options, labelled=labelled)
    if corpus.position("label") != corpus.position("head") and not layout.header:
        corpus = checked_trees(corpus, ReadOptions(skip_malformed=True))  # only to count them
    try:
        require_sense(corpus, layout, options, labelled=labelled)
        require_breaks(corpus, layout, options)
    except InputError as doubt:
        log.warning("%s", doubt)
    separators = {mark: name for name, mark in SEPARATORS.items()}
    return {
        "kind": "corpus",
        "format": layout.format,
        "separator": None if layout.format == "jsonl" else separators[layout.dialect.separator],
        "columns": layout.width,
        **{f"{role}_column": corpus.names.get(role) for role in ("word", "pos", "label")},
        "skipped_lines": layout.skipped,
        **summarise(corpus),
    }


def summarise(corpus: Corpus) -> dict[str, Any]:
    """Count a corpus's sentences, words, labels, spans and oddities."""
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
        summary |= {"cut_tokens": cut} if (cut := cut_tokens(corpus)) else {}
        labels = widened(corpus).column("label")
        counts = zip(labels.types, np.bincount(labels.codes).tolist(), strict=True)
        summary["labels"] = dict(sorted(counts, key=lambda pair: (-pair[1], pair[0])))
        if are_span_labels(corpus):
            scheme = schemes.detect_scheme(labels, corpus.offsets)
            spans = schemes.spans_of(labels, corpus.offsets)
            summary |= {"scheme": scheme, "spans": len(spans)}
            regular = schemes.well_formed(spans, labels, corpus.offsets, scheme)
            oddities["ill-formed spans"] = int((~regular).sum())
    return summary | {"oddities": {name: count for name, count in oddities.items() if count}}
