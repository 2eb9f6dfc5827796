import operator
from functools import reduce
from itertools import combinations_with_replacement

import numpy as np
import pytest
from sklearn.naive_bayes import MultinomialNB

from mixtron.methods import token_classifiers as training
from mixtron.methods.counting import Counts, naive_bayes, rocchio
from mixtron.methods.dual import DualClassifying, Similarity, compare_all
from mixtron.methods.tagging_data import train_voters
from mixtron.methods.voting import drawn
from mixtron.parallel.shards import deal, visiting_order
from mixtron.structures.chain_rows import EVERYTHING
from mixtron.structures.tokens import Classifying
from mixtron.structures.weights import UPDATE, Shape, weights_from

TEMPLATES, VALUES, EPOCHS = 4, 5, 3
ROWS = 1 + TEMPLATES * VALUES


def tokens(count, labels, seed):
    rng = np.random.default_rng(seed)
    active = 1 + VALUES * np.arange(TEMPLATES) + rng.integers(VALUES, size=(count, TEMPLATES))
    active[rng.random(active.shape) < 0.2] = 0
    gold = rng.integers(labels, size=count).astype(np.int32)
    signs = np.zeros((count, 0), np.int8)
    return Classifying(active.astype(np.uint32), signs, gold, EVERYTHING, Shape(ROWS, labels, 1))


def dense(problem):
    vectors = np.zeros((len(problem), ROWS))
    np.put_along_axis(vectors, problem.active.astype(int), 1, axis=1)
    return vectors[:, 1:]


def every_weight_vector(vectors, gold, labels):
    """[step, feature, label]"""
    weights, seen = np.zeros((vectors.shape[1], labels)), []
    for epoch in range(1, EPOCHS + 1):
        for token in visiting_order(np.arange(len(gold)), 1, 0, epoch):
            weights[:, (vectors[token] @ weights).argmax()] -= vectors[token]
            weights[:, gold[token]] += vectors[token]
            seen.append(weights.copy())
    return np.array(seen)


def naive_votes(vectors, seen):
    return (np.argmax(vectors @ seen, axis=2)[..., None] == np.arange(seen.shape[2])).cumsum(axis=0)


@pytest.mark.parametrize("labels", [2, 5, 19])
def test_votes_and_averages_equal_those_of_every_stored_weight_vector(labels, monkeypatch):
    monkeypatch.setattr("mixtron.parallel.schedules._LONGEST_LONE_ROUND", 25)
    train, test = tokens(60, labels, 0), tokens(70, labels, 1)
    seen = every_weight_vector(dense(train), train.gold, labels)
    voters, weights = train_voters(train, EPOCHS, 1)
    expected = naive_votes(dense(test), seen)[59::60].transpose(1, 0, 2)
    np.testing.assert_array_equal(voters.votes(test.active), expected)
    for kind, naive in (("last", seen[-1]), ("averaged", seen.mean(axis=0))):
        values, slot_of, *_ = weights[-1][kind]
        np.testing.assert_allclose(values[slot_of[1:], :labels], naive, atol=1e-5)


def test_two_labels_make_the_binary_perceptron():
    train, w = tokens(60, 2, 0), np.zeros(ROWS - 1)
    vectors, signs = dense(train), 2 * train.gold - 1
    for token in visiting_order(np.arange(60), 1, 0, 1):
        w += signs[token] * vectors[token] * ((vectors[token] @ w > 0) != (signs[token] > 0))
    values, slot_of, *_ = train_voters(train, 1, 1)[1][0]["last"]
    np.testing.assert_array_equal(values[slot_of[1:], 1], w)


def test_a_random_voter_is_drawn_in_proportion_to_the_votes():
    labels = drawn(np.tile([1, 0, 3], (20_000, 1)), np.random.default_rng(0))
    np.testing.assert_allclose(np.bincount(labels) / 20_000, [0.25, 0, 0.75], atol=0.01)


