"""Collins's claims, and one question of our own."""

from collections.abc import Iterator

import numpy as np

from mixtron.experiments.claims import Claim, Finding, compare_scores, dev_curves, estimate_on_dev
from mixtron.experiments.results import ArmResult, GroupResults, best_on_dev

AVERAGING = Claim("averaging-helps", "Averaging helps")
BEATS_GIS = Claim("perceptron-beats-gis", "The perceptron beats MaxEnt trained by GIS")
BEATS_PRIOR = Claim(
    "perceptron-beats-prior", "The perceptron beats MaxEnt with a prior", origin="ours"
)
CUTOFF_HURTS = Claim("cutoff-hurts-perceptron", "A cut-off hurts the perceptron")
CUTOFF_HELPS = Claim("cutoff-helps-maxent", "A cut-off helps MaxEnt")
SWINGS = Claim("last-swings-more", "Unaveraged scores swing more from epoch to epoch")


def findings(results: GroupResults, split: str) -> Iterator[Finding]:
    """Measure each claim on one corpus. Those that rest on figure 4 are measured on `split`."""
    of = {name: results.one(method=name) for name in {r.arm.label["method"] for r in results.all}}
    averaged, last, prior = of["perc-avg-cc0"], of["perc-last-cc0"], of["me-l2"]
    perceptron = best_on_dev([averaged, of["perc-avg-cc5"]])
    gis = best_on_dev([of["me-cc0"], of["me-cc5"]])
    same_pairs = of[f"perc-avg-cc{prior.settings.cutoff}"]
    yield compare_scores(AVERAGING, averaged, last, split)
    yield compare_scores(BEATS_GIS, perceptron, gis, "test")
    yield compare_scores(BEATS_PRIOR, same_pairs, prior, "test")
    yield compare_scores(CUTOFF_HURTS, averaged, of["perc-avg-cc5"], split)
    yield compare_scores(CUTOFF_HELPS, of["me-cc5"], of["me-cc0"], split)
    found = estimate_on_dev(_swings(last) - _swings(averaged), last)
    yield Finding(SWINGS, "mean change of dev score per epoch", found, (last, averaged))


def _swings(result: ArmResult) -> np.ndarray:
    return np.stack([swing(curves) for curves in dev_curves(result)], axis=1)


def swing(curves: np.ndarray) -> np.ndarray:
    """Measure the mean step of the second half of each curve [resampling, epoch].

    Each step keeps the sign that was observed, in row 0. The size of a resampled step would be
    inflated by the resampling's own noise.
    """
    steps = np.diff(curves[:, (curves.shape[1] - 1) // 2 :])
    return np.asarray((steps * np.sign(steps[0])).sum(axis=1) / max(steps.shape[1], 1))
