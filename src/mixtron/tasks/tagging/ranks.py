"""Giving predicates the same ids on every MPI rank, when each extracts only its own sentences.

The root reads the whole corpus once, since the model must name every predicate. It keeps no
features from that, and the other ranks get only the predicates' keys.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mixtron.corpus.table import Corpus
from mixtron.features.dictionary import Dictionary
from mixtron.features.extractor import KINDS, Extractor
from mixtron.features.templates import Template
from mixtron.parallel.communicator import Communicator

_AT_ONCE = 1 << 14  # tokens, since numpy widens the ids that it indexes by


@dataclass(frozen=True, eq=False)
class _RootsDictionary:
    """What another rank knows of the root's dictionary: id i + 1 has the key `keys[i]`."""

    templates: Sequence[Template]
    keys: np.ndarray

    def __len__(self) -> int:
        return len(self.keys) + 1

    def look_up(self, corpus: Corpus) -> np.ndarray:
        """Find a corpus's ids, by way of a dictionary of that corpus alone."""
        own, ids = Dictionary.empty(self.templates).extended(corpus)
        own.release_table()
        if len(own.keys):
            by_key = np.argsort(own.keys)
            nearest = by_key[np.searchsorted(own.keys[by_key], self.keys) % len(by_key)]
            shared = np.flatnonzero(own.keys[nearest] == self.keys)
            renumbered = np.zeros(len(own), np.uint32)
            renumbered[nearest[shared] + 1] = shared + 1
            for start in range(0, len(ids), _AT_ONCE):
                ids[start : start + _AT_ONCE] = renumbered[ids[start : start + _AT_ONCE]]
        return ids


def common_extractor(blank: Extractor, train: Corpus, communicator: Communicator) -> Extractor:
    """Make every rank an extractor with the ids that one process would have given."""
    parts: Any = {kind: getattr(blank, kind) for kind in KINDS}
    if not isinstance(blank.nodes, Dictionary):
        return blank  # hashed ids need no agreement
    if communicator.is_root:
        parts = {kind: empty.with_predicates_of(train) for kind, empty in parts.items()}
    keys = communicator.broadcast(lambda: {kind: parts[kind].keys for kind in KINDS})
    if not communicator.is_root:
        parts = {kind: _RootsDictionary(parts[kind].templates, keys[kind]) for kind in KINDS}
    return replace(blank, **parts)
