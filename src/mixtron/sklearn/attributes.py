"""Tokens that a user describes by *attributes*, as python-crfsuite takes them, and their features.

    {"word": "Ada", "title": True, "size": 0.5, "near": {"left": ["a", "b"]}}

has the attributes word:Ada, title, size, near:left:a and near:left:b, each with a value.
"""

from array import array
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import chain, count
from numbers import Real
from typing import Any

import numpy as np

from mixtron.config.limits import LARGEST_NUMBER, require_memory
from mixtron.corpus.in_memory import as_lists, label_column
from mixtron.corpus.table import Column, Corpus, offsets_of, owners_of
from mixtron.errors import InputError
from mixtron.features.dictionary import Dictionary
from mixtron.features.extractor import Extractor, Features
from mixtron.features.templates import parse_templates
from mixtron.jit.threads import ONE_THREAD, Threads

TEMPLATE = "attributes[0]"  # no file has this column, so the commands refuse such a model
_BATCH = 16_384  # tokens, whose distinct pairs are remembered. All their numbers may differ
_PLAIN = (str, int, float, np.bool_, Real)
_Pairs = Collection[tuple[Any, Any]]


@dataclass(frozen=True, eq=False, repr=False)
class AttributeCorpus(Corpus):
    """A corpus without words, whose tokens have attributes. It cannot be cut into parts."""

    attributes: Column = field(kw_only=True)  # those of all the tokens, in turn
    values: np.ndarray = field(kw_only=True)
    owners: np.ndarray = field(kw_only=True)  # the token that each is of


def corpus_of(sentences: Any, labels: Any, names: tuple[str, str] = ("X", "y")) -> AttributeCorpus:
    """Read sentences of attributes, and their labels unless those are None.

    An error gives its place in the argument, which `names` has the name of.
    """
    listed = as_lists(map(_as_list, sentences))
    tokens, offsets = list(chain.from_iterable(listed)), offsets_of(map(len, listed))
    numbers = owners_of(offsets)

    def place(token: int) -> str:
        return f"{names[0]}[{numbers[token]}][{token - offsets[numbers[token]]}]"

    code_of: dict[str, int] = defaultdict(count().__next__)
    parts = []
    for first in range(0, len(tokens) or 1, _BATCH):
        batch = tokens[first : first + _BATCH]
        try:
            parts.append(_coded(batch, map(dict.items, batch), code_of))
        except TypeError:  # some token is no flat dict
            flat = [_flattened(own, partial(place, at)) for at, own in enumerate(batch, first)]
            parts.append(_coded(flat, flat, code_of))
    codes, values, counts = map(np.concatenate, zip(*parts, strict=True))
    attributes, owners = (
        Column(list(code_of), codes),
        np.arange(len(tokens), dtype=np.int32).repeat(counts),
    )
    for odd in np.flatnonzero(~(np.abs(values) <= LARGEST_NUMBER))[:1]:
        cause = f"{attributes.types[codes[odd]]!r:.60} is {values[odd]:g}"
        raise InputError(f"{cause}; a value must be within ±{LARGEST_NUMBER:g}", place(owners[odd]))
    blank = Column.blank(len(tokens))
    return AttributeCorpus(
        [
            blank,
            blank if labels is None else label_column(map(_as_list, labels), offsets, names[1]),
        ],
        {"word": 0, "label": 1},
        offsets,
        np.zeros(len(listed), int),
        numbers + 1,
        f"<{names[1]}>",
        attributes=attributes,
        values=values,
        owners=owners,
    )


def _as_list(sentence: Any) -> Any:
    """Open a python-crfsuite `ItemSequence`, or a string of labels such as "BMES"."""
    if type(sentence).__name__ == "ItemSequence":
        return sentence.items()
    return list(sentence) if isinstance(sentence, str) else sentence


def _coded(
    tokens: Sequence[Any], items: Iterable[_Pairs], code_of: dict[str, int]
) -> tuple[np.ndarray, ...]:
    """Give the attributes of some tokens' items as codes and values, and count each token's.

    Only the distinct pairs cost any Python. One that is not flat is a TypeError.
    """
    pairs: dict[tuple[Any, Any], int] = defaultdict(count().__next__)
    found = np.fromiter(map(pairs.__getitem__, chain.from_iterable(items)), np.intp)
    values = array("f", [1 if isinstance(value, str) else value for _, value in pairs])
    names = [key + ":" + value if isinstance(value, str) else key + "" for key, value in pairs]
    codes = np.fromiter(map(code_of.__getitem__, names), np.int32)
    return codes[found], np.asarray(values)[found], np.fromiter(map(len, tokens), np.intp)


