"""The chain: a label for each token, scored with the one or two labels before it."""

from typing import NamedTuple

import numpy as np

from mixtron.features.extractor import Features
from mixtron.inference.lattice import Lattice
from mixtron.inference.memm import Search, most_probable_path, new_search
from mixtron.inference.trigram import Beam, bound_history, bound_next, trigram_viterbi
from mixtron.inference.viterbi import (
    Trellis,
    bound_transitions,
    bounded_viterbi,
    label_separately,
    viterbi,
)
from mixtron.jit.kernels import implements, inline_kernel, kernel
from mixtron.jit.primitives import LANES, load, prefetch, store
from mixtron.structures import interface
from mixtron.structures.candidates import forbid_others, is_candidate, is_open
from mixtron.structures.chain_rows import Allowed, ChainRows, allows
from mixtron.structures.row_sums import (
    add_sparse_row,
    sum_dense_rows,
    sum_narrow_rows,
    sum_sparse_rows,
)
from mixtron.structures.sparse_rows import SparseRows
from mixtron.structures.weights import Weights

_FLAGS_AT_ONCE = 64
_IDS_PER_CACHE_LINE = 16


class Partial(NamedTuple):
    """What is known of the labels, where some tokens have only candidates."""

    codes: np.ndarray  # [token]
    candidates: np.ndarray
    emit: np.ndarray  # working memory, for a copy of the lattice's


class Chain(NamedTuple):
    """Sentences to label, with working memory, for kernels."""

    features: Features
    gold: np.ndarray  # [token]. If labels are partial, decoding writes their completion here
    partial: Partial | None
    rows: ChainRows
    allowed: Allowed
    separate: bool  # whether no score joins two labels
    # Added to the lattice: 0, or minus infinity where a label may not stand.
    follows: np.ndarray  # [previous label, label]
    stands: np.ndarray  # [0] anywhere, [1] at the end of a sentence
    # Working memory, for one sentence.
    upcoming: np.ndarray  # [0], the first token of the sentence that comes next
    places: np.ndarray
    spare: np.ndarray  # zeros, for `sum_sparse_rows`
    lattice: Lattice
    trellis: Trellis
    beam: Beam | None  # at order 2. A step that takes this is compiled for that order alone
    guess: np.ndarray


@inline_kernel
def _sum_rows(
    chain: Chain, weights: Weights, sparse: SparseRows | None, start: int, end: int
) -> None:
    ids, scales = chain.features.nodes[start:end], chain.features.scales[start:end]
    first, stands, places, emit = chain.rows.nodes, chain.stands, chain.places, chain.lattice.emit
    if sparse is not None:
        table = SparseRows(sparse.rows[first:], sparse.width)
        sum_sparse_rows(
            table, weights.is_integral[0], ids, scales, stands, places, chain.spare, emit
        )
    elif weights.is_integral[0] and not scales.size:
        next_ids = chain.features.nodes[min(chain.upcoming[0], len(chain.features.nodes) - 1) :]
        sum_narrow_rows(weights.narrow[first:], ids, next_ids, stands, emit)
    else:
        sum_dense_rows(weights.values, weights.slot_of[first:], ids, scales, stands, places, emit)


@kernel
def score_nodes(chain: Chain, weights: Weights, sentence: int) -> int:
    """Fill the lattice's `emit` for a sentence, and return its length."""
    start, end = chain.features.offsets[sentence], chain.features.offsets[sentence + 1]
    _sum_rows(chain, weights, weights.sparse, start, end)
    return end - start


@inline_kernel
def _scale(chain: Chain, token: int, template: int) -> float:
    """Give what a predicate counts as. Edge templates are counted after node templates."""
    return chain.features.scales[token, template] if chain.features.scales.size else 1


@inline_kernel
def _copy_transitions(chain: Chain, weights: Weights, t: int, a: int) -> None:
    for j in range(0, chain.follows.shape[1], LANES):
        transitions = load(weights.values, (chain.rows.pairs + a, j))
        store(chain.lattice.pair, (t, a, j), transitions + load(chain.follows, (a, j)))


@inline_kernel
def _fetch_edges(chain: Chain, weights: Weights, start: int, end: int) -> None:
    """Start loading the rows of some tokens' edge predicates."""
    slot_of, histories = weights.slot_of[chain.rows.edges :], chain.rows.labels + 1
    for predicate in chain.features.edges[start:end].flat:
        for slot in slot_of[predicate * histories : (predicate + 1) * histories]:
            prefetch(weights.values, (slot, 0))
            prefetch(weights.values, (slot, weights.values.shape[1] - LANES))


@inline_kernel
def _add_rows(
    weights: Weights, sparse: SparseRows | None, first: int, scale: float, table: np.ndarray
) -> None:
    """Add to a table the rows from `first` on, times their scale."""
    for a, slot in enumerate(weights.slot_of[first : first + len(table)]):
        if sparse is not None:
            add_sparse_row(sparse, first + a, scale, table[a])
        elif slot:
            for j in range(0, table.shape[1], LANES):
                store(table, (a, j), load(table, (a, j)) + load(weights.values, (slot, j)) * scale)


