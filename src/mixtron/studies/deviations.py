"""What each of our departures from the papers' protocols changes, alone and all together."""

from collections.abc import Iterator, Sequence
from typing import Any

from mixtron.experiments.claims import score_difference
from mixtron.experiments.design import Arm, StudyCorpus, StudyDesign
from mixtron.experiments.fields import Count, Seeds
from mixtron.experiments.papers import WEIGHTS, MixingStudy, paper_settings
from mixtron.experiments.plan import Plan
from mixtron.experiments.results import ArmResult, GroupResults
from mixtron.experiments.study import StudyContext, TaggingStudy
from mixtron.report.comparisons import grouped
from mixtron.report.corpus_info import CorpusInfo
from mixtron.report.sections import Section
from mixtron.report.tables import number, starred
from mixtron.report.tabulating import tabulated
from mixtron.runs.stored import Row

PUBLISHED = "as published"
_SYSTEMS = ("serial", "subsample", "mix", "iterative")


class Deviations(TaggingStudy, MixingStudy):
    """A study of McDonald et al.'s protocol on NER corpora, and of Collins's on the others."""

    usual_corpora = ("conll2000-np", "conll2002-es")

    seeds: Seeds | None = None
    """By default the config's."""
    collins_epochs: Count = 40
    """Of Collins's perceptron."""

    def design(self, context: StudyContext) -> StudyDesign:
        """Make an arm for each deviation, system and kind of weights."""
        seeds = self.seeds or context.seeds
        arms = [arm for corpus in context.corpora for arm in self._arms(corpus, seeds)]
        return StudyDesign(context.name, arms)

    def _arms(self, corpus: StudyCorpus, seeds: Sequence[int]) -> Iterator[Arm]:
        published: dict[str, Any] = {"order": 2, "epochs": self.collins_epochs, "shuffle": False}
        changes: dict[str, dict[str, Any]] = {PUBLISHED: {}, "shuffled": {"shuffle": True}}
        systems = {"serial": 1}
        if corpus.task.name == "ner":
            published = {"order": 1, "epochs": self.epochs, **self.published_settings}
            changes |= {
                "random shards": {"assignment": "random"},
                "our stopping rule": {"tolerance": self.tolerance, "steady_epochs": 0},
                "dev chooses the epoch": {"final_weights": False},
            }
            changes["all four"] = {k: v for each in changes.values() for k, v in each.items()}
            systems |= dict.fromkeys(_SYSTEMS[1:], self.shards)
        for system, shards in systems.items():
            for deviation, change in changes.items():
                for weights in WEIGHTS:
                    values: dict[str, Any] = (
                        published | change | {"system": system, "shards": shards}
                    )
                    settings = paper_settings(corpus, weights=weights, **values)
                    yield corpus.arm({"system": system, "deviation": deviation}, settings, seeds)

    @staticmethod
    def present(plan: Plan, design: StudyDesign) -> Section:
        """Write the table of scores as published, and of each deviation's change to them."""
        rows = []
        for corpus in design.corpora:
            info, results = CorpusInfo(plan.corpora[corpus]), GroupResults(design.arms, corpus)
            for result in results.all:
                same = {"system": result.arm.label["system"], "weights": result.arm.weights}
                rows.append(_row(info, result, results.one(deviation=PUBLISHED, **same)))
        shown = list(_side_by_side(rows))
        caption = "Dev scores under each paper's protocol, and how each deviation changes them."
        note = "* The 95% interval of the change excludes zero."
        columns = {key: lambda row, key=key: row.get(key, "") for row in shown for key in row}
        table = tabulated(plan, design.name, caption, rows, columns, note, shown=shown)
        return Section("Deviations from the protocols", [table])


def _row(info: CorpusInfo, result: ArmResult, published: ArmResult) -> Row:
    pair = (published, result) if info.metric == "error" else (result, published)
    return {
        **info.identity,
        **result.arm.label,
        "weights": result.arm.weights,
        **info.scores(result),
        **score_difference(*pair, "dev").interval()._asdict(),
        "epochs_run": sum(run.scores["epochs"] for run in result.seeds) / len(result.seeds),
        "_metric": info.metric_name,
    }


def _side_by_side(rows: list[Row]) -> Iterator[Row]:
    """Give each system a row, with a column for each deviation and for the move to test."""
    for (corpus, system, weights), own in grouped(rows, "corpus", "system", "weights").items():
        published, *others = own
        yield {
            "corpus": corpus,
            "metric": published["_metric"],
            "system": system,
            "weights": weights,
            PUBLISHED: number(published["dev"]),
            "scored on test": number(published["test"] - published["dev"], sign="+"),
            **{
                row["deviation"]: starred(
                    number(row["difference"], sign="+"), row["low"] * row["high"] > 0
                )
                for row in others
            },
        }
