import conlleval
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mixtron
from mixtron.corpus.in_memory import from_trees
from mixtron.corpus.table import Column, offsets_of
from mixtron.evaluation.attachment import attachment_counts
from mixtron.evaluation.counts import score_of, span_counts
from mixtron.evaluation.scores import unknown_word_accuracy

labels = st.sampled_from(["O", "O", *(f"{p}-{k}" for p in "BIES" for k in ("a", "b-c"))])
sentences = st.lists(
    st.lists(st.tuples(labels, labels), min_size=1, max_size=8), min_size=1, max_size=6
)


@given(sentences)
def test_any_labels_score_as_in_conlleval(rows):
    gold, predicted = ([[pair[side] for pair in pairs] for pairs in rows] for side in (0, 1))
    ours = mixtron.score(gold, predicted, task="ner")
    theirs = conlleval.evaluate(
        [line for s in rows for line in [*(f"w {g} {p}" for g, p in s), ""]]
    )
    by_type = {
        name: each for name, each in theirs["slots"]["chunks"].items() if name in ours["types"]
    }
    for name, expected in {None: theirs["overall"]["chunks"], **by_type}.items():
        found = ours["types"][name] if name else ours
        assert {
            "gold": found["gold"],
            "pred": found["found"],
            "correct": found["correct"],
        } == expected["stats"]
        assert found["f1"] == pytest.approx(100 * expected["evals"]["f1"])
    assert ours["accuracy"] == pytest.approx(100 * theirs["overall"]["tags"]["evals"]["f1"])
    columns = (Column.of([label for row in side for label in row]) for side in (gold, predicted))
    assert score_of(span_counts(*columns, offsets_of(map(len, rows)))) == pytest.approx(ours["f1"])


def test_strict_scoring_drops_ill_formed_spans():
    gold, predicted = [["B-a", "I-a", "O", "B-b"]], [["I-a", "I-a", "O", "B-b"]]
    assert mixtron.score(gold, predicted, task="ner")["f1"] == 100
    strict = mixtron.score(gold, predicted, task="ner", strict=True)
    assert (strict["precision"], strict["recall"]) == (100, 50)


def test_errors_are_sorted_into_kinds():
    gold = [["B-a", "O", "O", "B-a", "O", "B-a", "I-a", "B-b"]]
    predicted = [["O", "B-a", "O", "B-b", "O", "B-a", "O", "B-b"]]
    scores = mixtron.score(gold, predicted, task="ner")
    assert scores["errors"] == {"missed": 1, "spurious": 1, "wrong_type": 1, "wrong_boundary": 1}
    assert {"gold": "B-a", "predicted": "B-b", "count": 1} in scores["confusions"]


def test_unknown_word_accuracy():
    words, correct = Column.of(["a", "b", "c", "b"]), np.array([True, False, True, False])
    assert unknown_word_accuracy(words, ["a"], correct) == pytest.approx(100 / 3)


def test_a_word_without_a_gold_head_is_not_scored():
    gold = from_trees([[("a", "X", 2), ("b", "X", 0), ("c", "X", 2)]])
    heads = Column.of(["2", "0", "_"])
    gold.table[gold.position("head")] = heads
    assert attachment_counts(gold, np.array([2, 3, 2])).tolist() == [[1, 2, 2]]
