"""Decoding short inputs in working memory that is kept, since making it costs more than they do."""

from dataclasses import replace

import numpy as np

from mixtron.config.limits import MANY_LABELS
from mixtron.structures.chain import Chain, label_all
from mixtron.structures.tagging import Tagging
from mixtron.structures.weights import Weights, all_changed

_SHORT_TOKENS = 200


class Decoder:
    """A decoder for one model's weights, which threads may share."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._spare: list[tuple[Chain, Weights]] = []  # a thread takes one out while it works

    def predict(self, tagging: Tagging) -> np.ndarray:
        """Find the best label of every token."""
        features = tagging.features
        is_short = len(features.nodes) <= _SHORT_TOKENS and tagging.rows.labels <= MANY_LABELS
        if not is_short or tagging.locally_normalised:
            return tagging.predict(self._weights)
        try:
            chain, weights = self._spare.pop()
        except IndexError:
            longest = features._replace(offsets=np.array([0, _SHORT_TOKENS]))
            chain, weights = (
                replace(tagging, features=longest).structure(),
                all_changed(self._weights),
            )
        labels = np.empty(len(features.nodes), np.int32)
        label_all(chain._replace(features=features), weights, labels)
        self._spare.append((chain, weights))
        return labels
