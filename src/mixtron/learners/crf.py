"""The linear-chain CRF (Lafferty, McCallum and Pereira 2001): one softmax over whole labellings.

The gradient is taken a block of sentences at a time, in two phases. First the sentences are shared
out, to find each token's residual p(label) - [label is gold]. Then the templates are, to add the
residuals to their rows. No two threads add to one number, so threads change no bit.

If a sentence's labels are partial, its likelihood is that of all the labellings that agree with
them (Tsuboi et al. 2008). Then p(label | what is known) takes the place of [label is gold].
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mixtron.inference.forward_backward import forward_backward
from mixtron.inference.lattice import Lattice
from mixtron.jit.kernels import inline_kernel, kernel
from mixtron.jit.primitives import LANES, load, prefetch, store, zeros
from mixtron.jit.threads import Threads
from mixtron.learners.catalogue import LearnerSettings
from mixtron.learners.likelihood import Likelihood, PenalisedLikelihood
from mixtron.learners.token_rows import (
    TokenRows,
    add_to_token_rows,
    load_part,
    store_part,
    sum_as_chain,
)
from mixtron.learners.trainer import Trainer
from mixtron.structures.candidates import forbid_others, is_open
from mixtron.structures.tagging import Tagging
from mixtron.structures.weights import LOOK_AHEAD, Weights

_BLOCK_BYTES = 8 << 20  # of residuals
_CHUNKS = 16  # in a block


class Residuals(NamedTuple):
    """The differences p(label) - [label is gold] in one block of sentences."""

    nodes: np.ndarray  # [token in the block, label]
    pairs: np.ndarray  # [token in the block, previous label, label]; empty without edge predicates


class _Sentences(NamedTuple):
    """The training set, for kernels."""

    nodes: TokenRows
    edges: np.ndarray  # [token, k], predicates
    edge_scales: np.ndarray  # [token, k], or no columns
    edge_slots: np.ndarray  # [predicate, previous label]
    transitions: int  # the slot of those from label 0
    offsets: np.ndarray
    gold: np.ndarray
    candidates: np.ndarray
    follows: np.ndarray  # as in a `Chain`
    stands: np.ndarray


@inline_kernel
def _fill(data: _Sentences, values: np.ndarray, start: int, length: int, lattice: Lattice) -> None:
    """Score the `length` tokens from `start`."""
    emit, pair, width = lattice.emit, lattice.pair, values.shape[1]
    sum_as_chain(data.nodes, start, values, emit[:length])
    for t in range(length):
        for j in range(0, width, LANES):
            stands = load(data.stands, (int(t == length - 1), j))
            store(emit, (t, j), load_part(emit[t], j, width) + stands)
    for t in range(min(length, len(pair))):
        for a in range(pair.shape[1]):
            for j in range(0, width, LANES):
                score = load_part(values[data.transitions + a], j, width)
                score += load(data.follows, (a, j))
                for k, predicate in enumerate(data.edges[start + t]):
                    scale = data.edge_scales[start + t, k] if data.edge_scales.size else 1
                    score += load_part(values[data.edge_slots[predicate, a]], j, width) * scale
                store(pair, (t, a, j), score)


@inline_kernel
def _negate(pairs: np.ndarray, length: int) -> None:
    for j in range(0, min(length, len(pairs)) * pairs[0].size, LANES):
        store(pairs, (0, 0, j), load(pairs, (0, 0, j)) * -1.0)


@kernel
def _residuals(
    data: _Sentences,
    values: np.ndarray,
    first: int,
    last: int,
    origin: int,
    residuals: Residuals,
    transitions: np.ndarray,
    lattice: Lattice,
    scratch: np.ndarray,
) -> float:
    """Find the residuals of sentences first..last-1, and return their loss.

    Their block starts at token `origin`. `scratch` has two rows, and for partial labels a further
    one for each token of a sentence.
    """
    labels, loss = len(data.follows) - 1, 0.0
    for sentence in range(first, last):
        start, length = data.offsets[sentence], data.offsets[sentence + 1] - data.offsets[sentence]
        gold, nodes = data.gold[start : start + length], residuals.nodes[start - origin :]
        for t in range(length):
            prefetch(nodes, (t, 0))
        pairs = residuals.pairs[start - origin :] if len(residuals.pairs) else transitions
        for j in range(0, length * pairs[0].size if len(residuals.pairs) else 0, LANES):
            store(pairs, (0, 0, j), 0)
        is_partial, given_known = is_open(gold), scratch[2:]
        if is_partial:
            _fill(data, values, start, length, lattice)
            forbid_others(data.candidates, gold, lattice.emit)
            _negate(pairs, length)  # so that these marginals are taken off
            loss -= forward_backward(lattice, length, given_known, pairs, scratch)
            _negate(pairs, length)
        _fill(data, values, start, length, lattice)
        for t in range(0 if is_partial else length):
            previous = gold[t - 1] if t else labels
            loss -= lattice.emit[t, gold[t]]
            loss -= lattice.pair[t * (len(lattice.pair) > 1), previous, gold[t]]
        loss += forward_backward(lattice, length, nodes, pairs, scratch)
        for t in range(length):
            if is_partial:
                for j in range(0, nodes.shape[1], LANES):
                    store(nodes, (t, j), load(nodes, (t, j)) - load(given_known, (t, j)))
            else:
                nodes[t, gold[t]] -= 1
                pairs[t * (len(pairs) > 1), gold[t - 1] if t else labels, gold[t]] -= 1
            for j in range(0, transitions.size if len(residuals.pairs) else 0, LANES):
                store(transitions, (0, 0, j), load(transitions, (0, 0, j)) + load(pairs, (t, 0, j)))
    return loss


@kernel
def _add_edges(
    data: _Sentences, templates: np.ndarray, first: int, residuals: np.ndarray, gradient: np.ndarray
) -> None:
    """Add residuals[t, a] to the rows of token first + t's edge predicates after the label a."""
    edges, slots, width = data.edges[first:], data.edge_slots, gradient.shape[1]
    for k in templates:
        for t in range(len(residuals)):
            prefetch(slots, (edges[min(t + LOOK_AHEAD, len(edges) - 1), k], 0))
            scale = data.edge_scales[first + t, k] if data.edge_scales.size else 1
            for a, slot in enumerate(slots[edges[t, k]]):
                for j in range(0, width if slot else 0, LANES):
                    row, added = gradient[slot], load(residuals, (t, a, j)) * scale
                    store_part(row, j, width, load_part(row, j, width) + added)


