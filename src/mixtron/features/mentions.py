"""Other mentions of a capitalised word, whose surroundings a template may use.

`word[-1]@next1` is the word before the next mention. Mentions match whatever their case, and lie
within REACH tokens in the same document; a corpus that marks no documents counts as one.
"""

import numpy as np

from mixtron.corpus.table import Column, Corpus
from mixtron.text.forms import composed

REACH = 1000
ANCHORS = ("prev1", "prev2", "prev3", "next1", "next2", "next3", "cased")
NONE = -1


def capitalised(words: Column) -> np.ndarray:
    """Say of each token whether it begins with a capital."""
    return words.where(lambda word: word[:1].isupper())


class Mentions:
    """An index of where each word of a corpus is mentioned."""

    def __init__(self, corpus: Corpus) -> None:
        words, self._offsets = corpus.column("word"), corpus.offsets
        self._capitalised, self._shouted = capitalised(words), words.where(str.isupper)
        folded = words.renamed(lambda word: composed(word).lower()).codes
        document = np.repeat(corpus.document_numbers, np.diff(corpus.offsets))
        # Sorting by this puts a word's mentions side by side, and far from any other word's.
        line = np.arange(corpus.tokens) + document * (REACH + 1)
        self._place = folded.astype(np.int64) * (line.max(initial=0) + REACH + 2) + line
        self._sorted = np.argsort(self._place)

    def tokens(self, anchor: str) -> np.ndarray:
        """Find, for each token, the token that the anchor points to, or NONE."""
        if anchor != "cased":
            return self._neighbour(self._sorted, int(anchor[4:]) * (1 if anchor[0] == "n" else -1))
        # The nearest mention whose case tells something: not first in a sentence, nor in capitals.
        telling = ~self._shouted
        telling[self._offsets[self._offsets < len(telling)]] = False
        before, after = (self._neighbour(self._sorted[telling[self._sorted]], s) for s in (-1, 1))
        own = np.arange(len(before))
        return np.where(
            (before == NONE) | ((after != NONE) & (after - own < own - before)), after, before
        )

    def _neighbour(self, candidates: np.ndarray, steps: int) -> np.ndarray:
        found = np.full(len(self._place), NONE)
        own = self._sorted[self._capitalised[self._sorted]]  # in order, which is faster to search
        places = self._place[candidates]
        at = np.searchsorted(places, self._place[own], "right" if steps > 0 else "left")
        at += steps - (steps > 0)
        own, at = (array[(at >= 0) & (at < len(places))] for array in (own, at))
        near = np.abs(places[at] - self._place[own]) <= REACH
        found[own[near]] = candidates[at[near]]
        return found
