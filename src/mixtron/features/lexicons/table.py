"""A lexicon as a model keeps it: the 64-bit hashes of its entries, sorted, and their classes."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from mixtron.config.limits import MAX_PHRASE_WORDS
from mixtron.corpus.table import Column, Corpus
from mixtron.features.murmur import hash_strings
from mixtron.storage.archive import Arrays
from mixtron.text.forms import composed, folded

UNLISTED = "?"  # the class of a word that is not in the lexicon, or in no phrase of it
_PLACES = "BIES"  # in a phrase: beginning, inside, end, single
_BASE = np.uint64(0x9E3779B97F4A7C15)  # a phrase's key is a polynomial in this, modulo 2^64


def keys_of(words: Sequence[str]) -> np.ndarray:
    """Hash each word, in its composed form."""
    return hash_strings(["", *map(composed, words)])[1:]


def phrase_keys(phrases: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Hash each phrase or token by its pieces, in any case, and count those pieces.

    Tokens then match a phrase however the text was cut: `St. John's` may be two tokens or five.
    """
    from mixtron.text.scripts import pieces  # slow to import

    by_phrase = [pieces(folded(phrase)) or [phrase] for phrase in phrases]
    lengths = np.array(list(map(len, by_phrase)), np.int64)
    starts, own = np.cumsum(lengths) - lengths, keys_of(list(chain.from_iterable(by_phrase)))
    keys, longer = own[starts], np.arange(len(starts))
    for position in range(1, lengths.max(initial=0)):
        longer = longer[lengths[longer] > position]
        keys[longer] = keys[longer] * _BASE + own[starts[longer] + position]
    return keys, lengths


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Entry i has the hash `keys[i]`, and in column c the class `names[classes[i, c]]`."""

    keys: np.ndarray
    classes: np.ndarray
    names: list[str]
    suffixes: list[str]  # of its columns' names
    longest: int = 0  # the most tokens that a phrase may have; 0 if its entries are words
    of_pieces: bool = False  # whether phrases are hashed by their pieces, or by whole words

    def columns(self, corpus: Corpus, group: str) -> dict[str, Column]:
        """Give each token's classes, as columns by name."""
        words = corpus.column("word")
        if self.longest:
            return {group: self._in_phrases(words, corpus.offsets)}
        entries = self._find(keys_of(words.types))
        lowered = self._find(keys_of([word.lower() for word in words.types]))
        entries = np.where(entries < 0, lowered, entries)
        codes = np.where(entries[:, None] < 0, len(self.names), self.classes[entries])
        return {
            group + suffix: Column([*self.names, UNLISTED], own[words.codes]).take(slice(None))
            for suffix, own in zip(self.suffixes, codes.T, strict=True)
        }

    def covers_any(self, corpus: Corpus) -> bool:
        """Tell whether any of a corpus's tokens gets a class from it."""
        return next(iter(self.columns(corpus, "").values())).types != [UNLISTED]

    def _find(self, keys: np.ndarray) -> np.ndarray:
        """Give the entry of each key, or -1."""
        nearest = self.keys.searchsorted(keys) % len(self.keys)
        return np.where(self.keys[nearest] == keys, nearest, -1)

    def _in_phrases(self, words: Column, offsets: np.ndarray) -> Column:
        """Mark each token with its place in the longest phrase that covers it, and that's type."""
        if self.of_pieces:
            by_type, lengths = phrase_keys(words.types)
        else:
            by_type = keys_of([word.lower() for word in words.types])
            lengths = np.ones(len(by_type), np.int64)
        word_keys, shifts = by_type[words.codes], (_BASE ** lengths.astype(np.uint64))[words.codes]
        ends = np.repeat(offsets[1:], np.diff(offsets))
        marks, starts, keys = np.full(len(ends), -1), np.arange(len(ends)), word_keys
        for length in range(1, self.longest + 1):
            entries = self._find(keys)
            found, kinds = starts[entries >= 0], self.classes[entries[entries >= 0], 0]
            places = "S" if length == 1 else "B" + "I" * (length - 2) + "E"
            for position, place in enumerate(places if len(found) else ""):
                marks[found + position] = len(_PLACES) * kinds + _PLACES.index(place)
            has_more = starts + length < ends[starts]
            starts = starts[has_more]
            keys = keys[has_more] * shifts[starts + length] + word_keys[starts + length]
        used, codes = np.unique(marks, return_inverse=True)
        kinds, places_used = np.divmod(used, len(_PLACES))
        spelled = [
            UNLISTED if kind < 0 else f"{_PLACES[place]}-{self.names[kind]}"
            for kind, place in zip(kinds.tolist(), places_used.tolist(), strict=True)
        ]
        return Column(spelled, codes.astype(np.int32))

    def stored(self) -> tuple[dict[str, Any], Arrays]:
        """Convert to a header and arrays, for a file."""
        header = {key: getattr(self, key) for key in ("names", "suffixes", "longest", "of_pieces")}
        return header, {"keys": self.keys, "classes": self.classes}

    @classmethod
    def restored(cls, header: dict[str, Any], arrays: Arrays) -> "Lexicon":
        """Undo `stored`, or raise a ValueError."""
        own = cls(arrays["keys"], arrays["classes"], **header)
        if not (
            (own.keys.dtype, own.classes.dtype, own.keys.ndim) == (np.uint64, np.int32, 1)
            and own.classes.shape == (len(own.keys), len(own.suffixes))
            and 0 <= own.classes.min() <= own.classes.max() < len(own.names)
            and {*map(type, own.names + own.suffixes)} == {str}
            and own.longest in range(MAX_PHRASE_WORDS + 1)
        ):
            raise ValueError("a lexicon's classes do not fit its entries")
        return own
