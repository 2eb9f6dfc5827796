"""The voted perceptron (Freund and Schapire 1999), exactly, from the log of its updates.

The weights after each example have one vote. They are never built: a token's scores are carried
through the updates in order, and whichever label leads gathers the votes until the next update.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from mixtron.jit.kernels import kernel
from mixtron.learners.online import Pass
from mixtron.structures.weights import Shape, joined

TOKENS_AT_ONCE = 32  # their effects stay in the processor's cache


@kernel
def _effects(
    active: np.ndarray,
    starts: np.ndarray,
    moves: np.ndarray,
    values: np.ndarray,
    effects: np.ndarray,
) -> None:
    """Add to effects[token, move] what each move adds to the token's score for its label."""
    for token in range(len(active)):
        own = effects[token]
        for row in active[token]:
            for index in range(starts[row], starts[row + 1]):
                own[moves[np.uint64(index)]] += values[np.uint64(index)]


@kernel
def _sweep(
    effects: np.ndarray,
    labels: np.ndarray,
    times: np.ndarray,
    ends: np.ndarray,
    scores: np.ndarray,
    votes: np.ndarray,
) -> None:
    """Add each epoch's votes to votes[token, epoch, label]. Ties go to the lower label."""
    for token in range(len(effects)):
        own, leader, since, move = scores[token], 0, 0, 0
        for epoch, end in enumerate(ends):
            while move < len(times) and times[move] < end:
                label, former = labels[move], leader
                own[label] += effects[token, move]
                if label == leader or own[label] >= own[leader]:
                    leader = 0
                    for other in range(len(own)):
                        leader = other if own[other] > own[leader] else leader
                    votes[token, epoch, former] += times[move] - since
                    since = times[move]
                move += 1
            votes[token, epoch, leader] += end - since
            since = end


def _in_one_log(passes: Sequence[Pass]) -> tuple[np.ndarray, np.ndarray, int]:
    """Join some passes. Give their updates, the step of each from the start, and all the steps."""
    updates, clocks = joined(p.updates for p in passes), np.cumsum([p.examples for p in passes])
    before = np.repeat(np.append(0, clocks[:-1]), [len(p.updates) for p in passes])
    return updates, before + updates["step"], int(clocks[-1])


class VotedPerceptron:
    """A serial training's updates, as *moves*: what one example added to one label."""

    def __init__(self, passes: Sequence[Pass], shape: Shape, epochs: int) -> None:
        updates, steps, total = _in_one_log(passes)
        keys = steps * shape.columns + updates["column"]
        distinct, move = np.unique(keys, return_inverse=True)
        self._times, self._labels = np.divmod(distinct, shape.columns)
        self._ends, self._columns = np.arange(1, epochs + 1) * total // epochs, shape.columns
        cells = updates["value"], (updates["row"], move)
        self.moves = sparse.csr_array(cells, shape=(shape.rows, len(distinct)))

    def count(self, effects: np.ndarray) -> np.ndarray:
        """Count votes [token, by epoch, label], from what each move adds to a token's score."""
        votes = np.zeros((len(effects), len(self._ends), self._columns), np.int64)
        scores = np.zeros((len(effects), self._columns))
        _sweep(effects, self._labels, self._times, self._ends, scores, votes)
        return votes.cumsum(axis=1)

    def votes(self, active: np.ndarray) -> np.ndarray:
        """Count the votes for tokens that are given by their rows, [token, k]."""
        starts, moves = self.moves.indptr.astype(np.int64), self.moves.indices.astype(np.uint32)
        found = []
        for first in range(0, len(active), TOKENS_AT_ONCE):
            tokens = active[first : first + TOKENS_AT_ONCE]
            effects = np.zeros((len(tokens), len(self._times)), np.float32)
            _effects(tokens, starts, moves, self.moves.data, effects)
            found.append(self.count(effects))
        return np.concatenate(found)


def drawn(votes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Label each token as one voter does, who is drawn afresh for it."""
    below = votes.cumsum(axis=-1)
    return (below <= rng.integers(below[..., -1:])).sum(axis=-1)


class RankingVoters:
    """The voters for lists (Collins 2002, ACL), as the *moves* from each one to the next.

    Weight f is the one at [1 + f // columns, f % columns].
    """

    def __init__(self, passes: Sequence[Pass], shape: Shape) -> None:
        updates, steps, total = _in_one_log(passes)
        times, move = np.unique(steps, return_inverse=True)
        weight = (updates["row"].astype(np.int64) - 1) * shape.columns + updates["column"]
        size = (shape.rows - 1) * shape.columns, len(times)
        self.moves = sparse.csr_array((updates["value"], (weight, move)), shape=size)
        # The zero weights survive until the first move, and each move's until the next.
        self._survived = np.diff([0, *times, total])

    def elect(self, effects: np.ndarray) -> int:
        """Choose a candidate, given what each move adds to each one's score: [candidate, move].

        Ties, in a score or in the vote, go to the earlier candidate.
        """
        leaders = np.append(0, effects.cumsum(axis=1, dtype=float).argmax(axis=0))
        return int(np.bincount(leaders, self._survived).argmax())
