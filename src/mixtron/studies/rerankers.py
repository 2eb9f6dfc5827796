"""The rows of the studies `reranking` and `fragments`, as their views need them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from mixtron.evaluation.counts import score_of

if TYPE_CHECKING:
    from pandas import DataFrame


def with_boundaries(results: DataFrame, options: dict[str, Any]) -> DataFrame:
    """Add the test score of the entities' extents alone."""
    counts = results["boundaries"].map(lambda own: np.array(own["test"]), na_action="ignore")
    return results.assign(
        boundary_test_counts=counts, boundary_test=counts.map(score_of, na_action="ignore")
    )


def at_the_best_scale(results: DataFrame, options: dict[str, Any]) -> DataFrame:
    """Keep each method's row at the scale that dev likes best."""
    return results.loc[results.groupby(["group", "method"], sort=False)["dev"].idxmax()]
