"""The best that dev could choose on each corpus, beside published models of the same family."""

from mixtron.report.context import About
from mixtron.report.sections import Section
from mixtron.report.tables import Row, display, with_spread, write_table
from mixtron.studies.plan import Plan
from mixtron.studies.results import Findings
from mixtron.studies.runs import Study

_TOLD = ("learner", "c", "order", "scheme", "features", "projective", "refit")


def present(plan: Plan, study: Study) -> Section:
    rows = [
        _row(About(plan.subjects[corpus]), Findings(study.arms, group))
        for group, corpus in study.groups.items()
    ]
    table = display(
        "best",
        "The candidate that dev chose (mean ± sd over seeds), beside a published test score.",
        rows,
        {
            "corpus": "corpus",
            "settings": "settings",
            "metric": "metric",
            "dev": lambda row: with_spread(row, "dev"),
            "test": lambda row: with_spread(row, "test"),
            "test LAS": "test_las",
            "published": "paper_test",
            "by": "paper_source",
        },
    )
    abouts = (About(subject) for name, subject in plan.subjects.items() if name in study.corpora)
    table.notes = [about.note for about in abouts if about.status == "generated"]
    write_table(plan.folder / "tables", rows, table)
    return Section("Beyond the papers", [table])


def _row(about: About, findings: Findings) -> Row:
    result = findings.one()
    settings = result.arm.runs[0].settings
    told = settings.model_dump(include={*_TOLD} - settings.idle(findings.task))
    flags = [name for name, value in told.items() if value is True]
    values = [f"{name}={value}" for name, value in told.items() if not isinstance(value, bool)]
    return {
        **about.identity,
        "order": settings.order,
        "settings": ", ".join(values + flags),
        "metric": about.metric.replace("error", "accuracy"),
        **{split: result.mean(split) for split in ("dev", "test")},
        **{f"{split}_sd": result.spread(split) for split in ("dev", "test")},
        "test_las": result.mean("test_las"),
        "seeds": len(result.seeds),
        **about.to_beat,
    }
