"""How long some runs are likely to take. The time limits in estimates.py are for the worst case.

The figures were fitted to the shipped configs. They are between those of a Zen 3 and of a Zen 5.
"""

from collections.abc import Sequence

from mixtron.experiments.plan import Plan
from mixtron.pipeline.estimates import size_of, small_corpora, tokens_in
from mixtron.runs.run import Run
from mixtron.settings import Settings
from mixtron.tasks import TASKS
from mixtron.training.sizes import training_seconds

_A_RUN, _A_FIGURE, _A_START, _A_GENERATED_RUN = 0.2, 0.5, 15, 10  # seconds
_A_CORPUS, _A_SMALL_CORPUS = 12, 0.5  # for the jobs that read it, extract and save its model
_A_TOKEN_OF_A_METHOD = 1.5e-4
_EPOCHS_TO_LEVEL_OFF = {"iterative": 70}  # and 25 for any other system


def expected_seconds(plan: Plan, runs: Sequence[Run], cores: int) -> float:
    """Estimate the time from the start of the pipeline to its report."""
    each, small = [_training(plan, run) for run in runs], small_corpora(plan)
    corpora = {run.corpus for run in runs if run.corpus}
    work = sum(each) + sum(_A_SMALL_CORPUS if key in small else _A_CORPUS for key in corpora)
    figures = len(plan.figures) + sum(len(own.study.claims) for own in plan.designs.values())
    return _A_START + max(work / cores, *each) + _A_FIGURE * figures


def _training(plan: Plan, run: Run) -> float:
    if not run.corpus:
        return _A_GENERATED_RUN
    if run.method and run.method != "train-fold":
        return _A_TOKEN_OF_A_METHOD * tokens_in(plan, run.corpus)
    settings = run.settings.model_copy(update={"epochs": _likely_epochs(run.settings)})
    seconds = training_seconds(TASKS[run.task], settings, size_of(plan, run))
    # One-shot mixing goes over all its earlier updates in every epoch.
    by_system = {"mix": 3, "subsample": 1 / settings.shards}.get(settings.system, 1.3)
    by_learner = 1 if settings.online else 0.4
    return _A_RUN + seconds * by_system * by_learner * settings.fraction * (1 + settings.refit)


def _likely_epochs(settings: Settings) -> int:
    limits = [1 if settings.learner_entry.count_based else settings.epochs]
    if settings.patience and not settings.final_weights:
        limits.append(3 * settings.patience * settings.score_every)
    if settings.tolerance:
        limits.append(_EPOCHS_TO_LEVEL_OFF.get(settings.system, 25))
    return min(limits)
