"""The mistake bounds and the counter-example to one-shot mixing, on generated data."""

from pydantic import Field

from mixtron.studies.options import (
    Brief,
    ShardCounts,
    StudyOptions,
)
from mixtron.studies.runs import Trial
from mixtron.studies.study import GENERATED, Study
from mixtron.validation import Integer


class Options(StudyOptions):
    examples: Integer = Field(1000, ge=10, le=20_000)
    """In each generated problem."""
    shard_counts: ShardCounts = (2, 5, 10, 20, 50, 100)
    """Those above `examples` are left out."""

    def study(self, brief: Brief) -> Study:
        trial = Trial("theorems", None, self.for_trials | {"seed": brief.seeds[0]})
        return Study(
            brief.name,
            trials={GENERATED: [trial]},
            more_tables=["theorems-counter-example"],
            figures=["theorems"],
        )
