"""The arms of Collins's figure 4, and the columns that its table adds."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from mixtron.experiments.arms import Block, StudyCorpus
from mixtron.experiments.results import with_precision_and_recall

if TYPE_CHECKING:
    from pandas import DataFrame

_DEV_SCORES = 20  # how often in its course a batch learner is scored


def arms(corpus: StudyCorpus, options: dict[str, Any]) -> Iterator[Block]:
    """Yield the paper's six methods, MaxEnt with a prior, and a perceptron with its cut-off."""
    recipe = "collins" if options["protocol"] == "published" else "collins-ours"
    shared, prior_cutoff = (
        {"recipe": recipe, "fraction": options["fraction"]},
        options["prior_cutoff"],
    )

    def perceptron(weights: str, cutoff: int) -> Block:
        method = f"perc-{'avg' if weights == 'averaged' else weights}-cc{cutoff}"
        settings = {"epochs": options["epochs"], "weights": weights, "cutoff": cutoff}
        return Block(
            settings=shared | settings, label={"method": method, "kind": f"Perceptron, {weights}"}
        )

    def maxent(method: str, kind: str, iterations: int, **settings: Any) -> Block:
        settings |= {"learner": "maxent", "epochs": iterations, "patience": options["patience"]}
        settings["score_every"] = max(1, iterations // _DEV_SCORES)
        return Block(
            settings=shared | settings, label={"method": method, "kind": f"MaxEnt, {kind}"}
        )

    yield from (perceptron(kind, cutoff) for cutoff in (0, 5) for kind in ("averaged", "last"))
    for cutoff in (0, 5):
        yield maxent(
            f"me-cc{cutoff}", "GIS", options["gis_iterations"], optimizer="gis", cutoff=cutoff
        )
    for variance in options["variances"]:
        yield maxent(
            "me-l2", "prior", options["lbfgs_iterations"], variance=variance, cutoff=prior_cutoff
        )
    if prior_cutoff not in (0, 5):
        yield perceptron("averaged", prior_cutoff)


def tidy(results: DataFrame, options: dict[str, Any]) -> DataFrame:
    """Add precision and recall, and give a variance only where there is a prior."""
    first = results.groupby(["row", "chosen"])["variance"].transform("first")  # folds may differ
    variance = first.where(results["method"] == "me-l2")
    return with_precision_and_recall(results, "test").assign(variance=variance)
