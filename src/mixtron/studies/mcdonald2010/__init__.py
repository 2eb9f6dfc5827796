"""McDonald, Hall and Mann 2010: serial training against one shard, and against mixing."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from mixtron.config.validation import Integer
from mixtron.experiments.claims import Finding
from mixtron.experiments.design import Arm, StudyCorpus, StudyDesign
from mixtron.experiments.fields import Count, Seeds, ShardCounts
from mixtron.experiments.papers import MixingStudy, Reproduction, mixing_arms
from mixtron.experiments.results import GroupResults
from mixtron.experiments.study import StudyContext
from mixtron.studies.mcdonald2010 import claims, tables
from mixtron.tasks import TASKS
from mixtron.tasks.tagging import TaggingTask

_MIXINGS = ("uniform", "error")

_DEVIATIONS = (
    "The paper names kinds of NER feature but no templates; ours are the preset ner.",
    "The paper does not define averaging under mixing. Ours is the mean of the local weights"
    " after every example, over all shards and epochs.",
    "Parsers hash their features, and are scored on all words, punctuation included. At first"
    " order they decode with Eisner's algorithm; the paper has only the second-order model.",
    "Shards share a few cores, so their wall-clock time is modelled from counted work, with a"
    " core for each shard and no network. Measured times stand beside it.",
)
_OUR_PROTOCOL = (
    "Sentences are dealt to shards at random, and shuffled every epoch.",
    "Dev chooses each run's epoch, and NER is compared on test, where the paper uses dev.",
    "A run has converged when its training mistakes barely fall over the last quarter of its"
    " epochs, where the paper looks at three.",
)


class McDonald2010(MixingStudy, Reproduction):
    """The reproduction of the paper's four systems, and of its sweep over shard counts."""

    title = "McDonald, Hall and Mann 2010"
    present: ClassVar = staticmethod(tables.present)
    timed_tables = ("mcdonald2010-times",)
    usual_corpora = ("conll2002-es", "wsj-parse")

    shard_counts: ShardCounts = (2, 5, 25, 50, 100)
    """The other counts at which taggers are mixed iteratively."""
    sweep_replicates: Count = 1
    """How many of the replicates are run at those counts."""
    parsing_shard_counts: ShardCounts = ()
    """The same for parsers."""
    parsing_orders: tuple[Annotated[Integer, Field(ge=1, le=2)], ...] = Field((1,), min_length=1)
    """1 is arcs with Eisner's decoder; 2 is the paper's model, with siblings and hill-climbing."""
    parsing_epochs: Count = 30
    """The cap for parsing."""
    parsing_seeds: Seeds | None = None
    """By default those of the taggers."""
    parsing_tags: Literal["gold", "predicted"] = "gold"
    """The POS tags that parsers see."""

    @property
    def deviations(self) -> Sequence[str]:
        return _DEVIATIONS if self.protocol == "published" else _OUR_PROTOCOL + _DEVIATIONS

    def split_of(self, task: str) -> str:
        """Name the split on which a task's scores are compared."""
        is_tagging = isinstance(TASKS[task], TaggingTask)
        return "dev" if is_tagging and self.protocol == "published" else "test"

    def findings(self, results: GroupResults) -> Iterator[Finding]:
        return claims.findings(results, self.split_of(results.task))

    def design(self, context: StudyContext) -> StudyDesign:
        """Make an arm for each system, shard count, mixing and kind of weights."""
        arms = [
            arm
            for study, corpus, seeds in self.each_corpus(context)
            for arm in study.arms(corpus, seeds)
        ]
        figures = [f"mcdonald2010-{name}" for name in ("time", "mistakes", "shards")]
        return StudyDesign(context.name, arms, more_tables=["mcdonald2010-times"], figures=figures)

    def arms(self, corpus: StudyCorpus, seeds: Sequence[int]) -> Iterator[Arm]:
        """Make the arms on one corpus."""
        mixed = product(("mix", "iterative"), [self.shards], _MIXINGS)
        systems = [("serial", 1, "uniform"), ("subsample", self.shards, "uniform"), *mixed]
        values: dict[str, Any] = {"epochs": self.epochs, "tolerance": self.tolerance}
        values["fraction"] = self.fraction
        values |= self.published_settings if self.protocol == "published" else {}
        orders, counts = [1], self.shard_counts
        if not isinstance(corpus.task, TaggingTask):
            systems.remove(("mix", self.shards, "error"))  # the paper has no one-shot parser at all
            values |= {"epochs": self.parsing_epochs, "tags": self.parsing_tags}
            orders, counts = sorted(set(self.parsing_orders)), self.parsing_shard_counts
            seeds = self.parsing_seeds or seeds
        for order in orders:
            yield from mixing_arms(corpus, seeds, systems, order=order, **values)
            swept = mixing_arms(corpus, seeds, self._swept(counts), order=order, **values)
            yield from (arm.first(self.sweep_replicates) for arm in swept)

    def _swept(self, counts: Sequence[int]) -> Iterator[tuple[str, int, str]]:
        """List the other shard counts. The paper tried error mixing on only the largest."""
        for count, mixing in product(sorted(set(counts) - {self.shards}), _MIXINGS):
            if mixing == "uniform" or count == max(counts) or self.protocol == "ours":
                yield "iterative", count, mixing
