"""Making sure that gold and predictions are about the same tokens."""

import numpy as np

from mixtron.corpus.table import Corpus
from mixtron.errors import InputError
from mixtron.text.forms import composed


def require_aligned(gold: Corpus, predicted: Corpus, *, compare_words: bool = True) -> None:
    """Refuse at the first line where the sentence breaks differ, or the words if both have any."""
    shared = min(gold.tokens, predicted.tokens)
    starts, other_starts = (np.isin(np.arange(shared), c.offsets) for c in (gold, predicted))
    other_word = np.zeros(shared, bool)
    if compare_words and "word" in predicted.names:
        words, other_words = (each.column("word").renamed(composed) for each in (gold, predicted))
        other_word = other_words.codes_in(words.types)[:shared] != words.codes[:shared]
    for token in np.flatnonzero(other_word | (starts != other_starts))[:1]:
        there = "{}:{}".format(*gold.place(token))
        cause = f"only one of this line and {there} starts a sentence"
        if other_word[token]:
            found, wanted = (c.types[c.codes[token]] for c in (other_words, words))
            cause = f"the word is {found!r:.40}, but {there} has {wanted!r:.40}"
        raise InputError(cause, *predicted.place(token))
    if gold.tokens != predicted.tokens:
        shorter, longer = sorted((gold, predicted), key=lambda corpus: corpus.tokens)
        side = "gold has" if shorter is gold else "the predictions have"
        raise InputError(
            f"{side} ended before this token ({shorter.source})", *longer.place(shared)
        )
