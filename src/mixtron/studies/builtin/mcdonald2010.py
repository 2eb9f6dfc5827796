"""McDonald, Hall and Mann 2010: serial training against one shard, and against mixing."""

from collections.abc import Iterator
from itertools import product
from typing import Annotated, Literal

from pydantic import Field

from mixtron.studies.options import (
    Brief,
    Count,
    Seeds,
    ShardCounts,
)
from mixtron.studies.papers import Converging, mixing_arms
from mixtron.studies.study import Arm, Study, Subject
from mixtron.validation import Integer

_MIXINGS = ("uniform", "error")


class Options(Converging):
    usual_corpora = ("conll2002-es", "wsj-parse")

    shards: Integer = Field(10, ge=2)
    """Of the main table, which is run with every seed."""
    shard_counts: ShardCounts = (2, 5, 25, 50, 100)
    """Run with the first seed only, and not for parsing."""
    parsing_orders: tuple[Annotated[Integer, Field(ge=1, le=2)], ...] = Field((1,), min_length=1)
    """1 is arcs with Eisner's decoder; 2 is the paper's model, with siblings and hill-climbing."""
    parsing_epochs: Count = 30
    """The cap for parsing."""
    parsing_seeds: Seeds | None = None
    """By default the config's."""
    parsing_tags: Literal["gold", "predicted"] = "gold"
    """The POS tags that parsers see."""

    def study(self, brief: Brief) -> Study:
        arms: list[Arm] = []
        for subject in brief.subjects:
            of_task = self._parsers if subject.spec.task == "parse" else self._taggers
            arms += of_task(subject, brief)
        figures = [f"mcdonald2010-{name}" for name in ("time", "mistakes", "shards")]
        return Study(brief.name, arms, more_tables=["mcdonald2010-times"], figures=figures)

    @property
    def _systems(self) -> list[tuple[str, int, str]]:
        mixed = product(("mix", "iterative"), [self.shards], _MIXINGS)
        return [("serial", 1, "uniform"), ("subsample", self.shards, "uniform"), *mixed]

    def _taggers(self, subject: Subject, brief: Brief) -> Iterator[Arm]:
        values = {"order": 1, "epochs": self.epochs, "tolerance": self.tolerance}
        yield from mixing_arms(subject, brief.seeds, self._systems, **values)
        others = product(["iterative"], sorted(set(self.shard_counts) - {self.shards}), _MIXINGS)
        yield from mixing_arms(subject, brief.seeds[:1], others, **values)

    def _parsers(self, subject: Subject, brief: Brief) -> Iterator[Arm]:
        systems, seeds = self._systems, self.parsing_seeds or brief.seeds
        systems.remove(("mix", self.shards, "error"))  # the paper has no one-shot parser at all
        values = {
            "epochs": self.parsing_epochs,
            "tolerance": self.tolerance,
            "tags": self.parsing_tags,
        }
        for order in sorted(set(self.parsing_orders)):
            yield from mixing_arms(subject, seeds, systems, order=order, **values)
