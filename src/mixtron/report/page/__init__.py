"""The self-contained report, and the summary that a run prints when it ends."""

import base64
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime
from importlib.resources import files
from typing import Any

import jinja2

from mixtron.experiments.plan import Plan
from mixtron.experiments.results import trial_files
from mixtron.experiments.texts import shared_with_test
from mixtron.report.corpus_info import CorpusInfo
from mixtron.report.page.explorer import explorable
from mixtron.report.runs import write_runs
from mixtron.report.sections import Section, Table
from mixtron.report.tables import as_text, numeric_columns
from mixtron.runs.stored import RunResult, corpus_record, read_json
from mixtron.sources.registry import SPLITS, registry
from mixtron.storage import atomic

_MOST_ROWS = 60  # longer tables are cut short in the page and on the console


def write_report(plan: Plan) -> None:
    """Write the table of runs, and put the studies' sections together as a page and a summary."""
    runs = write_runs(plan)
    sections = [Section.load(plan.section(name)) for name in plan.designs]
    for section in sections:
        section.tables = [_shortened(table) for table in section.tables]
    judged = Section.load(plan.section("claims")) if plan.papers else Section("Verdicts")
    tally = Counter(answer.verdict for answer in judged.answers if answer.is_the_papers)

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
        opening=_opening(plan, sections),
        gaps=plan.gaps,
        generated=any(s.spec.dataset == "generated" for s in plan.corpora.values()),
        judged=judged,
        tally=tally,
        sections=sections,
        runs=explorable(plan, runs),
        run_count=len(runs),
        deviations={
            s.title: s.deviations for s in (plan.config.study(p.name) for p in plan.papers)
        },
        corpora=_corpora(plan),
        provenance=_provenance(plan),
        image=image,
        numeric_columns=numeric_columns,
        asset=lambda name: (files("mixtron.report") / "page" / name).read_text(encoding="utf-8"),
    )
    verdicts = judged.tables[0] if judged.tables else None
    atomic.write(plan.folder / "summary.txt", _summary(plan, sections, verdicts, tally))
    atomic.write(plan.folder / "report.html", html)


def _opening(plan: Plan, sections: list[Section]) -> list[str]:
    """Say what each study did, and on what."""
    sentences = []
    for design, section in zip(plan.designs.values(), sections, strict=True):
        study, is_paper = plan.config.study(design.name), design in plan.papers
        infos = [
            CorpusInfo(plan.corpora[name], study.published() if is_paper else {})
            for name in design.corpora
        ]
        corpora = "; ".join(info.title for info in infos) or "generated data"
        if is_paper:
            protocol = "its own protocol" if study.protocol == "published" else "our protocol"
            sentences.append(f"We reproduced {section.title}, by {protocol}, on {corpora}.")
        else:
            sentences.append(f"{section.title}: run on {corpora}.")
    return sentences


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
        origin = ["your own"]
        if dataset:
            origin = [registry().datasets[dataset].credit, registry().datasets[dataset].terms]
        sizes = ("{:,} / {:,}".format(*record["sizes"][split]) for split in SPLITS)
        shared, source = shared_with_test(corpus.key, "train"), "; ".join(origin + record["notes"])
        rows.append([name, *sizes, f"{shared:,}", source, record["sha256"]["train"][:12]])
    header = ["corpus", *SPLITS, "test sentences also in train", "source", "SHA-256 of train"]
    notes = [note for corpus in plan.corpora.values() for note in CorpusInfo(corpus).overlap_notes]
    return Table("corpora", "Sentences / tokens.", header, rows, notes)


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
