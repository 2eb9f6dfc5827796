"""Sentences to label, as a `Problem` over chains."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from mixtron.config.limits import MANY_LABELS, require_memory
from mixtron.corpus.schemes import Legality
from mixtron.corpus.table import tokens_of
from mixtron.errors import InputError
from mixtron.features.extractor import Features
from mixtron.inference.forward_backward import pair_marginals
from mixtron.inference.kbest import k_best
from mixtron.inference.lattice import Lattice
from mixtron.inference.memm import LocalNormaliser
from mixtron.inference.trigram import beam_bytes, new_beam
from mixtron.inference.viterbi import new_trellis
from mixtron.jit.primitives import LANES, zeros
from mixtron.jit.threads import ONE_THREAD, Threads
from mixtron.structures.candidates import NO_CANDIDATES, Touching, possible_labels
from mixtron.structures.chain import (
    Chain,
    Partial,
    best_path,
    fill_lattice,
    label_all,
    label_locally,
    without_legality,
)
from mixtron.structures.chain_rows import (
    EVERYTHING,
    Allowed,
    ChainRows,
    active_rows,
    count_pairs,
    shape_of,
)
from mixtron.structures.dropout import ContextDropout
from mixtron.structures.interface import begin_epoch, decoding_reads, rows_in_use
from mixtron.structures.weights import Shape, Weights, all_changed

_SHORT_TOKENS = 200


@dataclass(frozen=True, eq=False)
class Tagging:
    """Sentences' features and the layout of their weights, with gold labels for training."""

    features: Features
    rows: ChainRows
    legality: Legality | None = None
    locally_normalised: bool = False
    gold: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int32))
    allowed: Allowed = EVERYTHING
    label_bias: tuple[int, float] = (0, 0.0)  # a label, and what is added to its score
    dropout: ContextDropout | None = None
    candidates: np.ndarray = field(default_factory=lambda: NO_CANDIDATES)  # of gold's codes below 0
    keeps_gold: bool = False  # whether predictions must agree with it
    touching: Touching | None = None  # and with this

    @property
    def shape(self) -> Shape:
        """The shape of the weights, as `chain_rows` lays them out."""
        is_scaled = self.features.scales.size > 0
        return shape_of(self.rows)._replace(narrow=0 if is_scaled else self.rows.edges)

    @property
    def separate(self) -> bool:
        """Whether no score joins two labels, so that each token can be labelled on its own."""
        return not (self.rows.order or self.features.edges.shape[1] or self.legality)

    def __len__(self) -> int:
        return len(self.features.offsets) - 1

    def select(self, examples: np.ndarray) -> "Tagging":
        """Make the problem of only these sentences."""
        tokens, _ = tokens_of(self.features.offsets, examples)
        features, dropout = self.features.select(examples), self.dropout
        dropout = dropout and dropout.select(tokens)
        return replace(self, features=features, gold=self.gold[tokens], dropout=dropout)

    def with_cutoff(self, cutoff: int) -> "Tagging":
        """Let updates reach only the features that gold has at least `cutoff` times."""
        cells, counts = self.count_features(active_rows(self.rows, self.features, self.gold))
        return replace(self, allowed=Allowed.of(cells[counts >= cutoff], self.shape))

    @property
    def settled_tokens(self) -> np.ndarray | slice:
        """The tokens whose label is known, as are those before it that its features look at."""
        if not len(self.candidates):
            return slice(None)
        lengths, is_settled = np.diff(self.features.offsets), self.gold >= 0
        position = np.arange(len(self.gold)) - np.repeat(self.features.offsets[:-1], lengths)
        for back in range(1, 1 + max(self.rows.order, self.features.edges.size > 0)):
            is_settled &= (np.roll(self.gold, back) >= 0) | (position < back)
        if not is_settled.any():
            raise InputError("this learner needs tokens whose neighbours have labels; try the crf")
        return np.flatnonzero(is_settled)

    def count_features(
        self, active: np.ndarray, tokens: np.ndarray | slice = slice(None)
    ) -> tuple[np.ndarray, np.ndarray]:
        """Count gold's features, as `count_pairs` does, from the `active_rows` of some tokens.

        A token counts for each of its candidates, unless nothing is known of it. Any transition
        may then be hidden in gold, so all of them count without limit.
        """
        gold, rows = self.gold[tokens], self.rows
        if gold.min(initial=0) >= 0:
            return count_pairs(active, gold, rows.labels)
        possible = possible_labels(self.candidates, gold)
        telling, labels = np.nonzero(possible & ~possible.all(axis=1, keepdims=True))
        cells, counts = count_pairs(active[telling], labels, rows.labels)
        end = rows.nodes * rows.labels
        transitions = np.arange(rows.pairs * rows.labels, end if rows.order else 0)
        unlimited = np.full(len(transitions), np.inf)
        return np.append(transitions, cells[cells >= end]), np.append(
            unlimited, counts[cells >= end]
        )

    def structure(self) -> Chain:
        """Make the structure to decode with, which has working memory of its own."""
        labels, width, second_order = self.rows.labels, self.shape.width, self.rows.order == 2
        longest = int(np.diff(self.features.offsets).max(initial=2))
        pair_tables = longest if self.features.edges.shape[1] else 1
        require_memory(
            self._decoding_bytes(longest, self.rows.order),
            f"decoding a sentence of {longest:,} tokens with {labels:,} labels",
            lambda room: (
                _split(longest, room, lambda n: self._decoding_bytes(n, self.rows.order))
                + ", or train with --order 1" * (self._decoding_bytes(longest, 1) <= room)
            ),
        )
        stands = zeros(2, width)
        stands[:, labels:] = -np.inf
        stands[:, self.label_bias[0]] += self.label_bias[1]
        follows = zeros(labels + 1, width)
        if self.legality:
            follows[:, :labels][~self.legality.follows] = -np.inf
            stands[1, :labels][~self.legality.closes] = -np.inf
        histories = (labels + 1) * second_order
        lattice = Lattice(
            zeros(longest, width),
            zeros(pair_tables, labels + 1, width),
            zeros(histories, histories, width),
        )
        is_partial = len(self.candidates) and not self.keeps_gold
        return Chain(
            self.features,
            self.gold.copy() if is_partial else self.gold,
            Partial(self.gold, self.candidates, zeros(longest, width)) if is_partial else None,
            self.rows,
            self.allowed,
            self.separate,
            follows,
            stands,
            np.zeros(1, np.int64),
            np.empty(longest * self.features.nodes.shape[1], np.uint64),
            zeros(4, width),
            lattice,
            new_trellis(labels, longest),
            new_beam(labels, longest) if second_order else None,
            np.zeros(longest, np.int32),
        )

    def _decoding_bytes(self, tokens: int, order: int) -> int:
        labels, width = self.rows.labels, self.shape.width
        tables = (
            tokens if self.features.edges.shape[1] else 1
        ) + 12 * tokens * self.locally_normalised
        beam = beam_bytes(labels, tokens) if order == 2 else 0
        return 8 * tokens * width + 4 * (labels + 1) * width * tables + beam

    def predict(self, weights: Weights, threads: Threads = ONE_THREAD) -> np.ndarray:
        """Find the best label of every token."""
        if self.keeps_gold:
            return np.concatenate([path.copy() for _, path in self.decoded(weights)])
        labels = np.empty(self.features.offsets[-1], np.int32)
        label = label_locally if self.locally_normalised and not self.separate else label_all

        def label_some(offsets: np.ndarray) -> None:
            some = replace(self, features=self.features._replace(offsets=offsets))
            label(some.structure(), all_changed(weights), labels)

        threads.on_sentences(label_some, self.features.offsets)
        return labels

    def predict_k_best(self, weights: Weights, k: int) -> Iterator[list[tuple[list[int], float]]]:
        """Yield each sentence's k best labellings, with their scores."""
        for lattice, path in self.decoded(weights):
            yield list(k_best(lattice, path.tolist(), k)) if len(path) else [([], 0.0)]

    def pair_marginals(self, weights: Weights) -> Iterator[np.ndarray]:
        """Yield each sentence's p(y[t-1] = a, y[t] = b) as [t, a, b], at first order."""
        chain, labels, width = self.structure(), self.rows.labels, self.shape.width
        longest, each = len(chain.lattice.emit), 12 * (labels + 1) * width
        require_memory(
            each * longest,
            f"finding the confidences in a sentence of {longest:,} tokens",
            lambda room: _split(longest, room, lambda n: each * n),
        )
        for sentence in range(len(self)):
            length = fill_lattice(chain, weights, sentence)
            yield pair_marginals(self._keeping_gold(chain.lattice, sentence), length)

    def _keeping_gold(self, lattice: Lattice, sentence: int) -> Lattice:
        if not self.keeps_gold:
            return lattice
        tokens, labels = slice(*self.features.offsets[sentence : sentence + 2]), self.rows.labels
        possible = possible_labels(self.candidates, self.gold[tokens])
        lattice.emit[: len(possible), :labels][~possible] = -np.inf
        if not self.touching or not (wanted := self.touching.wanted[tokens]).any():
            return lattice
        pair = zeros(len(possible) + 1, *lattice.pair.shape[1:])
        pair[:-1] = lattice.pair[: len(possible)]
        pair[:-1, :, :labels][wanted[:, None, None] * self.touching.pairs < 0] = -np.inf
        return lattice._replace(pair=pair)

    def decoded(self, weights: Weights) -> Iterator[tuple[Lattice, np.ndarray]]:
        """Yield each sentence's lattice and best labelling, valid until the next is asked for."""
        chain, weights = self.structure(), all_changed(weights)
        # Probabilities are over all labels, as in training; legality comes in after normalising.
        scoring = without_legality(chain) if self.locally_normalised else chain
        normalise = None
        for sentence in range(len(self)):
            length, lattice = fill_lattice(scoring, weights, sentence), chain.lattice
            if self.locally_normalised and length:
                normalise = normalise or LocalNormaliser(lattice.triple)
                lattice = normalise(lattice, length)
                if self.legality:
                    lattice.pair[:] += chain.follows
                    lattice.emit[length - 1] += np.where(chain.stands[1] > -np.inf, 0, -np.inf)
            lattice = self._keeping_gold(lattice, sentence)
            best_path(chain, lattice, length)
            yield lattice, chain.guess[:length]


