"""Training loses none of the user's files, and refuses before it starts what must fail later."""

import subprocess
import sys
from contextlib import nullcontext

import pytest
from peeking import digest, inner

import mixtron
from mixtron import InputError
from mixtron.corpus.in_memory import from_sentences, from_trees
from mixtron.recipes import settings_for
from mixtron.settings import Settings
from mixtron.training.fit import FitOptions, fit

TEXT = "a X\nb Y\n\n" * 3


@pytest.fixture(autouse=True)
def save_after_every_epoch(monkeypatch):
    monkeypatch.setenv("MIXTRON_CHECKPOINT_SECONDS", "0")


@pytest.mark.parametrize("corpus", ["m.checkpoint", "m.checkpoint-refit", "other"])
def test_files_named_like_checkpoints_survive(cli, write, tmp_path, corpus):
    names = {"m.checkpoint", "m.checkpoint-refit", ".m.checkpoint.notes.part", "other"}
    for name in names:
        write(TEXT, name)
    given = tmp_path / corpus, "--dev", write("held X\n", "dev"), "--set", "refit=true"
    assert cli("train", *given, "-o", tmp_path / "m", "--task", "pos").code == 0
    assert {path.name for path in tmp_path.iterdir()} == {*names, "dev", "m"}
    assert {(tmp_path / name).read_text() for name in names} == {TEXT}


@pytest.mark.parametrize("command", ["{} < corpus.txt", "cat corpus.txt | {}"])
def test_standard_input_is_never_overwritten(write, tmp_path, command):
    path, train = write(TEXT), f"{sys.executable} -m mixtron train - -o corpus.txt --task pos"
    ran = subprocess.run(command.format(train), shell=True, cwd=tmp_path, capture_output=True)
    assert (ran.returncode, path.read_text()) == (2, TEXT)


@pytest.mark.parametrize("content", [TEXT.encode(), b"\x89mixtron checkpoint 2\n"])
def test_a_file_that_is_no_model_is_never_replaced(cli, write, ner_model, content):
    precious = write(content, "test.conll")
    ran = cli("train", write(TEXT), "-o", precious, "--task", "pos")
    assert ran.code == 2
    assert "not a mixtron model" in ran.err and "epoch" not in ran.err
    with pytest.raises(InputError, match="not a mixtron model"):
        mixtron.save(mixtron.load(ner_model), precious)
    assert precious.read_bytes() == content


@pytest.mark.parametrize("length", [0, 40, None])
def test_a_model_is_replaced_even_if_cut_off_and_so_is_an_empty_file(cli, write, ner_model, length):
    target = write(ner_model.read_bytes()[:length], "m")
    assert cli("train", write(TEXT), "-o", target, "--task", "pos").code == 0
    assert mixtron.load(target).task == "pos"


def test_a_file_that_appears_during_the_training_survives(cli, write, tmp_path, monkeypatch):
    display = nullcontext(lambda epoch: write("mine", "m"))
    monkeypatch.setattr("mixtron.cli.train._epoch_display", lambda *_: display)
    assert cli("train", write(TEXT), "-o", tmp_path / "m", "--task", "pos").code == 2
    assert (tmp_path / "m").read_text() == "mine"


def test_two_trainings_to_one_output_keep_their_own_checkpoints(tables, tmp_path):
    def train(seed, on_epoch):
        options = FitOptions(checkpoint=tmp_path / "m.checkpoint", on_epoch=on_epoch)
        result = fit("ner", Settings(epochs=4, seed=seed), tables["dev"], options=options)
        result.remove_checkpoints()
        return result.model

    def run_the_other_and_die(epoch):
        if epoch.number == 3:
            train(2, lambda _: None)
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(1, run_the_other_and_die)
    ran = []
    resumed = train(1, lambda epoch: ran.append(epoch.number))
    assert ran == [3, 4]
    assert digest(resumed) == digest(fit("ner", Settings(epochs=4), tables["dev"]).model)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("learner", "key"),
    [
        ("ssvm", "c"),
        ("mira", "c"),
        ("logistic", "rate"),
        ("logistic", "variance"),
        ("crf", "variance"),
        ("maxent", "variance"),
        ("mira", "bound"),
    ],
)
@pytest.mark.parametrize("value", [1e-300, 1e-20, 1e12, 1e30, 1e300])
def test_an_extreme_setting_is_refused_or_gives_a_model_that_loads(tmp_path, learner, key, value):
    sentences = [[("a", "X"), ("b", "Y")]] * 3
    try:
        model = mixtron.train(sentences, task="pos", learner=learner, epochs=3, **{key: value})
    except InputError as error:
        assert key in str(error)
    else:
        model.save(tmp_path / "m")
        assert digest(mixtron.load(tmp_path / "m")) == digest(model)


def never(epoch):
    pytest.fail("an epoch was run")


def test_a_test_set_without_a_needed_column_is_refused_first(tables):
    options = FitOptions(on_epoch=never, test=from_sentences([[("a", "O")]], labelled=True))
    with pytest.raises(InputError, match="need column pos"):
        fit("ner", Settings(features="ner"), tables["dev"], options=options)


@pytest.mark.parametrize(
    ("sentence", "cause"), [([("a", "_", 0)], "needs the pos"), ([("a", "X", 0)] * 2001, "2,000")]
)
def test_a_test_set_that_cannot_be_parsed_is_refused_first(sentence, cause):
    options, train = FitOptions(on_epoch=never, test=from_trees([sentence])), [[("a", "X", 0)]]
    with pytest.raises(InputError, match=cause):
        fit("parse", settings_for("parse", {"hash_bits": 8}), from_trees(train), options=options)


def test_a_dev_set_without_answers_is_refused():
    with pytest.raises(InputError, match="holds only _"):
        mixtron.train([[("a", "X")]], dev=[[("a", "_")]], task="pos")
    with pytest.raises(InputError, match="head column is empty"):
        mixtron.train([[("a", "X", 0)]], dev=[[("a", "X", "_")]], task="parse", hash_bits=8)


def test_many_labels_are_counted_as_they_are_learned():
    def trained(scheme):  # 41 labels as given, and 81 in IOBES
        sentences = [[("w", f"{p}-T{n}") for p in "BBII"] + [("x", "O")] for n in range(20)]
        model = mixtron.train(sentences, task="ner", scheme=scheme, epochs=1, learner="maxent")
        return model.settings["order"], any(t.on_pairs for t in inner(model).templates.templates)

    assert (trained("iob2"), trained("iobes")) == ((2, True), (1, False))


def test_a_gis_model_goes_on_with_another_learner():
    gis = mixtron.train([[("a", "X")]], task="pos", learner="maxent", optimizer="gis", epochs=2)
    model = mixtron.train([[("b", "Y")]], task="pos", init=gis, learner="perceptron")
    assert model.predict([["b"]]) == [["Y"]]
    assert mixtron.train([[("b", "Y")]], task="pos", init=gis).settings["optimizer"] == "gis"
