import numpy as np
import pytest
from naive import all_paths, best_score, path_score, random_lattice

from mixtron.inference.memm import LocalNormaliser, most_probable_path, new_search


def decode(lattice, length, follows=None, closes=0):
    stands, path = np.zeros((2, lattice.emit.shape[1]), np.float32), np.zeros(length, np.int32)
    stands[1] = closes
    follows = np.zeros_like(lattice.pair[0]) if follows is None else follows
    most_probable_path(lattice, length, new_search(lattice, follows, stands), path)
    return path.tolist()


@pytest.mark.parametrize("order", [1, 2])
@pytest.mark.parametrize("forbidden", [0, 0.5])
def test_the_path_is_the_most_probable_of_the_legal_ones(order, forbidden):
    rng = np.random.default_rng(order)
    for length, labels in rng.integers(1, 5, (40, 2)).tolist():
        lattice = random_lattice(rng, length, labels, order, varies=rng.random() < 0.5)
        illegal = np.where(rng.random((labels + 2, 16)) < forbidden, -np.inf, 0).astype(np.float32)
        follows, closes = illegal[:-1], illegal[-1]
        scores = {
            path: path_score(lattice, path, normalised=True)
            + (follows[[labels, *path[:-1]], path].sum() + closes[path[-1]])
            for path in all_paths(lattice, length)
        }
        found = tuple(decode(lattice, length, follows, closes))
        assert scores[found] == pytest.approx(max(scores.values()), abs=1e-4)


@pytest.mark.parametrize(("order", "length", "labels"), [(2, 8, 17), (1, 20, 33), (2, 500, 3)])
@pytest.mark.parametrize("peaked", [1, 12])
def test_pruning_loses_nothing_on_large_lattices(order, length, labels, peaked):
    lattice = random_lattice(np.random.default_rng(0), length, labels, order, peaked=peaked)
    best = best_score(LocalNormaliser(lattice.triple)(lattice, length), length)
    found = path_score(lattice, decode(lattice, length), normalised=True)
    assert found == pytest.approx(best, abs=1e-3)


@pytest.mark.parametrize("order", [1, 2])
def test_ties_go_to_the_lowest_label(order):
    lattice = random_lattice(np.random.default_rng(0), 5, 3, order, peaked=0)
    lattice.pair[:] = lattice.triple[:] = 0
    assert decode(lattice, 5) == [0] * 5
