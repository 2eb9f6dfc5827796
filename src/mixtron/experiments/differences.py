"""The columns that set each row's score against a base's."""

from collections.abc import Sequence

import numpy as np
from pandas import DataFrame

from mixtron.evaluation.contrast import Contrast
from mixtron.evaluation.estimates import ALPHA, Estimate
from mixtron.evaluation.pooling import holm
from mixtron.experiments.results import counts_of, groups, where
from mixtron.experiments.views import Difference


def _of_scores(a: DataFrame, b: DataFrame, on: str) -> Estimate:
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
                found.append((rows, _of_scores(*pair, own.on)))
    return found
