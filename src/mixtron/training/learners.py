"""From a learner's name to its trainer."""

from collections.abc import Callable
from typing import Any

from mixtron.learners.crf import GlobalLikelihood
from mixtron.learners.hmm import HiddenMarkov
from mixtron.learners.likelihood import IterativeScaling, PenalisedLikelihood
from mixtron.learners.maxent import LocalLikelihood
from mixtron.learners.rules import Mira, Pegasos, Perceptron
from mixtron.learners.trainer import Trainer
from mixtron.parallel.schedules import IterativeMixing, schedule
from mixtron.parallel.team import Team
from mixtron.parallel.threads import Threads
from mixtron.settings import Settings
from mixtron.structures.seam import Problem
from mixtron.structures.tagging import Tagging
from mixtron.structures.tokens import Classifying
from mixtron.structures.weights import Weights


def _pegasos(settings: Settings, examples: int) -> Pegasos:
    """The SVM starts as if an epoch were behind it; logistic regression, at its `rate`."""
    per_shard = examples / settings.shards
    c_times_n = settings.price * (per_shard if settings.system == "subsample" else examples)
    head_start = c_times_n / settings.rate if settings.learner == "logistic" else per_shard
    return Pegasos(c_times_n, head_start)


# An online learner is its update rule, made from the settings and the number of examples.
RULES: dict[str, Callable[[Settings, int], Any]] = {
    "perceptron": lambda settings, examples: Perceptron(),
    "mira": lambda settings, examples: Mira(settings.c),
    "ssvm": _pegasos,
    "logistic": _pegasos,
}


def online_trainer(
    problem: Problem, settings: Settings, team: Team | None = None, start: Weights | None = None
) -> IterativeMixing:
    rule = RULES[settings.learner](settings, len(problem))
    return schedule(problem, rule, settings, team or Team(), start)


def tagging_trainer(
    problem: Tagging, settings: Settings, team: Team, start: Weights | None
) -> Trainer:
    cutoff = settings.cutoff
    if settings.online:
        problem = problem.with_cutoff(cutoff) if cutoff else problem
        by_token = settings.learner == "logistic"
        examples = Classifying.of(problem, soft=True) if by_token else problem
        return online_trainer(examples, settings, team, start)
    if settings.learner == "hmm":
        return HiddenMarkov(problem)
    if settings.learner == "crf":
        likelihood = GlobalLikelihood(
            problem, cutoff, start, Threads(team.threads).spread, team.threads
        )
        return PenalisedLikelihood(likelihood, settings.variance)
    if settings.optimizer == "gis":
        return IterativeScaling(LocalLikelihood(problem, max(cutoff, 1), start))
    return PenalisedLikelihood(LocalLikelihood(problem, cutoff, start), settings.variance)
