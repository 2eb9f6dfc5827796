"""Giving predicates the same ids on every MPI rank, when each extracts only its own sentences.

The root reads the whole corpus once, since the model must name every predicate. It keeps no
features from that, and the other ranks get only the predicates' keys.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mixtron.corpus.table import Corpus, tokens_of
from mixtron.features.dictionary import Dictionary
from mixtron.features.extractor import KINDS, Extractor, Features
from mixtron.features.templates import Template
from mixtron.parallel.communicator import Communicator
from mixtron.storage.mapped import large_array

_AT_ONCE = 1 << 14  # tokens, since numpy widens the ids that it indexes by


@dataclass(frozen=True, eq=False)
class _RootsDictionary:
    """Another rank knows the root's dictionary only by its ascending keys, with their ids."""

    templates: Sequence[Template]
    keys: np.ndarray
    ids: np.ndarray

    @classmethod
    def of(cls, dictionary: Dictionary) -> "_RootsDictionary":
        by_key = np.argsort(dictionary.keys).astype(np.uint32)
        return cls((), dictionary.keys[by_key], by_key + 1)

    def __len__(self) -> int:
        return len(self.keys) + 1

    def look_up(self, corpus: Corpus) -> np.ndarray:
        """Find the ids of part of the root's corpus, by way of a dictionary of that part alone."""
        own, ids = Dictionary.empty(self.templates).extended(corpus)
        own.release_table()
        renumbered = np.zeros(len(own), np.uint32)
        if len(self.keys):
            places = np.searchsorted(self.keys, own.keys) % len(self.keys)
            renumbered[1:] = self.ids[places] * (self.keys[places] == own.keys)
        for start in range(0, len(ids), _AT_ONCE):
            ids[start : start + _AT_ONCE] = renumbered[ids[start : start + _AT_ONCE]]
        return ids


def common_extractor(blank: Extractor, train: Corpus, communicator: Communicator) -> Extractor:
    """Make every rank an extractor with the ids that one process would have given."""
    parts: Any = {kind: getattr(blank, kind) for kind in KINDS}
    if not isinstance(blank.nodes, Dictionary):
        return blank  # hashed ids need no agreement
    if communicator.is_root:
        train = blank.with_lexicon_columns(train)
        parts = {kind: empty.with_predicates_of(train) for kind, empty in parts.items()}
    sent = communicator.broadcast(lambda: {k: _RootsDictionary.of(parts[k]) for k in KINDS})
    if not communicator.is_root:
        parts = {kind: replace(sent[kind], templates=parts[kind].templates) for kind in KINDS}
    return replace(blank, **parts)


def features_of(extractor: Extractor, corpus: Corpus, sentences: np.ndarray) -> Features:
    """Extract some sentences' features, as they are within the whole corpus.

    If features reach beyond a sentence, the corpus is read in stretches of as many sentences as
    are wanted, each with a margin on both sides.
    """
    if not extractor.reach or not len(sentences):
        return extractor.extract(corpus.select(sentences))
    offsets, stretches = corpus.offsets, sentences // len(sentences)
    packed = tokens_of(offsets, sentences)[1]
    tables: dict[str, np.ndarray] = {}
    for stretch in np.unique(stretches):
        places = np.flatnonzero(stretches == stretch)
        wanted = sentences[places]
        first = offsets[1:].searchsorted(offsets[wanted.min()] - extractor.reach)
        end = offsets[:-1].searchsorted(offsets[wanted.max() + 1] + extractor.reach, "right")
        found = extractor.extract(corpus.select(np.arange(first, end)))
        source, target = tokens_of(found.offsets, wanted - first)[0], tokens_of(packed, places)[0]
        for name in ("nodes", "edges", "scales"):
            part = getattr(found, name)
            if name not in tables:
                tables[name] = large_array((packed[-1], part.shape[1]), part.dtype)
            tables[name][target] = part[source]
    return Features(**tables, offsets=packed)
