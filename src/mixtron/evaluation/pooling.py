"""One estimate from several corpora, and allowing for the number of claims that are tested.

Corpus i's difference is the overall effect, plus that corpus's own departure from it with variance
tau^2, plus its error. Tau^2 is Sidik and Jonkman's (2005), and the interval is Hartung and Knapp's
(2001). Together they keep their coverage with few corpora, even of very different sizes.
"""

import math
from collections.abc import Sequence

import numpy as np

from mixtron.evaluation.estimates import Estimate

FEWEST_TO_GENERALISE = 3  # independent texts
WANTED_POWER, MOST_TEXTS = 0.8, 1000
_TINY = 1e-12  # a variance, so that every weight is finite


def of_one_text(estimates: Sequence[Estimate]) -> Estimate:
    """Average estimates that rest on the same text, as if their errors were wholly correlated."""
    difference, error, degrees = np.array([each[:3] for each in estimates]).T
    return Estimate(float(difference.mean()), float(error.mean()), float(degrees.min()))


def pooled(estimates: Sequence[Estimate]) -> Estimate:
    """Pool independent estimates by a random-effects model.

    Two say next to nothing about tau^2. Their interval takes Paule and Mandel's (1982) estimate
    as known, and so speaks only for the corpora at hand.
    """
    if len(estimates) == 1:
        return estimates[0]
    differences, errors, degrees = np.array([each[:3] for each in estimates]).T
    is_known = not np.isnan(errors).any()
    variances = errors**2 + _TINY if is_known else np.full(len(errors), _TINY)
    weights = 1 / (variances + _between_variance(differences, variances))
    shares = weights / weights.sum()
    mean = float(shares @ differences)
    if len(estimates) < FEWEST_TO_GENERALISE:
        error = weights.sum() ** -0.5 if is_known else math.nan
        return Estimate(mean, float(error), float(1 / (shares**2 / degrees).sum()))
    variance = shares @ (differences - mean) ** 2 / (len(estimates) - 1)
    return Estimate(mean, math.sqrt(variance), len(estimates) - 1)


def _between_variance(differences: np.ndarray, variances: np.ndarray) -> float:
    if len(differences) < FEWEST_TO_GENERALISE:
        return max(float(differences.var(ddof=1) - variances.mean()), 0.0)
    weights = 1 / (1 + variances / (differences.var() + _TINY))
    deviations = differences - np.average(differences, weights=weights)
    return float(weights @ deviations**2) / (len(differences) - 1)


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjust a family's p-values by Holm's (1979) step-down method."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    stepped = np.array(p_values)[order] * np.arange(len(order), 0, -1)
    adjusted[order] = np.minimum(np.maximum.accumulate(stepped), 1)
    return list(adjusted.tolist())


def power(effect: float, spread: float, texts: int, alpha: float) -> float:
    """Give the chance that a two-sided t-test finds an effect, if texts differ with this sd."""
    from scipy.stats import nct, t

    shift = abs(effect) * math.sqrt(texts) / spread if spread else math.inf
    return 1.0 if shift > 1e3 else float(nct.sf(t.isf(alpha / 2, texts - 1), texts - 1, shift))


def texts_needed(effect: float, spread: float, alpha: float) -> int | None:
    """Find the fewest independent texts that give the wanted power, if a thousand do."""
    counts = range(FEWEST_TO_GENERALISE, MOST_TEXTS + 1)
    return next(
        (texts for texts in counts if power(effect, spread, texts, alpha) >= WANTED_POWER), None
    )
