from dataclasses import replace

import numpy as np
import pytest

from mixtron import InputError
from mixtron.corpus.in_memory import from_sentences
from mixtron.corpus.table import concatenate
from mixtron.sources.held_out import draw_splits, fold_splits, folds_of


def numbered(first, last, documents=None):
    corpus = from_sentences([[(str(n), "O")] for n in range(first, last)], labelled=True)
    return corpus if documents is None else replace(corpus, documents=documents)


def test_every_sentence_is_tested_once_and_never_trained_on_in_that_turn():
    splits = {"train": numbered(0, 80), "dev": numbered(80, 90), "test": numbered(90, 103)}
    tested = []
    for number in range(5):
        turn = [own.column("word").values() for own in fold_splits(splits, number, 5).values()]
        assert sorted(int(word) for words in turn for word in words) == list(range(103))
        tested += turn[2]
    assert sorted(map(int, tested)) == list(range(103))


def test_documents_stay_whole_and_folds_are_of_like_size():
    documents = np.repeat(np.arange(60), np.random.default_rng(0).integers(1, 12, 60))
    folds = folds_of(numbered(0, len(documents), documents), 5)
    assert all(len(set(folds[documents == each])) == 1 for each in range(60))
    assert np.ptp(np.bincount(folds)) < 12


def test_too_few_sentences_are_refused():
    with pytest.raises(InputError, match="too few for 5 folds"):
        folds_of(numbered(0, 4), 5)


def held(corpus):
    return np.array(list(map(int, corpus.column("word").values())))


@pytest.mark.parametrize("seed", range(5))
def test_drawn_splits_are_whole_documents_and_about_a_tenth(seed):
    documents = np.repeat(np.arange(80), np.random.default_rng(0).integers(1, 30, 80))
    splits = draw_splits(numbered(0, len(documents), documents), ["dev", "test"], seed)
    assert sorted(np.concatenate(list(map(held, splits.values())))) == list(range(len(documents)))
    assert sum(len(set(documents[held(own)])) for own in splits.values()) == 80
    assert all(abs(len(splits[name]) - len(documents) / 10) < 15 for name in ("dev", "test"))


def test_a_few_large_documents_stay_whole():
    documents = np.arange(600) // 100
    splits = draw_splits(numbered(0, 600, documents), ["dev", "test"], 1)
    assert [len(set(documents[held(own)])) for own in splits.values()] == [1, 1, 4]


@pytest.mark.parametrize(("size", "most"), [(3, 1), (500, 1), (10_000, 5)])
def test_without_documents_long_stretches_are_drawn(size, most):
    splits = draw_splits(numbered(0, size), ["dev", "test"], 1)
    for name in ("dev", "test"):
        assert len(splits[name]) == max(size // 10, 1)
        assert 1 + (np.diff(held(splits[name])) > 1).sum() <= most


def test_one_huge_document_breaks_no_other_and_folds_are_long_stretches():
    documents = np.append(np.zeros(2000, int), 1 + np.arange(1000) // 7)
    folds = folds_of(numbered(0, 3000, documents), 5)
    assert all(len(set(folds[documents == each])) == 1 for each in range(1, documents.max()))
    assert np.count_nonzero(np.diff(folds[:2000])) <= 10 and np.ptp(np.bincount(folds)) < 8


def test_a_dev_set_that_is_also_test_lies_in_one_fold():
    splits = {"train": numbered(0, 80), "dev": numbered(80, 100), "test": numbered(80, 100)}
    turn = fold_splits(splits, 0, 5)
    assert sorted(np.concatenate(list(map(held, turn.values())))) == list(range(100))


def test_a_document_and_its_copy_are_drawn_together():
    corpus = concatenate([numbered(0, 200, np.arange(200) // 5)] * 2)
    dev, train = (set(held(own)) for own in draw_splits(corpus, ["dev"], 1).values())
    assert (len(dev), len(train)) == (20, 180)
