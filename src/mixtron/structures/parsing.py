"""Sentences to parse, as a `Problem` over trees."""

from dataclasses import dataclass, field, replace

import numpy as np

from mixtron.config.limits import MAX_PROJECTIVE_WORDS, MAX_SECOND_ORDER_WORDS
from mixtron.corpus.table import tokens_of
from mixtron.features.arcs import ArcFeatures
from mixtron.inference.arborescence import new_graph
from mixtron.inference.eisner import new_chart
from mixtron.jit.primitives import LANES
from mixtron.jit.threads import ONE_THREAD, Threads
from mixtron.structures.arc_scores import new_scorer
from mixtron.structures.interface import decoding_reads
from mixtron.structures.tree import Tree, parse_all
from mixtron.structures.weights import Shape, Weights


def hashed_shape(bits: int) -> Shape:
    """Lay out 2^bits weights. Every row is its own slot, so that a tree need not look it up."""
    rows = 1 + 2**bits // LANES
    return Shape(rows, LANES, rows)


@dataclass(frozen=True, eq=False)
class Parsing:
    """Sentences' arc features, with their gold heads if they are for training."""

    features: ArcFeatures
    bits: int
    order: int
    projective: bool
    gold: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int32))  # [node]

    @property
    def shape(self) -> Shape:
        """The shape of the weights, which are hashed."""
        return hashed_shape(self.bits)

    def __len__(self) -> int:
        return len(self.features.offsets) - 1

    @property
    def _roots(self) -> np.ndarray:
        return self.features.offsets[:-1]

    def with_heads(self, heads: np.ndarray) -> "Parsing":
        """Attach the gold head of every word."""
        return replace(self, gold=np.insert(heads, self._roots - np.arange(len(self)), 0))

    def select(self, examples: np.ndarray) -> "Parsing":
        """Make the problem of only these sentences."""
        nodes, offsets = tokens_of(self.features.offsets, examples)
        features = ArcFeatures._make([*(keys[nodes] for keys in self.features[:-1]), offsets])
        return replace(self, features=features, gold=self.gold[nodes])

    def structure(self) -> Tree:
        """Make the structure to decode with, which has working memory of its own."""
        words = int(np.diff(self.features.offsets).max(initial=2)) - 1
        cube = (min(words, MAX_SECOND_ORDER_WORDS) + 1) * (self.order == 2)
        return Tree(
            features=self.features,
            gold=self.gold,
            projective=self.projective,
            mask=2**self.bits - 1,
            arcs=np.zeros((words + 1, words + LANES), np.float32),
            siblings=np.zeros((cube, cube, cube + LANES), np.float32),
            scorer=new_scorer(self.features, words),
            chart=new_chart(min(words, MAX_PROJECTIVE_WORDS)),
            graph=new_graph(words),
            guess=np.zeros(words + 1, np.int32),
        )

    def predict(self, weights: Weights, threads: Threads = ONE_THREAD) -> np.ndarray:
        """Find the best head of every word."""
        heads = np.zeros(self.features.offsets[-1], np.int32)

        def parse_some(offsets: np.ndarray) -> None:
            some = replace(self, features=self.features._replace(offsets=offsets))
            parse_all(some.structure(), weights, heads)

        threads.on_sentences(parse_some, self.features.offsets)
        return np.delete(heads, self._roots)


@decoding_reads.register
def _reads(problem: Parsing) -> np.ndarray:
    features, nodes = problem.features, np.diff(problem.features.offsets)
    # A third of a sentence lies between the ends of its average arc, or siblings' heads.
    per_arc = features.arcs.shape[2] + features.between.shape[2] * nodes // 3
    if problem.order == 2:
        per_arc += 2 * features.siblings.shape[2] + features.families.shape[2] * nodes // 3
    return nodes**2 * per_arc
