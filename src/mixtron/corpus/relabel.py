"""This stage of the reader takes labels out of CoNLL-U's MISC, and maps them as the user asks.

conllu's `parse_dict_value` cannot read MISC: it cuts `Gloss=go=PAST` at the second `=`.
"""

import logging
import re
import unicodedata
from dataclasses import replace

import numpy as np

from mixtron.corpus import schemes
from mixtron.corpus.layout import Layout
from mixtron.corpus.options import ReadOptions
from mixtron.corpus.partial_spans import keeping_marks
from mixtron.corpus.schemes import UNLABELLED, spelling_of
from mixtron.corpus.table import Column, Corpus
from mixtron.corpus.trees import checked_trees
from mixtron.errors import InputError, unknown

log = logging.getLogger(__name__)

SPAN_KEYS = ("NER", "CHUNK")
_MOST_KEYS = 30  # that are looked through for advice
_PREFIX = "misc:"  # a corpus whose labels came from the key NER names their column `misc:NER`


def relabel(table: Corpus, layout: Layout, options: ReadOptions) -> Corpus:
    """Give a table's columns their roles, and map its labels, or check them if they are heads."""
    corpus = replace(table, names=layout.roles)
    label, head = corpus.position("label"), corpus.position("head")
    if label is not None and label == corpus.position("misc"):
        corpus = _with_labels_from_misc(corpus, options)
    if label not in (None, head, corpus.position("word")):
        corpus = relabelled(corpus, options)
    return checked_trees(corpus, options) if label == head else corpus


def relabelled(corpus: Corpus, options: ReadOptions) -> Corpus:
    """Name, cut and map the labels, in that order. What is dropped becomes `_`, and is noted."""
    return keeping_marks(lambda whole: _relabelled(whole, options), corpus)


def _relabelled(corpus: Corpus, options: ReadOptions) -> Corpus:
    names = {str(number): name for number, name in enumerate(options.label_names)}
    mapping = options.label_map

    def cut(label: str) -> str:
        label = names.get(label, unicodedata.normalize("NFC", label).strip(" "))
        return re.sub(options.label_cut, "", label) if options.label_cut else label

    before = corpus.column("label")
    for label in before.types if names else ():
        if label.lstrip("-").isdecimal() and label not in names and label not in mapping:
            cause = f"--label-names has {len(names)} names, and none for {label:.20}"
            raise InputError(cause, *corpus.first_place(before, label))
    _warn_of_misspelt_keys(corpus, mapping)
    before = before.renamed(cut)
    labels = before.renamed(lambda label: mapping.get(label, label) or UNLABELLED)
    if (options.skip_malformed or mapping) and schemes.has_mostly_span_labels(labels):
        if options.skip_malformed:
            spelling = spelling_of(labels)
            labels = labels.renamed(lambda label: label if spelling.fits(label) else UNLABELLED)
        labels = _with_types_mapped(labels, corpus.offsets, mapping)
    is_blank = before.where(lambda label: label == UNLABELLED or not mapping.get(label, label))
    tokens = np.flatnonzero(labels.where(UNLABELLED.__eq__) & ~is_blank).tolist()
    dropped = frozenset(map(corpus.place, tokens))
    return replace(corpus.with_columns({"label": labels}), dropped=dropped)


def _warn_of_misspelt_keys(corpus: Corpus, mapping: dict[str, str]) -> None:
    """Point out a key that only nearly matches. One file may well lack a label altogether."""
    labels = corpus.column("label").types if mapping else []
    present = {*labels, *(parsed[1] for parsed in map(schemes.parse_label, labels) if parsed)}
    for key in sorted(mapping.keys() - present):
        meant = re.split("[,=]", key)[0].casefold()
        for near in sorted(x for x in present - {mapping[key]} if x.casefold() == meant)[:1]:
            cause = f"--label-map finds no {key!r:.40}, though there is {near!r:.40}"
            log.warning("%s: %s; it takes one OLD=NEW at a time", corpus.source, cause)


