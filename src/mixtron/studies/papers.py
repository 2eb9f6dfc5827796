"""The runs behind the two papers, and behind the scaling study that extends the second.

Every setting is spelled out, or neutral, so a better default elsewhere changes no reproduction.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import Any

from mixtron.settings import Settings
from mixtron.studies.config import Config
from mixtron.studies.runs import Arm, Run, Study, Subject, group_name

_FEATURES = {"pos": "ratnaparkhi", "chunk": "collins-chunk", "ner": "ner", "parse": "arcs"}
_PARSER_HASH_BITS = 22
_DEV_SCORES = 20  # how often in its course a batch learner is scored
_MIXINGS = ("uniform", "error")
WEIGHTS = ("last", "averaged")


def _settings(subject: Subject, order: int, **values: Any) -> Settings:
    features = subject.spec.features or _FEATURES[subject.spec.task]
    if subject.spec.task == "parse":
        values |= {"hash_bits": _PARSER_HASH_BITS, "projective": order == 1}
    return Settings(features=features, order=order, scheme="iob2", legal=False, **values)


def collins2002(config: Config, subjects: Sequence[Subject]) -> Study:
    arms = [arm for s in subjects if s.spec.task != "parse" for arm in _collins_arms(config, s)]
    return Study("collins2002", "collins", arms, ["collins2002"], ["collins2002-curves"])


def _collins_arms(config: Config, subject: Subject) -> Iterator[Arm]:
    study = config.collins2002

    def arm(method: str, weights: str, **values: Any) -> Arm:
        runs = subject.runs(_settings(subject, order=2, **values), config.seeds)
        return Arm(subject.name, {"method": method}, runs, weights, subject.name)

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
    subject: Subject, seeds: Sequence[int], rows: Iterable[tuple[str, int, str]], **values: Any
) -> Iterator[Arm]:
    for row, weights in product(rows, WEIGHTS):
        label: dict[str, Any] = dict(zip(("system", "shards", "mixing"), row, strict=True))
        runs = subject.runs(_settings(subject, **values, **label), seeds)
        yield Arm(subject.name, label, runs, weights, group_name(subject, values["order"]))


def mcdonald2010(config: Config, subjects: Sequence[Subject]) -> Study:
    arms = [arm for subject in subjects for arm in _mcdonald_arms(config, subject)]
    figures = [f"mcdonald2010-{name}" for name in ("time", "mistakes", "shards")]
    return Study("mcdonald2010", "mcdonald", arms, ["mcdonald2010", "mcdonald2010-times"], figures)


def _mcdonald_arms(config: Config, subject: Subject) -> Iterator[Arm]:
    study = config.mcdonald2010
    rows = [("serial", 1, "uniform"), ("subsample", study.shards, "uniform")]
    rows += product(("mix", "iterative"), [study.shards], _MIXINGS)
    if subject.spec.task == "parse":
        rows.remove(("mix", study.shards, "error"))  # the paper has no one-shot parser at all
        for order in sorted(set(study.parsing_orders)):
            values = {
                "epochs": study.parsing_epochs,
                "tolerance": study.tolerance,
                "tags": study.parsing_tags,
            }
            seeds = study.parsing_seeds or config.seeds
            yield from _mixing_arms(subject, seeds, rows, order=order, **values)
        return
    values = {"order": 1, "epochs": study.epochs, "tolerance": study.tolerance}
    yield from _mixing_arms(subject, config.seeds, rows, **values)
    others = product(["iterative"], sorted(set(study.shard_counts) - {study.shards}), _MIXINGS)
    yield from _mixing_arms(subject, config.seeds[:1], others, **values)


def scaling(config: Config, subjects: Sequence[Subject]) -> Study:
    study = config.scaling
    rows = [
        ("serial", 1, "uniform"),
        *product(["iterative"], sorted(set(study.shard_counts)), ["uniform"]),
    ]
    values = {"order": 1, "epochs": study.epochs, "tolerance": study.tolerance}
    arms = [
        arm
        for subject in subjects
        for arm in _mixing_arms(subject, config.seeds[:1], rows, **values)
        if arm.weights == "last"  # what the shards share; the average trails far behind it
    ]
    return Study("scaling", "scaling", arms, ["scaling-measured", "scaling-modelled"], ["scaling"])


def probe(config: Config, subject: Subject) -> Run:
    """A short run that the scaling study repeats on each set of workers at hand, to time them."""
    shards = max(12, config.ranks * config.threads)
    return subject.runs(_settings(subject, 1, shards=shards, epochs=20, score_every=20), [1])[0]
