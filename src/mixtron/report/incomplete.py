"""Tables and a report from the runs that are done, which say what is missing."""

from copy import copy
from dataclasses import replace

from mixtron.experiments.design import StudyDesign
from mixtron.experiments.plan import Plan
from mixtron.report import verdicts
from mixtron.report.page import write_report
from mixtron.runs.folders import CORPORA, LOGS
from mixtron.runs.stored import is_done

_MOST_NAMED = 10


def write_outputs(whole: Plan) -> str:
    """Present each study without its unfinished runs, and say where the report is."""
    missing = {name for name, run in whole.runs.items() if not is_done(run)}
    plan = copy(whole)
    plan.runs = {name: run for name, run in whole.runs.items() if name not in missing}
    plan.corpora = {
        name: corpus
        for name, corpus in whole.corpora.items()
        if (CORPORA / corpus.key / "corpus.json").exists()
    }
    designs = {name: _finished(whole, design, missing) for name, design in whole.designs.items()}
    plan.designs = {name: design for name, design in designs.items() if design.groups}
    if not plan.designs:
        return "too few runs are done to make any table"
    plan.gaps = [_gaps(whole, designs, missing)] if missing else []
    for name, design in plan.designs.items():
        plan.config.study(name).present(plan, design).save(plan.section(name))
    if plan.papers:
        verdicts.present(plan).save(plan.section("claims"))
    write_report(plan)
    return " ".join([*plan.gaps, f"The rest is in {plan.folder / 'report.html'}"])


def _finished(plan: Plan, design: StudyDesign, missing: set[str]) -> StudyDesign:
    """Drop the arms that lack a run, and the groups that cannot be presented without them."""
    study = plan.config.study(design.name)
    arms = [arm for arm in design.arms if missing.isdisjoint(run.name for run in arm.runs)]
    whole_groups = {
        group
        for group in design.groups
        if study.can_present(*([a for a in own if a.group == group] for own in (arms, design.arms)))
    }
    trials = {
        corpus: own
        for corpus, own in design.trials.items()
        if missing.isdisjoint(run.name for trial in own for run in trial.runs)
    }
    probes = (folder for corpus in design.probes for folder in plan.probes(corpus).values())
    if not all((folder / "scores.json").exists() for folder in probes):
        whole_groups = set()
    return replace(design, arms=[arm for arm in arms if arm.group in whole_groups], trials=trials)


def _gaps(whole: Plan, designs: dict[str, StudyDesign], missing: set[str]) -> str:
    lacking = []
    for name, design in whole.designs.items():
        kept = designs[name]
        lacking += [f"{name} on {group}" for group in design.groups if group not in kept.groups]
        lacking += [
            f"{name} on {arm.group}, " + ", ".join(f"{k}={v}" for k, v in arm.label.items())
            for arm in design.arms
            if arm.group in kept.groups and arm not in kept.arms
        ]
    more = [f"and {len(lacking) - _MOST_NAMED} more"] * (len(lacking) > _MOST_NAMED)
    return (
        f"Incomplete: {len(missing)} of {len(whole.runs)} runs failed or could not start; see"
        f" {LOGS}. Missing: {'; '.join([*lacking[:_MOST_NAMED], *more])}."
    )
