"""The hashing trick (Weinberger et al. 2009): a predicate's key picks its row and its sign.

A row holds a weight for each label, so a token still reads one cache line per template.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mixtron.corpus.table import Corpus
from mixtron.features.dictionary import Dictionary, id_array
from mixtron.features.keys import ABSENT, KeyMaker
from mixtron.features.templates import Template
from mixtron.jit.kernels import kernel
from mixtron.jit.threads import Threads

NEGATIVE = np.uint32(1 << 31)  # set in an id whose predicate counts as -1
NAMED_PER_BUCKET = 5


@kernel
def _hash(keys: np.ndarray, buckets: int, ids: np.ndarray) -> None:
    """Hash keys: the low half picks the bucket, counted from 1, and the top bit is the sign."""
    for index, key in enumerate(keys):
        bucket = (key & np.uint64(0xFFFFFFFF)) * np.uint64(buckets) >> np.uint64(32)
        signed = np.uint32(bucket) + np.uint32(1) | np.uint32(key >> np.uint64(32)) & NEGATIVE
        ids[index] = signed * np.uint32(key != ABSENT)


def signed_ids(keys: np.ndarray, buckets: int) -> np.ndarray:
    """Turn keys into bucket numbers, with NEGATIVE set in those that count as -1."""
    ids = np.empty(keys.shape, np.uint32)
    _hash(keys.ravel(), buckets, ids.ravel())
    return ids


@kernel
def move_signs(ids: np.ndarray, signs: np.ndarray, first: int) -> None:
    """Move the signs out of ids[token, k], and into signs[token, first + k]."""
    for token in range(len(ids)):
        own = signs[token, first:]
        for k, signed in enumerate(ids[token]):
            own[k], ids[token, k] = 1 - 2 * (signed >= NEGATIVE), signed & ~NEGATIVE


@dataclass(frozen=True, eq=False)
class Buckets:
    """The hash buckets of some templates, which take the place of a `Dictionary`."""

    index: Dictionary  # the inverted index: the commonest training predicates of each bucket
    loads: np.ndarray  # [bucket]: how many training predicates fell into it

    @classmethod
    def of(cls, dictionary: Dictionary, ids: np.ndarray, buckets: int) -> "Buckets":
        """Make buckets, and index them with a dictionary and its corpus's ids in it."""
        signed = signed_ids(dictionary.keys, buckets)
        bucket = signed & ~NEGATIVE
        frequency = np.bincount(ids.ravel(), minlength=len(dictionary))[1:]
        order = np.lexsort((-frequency, bucket))
        rank = np.arange(len(order)) - np.searchsorted(bucket[order], bucket[order])
        index, _ = dictionary.keeping(order[rank < NAMED_PER_BUCKET] + 1)
        loads = np.bincount(bucket, minlength=buckets + 1)[1:].astype(np.uint32)
        return cls(index, loads)

    @classmethod
    def checked(cls, index: Dictionary, loads: np.ndarray) -> "Buckets":
        """Make buckets from what a file held, or raise a ValueError."""
        if (loads.dtype, loads.ndim) != (np.uint32, 1) or bool(index.templates) > len(loads):
            raise ValueError("its buckets do not fit its templates")
        return cls(index, loads)

    @property
    def templates(self) -> Sequence[Template]:
        """The templates whose predicates are hashed."""
        return self.index.templates

    def __len__(self) -> int:
        return len(self.loads) + 1

    @property
    def keys(self) -> np.ndarray:
        """A key for each bucket, which is its number."""
        return np.arange(1, len(self), dtype=np.uint64)

    @cached_property
    def _indexed(self) -> np.ndarray:
        return signed_ids(self.index.keys, len(self.loads))

    def look_up(self, corpus: Corpus) -> np.ndarray:
        """Find a corpus's signed ids, [token, template]."""
        ids = id_array(corpus, self.templates)
        if self.templates:
            for tokens, keys in KeyMaker(self.index.plan, corpus).chunks():
                ids[tokens] = signed_ids(keys, len(self.loads))
        return ids

    def extended(self, corpus: Corpus, threads: Threads) -> tuple["Buckets", np.ndarray]:
        """Return these same buckets, which never grow, and a corpus's ids."""
        return self, self.look_up(corpus)

    def keeping(self, ids: np.ndarray) -> tuple["Buckets", np.ndarray]:
        """Shrink the index to these buckets, which keep their numbers."""
        named = np.flatnonzero(np.isin(self._indexed & ~NEGATIVE, ids)) + 1
        return replace(self, index=self.index.keeping(named)[0]), ids

    def name(self, bucket: int) -> str:
        """Describe a bucket by its commonest predicates and their signs."""
        members = np.flatnonzero(self._indexed & ~NEGATIVE == bucket).tolist()
        names = [
            ("-" if self._indexed[i] & NEGATIVE else "+") + self.index.name(i + 1) for i in members
        ]
        if (unnamed := int(self.loads[bucket - 1]) - len(names)) > 0:
            names.append(f"and {unnamed} more")
        return f"bucket {bucket}: {', '.join(names)}"


def collision_statistics(loads: np.ndarray) -> dict[str, float]:
    """Summarise how predicates share buckets, given how many each bucket holds."""
    predicates = int(loads.sum())
    return {
        "buckets": len(loads),
        "buckets_used": int(np.count_nonzero(loads)),
        "hashed_predicates": predicates,
        "colliding_percent": 100 * int(loads[loads > 1].sum()) / max(predicates, 1),
        "fullest_bucket": int(loads.max(initial=0)),
    }
