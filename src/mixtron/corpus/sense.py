"""Checking that the columns which were taken by default make sense in their roles."""

import logging
import re
from unicodedata import normalize

import numpy as np

from mixtron.config.limits import MANY_LABELS
from mixtron.corpus.layout import PLAIN_TEXT, Layout
from mixtron.corpus.names import ANY_LABELS, role_of
from mixtron.corpus.options import ReadOptions
from mixtron.corpus.roles import marks_spans
from mixtron.corpus.table import Column, Corpus
from mixtron.errors import InputError

log = logging.getLogger(__name__)

_ENOUGH_TOKENS = 20  # below which any shares may come about by chance
_LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z-]+)?:(?!//)")


def require_sense(corpus: Corpus, layout: Layout, options: ReadOptions, *, labelled: bool) -> None:
    """Refuse roles that are very likely wrong, and name the option that settles them."""
    words, doubt = corpus.column("word"), None
    is_bare = layout.format == "columns" and not layout.header
    if layout.format == "columns" and options.format not in ("columns", "tsv"):
        doubt = _sentences_in_cells(
            corpus, corpus.table if is_bare and not options.word_column else [words]
        )
    if layout.format == "columns" and words.types == ["_"] and corpus.tokens > 1:
        doubt = "the column of words is empty; see --word-column"
    if is_bare and not options.word_column:
        doubt = doubt or _ids_as_words(corpus)
    if labelled and not options.label_column:
        doubt = doubt or _two_label_columns(corpus, layout)
        if is_bare and not options.word_column:
            doubt = doubt or _labels_first(corpus)
    if labelled and layout.format == "jsonl":
        doubt = doubt or _unnamed_tags(corpus)
    if doubt:
        raise InputError(doubt, *corpus.place(0))
    _warn_of_odd_words(corpus)
    if labelled:
        _warn_of_twin_labels(corpus)
    if labelled and not options.label_column:
        _warn_of_spans_for_tags(corpus, layout, options)


def _warn_of_odd_words(corpus: Corpus) -> None:
    words = corpus.column("word")
    prefix = _LANGUAGE.match(words.types[0])
    if prefix and len(words.types) > 2 and all(map(_LANGUAGE.match, words.types)):
        cause = "so affixes and shapes will be useless; remove it"
        log.warning("%s: every word has a prefix like %r, %s", corpus.source, prefix[0], cause)


def _warn_of_twin_labels(corpus: Corpus) -> None:
    """Point out a likely slip of the keyboard. In a large tag set, case may tell tags apart."""
    labels, seen = corpus.column("label"), dict[str, str]()
    for label in labels.types if len(labels.types) <= MANY_LABELS else ():
        twin = seen.setdefault(normalize("NFKC", label).casefold().rstrip(".") or label, label)
        if twin != label:
            cause = f"{label!r:.40} and {twin!r:.40} are two labels; --label-map can merge them"
            log.warning("%s:%d: %s", *corpus.first_place(labels, label), cause)
            return


def _warn_of_spans_for_tags(corpus: Corpus, layout: Layout, options: ReadOptions) -> None:
    """Point out that a column called `tag` holds spans, if the task's own column holds none."""
    for name in filter(options.prefers, layout.names):
        own = corpus.table[layout.names[name]]
        if marks_spans(corpus.column("label")) and not marks_spans(own):
            cause = f"the labels mark spans; to learn column {name}, pass --label-column {name}"
            log.warning("%s: %s", corpus.source, cause)
            return


def _sentences_in_cells(corpus: Corpus, suspects: list[Column]) -> str | None:
    """Doubt rows that are whole sentences, whether in one cell or with a word in each."""
    if len(suspects) > 3 and all(cell[-1] in ".!?" for cell in corpus.table[-1].types):
        return PLAIN_TEXT
    spaced = [c for c in corpus.table if " " in "".join(c.types)]
    spaced = [c for c in spaced if c.where(lambda cell: " " in cell[1:]).mean() > 0.5]
    long = [c for c in spaced if c.where(lambda cell: cell.count(" ") > 1).mean() > 0.5]
    if any(column in long or (column in spaced and len(spaced) > 1) for column in suspects):
        return (
            "each row holds a whole sentence in a cell, where one token was expected; put a token"
            " on each row, or use JSON lines, or to tag plain text `predict --text`"
            " (--format columns reads these as tokens)"
        )
    return None


def _unnamed_tags(corpus: Corpus) -> str | None:
    are_numbers = all(label.lstrip("-").isdecimal() for label in corpus.column("label").types)
    if are_numbers and corpus.position("head") != corpus.position("label"):
        return "the tags are numbers; give their names, as in --label-names O,B-PER,I-PER"
    return None


def _ids_as_words(corpus: Corpus) -> str | None:
    def repeats(column: Column) -> float:
        return float(np.mean(column.codes[1:] == column.codes[:-1]))

    if corpus.tokens < _ENOUGH_TOKENS or len(corpus.table) < 3:
        return None
    words = corpus.column("word")
    if repeats(words) > 0.6 and any(len(c.types) > 7 and repeats(c) < 0.5 for c in corpus.table):
        return (
            f"column {corpus.names['word']} ({words.types[0]!r:.30}) stays the same from row to"
            " row, as ids do; pass --word-column, and --sentence-column if it names the sentences"
        )
    return None


def _two_label_columns(corpus: Corpus, layout: Layout) -> str | None:
    """Doubt a second column of span labels, unless POS tags precede it or names tell them apart."""
    word, label = corpus.names["word"], corpus.names["label"]
    if layout.format == "conllu" or not marks_spans(corpus.table[label]):
        return None
    others = {word + 1} - {layout.width}
    if layout.header:
        labels = {at for name, at in layout.names.items() if role_of(name) == "label"}
        plain = {at for name, at in layout.names.items() if re.fullmatch(ANY_LABELS, name)}
        others = plain - {layout.names["label"]} if label in labels else set(range(layout.width))
    for at in sorted(others - {word, label}):
        if marks_spans(corpus.table[at]):
            cause = f"columns {at} and {label} both hold span labels"
            return f"{cause}; say which to use, as in --label-column {at}"
    return None


def _labels_first(corpus: Corpus) -> str | None:
    words, labels = corpus.column("word"), corpus.column("label")
    counts = np.bincount(labels.codes)
    is_open_class = len(counts) > max(len(words.types), 12) and (counts == 1).mean() > 0.3
    if marks_spans(words) and not marks_spans(labels):
        cause = f"the words ({words.types[0]!r:.20}, ...) are span labels"
    elif is_open_class and corpus.tokens >= _ENOUGH_TOKENS:
        cause = (
            f"the {corpus.tokens:,} tokens have {len(counts):,} labels, more than they have words"
        )
    else:
        return None
    first = corpus.names["word"]
    word = max(range(first + 1, len(corpus.table))[:2], key=lambda at: len(corpus.table[at].types))
    return f"{cause}; if the label comes first, pass --label-column {first} --word-column {word}"
