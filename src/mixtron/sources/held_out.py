"""This module holds parts of a corpus out: a drawn dev or test set, or cross-validation's folds.

The sentences of a document share their names and topics, so a model that has seen some of them
scores too well on the others. Documents therefore stay whole.
"""

from collections.abc import Sequence

import numpy as np

from mixtron.corpus.overlap import originals
from mixtron.corpus.partial_labels import wholly_labelled
from mixtron.corpus.table import Corpus, concatenate
from mixtron.errors import InputError
from mixtron.sources.registry import DRAWN_SHARE

_STRETCH = 200  # sentences: many articles long, so that few articles straddle two stretches


def draw_splits(corpus: Corpus, wanted: Sequence[str], seed: int) -> dict[str, Corpus]:
    """Draw about a tenth of a corpus for each wanted split, and leave the rest as train."""
    size = max(1, round(DRAWN_SHARE * len(corpus)))
    if len(corpus) <= size * len(wanted):
        cause = f"{len(corpus)} sentences are too few to hold out {' and '.join(wanted)}"
        raise InputError(cause, corpus.source)
    piece = _pieces(corpus, size, len(wanted) + 1)
    sizes = np.bincount(piece)
    split_of, filled = np.full(len(sizes), len(wanted)), np.zeros(len(wanted), np.int64)
    for each in np.random.default_rng(seed).permutation(len(sizes)):
        emptiest = filled.argmin()
        if not filled[emptiest] or filled[emptiest] + sizes[each] / 2 < size:  # it comes nearer
            split_of[each] = emptiest
            filled[emptiest] += sizes[each]
    return {
        split: corpus.select(np.flatnonzero(split_of[piece] == number))
        for number, split in enumerate([*wanted, "train"])
    }


def folds_of(corpus: Corpus, folds: int) -> np.ndarray:
    """Give each sentence a fold, so that the folds are of like size."""
    if len(corpus) < folds:
        raise InputError(f"{len(corpus)} sentences are too few for {folds} folds", corpus.source)
    piece = _pieces(corpus, len(corpus) // folds, folds)
    sizes = np.bincount(piece)
    fold_of, filled = np.empty(len(sizes), np.int64), np.zeros(folds, np.int64)
    shuffled = np.random.default_rng(0).permutation(len(sizes))
    for each in shuffled[np.argsort(-sizes[shuffled], kind="stable")]:  # small ones even them out
        fold_of[each] = filled.argmin()
        filled[fold_of[each]] += sizes[each]
    return fold_of[piece]


def fold_splits(splits: dict[str, Corpus], number: int, folds: int) -> dict[str, Corpus]:
    """Pool a corpus's splits. Take one fold for test, the next for dev and the rest to train."""
    held_out = concatenate([splits["dev"], splits["test"]])  # of which one may be the other
    whole = concatenate([splits["train"], held_out.select(np.unique(originals(held_out)))])
    turn = (folds_of(whole, folds) - number) % folds
    chosen = {"train": turn > 1, "dev": turn == 1, "test": turn == 0}
    parts = {split: whole.select(np.flatnonzero(mask)) for split, mask in chosen.items()}
    return parts | {split: wholly_labelled(parts[split]) for split in ("dev", "test")}


def _pieces(corpus: Corpus, part: int, fewest: int) -> np.ndarray:
    """Number each sentence by the piece that it is dealt out with, as are any copies of that."""
    piece = _documents_or_stretches(corpus, part, fewest)
    distinct, with_copies = np.unique(piece[originals(corpus)], return_inverse=True)
    return with_copies if len(distinct) >= fewest else piece


def _documents_or_stretches(corpus: Corpus, part: int, fewest: int) -> np.ndarray:
    """Number each sentence by its document, for dealing them into parts of `part` sentences.

    If the documents are too few or too large for that, as in a corpus that marks none, those that
    are larger than a part are cut into long stretches.
    """
    document = corpus.document_numbers
    sizes = np.bincount(document)
    if len(sizes) >= fewest and sizes.max() <= 2 * part:
        return document
    stretch = part // max(1, part // _STRETCH)  # so that a whole number of them fills a part
    within = np.arange(len(corpus)) - (np.cumsum(sizes) - sizes)[document]
    is_cut = (sizes[document] > part) & (within % stretch == 0)
    return np.cumsum((within == 0) | is_cut) - 1
