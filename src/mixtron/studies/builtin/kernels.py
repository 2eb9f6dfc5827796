"""The kernel perceptron, on tokens (Freund and Schapire 1999)."""

from typing import Annotated

from pydantic import Field

from mixtron.studies.options import (
    TAGGING_TASKS,
    Brief,
    Count,
    OnCorpora,
)
from mixtron.studies.study import Study
from mixtron.validation import Integer, Positive


class Options(OnCorpora):
    usual_corpora = ("conll2000-np", "conll2002-es")
    tasks = TAGGING_TASKS

    tokens: Count = 60_000
    """To train on, in whole sentences. The time grows with their square."""
    epochs: Count = 4
    """Of each kernel."""
    degrees: tuple[Annotated[Integer, Field(ge=2, le=6)], ...] = (2, 3, 4)
    """Of the polynomial kernels."""
    widths: tuple[Annotated[Positive, Field(ge=1)], ...] = (16.0,)
    """Of the Gaussian kernels."""

    def study(self, brief: Brief) -> Study:
        trials = brief.trials("kernels", self.for_trials, brief.seeds[:1], order=0, legal=False)
        return Study(brief.name, trials=trials, figures=["kernels"])