def _with_types_mapped(labels: Column, offsets: np.ndarray, mapping: dict[str, str]) -> Column:
    """Map through the spans, so that two neighbours whose types are merged stay two."""
    spans, spelling = schemes.spans_of(labels, offsets), spelling_of(labels)
    # A new name such as B-Org is a whole label, and so the old one was no type. B may be a type.
    mapping = {old: "O" if new == spelling.outside else new for old, new in mapping.items()}
    mapping = {old: new for old, new in mapping.items() if len(new) < 2 or not spelling.fits(new)}
    if mapping.keys().isdisjoint(spans.types):
        return labels
    kinds = Column(spans.types, spans.kinds).renamed(lambda kind: mapping.get(kind, kind) or "O")
    mapped = replace(spans, kinds=kinds.codes, types=kinds.types)
    mapped = mapped.keep(kinds.where(lambda kind: kind not in ("O", UNLABELLED)))
    new = spelling.written(
        schemes.labels_of(mapped, offsets, schemes.detect_scheme(labels, offsets))
    )
    values = np.array(new.types, object)[new.codes]
    unread = labels.where(lambda label: not spelling.fits(label))  # which are refused later
    values[unread] = np.array(labels.types, object)[labels.codes[unread]]
    values[spans.starts[kinds.where(UNLABELLED.__eq__)]] = UNLABELLED
    return Column.of(values.tolist())


def misc_key(names: dict[str, int]) -> str | None:
    """Give the key that a corpus's labels came from, if they came from MISC."""
    return next((name.removeprefix(_PREFIX) for name in names if name.startswith(_PREFIX)), None)


def span_keys(cells: Column) -> list[str]:
    """List the keys of MISC whose values are span labels."""
    return [key for key in _keys(cells)[:_MOST_KEYS] if _has_spans(misc_values(cells, key))]


def _items(cell: str) -> dict[str, str]:
    return {key: value for key, _, value in (item.partition("=") for item in cell.split("|"))}


def misc_values(cells: Column, key: str) -> Column:
    """Give one key's value in each cell of MISC, which is empty where there is none."""
    return cells.renamed(lambda cell: _items(cell).get(key, ""))


def _keys(cells: Column) -> list[str]:
    return list(dict.fromkeys(key for cell in cells.types for key in _items(cell)))


def _has_spans(values: Column) -> bool:
    given = values.where(lambda value: value not in ("", UNLABELLED))
    return schemes.has_mostly_span_labels(values.take(given))


def _with_labels_from_misc(corpus: Corpus, options: ReadOptions) -> Corpus:
    """Replace MISC by the values of one key. A token without it is outside any span.

    Asking for MISC itself gives NER or CHUNK if it has one of them, and otherwise whole cells.
    """
    column, asked_for = corpus.column("misc"), options.label_column or "misc"
    present = _keys(column)
    if asked_for.lower() in corpus.names or asked_for.lstrip("-").isdecimal():
        keys = [key for key in SPAN_KEYS if key in present]
    elif not (keys := [key for key in present if key.lower() == asked_for.lower()]):
        known = [*map(str.upper, corpus.names.keys() - {"word", "pos", "label"}), *present]
        cause = f"no token has {asked_for}= in MISC; {unknown('column', asked_for, sorted(known))}"
        raise InputError(cause, corpus.source)
    if len(keys := [asked_for] if asked_for in keys else keys) > 1:
        cause = f"MISC has both {' and '.join(keys[:2])}; name one as the label column"
        raise InputError(cause, corpus.source)
    if not keys:
        return corpus
    labels = misc_values(column, keys[0])
    are_spans = keys[0] in SPAN_KEYS or options.prefers("ner") or options.prefers("chunk")
    absent = "O" if are_spans or _has_spans(labels) else UNLABELLED
    corpus = corpus.with_columns({"misc": labels.renamed(lambda label: label or absent)})
    return replace(corpus, names=corpus.names | {_PREFIX + keys[0]: corpus.names["misc"]})
