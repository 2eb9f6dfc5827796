"""Per-weight mixing against serial training, on dev: the averaged perceptron at order 1.

Each score is the best by that epoch, as a mean over seeds. The rule was chosen on all but the last
two corpora. Nothing here is timed.
"""

from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
from corpora import paper_setup
from timing import heading, row

from mixtron.evaluation.counts import score_of
from mixtron.parallel.systems import online_trainer

# Serial training's epochs, which go well past its best, and then the mixing's shards and epochs.
TRIALS = {
    "nerkor-ner": (20, {100: 12, 1000: 25}),
    "conll2003": (25, {100: 20}),
    "conll2002-es": (25, {100: 40}),
    "ewt-parse": (10, {100: 20}),
    "conll2002-nl": (25, {100: 40}),
    "brown-pos": (10, {100: 20}),
}


def dev_curve(setup: Any, epochs: int, **values: object) -> np.ndarray:
    """Train, and return the averaged weights' best dev score by each epoch."""
    trainer = online_trainer(setup.problem, setup.settings.model_copy(update=values))
    scores = []
    for epoch in range(1, epochs + 1):
        trainer.epoch(epoch)
        scores.append(score_of(setup.dev_counts(trainer.weights("averaged"))))
    return np.maximum.accumulate(scores)


def measure_on(name: str, seeds: range) -> None:
    """Print one corpus's rows."""
    setup, (serial_epochs, trials) = paper_setup(name), TRIALS[name]
    serial = mean(dev_curve(setup, serial_epochs, seed=seed)[-1] for seed in seeds)
    for shards, epochs in trials.items():
        values = {"system": "iterative", "mixing": "per-weight", "shards": shards}
        curves = np.array([dev_curve(setup, epochs, seed=seed, **values) for seed in seeds])
        best = curves.mean(axis=0)
        near = next((e for e, score in enumerate(best, 1) if score >= serial - 0.3), "")
        spread = f"{best[-1]:.2f} ± {curves[:, -1].std(ddof=1):.2f}"
        row(name, shards, epochs, float(serial), spread, f"{best[-1] - serial:+.2f}", near)


def measure(scratch: Path, repeats: int) -> None:
    heading("corpus", "shards", "epochs", "serial", "per-weight", "difference", "within 0.3 at")
    for name in TRIALS:
        measure_on(name, range(1, max(repeats, 2) + 1))
