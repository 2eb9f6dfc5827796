"""Writing all of a plan's tables and figures, and its report, from the runs that are done."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace

from mixtron.experiments.arms import Arm, describe
from mixtron.experiments.design import Design
from mixtron.experiments.plan import Plan
from mixtron.experiments.sweep import first_few
from mixtron.report import evidence
from mixtron.report.page import mark_as_old, write_page
from mixtron.report.presenting import Presentation
from mixtron.runs.folders import CORPORA, LOGS
from mixtron.runs.stored import is_done


def write_outputs(whole: Plan) -> str:
    """Present each study without its unfinished runs, and say where the report is."""
    plan, gaps = _finished_part(whole)
    if gaps and not plan.designs:
        mark_as_old(plan)
        return f"{gaps[0]} No table can be made."
    for name in whole.tables if gaps else ():  # which may not all be made again
        for suffix in ("tsv", "md", "tex"):
            (whole.folder / "tables" / f"{name}.{suffix}").unlink(missing_ok=True)
    found = evidence.Evidence.of(plan)
    if whole.keeps_evidence and not gaps:
        found.save(plan.folder / evidence.FOLDER)
    studies = {name: design.study for name, design in plan.designs.items()}
    probes = {corpus: plan.probes(corpus) for own in plan.designs.values() for corpus in own.probes}
    shown = Presentation(studies, found, plan.folder, gaps, probes, plan.is_beside_the_panel)
    write_page(plan, shown)
    return " ".join([*gaps, f"The rest is in {plan.folder / 'report.html'}"])


def _finished_part(whole: Plan) -> tuple[Plan, list[str]]:
    """Leave out of a plan what cannot be presented, and say what that is."""
    missing = {name for name, run in whole.runs.items() if not is_done(run)}
    plan, lacking = copy(whole), list[str]()
    plan.runs = {name: run for name, run in whole.runs.items() if name not in missing}
    prepared = {key for key in whole.by_key if (CORPORA / key / "corpus.json").exists()}
    plan.corpora = {name: own for name, own in whole.corpora.items() if own.key in prepared}
    plan.designs = {}
    for name, design in whole.designs.items():
        probes = (folder for corpus in design.probes for folder in whole.probes(corpus).values())
        is_timed, arms = all((folder / "scores.json").exists() for folder in probes), list[Arm]()
        for group in design.groups:
            designed = [arm for arm in design.arms if arm.group == group]
            done = [_without(arm, missing) for arm in designed]
            arms += _comparable(design, [arm for arm in done if arm.runs])
            lacking += (f"{name} on {group}{own}" for own in _gaps(designed, done))
        if arms and is_timed:
            plan.designs[name] = replace(design, arms=arms)
    count = f"Incomplete: {len(missing)} of {len(whole.runs)} runs failed or could not start"
    listed = "; ".join(first_few([*dict.fromkeys(lacking)]))
    return plan, [f"{count}; see {LOGS}. Missing: {listed}."] * bool(missing)


def _without(arm: Arm, missing: set[str]) -> Arm:
    """Keep the replicates that are done. Folds are of use only together."""
    runs = tuple(run for run in arm.runs if run.name not in missing)
    return replace(arm, runs=() if arm.folds and runs != arm.runs else runs)


def _gaps(designed: Sequence[Arm], done: Sequence[Arm]) -> Iterator[str]:
    """Word what a group lacks."""
    if not any(arm.runs for arm in done):
        yield ""
        return
    for whole, own in zip(designed, done, strict=True):
        if lost := len(whole.runs) - len(own.runs):
            share = f" ({lost} of {len(whole.runs)} replicates)" * bool(own.runs)
            yield f", {describe(own.label) or whole.runs[0].name}{share}"


def _comparable(design: Design, done: Sequence[Arm]) -> Iterator[Arm]:
    """Yield the arms that can be shown. No row may profit from a trial that another lacks."""
    tried: dict[str, set[int]] = {}
    for arm in done if design.study.search else ():
        tried.setdefault(describe(arm.label), set()).add(arm.candidate)
    common = set.intersection(*tried.values()) if tried else set()
    yield from (arm for arm in done if arm.candidate in common or not common)
