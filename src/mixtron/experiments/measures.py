"""What two sets of rows cost by a claim's measure, and the effect of one over the other.

Every measure is a cost, such as errors or epochs. The *effect* of a over b is 100 ln of b's cost
over a's, which is about the percentage that a saves. Their *difference* is b's cost less a's.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from pandas import DataFrame

from mixtron.evaluation.contrast import Contrast, blocks_drawn, resampled_scores
from mixtron.evaluation.estimates import Estimate, estimate, estimate_from_replicates
from mixtron.experiments.claims import SWING_EPOCHS
from mixtron.experiments.results import (
    counts_of,
    curve_of,
    epochs_to_reach,
    groups,
    records,
    target_near,
)
from mixtron.recipes import recipes
from mixtron.runs.stored import StoredRun, stored_run
from mixtron.training.history import is_steady


class Costs(NamedTuple):
    """Two systems' costs [resampling, replicate]. Row 0 is as observed."""

    a: np.ndarray
    b: np.ndarray
    blocks: int  # of held-out sentences that were resampled, if any were
    folds: int = 0
    least: float = 0.0  # a lower cost counts as this in a ratio
    unreached: tuple[float, ...] = (np.nan, np.nan)  # the shares of their runs that were cut off
    unstopped: float = np.nan  # the share of all runs that a stopping rule never stopped

    def difference(self) -> Estimate:
        """Estimate b's cost less a's."""
        a, b = paired(self.a, self.b)
        return self._estimate(b - a)

    def effect(self) -> Estimate:
        """Estimate 100 ln of b's cost over a's."""
        a, b = np.maximum(paired(self.a, self.b), self.least)
        return self._estimate(100 * np.log(b / a))

    def _estimate(self, values: np.ndarray) -> Estimate:
        if self.blocks:
            return estimate(values, self.blocks, self.folds)
        return estimate_from_replicates(values[0], self.folds)


def paired(*arrays: np.ndarray) -> Sequence[np.ndarray]:
    """Keep the replicates that all arrays [..., replicate] have. A lone one is paired with each."""
    shared = min((own.shape[-1] for own in arrays if own.shape[-1] > 1), default=1)
    return np.broadcast_arrays(*(own[..., :shared] for own in arrays))


def errors(a: DataFrame, b: DataFrame, on: str) -> Costs:
    """Measure 100 less the score, on dev or test."""
    contrast = Contrast(counts_of(a, on), counts_of(b, on), bool(a["folds"].iloc[0]))
    ours, theirs = contrast.resampled()
    return _of_sentences(100 - ours, 100 - theirs, a, on)


def errors_at_the_stop(a: DataFrame, b: DataFrame, threshold: float) -> Costs:
    """Measure 100 less the dev score where the paper's rule would stop, or else at the end."""

    costs, stops = [], []
    for rows in (a, b):
        own = [_stopping_epoch(stored_run(folder), threshold) for folder in rows["folder"]]
        scores = (curve[:, epoch - 1] for curve, epoch in zip(_dev_curves(rows), own, strict=True))
        costs.append(100 - np.stack(list(scores), axis=1))
        stops += own
    return _of_sentences(costs[0], costs[1], a)._replace(unstopped=stops.count(0) / len(stops))


def _stopping_epoch(run: StoredRun, threshold: float) -> int:
    """Find the epoch after which the rule stops a run, or else 0."""
    errors, steady = run.curve["train_error"], recipes()["mcdonald"]["settings"]["steady_epochs"]
    stops = (n for n in range(1, len(errors) + 1) if is_steady(errors[:n], steady, threshold))
    return next(stops, len(errors) if run.scores["converged"] else 0)


def swings(a: DataFrame, b: DataFrame) -> Costs:
    """Measure how much the dev score changes from one epoch to the next."""

    def of(rows: DataFrame) -> np.ndarray:
        # A run that has no mistakes left would take no more steps.
        ended = (curve_of(row)["mistakes"][-1] == 0 for row in records(rows))
        pairs = zip(_dev_curves(rows), ended, strict=True)
        return np.stack([swing(own, rows["epochs"].iloc[0] if end else 0) for own, end in pairs], 1)

    return _of_sentences(of(a), of(b), a)


