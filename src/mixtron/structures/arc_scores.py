"""Scoring all of a sentence's arcs and adjacent siblings, for 16 dependents at a time.

A feature's hash picks one row of 16 weights, which is a cache line, and a column in it. The columns
after that one, going round, hold the feature joined with each direction and binned distance.
"""

from typing import Any, NamedTuple

import numpy as np

from mixtron.features.arcs import DEPENDENT, HEAD, THIRD, ArcFeatures
from mixtron.jit.kernels import inline_kernel, kernel
from mixtron.jit.primitives import (
    LANES,
    Block,
    Indices,
    counting_from,
    filled,
    gather,
    load,
    load_indices,
    prefetch_far,
    store,
)

FIRST_CHILD = np.uint32(0x9E3779B9)  # turns a head's key as a sibling into "no sibling"
_PLAIN = np.uint32(0)
_NODES_AHEAD = 2
_BINS = 7  # distances 1, 2, 3, 4, 5, 6-10 and more
_LEFT, _RIGHT = range(2)


class Scorer(NamedTuple):
    """Working memory for scoring one sentence, whose root is node 0."""

    # [longest + word - head]: the columns from a feature to its version with direction and distance
    shifts: np.ndarray
    one_sided: np.ndarray  # [head or dependent, node, shift]: the scores of one-sided templates
    of_pairs: np.ndarray  # [is the sibling the head, sibling, word]: of templates with no head
    keys: np.ndarray  # [template, word]: the dependents' parts of the templates at hand
    alike: np.ndarray  # [side, between template, word]: how far off the same key is, on that side
    passed: np.ndarray  # [side, between template, :]: going from a head, the words with a new key
    passed_counts: np.ndarray
    # For the templates on a head, a sibling and a word, as [head or dependent, side, template, :]:
    outermost: np.ndarray  # for each node, the one with the same key that is furthest to that side
    distinct: np.ndarray  # those nodes, from that side inwards, and then one past the other end
    of_heads: np.ndarray  # [template, such a head]: its scores with a sibling and a block of words


def new_scorer(features: ArcFeatures, longest: int) -> Scorer:
    """Allocate working memory for sentences of up to so many words."""
    apart, between = np.arange(-longest - LANES, longest + LANES + 1), features.between.shape[2]
    families = features.families.shape[2]
    templates = max(keys.shape[2] for keys in features[:-1])
    return Scorer(
        shifts=(np.minimum(abs(apart), 6) + (abs(apart) > 10) + _BINS * (apart < 0)).astype("i4"),
        one_sided=np.zeros((2, longest + 1, LANES), np.float32),
        of_pairs=np.zeros((2, longest + 1, longest + LANES), np.float32),
        keys=np.zeros((templates, longest + LANES), np.uint32),
        alike=np.zeros((2, between, longest + 1), np.int32),
        passed=np.zeros((2, between, longest + 1), np.int32),
        passed_counts=np.zeros((2, between), np.int64),
        outermost=np.zeros((2, 2, families, longest + 2), np.uint16),
        distinct=np.zeros((2, 2, families, longest + 2), np.int16),
        of_heads=np.zeros((families, longest + 1, LANES), np.float32),
    )


@inline_kernel
def shift_index(scorer: Scorer, head: int, word: int) -> int:
    """Find an arc's place in `scorer.shifts`."""
    return len(scorer.shifts) // 2 + word - head


@inline_kernel
def cell(key: Any, shift: Any, mask: int) -> Any:
    """Find a feature, or 16 of them, in a flattened table of mask + 1 weights."""
    return (key & (mask & -LANES)) | ((key + shift) & (LANES - 1))


@inline_kernel
def _weigh(table: np.ndarray, keys: Indices, shifts: Indices, wanted: Indices) -> Block:
    """Add each wanted feature's weight to that of its version with direction and distance."""
    mask = table.size - 1
    plain = gather(table, keys & mask, wanted)
    return plain + gather(table, cell(keys, shifts, mask), wanted)


@inline_kernel
def _transpose(keys: np.ndarray, n: int, into: np.ndarray) -> None:
    """Copy the dependents' parts of keys[node, part, template] to into[template, word]."""
    for word in range(1, n + 1):
        for k, key in enumerate(keys[word, DEPENDENT]):
            into[k, word] = key


@inline_kernel
def _score_alone(table: np.ndarray, keys: np.ndarray, scores: np.ndarray) -> None:
    """Score one node's one-sided templates, under every shift."""
    score, shifts, mask = filled(0), counting_from(0), table.size - 1
    for key in keys:
        score += table.flat[key & mask] + gather(table, cell(key, shifts, mask), shifts < LANES)
    store(scores, 0, score)


