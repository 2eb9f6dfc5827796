"""What more workers would buy: runs with many logical shards, and a timing of those at hand."""

from itertools import product

from pydantic import Field

from mixtron.studies.options import (
    Brief,
    ShardCounts,
)
from mixtron.studies.papers import Converging, mixing_arms, paper_settings
from mixtron.studies.study import Study
from mixtron.validation import Positive

_FEWEST_PROBED_SHARDS = 12


class Options(Converging):
    usual_corpora = ("conll2002-es",)

    shard_counts: ShardCounts = Field((2, 5, 10, 25, 50, 100, 250, 500, 1000), min_length=1)
    """One modelled worker for each shard."""
    shortfall: Positive = 2.0
    """The score to reach is the serial learner's best on dev, less this many points."""
    latency_microseconds: Positive = 20.0
    """Of the modelled network, when there are no MPI ranks to measure."""
    gigabytes_per_second: Positive = 1.25
    """Likewise."""

    def study(self, brief: Brief) -> Study:
        mixed = product(["iterative"], sorted(set(self.shard_counts)), ["uniform"])
        systems = [("serial", 1, "uniform"), *mixed]
        values = {"order": 1, "epochs": self.epochs, "tolerance": self.tolerance}
        arms, probes = [], {}
        for subject in brief.subjects:
            both = mixing_arms(subject, brief.seeds[:1], systems, **values)
            # The last weights are what the shards share; the average trails far behind them.
            arms += [arm for arm in both if arm.weights == "last"]
            shards = max(_FEWEST_PROBED_SHARDS, brief.workers)
            short = paper_settings(subject, order=1, shards=shards, epochs=20, score_every=20)
            (probes[subject.name],) = subject.runs(short, [1])
        return Study(
            brief.name, arms, more_tables=["scaling-measured"], figures=["scaling"], probes=probes
        )