def swing(curves: np.ndarray, flat_until: int = 0) -> np.ndarray:
    """Measure the mean step of curves [resampling, epoch], which may go on flat. NaN is for none.

    Each step keeps the sign that was observed, in row 0. The size of a resampled step would be
    inflated by the resampling's own noise.
    """
    first, last = SWING_EPOCHS
    steps = np.diff(curves[:, first - 1 : last])
    count = max(steps.shape[1], min(last, flat_until) - first)
    return np.asarray((steps * np.sign(steps[0])).sum(axis=1) / (count or np.nan))


def mistakes(a: DataFrame, b: DataFrame) -> Costs:
    """Count the training mistakes of the epochs that all of both sides' runs have."""
    curves = [[curve_of(row)["mistakes"] for row in records(rows)] for rows in (a, b)]
    shared = min(len(curve) for own in curves for curve in own)
    ours, theirs = (np.array([[curve[:shared].sum() for curve in own]]) for own in curves)
    return Costs(ours, theirs, blocks=0, folds=int(a["folds"].iloc[0]), least=1)


def epochs(
    a: DataFrame, b: DataFrame, target: DataFrame, slack: float, *, per_shard: bool
) -> Costs:
    """Count the epochs to a dev score near the target's. Several arms have their geometric mean."""
    best = np.stack([curves.max(axis=1) for curves in _dev_curves(target)], axis=1)
    wanted = target_near(best, slack)
    ours, theirs = ([arm.sort_values("replicate") for arm in groups(own, "row")] for own in (a, b))
    arms = [*ours, *theirs]  # each in the order of its replicates, as folds may not be
    shards = np.array([arm["workers"].iloc[0] if per_shard else 1 for arm in arms])[:, None, None]
    budgets = np.array([arm["epochs"].iloc[0] for arm in arms])[:, None, None]
    found = np.array(paired(*(_epochs_of(arm, wanted) for arm in arms)))
    costs, is_cut = cut_off(found / shards, budgets / shards)
    sides = slice(len(ours)), slice(len(ours), None)
    first, second = (np.exp(np.log(costs[side]).mean(axis=0)) for side in sides)
    unreached = tuple(float(is_cut[side, 0].mean()) for side in sides)
    return _of_sentences(first, second, target)._replace(least=0, unreached=unreached)


def cut_off(costs: np.ndarray, budgets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Count the costs [arm, ...] that are NaN, for never, at their budgets. Say which were cut off.

    Their rivals are cut off there too, or a run that never arrived would win by a small budget.
    """
    limit = np.where(np.isnan(costs), budgets, np.inf).min(axis=0)
    return np.fmin(costs, limit), ~(costs <= limit)


def _epochs_of(arm: DataFrame, wanted: np.ndarray) -> np.ndarray:
    """Find when an arm reaches the scores [resampling, replicate] that are wanted of it."""
    rows, curves, found = records(arm), _dev_curves(arm), []
    for own, goal in zip(*paired(np.arange(len(rows)), np.arange(wanted.shape[1])), strict=True):
        scored = np.flatnonzero(np.isfinite(curve_of(rows[own])["dev_score"])) + 1
        found.append(epochs_to_reach(curves[own], wanted[:, goal], scored))
    return np.stack(found, axis=1)


def _dev_curves(rows: DataFrame) -> list[np.ndarray]:
    """Resample the dev scores of an arm: for each replicate, [resampling, scored epoch]."""
    runs, has_folds = map(stored_run, rows["folder"]), bool(rows["folds"].iloc[0])
    return [
        _dev_curve(run, weights, number * has_folds)
        for number, (run, weights) in enumerate(zip(runs, rows["weights"], strict=True))
    ]


@lru_cache(32)  # several claims read each
def _dev_curve(run: StoredRun, weights: str, sample: int) -> np.ndarray:
    return resampled_scores(run.counts()[f"dev.{weights}"], sample)


def _of_sentences(a: np.ndarray, b: np.ndarray, rows: DataFrame, on: str = "dev") -> Costs:
    """Make costs in points of score. They count as at least one token's or span's worth."""
    counts, folds = counts_of(rows, on), int(rows["folds"].iloc[0])
    least = 100 / max(counts[0][:, 2].sum(), 1)
    return Costs(a, b, blocks_drawn(counts, folds=bool(folds)), folds, least)
