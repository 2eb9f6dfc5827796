"""The voted perceptron for ranking (Collins 2002, ACL), exactly, from the log of its updates."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from mixtron.learners.online import Pass
from mixtron.structures.weights import Shape, joined


class RankingVoters:
    """A serial training's weights after each example, as the *moves* between them.

    Weight f is the one at [1 + f // columns, f % columns].
    """

    def __init__(self, passes: Sequence[Pass], shape: Shape) -> None:
        updates, clocks = joined(p.updates for p in passes), np.cumsum([p.examples for p in passes])
        before = np.repeat(np.append(0, clocks[:-1]), [len(p.updates) for p in passes])
        times, move = np.unique(before + updates["step"], return_inverse=True)
        weight = (updates["row"].astype(np.int64) - 1) * shape.columns + updates["column"]
        size = (shape.rows - 1) * shape.columns, len(times)
        self.moves = sparse.csr_array((updates["value"], (weight, move)), shape=size)
        # The zero weights survive until the first move, and each move's until the next.
        self._survived = np.diff([0, *times, clocks[-1]])

    def elect(self, effects: np.ndarray) -> int:
        """Choose a candidate, given what each move adds to each one's score: [candidate, move].

        Ties, in a score or in the vote, go to the earlier candidate.
        """
        leaders = np.append(0, effects.cumsum(axis=1, dtype=float).argmax(axis=0))
        return int(np.bincount(leaders, self._survived).argmax())
