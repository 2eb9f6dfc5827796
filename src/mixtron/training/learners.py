"""From a learner's name to its trainer."""

from collections.abc import Callable
from typing import Any

from mixtron.learners.crf import GlobalLikelihood
from mixtron.learners.hmm import HiddenMarkov
from mixtron.learners.likelihood import IterativeScaling, PenalisedLikelihood
from mixtron.learners.maxent import LocalLikelihood
from mixtron.learners.rules import Mira, Perceptron, StructuredSvm
from mixtron.learners.trainer import Trainer
from mixtron.parallel.schedules import schedule
from mixtron.parallel.team import Team
from mixtron.parallel.threads import Threads
from mixtron.settings import Settings
from mixtron.structures.seam import Problem
from mixtron.structures.tagging import Tagging
from mixtron.structures.weights import Weights


def _svm(settings: Settings, examples: int) -> StructuredSvm:
    per_shard = examples / settings.shards
    learned_from = per_shard if settings.system == "subsample" else examples
    return StructuredSvm(settings.c * learned_from, head_start=per_shard)


# An online learner is its update rule, made from the settings and the number of examples.
RULES: dict[str, Callable[[Settings, int], Any]] = {
    "perceptron": lambda settings, examples: Perceptron(),
    "mira": lambda settings, examples: Mira(settings.c),
    "ssvm": _svm,
}


def online_trainer(
    problem: Problem, settings: Settings, team: Team, start: Weights | None
) -> Trainer:
    return schedule(problem, RULES[settings.learner](settings, len(problem)), settings, team, start)


def tagging_trainer(
    problem: Tagging, settings: Settings, team: Team, start: Weights | None
) -> Trainer:
    cutoff = settings.cutoff
    if settings.online:
        return online_trainer(
            problem.with_cutoff(cutoff) if cutoff else problem, settings, team, start
        )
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
