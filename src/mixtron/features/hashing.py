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

NEGATIVE = np.uint32(1 << 31)  # set in an id whose predicate counts as -1
NAMED_PER_BUCKET = 5


def signed_ids(keys: np.ndarray, buckets: int) -> np.ndarray:
    """A key's low half picks the bucket, counted from 1; its top bit is the sign."""
    bucket = ((keys & np.uint64(0xFFFFFFFF)) * np.uint64(buckets) >> np.uint64(32)) + np.uint64(1)
    ids = bucket.astype(np.uint32) | (keys >> np.uint64(32)).astype(np.uint32) & NEGATIVE
    return np.where(keys == ABSENT, np.uint32(ABSENT), ids)


@dataclass(frozen=True, eq=False)
class Buckets:
    """Takes the place of a `Dictionary`."""

    index: Dictionary  # the inverted index: the commonest training predicates of each bucket
    loads: np.ndarray  # [bucket]: how many training predicates fell into it

    @classmethod
    def of(
        cls, dictionary: Dictionary, ids: np.ndarray, buckets: int
    ) -> tuple["Buckets", np.ndarray]:
        """Hash a dictionary, and a corpus's ids in it."""
        signed = signed_ids(dictionary.keys, buckets)
        bucket = signed & ~NEGATIVE
        frequency = np.bincount(ids.ravel(), minlength=len(dictionary))[1:]
        order = np.lexsort((-frequency, bucket))
        rank = np.arange(len(order)) - np.searchsorted(bucket[order], bucket[order])
        index, _ = dictionary.keeping(order[rank < NAMED_PER_BUCKET] + 1)
        loads = np.bincount(bucket, minlength=buckets + 1)[1:].astype(np.uint32)
        return cls(index, loads), np.append(np.uint32(ABSENT), signed)[ids]

    @classmethod
    def checked(cls, index: Dictionary, loads: np.ndarray) -> "Buckets":
        if (loads.dtype, loads.ndim) != (np.uint32, 1) or bool(index.templates) > len(loads):
            raise ValueError("its buckets do not fit its templates")
        return cls(index, loads)

    @property
    def templates(self) -> Sequence[Template]:
        return self.index.templates

    def __len__(self) -> int:
        return len(self.loads) + 1

    @property
    def keys(self) -> np.ndarray:
        return np.arange(1, len(self), dtype=np.uint64)

    @cached_property
    def _indexed(self) -> np.ndarray:
        return signed_ids(self.index.keys, len(self.loads))

    def look_up(self, corpus: Corpus) -> np.ndarray:
        ids = id_array(corpus, self.templates)
        if self.templates:
            for tokens, keys, _ in KeyMaker(self.templates, corpus).chunks():
                ids[tokens] = signed_ids(keys, len(self.loads))
        return ids

    def extended(self, corpus: Corpus) -> tuple["Buckets", np.ndarray]:
        return self, self.look_up(corpus)

    def keeping(self, ids: np.ndarray) -> tuple["Buckets", np.ndarray]:
        """Buckets keep their numbers; only the index shrinks."""
        named = np.flatnonzero(np.isin(self._indexed & ~NEGATIVE, ids)) + 1
        return replace(self, index=self.index.keeping(named)[0]), ids

    def name(self, bucket: int) -> str:
        members = np.flatnonzero(self._indexed & ~NEGATIVE == bucket).tolist()
        names = [
            ("-" if self._indexed[i] & NEGATIVE else "+") + self.index.name(i + 1) for i in members
        ]
        unnamed = int(self.loads[bucket - 1]) - len(names)
        return f"bucket {bucket}: " + ", ".join(names + [f"and {unnamed} more"] * (unnamed > 0))


def collision_statistics(loads: np.ndarray) -> dict[str, float]:
    predicates = int(loads.sum())
    return {
        "buckets": len(loads),
        "buckets_used": int(np.count_nonzero(loads)),
        "hashed_predicates": predicates,
        "colliding_percent": 100 * int(loads[loads > 1].sum()) / max(predicates, 1),
        "fullest_bucket": int(loads.max(initial=0)),
    }
