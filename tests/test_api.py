import json
from types import MappingProxyType

import numpy as np
import pandas as pd
import pytest
from peeking import digest

import mixtron
from mixtron import InputError

QUICK = {"learner": "perceptron", "epochs": 2, "order": 1}
TREE = "1\tDogs\tdog\tNOUN\tNNS\t_\t2\tnsubj\t_\t_\n2\tbark\tbark\tVERB\tVBP\t_\t0\troot\t_\t_\n\n"


def test_in_memory_sentences(ner_model, ner):
    model, rows = mixtron.load(ner_model), ner["dev"][0]
    expected = model.predict(ner["dev"])[0]
    assert model.predict([[row[:2] for row in rows], [], rows[:0]]) == [expected, [], []]
    assert model.predict([rows]) == [expected]
    assert model.predict([]) == []
    assert model.predict_nbest([rows, []], 3)[0][0][0] == expected
    for sentences, cause in (
        (["a", "flat", "list"], "list of tokens"),
        ([["words", "only"]], "need column pos"),
        ([[("a", "X"), ("b",)]], "should have 2 columns"),
        ([[1]], "not text"),
    ):
        with pytest.raises(InputError, match=cause):
            model.predict(sentences)


def test_a_corpus_is_a_sequence_of_sentences(ner):
    corpus = ner["dev"]
    assert list(corpus[-3:]) == [corpus[-3], corpus[-2], corpus[len(corpus) - 1]]
    assert corpus[1:9:2].words == corpus.words[1:9:2]
    assert corpus.tokens == sum(map(len, corpus))
    assert not corpus[:0]


@pytest.mark.parametrize(
    ("label_column", "token"),
    [
        (None, ("Dogs", "NOUN")),
        ("XPOS", ("Dogs", "NOUN", "NNS")),
        ("head", ("Dogs", "NOUN", "NNS", "2", "nsubj")),
    ],
)
def test_tokens_of_a_treebank_are_as_train_takes_them(write, label_column, token):
    assert mixtron.read(write(TREE), label_column=label_column)[0][0] == token


@pytest.mark.parametrize(("task", "label_column"), [("ner", None), ("chunk", 2)])
def test_a_file_its_corpus_and_its_sentences_train_the_same_model(toy, task, label_column):
    path, settings = toy / "dev.conll", {"task": task, "features": "collins-chunk", **QUICK}
    corpus = mixtron.read(path, label_column=label_column)
    expected = digest(mixtron.train(path, label_column=label_column, **settings))
    columns = (zip(*zip(*sentence, strict=True), strict=True) for sentence in corpus)
    for data in (corpus, list(corpus), columns):
        assert digest(mixtron.train(data, **settings)) == expected


def test_a_pos_tagger_sees_a_corpuss_other_tags_only_if_given_them(write):
    settings = {"task": "pos", "features": "collins-chunk", **QUICK}
    hidden = mixtron.train(mixtron.read(write(TREE), label_column="XPOS"), **settings)
    assert hidden.predict([["Dogs", "bark"]]) == [["NNS", "VBP"]]
    corpus = mixtron.read(write(TREE), label_column="XPOS", pos_column="UPOS")
    with pytest.raises(InputError, match="need column pos"):
        mixtron.train(corpus, **settings).predict([["Dogs", "bark"]])


def test_a_parser_trains_on_a_treebank_however_it_was_read(toy):
    path, settings = toy / "dev.trees", {"task": "parse", "hash_bits": 12, **QUICK}
    expected = digest(mixtron.train(path, **settings))
    for data in (mixtron.read(path), list(mixtron.read(path, label_column="head"))):
        assert digest(mixtron.train(data, **settings)) == expected
    with pytest.raises(InputError, match="label_column='head'"):
        mixtron.train(list(mixtron.read(path)), **settings)


def test_options_for_reading_need_a_file(ner):
    with pytest.raises(InputError, match="label_column says how to read a file"):
        mixtron.train(ner["dev"], task="chunk", label_column=2)


def test_a_models_labels_are_those_that_it_writes():
    sentence = [("Al", "B-PER"), ("met", "O"), ("New", "B-LOC"), ("York", "I-LOC")]
    model = mixtron.train([sentence], task="ner", scheme="iobes", **QUICK)
    assert sorted(model.labels) == ["B-LOC", "B-PER", "I-LOC", "I-PER", "O"]


def test_score_reads_files_as_the_command_does(cli, write):
    gold = write("a B-X O\nb O O\nc B-X O\n", "gold")
    predicted = write("a B-X O B-X\nb O O O\nc B-X O O\n", "predicted")
    for files in ([gold, predicted], [predicted]):
        printed = cli("score", *files, "--task", "ner", "--label-column", 1, "--json").out
        scores = mixtron.score(*files, task="ner", label_column=1)
        assert scores == json.loads(printed)
        assert (scores["precision"], scores["recall"]) == (100, 50)
    assert mixtron.score([["B-X", "O", "B-X"]], predicted, task="ner", label_column=1)["f1"] == 100


def test_parses_are_scored_against_sentences_or_bare_heads(write):
    trees, predicted = mixtron.read(write(TREE), label_column="head"), [[(2, "obj"), (0, "root")]]
    assert mixtron.score(list(trees), predicted, task="parse")["las"] == 50
    assert mixtron.score(trees.labels, predicted, task="parse")["uas"] == 100
    with pytest.raises(InputError, match="gold has 1 sentences, and the predictions 2"):
        mixtron.score(trees, predicted * 2, task="parse")


def test_numpys_numbers_will_do_as_settings():
    model = mixtron.train([[("a", "X")]], task="pos", epochs=np.int64(3), c=np.float32(0.5))
    assert (model.settings["epochs"], model.settings["c"]) == (3, 0.5)


@pytest.mark.parametrize("keyed", [dict, MappingProxyType, pd.DataFrame])
def test_the_keys_of_rows_are_never_taken_for_tokens(keyed):
    rows = [keyed({"O": ["Ada", "sings"], "B-X": ["B-X", "O"]})]
    model = mixtron.train([[("Ada", "B-X"), ("sings", "O")]], task="ner", **QUICK)
    for use in (
        model.predict,
        lambda rows: mixtron.train(rows, task="ner"),
        lambda rows: mixtron.train(rows, task="parse"),
        lambda rows: mixtron.score(rows, [["O", "B-X"]], task="ner"),
        lambda rows: mixtron.score([["O", "B-X"]], rows, task="ner"),
    ):
        with pytest.raises(InputError, match=r"sentence 1 .* pass one of its fields"):
            use(rows)


@pytest.mark.parametrize(("features", "order"), [("ner", 1), ("rich-chunk", 2)])
def test_sentences_one_at_a_time_get_the_labels_that_they_get_together(ner, features, order):
    model = mixtron.train(ner["dev"], task="ner", features=features, order=order, epochs=1)
    text = [[token[:-1] for token in sentence] for sentence in ner["train"][:100]]
    assert [model.predict([sentence])[0] for sentence in text] == model.predict(text)
