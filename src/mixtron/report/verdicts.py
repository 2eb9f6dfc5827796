"""The table of claims."""

from mixtron.report.context import About
from mixtron.report.sections import Section
from mixtron.report.tables import display, number, span, write_table
from mixtron.studies.claims import claims_of
from mixtron.studies.plan import Plan
from mixtron.studies.results import Findings

RULE = (
    "Intervals are 95%, from a paired bootstrap over sentences and seeds. A claim of a difference"
    " holds if its interval is above 0, and fails if it is at or below 0. A claim with a margin"
    " holds if its interval is inside the margin, and fails if it is wholly outside."
)


def present(plan: Plan) -> Section:
    rows = [
        {
            "paper": study.name,
            "claim": claim.name,
            "corpus": corpus,
            "verdict": claim.verdict,
            **claim.found._asdict(),
            "order": findings.settings.order,
            "margin": claim.margin or None,
            "measure": claim.measure,
            "timed": claim.timed,
            "text": claim.text,
            "corpus_status": About(plan.subjects[corpus], study.kind).status,
            "text_of_corpus": corpus + findings.parser,
        }
        for study in plan.papers
        for group, corpus in study.groups.items()
        for findings in [Findings(study.arms, group)]
        for claim in claims_of(study, findings)
    ]
    columns = {
        "paper": "paper",
        "corpus": lambda row: f"{row['text_of_corpus']} ({row['corpus_status']})",
        "claim": "text",
        "verdict": "verdict",
        "difference": lambda row: number(row["difference"], sign="+"),
        "interval": lambda row: span(row["low"], row["high"]),
        "of": lambda row: row["measure"] + (f"; margin {row['margin']:g}" if row["margin"] else ""),
    }
    table = display("claims", "Which of the papers' claims hold.", rows, columns)
    table.notes = [RULE]
    write_table(plan.folder / "tables", rows, table)
    return Section("Verdicts", [table])
