"""The arms of Collins's figure 4, and the columns that its table adds."""

from collections.abc import Iterator
from typing import Any

from mixtron.experiments.arms import Block, StudyCorpus, further_systems
from mixtron.experiments.results import Frame, Options, with_precision_and_recall

_CODES = {"averaged": "avg", "last": "last"}
_DEV_SCORES = 20  # how often in its course a batch learner is scored


def arms(corpus: StudyCorpus, options: Options) -> Iterator[Block]:
    """Yield the paper's six methods, MaxEnt with a prior and its rival, and the user's systems."""
    recipe = "collins" if options["protocol"] == "published" else "collins-ours"
    prior_cutoff = options["prior_cutoff"]

    def block(method: str, kind: str, **settings: Any) -> Block:
        settings |= {"recipe": recipe, "fraction": options["fraction"]}
        return Block(settings=settings, label={"method": method, "kind": kind})

    def perceptron(weights: str, cutoff: int) -> Block:
        method, kind = f"perc-{_CODES[weights]}-cc{cutoff}", f"Perceptron, {weights}"
        return block(method, kind, weights=weights, cutoff=cutoff, epochs=options["epochs"])

    def maxent(method: str, kind: str, optimizer: str, **settings: Any) -> Block:
        most = options[f"{optimizer}_iterations"]
        settings |= {"learner": "maxent", "optimizer": optimizer, "patience": options["patience"]}
        return block(method, kind, epochs=most, score_every=max(1, most // _DEV_SCORES), **settings)

    yield from (perceptron(weights, cutoff) for cutoff in (0, 5) for weights in _CODES)
    yield from (maxent(f"me-cc{cutoff}", "MaxEnt, GIS", "gis", cutoff=cutoff) for cutoff in (0, 5))
    for variance in options["variances"]:
        yield maxent("me-l2", "MaxEnt, prior", "lbfgs", variance=variance, cutoff=prior_cutoff)
    if prior_cutoff not in (0, 5):
        yield perceptron("averaged", prior_cutoff)
    protocol = {"recipe": recipe, "fraction": options["fraction"], "epochs": options["epochs"]}
    taken = {"me-cc0", "me-cc5", "me-l2"}
    taken |= {
        f"perc-{code}-cc{cutoff}" for code in _CODES.values() for cutoff in (0, 5, prior_cutoff)
    }
    for name, settings in further_systems(corpus, options["systems"], protocol, taken):
        yield Block(settings=settings, label={"method": name, "kind": name})


def tidy(results: Frame, options: Options) -> Frame:
    """Add precision and recall, and give a variance only where there is a prior."""
    first = results.groupby(["row", "chosen"])["variance"].transform("first")  # folds may differ
    variance = first.where(results["method"] == "me-l2")
    return with_precision_and_recall(results, "test").assign(variance=variance)