def with_pairs(vectors):
    """Whole numbers whose inner product is (1 + x . x')^2: a pair of two features comes twice."""
    padded = np.column_stack([np.ones(len(vectors)), vectors])
    pairs = [p for p in combinations_with_replacement(range(ROWS), 2) for _ in {p, p[::-1]}]
    return np.column_stack([padded[:, i] * padded[:, j] for i, j in pairs])


@pytest.mark.parametrize(
    ("similarity", "expand"),
    [(Similarity.linear(TEMPLATES), np.copy), (Similarity.polynomial(TEMPLATES, 2), with_pairs)],
    ids=["linear", "degree 2"],
)
def test_a_kernel_equals_the_primal_perceptron_on_its_explicit_features(similarity, expand):
    train, test = tokens(80, 3, 0), tokens(50, 3, 1)
    seen, vectors = every_weight_vector(expand(dense(train)), train.gold, 3), expand(dense(test))
    problem = DualClassifying(train.active, train.gold, 3, similarity)
    voters, weights = train_voters(problem, EPOCHS, 1)
    found = training.predict(problem, voters, weights[-1]["averaged"], test.active)
    np.testing.assert_array_equal(found["voted"], naive_votes(vectors, seen)[-1].argmax(axis=1))
    np.testing.assert_array_equal(found["averaged"], (vectors @ seen.sum(axis=0)).argmax(axis=1))


@pytest.mark.parametrize(
    ("similarity", "formula"),
    [
        (Similarity.linear(TEMPLATES), lambda x: x @ x.T),
        (Similarity.polynomial(TEMPLATES, 3), lambda x: (1 + x @ x.T) ** 3),
        (Similarity.gaussian(TEMPLATES, 3), lambda x: np.exp(-((x[:, None] - x) ** 2).sum(2) / 3)),
    ],
    ids=["linear", "polynomial", "Gaussian"],
)
def test_gram_matrices_follow_their_formulas_and_are_positive_semidefinite(similarity, formula):
    some = tokens(40, 2, 0)
    problem = DualClassifying(some.active, some.gold, 2, similarity)
    everyone = weights_from(np.array([(i + 1, 0, 1, 0) for i in range(40)], UPDATE), problem.shape)
    table = np.zeros((40, 41), np.float32)
    compare_all(problem.structure(), everyone, some.active, table)
    np.testing.assert_allclose(table[:, 1:], formula(dense(some)), rtol=1e-6)
    assert np.linalg.eigvalsh(table[:, 1:].astype(float)).min() > -1e-4


def test_counting_on_shards_is_exact():
    train = tokens(200, 4, 0)
    parts = (Counts.of(train.select(shard)) for shard in deal(200, 7, "random", 1))
    summed, whole = reduce(operator.add, parts), Counts.of(train)
    for model in (rocchio, lambda counts: naive_bayes(counts, 0.1)):
        for ours, theirs in zip(model(summed), model(whole), strict=True):
            np.testing.assert_array_equal(ours, theirs)


def test_naive_bayes_agrees_with_scikit_learn():
    train, test = tokens(200, 4, 0), tokens(100, 4, 1)
    theirs = MultinomialNB(alpha=0.1).fit(dense(train), train.gold).predict(dense(test))
    np.testing.assert_array_equal(naive_bayes(Counts.of(train), 0.1).predict(test.active), theirs)


def test_rocchio_picks_the_centroid_with_the_largest_cosine():
    train, test = tokens(200, 4, 0), tokens(100, 4, 1)
    idf = np.log(200 / dense(train).sum(axis=0))
    centroids = np.array([(dense(train) * idf)[train.gold == c].mean(axis=0) for c in range(4)])
    cosines = (dense(test) * idf) @ centroids.T / np.linalg.norm(centroids, axis=1)
    np.testing.assert_array_equal(rocchio(Counts.of(train)).predict(test.active), cosines.argmax(1))
