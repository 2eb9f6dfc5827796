"""Hiding the rest of their document from some training sentences, drawn anew for each epoch.

A model that always has other mentions to look at comes to lean on them, and is then weak on a
sentence by itself. This is dropout (Srivastava et al. 2014) of a sentence's context as a whole.
"""

from dataclasses import dataclass, replace

import numpy as np

from mixtron.features.extractor import Features

_TABLES = ("nodes", "edges", "scales")


@dataclass(frozen=True, eq=False)
class ContextDropout:
    """The two forms of the features of those tokens that have two."""

    share: float  # of the sentences, that stand alone in an epoch
    tokens: np.ndarray
    sentences: np.ndarray  # [token], numbered in the whole corpus so that all ranks draw alike
    forms: dict[str, np.ndarray]  # by table, [in context or alone, token, template]

    @classmethod
    def of(
        cls, share: float, in_context: Features, alone: Features, sentences: np.ndarray
    ) -> "ContextDropout":
        """Find where the features of some sentences differ when each stands alone."""
        pairs = {name: (getattr(in_context, name), getattr(alone, name)) for name in _TABLES}
        tokens = np.flatnonzero(np.any([(a != b).any(axis=1) for a, b in pairs.values()], axis=0))
        forms = {name: np.stack([a[tokens], b[tokens]]) for name, (a, b) in pairs.items()}
        return cls(share, tokens, np.repeat(sentences, np.diff(alone.offsets))[tokens], forms)

    def select(self, tokens: np.ndarray) -> "ContextDropout":
        """Keep what concerns these tokens, and number them as they are listed."""
        _, listed, own = np.intersect1d(tokens, self.tokens, return_indices=True)
        forms = {name: table[:, own] for name, table in self.forms.items()}
        return replace(self, tokens=listed, sentences=self.sentences[own], forms=forms)

    def draw(self, features: Features, epoch: int) -> None:
        """Write into the features the form that each sentence has in an epoch."""
        chance = np.random.default_rng(epoch).random(self.sentences.max(initial=0) + 1)
        form = (chance[self.sentences] < self.share).astype(int)
        for name, table in self.forms.items():
            getattr(features, name)[self.tokens] = table[form, np.arange(len(form))]
