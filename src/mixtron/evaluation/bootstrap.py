"""A paired bootstrap of held-out sentences (after Koehn 2004).

Sentences of one document share their names and topics, and so their errors. So what is drawn, with
replacement, are blocks of neighbouring sentences, the same ones for every system that is compared.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from mixtron.evaluation.counts import f_score
from mixtron.evaluation.estimates import Estimate, estimate

RESAMPLINGS = 2000
_MOST_BLOCKS = 100


def blocks_in(counts: np.ndarray) -> int:
    """Say how many blocks the sentences of some counts [..., sentence, 3] are drawn in."""
    return min(counts.shape[-2], _MOST_BLOCKS)


def _by_block(counts: np.ndarray) -> np.ndarray:
    starts = np.arange(blocks_in(counts)) * counts.shape[-2] // blocks_in(counts)
    return np.add.reduceat(counts, starts, axis=-2).astype(np.float64)


@cache
def _times_drawn(blocks: int, sample: int) -> np.ndarray:
    random = np.random.default_rng(sample)
    drawn = random.multinomial(blocks, np.full(blocks, 1 / blocks), RESAMPLINGS)
    return np.vstack([np.ones(blocks), drawn])


def resampled_scores(counts: np.ndarray, sample: int = 0) -> np.ndarray:
    """Turn counts [..., sentence, 3] into scores [resampling, ...]. Row 0 is as observed.

    Sets of sentences that have different numbers as their `sample` are drawn independently.
    """
    drawn = _times_drawn(blocks_in(counts), sample)
    return f_score(np.tensordot(drawn, _by_block(counts), (1, -2)))


def resampled_replicates(counts: Sequence[np.ndarray], *, folds: bool = False) -> list[np.ndarray]:
    """Resample each replicate's counts. Unless they are `folds`, all are of the same sentences."""
    return [resampled_scores(own, number * folds) for number, own in enumerate(counts)]


def difference(
    first: Sequence[np.ndarray], second: Sequence[np.ndarray], *, folds: bool = False
) -> Estimate:
    """Compare two systems, given each replicate's counts: the first minus the second.

    Replicates are paired by position. A system that has only one is compared with each.
    """
    ours, theirs = (
        np.stack(resampled_replicates(side, folds=folds), axis=1) for side in (first, second)
    )
    blocks = sum(map(blocks_in, first)) if folds else blocks_in(first[0])
    return estimate(ours - theirs, blocks)


def blocks_that_differ(first: np.ndarray, second: np.ndarray) -> int:
    """Count the blocks in which two systems' counts [sentence, 3] are not the same."""
    return int(_by_block(first - second).any(axis=1).sum())