@kernel
def _score_pairs(chain: Chain, weights: Weights, sentence: int, length: int) -> None:
    pair, rows, features = chain.lattice.pair, chain.rows, chain.features
    start, histories = features.offsets[sentence], rows.labels + 1
    for predicate in features.edges[start : start + length].flat:
        for a in range(0, histories + _IDS_PER_CACHE_LINE - 1, _IDS_PER_CACHE_LINE):
            prefetch(weights.slot_of, rows.edges + predicate * histories + a)
    _fetch_edges(chain, weights, start, start + length)
    for t in range(min(length, len(pair))):
        for a in range(histories):
            _copy_transitions(chain, weights, t, a)
        for k, predicate in enumerate(features.edges[start + t]):
            first = rows.edges + predicate * histories
            scale = _scale(chain, start + t, features.nodes.shape[1] + k)
            _add_rows(weights, weights.sparse, first, scale, pair[t])


@inline_kernel
def _refresh_row(chain: Chain, beam: Beam | None, weights: Weights, row: int) -> None:
    rows, (_, pair, triple) = chain.rows, chain.lattice
    a = row - rows.pairs
    if row < rows.triples:
        _copy_transitions(chain, weights, 0, a)
    if beam is None:
        bound_transitions(pair, chain.trellis, a)
        return
    if row >= rows.triples:
        a, b = divmod(row - rows.triples, len(triple))
        for j in range(0, triple.shape[2], LANES):
            store(triple, (a, b, j), load(weights.values, (row, j)))
        bound_history(triple, beam, a, b)
    bound_next(pair, 0, beam, a, a + 1)


@kernel
def _refresh(chain: Chain, weights: Weights) -> None:
    """Copy the transitions that were written since the last sentence, and renew their bounds."""
    changed = weights.changed
    for first in range(chain.rows.pairs, len(changed) * changed[0], _FLAGS_AT_ONCE):
        flags, any_changed = changed[first : first + _FLAGS_AT_ONCE], False
        for index in range(len(flags)):
            any_changed |= flags[index]
        for index in range(len(flags) * any_changed):
            if flags[index]:
                flags[index] = False
                _refresh_row(chain, chain.beam, weights, first + index)
    changed[0] = False


@kernel
def fill_lattice(chain: Chain, weights: Weights, sentence: int) -> int:
    """Score a sentence, in a lattice that the caller may overwrite, and return its length."""
    length = score_nodes(chain, weights, sentence)
    if chain.rows.order == 2:
        _refresh(chain, weights)
    _score_pairs(chain, weights, sentence, length)
    return length


@inline_kernel
def _search(chain: Chain, beam: Beam | None, lattice: Lattice, length: int) -> None:
    if beam is None:
        bounded_viterbi(lattice, length, chain.trellis, chain.guess)
    else:
        trigram_viterbi(lattice, length, beam, chain.guess)


def best_path(chain: Chain, lattice: Lattice, length: int) -> None:
    """Leave a lattice's best labelling in `chain.guess`."""
    if length and chain.beam is not None:
        trigram_viterbi(lattice, length, chain.beam, chain.guess)
    elif length:
        viterbi(lattice, length, chain.trellis, chain.guess)


@kernel
def _guess(chain: Chain, weights: Weights, sentence: int, length: int) -> None:
    """Leave the best labelling in `chain.guess`, once `emit` is filled.

    Transitions stay in the lattice from one sentence to the next, unless predicates vary them.
    """
    if not length:
        return
    if chain.separate:  # only an HMM has anything in that row: the labels' prior
        prior = weights.values[chain.rows.pairs + chain.rows.labels]
        label_separately(chain.lattice.emit, prior, length, chain.guess)
        return
    _refresh(chain, weights)
    if len(chain.lattice.pair) > 1:
        _score_pairs(chain, weights, sentence, length)
    _search(chain, chain.beam, chain.lattice, length)


@kernel
def label_all(chain: Chain, weights: Weights, labels: np.ndarray) -> None:
    """Write the best label of every token to `labels`."""
    offsets = chain.features.offsets
    for sentence in range(len(offsets) - 1):
        length = score_nodes(chain, weights, sentence)
        _guess(chain, weights, sentence, length)
        for t in range(length):
            labels[offsets[sentence] + t] = chain.guess[t]


@inline_kernel
def _complete(
    chain: Chain, partial: Partial, weights: Weights, sentence: int, codes: np.ndarray
) -> None:
    """Make gold the best labelling among the candidates (Fernandes and Brefeld 2011)."""
    emit, gold = chain.lattice.emit, chain.gold[chain.features.offsets[sentence] :]
    for j in range(0, len(codes) * emit.shape[1], LANES):
        store(partial.emit, (0, j), load(emit, (0, j)))
    forbid_others(partial.candidates, codes, emit)
    _guess(chain, weights, sentence, len(codes))
    for t in range(len(codes)):
        gold[t] = chain.guess[t]
    for j in range(0, len(codes) * emit.shape[1], LANES):
        store(emit, (0, j), load(partial.emit, (0, j)))