@inline_kernel
def _find_alike(scorer: Scorer, between: np.ndarray, n: int) -> None:
    for m in range(between.shape[2]):
        for word in range(1, n + 1):
            scorer.alike[_LEFT, m, word] = scorer.alike[_RIGHT, m, word] = n + 1
            for other in range(word - 1, 0, -1):
                if between[other, THIRD, m] == between[word, THIRD, m]:
                    scorer.alike[_LEFT, m, word] = scorer.alike[_RIGHT, m, other] = word - other
                    break


@inline_kernel
def is_new(scorer: Scorer, template: int, start: int, word: int) -> bool:
    """Say whether a word is the first with its key on the way from `start`, which is left out."""
    return scorer.alike[_LEFT if start < word else _RIGHT, template, word] >= abs(word - start)


@inline_kernel
def _pass_from(scorer: Scorer, head: int, n: int) -> None:
    """List the words that bring a new key between, going outwards from a head."""
    for m in range(scorer.passed.shape[1]):
        left = right = np.uint64(0)
        for word in range(head - 1, 0, -1):
            scorer.passed[_LEFT, m, left] = word
            left += np.uint64(is_new(scorer, m, head, word))
        for word in range(head + 1, n + 1):
            scorer.passed[_RIGHT, m, right] = word
            right += np.uint64(is_new(scorer, m, head, word))
        scorer.passed_counts[_LEFT, m], scorer.passed_counts[_RIGHT, m] = left, right


@kernel
def _score_pairs(
    scorer: Scorer,
    keys: np.ndarray,
    part: np.int64,
    salt: np.uint32,
    table: np.ndarray,
    scores: np.ndarray,
) -> None:
    """Fill scores[node, word] from templates on two nodes. The first one's keys are this `part`.

    This waits for memory. A template's features repeat within a sentence, so it is done at one go.
    """
    n, templates, mask = len(keys) - 1, keys.shape[2], table.size - 1
    _transpose(keys, n, scorer.keys)
    for node in range(n + 1):
        for first in range(1, n + 1, LANES):
            store(scores, (node, first), 0)
    for k in range(templates):
        for node in range(n + 1):
            later, coming = k, node + _NODES_AHEAD
            if coming > n:
                later, coming = min(k + 1, templates - 1), min(coming - n - 1, n)
            key = keys[coming, part, later] ^ salt
            for other in scorer.keys[later, 1 : n + 1]:
                prefetch_far(table, (0, (key ^ other) & mask))
            key = keys[node, part, k] ^ salt
            for first in range(1, n + 1, LANES):
                shifts = load_indices(scorer.shifts, shift_index(scorer, node, first))
                joined = load_indices(scorer.keys, (k, first)) ^ key
                weight = _weigh(table, joined, shifts, counting_from(first) < n + 1)
                store(scores, (node, first), load(scores, (node, first)) + weight)


@kernel
def score_arcs(
    scorer: Scorer, features: ArcFeatures, table: np.ndarray, root: int, n: int, arcs: np.ndarray
) -> None:
    """Fill arcs[head, word] for the n words after the node `root`. Rows need a block to spare."""
    between, one_sided = features.between[root:], scorer.one_sided
    for node in range(root, root + n + 1):
        for keys in (features.heads[node, HEAD], features.dependents[node, DEPENDENT]):
            for key in keys:
                prefetch_far(table, (0, key & (table.size - 1)))
    _score_pairs(scorer, features.arcs[root : root + n + 1], np.int64(HEAD), _PLAIN, table, arcs)
    _transpose(between, n, scorer.keys)
    _find_alike(scorer, between, n)
    for node in range(n + 1):
        _score_alone(table, features.heads[root + node, HEAD], one_sided[HEAD, node])
        _score_alone(table, features.dependents[root + node, DEPENDENT], one_sided[DEPENDENT, node])
    for head in range(n + 1):
        _pass_from(scorer, head, n)
        for first in range(1, n + 1, LANES):
            words, last = counting_from(first), min(first + LANES - 1, n)
            real = words < n + 1
            shifts = load_indices(scorer.shifts, shift_index(scorer, head, first))
            score = gather(one_sided[HEAD, head], shifts, real)
            score += gather(one_sided[DEPENDENT], words * LANES + shifts, real)
            score += load(arcs, (head, first))
            for m, key in enumerate(between[head, HEAD]):
                ends = load_indices(scorer.keys, (m, first)) ^ key
                for word in scorer.passed[_LEFT, m, : scorer.passed_counts[_LEFT, m]]:
                    if word <= first:
                        break
                    score += _weigh(table, ends ^ between[word, THIRD, m], shifts, words < word)
                for word in scorer.passed[_RIGHT, m, : scorer.passed_counts[_RIGHT, m]]:
                    if word >= last:
                        break
                    beyond = real & (words > word)
                    score += _weigh(table, ends ^ between[word, THIRD, m], shifts, beyond)
            store(arcs, (head, first), score)


