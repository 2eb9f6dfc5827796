"""One estimate from several corpora, and allowing for the number of tests that are made.

Text i's effect is x_i . beta, plus that text's own departure with variance tau^2, plus its error.
PyMARE estimates tau^2 by REML. The errors of beta are Knapp and Hartung's (2003), or where texts
come in clusters, the robust ones called CR2, with Satterthwaite's degrees of freedom (Tipton 2015).
"""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mixtron.evaluation.estimates import Estimate, Interval

_TINY = 1e-6  # an error, so that every weight is finite
# REML's tau^2 is often 0 when it is not. With few, unequal texts, a 95% interval then covers the
# mean in as few as 82% of simulations, and a new text in 85%. So the weights add to tau^2 so many
# times the texts' mean variance over their number, and a prediction adds so many of its errors.
_EVENING, _CAUTION = 3, 0.5
_LEAST_OF_MODEL = 0.1


class Pool(NamedTuple):
    """The fit of a random-effects model to one quantity."""

    coefficients: list[Estimate]  # the intercept, which is the mean if it is alone, and the slopes
    between_variance: float  # tau^2
    between_error: float  # its own standard error
    clusters: int  # or texts, if there are no clusters

    def prediction(self) -> Interval:
        """Give the interval for the true effect on a new text (after Higgins et al. 2009)."""
        mean, error, _ = self.coefficients[0]
        variance = error**2 + self.between_variance + _CAUTION * self.between_error
        return Estimate(mean, variance**0.5, self.clusters - 2).interval()


def of_one_text(estimates: Sequence[Estimate]) -> Estimate:
    """Average estimates that rest on the same text, as if their errors were wholly correlated."""
    difference, error, degrees = np.array(estimates).T
    return Estimate(float(difference.mean()), float(error.mean()), float(degrees.min()))


def pooled(
    values: np.ndarray,
    errors: np.ndarray,
    clusters: Sequence[str] | None = None,
    moderators: Sequence[np.ndarray] = (),
) -> list[Pool]:
    """Pool each quantity of some values [text, quantity], or regress it on moderators [text].

    An error of 0 says only that two systems happened to agree, and would take all the weight. So
    it is replaced by the median of the others, as is one that is not known.
    """
    from pymare.estimators import VarianceBasedLikelihoodEstimator, WeightedLeastSquares

    known = np.ma.masked_where(~(errors > _TINY), errors)
    variances = np.where(known.mask, np.ma.filled(np.ma.median(known, axis=0), _TINY), errors) ** 2
    design = np.column_stack([np.ones(len(values)), *moderators])
    reml = VarianceBasedLikelihoodEstimator("REML", small_sample_correction="wald")
    reml.fit(values, variances, design)
    between = np.ravel(reml.summary().tau2)
    totals = variances + between
    evened = totals + _EVENING * variances.mean(axis=0) / len(values)
    model = WeightedLeastSquares(small_sample_correction="knapp-hartung")
    with warnings.catch_warnings(action="ignore"):  # of few clusters, which the tests simulate
        fit = model.fit(values, design, evened, clusters and np.array(clusters)).summary()
    # Those errors come from the texts' scatter alone, and a few texts can agree by chance.
    floored = np.maximum(fit.fe_se, _LEAST_OF_MODEL * reml.summary().fe_se)
    parts = np.stack([fit.fe_params, floored, fit.fe_dof], axis=-1).swapaxes(0, 1).tolist()
    errors_of_between = np.sqrt(2 / (totals**-2).sum(axis=0))
    units = len(set(clusters)) if clusters else len(values)
    return [
        Pool([Estimate(*own) for own in fitted], float(between[at]), errors_of_between[at], units)
        for at, fitted in enumerate(parts)
    ]


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjust a family's p-values by Holm's (1979) step-down method."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    stepped = np.array(p_values)[order] * np.arange(len(order), 0, -1)
    adjusted[order] = np.minimum(np.maximum.accumulate(stepped), 1)
    return list(adjusted.tolist())
