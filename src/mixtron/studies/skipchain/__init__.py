"""A skip chain, decoded by a MILP, beside the plain chain."""

from mixtron.config.validation import Positive
from mixtron.experiments.design import StudyDesign
from mixtron.experiments.fields import Count, Seeds
from mixtron.experiments.plan import Plan
from mixtron.experiments.study import CorpusStudy, StudyContext
from mixtron.report.comparisons import COMPARISON, by_corpus, compared, grouped
from mixtron.report.sections import Section
from mixtron.report.tabulating import named, tabulated
from mixtron.runs.run import Run
from mixtron.tasks.spans import NER
from mixtron.tasks.task import Task

_MIDDLE = (
    "The skip chain goes on from the chain, and is updated once a window; so is the second chain."
)


class SkipChain(CorpusStudy):
    """Named entities with repeated capitalised words tied together."""

    usual_corpora = ("conll2002-es", "conll2002-nl")

    window: Count = 20
    """The most sentences that are decoded together."""
    seconds: Positive = 10.0
    """The solver's limit for one window."""
    seeds: Seeds = (1, 2, 3)
    """Each takes minutes on each corpus."""
    epochs: Count = 4
    """The most that it goes on from the trained chain; dev chooses."""

    def accepts(self, task: Task) -> bool:
        return task is NER

    def design(self, context: StudyContext) -> StudyDesign:
        """Make a run for each seed, which trains the three chains."""

        def parts(base: Run) -> list[Run]:
            return [base.with_method("train-chains", (), **self.own_options)]

        options = self.own_options | {"from": "chain"}  # the first release's trials began at zero
        trials = context.trials(parts, options, self.seeds, order=1, scheme="iob2")
        return StudyDesign(context.name, trials=trials)

    @staticmethod
    def present(plan: Plan, design: StudyDesign) -> Section:
        """Tabulate the three chains, and say how often the solver ran out of time."""
        options, rows = plan.config.study(design.name), []
        for info, found in by_corpus(plan, design):
            methods = grouped(found, "method")
            for (method,), seeds in methods.items():
                scores = compared(seeds, methods["chain",])
                solver = {
                    key: sum(s.get(key, 0) for s in seeds) for key in ("decodings", "expired")
                }
                links = {"test_links": seeds[0].get("test_links", 0)}
                rows.append(info.identity | {"method": method} | scores | links | solver)
        expired, decodings = (sum(row[key] for row in rows) for key in ("expired", "decodings"))
        limit = f"The solver's limit of {options.seconds:g} s"
        notes = [_MIDDLE, f"{limit} expired on {expired:,} of {decodings:,} windows."]
        if expired:
            notes.append("Their labels may not be the best, and may not repeat.")
        if len(options.seeds) == 1:
            notes.append("With one seed, the intervals leave out the noise of training.")
        caption = "Tying repeated capitalised words: F, and its change on test."
        columns = named("corpus", "method", "test_links") | COMPARISON
        return Section(
            "The skip chain", [tabulated(plan, design.name, caption, rows, columns, *notes)]
        )
