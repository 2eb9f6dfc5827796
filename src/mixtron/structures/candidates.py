"""Gold that is known only in part: a token has a set of candidates in place of its label.

Its code is then negative, and candidates[~code, label] says which labels it may have.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from mixtron.corpus.schemes import Legality
from mixtron.jit.kernels import inline_kernel

NO_CANDIDATES = np.zeros((0, 0), np.bool_)


class Touching(NamedTuple):
    """Whether a span starts where one of its type has just ended, as IOB1 and IOE1 tell."""

    wanted: np.ndarray  # [token]: 1 if one must, -1 if none may, and else 0
    pairs: np.ndarray  # [previous label, label]: 1 if one does, and else -1


@inline_kernel
def is_candidate(candidates: np.ndarray, code: int, label: int) -> bool:
    """Tell whether a token of this code may have a label."""
    return label == code if code >= 0 else candidates[~code, label]


@inline_kernel
def is_open(codes: np.ndarray) -> bool:
    """Tell whether any of some tokens has candidates."""
    lowest = 0
    for code in codes:
        lowest = min(lowest, code)
    return lowest < 0


@inline_kernel
def forbid_others(candidates: np.ndarray, codes: np.ndarray, emit: np.ndarray) -> None:
    """Forbid, in a sentence's scores, each label that its token may not have."""
    for t, code in enumerate(codes):
        for label in range(candidates.shape[1]):
            if not is_candidate(candidates, code, label):
                emit[t, label] = -np.inf


def possible_labels(candidates: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Say which labels each of some tokens may have, as [token, label]."""
    possible = codes[:, None] == np.arange(candidates.shape[1])
    possible[codes < 0] = candidates[~codes[codes < 0]]
    return possible


def first_conflict(
    candidates: np.ndarray, codes: np.ndarray, offsets: np.ndarray, legality: Legality
) -> int | None:
    """Find the first token that no legal labelling can get past with one of its candidates."""

    @cache  # few sets of labels ever occur
    def reachable(before: tuple[int, ...], code: int) -> tuple[int, ...]:
        follows = legality.follows[list(before)].any(axis=0)
        return tuple(np.flatnonzero(follows & possible_labels(candidates, np.array([code]))[0]))

    for start, end in zip(offsets[:-1].tolist(), offsets[1:].tolist(), strict=True):
        labels: tuple[int, ...] = (len(legality.closes),)  # the start
        for token, code in enumerate(codes[start:end].tolist(), start):
            labels = reachable(labels, code)
            if not labels or (token == end - 1 and not legality.closes[list(labels)].any()):
                return token
    return None
