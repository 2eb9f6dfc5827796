"""Comparing two sets of rows of the results, by their scores or by what their curves show.

Every measure is above 0 where the first set, `a`, is the better.
"""

from collections.abc import Sequence

import numpy as np
from pandas import DataFrame

from mixtron.evaluation.contrast import Contrast, blocks_in, resampled_replicates
from mixtron.evaluation.estimates import ALPHA, Estimate, estimate, estimate_from_replicates
from mixtron.evaluation.pooling import holm
from mixtron.experiments.results import SHORTFALL, counts_of, curve_of, groups, records, where
from mixtron.experiments.views import Difference
from mixtron.runs.stored import stored_run


def of_scores(a: DataFrame, b: DataFrame, on: str) -> Estimate:
    """Compare two rows' scores, pairing their replicates."""
    return Contrast(counts_of(a, on), counts_of(b, on), bool(a["folds"].iloc[0])).estimate()


def with_differences(results: DataFrame, differences: Sequence[Difference]) -> DataFrame:
    """Add the columns that compare rows with a base, in the rows' own metric."""
    for own in differences:
        keys = [own.prefix + key for key in ("difference", "low", "high", "p_holm")]
        results = results.assign(**dict.fromkeys(keys, np.nan), **{f"{own.prefix}on": own.on})
        for group in groups(results[results["chosen"]], "group"):
            found = _from_their_bases(group, own)
            # A row against itself is no comparison.
            real = [at for at, (_, each) in enumerate(found) if each.difference or each.error]
            p_holm = dict(zip(real, holm([found[at][1].p_value() for at in real]), strict=True))
            alpha = ALPHA / max(len(real), 1) if own.simultaneous else ALPHA
            for at, (rows, each) in enumerate(found):
                results.loc[rows.index, keys] = [*each.interval(1 - alpha), p_holm.get(at, 1.0)]
        low, high, p = (results[key] for key in keys[1:])
        results[f"{own.prefix}differs"] = p < ALPHA if own.simultaneous else low * high > 0
    return results


def _from_their_bases(group: DataFrame, own: Difference) -> list[tuple[DataFrame, Estimate]]:
    found, scored = [], group[group[own.on].notna()] if own.on in group else group[:0]
    for part in groups(scored, "group", *own.within):
        if (bases := where(part, own.against)).empty:
            continue
        base = next(groups(bases, *own.by))
        for rows in groups(part, *own.by):
            if own.zero_for_base or not rows.index.isin(bases.index).any():
                pair = (base, rows) if rows["metric"].iloc[0] == "error" else (rows, base)
                found.append((rows, of_scores(*pair, own.on)))
    return found


def of_swings(a: DataFrame, b: DataFrame) -> Estimate:
    """Compare how much the dev score changes from one epoch to the next."""
    ours, theirs = (np.stack([swing(own) for own in _dev_curves(rows)], axis=1) for rows in (a, b))
    return _on_dev(theirs - ours, a)


def swing(curves: np.ndarray) -> np.ndarray:
    """Measure the mean step of the second half of each curve [resampling, epoch].

    Each step keeps the sign that was observed, in row 0. The size of a resampled step would be
    inflated by the resampling's own noise.
    """
    steps = np.diff(curves[:, (curves.shape[1] - 1) // 2 :])
    return np.asarray((steps * np.sign(steps[0])).sum(axis=1) / max(steps.shape[1], 1))


def of_mistakes(a: DataFrame, b: DataFrame) -> Estimate:
    """Compare the training mistakes of all the epochs that both ran, as 100 ln of their ratio."""
    ratios = []
    for pair in zip(records(a), records(b), strict=False):
        mistakes = [curve_of(row)["mistakes"] for row in pair]
        # A mistake is added to each, for a corpus on which there are none.
        ours, theirs = (1 + own[: min(map(len, mistakes))].sum() for own in mistakes)
        ratios.append(100 * np.log(theirs / ours))
    return estimate_from_replicates(np.array(ratios))


def of_costs(a: DataFrame, b: DataFrame, cost: str) -> Estimate:
    """Compare what two sides spend, in a column of the curves, to reach a score that both reach.

    It is 100 ln of the ratio. A side of several arms has their geometric mean.
    """
    arms, ratios = [*groups(a, "row"), *groups(b, "row")], []
    for replicate, curves in enumerate(zip(*map(_dev_curves, arms), strict=True)):
        target = np.min([curve.max(axis=1) for curve in curves], axis=0) - SHORTFALL
        spent = (curve_of(records(rows)[replicate])[cost] for rows in arms)
        logs = np.log([cost_to_reach(c, target, s) for c, s in zip(curves, spent, strict=True)])
        ours, theirs = np.split(logs, [a["row"].nunique()])
        ratios.append(100 * (theirs.mean(axis=0) - ours.mean(axis=0)))
    return _on_dev(np.stack(ratios, axis=1), a)


def cost_to_reach(curves: np.ndarray, targets: np.ndarray, spent: np.ndarray) -> np.ndarray:
    """Find what each curve [resampling, epoch] has spent when it first reaches its target.

    Within any epoch but the first, the score is taken to rise evenly. Whole epochs would be too
    coarse for a learner that needs three or four.
    """
    rows, after = np.arange(len(curves)), np.argmax(curves >= targets[:, None], axis=1)
    before = np.maximum(after - 1, 0)
    low, high = curves[rows, before], curves[rows, after]
    share = np.divide(targets - low, high - low, out=np.ones(len(rows)), where=after > 0)
    return np.asarray(spent[before] + share * (spent[after] - spent[before]))


def _dev_curves(rows: DataFrame) -> list[np.ndarray]:
    """Resample the dev scores of an arm: for each replicate, [resampling, epoch]."""
    counts = [stored_run(row["folder"]).counts()[f"dev.{row['weights']}"] for row in records(rows)]
    return resampled_replicates(counts, folds=bool(rows["folds"].iloc[0]))


def _on_dev(values: np.ndarray, rows: DataFrame) -> Estimate:
    """Summarise values [resampling, replicate] that were computed from some rows' `_dev_curves`."""
    return estimate(values, blocks_in(counts_of(rows[:1], "dev")[0]))
