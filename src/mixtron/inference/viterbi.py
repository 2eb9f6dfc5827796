"""Exact decoding over label bigrams."""

import numpy as np

from mixtron.compiled import kernel
from mixtron.inference.lattice import Lattice, row_argmax, row_maximum
from mixtron.vectors import LANES, filled, load, maximum, store

_RESCALE_EVERY = 32  # tokens; float32 sums over a very long sentence would lose the small terms


@kernel
def viterbi(lattice: Lattice, length: int, best: np.ndarray, path: np.ndarray) -> None:
    """Write the best labelling to `path`. Ties go to the lower label.

        best[t, b] = emit[t, b] + max over a of (best[t-1, a] + pair[t, a, b])

    Only scores are kept; the arg max is recomputed along the one winning path.
    """
    emit, pair = lattice.emit, lattice.pair
    labels, width = pair.shape[1] - 1, pair.shape[2]
    varies = len(pair) > 1
    for j in range(0, width, LANES):
        store(best, (0, j), load(emit, (0, j)) + load(pair, (0, labels, j)))
    for t in range(1, length):
        before = best[t - 1]
        shift = np.float32(0) if t % _RESCALE_EVERY else row_maximum(best, t - 1)
        for j in range(0, width, LANES):
            reach = filled(-np.inf)
            for a in range(labels):
                reach = maximum(reach, load(pair, (t * varies, a, j)) + before[a])
            store(best, (t, j), reach + (load(emit, (t, j)) - max(shift, np.float32(-1e30))))

    label = row_argmax(best, length - 1)
    path[length - 1] = label
    for t in range(length - 1, 0, -1):
        before, into = best[t - 1], pair[t * varies, :, label]
        label, score = 0, before[0] + into[0]
        for a in range(1, labels):
            if before[a] + into[a] > score:
                label, score = a, before[a] + into[a]
        path[t - 1] = label
