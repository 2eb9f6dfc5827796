"""The tagger, the reranker and the oracle."""

from mixtron.report.sections import Section
from mixtron.report.tables import Row
from mixtron.report.trials import COMPARISON, by_corpus, compared, grouped, named, tabulated
from mixtron.studies.plan import Plan
from mixtron.studies.runs import Study


def present(plan: Plan, study: Study) -> Section:
    rows: list[Row] = []
    for about, found in by_corpus(plan, study):
        base = grouped(found, "system")["baseline",]
        for (system, size), own in grouped(found, "system", "candidates").items():
            by_scale = [
                compared(base if system == "baseline" else seeds, base) | {"scale": scale}
                for (scale,), seeds in grouped(own, "scale").items()
            ]
            chosen = max(by_scale, key=lambda row: row["dev"])
            rows.append(about.identity | {"system": system, "candidates": size} | chosen)
    caption = "Reranking a MaxEnt tagger's lists: F (mean ± sd over seeds), and its change on test."
    note = (
        "Dev chose the scale of the tagger's log-probability. An oracle picks by the gold labels."
    )
    columns = named("corpus", "system", "candidates", "scale") | COMPARISON
    return Section("Reranking", [tabulated(plan, "reranking", caption, rows, columns, note)])
