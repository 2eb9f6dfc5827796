"""Word classes by k-means, of vectors that are given or induced from unlabelled text.

scikit-learn is slow to import, and is imported where it is used.
"""

import warnings
from collections.abc import Sequence

import numpy as np

from mixtron.corpus.table import Column
from mixtron.text.forms import composed

_FITTED_ON = 100_000  # the first vectors; files list the commonest words first
_NEIGHBOURS = 3000  # the commonest words, whose nearness describes the others
_DIMENSIONS = 50
_SMOOTHING = 0.75  # of the neighbours' counts (Levy, Goldberg and Dagan 2015)


def k_means(vectors: np.ndarray, counts: Sequence[int]) -> np.ndarray:
    """Put vectors into classes by their direction, for each count of classes: [vector, count]."""
    from sklearn.cluster import MiniBatchKMeans
    from sklearn.preprocessing import normalize
    from threadpoolctl import threadpool_limits

    vectors, found = normalize(vectors), []
    with threadpool_limits(1), warnings.catch_warnings():  # threads would reorder the sums
        warnings.simplefilter("ignore")  # that there are fewer distinct vectors than classes
        for count in counts:
            classes = min(count, max(len(vectors) // 2, 1))
            model = MiniBatchKMeans(classes, n_init=1, max_iter=8, batch_size=4096, random_state=0)
            found.append(model.fit(vectors[:_FITTED_ON]).predict(vectors))
    return np.stack(found, axis=1).astype(np.int32)


def induced_vectors(words: Column, offsets: np.ndarray) -> tuple[list[str], np.ndarray]:
    """Describe each word by its left and right neighbours, and return the words and their vectors.

    The vectors are a truncated SVD of positive pointwise mutual information. Words are taken in
    lower case, and those that occur once are left out, so that a tagger meets unlisted ones too.
    """
    from scipy.sparse import coo_array
    from sklearn.utils.extmath import randomized_svd
    from threadpoolctl import threadpool_limits

    words = words.renamed(lambda word: composed(word).lower())
    frequencies = np.bincount(words.codes)
    order = np.argsort(-frequencies, kind="stable")
    ranks = np.argsort(order)[words.codes]
    as_neighbour = np.minimum(ranks, _NEIGHBOURS) + 1  # 0 is the edge of the sentence
    left, right = np.roll(as_neighbour, 1), np.roll(as_neighbour, -1)
    left[offsets[:-1]], right[offsets[1:] - 1] = 0, 0
    places = np.tile(ranks, 2), np.concatenate([left, right + _NEIGHBOURS + 2])
    counts = coo_array((np.ones(2 * len(ranks)), places)).tocsr().tocoo()
    of_neighbours = counts.sum(axis=0) ** _SMOOTHING
    expected = counts.sum(axis=1)[counts.row] * of_neighbours[counts.col] / of_neighbours.sum()
    counts.data = np.maximum(np.log(counts.data / expected), 0)
    kept = max(int((frequencies > 1).sum()), 1)
    with threadpool_limits(1):
        vectors, sizes, _ = randomized_svd(counts.tocsr()[:kept], _DIMENSIONS, random_state=0)
    listed = [words.types[code] for code in order[:kept].tolist()]
    return listed, (vectors * np.sqrt(sizes)).astype(np.float32)
