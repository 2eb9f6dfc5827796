"""Solving one small problem both by cutting planes and by subgradient descent."""

from collections.abc import Iterator

import numpy as np

from mixtron.methods.cutting_planes import cutting_planes, objective
from mixtron.parallel.systems import online_trainer
from mixtron.runs.inputs import labelled_splits
from mixtron.runs.run import Run
from mixtron.runs.stored import Row
from mixtron.training.tagger_setup import TaggerSetup


def approach_the_optimum(run: Run, sentences: int, c: float, epochs: int) -> Iterator[Row]:
    """Yield the objective of the last and the averaged weights after 1, 4, 16, ... epochs."""
    train = labelled_splits(run.corpus)["train"]
    settings = run.settings.model_copy(update={"learner": "ssvm", "c": c})
    first = train.select(np.arange(min(sentences, len(train))))
    problem = TaggerSetup(run.task, settings, first, None).problem
    optimum, trainer = cutting_planes(problem, c), online_trainer(problem, settings)
    shown = {epochs, *(4**power for power in range(epochs.bit_length()))}
    for epoch in range(1, epochs + 1):
        trainer.epoch(epoch)
        for kind in ("last", "averaged") if epoch in shown else ():
            value = objective(problem, trainer.weights(kind), c)
            yield {
                "weights": kind,
                "epoch": epoch,
                "metric": "objective",
                "objective": value,
                "above_percent": 100 * (value / optimum.low - 1) if optimum.low else 0.0,
                "optimum_low": optimum.low,
                "optimum_high": optimum.high,
                "planes": optimum.planes,
            }
