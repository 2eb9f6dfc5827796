"""`--pos-tagger`: models that read POS tags, on words that have none."""

import json
import re
import shlex
from pathlib import Path

import pytest
from peeking import inner

import mixtron

STORED = Path(__file__).parents[1] / "models/stored"
QUICK = {"learner": "perceptron", "epochs": 3, "order": 1}
# Labels here follow from the tags alone, so they show whose tags were used.
ROWS = [[("Al", "NAME", "B-PER"), ("sings", "VERB", "O")], [("sings", "VERB", "O"), ("Al", "NAME", "B-PER")]]  # fmt: skip
WORDS, RIGHT, REVERSED = [["Al", "sings"]], [["B-PER", "O"]], [["O", "B-PER"]]
MISTAGGED = [[("Al", "VERB"), ("sings", "NAME")]]


@pytest.fixture
def by_tags(write):
    def train(templates="pos[0]\n", data=ROWS, **more):
        return mixtron.train(data, task="ner", features=write(templates, "t"), **QUICK | more)

    return train


def tagger_of(sentences):
    return mixtron.train(sentences * 3, task="pos", features="words", **QUICK)


def digest(model):
    return inner(model).summary(0)["weights_sha256"]


@pytest.mark.parametrize("templates", ["pos[0]\n", "U1:%x[0,1]\nU2:%x[9,0]\n"])
def test_a_carried_tagger_fills_in_only_the_tags_that_are_missing(by_tags, tmp_path, templates):
    by_tags(templates, pos_tagger="auto").save(tmp_path / "m")
    model = mixtron.load(tmp_path / "m")
    assert digest(model) == digest(by_tags(templates))
    assert model.predict(WORDS) == model.predict([[("Al", "_"), ("sings", "_")]]) == RIGHT
    assert model.predict([[("Al", "O"), ("sings", "O")]]) == RIGHT  # labels, and not tags
    assert model.predict_nbest(WORDS, 1)[0][0][0] == RIGHT[0]
    assert model.annotate("Al sings")[0]["spans"][0]["text"] == "Al"
    assert model.predict(MISTAGGED) == REVERSED
    assert model.predict(MISTAGGED, pos_tagger="auto") == RIGHT


def test_a_named_tagger_overrules_the_text_and_the_carried_one(by_tags, caplog):
    model, contrary = by_tags(pos_tagger="auto", learner="crf"), tagger_of(MISTAGGED)
    assert model.predict(WORDS, pos_tagger=contrary) == REVERSED
    assert mixtron.predict(model, ROWS[:1], pos_tagger=contrary) == REVERSED
    assert model.predict_confidence(WORDS, pos_tagger=contrary)[0][0][0] == "O"
    assert model.predict(WORDS) == RIGHT
    assert "not those" not in caplog.text


def test_a_given_tagger_is_carried_and_outlives_further_training(by_tags):
    model = by_tags(pos_tagger=tagger_of(MISTAGGED))
    assert model.predict(WORDS) == REVERSED
    assert mixtron.train(ROWS, task="ner", init=model).predict(WORDS) == REVERSED


def test_a_given_tagger_tags_a_corpus_that_has_no_tags(by_tags):
    bare = [[(word, label) for word, _, label in sentence] for sentence in ROWS]
    tagger = tagger_of([[("Al", "NAME"), ("sings", "VERB"), ("Bo", "NAME")]])
    model = by_tags(data=bare, dev=bare[:1], pos_tagger=tagger)
    assert model.predict([["Bo", "sings"]]) == model.predict(bare[:1]) == RIGHT


def test_tags_that_were_blank_in_training_need_no_tagger(by_tags):
    blank = [[(word, "_", label) for word, _, label in sentence] for sentence in ROWS]
    assert by_tags("word[0] pos[0]\n", blank).predict(WORDS) == RIGHT


