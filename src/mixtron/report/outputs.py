"""Writing all of a plan's tables and figures, and its report, from the runs that are done."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace

from mixtron.experiments.arms import Arm, describe
from mixtron.experiments.design import Design
from mixtron.experiments.plan import Plan
from mixtron.experiments.sweep import BASE, first_few
from mixtron.report import evidence
from mixtron.report.page import write_page
from mixtron.report.presenting import Presentation
from mixtron.runs.folders import CORPORA, LOGS
from mixtron.runs.stored import is_done


def write_outputs(whole: Plan) -> str:
    """Present each study without its unfinished runs, and say where the report is."""
    plan, gaps = _finished_part(whole)
    if not plan.designs:
        return "too few runs are done to make any table"
    found = evidence.Evidence.of(plan)
    if whole.keeps_evidence and not gaps:
        found.save(plan.folder / evidence.FOLDER)
    studies = {name: design.study for name, design in plan.designs.items()}
    probes = {corpus: plan.probes(corpus) for corpus in plan.probe_runs}
    shown = Presentation(studies, found, plan.folder, gaps, probes, plan.is_beside_the_panel)
    write_page(plan, shown)
    return " ".join([*gaps, f"The rest is in {plan.folder / 'report.html'}"])


def _finished_part(whole: Plan) -> tuple[Plan, list[str]]:
    """Leave out of a plan what cannot be presented, and say what that is."""
    missing = {name for name, run in whole.runs.items() if not is_done(run)}
    plan, lacking = copy(whole), []
    plan.runs = {name: run for name, run in whole.runs.items() if name not in missing}
    prepared = {key for key in whole.by_key if (CORPORA / key / "corpus.json").exists()}
    plan.corpora = {name: own for name, own in whole.corpora.items() if own.key in prepared}
    plan.designs = {}
    for name, design in whole.designs.items():
        probes = (folder for corpus in design.probes for folder in whole.probes(corpus).values())
        is_timed, arms = all((folder / "scores.json").exists() for folder in probes), []
        for group in design.groups:
            designed = [arm for arm in design.arms if arm.group == group]
            done = [arm for arm in designed if missing.isdisjoint(run.name for run in arm.runs)]
            kept = done if len(done) == len(designed) else list(_comparable(design, done))
            failed = [f", {describe(arm.label)}" for arm in designed if arm not in done]
            lacking += [f"{name} on {group}{which}" for which in (failed if kept else [""])]
            arms += kept
        if arms and is_timed:
            plan.designs[name] = replace(design, arms=arms)
    count = f"Incomplete: {len(missing)} of {len(whole.runs)} runs failed or could not start"
    return plan, [f"{count}; see {LOGS}. Missing: {'; '.join(first_few(lacking))}."] * bool(missing)


def _comparable(design: Design, done: Sequence[Arm]) -> Iterator[Arm]:
    """Yield the arms that can be shown without the others: a sweep's, if it has its base.

    No row may profit from a trial of a search that another lacks.
    """
    tried: dict[str, set[int]] = {}
    for arm in done if not design.study.arms else ():
        tried.setdefault(describe(arm.label), set()).add(arm.candidate)
    if BASE in tried:
        common = set.intersection(*tried.values())
        yield from (arm for arm in done if arm.candidate in common or not common)
