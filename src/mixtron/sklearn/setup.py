"""Setting a tagger up on a user's attributes, with the features and the objective of CRFsuite."""

from dataclasses import replace
from typing import Any

import numpy as np

from mixtron.corpus.schemes import NOT_KNOWN
from mixtron.corpus.table import Column, Corpus
from mixtron.evaluation.counts import agreement, token_counts
from mixtron.features.extractor import Extractor
from mixtron.jit.threads import Threads
from mixtron.learners.crf import GlobalLikelihood
from mixtron.learners.likelihood import PenalisedLikelihood
from mixtron.learners.trainer import Trainer
from mixtron.settings import Settings
from mixtron.sklearn.arguments import Arguments, Likelihood
from mixtron.sklearn.attributes import AttributeCorpus, AttributeExtractor
from mixtron.structures.chain_rows import Allowed
from mixtron.structures.tagging import Tagging
from mixtron.structures.weights import Weights, nonzero
from mixtron.training.setup import Precomputed
from mixtron.training.tagger_setup import TaggerSetup


class AttributeSetup(TaggerSetup):
    """The setup of an `AttributeCorpus`, which learns only the features that CRFsuite would."""

    def __init__(
        self,
        arguments: Arguments,
        task: str,
        settings: Settings,
        train: AttributeCorpus,
        dev: Corpus | None,
        given: Precomputed,
    ) -> None:
        extract: Any = AttributeExtractor.extended
        super().__init__(task, settings, train, dev, replace(given, extract=extract))
        self._arguments = arguments
        cells = np.append(self._transitions(), self._states(train))
        if self._start is not None:  # an attribute that is here again keeps all its labels
            earlier = nonzero(self._start)
            earlier = earlier[np.isin(earlier["row"], cells // self.shape.columns)]
            cells = np.union1d(
                cells, earlier["row"] * np.int64(self.shape.columns) + earlier["column"]
            )
        self._whole = replace(self.problem, allowed=Allowed.of(cells, self.shape))

    def blank(self, train: Corpus, labels: int, given: Precomputed) -> Extractor:
        return AttributeExtractor.of()

    def _transitions(self) -> np.ndarray:
        """List the pairs of labels that get a weight, as row * labels + label."""
        rows, gold, arguments = self.design.rows, self.problem.gold, self._arguments
        # Where labels are not known, any pair may be hidden.
        if gold.min() < 0 or (arguments.all_possible_transitions and arguments.min_freq <= 0):
            return rows.pairs * rows.labels + np.arange(rows.labels**2)
        is_pair = np.diff(self._train.sentence_numbers) == 0
        return self._frequent(rows.pairs + gold[:-1][is_pair], gold[1:][is_pair], None)

    def _states(self, train: AttributeCorpus) -> np.ndarray:
        """List the pairs of an attribute and a label that get one, likewise."""
        extractor, labels = self.design.extractor, self.shape.columns
        assert isinstance(extractor, AttributeExtractor)
        rows, gold = (
            self.design.rows.nodes + extractor.ids_in(train),
            self.problem.gold[train.owners],
        )
        if self._arguments.all_possible_states and self._arguments.min_freq <= 0:
            return (np.unique(rows)[:, None] * np.int64(labels) + np.arange(labels)).ravel()
        return self._frequent(rows[gold >= 0], gold[gold >= 0], np.abs(train.values[gold >= 0]))

    def _frequent(self, rows: np.ndarray, gold: np.ndarray, sizes: np.ndarray | None) -> np.ndarray:
        """List the pairs of a row and a label whose sizes, or else counts, reach `min_freq`."""
        cells = rows * np.int64(self.shape.columns) + gold
        if self._arguments.min_freq <= 0:
            return np.unique(cells)
        distinct, which = np.unique(cells, return_inverse=True)
        return distinct[np.bincount(which, sizes) >= self._arguments.min_freq]

    def batch_trainer(self, problem: Tagging, start: Weights | None, threads: Threads) -> Trainer:
        """Make the CRF's trainer. A warm start changes where it begins, and not the objective."""
        assert isinstance(self._arguments, Likelihood)
        likelihood, search = GlobalLikelihood(problem, 1, start, threads), self._arguments.search()
        penalties = self.settings.variance, self.settings.l1
        return PenalisedLikelihood(likelihood, *penalties, search, anchored=False)

    def counts(self, gold: Column, codes: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        """Score the tokens whose label is known."""
        is_right = agreement(gold, self.design.labelling.written(codes, offsets))
        return token_counts(is_right, offsets, gold.where(NOT_KNOWN.__ne__))