@kernel
def _find_outermost(scorer: Scorer, families: np.ndarray) -> None:
    n = len(families) - 1
    for part, side, k in np.ndindex(2, 2, families.shape[2]):
        outermost, distinct = scorer.outermost[part, side, k], scorer.distinct[part, side, k]
        count = 0
        for inwards in range(n + 1):
            node = n - inwards if side == _RIGHT else inwards
            distinct[count], index = node, 0
            while families[distinct[index], part, k] != families[node, part, k]:
                index += 1
            outermost[node] = distinct[index]
            count += index == count
        distinct[count] = -1 if side == _RIGHT else n + 1


@inline_kernel
def _distinct(scorer: Scorer, part: int, side: int, k: int, sibling: int) -> int:
    """Count the nodes of `scorer.distinct` that lie on one side of a sibling."""
    count = 0
    while (scorer.distinct[part, side, k, count] - sibling) * (2 * side - 1) > 0:
        count += 1
    return count


@kernel
def _score_later_children(
    scorer: Scorer, families: np.ndarray, table: np.ndarray, sibling: int, side: int, scores: Any
) -> None:
    """Fill scores[head, sibling, word] for the heads on one side, and the words on the other.

    Most heads share their key, such as a tag, with another, and so each key is scored once.
    """
    n, templates, mask = len(families) - 1, families.shape[2], table.size - 1
    heads = range(sibling) if side == _LEFT else range(sibling + 1, n + 1)
    start, end = (sibling + 1, n + 1) if side == _LEFT else (1, sibling)
    for k in range(templates):
        words = scorer.distinct[DEPENDENT, 1 - side, k]
        words = words[: _distinct(scorer, DEPENDENT, 1 - side, k, sibling)]
        for head in scorer.distinct[HEAD, side, k, : _distinct(scorer, HEAD, side, k, sibling)]:
            both = families[head, HEAD, k] ^ families[sibling, THIRD, k]
            for word in words:
                prefetch_far(table, (0, (both ^ scorer.keys[k, np.uint16(word)]) & mask))
    for first in range(start, end, LANES):
        real = counting_from(first) < end
        shifts = load_indices(scorer.shifts, shift_index(scorer, sibling, first))
        for k in range(templates):
            keys = load_indices(scorer.keys, (k, first)) ^ families[sibling, THIRD, k]
            for head in scorer.distinct[HEAD, side, k, : _distinct(scorer, HEAD, side, k, sibling)]:
                weight = _weigh(table, keys ^ families[head, HEAD, k], shifts, real)
                store(scorer.of_heads, (k, head, 0), weight)
        for head in heads:
            score = load(scorer.of_pairs, (0, sibling, first))
            for k in range(templates):
                score += load(scorer.of_heads, (k, scorer.outermost[HEAD, side, k, head], 0))
            store(scores, (head, sibling, first), score)


@kernel
def score_siblings(
    scorer: Scorer, features: ArcFeatures, table: np.ndarray, root: int, n: int, scores: np.ndarray
) -> None:
    """Fill scores[head, sibling, word], where the sibling is the head or lies between them."""
    pairs, families = features.siblings[root : root + n + 1], features.families[root : root + n + 1]
    later, nearest = scorer.of_pairs[0], scorer.of_pairs[1]
    _score_pairs(scorer, pairs, np.int64(THIRD), _PLAIN, table, later)
    _score_pairs(scorer, pairs, np.int64(THIRD), FIRST_CHILD, table, nearest)
    _transpose(families, n, scorer.keys)
    _find_outermost(scorer, families)
    for sibling in range(n + 1):
        for k, key in enumerate(families[sibling, HEAD]):
            both = key ^ families[sibling, THIRD, k] ^ FIRST_CHILD
            for other in scorer.keys[k, 1 : n + 1]:
                prefetch_far(table, (0, (both ^ other) & (table.size - 1)))
        for side in range(2):
            _score_later_children(scorer, families, table, sibling, side, scores)
        for first in range(1, n + 1, LANES):
            shifts = load_indices(scorer.shifts, shift_index(scorer, sibling, first))
            score, real = load(nearest, (sibling, first)), counting_from(first) < n + 1
            for k, key in enumerate(families[sibling, HEAD]):
                both = key ^ families[sibling, THIRD, k] ^ FIRST_CHILD
                score += _weigh(table, load_indices(scorer.keys, (k, first)) ^ both, shifts, real)
            store(scores, (sibling, sibling, first), score)
