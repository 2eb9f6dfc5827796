"""The runs and trials of the methods around the two papers."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any

from mixtron.defaults import BASELINES, settings_for
from mixtron.settings import Closed, Settings
from mixtron.studies.config import Config, Sweep
from mixtron.studies.runs import GENERATED, Arm, Study, Subject, Trial
from mixtron.studies.sweeps import sweep

_BY_TOKEN = {"order": 0, "legal": False}
_BY_SPAN = {"order": 1, "scheme": "iob2"}
_REGRET_HASH_BITS = 14  # few enough that no fixed weights fit everything


def _settings(subject: Subject, **values: Any) -> Settings:
    own = {"features": subject.spec.features} if subject.spec.features else {}
    return settings_for(subject.spec.task, {"patience": 0, **own, **values}, BASELINES)


def _tagged(subjects: Sequence[Subject]) -> list[Subject]:
    return [subject for subject in subjects if subject.spec.task != "parse"]


def _of_entities(subjects: Sequence[Subject]) -> list[Subject]:
    return [subject for subject in subjects if subject.spec.task == "ner"]


def _trials(
    kind: str,
    subjects: Iterable[Subject],
    seeds: Sequence[int],
    options: dict[str, Any],
    **values: Any,
) -> dict[str, list[Trial]]:
    return {
        subject.name: [
            Trial(kind, run, options) for run in subject.runs(_settings(subject, **values), seeds)
        ]
        for subject in subjects
    }


def _options(section: Closed) -> dict[str, Any]:
    return section.model_dump(mode="json", exclude={"corpora", "seeds"})


def voting(config: Config, subjects: Sequence[Subject]) -> Study:
    trials = _trials(
        "voting", _tagged(subjects), config.seeds, _options(config.voting), **_BY_TOKEN
    )
    return Study("voting", "voting", [], ["voting"], ["voting"], trials=trials)


def kernels(config: Config, subjects: Sequence[Subject]) -> Study:
    options = _options(config.kernels)
    trials = _trials("kernels", _tagged(subjects), config.seeds[:1], options, **_BY_TOKEN)
    return Study("kernels", "kernels", [], ["kernels"], ["kernels"], trials=trials)


def logistic(config: Config, subjects: Sequence[Subject]) -> Study:
    """Beside the same objective at its minimum, which is MaxEnt of order 0."""
    definition = Sweep(
        base={"learner": "logistic", "order": 0, "variance": 1.0, "epochs": config.logistic.epochs},
        variants={"L-BFGS": {"learner": "maxent", "epochs": 150}},
        grid={"hash_bits": list(config.logistic.hash_bits)} if config.logistic.hash_bits else {},
    )
    return sweep("logistic", definition, config.seeds, _tagged(subjects))


def reranking(config: Config, subjects: Sequence[Subject]) -> Study:
    options = _options(config.reranking) | {"seeds": list(config.seeds)}
    tagger = {"learner": "maxent", "epochs": 100, **_BY_SPAN}
    trials = _trials("reranking", _of_entities(subjects), [1], options, **tagger)
    return Study("reranking", "reranking", [], ["reranking"], [], trials=trials)


def delay(config: Config, subjects: Sequence[Subject]) -> Study:
    study, subjects, arms = config.delay, _tagged(subjects), []
    delays = [0, *sorted(set(study.delays))]
    schedules = [*({"delay": steps} for steps in delays), {"shards": study.shards}]
    learners = ("logistic", "perceptron", "mira", "ssvm")
    for subject, learner, schedule in product(subjects, learners, schedules):
        order = int(learner != "logistic")
        settings = _settings(subject, learner=learner, order=order, epochs=study.epochs, **schedule)
        label = {"learner": learner, "delay": 0, "shards": 1} | schedule
        runs = subject.runs(settings, config.seeds)
        arms.append(Arm(subject.name, label, runs, "averaged", subject.name))
    options = {"delays": delays, "bound": study.bound}
    trials = _trials("regret", subjects, config.seeds[:1], options, hash_bits=_REGRET_HASH_BITS)
    return Study("delay", "delay", arms, ["delay", "delay-regret"], ["delay-regret"], trials=trials)


def skipchain(config: Config, subjects: Sequence[Subject]) -> Study:
    options = _options(config.skipchain)
    trials = _trials(
        "skipchain", _of_entities(subjects), config.skipchain.seeds, options, **_BY_SPAN
    )
    return Study("skipchain", "skipchain", [], ["skipchain"], [], trials=trials)


def theorems(config: Config, subjects: Sequence[Subject]) -> Study:
    trial = Trial("theorems", None, _options(config.theorems) | {"seed": config.seeds[0]})
    tables = ["theorems", "theorems-counter-example"]
    return Study("theorems", "theorems", [], tables, ["theorems"], trials={GENERATED: [trial]})
