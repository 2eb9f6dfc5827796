"""The runs behind the two papers, and behind the scaling study that extends the second.

Every setting is spelled out, or neutral, so a better default elsewhere changes no reproduction.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from mixtron.settings import Settings
from mixtron.studies.config import Config, Converging
from mixtron.studies.runs import Arm, Run, Study, Subject

_FEATURES = {"pos": "ratnaparkhi", "chunk": "collins-chunk", "ner": "ner"}
_DEV_SCORES = 20  # how often in its course a batch learner is scored
WEIGHTS = ("last", "averaged")


def _settings(subject: Subject, **values: Any) -> Settings:
    features = subject.spec.features or _FEATURES[subject.spec.task]
    return Settings(features=features, scheme="iob2", legal=False, **values)


def collins2002(config: Config, subjects: Sequence[Subject]) -> Study:
    arms = [arm for subject in subjects for arm in _collins_arms(config, subject)]
    return Study("collins2002", "collins", arms, ["collins2002"], ["collins2002-curves"])


def _collins_arms(config: Config, subject: Subject) -> Iterator[Arm]:
    study = config.collins2002

    def arm(method: str, weights: str, **values: Any) -> Arm:
        runs = subject.runs(_settings(subject, order=2, **values), config.seeds)
        return Arm(subject.name, {"method": method}, runs, weights)

    def maxent(method: str, iterations: int, **values: Any) -> Arm:
        every = max(1, iterations // _DEV_SCORES)
        return arm(method, "last", learner="maxent", epochs=iterations, score_every=every, **values)

    for cutoff in (0, 5):
        yield arm(f"perc-avg-cc{cutoff}", "averaged", cutoff=cutoff, epochs=study.epochs)
        yield arm(f"perc-last-cc{cutoff}", "last", cutoff=cutoff, epochs=study.epochs)
    for cutoff in (0, 5):
        yield maxent(f"me-cc{cutoff}", study.gis_iterations, optimizer="gis", cutoff=cutoff)
    for variance in study.variances:
        yield maxent("me-l2", study.lbfgs_iterations, variance=variance)


def _mixing_arms(
    study: Converging, subject: Subject, seeds: Sequence[int], system: str, shards: int, mixing: str
) -> list[Arm]:
    label = {"system": system, "shards": shards, "mixing": mixing}
    settings = _settings(subject, order=1, epochs=study.epochs, tolerance=study.tolerance, **label)
    return [Arm(subject.name, label, subject.runs(settings, seeds), weights) for weights in WEIGHTS]


def mcdonald2010(config: Config, subjects: Sequence[Subject]) -> Study:
    study, first_seed = config.mcdonald2010, config.seeds[:1]
    systems = [("serial", 1, "uniform"), ("subsample", study.shards, "uniform")]
    systems += [(s, study.shards, m) for s in ("mix", "iterative") for m in ("uniform", "error")]
    others = sorted(set(study.shard_counts) - {study.shards})
    sweep = [("iterative", shards, m) for shards in others for m in ("uniform", "error")]
    arms = [
        arm
        for subject in subjects
        for seeds, rows in ((config.seeds, systems), (first_seed, sweep))
        for row in rows
        for arm in _mixing_arms(study, subject, seeds, *row)
    ]
    figures = [f"mcdonald2010-{name}" for name in ("time", "mistakes", "shards")]
    return Study("mcdonald2010", "mcdonald", arms, ["mcdonald2010", "mcdonald2010-times"], figures)


def scaling(config: Config, subjects: Sequence[Subject]) -> Study:
    rows = [("serial", 1), *(("iterative", s) for s in sorted(set(config.scaling.shard_counts)))]
    arms = [
        arm
        for subject in subjects
        for row in rows
        for arm in _mixing_arms(config.scaling, subject, config.seeds[:1], *row, "uniform")
        if arm.weights == "last"  # what the shards share; the average trails far behind it
    ]
    return Study("scaling", "scaling", arms, ["scaling-measured", "scaling-modelled"], ["scaling"])


def probe(config: Config, subject: Subject) -> Run:
    """A short run that the scaling study repeats on each set of workers at hand, to time them."""
    shards = max(12, config.ranks * config.threads)
    return subject.runs(_settings(subject, shards=shards, epochs=20, score_every=20), [1])[0]