def _groups(ids: np.ndarray, threads: int) -> list[np.ndarray]:
    """Deal templates out to threads, unless some share predicates, as hashed ones do."""
    templates, owners = np.arange(ids.shape[1]), np.zeros(ids.max(initial=0) + 1, np.uint16)
    for column in ids.T if threads > 1 else ():
        owners[column] += 1
    count = 1 if np.any(owners[1:] > 1) else threads
    return [templates[first::count] for first in range(min(count, len(templates)))]


class GlobalLikelihood(Likelihood):
    """The CRF's likelihood. As in CRFsuite, a sentence's first label has no transition weight."""

    def __init__(
        self, problem: Tagging, cutoff: int, start: Weights | None, threads: Threads
    ) -> None:
        rows, features, width = problem.rows, problem.features, problem.shape.width
        super().__init__(problem, cutoff, start, unused_row=rows.pairs + rows.labels)
        chains, self._threads = [problem.structure() for _ in range(threads.count)], threads
        scratch = 2 + len(chains[0].guess) * bool(len(problem.candidates))
        self._workers = [(chain.lattice, zeros(scratch, width)) for chain in chains]
        histories, offsets, templates = rows.labels + 1, features.offsets, features.nodes.shape[1]
        places, scales = self.places[:, :templates].copy(), features.scales[:, :templates].copy()
        del self.places
        self._data = _Sentences(
            TokenRows(places, scales),
            features.edges,
            features.scales[:, templates:].copy(),
            self.slot_of[rows.edges :].reshape(-1, histories),
            rows.pairs,
            offsets,
            problem.gold,
            problem.candidates,
            chains[0].follows,
            chains[0].stands,
        )
        per_token = 4 * width * (1 + histories * bool(features.edges.size))
        marks = np.arange(0, offsets[-1], max(1, _BLOCK_BYTES // per_token // _CHUNKS))
        cuts = np.unique([*np.searchsorted(offsets, marks), len(problem)]).tolist()
        self._blocks = [cuts[i : i + _CHUNKS + 1] for i in range(0, len(cuts) - 1, _CHUNKS)]
        tokens = 1 + max(int(offsets[block[-1]] - offsets[block[0]]) for block in self._blocks)
        self._residuals = Residuals(
            zeros(tokens, width), zeros(tokens * bool(features.edges.size), histories, width)
        )
        self._transitions = zeros(_CHUNKS, 1, histories, width)
        self._groups: list[np.ndarray | TokenRows] = [*_groups(features.edges, threads.count)]
        for group in _groups(features.nodes, threads.count):
            whole = len(group) == templates
            own_scales = scales.take(group, 1) if scales.size else scales
            own = self._data.nodes if whole else TokenRows(places.take(group, 1), own_scales)
            self._groups.append(own)

    def accumulate(self, values: np.ndarray, gradient: np.ndarray) -> float:
        """Add every block's gradient to `gradient`, and return the loss."""
        losses = [self._block(cuts, values, gradient) for cuts in self._blocks]
        transitions = self._transitions.sum(axis=(0, 1))[:, : gradient.shape[1]]
        gradient[self._data.transitions :][: len(transitions)] = transitions
        self._transitions.fill(0)
        return sum(losses)

    def _block(self, cuts: list[int], values: np.ndarray, gradient: np.ndarray) -> float:
        data, residuals = self._data, self._residuals
        first, tokens = data.offsets[cuts[0]], data.offsets[cuts[-1]] - data.offsets[cuts[0]]
        chunks, losses = list(pairwise(cuts)), [0.0] * len(cuts)

        def find(thread: int, index: int) -> None:
            where = *chunks[index], first, residuals, self._transitions[index]
            losses[index] = _residuals(data, values, *where, *self._workers[thread])

        def add(thread: int, group: np.ndarray | TokenRows) -> None:
            if isinstance(group, TokenRows):
                add_to_token_rows(group, first, residuals.nodes[:tokens], gradient)
            else:
                _add_edges(data, group, first, residuals.pairs[:tokens], gradient)

        self._threads.spread(find, range(len(chunks)))
        self._threads.spread(add, self._groups)
        return sum(losses)


def trainer(
    problem: Tagging, settings: LearnerSettings, start: Weights | None, threads: Threads
) -> Trainer:
    """Make the trainer of a CRF."""
    likelihood = GlobalLikelihood(problem, settings.cutoff, start, threads)
    return PenalisedLikelihood(likelihood, settings.variance, settings.l1)
