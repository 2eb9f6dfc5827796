"""What the reproductions of papers share.

Every setting is spelled out, or neutral, so a better default elsewhere changes no reproduction.
"""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from importlib.resources import files
from itertools import product
from typing import Any, ClassVar, Literal, Self

from pydantic import Field, ValidationError

from mixtron.config import yamltext
from mixtron.config.validation import Integer, Positive, explain
from mixtron.errors import ConfigError, unknown
from mixtron.experiments.claims import Finding
from mixtron.experiments.design import Arm, StudyCorpus
from mixtron.experiments.fields import Count, Folds, Name, Seeds
from mixtron.experiments.results import GroupResults
from mixtron.experiments.study import CorpusStudy, StudyContext
from mixtron.recipes import settings_for
from mixtron.settings import Settings

WEIGHTS = ("last", "averaged")


class Reproduction(CorpusStudy):
    """A study that tests a paper's claims. These are run when a config names no study."""

    title: ClassVar[str] = ""

    protocol: Literal["ours", "published"] = "ours"
    """`published` follows the paper wherever it is known; `ours` shuffles, and lets dev choose."""
    seeds: Seeds | None = None
    """One replicate for each; by default the config's."""
    folds: Folds | None = None
    """Cross-validate on the whole corpus. The folds are then the replicates."""
    fraction: Positive = Field(1.0, le=1)
    """Train on this share of the training sentences, drawn anew for each seed."""
    by_corpus: dict[Name, dict[str, Any]] = Field(default_factory=dict)
    """Other values of this study's keys for single corpora."""

    @abstractmethod
    def findings(self, results: GroupResults) -> Iterator[Finding]:
        """Measure each of the paper's claims on one group of arms."""

    @property
    @abstractmethod
    def deviations(self) -> Sequence[str]:
        """The ways in which it departs from the paper. The manual has the same words."""

    def on(self, corpus: str) -> Self:
        """Return the study with the values that `by_corpus` gives for a corpus."""
        values = self.model_dump(exclude={"by_corpus"}, exclude_unset=True)
        return self.model_validate(values | self.by_corpus.get(corpus, {}))

    def each_corpus(self, context: StudyContext) -> Iterator[tuple[Self, StudyCorpus, Seeds]]:
        """Yield, for each corpus, the study as it applies there, the corpus, and the seeds."""
        names = self.corpora or [corpus.name for corpus in context.corpora]
        for name, values in self.by_corpus.items():
            keys = [context.name, "by_corpus", name]
            if name not in names:
                raise ConfigError(keys, unknown("corpus", name, names))
            for key in values.keys() & {"corpora", "by_corpus", "protocol"}:
                raise ConfigError([*keys, key], "this is the same for all corpora")
            try:
                self.on(name)
            except ValidationError as error:
                where, cause = explain(error, type(self))
                raise ConfigError([*keys, *where], cause) from error
        for corpus in context.corpora:
            study = self.on(corpus.name)
            yield (
                study,
                replace(corpus, folds=study.folds or 0),
                study.seeds or tuple(context.seeds),
            )

    @classmethod
    def published(cls) -> dict[str, Any]:
        """Return the paper's own figures, by the `experiment` that a corpus's entry names."""
        return published_figures(cls.__module__)


class ConvergingStudy(CorpusStudy):
    """A study whose runs go on until their training mistakes level off."""

    epochs: Count = 400
    """The cap. A run that reaches it is marked as not converged."""
    tolerance: float = Field(0.5, ge=0)
    """See the setting of the same name."""


class MixingStudy(ConvergingStudy):
    """A study that can train as McDonald, Hall and Mann did."""

    shards: Integer = Field(10, ge=2)
    """Of the main table."""
    threshold: Positive = 0.25
    """The `tolerance` of the paper's stopping rule, for which the paper gives no figure."""

    @property
    def published_settings(self) -> dict[str, Any]:
        """The settings in which the paper's protocol differs from ours."""
        stopping = {"tolerance": self.threshold, "steady_epochs": 3}
        return {"shuffle": False, "assignment": "contiguous", "final_weights": True, **stopping}


@cache
def published_figures(package: str) -> dict[str, Any]:
    """Read a study's published.yaml. Its figures are shown beside ours, and feed no result."""
    path = files(package) / "published.yaml"
    return dict(yamltext.parse(path.read_text(encoding="utf-8"), path))


def paper_settings(corpus: StudyCorpus, order: int, **values: Any) -> Settings:
    """Return the settings that the papers used for the corpus's task, with some more."""
    fixed = {"recipe": "mcdonald-ours", "order": order, "projective": order == 1, "tolerance": 0}
    return settings_for(corpus.task.name, fixed | corpus.own_settings | values)


def mixing_arms(
    corpus: StudyCorpus,
    seeds: Sequence[int],
    systems: Iterable[tuple[str, int, str]],
    **values: Any,
) -> Iterator[Arm]:
    """Make an arm for each (system, shards, mixing), with both kinds of weights."""
    for (system, shards, mixing), weights in product(systems, WEIGHTS):
        label: dict[str, Any] = {"system": system, "shards": shards, "mixing": mixing}
        settings = paper_settings(corpus, weights=weights, **values, **label)
        if mixing == "uniform" or "mixing" not in settings.without_effect(corpus.task.name):
            yield corpus.arm(label, settings, seeds, corpus.group(settings))
