"""What two sets of rows cost by a claim's measure, and the effect of one over the other.

Every measure is a cost, such as errors or epochs. The *effect* of a over b is 100 ln of b's cost
over a's, which is about the percentage that a saves. Their *difference* is b's cost less a's.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from pandas import DataFrame

from mixtron.evaluation.contrast import blocks_in, resampled_replicates
from mixtron.evaluation.estimates import Estimate, estimate, estimate_from_replicates
from mixtron.experiments.claims import SWING_EPOCHS
from mixtron.experiments.results import counts_of, curve_of, groups, records
from mixtron.runs.stored import stored_run

SLACK = 0.1  # a target is some rows' best dev error, plus this share of it


class Costs(NamedTuple):
    """Two systems' costs [resampling, replicate]. Row 0 is as observed."""

    a: np.ndarray
    b: np.ndarray
    blocks: int  # of held-out sentences that were resampled, if any were
    folds: int = 0
    least: float = 0.0  # a lower cost counts as this in a ratio
    unreached: tuple[float, ...] = (np.nan, np.nan)  # the shares of their runs that missed a target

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
    counts, folds = [counts_of(rows, on) for rows in (a, b)], int(a["folds"].iloc[0])
    ours, theirs = (np.stack(resampled_replicates(own, folds=bool(folds)), 1) for own in counts)
    return _of_sentences(100 - ours, 100 - theirs, counts[0], folds)


def swings(a: DataFrame, b: DataFrame) -> Costs:
    """Measure how much the dev score changes from one epoch to the next."""

    def of(rows: DataFrame) -> np.ndarray:
        # A run that has no mistakes left would take no more steps.
        ended = (curve_of(row)["mistakes"][-1] == 0 for row in records(rows))
        pairs = zip(_dev_curves(rows), ended, strict=True)
        return np.stack([swing(own, rows["epochs"].iloc[0] if end else 0) for own, end in pairs], 1)

    return _of_sentences(of(a), of(b), counts_of(a, "dev"), int(a["folds"].iloc[0]))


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


def epochs(a: DataFrame, b: DataFrame, target: DataFrame, *, per_shard: bool) -> Costs:
    """Count the epochs to a dev score near the target's. Several arms have their geometric mean.

    A run that never gets there counts at its budget.
    """
    best = np.stack([curves.max(axis=1) for curves in _dev_curves(target)], axis=1)
    wanted, costs, unreached = 100 - (100 - best) * (1 + SLACK), [], []
    for side in (a, b):
        arms = [arm.sort_values("replicate") for arm in groups(side, "row")]  # as folds may not be
        found = [_epochs_of(arm, wanted) for arm in arms]
        logs = (
            np.log(np.nan_to_num(own, nan=row["epochs"]) / (row["workers"] if per_shard else 1))
            for own, row in zip(found, (arm.iloc[0] for arm in arms), strict=True)
        )
        costs.append(np.exp(np.mean(paired(*logs), axis=0)))
        unreached.append(float(np.isnan(np.hstack(found)[0]).mean()))
    on_dev = _of_sentences(costs[0], costs[1], counts_of(target, "dev"), int(a["folds"].iloc[0]))
    return on_dev._replace(least=0, unreached=tuple(unreached))


def _epochs_of(arm: DataFrame, wanted: np.ndarray) -> np.ndarray:
    """Find when an arm reaches the scores [resampling, replicate] that are wanted of it."""
    rows, curves, found = records(arm), _dev_curves(arm), []
    for own, goal in zip(*paired(np.arange(len(rows)), np.arange(wanted.shape[1])), strict=True):
        scored = np.flatnonzero(np.isfinite(curve_of(rows[own])["dev_score"])) + 1
        found.append(epochs_to_reach(curves[own], wanted[:, goal], scored))
    return np.stack(found, axis=1)


def epochs_to_reach(curves: np.ndarray, targets: np.ndarray, scored: np.ndarray) -> np.ndarray:
    """Find when each curve [resampling, scored epoch] first reaches its target, or NaN for never.

    From one score to the next, it is taken to rise evenly. Whole epochs would be too coarse for a
    learner that needs three or four.
    """
    is_there = curves >= targets[:, None]
    rows, after = np.arange(len(curves)), np.argmax(is_there, axis=1)
    before = np.maximum(after - 1, 0)
    low, high = curves[rows, before], curves[rows, after]
    share = np.divide(targets - low, high - low, out=np.ones(len(rows)), where=after > 0)
    found = scored[before] + share * (scored[after] - scored[before])
    return np.where(is_there.any(axis=1), found, np.nan)


def _dev_curves(rows: DataFrame) -> list[np.ndarray]:
    """Resample the dev scores of an arm: for each replicate, [resampling, scored epoch]."""
    counts = [stored_run(row["folder"]).counts()[f"dev.{row['weights']}"] for row in records(rows)]
    return resampled_replicates(counts, folds=bool(rows["folds"].iloc[0]))


def _of_sentences(a: np.ndarray, b: np.ndarray, counts: Sequence[np.ndarray], folds: int) -> Costs:
    """Make costs in points of score. They count as at least one token's or span's worth."""
    blocks = sum(map(blocks_in, counts)) if folds else blocks_in(counts[0])
    return Costs(a, b, blocks, folds, least=100 / max(counts[0][:, 2].sum(), 1))
