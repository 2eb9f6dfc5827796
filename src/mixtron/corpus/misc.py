"""Labels as items of CoNLL-U's MISC, such as `NER=B-PER`, where they have no column.

conllu's `parse_dict_value` cannot serve: it cuts `Gloss=go=PAST` at the second `=`.
"""

from dataclasses import replace

from mixtron.corpus.options import ReadOptions
from mixtron.corpus.schemes import has_mostly_span_labels
from mixtron.corpus.spellings import UNLABELLED
from mixtron.corpus.table import Column, Corpus
from mixtron.errors import InputError, unknown

SPAN_KEYS = ("NER", "CHUNK")
_MOST_KEYS = 30  # that are looked through for advice
_PREFIX = "misc:"  # a corpus whose labels came from the key NER names their column `misc:NER`


def _items(cell: str) -> dict[str, str]:
    return {key: value for key, _, value in (item.partition("=") for item in cell.split("|"))}


def with_items(cells: Column, key: str, values: Column) -> Column:
    """End each cell with KEY=VALUE, in place of any earlier value."""

    def others(cell: str) -> list[str]:
        return [item for item in cell.split("|") if item != "_" and not item.startswith(f"{key}=")]

    pairs = zip(cells.values(), values.values(), strict=True)
    return Column.of(["|".join([*others(cell), f"{key}={value}"]) for cell, value in pairs])


def key_in(names: dict[str, int]) -> str | None:
    """Give the key that a corpus's labels came from, if they came from MISC."""
    return next((name.removeprefix(_PREFIX) for name in names if name.startswith(_PREFIX)), None)


def _values(cells: Column, key: str) -> Column:
    return cells.renamed(lambda cell: _items(cell).get(key, ""))


def _keys(cells: Column) -> list[str]:
    return list(dict.fromkeys(key for cell in cells.types for key in _items(cell)))


def _has_spans(values: Column) -> bool:
    given = values.where(lambda value: value not in ("", UNLABELLED))
    return has_mostly_span_labels(values.take(given))


def span_keys(cells: Column) -> list[str]:
    """List the keys of MISC whose values are span labels."""
    return [key for key in _keys(cells)[:_MOST_KEYS] if _has_spans(_values(cells, key))]


def with_labels_from_misc(corpus: Corpus, options: ReadOptions) -> Corpus:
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
    labels = _values(column, keys[0])
    are_spans = keys[0] in SPAN_KEYS or options.prefers("ner") or options.prefers("chunk")
    absent = "O" if are_spans or _has_spans(labels) else UNLABELLED
    corpus = corpus.with_columns({"misc": labels.renamed(lambda label: label or absent)})
    return replace(corpus, names=corpus.names | {_PREFIX + keys[0]: corpus.names["misc"]})
