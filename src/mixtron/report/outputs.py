"""Writing all of a plan's tables and figures, and its report, from the runs that are done."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from pathlib import Path

from pandas import DataFrame

from mixtron.errors import InputError
from mixtron.experiments.arms import Arm, describe
from mixtron.experiments.claims import figure_name
from mixtron.experiments.design import Design
from mixtron.experiments.differences import with_differences
from mixtron.experiments.findings import findings
from mixtron.experiments.plan import FOREST, Plan
from mixtron.experiments.results import frame_of, groups, results_frame, where
from mixtron.experiments.sweep import BASE, first_few
from mixtron.experiments.verdicts import verdicts
from mixtron.experiments.views import CurvesView, TableView, View
from mixtron.report.claim_forests import draw_claim, draw_verdicts
from mixtron.report.curves import draw_curves
from mixtron.report.forest import draw_differences
from mixtron.report.page import Section, write_page
from mixtron.report.tables import TableWriter
from mixtron.report.verdicts import write_claims
from mixtron.runs.folders import CORPORA, LOGS
from mixtron.runs.stored import Row, is_done


def write_outputs(whole: Plan) -> str:
    """Present each study without its unfinished runs, and say where the report is."""
    plan, gaps = _finished_part(whole)
    if not plan.designs:
        return "too few runs are done to make any table"
    writer = TableWriter(plan.folder / "tables", plan.corpora, gaps)
    sections, found = list[Section](), list[Row]()
    for design in plan.designs.values():
        results = _results(plan, design)
        sections.append(_section(plan, design, results, writer))
        if design.study.claims:
            found += findings(design, results, plan.corpora)
    judged, pooled = _verdicts(found, writer, plan.folder / "figures")
    write_page(plan, writer, sections, judged, pooled)
    return " ".join([*gaps, f"The rest is in {plan.folder / 'report.html'}"])


def _verdicts(found: list[Row], writer: TableWriter, figures: Path) -> tuple[Section, list[Row]]:
    """Judge the claims, and write their tables and forest plots."""
    section, by_claim = Section("Verdicts"), dict[str, list[Row]]()
    if not found:
        return section, []
    judged, moderators = verdicts(DataFrame(found))
    section.tables = write_claims(writer, found, judged, moderators)
    section.figures[FOREST] = draw_verdicts(figures / FOREST, judged)
    for row in judged:
        by_claim.setdefault(figure_name(row["paper"], row["claim"]), []).append(row)
    section.figures |= {name: draw_claim(figures / name, own) for name, own in by_claim.items()}
    return section, judged


def _results(plan: Plan, design: Design) -> DataFrame:
    """Make a study's frame of results, with its own columns and its differences."""
    study = design.study
    results = results_frame(design.arms, plan.corpora, study.published)
    results = frame_of(study.tidy(results, study.options)) if study.tidy else results
    return with_differences(results, study.differences)


def _section(plan: Plan, design: Design, results: DataFrame, writer: TableWriter) -> Section:
    """Write every view of a study."""
    titles = results["corpus_title"].dropna().unique() if "corpus_title" in results else []
    section = Section(design.study.title, "; ".join(titles) or "generated data")
    for view in design.study.views:
        try:
            if (rows := _rows(view, results, plan, design)).empty and writer.gaps:
                continue
            if isinstance(view, TableView):
                table = writer.write(view, rows)
                section.tables += [table] if view.in_report else []
                continue
            draw = draw_curves if isinstance(view, CurvesView) else draw_differences
            for own in groups(rows, "group") if "{group}" in view.name else [rows]:
                name = view.name.replace("{group}", own["group"].iloc[0])
                section.figures[name] = draw(plan.folder / "figures" / name, view, own)  # type: ignore[arg-type]
        except InputError as error:
            raise InputError(f"the view {view.name}: {error}", design.name) from error
    return section


def _rows(view: View, results: DataFrame, plan: Plan, design: Design) -> DataFrame:
    if view.where.get("source", results["source"].iloc[0]) not in set(results["source"]):
        return results[:0]  # its runs have failed
    rows = where(results if view.all_candidates else results[results["chosen"]], view.where)
    options = design.study.options | {"probes": {c: plan.probes(c) for c in design.probes}}
    return frame_of(view.rows(rows, options)) if view.rows else rows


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
