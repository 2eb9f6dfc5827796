"""Sparse tables of weights and narrow copies, against plain tables."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from peeking import digest, inner

import mixtron
from mixtron.features.extractor import Features
from mixtron.structures import chain_rows, weights
from mixtron.structures.chain import label_all, score_nodes
from mixtron.structures.tagging import Tagging
from mixtron.structures.weights import UPDATE, Shape, apply, nonzero, weights_from, zero_weights

SHAPE = Shape(300, 200, 3, sparse=True)


def skewed_updates(count=20_000):
    rng, updates = np.random.default_rng(0), np.zeros(count, UPDATE)
    updates["row"] = np.minimum(rng.zipf(1.5, count), SHAPE.rows - 1)
    updates["column"] = rng.integers(SHAPE.columns, size=count)
    updates["value"] = rng.choice([-1, 1], count)
    return updates


def as_array(updates):
    array = np.zeros(SHAPE[:2], np.float32)
    np.add.at(array, (updates["row"], updates["column"]), updates["value"])
    return array


@pytest.mark.parametrize("sparse", [False, True])
def test_a_table_holds_what_several_threads_write_to_different_rows(sparse):
    updates, table = skewed_updates(), zero_weights(SHAPE._replace(sparse=sparse))
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(apply, [table] * 3, [updates[updates["row"] % 3 == k] for k in range(3)]))
    expected, listed = as_array(updates), nonzero(table)
    np.testing.assert_array_equal([listed["row"], listed["column"]], expected.nonzero())
    np.testing.assert_array_equal(listed["value"], expected[expected.nonzero()])
    product = (expected * as_array(updates[:999])).sum()
    assert weights.inner_product(table, updates[:999]) == product


@pytest.mark.parametrize("labels", [1, 3, 9, 22, 49, 200])
@pytest.mark.parametrize("last", [-100, 0.5, 40_000])
def test_rows_add_up_whether_or_not_the_weights_stay_narrow(labels, last):
    rng, rows = np.random.default_rng(0), chain_rows.chain_rows(labels, 1, 30, 0)
    ids = rng.integers(30, size=(40, 7)).astype(np.uint32)
    features = Features(ids, ids[:, :0].copy(), np.array([0, 40]), np.zeros((40, 0), np.int8))
    table = rng.integers(-9, 9, (30, labels)) * (rng.random((30, labels)) < rng.random((30, 1)) / 3)
    table = table.astype(np.float32)
    table[ids[-1, -1], -1] = last
    updates = np.zeros(table.size, UPDATE)
    updates["row"], updates["column"] = np.indices(table.shape).reshape(2, -1)
    updates["row"], updates["value"] = updates["row"] + rows.nodes, table.ravel()
    problem = Tagging(features, rows)
    chain, written = problem.structure(), zero_weights(problem.shape)
    apply(written, updates)
    assert written.is_integral[0] == (last == -100)
    score_nodes(chain, written, 0)
    np.testing.assert_array_equal(chain.lattice.emit[:, :labels], table[ids].sum(axis=1))
    assert np.all(chain.lattice.emit[:, labels:] == -np.inf)


@pytest.mark.parametrize(
    "copied", [weights.snapshot, copy.deepcopy, lambda table: pickle.loads(pickle.dumps(table))]
)
def test_a_copy_of_a_sparse_table_is_its_own(copied):
    updates = skewed_updates()
    table = weights_from(updates, SHAPE)
    twin = copied(table)
    apply(table, updates)
    del table
    np.testing.assert_array_equal(as_array(nonzero(twin)), as_array(updates))


def test_order_0_never_touches_the_label_pairs():
    ids = np.arange(1, 4, dtype=np.uint32)[:, None]
    features = Features(ids, ids[:, :0].copy(), np.array([0, 3]), np.zeros((3, 0), np.int8))
    problem = Tagging(features, chain_rows.chain_rows(20, 0, 4, 0))
    updates = np.array([(problem.rows.nodes + k, 6 * k, 1, 0) for k in (1, 2, 3)], UPDATE)
    chain, labels = problem.structure(), np.empty(3, np.int32)
    chain.lattice.pair[:] = np.nan
    label_all(chain, weights_from(updates, problem.shape), labels)
    assert labels.tolist() == [6, 12, 18] and np.isnan(chain.lattice.pair).all()


def sentences(count=150):
    rng = np.random.default_rng(count)
    numbers = rng.integers(400, size=(count, 6))
    return [[(f"{n % 20}-{n}", f"T{(n + rng.integers(2)) % 140}") for n in own] for own in numbers]


@pytest.mark.parametrize(
    ("templates", "settings"),
    [
        ("", {}),
        ("", {"shards": 3}),
        ("", {"shards": 3, "hash_bits": 16}),
        ("", {"order": 0, "cutoff": 2}),
        ("pair: word[0].prefix(1)", {"shards": 3}),
    ],
)
def test_sparse_rows_change_no_bit_of_a_model_or_of_its_scores(
    monkeypatch, write, tmp_path, templates, settings
):
    words = "".join(f"word[{at}]\nword[{at}].prefix(2)\n" for at in (-1, 0, 1, 2))
    given = {"features": str(write(f"bias\n{words}{templates}\n")), "epochs": 2, **settings}
    text = [[word for word, _ in sentence] for sentence in sentences(5)]
    trained = mixtron.train(sentences(), task="pos", learner="perceptron", **given)
    trained.save(tmp_path / "model")
    sparse = mixtron.load(tmp_path / "model")
    found = digest(sparse), sparse.predict(text), sparse.predict_nbest(text, 2)
    monkeypatch.setattr(chain_rows, "SPARSE_LABELS", 1000)
    dense = mixtron.train(sentences(), task="pos", learner="perceptron", **given)
    assert inner(dense).weights.sparse is None and inner(sparse).weights.sparse is not None
    assert found == (digest(dense), dense.predict(text), dense.predict_nbest(text, 2))
