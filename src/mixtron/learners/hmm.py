"""An HMM by counting, written as weights on the chain so that it shares its decoders.

Its templates are the preset `hmm`: a bias, the word, and spelling features f to back off to.
Smoothing is Witten and Bell's, where n(h) is the number of different events seen after history h:

    p(event | h) = (count(h, event) + n(h) p(event | shorter h)) / (count(h) + n(h))

Label trigrams back off to bigrams, and those to unigrams. A word given its label backs off to

    spelling(word | label) = product over f of p(f | label) / (1 + known words spelled alike)

where p(f | label) counts word types, since unknown words resemble rare ones. An unknown word has
only that term. Each weight is the log of the factor that its feature brings.
"""

import logging

import numpy as np

from mixtron.errors import InputError
from mixtron.evaluation.counts import per_sentence
from mixtron.jit.threads import Threads
from mixtron.learners.catalogue import LearnerSettings
from mixtron.learners.trainer import Progress, Trainer
from mixtron.storage.archive import Arrays
from mixtron.structures.chain_rows import active_rows
from mixtron.structures.tagging import Tagging
from mixtron.structures.weights import UPDATE, Weights, weights_from

log = logging.getLogger(__name__)

_BIAS, _WORD, _SPELLING = range(3)  # positions among the templates
_PSEUDO_COUNT = 0.1  # of each spelling feature's value, seen or not


def _table(rows: np.ndarray, labels: np.ndarray, size: int, columns: int) -> np.ndarray:
    cells = rows.astype(np.int64) * columns + labels
    return np.bincount(cells, minlength=size * columns).reshape(size, columns).astype(float)


def _interpolated(counts: np.ndarray, shorter: np.ndarray) -> np.ndarray:
    novelty = np.maximum(np.count_nonzero(counts, axis=-1, keepdims=True), 1)
    return (counts + novelty * shorter) / (counts.sum(axis=-1, keepdims=True) + novelty)


class HiddenMarkov:
    """The `Trainer` of an HMM, which counts when it is asked for weights."""

    def __init__(self, problem: Tagging) -> None:
        self._problem = problem

    def epoch(self, number: int) -> Progress:
        """Report that training is finished."""
        return Progress(finished=True)

    def weights(self, kind: str) -> Weights:
        """Count the training set, and return the smoothed log-probabilities."""
        rows = self._problem.rows
        table = np.zeros((rows.edges, rows.labels))
        self._emissions(table[rows.nodes :])
        self._transitions(table)
        updates = np.zeros(np.count_nonzero(table), UPDATE)
        updates["row"], updates["column"] = table.nonzero()
        updates["value"] = table[table.nonzero()]
        return weights_from(updates, self._problem.shape)

    def _transitions(self, table: np.ndarray) -> None:
        rows, gold, nodes = self._problem.rows, self._problem.gold, self._problem.features.nodes
        histories = active_rows(rows, self._problem.features, gold)[:, nodes.shape[1] :]
        counts = _table(histories.ravel(), gold.repeat(histories.shape[1]), rows.nodes, rows.labels)
        unigram = (np.bincount(gold, minlength=rows.labels) + 1) / (len(gold) + rows.labels)
        bigram = _interpolated(counts[rows.pairs : rows.triples], unigram)
        table[rows.pairs : rows.triples] = np.log(bigram)
        if rows.order == 2:
            trigram = _interpolated(counts[rows.triples :].reshape(-1, *bigram.shape), bigram)
            table[rows.triples : rows.nodes] = np.log(trigram / bigram).reshape(-1, rows.labels)

    def _emissions(self, table: np.ndarray) -> None:
        ids, gold, labels = self._problem.features.nodes, self._problem.gold, table.shape[1]
        cells = ids[:, _WORD].astype(np.int64) * labels + gold
        _, tokens, counts = np.unique(cells, return_index=True, return_counts=True)
        seen, label = ids[tokens], gold[tokens]  # each (word, label) once
        novelty = np.maximum(np.bincount(label, minlength=labels), 1)
        bias = np.log(novelty / (np.bincount(gold, minlength=labels) + novelty))
        spelling = np.ones(len(seen))
        for values in seen[:, _SPELLING:].T:
            of_value = _table(values, label, len(table), labels)
            whole = novelty + _PSEUDO_COUNT * (len(np.unique(values)) + 1)
            spelling *= (of_value[values, label] + _PSEUDO_COUNT) / whole[label]
            table += np.log1p(of_value / _PSEUDO_COUNT)
            bias += np.log(_PSEUDO_COUNT / whole)
        _, alike = np.unique(seen[:, _SPELLING:], axis=0, return_inverse=True)
        _, words = np.unique(seen[:, _WORD], return_index=True)
        spelling /= 1 + np.bincount(alike[words])[alike]
        table[seen[:, _WORD], label] = np.log1p(counts / (novelty[label] * spelling))
        table[ids[0, _BIAS]] = bias

    def state(self) -> Arrays:
        """Return nothing, since there is nothing to checkpoint."""
        return {}

    def restore(self, state: Arrays) -> None:
        """Do nothing, since counting takes one epoch and is never resumed."""


def trainer(
    problem: Tagging, settings: LearnerSettings, start: Weights | None, threads: Threads
) -> Trainer:
    """Make the trainer of an HMM, which counts only the sentences that have all their labels."""
    if len(problem.candidates):
        is_whole = per_sentence(np.flatnonzero(problem.gold < 0), problem.features.offsets) == 0
        if not is_whole.any():
            raise InputError("the hmm needs sentences that have all their labels; try the crf")
        log.warning("the hmm leaves out %d partly labelled sentences", (~is_whole).sum())
        problem = problem.select(np.flatnonzero(is_whole))
    return HiddenMarkov(problem)