def _flattened(part: Any, place: Callable[[], str], prefix: str = "") -> _Pairs:
    """List a token's keys with their strings or numbers. Those in a list go by their positions."""
    if isinstance(part, Mapping):
        items: _Pairs = part.items()
    elif isinstance(part, Iterable) and not isinstance(part, str | bytes):
        # A set's own order differs from one process to the next, and so would the sums' last bits.
        part = sorted(part, key=str) if isinstance(part, set | frozenset) else part
        items = [(x, True) if isinstance(x, str | bytes) else (at, x) for at, x in enumerate(part)]
    elif prefix:
        cause = f"{prefix[:-1]!r:.60} is {part!r:.40}, and no string, number, list or dict"
        raise InputError(cause, place())
    else:
        raise InputError(f"a token is a dict or a list of strings, not {part!r:.40}", place())
    flat: list[tuple[Any, Any]] = []
    for key, value in items:
        key = key.decode() if type(key) is bytes else key
        value = value.decode() if type(value) is bytes else value
        if isinstance(value, _PLAIN):
            flat.append((f"{prefix}{key}", value))
        else:
            flat += _flattened(value, place, f"{prefix}{key}:")
    return flat


class AttributeExtractor(Extractor):
    """An extractor whose predicates are an `AttributeCorpus`'s attributes."""

    @classmethod
    def of(cls, stored: Extractor | None = None) -> "AttributeExtractor":
        """Make one that has the attributes of a model from a file, or else none."""
        own = stored or Extractor.blank(TEMPLATE, parse_templates(TEMPLATE, "attributes"))
        return cls(own.text, own.templates, own.nodes, own.edges)

    @cached_property
    def columns(self) -> list[str]:
        """It reads no column."""
        return []

    @cached_property
    def ids(self) -> dict[str, int]:
        """The id of each attribute that it knows, from 1."""
        assert isinstance(self.nodes, Dictionary)
        strings = self.nodes.strings
        return {strings[value]: at for at, value in enumerate(self.nodes.values[:, 0].tolist(), 1)}

    def ids_in(self, corpus: AttributeCorpus) -> np.ndarray:
        """Give the id of each of a corpus's attributes, or 0."""
        ids = self.ids
        of_types = np.array([ids.get(name, 0) for name in corpus.attributes.types], np.uint32)
        return of_types[corpus.attributes.codes]

    def extract(self, corpus: Corpus) -> Features:
        """Lay out each token's attributes in a row, less those that count for nothing."""
        assert isinstance(corpus, AttributeCorpus)
        ids = self.ids_in(corpus)
        counts_for = (ids > 0) & (corpus.values != 0)
        counts = np.bincount(corpus.owners[counts_for], minlength=corpus.tokens)
        width = counts.max(initial=1)
        require_memory(
            24 * corpus.tokens * int(width),
            f"giving {corpus.tokens:,} tokens room for {width:,} attributes each",
            lambda _: "give the token that has so many fewer",
        )
        is_filled, values = np.arange(width) < counts[:, None], corpus.values[counts_for]
        nodes = np.zeros(is_filled.shape, np.uint32)
        nodes[is_filled] = ids[counts_for]
        features = Features.of(nodes, nodes[:, :0].copy(), corpus.offsets, signed=False)
        if (values == 1).all():
            return features
        scales = np.zeros(is_filled.shape, np.float32)
        scales[is_filled] = values
        return features._replace(scales=scales)

    def extended(self, corpus: Corpus, threads: Threads = ONE_THREAD) -> tuple[Extractor, Features]:
        """Add a corpus's attributes, and find its features."""
        assert isinstance(corpus, AttributeCorpus)
        names = ["", *dict.fromkeys([*self.ids, *corpus.attributes.types])]
        values = np.arange(1, len(names), dtype=np.int32)[:, None]
        nodes = Dictionary(self.nodes.templates, np.zeros(len(values), np.uint16), values, names)
        grown = replace(self, nodes=nodes)
        return grown, grown.extract(corpus)
