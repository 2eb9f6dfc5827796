from itertools import pairwise, product

import numpy as np
import pytest

from mixtron.inference.lattice import Lattice
from mixtron.inference.viterbi import new_trellis, viterbi
from mixtron.jit.primitives import zeros
from mixtron.methods.skip_decoding import Factor, best_assignment, skip_chain_path

LABELS = 3


def enumerated(sizes, factors):
    def score(values):
        return sum(table[tuple(values[v] for v in variables)] for variables, table in factors)

    return list(max(product(*map(range, sizes)), key=score))


def chain(rng, length, opens=(0,)):
    """A lattice with some forbidden transitions, and the same as factors."""
    emit, pair = zeros(length, 16), zeros(length, LABELS + 1, 16)
    emit[:, :LABELS], emit[:, LABELS:] = rng.normal(size=(length, LABELS)), -np.inf
    pair[:, :, :LABELS] = rng.normal(size=(length, LABELS + 1, LABELS))
    pair[:, [0, LABELS], 2] = -np.inf
    pair[list(opens)] = pair[list(opens), LABELS:]
    factors = [Factor((t,), emit[t, :LABELS].copy()) for t in range(length)]
    factors += [Factor((s, t), pair[t, :LABELS, :LABELS]) for s, t in pairwise(range(length))]
    return Lattice(emit, pair, zeros(0, 0, 16)), [*factors, Factor((0,), pair[0, LABELS, :LABELS])]


@pytest.mark.parametrize("seed", range(10))
def test_on_a_chain_it_is_viterbi(seed):
    (lattice, factors), path = chain(np.random.default_rng(seed), 12), np.empty(12, np.int32)
    viterbi(lattice, 12, new_trellis(LABELS, 12), path)
    values, expired = best_assignment([LABELS] * 12, factors, 60)
    assert (values.tolist(), expired) == (path.tolist(), False)


@pytest.mark.parametrize("seed", range(25))
def test_on_loopy_graphs_it_is_enumeration(seed):
    rng = np.random.default_rng(seed)
    sizes = rng.integers(2, 4, size=6)
    scopes = [tuple(rng.permutation(6)[: rng.integers(1, 4)]) for _ in range(12)] + [
        (v,) for v in range(6)
    ]
    factors = [Factor(scope, rng.normal(size=sizes[list(scope)])) for scope in scopes]
    assert best_assignment(sizes, factors, 60).values.tolist() == enumerated(sizes, factors)


def frustrated(variables):
    """Every pair wants to differ, so the relaxation is all halves."""
    return [Factor((i, j), 1 - np.eye(2)) for i in range(variables) for j in range(i)]


def test_a_fractional_relaxation_is_not_taken_for_an_answer():
    values, expired = best_assignment([2] * 3, frustrated(3), 60)
    assert (set(values), expired) == ({0, 1}, False)


def test_running_out_of_time_is_reported():
    assert best_assignment([2] * 60, frustrated(60), 0).expired


def test_a_graph_that_forbids_everything_is_an_error():
    with pytest.raises(ValueError, match="no solution"):
        best_assignment([2, 2], [Factor((0, 1), np.full((2, 2), -np.inf))], 60)


@pytest.mark.parametrize("seed", range(25))
def test_a_skip_chain_is_decoded_exactly(seed):
    rng, opens = np.random.default_rng(seed), (0, 3, 5)
    lattice, factors = chain(rng, 7, opens)
    ends = [tuple(np.sort(rng.permutation(7)[:2]).tolist()) for _ in range(seed % 4)]
    links = [Factor(pair, 2 * rng.normal(size=(LABELS, LABELS))) for pair in ends]
    path, expired = skip_chain_path(lattice, np.isin(np.arange(7), opens), links, 60)
    assert (path.tolist(), expired) == (enumerated([LABELS] * 7, factors + links), False)
