"""Reranking under kernels that count shared fragments (Collins and Duffy 2002)."""

from typing import Annotated

from pydantic import Field

from mixtron.config.validation import Integer, Positive
from mixtron.experiments.design import StudyDesign
from mixtron.experiments.fields import Count
from mixtron.experiments.plan import Plan
from mixtron.experiments.study import CorpusStudy, StudyContext
from mixtron.report.comparisons import COMPARISON, by_corpus, compared, grouped
from mixtron.report.sections import Section
from mixtron.report.tabulating import named, tabulated
from mixtron.runs.run import LISTING_TAGGER, Run, Trial
from mixtron.runs.stored import Row
from mixtron.tasks.parsing import PARSE
from mixtron.tasks.spans import NER
from mixtron.tasks.task import Task
from mixtron.training.jackknife import FOLDS

_PARSER = {"epochs": 5, "hash_bits": 22}


class Fragments(CorpusStudy):
    """The dual voted perceptron, with the tagging kernel on NER and the subtree kernel on trees."""

    usual_corpora = ("conll2002-nl", "wsj-parse")

    nbest: Annotated[Integer, Field(ge=2, le=200)] = 8
    """The length of each list."""
    sentences: Count = 3000
    """To learn from, in one pass. The time grows with their square."""
    decay: Positive = Field(0.3, le=0.5)
    """A fragment counts for this to the power of its size. Above 0.5, long ones swamp the rest."""
    scales: tuple[Positive, ...] = Field((1.0, 3.0), min_length=1)
    """Of the first system's score, as against the fragments; dev chooses one."""

    def accepts(self, task: Task) -> bool:
        return task is NER or task is PARSE

    def design(self, context: StudyContext) -> StudyDesign:
        """Make a reranker for each scale, downstream of the first system's jackknife."""
        options, trials = self.own_options, {}
        shared = self.model_dump(include={"nbest", "sentences", "decay"})
        for corpus in context.corpora:
            is_parsed = corpus.task is PARSE
            settings = corpus.baseline(patience=0, **(_PARSER if is_parsed else LISTING_TAGGER))
            (base,) = corpus.runs(settings, [1])
            upstream = self._parsers(base) if is_parsed else base.jackknife()
            method = "rerank-by-fragments"
            runs = [base.with_method(method, upstream, scale=s, **shared) for s in self.scales]
            trials[corpus.name] = [Trial(context.name, base, options, runs)]
        return StudyDesign(context.name, trials=trials)

    def _parsers(self, base: Run) -> tuple[Run, ...]:
        method = "list-trees"
        return tuple(base.with_method(method, fold=f, nbest=self.nbest) for f in range(FOLDS + 1))

    @staticmethod
    def present(plan: Plan, design: StudyDesign) -> Section:
        """Tabulate the first system, the reranker at the scale that dev chose, and the oracle."""
        rows: list[Row] = []
        for info, found in by_corpus(plan, design):
            methods = grouped(found, "method")
            base = methods["first system",][:1]
            for (method,), own in methods.items():
                by_scale: list[Row] = [
                    compared(base if row is base[0] else [row], base)
                    | {
                        "metric": info.metric,
                        "scale": row.get("scale"),
                        "support": row.get("support"),
                    }
                    for row in own
                ]
                rows.append(
                    info.identity | {"method": method} | max(by_scale, key=lambda r: r["dev"])
                )
        caption = "Reranking under a kernel, by the dual voted perceptron, and the change on test."
        note = (
            "The support is the candidates that have a weight. An oracle picks by the gold labels."
        )
        columns = named("corpus", "method", "metric", "scale", "support") | COMPARISON
        return Section(
            "Structure kernels", [tabulated(plan, design.name, caption, rows, columns, note)]
        )
