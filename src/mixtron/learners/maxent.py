"""The MaxEnt tagger (an MEMM): a softmax for each token, given the gold labels before it."""

import math

import numpy as np

from mixtron.errors import InputError
from mixtron.jit.kernels import inline_kernel, kernel
from mixtron.jit.primitives import (
    LANES,
    QUARTER,
    exp,
    filled,
    largest,
    load,
    maximum,
    store,
    total,
    zeros,
)
from mixtron.jit.threads import Threads
from mixtron.learners.catalogue import LearnerSettings
from mixtron.learners.likelihood import IterativeScaling, Likelihood, PenalisedLikelihood
from mixtron.learners.token_rows import (
    TokenRows,
    add_to_token_rows,
    load_part,
    row_width,
    store_part,
    sum_token_rows,
)
from mixtron.learners.trainer import Trainer
from mixtron.structures.tagging import Tagging
from mixtron.structures.weights import Weights

_BATCH = 32  # tokens, the product of whose partition functions fits in a float64


@inline_kernel
def _softmax(scores: np.ndarray, gold: np.ndarray, padding: np.ndarray, width: int) -> float:
    """Turn some tokens' scores into residuals p(label) - [label is gold], and return their loss.

    Each step is done for all of them in turn, since one token's steps would wait for each other.
    """
    loss, partitions = 0.0, 1.0
    for t, label in enumerate(gold):
        row, tops = scores[t], filled(-np.inf)
        for j in range(0, width, LANES):
            tops = maximum(tops, load_part(row, j, width) + load(padding, j))
        top = largest(tops)
        loss += top - row[label]
        for j in range(0, width, LANES):
            store_part(row, j, width, load_part(row, j, width) + load(padding, j) - top)
    for j in range(0, len(gold) * width, LANES):
        store(scores, (0, j), exp(load(scores, (0, j))))
    for t, label in enumerate(gold):
        row, sums = scores[t], filled(0)
        for j in range(0, width, LANES):
            sums += load_part(row, j, width)
        partition = total(sums)
        partitions *= partition
        share, of_gold = np.float32(1) / partition, row[label] - partition
        for j in range(0, width, LANES):
            store_part(row, j, width, load_part(row, j, width) * share)
        row[label] = of_gold * share
    return loss + math.log(partitions)


@kernel
def _accumulate(
    rows: TokenRows,
    gold: np.ndarray,
    values: np.ndarray,
    gradient: np.ndarray,
    padding: np.ndarray,
    scratch: np.ndarray,
) -> float:
    """Add the tokens' gradient, and return their loss. `padding` is -inf past the last label."""
    loss = 0.0
    for first in range(0, len(gold), _BATCH):
        labels = gold[first : first + _BATCH]
        scores = scratch[: len(labels)]
        sum_token_rows(rows, first, values, scores)
        if values.shape[1] == QUARTER:
            loss += _softmax(scores, labels, padding, QUARTER)
        else:
            loss += _softmax(scores, labels, padding, values.shape[1])
        add_to_token_rows(rows, first, scores, gradient)
    return loss


class LocalLikelihood(Likelihood):
    """The MaxEnt tagger's likelihood: the product of each token's softmax."""

    def __init__(self, problem: Tagging, cutoff: int, start: Weights | None = None) -> None:
        tokens, labels = problem.settled_tokens, problem.rows.labels
        super().__init__(problem, cutoff, start, tokens)
        self._rows = TokenRows(self.places, problem.features.scales[tokens])
        self._padding, self._scratch = zeros(problem.shape.width), zeros(_BATCH, row_width(labels))
        self._padding[labels:] = -np.inf

    def accumulate(self, values: np.ndarray, gradient: np.ndarray) -> float:
        """Add every token's gradient to `gradient`, and return the loss."""
        return _accumulate(self._rows, self.gold, values, gradient, self._padding, self._scratch)


def trainer(
    problem: Tagging, settings: LearnerSettings, start: Weights | None, threads: Threads
) -> Trainer:
    """Make the trainer of a MaxEnt tagger, by GIS or by L-BFGS."""
    if settings.optimizer == "gis":
        if problem.features.scales.size:
            raise InputError("gis counts features, so no template may read a number")
        return IterativeScaling(LocalLikelihood(problem, max(settings.cutoff, 1), start))
    likelihood = LocalLikelihood(problem, settings.cutoff, start)
    return PenalisedLikelihood(likelihood, settings.variance, settings.l1)
