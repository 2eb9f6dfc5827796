"""A difference with its standard error, from both sources of noise: the sentences and the runs.

Replicate r's difference on a sample of sentences is d + a[sample] + b[r] + c[sample, r]. The mean
over R replicates has the variance var(a) + var(c) / R + var(b) / R. Resampling the sentences gives
the first two terms. The replicates' own spread is var(b) + var(c), so only what it has beyond c is
added: resampling replicates as well would count c again (Owen 2007, the pigeonhole bootstrap).
"""

import math
from typing import NamedTuple

import numpy as np

LEVEL = 0.95
ALPHA = 1 - LEVEL


class Interval(NamedTuple):
    """An observed difference, with its confidence interval."""

    difference: float
    low: float
    high: float


class Estimate(NamedTuple):
    """An observed difference, whose error follows Student's t. It is NaN if it cannot be known."""

    difference: float
    error: float
    degrees: float  # of freedom

    def interval(self, level: float = LEVEL) -> Interval:
        """Give the two-sided confidence interval."""
        from scipy.special import stdtrit

        reach = float(stdtrit(self.degrees, (1 + level) / 2)) * self.error
        return Interval(self.difference, self.difference - reach, self.difference + reach)

    def p_value(self, boundary: float = 0.0) -> float:
        """Give the two-sided p of the hypothesis that the true difference is `boundary`."""
        from scipy.special import stdtr

        distance = abs(self.difference - boundary)
        if not self.error > 0:
            return float(math.isnan(self.error) or not distance)
        return float(2 * stdtr(self.degrees, -distance / self.error))


def estimate(values: np.ndarray, blocks: int, folds: int = 0) -> Estimate:
    """Summarise differences [resampling, replicate] of so many blocks. Row 0 is as observed."""
    observed, replicates = values[0], values.shape[1]
    noise = values[1:] - values[1:].mean(axis=0)
    # A bootstrap of n blocks is too narrow by (n - 1) / n.
    degrees = max(blocks - 1, 1)
    of_sentences = float(noise.mean(axis=1).var()) * blocks / degrees
    if replicates == 1:
        error = math.sqrt(of_sentences)
        return Estimate(float(observed[0]), error, degrees)
    spread = float(observed.var(ddof=1))
    interaction = float(noise.var(axis=1, ddof=1).mean()) * blocks / degrees
    of_runs = max(spread - interaction, 0) / replicates
    variance = of_sentences + of_runs
    # Satterthwaite's degrees of freedom
    unsteadiness = of_sentences**2 / degrees + of_runs**2 / (replicates - 1)
    return Estimate(
        float(observed.mean()),
        math.sqrt(variance * _for_folds(folds)),
        variance**2 / unsteadiness if unsteadiness else degrees,
    )


def estimate_from_replicates(values: np.ndarray, folds: int = 0) -> Estimate:
    """Summarise a difference that rests on no held-out sentences, given for each replicate."""
    spread = float(values.std(ddof=1)) if len(values) > 1 else math.nan
    error = spread * math.sqrt(_for_folds(folds) / len(values))
    return Estimate(float(values.mean()), error, max(len(values) - 1, 1))


def _for_folds(folds: int) -> float:
    """Give the factor on the variance of folds, which share most of their training data.

    It is 1 + folds x the size of test / that of train (Nadeau and Bengio 2003). One fold of k is
    test, and k - 2 are train.
    """
    return 1 + folds / (folds - 2) if folds else 1
