"""Cutting a corpus into folds for cross-validation."""

import numpy as np

from mixtron.corpus.table import Corpus, concatenate
from mixtron.errors import InputError

_STRETCHES_IN_A_FOLD = 10
_LARGEST_DOCUMENT = 0.5  # of a fold


def folds_of(corpus: Corpus, folds: int) -> np.ndarray:
    """Give each sentence a fold, so that documents stay whole and the folds are of like size.

    Where there are no documents, or one would fill half a fold, stretches of neighbouring
    sentences stand in for them.
    """
    if len(corpus) < folds:
        raise InputError(f"{len(corpus)} sentences are too few for {folds} folds", corpus.source)
    document = np.cumsum(np.diff(corpus.documents, prepend=corpus.documents[0]) != 0)
    if np.bincount(document).max() > _LARGEST_DOCUMENT * len(corpus) / folds:
        stretches = min(len(corpus), _STRETCHES_IN_A_FOLD * folds)
        document = np.arange(len(corpus)) * stretches // len(corpus)
    sizes = np.bincount(document)
    fold_of, filled = np.empty(len(sizes), np.int64), np.zeros(folds, np.int64)
    for each in np.random.default_rng(0).permutation(len(sizes)):
        fold_of[each] = filled.argmin()
        filled[fold_of[each]] += sizes[each]
    return fold_of[document]


def fold_splits(splits: dict[str, Corpus], number: int, folds: int) -> dict[str, Corpus]:
    """Pool a corpus's splits. Take one fold for test, the next for dev and the rest to train."""
    whole = concatenate(list(splits.values()))
    turn = (folds_of(whole, folds) - number) % folds
    chosen = {"train": turn > 1, "dev": turn == 1, "test": turn == 0}
    return {split: whole.select(np.flatnonzero(mask)) for split, mask in chosen.items()}
