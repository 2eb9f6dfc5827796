"""Hashed logistic regression by SGD, beside the minimum of its objective: MaxEnt of order 0."""

from typing import Annotated

from pydantic import Field

from mixtron.studies.options import (
    TAGGING_TASKS,
    Brief,
    Count,
    OnCorpora,
)
from mixtron.studies.study import Study
from mixtron.studies.sweeps import Sweep
from mixtron.validation import Integer


class Options(OnCorpora):
    usual_corpora = ("conll2000-np",)
    tasks = TAGGING_TASKS

    hash_bits: tuple[Annotated[Integer, Field(ge=8, le=30)], ...] = (14, 18, 22)
    """To compare with no hashing."""
    epochs: Count = 10
    """Of SGD."""

    def study(self, brief: Brief) -> Study:
        return Sweep(
            base={"learner": "logistic", "order": 0, "variance": 1.0, "epochs": self.epochs},
            variants={"L-BFGS": {"learner": "maxent", "epochs": 150}},
            grid={"hash_bits": list(self.hash_bits)} if self.hash_bits else {},
        ).study(brief)