def test_other_tags_are_warned_of(by_tags, caplog):
    by_tags().predict(WORDS, pos_tagger=tagger_of([[("Al", "NNP"), ("sings", "VBZ")]]))
    assert "only the tagger has NNP, VBZ, and only the model has NAME, VERB" in caplog.text


def test_a_tagger_that_is_of_no_use_is_warned_of_and_left_out(by_tags, caplog):
    assert not inner(by_tags("word[0]\n", pos_tagger="auto")).pos_taggers.by_column
    assert "reads no POS tags" in caplog.text


def test_what_is_no_tagger_is_refused(by_tags, write):
    model, tagger = by_tags(), tagger_of(MISTAGGED)
    needy = mixtron.train(ROWS, task="pos", features=write("pos[0]\n"))
    for given, cause in [
        (model, "this model's task is ner"),
        (needy, "must work on bare words"),
        (3, "a path or a model"),
        ("auto", "the model has no tagger; run"),
        ([tagger, tagger], "reads only pos tags"),
        (["auto", tagger], "not both"),
    ]:
        with pytest.raises(mixtron.InputError, match=cause):
            model.predict(WORDS, pos_tagger=given)
    with pytest.raises(mixtron.InputError, match="task is ner"):
        by_tags(pos_tagger=model)


def test_training_does_not_overwrite_its_tagger(cli, toy, tmp_path):
    tagger_of(MISTAGGED).save(path := tmp_path / "m")
    ran = cli("train", toy / "dev.conll", "--task", "ner", "-o", path, "--pos-tagger", path)
    assert "would overwrite this input" in ran.err


@pytest.mark.parametrize("raw", [False, True])
@pytest.mark.parametrize(
    ("name", "corpus"),
    [("v1-perceptron", "dev.conll"), ("", "dev.trees")],
)
def test_the_advice_works_when_followed(cli, toy, tmp_path, monkeypatch, name, corpus, raw):
    monkeypatch.chdir(tmp_path)
    model = STORED / f"{name}.model" if name else tmp_path / "m"
    if not name:
        mixtron.train(toy / corpus, task="parse", hash_bits=14, **QUICK).save(model)
    command, words = ["predict", model, *["--text"] * raw], b"Baba\ndodo\n.\n"
    refused = cli(*command, stdin=words)
    *trainings, options, _ = re.findall("`(.*?)`", refused.err)
    for training in trainings:
        arguments = [toy / corpus if each == "TRAIN" else each for each in shlex.split(training)]
        assert cli(*arguments[1:], "--epochs", "2").code == 0
    ran = cli(*command, *shlex.split(options), stdin=words)
    assert (refused.code, ran.code, ran.err) == (2, 0, "")
    assert len(json.loads(ran.out)["tokens"] if raw else ran.out.splitlines()) == 3


TREES = [[("a", "N", "nn", 2, "dep"), ("b", "V", "vb", 0, "root")], [("b", "V", "vb", 0, "root"), ("a", "N", "nn", 1, "dep")]]  # fmt: skip


def test_a_parser_guesses_its_second_column_of_tags_from_the_first(write, caplog):
    templates = write("xpos[0]@head xpos[0]@dep\n")
    parser = mixtron.train(TREES, task="parse", features=templates, hash_bits=14, **QUICK)
    found = parser.predict(
        [["x", "y"], ["y", "x"]],
        pos_tagger=tagger_of([[("x", "N"), ("y", "V")], [("y", "V"), ("x", "N")]]),
    )
    assert [[head for head, _ in sentence] for sentence in found] == [[2, 0], [0, 1]]
    assert "also reads xpos" in caplog.text


def test_a_parser_writes_the_tags_that_it_predicted(cli, tmp_path):
    mixtron.train(TREES, task="parse", hash_bits=14, pos_tagger="auto").save(tmp_path / "m")
    assert cli("predict", tmp_path / "m", stdin=b"a\nb\n").out.split() == [
        str(cell) for token in TREES[0] for cell in token
    ]
