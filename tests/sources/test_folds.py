from dataclasses import replace

import numpy as np
import pytest

from mixtron import InputError
from mixtron.corpus.in_memory import from_sentences
from mixtron.sources.folds import fold_splits, folds_of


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
