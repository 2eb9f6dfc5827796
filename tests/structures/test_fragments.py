"""The structure kernels, against listing every fragment."""

from collections import Counter
from itertools import product

import numpy as np
import pytest
from scipy import sparse

from mixtron.methods.dual import DualClassifying, Similarity, compare_all
from mixtron.methods.fragments import Forests, gram, tagging_nodes, tree_nodes
from mixtron.methods.kbest_trees import best_trees
from mixtron.methods.kernel_reranking import DualRanking
from mixtron.methods.ranking import Ranking
from mixtron.methods.voting import RankingVoters
from mixtron.parallel.shards import visiting_order
from mixtron.parallel.systems import online_trainer
from mixtron.settings import Settings
from mixtron.structures.weights import UPDATE, weights_from

DECAY = 0.4


def is_tree(heads):
    def depth(word, steps=0):
        return (
            0
            if word == 0
            else np.inf
            if steps > len(heads)
            else 1 + depth(heads[word - 1], steps + 1)
        )

    return heads.count(0) == 1 and all(depth(word) < np.inf for word in range(1, len(heads) + 1))


def trees_of(size):
    return [heads for heads in map(list, product(range(size + 1), repeat=size)) if is_tree(heads)]


def subsequences(words, labels):
    """Each is a run of labels, each with its word or without."""
    for start in range(len(words)):
        for end in range(start + 1, len(words) + 1):
            choices = [[(labels[t], None), (labels[t], words[t])] for t in range(start, end)]
            yield from ((fragment, end - start) for fragment in product(*choices))


def subtrees(words, tags, heads):
    def at(head):
        below = [word for word in range(1, len(heads) + 1) if heads[word - 1] == head]
        rule = tags[head - 1], tuple((tags[word - 1], word < head) for word in below)
        for word, *parts in product((None, words[head - 1]), *([(None, 0), *at(w)] for w in below)):
            yield (rule, word, *(part for part, _ in parts)), 1 + sum(size for _, size in parts)

    return (fragment for head in range(1, len(heads) + 1) for fragment in at(head))


def random_outputs(kind):
    rng, trees = np.random.default_rng(0), {size: trees_of(size) for size in range(1, 6)}
    for size in rng.integers(1, 6, 40).tolist():
        heads = [trees[size][rng.integers(len(trees[size]))]] * (kind == "tree")
        yield *rng.integers(2, size=(2, size)).tolist(), *heads


def assert_is_a_gram_matrix(matrix):
    np.testing.assert_allclose(matrix, matrix.T, rtol=1e-6)
    assert np.linalg.eigvalsh(matrix).min() > -1e-6 * np.trace(matrix)


@pytest.mark.parametrize(
    ("kind", "nodes", "listed"),
    [("tagging", tagging_nodes, subsequences), ("tree", tree_nodes, subtrees)],
)
def test_a_kernel_counts_the_shared_fragments(kind, nodes, listed):
    outputs = list(random_outputs(kind))
    bags = [Counter(listed(*output)) for output in outputs]
    expected = [[sum(n * b[f] * DECAY ** f[1] for f, n in a.items()) for b in bags] for a in bags]
    found = gram(
        Forests.of(nodes(*output) for output in outputs), np.arange(40), np.arange(40), DECAY
    )
    np.testing.assert_allclose(found, expected)
    assert_is_a_gram_matrix(found)


@pytest.mark.parametrize(
    "similarity", [Similarity.linear(5), Similarity.polynomial(5, 3), Similarity.gaussian(5, 4)]
)
def test_the_token_kernels_are_symmetric_and_positive_semidefinite(similarity):
    active = np.random.default_rng(0).integers(3, size=(30, 5)).astype(np.uint32)
    problem, support = (
        DualClassifying(active, np.zeros(30, np.int32), 2, similarity),
        np.zeros(30, UPDATE),
    )
    support["row"], support["value"] = np.arange(1, 31), 1
    table = np.zeros((30, 31), np.float32)
    compare_all(problem.structure(), weights_from(support, problem.shape), active, table)
    assert np.all(np.diag(table[:, 1:]) >= table[:, 1:].max(axis=1))
    assert_is_a_gram_matrix(table[:, 1:].astype(float))


@pytest.mark.parametrize("size", [1, 2, 4, 5])
def test_the_k_best_trees_are_the_best_of_all(size):
    arcs = np.random.default_rng(size).normal(size=(size + 1, size + 1))
    scored = [(heads, arcs[heads, range(1, size + 1)].sum()) for heads in trees_of(size)]
    expected, found = sorted(scored, key=lambda pair: -pair[1])[:70], list(best_trees(arcs, 70))
    assert [heads for heads, _ in found] == [heads for heads, _ in expected]
    assert [score for _, score in found] == pytest.approx([score for _, score in expected])


@pytest.mark.parametrize("is_dual", [False, True])
def test_the_vote_is_that_of_the_weights_after_every_example(is_dual):
    rng = np.random.default_rng(1)
    vectors, errors = rng.normal(size=(30, 4, 6)), rng.integers(3, size=(30, 4))
    flat, offsets, passes = vectors.reshape(120, 6), np.arange(0, 121, 4), []
    problem = Ranking(sparse.csr_array(flat), errors.ravel(), offsets)
    if is_dual:
        lists = np.column_stack([offsets[:-1], offsets[1:]])
        problem = DualRanking(lambda a, b: flat[a] @ flat[b].T, errors.ravel(), lists)
    trainer, weights, history = online_trainer(problem, Settings()), np.zeros(6), []
    trainer.on_round = passes.extend
    for epoch in (1, 2):
        trainer.epoch(epoch)
        for example in visiting_order(np.arange(30), 1, 0, epoch):
            own, wrong = vectors[example], errors[example]
            guess = (
                (own @ weights).argmax() if weights.any() or is_dual else 3
            )  # as each breaks ties
            weights = weights + (own[wrong.argmin()] - own[guess]) * (wrong[guess] > wrong.min())
            history.append(weights)
    voters = RankingVoters(passes, problem.shape)
    for candidates in rng.normal(size=(50, 4, 6)):
        effects = candidates @ flat.T @ voters.moves if is_dual else candidates @ voters.moves[:6]
        assert (
            voters.elect(effects)
            == np.bincount((candidates @ np.transpose(history)).argmax(axis=0)).argmax()
        )
