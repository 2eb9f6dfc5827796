"""What more workers would buy: runs with many logical shards, and a timing of those at hand."""

from typing import ClassVar, Literal

from pydantic import Field

from mixtron.config.validation import Positive
from mixtron.experiments.design import Arm, StudyDesign
from mixtron.experiments.fields import Count, ShardCounts
from mixtron.experiments.papers import ConvergingStudy, mixing_arms, paper_settings
from mixtron.experiments.study import StudyContext
from mixtron.studies.scaling import tables

_FEWEST_PROBED_SHARDS = 12

Schedule = Literal["uniform", "error", "per-weight", "minibatch"]


class Scaling(ConvergingStudy):
    """Each parallel schedule with many shards, and a model of its time on as many workers."""

    present: ClassVar = staticmethod(tables.present)
    timed_tables = ("scaling-measured",)
    usual_corpora = ("conll2002-es",)

    schedules: tuple[Schedule, ...] = Field(
        ("uniform", "error", "per-weight", "minibatch"), min_length=1
    )
    """Iterative mixing by one of its three rules, or minibatches."""
    shard_counts: ShardCounts = Field((2, 5, 10, 25, 50, 100, 250, 500, 1000), min_length=1)
    """One modelled worker for each shard."""
    smallest_batch: Count = 2
    """Minibatches are left out at fewer shards. Tiny ones are slow, for their many rounds."""
    shortfall: Positive = 2.0
    """The score to reach is the serial learner's best on dev, less this many points."""
    latency_microseconds: Positive = 20.0
    """Of the modelled network."""
    gigabytes_per_second: Positive = 1.25
    """Likewise."""

    def design(self, context: StudyContext) -> StudyDesign:
        """Make arms for each schedule and shard count, and a short run to time."""
        systems = [("serial", 1, "uniform")] + [
            ("minibatch", shards, "uniform") if name == "minibatch" else ("iterative", shards, name)
            for name in dict.fromkeys(self.schedules)
            for shards in sorted(set(self.shard_counts))
            if name != "minibatch" or shards >= self.smallest_batch
        ]
        values = {"order": 1, "epochs": self.epochs, "tolerance": self.tolerance}
        arms: list[Arm] = []
        probes = {}
        for corpus in context.corpora:
            arms += mixing_arms(corpus, context.seeds, systems, **values)
            shards = max(_FEWEST_PROBED_SHARDS, context.workers)
            short = paper_settings(corpus, order=1, shards=shards, epochs=20, score_every=20)
            (probes[corpus.name],) = corpus.runs(short, [1])
        return StudyDesign(
            context.name, arms, more_tables=["scaling-measured"], figures=["scaling"], probes=probes
        )
