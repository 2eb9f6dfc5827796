"""Collins 2002: the perceptron against MaxEnt, with and without averaging and a cut-off."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

from pydantic import Field

from mixtron.config.validation import Integer, Positive
from mixtron.experiments.claims import Finding
from mixtron.experiments.design import Arm, StudyCorpus, StudyDesign
from mixtron.experiments.fields import Count
from mixtron.experiments.papers import Reproduction, paper_settings
from mixtron.experiments.results import GroupResults
from mixtron.experiments.study import StudyContext, TaggingStudy
from mixtron.studies.collins2002 import claims, tables

_DEV_SCORES = 20  # how often in its course a batch learner is scored

_DEVIATIONS = (
    "The chunker scores label bigrams and trigrams; the paper lists no such template for it.",
    "The count cut-off applies to label-history features as well.",
    "GIS has no correction feature, and is scored on dev at 20 evenly spaced iterations.",
    "MaxEnt with a Gaussian prior is our addition.",
    "Test scores are given for every method; the paper gives them for the two that dev chose.",
)
_OUR_PROTOCOL = (
    "Sentences are shuffled every epoch.",
    "All scores are compared on test; the paper's figure 4 is of dev.",
)


class Collins2002(TaggingStudy, Reproduction):
    """The reproduction of Collins's figure 4."""

    title = "Collins 2002"
    present: ClassVar = staticmethod(tables.present)
    usual_corpora = ("conll2000-np", "wsj-pos")

    epochs: Count = 40
    """Of the perceptron."""
    gis_iterations: Count = 1000
    """The most for MaxEnt as published."""
    lbfgs_iterations: Count = 200
    """The most for MaxEnt with a prior."""
    variances: tuple[Positive, ...] = Field((1.0, 4.0, 16.0, 64.0), min_length=1)
    """Of the prior; dev chooses one."""
    patience: Integer = Field(0, ge=0)
    """Unless 0, MaxEnt stops after so many of its 20 dev scores without a better one."""
    prior_cutoff: Integer = Field(0, ge=0)
    """Of MaxEnt with a prior, and of the perceptron that it is compared with."""

    @property
    def deviations(self) -> Sequence[str]:
        return _DEVIATIONS if self.protocol == "published" else _OUR_PROTOCOL + _DEVIATIONS

    def findings(self, results: GroupResults) -> Iterator[Finding]:
        return claims.findings(results, "dev" if self.protocol == "published" else "test")

    def design(self, context: StudyContext) -> StudyDesign:
        """Make an arm for each of the paper's six methods, and for MaxEnt with each prior."""
        arms = [
            arm
            for study, corpus, seeds in self.each_corpus(context)
            for arm in study.arms(corpus, seeds)
        ]
        return StudyDesign(context.name, arms, figures=["collins2002-curves"])

    def arms(self, corpus: StudyCorpus, seeds: Sequence[int]) -> Iterator[Arm]:
        """Make the arms on one corpus."""

        def arm(method: str, **values: Any) -> Arm:
            settings = paper_settings(corpus, order=2, fraction=self.fraction, **values)
            return corpus.arm({"method": method}, settings, seeds)

        def maxent(method: str, iterations: int, **values: Any) -> Arm:
            values |= {"score_every": max(1, iterations // _DEV_SCORES), "patience": self.patience}
            return arm(method, learner="maxent", epochs=iterations, **values)

        online = {"epochs": self.epochs, "shuffle": self.protocol == "ours"}
        for cutoff in (0, 5):
            yield arm(f"perc-avg-cc{cutoff}", weights="averaged", cutoff=cutoff, **online)
            yield arm(f"perc-last-cc{cutoff}", weights="last", cutoff=cutoff, **online)
        for cutoff in (0, 5):
            yield maxent(f"me-cc{cutoff}", self.gis_iterations, optimizer="gis", cutoff=cutoff)
        cutoff = self.prior_cutoff
        for variance in self.variances:
            yield maxent("me-l2", self.lbfgs_iterations, variance=variance, cutoff=cutoff)
        if cutoff not in (0, 5):
            yield arm(f"perc-avg-cc{cutoff}", weights="averaged", cutoff=cutoff, **online)