@inline_kernel
def _count_wrong(
    chain: Chain, partial: Partial | None, weights: Weights, sentence: int, margin: float
) -> int:
    """Guess with a margin, and count the tokens whose guess is not gold, or is no candidate."""
    length, wrong = score_nodes(chain, weights, sentence), 0
    emit, start = chain.lattice.emit, chain.features.offsets[sentence]
    if partial is not None:
        codes = partial.codes[start : start + length]
        if is_open(codes):
            _complete(chain, partial, weights, sentence, codes)
        for t, code in enumerate(codes):
            for label in range(chain.rows.labels):
                emit[t, label] -= margin * is_candidate(partial.candidates, code, label)
        _guess(chain, weights, sentence, length)
        for t, code in enumerate(codes):
            wrong += not is_candidate(partial.candidates, code, chain.guess[t])
        return wrong
    gold = chain.gold[start:]
    if margin:  # the same ranking as adding it to every wrong label
        for t in range(length):
            emit[t, gold[t]] -= margin
    _guess(chain, weights, sentence, length)
    for t in range(length):
        wrong += chain.guess[t] != gold[t]
    return wrong


@implements(interface.decode, Chain)
def _decode(chain: Chain, weights: Weights, sentence: int, margin: float) -> tuple[float, bool]:
    wrong = _count_wrong(chain, chain.partial, weights, sentence, margin)
    return float(wrong), wrong > 0


@inline_kernel
def _list(chain: Chain, updates: np.ndarray, count: int, row: int, label: int, value: float) -> int:
    if not allows(chain.allowed, row, label):
        return count
    updates[count].row, updates[count].column, updates[count].value = row, label, value
    return count + 1


@implements(interface.difference, Chain)
def _difference(chain: Chain, sentence: int, updates: np.ndarray) -> int:
    nodes, edges, offsets, _ = chain.features
    start, end = offsets[sentence], offsets[sentence + 1]
    rows, gold, histories = chain.rows, chain.gold[start:end], chain.rows.labels + 1
    count, last_wrong = 0, -3
    for t in range(end - start):
        if gold[t] != chain.guess[t]:
            last_wrong = t
        since = t - last_wrong  # features that reach back less far than this cancel
        if since > 2:
            continue
        for sign in (1, -1):
            path = gold if sign > 0 else chain.guess
            a = path[t - 2] if t > 1 else rows.labels
            b = path[t - 1] if t > 0 else rows.labels
            if since == 0:
                for k, predicate in enumerate(nodes[start + t]):
                    if predicate:
                        value = sign * _scale(chain, start + t, k)
                        count = _list(chain, updates, count, rows.nodes + predicate, path[t], value)
            if since <= 1:
                for k, predicate in enumerate(edges[start + t]):
                    if predicate:
                        row = rows.edges + predicate * histories + b
                        value = sign * _scale(chain, start + t, nodes.shape[1] + k)
                        count = _list(chain, updates, count, row, path[t], value)
                if rows.order:
                    count = _list(chain, updates, count, rows.pairs + b, path[t], sign)
            if rows.order == 2:
                row = rows.triples + a * histories + b
                count = _list(chain, updates, count, row, path[t], sign)
    return count


@implements(interface.prefetch_example, Chain)
def _prefetch_example(chain: Chain, sentence: int) -> int:
    nodes, edges, offsets, _ = chain.features
    start, length = offsets[sentence], offsets[sentence + 1] - offsets[sentence]
    chain.upcoming[0] = start
    for index in range(0, min(length, 64) + _IDS_PER_CACHE_LINE, _IDS_PER_CACHE_LINE):
        prefetch(chain.gold, start + index)
    for index in range(0, min(length, 64) * nodes.shape[1], _IDS_PER_CACHE_LINE):
        prefetch(nodes, (start, index))
    return 2 * length * (nodes.shape[1] + edges.shape[1] + 2)


def without_legality(chain: Chain) -> Chain:
    """Allow every label anywhere. As in training, probabilities are over all of them."""
    anywhere = np.stack([chain.stands[0]] * 2)
    return chain._replace(follows=np.zeros_like(chain.follows), stands=anywhere)


@kernel
def _label_all_locally(chain: Chain, weights: Weights, search: Search, labels: np.ndarray) -> None:
    for sentence, start in enumerate(chain.features.offsets[:-1]):
        length = fill_lattice(chain, weights, sentence)
        most_probable_path(chain.lattice, length, search, labels[start:])


def label_locally(chain: Chain, weights: Weights, labels: np.ndarray) -> None:
    """Write each sentence's most probable legal labelling, under a softmax at each token."""
    legal = np.where(chain.stands > -np.inf, np.float32(0), chain.stands)  # a bias is in the scores
    search = new_search(chain.lattice, chain.follows, legal)
    _label_all_locally(without_legality(chain), weights, search, labels)
