"""The self-contained report, and the summary that a run prints when it ends."""

import base64
import textwrap
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from importlib.resources import files
from itertools import accumulate
from typing import Any

import jinja2

from mixtron.experiments.claims import figure_name
from mixtron.experiments.plan import Plan
from mixtron.experiments.study import Study
from mixtron.experiments.sweep import first_few
from mixtron.experiments.texts import size_warnings
from mixtron.report.answers import evidence, headline, numbers_behind, on_its_own_data
from mixtron.report.corpora import corpora_table
from mixtron.report.page.runs import explorable, replicate_of
from mixtron.report.presenting import Presentation
from mixtron.report.shown import Section, Table
from mixtron.report.table_files import as_text
from mixtron.report.verdicts import REPLICATION, VERDICTS
from mixtron.runs.stored import Row, stored_rows, stored_run
from mixtron.storage import atomic

_LONG_TABLE, _MOST_ROWS = 60, 2000  # rows past which a table is folded away, and is cut short
_PROTOCOLS = {
    "published": "by its own protocol",
    "fixed": "with fixed budgets",
    "ours": "by our protocol",
}
_OLD = '<p class="banner">Out of date: a later start has failed. This is an earlier report.</p>'
_MANY_FIGURES = 12  # of a study; more are folded away


def write_page(plan: Plan, shown: Presentation) -> None:
    """Put the studies' sections together as a page and a summary."""
    sections, judged, verdicts = shown.sections, shown.judged, shown.verdicts
    runs = shown.evidence.runs
    for section in sections:
        section.tables = [_shortened(table) for table in section.tables]
    keys = {name: corpus.key for name, corpus in plan.corpora.items()}
    unchanged = first_few([own for section in sections for own in section.warnings])
    generated = [name for name, own in plan.corpora.items() if own.spec.dataset == "generated"]
    studies = [design.study for design in plan.designs.values()]

    def image(name: str) -> str:
        return base64.b64encode((plan.folder / "figures" / f"{name}.png").read_bytes()).decode()

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("mixtron.report", "page"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    html = environment.get_template("page.html.jinja").render(
        name=plan.config.name,
        opening=[*filter(None, map(_opening, studies, sections))],
        gaps=shown.gaps,
        warnings=[*plan.notes, *size_warnings(keys), *unchanged],
        generated=", ".join(first_few(generated, 4)),
        judged=judged,
        tables={table.name: _shortened(table) for table in judged.tables},
        answers=[_answer(plan, row) for row in verdicts],
        lead=[*_lead(shown)],
        long_table=_LONG_TABLE,
        many_figures=_MANY_FIGURES,
        sections=sections,
        runs=explorable(plan, runs, verdicts) if runs else None,
        deviations={study.title: study.deviations for study in studies if study.deviations},
        corpora=corpora_table(shown.evidence.corpora),
        provenance=_provenance(plan),
        image=image,
        asset=lambda name: (files("mixtron.report") / "page" / name).read_text(encoding="utf-8"),
    )
    atomic.write(plan.folder / "summary.txt", _summary(plan, sections, judged, verdicts))
    atomic.write(plan.folder / "report.html", html)


def mark_as_old(plan: Plan) -> None:
    """Put a banner on any report that an earlier start has left."""
    if (path := plan.folder / "report.html").exists():
        html = path.read_text(encoding="utf-8").replace(_OLD, "", 1)
        atomic.write(path, html.replace("<main>", f"<main>{_OLD}", 1))


def _lead(shown: Presentation) -> Iterator[str]:
    """Yield the answers that the page opens with."""
    for paper in dict.fromkeys(row["paper"] for row in shown.replicated):
        rows = [row for row in shown.replicated if row["paper"] == paper]
        yield on_its_own_data(shown.studies[paper].title, rows)
    if any("panel" in row for row in shown.verdicts):
        yield (
            "These corpora are too few to say what holds elsewhere. So each claim is set beside the"
            " verdict of the panel: the run in over 40 languages whose results come with mixtron."
        )
    yield from first_few([headline(row) for row in shown.verdicts if not row["of_a_paper"]])
    yield from first_few([own for section in shown.sections for own in section.answers])


def _opening(study: Study, section: Section) -> str:
    """Say what a study did, and on what, unless its answers do."""
    if section.answers:
        return ""
    if not study.paper:
        return f"{study.title}: run on {section.corpora}."
    how = _PROTOCOLS[study.options.get("protocol", "published")]
    return f"{study.title} was run {how}, on {section.corpora}."


def _answer(plan: Plan, row: Row) -> Row:
    """Put a verdict in words, and say where its evidence is."""
    study = plan.designs[row["paper"]].study
    return row | {
        "heading": f"Ours, after {study.title}" if row["is_ours"] else study.title,
        "evidence": evidence(row),
        "numbers": numbers_behind(row),
        "forest": figure_name(row["paper"], row["claim"]),
    }


def _shortened(table: Table) -> Table:
    if len(table.rows) <= _MOST_ROWS:
        return table
    note = (
        f"The first {_MOST_ROWS} of {len(table.rows):,} rows; all are in tables/{table.name}.tsv."
    )
    return replace(table, rows=table.rows[:_MOST_ROWS], notes=[*table.notes, note])


def _summary(plan: Plan, sections: list[Section], judged: Section, verdicts: list[Row]) -> str:
    """Give a screen or two of each study's tables, and then the answers."""
    parts = []
    for section in sections:
        lengths = accumulate(len(table.rows) for table in section.tables)
        for table, length in zip(section.tables, lengths, strict=True):
            pointer = f"{table.caption} See tables/{table.name}.md.\n"
            parts.append(as_text(table) if length <= _LONG_TABLE else pointer)
    said = (own for section in sections for own in (*section.answers, *first_few(section.warnings)))
    parts += (textwrap.fill(own, 100) + "\n" for own in said)
    by_name = {table.name: table for table in judged.tables}
    if REPLICATION.name in by_name:
        parts += (as_text(by_name[view.name]) for view in (REPLICATION, VERDICTS))
    for row in (row for row in verdicts if not row["of_a_paper"]):
        parts.append("\n  ".join([headline(row), *textwrap.wrap(evidence(row), 98)]) + "\n")
    places = {"Report": "report.html", "Tables": "tables", "Figures": "figures", "Models": "models"}
    if not plan.models:
        del places["Models"]
    if not any(section.figures for section in sections):
        del places["Figures"]
    return "\n".join(
        [*parts, *(f"{what:8} {plan.folder / name}" for what, name in places.items()), ""]
    )


def _provenance(plan: Plan) -> dict[str, Any]:
    records = [stored_run(run.folder).provenance for run in plan.ordinary_runs]
    records += [stored_rows(run.folder)["provenance"] for run in plan.runs.values() if run.method]
    software = {", ".join(map(" ".join, record["versions"].items())) for record in records}
    replicates = Counter(map(replicate_of, plan.ordinary_runs))
    in_order = sorted(replicates, key=lambda own: (own[:4], len(own), own))
    return {
        "Made": datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC"),
        "Runs": f"{len(plan.runs):,}; those with dev and test scores are in tables/runs.tsv",
        "Replicates": ", ".join(f"{own} in {replicates[own]:,} of the runs" for own in in_order)
        or f"seeds {plan.config.seeds}",
        "Software": "; ".join(sorted(software)),
        "Processor": "; ".join(sorted({record["cpu"] for record in records})),
        "Config": plan.config.model_dump_json(exclude_defaults=True, indent=1),
    }
