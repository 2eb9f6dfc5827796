"""The rows of the studies `reranking` and `fragments`, as their views need them."""

import numpy as np

from mixtron.evaluation.counts import score_of
from mixtron.experiments.results import Frame, Options


def with_boundaries(results: Frame, options: Options) -> Frame:
    """Add the test score of the entities' extents alone."""
    counts = results["boundaries"].map(lambda own: np.array(own["test"]), na_action="ignore")
    return results.assign(
        boundary_test_counts=counts, boundary_test=counts.map(score_of, na_action="ignore")
    )


def at_the_best_scale(results: Frame, options: Options) -> Frame:
    """Keep each method's row at the scale that dev likes best."""
    return results.loc[results.groupby(["group", "method"], sort=False)["dev"].idxmax()]
