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
        rows, gold = self.design.rows, self.problem.gold
        is_pair = (np.diff(self._train.sentence_numbers) == 0) & (gold[:-1] >= 0) & (gold[1:] >= 0)
        pairs = (gold[:-1] * rows.labels + gold[1:])[is_pair]
        takes_all = self._arguments.all_possible_transitions or gold.min() < 0  # any may be hidden
        kept = self._frequent(pairs, np.ones(len(pairs)), rows.labels**2, takes_all=takes_all)
        return rows.pairs * rows.labels + kept

    def _states(self, train: AttributeCorpus) -> np.ndarray:
        """List the pairs of an attribute and a label that get one, likewise."""
        extractor, rows = self.design.extractor, self.design.rows
        assert isinstance(extractor, AttributeExtractor)
        labels = self.problem.gold[train.owners]
        pairs = ((extractor.ids_in(train) - np.int64(1)) * rows.labels + labels)[labels >= 0]
        sizes, takes_all = np.abs(train.values[labels >= 0]), self._arguments.all_possible_states
        kept = self._frequent(pairs, sizes, len(extractor.ids) * rows.labels, takes_all=takes_all)
        return (rows.nodes + 1) * rows.labels + kept

    def _frequent(
        self, pairs: np.ndarray, sizes: np.ndarray, possible: int, *, takes_all: bool
    ) -> np.ndarray:
        """Keep those whose sizes add up to `min_freq`. With none, it may take all possible."""
        if (least := self._arguments.min_freq) <= 0:
            return np.arange(possible) if takes_all else np.unique(pairs)
        distinct, which = np.unique(pairs, return_inverse=True)
        return distinct[np.bincount(which, sizes) >= least]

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
