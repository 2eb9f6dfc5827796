"""Making sure that gold and predictions are about the same tokens."""

import numpy as np

from mixtron.corpus.table import Corpus
from mixtron.errors import InputError


def require_aligned(gold: Corpus, predicted: Corpus, *, compare_words: bool = True) -> None:
    """Refuse at the first line where the words, or the sentence breaks, differ."""
    shared = min(gold.tokens, predicted.tokens)
    words, other_words = gold.column("word"), predicted.column("word")
    starts, other_starts = (np.isin(np.arange(shared), c.offsets) for c in (gold, predicted))
    same_word = other_words.codes_in(words.types)[:shared] == words.codes[:shared]
    differing = np.flatnonzero((~same_word & compare_words) | (starts != other_starts))
    if len(differing):
        token = differing[0]
        there = f"{gold.source}:{gold.lines[token]}"
        found, wanted = (c.types[c.codes[token]] for c in (other_words, words))
        cause = f"the word is {found!r:.40}, but {there} has {wanted!r:.40}"
        if found == wanted or not compare_words:
            cause = f"only one of this line and {there} starts a sentence"
        raise InputError(cause, predicted.source, predicted.lines[token])
    if gold.tokens != predicted.tokens:
        shorter, longer = sorted((gold, predicted), key=lambda corpus: corpus.tokens)
        side = "gold has" if shorter is gold else "the predictions have"
        cause = f"{side} ended before this token ({shorter.source})"
        raise InputError(cause, longer.source, longer.lines[shared])
