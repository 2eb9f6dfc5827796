"""`mixtron inspect` says what a corpus or a model holds, and how a corpus was read."""

import json
import logging
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from mixtron.corpus import schemes
from mixtron.corpus.check import check_roles, check_sentence_breaks, require_span_labels
from mixtron.corpus.files import read_table
from mixtron.corpus.layout import SEPARATORS, Layout
from mixtron.corpus.options import ReadOptions
from mixtron.corpus.parse import parser_of
from mixtron.corpus.partial_spans import cut_tokens, widened
from mixtron.corpus.relabel import relabel
from mixtron.corpus.roles import NUMBERING
from mixtron.corpus.sniff import sniff_roles
from mixtron.corpus.table import Corpus
from mixtron.corpus.trees import checked_trees
from mixtron.errors import InputError
from mixtron.storage.archive import is_archive

log = logging.getLogger(__name__)

_MOST_LISTED = 60
_LONG_SENTENCE = 200
_OF_ALL_FORMATS = "skipped_lines", "encoding", "header", "names", "comments"
_OF_COLUMNS = "quoted", "sentence_ids", "blank_lines_split", "first_id_splits", "variable_width"


def run(path: str, reading: ReadOptions, top: int, *, as_json: bool) -> None:
    """Print a summary of a model file, or else of a corpus."""
    if is_archive(Path(path)):
        summary = _model(Path(path), top, all_settings=as_json)
    else:
        summary = summarise_file(path, reading)
    text = json.dumps(summary, indent=2, ensure_ascii=False)
    print(text if as_json else "\n".join(_as_text(summary)))


def summarise_file(path: str, options: ReadOptions) -> dict[str, Any]:
    """Describe a corpus, and only warn of what `train` would doubt."""
    table, layout = read_table(path, options)
    labelled = layout.width - len({layout.names.get(name) for name in NUMBERING} - {None}) > 1
    layout = sniff_roles(table, layout, options, labelled=labelled)
    corpus = relabel(table, layout, options)
    if corpus.position("label") != corpus.position("head") and not layout.header:
        corpus = checked_trees(corpus, ReadOptions(skip_malformed=True))  # only to count them
    try:
        check_roles(corpus, layout, options, labelled=labelled)
        check_sentence_breaks(corpus, layout, options)
    except InputError as doubt:
        log.warning("%s", doubt)
    return {"kind": "corpus", **_layout(layout), **_counts(corpus)}


def _layout(layout: Layout) -> dict[str, Any]:
    """Give a layout's fields. Those that its format has no use for are None."""
    separators = {mark: name for name, mark in SEPARATORS.items() if layout.format != "jsonl"}
    is_columns = parser_of(layout.format) is parser_of("columns")
    return {
        "format": layout.format,
        "separator": separators.get(layout.separator),
        "columns": layout.width,
        **{f"{role}_column": layout.roles.get(role) for role in ("word", "pos", "label")},
        **{name: getattr(layout, name) for name in _OF_ALL_FORMATS},
        **{name: getattr(layout, name) if is_columns else None for name in _OF_COLUMNS},
    }


def _counts(corpus: Corpus) -> dict[str, Any]:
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
        with suppress(InputError):  # since a span task would refuse these labels
            require_span_labels(corpus)
            if labels.types != [schemes.UNLABELLED]:
                scheme = schemes.detect_scheme(labels, corpus.offsets)
                spans = schemes.spans_of(labels, corpus.offsets)
                summary |= {"scheme": scheme, "spans": len(spans)}
                regular = schemes.well_formed(spans, labels, corpus.offsets, scheme)
                oddities["ill-formed spans"] = int((~regular).sum())
    return summary | {"oddities": {name: count for name, count in oddities.items() if count}}


def _model(path: Path, top: int, *, all_settings: bool) -> dict[str, Any]:
    from mixtron.models.loading import load_model

    model = load_model(path)
    card = model.card.stored()
    info = {key: card[key] for key in ("task", "epoch", "dev_score", "settings")}
    unused = set() if all_settings else model.card.settings.unused(model.card.task)
    info["settings"] = {name: own for name, own in card["settings"].items() if name not in unused}
    return {"kind": "model", **info, **model.summary(top)}


def _as_text(summary: dict[str, Any]) -> Iterator[str]:
    for key, value in summary.items():
        if key == "features":
            yield "strongest features:"
            yield from ("{weight:12.3f}  {label:12} {feature}".format(**entry) for entry in value)
        elif value is not None:
            yield f"{key.replace('_', ' ') + ':':18} {_inline(value)}"


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        value = [f"{name} {_inline(entry)}" for name, entry in value.items()]
    if isinstance(value, list | tuple):
        more = f", and {len(value) - _MOST_LISTED:,} more" if len(value) > _MOST_LISTED else ""
        return ", ".join(map(str, value[:_MOST_LISTED])) + more or "none"
    return format(value, {int: ",", float: "g"}.get(type(value), ""))
