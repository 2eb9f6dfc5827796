"""The k best dependency trees, exactly, by Lawler's (1972) partition of the trees that are left."""

import heapq
from collections.abc import Iterator
from itertools import count

import numpy as np

from mixtron.inference.arborescence import chu_liu_edmonds, new_graph
from mixtron.structures.parsing import Parsing
from mixtron.structures.tree import parse
from mixtron.structures.weights import Weights

_FORBIDDEN = -1e12  # far beyond any score, and beyond the decoder's toll on the root


def best_trees(arcs: np.ndarray, k: int) -> Iterator[tuple[list[int], float]]:
    """Yield the k best trees with one root, as heads and score, given arcs[head, dependent]."""
    words, ties = np.arange(1, len(arcs)), count()
    graph = new_graph(len(words))
    waiting: list[tuple[float, int, np.ndarray, np.ndarray, int]] = []  # each part with its best

    def solve(allowed: np.ndarray, fixed: int) -> None:
        heads = np.zeros(len(arcs), np.int32)
        chu_liu_edmonds(allowed, len(words), graph, heads)
        chosen = allowed[heads[1:], words]
        if chosen.min() > _FORBIDDEN and np.count_nonzero(heads) == len(words) - 1:
            heapq.heappush(waiting, (-chosen.sum(), next(ties), heads, allowed.copy(), fixed))

    solve(np.array(arcs, float), 0)
    for rank in range(1, k + 1):
        if not waiting:
            return
        loss, _, heads, allowed, fixed = heapq.heappop(waiting)
        yield heads[1:].tolist(), float(-loss)
        # Each other tree of this part keeps its heads up to some word, and differs there.
        for word in words[fixed:].tolist() if rank < k else ():
            arc = heads[word], word
            score, allowed[arc] = allowed[arc], _FORBIDDEN
            solve(allowed, word - 1)
            allowed[:, word], allowed[arc] = _FORBIDDEN, score


def best_parses(
    parsing: Parsing, weights: Weights, k: int
) -> Iterator[list[tuple[list[int], float]]]:
    """Yield each sentence's k best trees by their arcs alone, crossing or not, with scores."""
    tree = parsing.structure()
    for sentence in range(len(parsing)):
        nodes = parse(tree, weights, sentence, 0.0) + 1
        yield list(best_trees(tree.arcs[:nodes, :nodes], k))
