import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from naive import all_paths, best_score, path_score, random_lattice

from mixtron.inference.kbest import k_best
from mixtron.inference.memm import LocalNormaliser
from mixtron.inference.trigram import bound_history, bound_next, new_beam, trigram_viterbi
from mixtron.inference.viterbi import label_separately, new_trellis, viterbi


def decode(lattice, length):
    labels, path = lattice.pair.shape[1] - 1, np.zeros(length, np.int32)
    if lattice.triple.size:
        beam = new_beam(labels, length)
        for a, b in np.ndindex(lattice.triple.shape[:2]):
            bound_history(lattice.triple, beam, a, b)
        bound_next(lattice.pair, 0, beam, 0, labels)
        trigram_viterbi(lattice, length, beam, path)
    else:
        viterbi(lattice, length, new_trellis(labels, length), path)
    return path.tolist()


@st.composite
def small_lattices(draw, forbidding=True):
    length = draw(st.integers(1, 4))
    lattice = random_lattice(
        np.random.default_rng(draw(st.integers(0, 10**6))),
        length,
        draw(st.integers(1, 6)),
        draw(st.sampled_from([1, 2])),
        varies=draw(st.booleans()),
        forbidden=draw(st.sampled_from([0, 0.4 * forbidding])),
        peaked=draw(st.sampled_from([0.3, 8])),
    )
    return lattice, length


@given(small_lattices())
def test_the_best_path_is_the_best_of_all_paths(case):
    lattice, length = case
    best = max(path_score(lattice, path) for path in all_paths(lattice, length))
    assert path_score(lattice, decode(lattice, length)) == pytest.approx(best, abs=1e-4)


@pytest.mark.parametrize("order", [1, 2])
@pytest.mark.parametrize("labels", [15, 16, 17, 33])
@pytest.mark.parametrize("varies", [False, True])
@pytest.mark.parametrize("peaked", [1, 12])
def test_pruning_is_exact_across_block_boundaries(order, labels, varies, peaked):
    lattice = random_lattice(
        np.random.default_rng(labels), 7, labels, order, varies=varies, peaked=peaked
    )
    assert path_score(lattice, decode(lattice, 7)) == pytest.approx(
        best_score(lattice, 7), abs=1e-4
    )


@pytest.mark.parametrize("order", [1, 2])
def test_pruning_is_exact_beyond_one_bit_mask_of_labels(order):
    lattice = random_lattice(np.random.default_rng(0), 3, 70, order)
    lattice.emit[:, 64:70] += 5
    path = decode(lattice, 3)
    assert min(path) >= 64
    assert path_score(lattice, path) == pytest.approx(best_score(lattice, 3), abs=1e-4)


def unpruned_path(lattice, length):
    labels = lattice.pair.shape[1] - 1
    emit, pair = lattice.emit[:, :labels], lattice.pair[0, :, :labels]
    best = [emit[0] + pair[labels]]
    for t in range(1, length):
        best.append((best[-1][:, None] + pair[:labels]).max(axis=0) + emit[t])
    path = [best.pop().argmax()]
    while best:
        path.append((best.pop() + pair[:labels, path[-1]]).argmax())
    return path[::-1]


@pytest.mark.parametrize("labels", [3, 9, 16, 45, 49, 200])
@pytest.mark.parametrize("peaked", [0.5, 3, 12])
@pytest.mark.parametrize("forbidden", [0, 0.2])
def test_pruning_changes_no_path_even_among_ties(labels, peaked, forbidden):
    rng = np.random.default_rng(labels)
    lattice = random_lattice(rng, 100, labels, 1, peaked=peaked, forbidden=forbidden)
    lattice.emit[:], lattice.pair[:] = lattice.emit.round(), lattice.pair.round()
    assert decode(lattice, 100) == unpruned_path(lattice, 100)


@pytest.mark.parametrize("labels", [5, 45, 49])
@pytest.mark.parametrize("peaked", [0.5, 3, 12])
@pytest.mark.parametrize("forbidden", [0, 0.2])
def test_pruning_changes_no_trigram_path_even_among_ties(labels, peaked, forbidden):
    rng = np.random.default_rng(labels)
    lattice = random_lattice(rng, 40, labels, 2, peaked=peaked, forbidden=forbidden)
    emit, pair, triple = (np.round(scores, out=scores)[..., :labels] for scores in lattice)
    best = [np.full((labels + 1, labels + 1), -np.inf)]  # [t + 1][a, b]
    best[0][labels, labels] = 0
    for own in emit[:40]:
        scores = (best[-1][:, :, None] + triple).max(axis=0) + pair[0] + own
        best.append(np.pad(scores, [(0, 0), (0, 1)], constant_values=-np.inf))
    path = list(divmod(best.pop().T.argmax(), labels + 1))
    while len(path) < 40:
        path.append((best.pop()[:, path[-1]] + triple[:, path[-1], path[-2]]).argmax())
    assert decode(lattice, 40) == path[::-1]


def test_labelling_tokens_separately_is_viterbi_when_all_transitions_are_alike():
    lattice, path = random_lattice(np.random.default_rng(0), 70, 20, 1), np.zeros(70, np.int32)
    lattice.pair[0, :] = lattice.pair[0, -1]
    expected = unpruned_path(lattice, 70)
    label_separately(lattice.emit, lattice.pair[0, -1], 70, path)
    assert path.tolist() == expected


@pytest.mark.parametrize("order", [1, 2])
def test_ties_go_to_the_lower_label(order):
    lattice = random_lattice(np.random.default_rng(0), 4, 20, order)
    lattice.pair[:], lattice.triple[:], lattice.emit[:, :20] = 0, 0, 0
    lattice.emit[:, [3, 7, 18]] = 1
    assert decode(lattice, 4) == [3] * 4


@pytest.mark.parametrize("order", [1, 2])
def test_small_differences_survive_a_very_long_sentence(order):
    lattice = random_lattice(np.random.default_rng(0), 50_000, 5, order)
    lattice.pair[:], lattice.triple[:] = 0, 0
    expected = np.random.default_rng(1).integers(5, size=50_000)
    lattice.emit[:, :5] = 100
    lattice.emit[np.arange(50_000), expected] += 0.01
    assert decode(lattice, 50_000) == expected.tolist()


@given(small_lattices(), st.integers(1, 40))
def test_k_best_is_the_top_of_the_sorted_enumeration(case, k):
    lattice, length = case
    scores = sorted(
        (path_score(lattice, path) for path in all_paths(lattice, length)), reverse=True
    )
    found = list(k_best(lattice, decode(lattice, length), k))
    assert [score for _, score in found] == pytest.approx(
        [s for s in scores if s > -np.inf][:k], abs=1e-4
    )
    assert len({tuple(path) for path, _ in found}) == len(found)
    for path, score in found:
        assert path_score(lattice, path) == pytest.approx(score, abs=1e-4)


@given(small_lattices(forbidding=False))
def test_local_normalisation_gives_each_path_its_memm_probability(case):
    lattice, length = case
    normalised = LocalNormaliser(lattice.triple)(lattice, length)
    paths = list(all_paths(lattice, length))
    expected = [path_score(lattice, path, normalised=True) for path in paths]
    assert [path_score(normalised, path) for path in paths] == pytest.approx(expected, abs=1e-4)
    assert path_score(normalised, decode(normalised, length)) == pytest.approx(
        max(expected), abs=1e-4
    )
