"""Letting dev choose among the trials of a search, and the table of all trials."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from mixtron.experiments.design import StudyDesign, text_of
from mixtron.experiments.plan import Plan
from mixtron.experiments.results import ArmResult, GroupResults, best_on_dev
from mixtron.report.corpus_info import CorpusInfo
from mixtron.report.tabulating import named, tabulated
from mixtron.runs.stored import Row
from mixtron.studies.sweep.labels import TRIAL, describe, untuned


def _by_row(results: Sequence[ArmResult]) -> Iterable[list[ArmResult]]:
    trials = defaultdict(list)
    for result in results:
        trials[repr(untuned(result.arm.label))].append(result)
    return trials.values()


def tuned(results: Sequence[ArmResult]) -> list[ArmResult]:
    """Keep, for each row of a sweep, the trial with the best mean on dev."""
    rows = list(_by_row(results))
    # If some runs have failed, no row may profit from a trial that another lacks.
    common = set.intersection(*({own.arm.label.get(TRIAL) for own in trials} for trials in rows))
    fair = (
        [own for own in trials if own.arm.label.get(TRIAL) in common] or trials for trials in rows
    )
    chosen = (best_on_dev(trials).arm for trials in fair)
    return [ArmResult(replace(arm, label=untuned(arm.label))) for arm in chosen]


def searched_values(result: ArmResult, searched: Iterable[str]) -> Row:
    """Give the values that an arm has of the settings that were searched. Its folds may differ."""
    of_runs = [
        run.settings.model_dump() | {"weights": result.arm.weights} for run in result.arm.runs
    ]
    return {key: ", ".join(dict.fromkeys(text_of(own[key]) for own in of_runs)) for key in searched}


def write_trials(plan: Plan, design: StudyDesign, searched: Sequence[str]) -> None:
    """Write every trial's values and dev score. Test has no part in a search."""
    rows = [
        {
            **info.identity,
            "variant": describe(untuned(result.arm.label)),
            TRIAL: result.arm.label[TRIAL],
            **searched_values(result, searched),
            "metric": info.metric,
            "dev": info.in_metric(result.mean("dev")),
            "chosen": not {*result.arm.runs}.isdisjoint(best_on_dev(trials).arm.runs),
        }
        for corpus in design.corpora
        for info in [CorpusInfo(plan.corpora[corpus])]
        for trials in _by_row(GroupResults(design.arms, corpus).all)
        for result in trials
    ]
    caption = f"Sweep {design.name}: the trials of its search."
    tabulated(plan, f"{design.name}-trials", caption, rows, named(*rows[0]))
