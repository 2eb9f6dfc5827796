"""The skip chain beside the plain chain."""

from mixtron.report.sections import Section
from mixtron.report.tables import Row
from mixtron.report.trials import COMPARISON, by_corpus, compared, grouped, named, tabulated
from mixtron.studies.plan import Plan
from mixtron.studies.runs import Study

_MIDDLE = "The skip chain is updated once a window; so is the second chain, which has no links."


def present(plan: Plan, study: Study) -> Section:
    rows: list[Row] = []
    for about, found in by_corpus(plan, study):
        models = grouped(found, "model")
        for (model,), seeds in models.items():
            solver = {
                key: sum(seed.get(key, 0) for seed in seeds) for key in ("decodings", "expired")
            }
            links = {"test_links": seeds[0].get("test_links", 0)}
            rows.append(
                about.identity
                | {"model": model}
                | compared(seeds, models["chain",])
                | links
                | solver
            )
    expired, decodings = (sum(row[key] for row in rows) for key in ("expired", "decodings"))
    note = (
        f"The solver's limit of {plan.config.skipchain.seconds:g} s expired on {expired:,} of"
        f" {decodings:,} windows."
        + " Their labels may not be the best, and may not repeat."
        * bool(expired)
    )
    caption = "Tying repeated capitalised words: F, and its change on test."
    if len(plan.config.skipchain.seeds) == 1:
        caption += " With one seed, the intervals leave out the noise of training."
    columns = named("corpus", "model", "test_links") | COMPARISON
    return Section(
        "The skip chain", [tabulated(plan, "skipchain", caption, rows, columns, _MIDDLE, note)]
    )
