"""The mean of the weights after each of T steps, from each step's sparse update."""

import time
import tracemalloc
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from mixtron.methods.tagging_data import TaggingData, logging_trainer
from mixtron.runs.run import Run
from mixtron.runs.stored import Row
from mixtron.structures.weights import Shape, joined, nonzero

pass

_MOST_BYTES = 1e9

Steps = Sequence[
    tuple[np.ndarray, np.ndarray]
]  # for each, the weights that it changes, and by what


def every_vector(steps: Steps, size: int) -> np.ndarray:
    """Keep the weights after every step, and take their mean."""
    weights, history = np.zeros(size), np.empty((len(steps), size))
    for step, (places, changes) in enumerate(steps):
        np.add.at(weights, places, changes)
        history[step] = weights
    return np.asarray(history.mean(axis=0))


def running_sum(steps: Steps, size: int) -> np.ndarray:
    """Add all the weights to their sum after every step."""
    weights, total = np.zeros(size), np.zeros(size)
    for places, changes in steps:
        np.add.at(weights, places, changes)
        total += weights
    total /= len(steps)
    return total


def counter_trick(steps: Steps, size: int) -> np.ndarray:
    """Note how late each change came: one at step t, from 0, is missing from t of the T vectors."""
    weights, late = np.zeros(size), np.zeros(size)
    for step, (places, changes) in enumerate(steps):
        np.add.at(weights, places, changes)
        np.add.at(late, places, step * changes)
    late /= len(steps)
    weights -= late
    return weights


WAYS = {"every vector": every_vector, "running sum": running_sum, "counter trick": counter_trick}


def average_three_ways(run: Run, hash_bits: list[int], sentences: int) -> Iterator[Row]:
    """Train for one pass at each size of model, and yield each way's cost and error."""
    for bits in sorted(set(hash_bits)):
        settings = run.settings.model_copy(update={"hash_bits": bits})
        problem = TaggingData(replace(run, settings=settings)).tagging("train")
        problem = problem.select(np.arange(min(sentences, len(problem))))
        (trainer, passes), shape = logging_trainer(problem, settings), problem.shape
        trainer.epoch(1)
        updates, size = joined(done.updates for done in passes), shape.rows * shape.columns
        cuts = updates["step"].searchsorted(np.arange(1, len(problem)))
        steps = [
            (_places(own, shape), own["value"].astype(float)) for own in np.split(updates, cuts)
        ]
        expected, averaged = np.zeros(size), nonzero(trainer.weights("averaged"))
        expected[_places(averaged, shape)] = averaged["value"]
        for name, way in WAYS.items():
            if way is not every_vector or 8 * size * len(steps) < _MOST_BYTES:
                difference = float(np.abs(way(steps, size) - expected).max())
                label = {"way": name, "weights": size, "metric": "cost"}
                yield label | _cost(way, steps, size) | {"largest_difference": difference}


def _places(updates: np.ndarray, shape: Shape) -> np.ndarray:
    return updates["row"].astype(np.int64) * shape.columns + updates["column"]


def _cost(way: Callable[[Steps, int], np.ndarray], steps: Steps, size: int) -> Row:
    started = time.thread_time()
    way(steps, size)
    seconds = time.thread_time() - started
    tracemalloc.start()
    way(steps, size)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return {"milliseconds": 1e3 * seconds, "megabytes": peak / 1e6}
