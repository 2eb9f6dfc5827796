"""From a learner's name to its trainer."""

from collections.abc import Callable
from typing import Any

from mixtron.learners.likelihood import IterativeScaling, PenalisedLikelihood
from mixtron.learners.maxent import LocalLikelihood
from mixtron.learners.rules import Perceptron
from mixtron.learners.trainer import Trainer
from mixtron.parallel.schedules import schedule
from mixtron.parallel.team import Team
from mixtron.settings import Settings
from mixtron.structures.seam import Problem
from mixtron.structures.tagging import Tagging
from mixtron.structures.weights import Weights

RULES: dict[str, Callable[[Settings, Problem], Any]] = {
    "perceptron": lambda settings, problem: Perceptron(),
}


def make_trainer(
    problem: Tagging, settings: Settings, team: Team, start: Weights | None
) -> Trainer:
    if settings.online:
        if settings.cutoff:
            problem = problem.with_cutoff(settings.cutoff)
        return schedule(problem, RULES[settings.learner](settings, problem), settings, team, start)
    if settings.optimizer == "gis":
        return IterativeScaling(LocalLikelihood(problem, max(settings.cutoff, 1), start))
    return PenalisedLikelihood(LocalLikelihood(problem, settings.cutoff, start), settings.variance)
