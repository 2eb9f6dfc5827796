"""The contrast of two systems, by a paired bootstrap of held-out sentences (after Koehn 2004).

Sentences of one document share their names and topics, and so their errors. So what is drawn, with
replacement, are blocks of neighbouring sentences, the same ones for every system that is compared.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from mixtron.evaluation.counts import f_score, score_of
from mixtron.evaluation.estimates import Estimate, estimate
from mixtron.evaluation.pooling import holm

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


def blocks_drawn(counts: Sequence[np.ndarray], *, folds: bool) -> int:
    """Count the blocks of some replicates. Unless they are `folds`, all have the same ones."""
    return sum(map(blocks_in, counts)) if folds else blocks_in(counts[0])


class Contrast(NamedTuple):
    """Two systems, each as its replicates' counts [sentence, 3] on the same sentences.

    Replicates are paired by position. A system that has only one is compared with each.
    """

    a: Sequence[np.ndarray]
    b: Sequence[np.ndarray]
    folds: bool = False  # each replicate has sentences of its own

    def resampled(self) -> Iterator[np.ndarray]:
        """Yield each system's scores [resampling, replicate]."""
        for counts in (self.a, self.b):
            scores = [resampled_scores(own, n * self.folds) for n, own in enumerate(counts)]
            yield np.stack(scores, axis=1)

    def estimate(self) -> Estimate:
        """Estimate a's score minus b's."""
        a, b = self.resampled()
        return estimate(a - b, blocks_drawn(self.a, folds=self.folds), len(self.a) * self.folds)

    def tested(self) -> dict[str, Any]:
        """Give the scores of two single systems, and their difference with its interval and p.

        If they differ in only k blocks, even an exact test has no p below 2^(1 - k). The bootstrap
        does not know that, so its error is widened until it agrees.
        """
        from scipy.special import stdtrit

        (a,), (b,), found = self.a, self.b, self.estimate()
        least = 2.0 ** (1 - int(_by_block(a - b).any(axis=1).sum()))
        if found.difference and found.p_value() < least:
            distance = max(-float(stdtrit(found.degrees, least / 2)), 1e-9)
            found = found._replace(error=abs(found.difference) / distance)
        _, low, high = found.interval()
        bounds = {"low": max(low, -100.0), "high": min(high, 100.0), "p": found.p_value()}
        return {"difference": found.difference, **bounds, "a": score_of(a), "b": score_of(b)}


Counts = tuple[np.ndarray, Mapping[str, np.ndarray]]  # [sentence, 3]: in all, and by type


def compared(first: Counts, second: Counts) -> dict[str, Any]:
    """Test the difference between two systems, in all and by type."""
    nothing = np.zeros_like(first[0])
    types = {
        name: Contrast([first[1].get(name, nothing)], [second[1].get(name, nothing)]).tested()
        for name in sorted({*first[1], *second[1]})
    }
    for own, p in zip(types.values(), holm([own["p"] for own in types.values()]), strict=True):
        own["p_holm"] = p
    return Contrast([first[0]], [second[0]]).tested() | {"sentences": len(nothing), "types": types}