@begin_epoch.register
def _drop_context(problem: Tagging, epoch: int) -> None:
    if problem.dropout:
        problem.dropout.draw(problem.features, epoch)


@decoding_reads.register
def _reads(problem: Tagging) -> np.ndarray:
    nodes, edges, offsets, _ = problem.features
    transitions = (0, 8, 24)[problem.rows.order]  # about so many rows survive pruning
    rows = nodes.shape[1] + edges.shape[1] * problem.rows.labels + transitions
    return np.diff(offsets) * rows * -(-problem.rows.labels // LANES)


@rows_in_use.register
def _rows(problem: Tagging) -> np.ndarray:
    rows, features = problem.rows, problem.features
    in_use = np.zeros(rows.end, np.bool_)
    fixed, nodes, edges = np.split(in_use, [rows.nodes, rows.edges])
    fixed[:] = True
    for kind, by_predicate in (("nodes", nodes), ("edges", edges.reshape(-1, rows.labels + 1))):
        for column in getattr(features, kind).T:  # one at a time, since numpy widens the ids
            by_predicate[column] = True
        if problem.dropout:
            by_predicate[problem.dropout.forms[kind]] = True
    return in_use


def _split(tokens: int, room: int, needed: Callable[[int], int]) -> str:
    """Say how short a sentence has to be, for its decoding to fit into so many bytes."""
    most = bisect_right(range(1, tokens), room, key=needed)
    return f"split it into sentences of at most {most:,} tokens" if most else "use fewer labels"


class Decoder:
    """A decoder for one model's weights, which threads may share.

    It keeps its working memory for short inputs, since making that costs more than they do.
    """

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._spare: list[tuple[Chain, Weights]] = []  # a thread takes one out while it works

    def predict(self, tagging: Tagging) -> np.ndarray:
        """Find the best label of every token."""
        features = tagging.features
        is_short = len(features.nodes) <= _SHORT_TOKENS and tagging.rows.labels <= MANY_LABELS
        if not is_short or tagging.locally_normalised or tagging.keeps_gold:
            return tagging.predict(self._weights)
        try:
            chain, weights = self._spare.pop()
        except IndexError:
            longest = features._replace(offsets=np.array([0, _SHORT_TOKENS]))
            chain = replace(tagging, features=longest).structure()
            weights = all_changed(self._weights)
        if len(chain.places) < features.nodes.size:  # a user's own attributes vary in number
            chain = chain._replace(places=np.empty(features.nodes.size, np.uint64))
        labels = np.empty(len(features.nodes), np.int32)
        label_all(chain._replace(features=features), weights, labels)
        self._spare.append((chain, weights))
        return labels
