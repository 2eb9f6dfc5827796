"""Dealing examples to shards. Everything follows from the seed, and nothing from the workers."""

import numpy as np

from mixtron.errors import InputError
from mixtron.parallel.communicator import Communicator
from mixtron.parallel.settings import ScheduleSettings

_STRETCHES = 20


def corpus_order(examples: int, permutation: int) -> np.ndarray:
    """Cut the examples at random places and reorder the stretches, unless `permutation` is 0.

    Neighbours stay together, so contiguous shards still differ in topic as they do in the files.
    """
    if not permutation:
        return np.arange(examples)
    random = np.random.default_rng([permutation, 2, 0])
    cuts = np.sort(random.integers(examples + 1, size=_STRETCHES - 1))
    stretches = np.split(np.arange(examples), cuts)
    return np.concatenate([stretches[i] for i in random.permutation(_STRETCHES)])


def deal(examples: int, shards: int, assignment: str, seed: int) -> list[np.ndarray]:
    """Cut the examples' numbers into shards of nearly equal size."""
    if shards > examples:
        raise InputError(f"{shards:,} shards are too many for {examples:,} training sentences")
    order = np.arange(examples)
    if assignment == "random":
        order = np.random.default_rng([seed, 0, 0]).permutation(examples)
    return [np.sort(shard) for shard in np.array_split(order, shards)]


def own_shards(
    examples: int, settings: ScheduleSettings, communicator: Communicator
) -> tuple[list[int], dict[int, np.ndarray]]:
    """Deal the shards. Return all their sizes, and this rank's own: rank order is shard order."""
    order = corpus_order(examples, settings.permutation)
    dealt = deal(examples, settings.shards, settings.assignment, settings.seed)
    shards = [order[positions] for positions in dealt]
    if settings.system == "subsample":
        shards = shards[:1]
    own = np.array_split(np.arange(len(shards)), communicator.size)[communicator.rank]
    return [len(shard) for shard in shards], {i: shards[i] for i in own.tolist()}


def visiting_order(examples: np.ndarray, seed: int, shard: int, epoch: int) -> np.ndarray:
    """Shuffle a shard for an epoch. Epochs count from 1: stream 0 deals and samples."""
    return np.random.default_rng([seed, shard, epoch]).permutation(examples)


def sample(examples: int, fraction: float, seed: int) -> np.ndarray:
    """Draw a fraction of the examples. For one seed, a larger one holds every smaller one."""
    order = np.random.default_rng([seed, 1, 0]).permutation(examples)
    return np.sort(order[: max(1, round(fraction * examples))])
