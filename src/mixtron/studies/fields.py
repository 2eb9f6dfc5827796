"""Cutting records into fields (Borkar et al. 2001): the HMM against the perceptron and the CRF."""

import gzip
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from mixtron.config.validation import Positive
from mixtron.experiments.design import StudyDesign
from mixtron.experiments.fields import Folds
from mixtron.experiments.plan import Plan
from mixtron.experiments.results import ArmResult, GroupResults
from mixtron.experiments.study import CorpusStudy, StudyContext
from mixtron.report.comparisons import grouped, summarised
from mixtron.report.corpus_info import CorpusInfo
from mixtron.report.figures import COLOURS, MARKERS, drawing, log_axis
from mixtron.report.sections import Section
from mixtron.report.tables import number, with_spread
from mixtron.report.tabulating import design_notes, named, tabulated
from mixtron.runs.stored import Row, RunResult
from mixtron.tasks.spans import NER
from mixtron.tasks.task import Task

# Dev sets of a few records would choose an epoch by chance, so every run keeps its final weights.
_METHODS: dict[str, dict[str, Any]] = {
    "HMM": {"learner": "hmm"},
    "perceptron": {"features": "fields", "epochs": 20},
    "CRF": {"features": "fields", "learner": "crf", "cutoff": 0, "epochs": 60},
}
_LEVELS = {"token": "tokens right (%)", "test": "field F", "record": "records right (%)"}
_PUBLISHED = {("cora", "CRF"): 95.0}  # Councill, Giles and Kan 2008
_PARSCIT = (
    "Published: ParsCit's CRF, ten-fold, as a micro-averaged F over the fields. It has other"
    " features, among them lists of names, places and publishers."
)


class Fields(CorpusStudy):
    """Learning curves of three field segmenters."""

    measures = ("token", "record")
    usual_corpora = ("us-addresses", "us-addresses-joined", "cora")

    fractions: tuple[Annotated[Positive, Field(le=1)], ...] = Field(
        (0.02, 0.1, 0.3, 1.0), min_length=1
    )
    """The shares of the training records that make the curve."""
    folds: Folds = 10
    """Of a corpus that has no test set of its own."""

    def accepts(self, task: Task) -> bool:
        return task is NER

    def design(self, context: StudyContext) -> StudyDesign:
        """Make an arm for each method and share of the records."""
        arms = []
        for corpus in context.corpora:
            corpus = replace(
                corpus, folds=0 if corpus.spec.test or corpus.spec.tests else self.folds
            )
            for method, values in _METHODS.items():
                for fraction in sorted(set(self.fractions)):
                    fixed = {"fraction": fraction, "final_weights": True, "score_every": 100}
                    settings = corpus.baseline(**values | corpus.own_settings, **fixed)
                    label = {"method": method, "fraction": fraction}
                    arms.append(corpus.arm(label, settings, context.seeds))
        return StudyDesign(context.name, arms, figures=["fields"])

    @staticmethod
    def present(plan: Plan, design: StudyDesign) -> Section:
        """Tabulate and draw the accuracy by token, by field and by whole record."""
        section, rows = Section("Field segmentation"), []
        for corpus in design.corpora:
            info = CorpusInfo(plan.corpora[corpus])
            own = [_row(info, result) for result in GroupResults(design.arms, corpus).all]
            rows += own
            _draw(plan.folder / "figures" / f"fields-{corpus}", info, own)
            section.figures[f"fields-{corpus}"] = (
                f"{info.title}: test scores by the number of training records. Bars are standard"
                " deviations over replicates."
            )
        columns = named("corpus", "method", "records")
        columns |= {
            title: lambda row, key=key: with_spread(row, key) for key, title in _LEVELS.items()
        }
        columns["published"] = lambda row: number(row["paper_test"], 0)
        notes = design_notes(design) + [_PARSCIT for row in rows if row["paper_test"]]
        caption = "Cutting records into fields: test scores by the number of training records."
        section.tables.append(tabulated(plan, design.name, caption, rows, columns, *notes))
        return section


def _row(info: CorpusInfo, result: ArmResult) -> Row:
    from mixtron.runs.inputs import load_splits  # which planning must not import

    label, run = result.arm.label, result.arm.runs[0]
    available = len(load_splits(run.corpus, run.fold)["train"])
    wholes = [100 * np.mean(np.ptp(counts, axis=1) == 0) for counts in result.counts("test")]
    return {
        **info.identity,
        **label,
        **info.scores(result),
        "records": max(1, round(label["fraction"] * available)),
        **summarised(
            "token", [_in_the_right_field(each, result.arm.weights) for each in result.seeds]
        ),
        **summarised("record", wholes),
        "paper_test": _PUBLISHED.get((info.corpus.name, label["method"]))
        if label["fraction"] == 1
        else None,
    }


def _in_the_right_field(run: RunResult, weights: str) -> float:
    """Give the percentage of test tokens whose field is right, whether they begin it or not."""
    text = gzip.decompress((run.folder / f"test-{weights}.txt.gz").read_bytes()).decode()
    pairs = (line.split("\t")[-2:] for line in text.split("\n") if line)
    return 100 * float(np.mean([gold[2:] == predicted[2:] for gold, predicted in pairs]))


def _draw(path: Path, info: CorpusInfo, rows: list[Row]) -> None:
    with drawing(path, info.title, ncols=len(_LEVELS), sharex=True) as panels:
        for axes, (key, title) in zip(panels, _LEVELS.items(), strict=True):
            for index, ((method,), own) in enumerate(grouped(rows, "method").items()):
                records, means, spreads = (
                    [row[k] for row in own] for k in ("records", key, f"{key}_sd")
                )
                axes.errorbar(
                    records, means, spreads, c=COLOURS[index], marker=MARKERS[index], label=method
                )
            axes.set(xlabel="training records", ylabel=title)
        log_axis(panels[0].xaxis, records)
