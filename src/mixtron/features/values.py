"""The values that templates can read in a corpus, each computed and hashed once per word type.

A *view* is a column with some attributes applied, such as `word.lower.suffix(3)`. Its values are
numbered by *code*: ABSENT, then the places beyond a sentence, then the column's types.
"""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate, chain, pairwise
from typing import cast

import numpy as np

from mixtron.corpus.table import Corpus
from mixtron.features.attributes import AFFIXES, ATTRIBUTES, attribute
from mixtron.features.murmur import hash_affixes, hash_strings
from mixtron.features.templates import MAX_OFFSET, Step
from mixtron.text.forms import composed

# What a template sees beyond the sentence, by distance. No token holds a NUL.
_NO_TOKENS = ["", *(f"\0{distance:+}" for distance in range(-MAX_OFFSET, MAX_OFFSET + 1))]
BEYOND_ZERO, FIRST_TYPE = 1 + MAX_OFFSET, len(_NO_TOKENS)

View = tuple[str, tuple[Step, ...]]


@cache
def _no_token_hashes() -> np.ndarray:
    return hash_strings(_NO_TOKENS)


@cache
def _cut(view: View) -> tuple[View, int, bool]:
    """Split a view into a whole one, and the affix of that which `hash_affixes` is to take."""
    column, steps = view
    if not steps or steps[-1][0] not in AFFIXES:
        return view, 0, False
    direction, required = AFFIXES[steps[-1][0]]
    return (column, steps[:-1]), direction * steps[-1][1], required


class Values:
    """Some views of one corpus. The hash of a view's value is `hashes[starts[view] + code]`."""

    def __init__(self, views: Sequence[View], corpus: Corpus) -> None:
        self._views, self._corpus = views, corpus
        self._texts: dict[View, list[str]] = {}
        self._absent: dict[View, list[int]] = {}  # the types that have no value, and so read ""
        cuts = list(map(_cut, views))
        wholes = {view: self.texts_of(view) for view in dict.fromkeys(cut[0] for cut in cuts)}
        firsts = dict(zip(wholes, accumulate(map(len, wholes.values()), initial=0), strict=False))
        runs = [(firsts[whole], len(wholes[whole]), size, needed) for whole, size, needed in cuts]
        hashes = hash_affixes(list(chain(*wholes.values())), runs)
        bounds = pairwise(accumulate((run[1] for run in runs), initial=0))
        by_view = [hashes[start:end] for start, end in bounds]
        for (whole, _, _), own in zip(cuts, by_view, strict=True):
            if whole in self._absent:
                own[self._absent[whole]] = 0
        self.starts = np.array([0, *accumulate(FIRST_TYPE + run[1] for run in runs)])
        parts = (part for own in by_view for part in (_no_token_hashes(), own))
        self.hashes = np.concatenate([hashes[:0], *parts])

    def texts_of(self, view: View) -> list[str]:
        """Give the value of each of the column's types."""
        column, steps = view
        if view not in self._texts and not steps:
            self._texts[view] = list(map(composed, self._corpus.column(column).types))
        if view not in self._texts:
            (name, size), before = steps[-1], steps[:-1]
            is_of_shape = name in ATTRIBUTES and ATTRIBUTES[name].of_shape
            source = column, before + (("shape", 0),) * is_of_shape
            inputs = self.texts_of(source)
            if absent := set(self._absent.get(source, ())):
                results = iter(
                    attribute(name, size, [t for i, t in enumerate(inputs) if i not in absent])
                )
                texts = [None if at in absent else next(results) for at in range(len(inputs))]
            else:
                texts = attribute(name, size, inputs)
            if not all(texts):
                self._absent[view] = [at for at, text in enumerate(texts) if text is None]
                texts = [text or "" for text in texts]
            self._texts[view] = cast(list[str], texts)
        return self._texts[view]

    def strings(self, places: np.ndarray) -> list[str]:
        """Spell out the values at these places in `hashes`, which are in ascending order."""
        strings: list[str] = []
        by_view = np.split(places, np.searchsorted(places, self.starts[1:-1]))
        for view, start, own in zip(self._views, self.starts, by_view, strict=False):
            (whole, size, _), codes = _cut(view), own - start
            strings += map(_NO_TOKENS.__getitem__, codes[codes < FIRST_TYPE].tolist())
            types = codes[codes >= FIRST_TYPE] - FIRST_TYPE
            texts = map(self.texts_of(whole).__getitem__, types.tolist())
            strings += (t[:size] if size > 0 else t[size:] for t in texts) if size else texts
        return strings
