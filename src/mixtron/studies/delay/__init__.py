"""Delayed updates (Langford, Smola and Zinkevich 2009), beside iterative mixing."""

from itertools import product
from typing import Annotated, Any, ClassVar

from pydantic import Field

from mixtron.config.validation import Integer, Positive
from mixtron.experiments.design import StudyDesign
from mixtron.experiments.fields import Count
from mixtron.experiments.study import StudyContext, TaggingStudy
from mixtron.runs.run import Run
from mixtron.studies.delay import tables

_ORDERS = {"logistic": 0, "perceptron": 1, "mira": 1, "ssvm": 1}
_REGRET_HASH_BITS = 14  # few enough that no fixed weights fit everything
_HINDSIGHT_PASSES = 128  # at most, in search of the best fixed weights
_LOSSES = ["logistic", "structured hinge"]


class Delay(TaggingStudy):
    """Online learning with delayed updates: its scores, and its regret."""

    present: ClassVar = staticmethod(tables.present)
    measures = ("regret",)
    usual_corpora = ("conll2000-np",)

    delays: tuple[Annotated[Integer, Field(ge=1, le=1_000_000)], ...] = (10, 100, 1000)
    """To compare with none."""
    shards: Integer = Field(10, ge=2)
    """Of the iterative mixing that they are compared with."""
    epochs: Count = 10
    """Of each run; dev chooses among them."""
    bound: Positive = 1.0
    """Of the weights whose regret is measured."""

    def design(self, context: StudyContext) -> StudyDesign:
        """Train each learner with each delay and with mixing, and measure regret once."""
        delays, arms = [0, *sorted(set(self.delays))], []
        schedules = [*({"delay": steps} for steps in delays), {"shards": self.shards}]
        for corpus, (learner, order), schedule in product(
            context.corpora, _ORDERS.items(), schedules
        ):
            label: dict[str, Any] = {"learner": learner, "delay": 0, "shards": 1, **schedule}
            settings = corpus.baseline(order=order, epochs=self.epochs, patience=0, **label)
            arms.append(corpus.arm(label, settings, context.seeds))
        options: dict[str, Any] = {
            "delays": delays,
            "bound": self.bound,
            "passes": _HINDSIGHT_PASSES,
        }

        def parts(base: Run) -> list[Run]:
            method = "measure-regret"
            return [base.with_method(method, loss=loss, **options) for loss in _LOSSES]

        trials = context.trials(parts, options, context.seeds[:1], hash_bits=_REGRET_HASH_BITS)
        regret = ["delay-regret"]
        return StudyDesign(context.name, arms, trials, more_tables=regret, figures=regret)
