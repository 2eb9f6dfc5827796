"""The self-contained report, and the summary that a run prints when it ends."""

import base64
from collections import Counter, defaultdict
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

import jinja2

from mixtron.experiments.plan import Plan
from mixtron.experiments.results import RunResult, corpus_record, read_json, trial_files
from mixtron.report.sections import Section, Table
from mixtron.report.tables import as_text, numeric_columns
from mixtron.sources.registry import SPLITS, registry
from mixtron.storage import atomic

_MOST_ROWS = 60  # longer tables are cut short in the page and on the console


def write_report(plan: Plan) -> None:
    """Put the studies' sections together as report.html and summary.txt."""
    sections = [Section.load(plan.section(name)) for name in plan.designs]
    for section in sections:
        section.tables = [_shortened(table) for table in section.tables]
    judged = Section.load(plan.section("claims")) if plan.papers else None
    verdicts = judged.tables[0] if judged else None
    rows = (
        [dict(zip(verdicts.header, row, strict=True)) for row in verdicts.rows] if verdicts else []
    )
    titles = {name: plan.config.study(name).title for name in (d.name for d in plan.papers)}
    tally = Counter(row["verdict"] for row in rows if row["paper"] in titles.values())
    grouped = defaultdict(list)
    for row in rows:
        grouped[row["paper"]].append(row)

    def image(name: str) -> str:
        return base64.b64encode((plan.folder / "figures" / f"{name}.png").read_bytes()).decode()

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("mixtron.report", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    html = environment.get_template("page.html.jinja").render(
        name=plan.config.name,
        generated=any(s.spec.dataset == "generated" for s in plan.corpora.values()),
        titles=titles,
        gaps=plan.gaps,
        claims=judged,
        verdicts=grouped,
        tally=tally,
        sections=sections,
        deviations={paper.name: plan.config.study(paper.name).deviations for paper in plan.papers},
        corpora=_corpora(plan),
        provenance=_provenance(plan),
        image=image,
        numeric_columns=numeric_columns,
    )
    atomic.write(plan.folder / "summary.txt", _summary(plan, sections, verdicts, tally))
    atomic.write(plan.folder / "report.html", html)


def _shortened(table: Table) -> Table:
    if len(table.rows) <= _MOST_ROWS:
        return table
    note = (
        f"The first {_MOST_ROWS} of {len(table.rows):,} rows; all are in tables/{table.name}.tsv."
    )
    return replace(table, rows=table.rows[:_MOST_ROWS], notes=[*table.notes, note])


def _summary(
    plan: Plan, sections: list[Section], verdicts: Table | None, tally: Counter[str]
) -> str:
    parts = [as_text(table) for section in sections for table in section.tables]
    if verdicts:
        parts.append(as_text(verdicts))
        counts = "{holds} hold, {fails} fail, {inconclusive} inconclusive".format_map(tally)
        parts.append(f"The papers' claims: {counts}.\n")
    places = {"Report": "report.html", "Tables": "tables", "Figures": "figures", "Models": "models"}
    if not plan.corpora_with_models:
        del places["Models"]
    if not any(section.figures for section in sections):
        del places["Figures"]
    return "\n".join(
        [*parts, *(f"{what:8} {plan.folder / name}" for what, name in places.items()), ""]
    )


def _corpora(plan: Plan) -> Table:
    rows = []
    for name, corpus in plan.corpora.items():
        record, dataset = corpus_record(corpus.key), corpus.spec.dataset
        origin = ["your own", *record["notes"]]
        if dataset:
            origin = [registry().datasets[dataset].credit, registry().datasets[dataset].terms]
        sizes = ("{:,} / {:,}".format(*record["sizes"][split]) for split in SPLITS)
        rows.append([name, *sizes, "; ".join(origin), record["sha256"]["train"][:12]])
    header = ["corpus", *SPLITS, "credit and terms", "SHA-256 of train"]
    return Table("corpora", "Sentences / tokens.", header, rows)


def _provenance(plan: Plan) -> dict[str, Any]:
    records = [RunResult(run.folder).provenance for run in plan.ordinary_runs]
    records += [read_json(path)["provenance"] for path in trial_files(plan.trials)]
    software = {", ".join(map(" ".join, record["versions"].items())) for record in records}
    seeds = {run.settings.seed for run in plan.ordinary_runs} or plan.config.seeds
    return {
        "Made": datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC"),
        "Runs": f"{len(plan.runs):,}; those with dev and test scores are in tables/runs.tsv",
        "Seeds": ", ".join(map(str, sorted(seeds))),
        "Software": "; ".join(sorted(software)),
        "Processor": "; ".join(sorted({record["cpu"] for record in records})),
        "Config": plan.config.model_dump_json(exclude_defaults=True, indent=1),
    }
