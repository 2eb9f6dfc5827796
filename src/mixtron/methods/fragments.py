"""Kernels that count the fragments two outputs share (Collins and Duffy 2002).

An output is a forest of *nodes*, one for each word. A fragment starts at a node and holds its
*rule*. It may or may not hold the node's word, and may or may not go on into each of its children.
With C(a, b) for the fragments that start at both nodes, each weighted by decay^(its nodes):

    C(a, b) = 0 if their rules differ, and otherwise
    C(a, b) = decay x (2 if their words are alike, else 1) x product over children of (1 + C)

The kernel is the sum of C over all pairs of nodes. In a tagging, a rule is a label and the one
child is the next token. In a dependency tree, a rule is a word's tag with its dependents' tags and
sides, in order.
"""

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from mixtron.corpus.table import offsets_of
from mixtron.jit.kernels import inline_kernel, kernel

Node = tuple[Hashable, int, Sequence[int]]  # rule, word, and children: earlier nodes of its output


class Forests(NamedTuple):
    """Outputs as nodes, for kernels. Within an output, children come before their parent."""

    offsets: np.ndarray  # [output + 1], among the nodes
    rules: np.ndarray
    words: np.ndarray
    starts: np.ndarray  # [node + 1], among the children
    children: np.ndarray  # counted within the output

    @classmethod
    def of(cls, outputs: Iterable[Sequence[Node]]) -> "Forests":
        """Pack some outputs. Equal rules get equal numbers."""
        numbers: dict[Hashable, int] = {}
        children: list[int] = []
        sizes, rules, words, counts = [], [], [], []
        for nodes in outputs:
            sizes.append(len(nodes))
            for rule, word, own in nodes:
                rules.append(numbers.setdefault(rule, len(numbers)))
                words.append(word)
                counts.append(len(own))
                children += own
        codes = (np.array(own, np.int32) for own in (rules, words))
        return cls(
            offsets_of(sizes),
            next(codes),
            next(codes),
            offsets_of(counts),
            np.array(children, np.int32),
        )


def tagging_nodes(words: Sequence[int], labels: Sequence[Hashable]) -> list[Node]:
    """Turn a tagging into nodes, from its last token to its first."""
    pairs = zip(reversed(labels), reversed(words), strict=True)
    return [(label, word, [at - 1] * (at > 0)) for at, (label, word) in enumerate(pairs)]


def tree_nodes(words: Sequence[int], tags: Sequence[Hashable], heads: Sequence[int]) -> list[Node]:
    """Turn a dependency tree into nodes. Heads count from 1, and 0 is the root."""
    dependents: list[list[int]] = [[] for _ in range(len(heads) + 1)]
    for word, head in enumerate(heads, 1):
        dependents[head].append(word)
    downwards = [*dependents[0]]
    for word in downwards:
        downwards += dependents[word]
    place = {word: at for at, word in enumerate(reversed(downwards))}
    return [
        (
            (tags[word - 1], *((tags[own - 1], own > word) for own in dependents[word])),
            words[word - 1],
            [place[own] for own in dependents[word]],
        )
        for word in place
    ]


@inline_kernel
def _shared(forests: Forests, first: int, second: int, decay: float, table: np.ndarray) -> float:
    ours, theirs = forests.offsets[first], forests.offsets[second]
    rules, total = forests.rules[theirs : forests.offsets[second + 1]], 0.0
    for a in range(forests.offsets[first + 1] - ours):
        rule, word = forests.rules[ours + a], forests.words[ours + a]
        own = forests.children[forests.starts[ours + a] : forests.starts[ours + a + 1]]
        for b in range(len(rules)):
            common = 0.0
            if rules[b] == rule:
                common = decay * (1 + (forests.words[theirs + b] == word))
                start = forests.starts[theirs + b]
                for k in range(min(len(own), forests.starts[theirs + b + 1] - start)):
                    common *= 1 + table[own[k], forests.children[start + k]]
                total += common
            table[a, b] = common
    return total


@kernel
def _fill(
    forests: Forests,
    firsts: np.ndarray,
    seconds: np.ndarray,
    decay: float,
    table: np.ndarray,
    kernels: np.ndarray,
) -> None:
    for j, second in enumerate(seconds):
        for i, first in enumerate(firsts):
            kernels[i, j] = _shared(forests, first, second, decay, table)


def gram(forests: Forests, firsts: np.ndarray, seconds: np.ndarray, decay: float) -> np.ndarray:
    """Compute the kernel between each of some outputs and each of some others."""
    sizes = (
        (forests.offsets[own + 1] - forests.offsets[own]).max(initial=0)
        for own in (firsts, seconds)
    )
    kernels = np.empty((len(firsts), len(seconds)))
    _fill(forests, firsts, seconds, decay, np.empty(tuple(sizes)), kernels)
    return kernels
