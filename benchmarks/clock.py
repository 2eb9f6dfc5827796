"""The modelled clock against measured times, with 1 and 2 threads.

The first table fits each price to this machine's CPU times, by least squares on relative errors.
The second prices whole trainings by the constants in runs/clock.py, which are not refitted.
"""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
from corpora import paper_setup
from epochs import trained
from scipy.optimize import nnls
from timing import heading, row, timed

from mixtron.parallel.communicator import Communicator
from mixtron.parallel.deltas import changes_of
from mixtron.parallel.shared_weights import overwrite
from mixtron.parallel.systems import online_trainer
from mixtron.runs.clock import PRICES, modelled_seconds
from mixtron.structures.weights import nonzero, zero_weights

_EPOCHS = {"conll2002-es": 8, "nerkor-ner": 4, "wsj-parse": 3}
_SCHEDULES = {
    "serial": {},
    "uniform, 10": {"system": "iterative", "shards": 10},
    "per-weight, 100": {"system": "iterative", "shards": 100, "mixing": "per-weight"},
    "minibatch, 100": {"system": "minibatch", "shards": 100},
}


def _epochs(corpus: str, schedule: str, threads: int) -> list[dict]:
    setup = paper_setup(corpus)
    settings = setup.settings.model_copy(update=_SCHEDULES[schedule])
    trainer, rows = online_trainer(setup.problem, settings, Communicator(threads)), []
    for epoch in range(1, _EPOCHS[corpus] + 1):
        seconds, progress = timed(partial(trainer.epoch, epoch))
        what = {"corpus": corpus, "schedule": schedule, "threads": threads}
        rows.append(what | asdict(progress) | {"seconds": seconds})
    return rows


def _fitted(epochs: pd.DataFrame, seconds: pd.Series, *counts: str) -> np.ndarray:
    relative = epochs[list(counts)].div(seconds, axis=0).to_numpy(float)
    return 1e9 * nnls(relative, np.ones(len(epochs)))[0]


def _nanoseconds_per_change() -> float:
    """Time this price by itself: changes go with deltas too closely for a fit to part the two."""
    setup = paper_setup("nerkor-ner")
    listed = np.random.default_rng(0).permutation(nonzero(trained(setup, 2)))
    changes = changes_of(listed["row"], listed["column"], listed["value"])
    write = partial(overwrite, zero_weights(setup.shape), changes)
    return 1e9 * median(timed(write)[0] for _ in range(5)) / len(changes)


def measure(scratch: Path, repeats: int) -> None:
    epochs = pd.DataFrame(
        each
        for corpus in _EPOCHS
        for schedule, values in _SCHEDULES.items()
        for threads in ((1, 2) if values else (1,))
        for each in _epochs(corpus, schedule, threads)
    )
    alone = epochs.query("threads == 1")
    computing = alone["compute_seconds"]
    change = _nanoseconds_per_change()
    rest = alone["seconds"] - computing - alone["changes"] * change / 1e9
    coalescing, delta, *fixed = _fitted(alone, rest, "updates", "deltas", "passes", "rounds")
    fitted = *_fitted(alone, computing, "reads", "updates"), coalescing, delta, change, *fixed
    heading("nanoseconds", *PRICES._fields)
    row("fitted here", *fitted)
    row("in the model", *PRICES)
    heading("corpus", "schedule", "threads", "measured (s)", "modelled (s)", "error")
    for names, own in epochs.groupby(["corpus", "schedule", "threads"], sort=False):
        measured = own["seconds"].sum()
        modelled = modelled_seconds(own, own["threads"].iloc[0]).total.sum()
        row(*names, measured, modelled, f"{modelled / measured - 1:+.0%}")
