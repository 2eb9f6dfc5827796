"""Estimates of a training's memory and time. The Snakefile imports them, so they are light."""

from typing import NamedTuple

from mixtron.config.limits import SPARSE_LABELS
from mixtron.jit.primitives import padded
from mixtron.settings import Settings
from mixtron.tasks.task import Task

_SECONDS_PER_WEIGHT = 0.4e-9


class Size(NamedTuple):
    """The size of a training problem, counted or estimated."""

    tokens: int
    labels: int
    templates: int
    pair_templates: int
    predicates: float


def weight_bytes(task: Task, settings: Settings, size: Size, threads: int) -> float:
    """Estimate the memory of a training's weights, for a job's request and for a refusal."""
    workers = min(threads, settings.most_workers())
    if task.model_kind == "parser":
        # A float32 in each copy, and for a weight that is ever updated, its cell in the mix.
        weights = 2**settings.hash_bits
        return 4 * (5 + workers) * weights + 100 * min(weights, 40 * size.tokens)
    width, histories = padded(size.labels), (size.labels + 1) ** settings.order
    if not settings.online:
        keeps_history = settings.optimizer == "lbfgs" and not settings.cutoff
        return (histories + size.predicates) * (16 * width + 96 * size.labels * keeps_history)
    if size.labels > SPARSE_LABELS and not settings.learner_entry.normalised:
        # Mistakes touch fewer weights than half of the predicates that fire in an epoch.
        touched = min(size.tokens * size.templates, size.predicates * size.labels) / 2
        tables = 12 * histories * width + 50 * size.predicates
        return (3 + workers) * (tables + 16 * touched) + 100 * touched
    # At most about half of the predicates are ever updated. A weight then costs its share of the
    # mixture's cells, and a float32 in each copy.
    row = 16 * size.labels + 4 * width * (3 + workers)
    return (histories + size.predicates / 2) * row + 4 * size.labels * size.predicates * workers


def data_bytes(task: Task, settings: Settings, size: Size) -> float:
    """Estimate the memory of a training's corpus and features."""
    if task.model_kind == "parser":
        # Shards that stay apart keep their updates. The labeller's share is in the first term.
        keeps_logs = settings.system == "mix" or settings.epochs_a_mix > 1
        more = 2500 * (settings.tags == "predicted") + 6000 * keeps_logs
        return size.tokens * (3500 + more)
    counting = 36 if settings.cutoff or not settings.online else 0
    return size.tokens * (100 + size.templates * (4 + counting)) + 100 * size.predicates


def training_seconds(task: Task, settings: Settings, size: Size) -> float:
    """Estimate the longest that a training takes."""
    if task.model_kind == "parser":
        tagging_and_labelling = 18e-5 if settings.tags == "predicted" else 3e-5
        return size.tokens * (tagging_and_labelling + 5e-6 * settings.order**2 * settings.epochs)
    rows = size.tokens * (size.templates + size.pair_templates * size.labels / 4)
    passes = 2 if settings.order == 2 or not settings.online else 1
    epoch = _SECONDS_PER_WEIGHT * rows * padded(size.labels) * passes
    return epoch * settings.learner_entry.epoch_time * settings.epochs
