"""Jackknifing: tagging training data with taggers that never saw it, so that errors are real."""

import numpy as np

from mixtron.corpus.table import Corpus
from mixtron.errors import InputError

FOLDS = 5  # numbered from 0. The fold of this number is empty: its tagger sees everything.


def folds(corpus: Corpus) -> list[np.ndarray]:
    """Cut a corpus's sentence numbers into consecutive parts."""
    if len(corpus) < FOLDS:
        raise InputError(f"jackknifing needs at least {FOLDS} training sentences", corpus.source)
    return np.array_split(np.arange(len(corpus)), FOLDS)


def without_fold(corpus: Corpus, fold: int) -> Corpus:
    """Select the sentences of all the other folds."""
    if fold == FOLDS:
        return corpus
    return corpus.select(np.setdiff1d(np.arange(len(corpus)), folds(corpus)[fold]))
