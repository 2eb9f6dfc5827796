"""Delayed updates (Langford, Smola and Zinkevich 2009), beside iterative mixing."""

from itertools import product
from typing import Annotated, Any

from pydantic import Field

from mixtron.studies.options import (
    TAGGING_TASKS,
    Brief,
    Count,
    OnCorpora,
)
from mixtron.studies.study import Study
from mixtron.validation import Integer, Positive

_ORDERS = {"logistic": 0, "perceptron": 1, "mira": 1, "ssvm": 1}
_REGRET_HASH_BITS = 14  # few enough that no fixed weights fit everything


class Options(OnCorpora):
    usual_corpora = ("conll2000-np",)
    tasks = TAGGING_TASKS

    delays: tuple[Annotated[Integer, Field(ge=1, le=1_000_000)], ...] = (10, 100, 1000)
    """To compare with none."""
    shards: Integer = Field(10, ge=2)
    """Of the iterative mixing that they are compared with."""
    epochs: Count = 10
    """Of each run; dev chooses among them."""
    bound: Positive = 1.0
    """Of the weights whose regret is measured."""

    def study(self, brief: Brief) -> Study:
        delays, arms = [0, *sorted(set(self.delays))], []
        schedules = [*({"delay": steps} for steps in delays), {"shards": self.shards}]
        for subject, (learner, order), schedule in product(
            brief.subjects, _ORDERS.items(), schedules
        ):
            label: dict[str, Any] = {"learner": learner, "delay": 0, "shards": 1, **schedule}
            settings = subject.baseline(order=order, epochs=self.epochs, patience=0, **label)
            arms.append(subject.arm(label, settings, brief.seeds))
        options = {"delays": delays, "bound": self.bound}
        trials = brief.trials("regret", options, brief.seeds[:1], hash_bits=_REGRET_HASH_BITS)
        regret = ["delay-regret"]
        return Study(brief.name, arms, trials, more_tables=regret, figures=regret)
