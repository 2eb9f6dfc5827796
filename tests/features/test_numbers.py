import logging

import numpy as np
import pytest
from naive import assert_gradient

import mixtron
from mixtron import InputError
from mixtron.corpus.in_memory import from_sentences
from mixtron.features.extractor import Extractor
from mixtron.parallel.communicator import Communicator
from mixtron.runs.features import cached_features
from mixtron.settings import Settings
from mixtron.training.tagger_setup import TaggerSetup

VECTOR = "1[0].as_number\n2[0].as_number\n"


def vectors(count, seed):
    """Only the difference of the two numbers tells the label."""
    points = np.random.default_rng(seed).normal(size=(count, 5, 2))
    points[..., 0] += np.sign(points[..., 0] - points[..., 1]) / 2
    return [[("w", x, y, "B-X" if x > y else "O") for x, y in own.tolist()] for own in points]


@pytest.mark.parametrize(
    "values",
    [
        {},
        {"hash_bits": 12},
        {"learner": "perceptron", "shards": 2},
        {"learner": "logistic"},
        {"learner": "maxent", "l1": 0.1},
        {"learner": "crf"},
    ],
    ids=str,
)
def test_vectors_separate_their_classes(write, tmp_path, values):
    model = mixtron.train(vectors(200, 0), task="ner", features=write(VECTOR), **values)
    model.save(tmp_path / "m")
    test = vectors(50, 1)
    predicted = mixtron.predict(tmp_path / "m", [[token[:-1] for token in own] for own in test])
    assert (
        mixtron.score([[token[-1] for token in own] for own in test], predicted, task="ner")["f1"]
        > 97
    )


def test_a_predicate_counts_as_the_product_of_its_numbers(write, tmp_path):
    corpus = from_sentences(
        [[("a", 2, "k=.5", "X"), ("b", "-3e0", "_", "X")], [("a", None, "k=4", "X")]], labelled=True
    )
    text = 'word[0] 1[0].as_number\n1[-1].as_number 1[0].as_number\n2[0].extract("=(.*)").as_number\nword[0]'
    blank = Extractor.for_corpus(corpus, str(write(text)), ())
    for _ in range(2):  # the second time from the cache
        _, features = cached_features(tmp_path / "features", blank, corpus)
        assert (features.scales * (features.nodes > 0)).tolist() == [
            [2, 2, 0.5, 1],
            [-3, -6, 0, 1],
            [0, 0, 4, 1],
        ]


@pytest.mark.parametrize("learner", ["crf", "maxent"])
def test_the_gradient_matches_finite_differences(write, learner):
    settings = Settings(features=str(write(f"{VECTOR}pair: 1[1].as_number")), learner=learner)
    setup = TaggerSetup("ner", settings, from_sentences(vectors(20, 0), labelled=True), None)
    trainer = setup.trainer(Communicator(2))
    assert_gradient(trainer.objective, len(trainer.state()["point"]))


@pytest.mark.parametrize("cell", ["nan", "-inf", "1e30", "0,5", "NA"])
def test_what_is_no_number_is_refused_by_line(write, cell):
    path = write(f"a\t1\t2\tX\nb\t3\t{cell}\tY\n")
    with pytest.raises(InputError, match=f"corpus.txt:2: column 2 holds '{cell}'"):
        mixtron.train(path, task="pos", features=write(VECTOR, "t"))


@pytest.mark.parametrize(
    ("text", "values", "said"),
    [
        ("1[0].as_number.lower", {}, "t:1: as_number must come last"),
        (VECTOR, {"learner": "maxent", "optimizer": "gis"}, "gis counts"),
    ],
)
def test_numbers_are_refused_where_they_mean_nothing(write, text, values, said):
    with pytest.raises(InputError, match=said):
        mixtron.train(vectors(9, 0), task="ner", features=write(text, "t"), **values)


def test_numbers_that_are_read_as_text_are_pointed_out(write, caplog):
    with caplog.at_level(logging.WARNING):
        mixtron.train(vectors(9, 0), task="ner", features=write("word[0]\n2[0]", "t"), epochs=1)
    assert "t:2: column 2 holds numbers, and is read as text; write 2[0].as_number" in caplog.text
