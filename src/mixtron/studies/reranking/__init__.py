"""Reranking a MaxEnt tagger's n-best lists of entities (Collins 2002, ACL)."""

from typing import Annotated

from pydantic import Field

from mixtron.config.validation import Integer, Positive
from mixtron.experiments.design import StudyDesign
from mixtron.experiments.fields import Count
from mixtron.experiments.plan import Plan
from mixtron.experiments.study import CorpusStudy, StudyContext
from mixtron.report.comparisons import COMPARISON, by_corpus, compared, grouped
from mixtron.report.sections import Section
from mixtron.report.tables import number
from mixtron.report.tabulating import named, tabulated
from mixtron.runs.run import LISTING_TAGGER, Run
from mixtron.runs.stored import Row
from mixtron.tasks.spans import NER
from mixtron.tasks.task import Task

_NAMES = {
    "baseline": "tagger",
    "reranked": "averaged perceptron",
    "voted": "voted perceptron",
    "boosted": "boosting",
    "oracle": "oracle",
}


class Reranking(CorpusStudy):
    """Two perceptrons and boosting, which rerank a tagger's lists by features of whole entities."""

    measures = ("boundary_test", "mended")
    usual_corpora = ("conll2002-es", "conll2002-nl")

    nbest: Annotated[Integer, Field(ge=2, le=200)] = 20
    """The length of each list."""
    min_sentences: Count = 5
    """Keep the features that the lists of so many sentences have."""
    scales: tuple[Positive, ...] = Field((0.5, 1.0, 2.0, 4.0), min_length=1)
    """Of the tagger's log-probability; dev chooses one."""
    epochs: Count = 10
    """The most for the perceptrons; dev chooses."""
    rounds: Count = 10_000
    """The most for boosting; dev chooses."""

    def accepts(self, task: Task) -> bool:
        return task is NER

    def design(self, context: StudyContext) -> StudyDesign:
        """Make a run for the reranker, downstream of the tagger and its five jackknife folds."""
        options = self.own_options | {"seeds": list(context.seeds)}

        def parts(tagger: Run) -> list[Run]:
            return [tagger.with_method("rerank", tagger.jackknife(), **options)]

        trials = context.trials(parts, options, [1], **LISTING_TAGGER)
        return StudyDesign(context.name, trials=trials, more_tables=["reranking-headroom"])

    @staticmethod
    def present(plan: Plan, design: StudyDesign) -> Section:
        """Tabulate each method's F, of entities and of their boundaries, and the oracle's lead."""
        rows: list[Row] = []
        headroom: list[Row] = []
        for info, found in by_corpus(plan, design):
            headroom += (info.identity | row for row in found if "method" not in row)
            methods = grouped((row for row in found if "method" in row), "method", "nbest")
            extents = {key: [seed["boundaries"] for seed in own] for key, own in methods.items()}
            for (method, size), seeds in methods.items():
                boundaries = compared(extents[method, size], extents["baseline", 1])
                rows.append(
                    info.identity
                    | {"method": method, "nbest": size}
                    | compared(seeds, methods["baseline", 1])
                    | {"scale": seeds[0]["scale"], "train": seeds[0]["train"]}
                    | {
                        f"boundary_{key}": boundaries[key]
                        for key in ("test", "difference", "low", "high")
                    }
                )
        caption = "Reranking a MaxEnt tagger's lists: F, and its change on test."
        note = (
            "An oracle picks by the gold labels. Boundary F ignores the types, as the paper does."
            " Train is of the jackknifed lists that the rerankers learn from."
        )
        columns = named("corpus") | {"method": lambda row: _NAMES[row["method"]], "list": "nbest"}
        columns |= named("train") | COMPARISON | {"boundary F": "boundary_test"}
        columns["its change"] = lambda row: number(row["boundary_difference"], sign="+")
        scores = tabulated(
            plan, "reranking", caption, rows, columns, note, detail=("train", "its change")
        )
        caption = (
            "The gold entities of dev, and what the averaged perceptron's reranking does to them."
        )
        note = (
            "Within reach: the oracle finds them. Type only: those of them with the right extent."
        )
        columns = named(*(key for key in headroom[0] if key not in ("task", "metric")))
        return Section(
            "Reranking",
            [scores, tabulated(plan, "reranking-headroom", caption, headroom, columns, note)],
        )
