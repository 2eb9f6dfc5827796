"""A file that is in train and in a held-out split is refused, by its content."""

import gzip

import pytest

import mixtron
from mixtron import InputError
from mixtron.corpus.in_memory import from_sentences
from mixtron.corpus.overlap import shared_sentences
from mixtron.runs.corpus_keys import UserFiles
from mixtron.sources.prepare import prepare
from mixtron.sources.registry import CorpusSpec


def text(first, last):
    return "".join(f"w{n} X\nand Y\n\n" for n in range(first, last))


@pytest.fixture
def files(write):
    parts = {"train": text(0, 300), "dev": text(300, 420), "test": text(420, 430)}
    return {split: write(own, f"data/{split}.conll") for split, own in parts.items()}


def test_train_refuses_a_dev_file_that_its_glob_matches(cli, files, tmp_path):
    arguments = "--dev", files["dev"], "--task", "pos", "-o", tmp_path / "m"
    ran = cli("train", tmp_path / "data/*.conll", *arguments)
    assert ran.code == 2 and "dev.conll: this is in both train and dev;" in ran.err
    assert not (tmp_path / "m").exists()


def test_a_copy_is_refused_whatever_its_name_and_bytes(files, write):
    copy = write(gzip.compress(text(420, 430).replace("\n", "\r\n").encode()), "other.gz")
    with pytest.raises(InputError, match=r"other.gz: .* as .*test.conll is the same text"):
        mixtron.train(files["test"].parent, dev=copy, task="pos")
    sentences = list(mixtron.read(copy))
    with pytest.raises(InputError, match="in both train and dev"):
        mixtron.train(sentences, dev=sentences, task="pos")


def test_a_file_that_was_joined_to_others_is_refused(files, write):
    joined = write(text(0, 430), "all.conll")
    with pytest.raises(InputError, match=r"dev.conll: .* a part of train"):
        mixtron.train(joined, dev=files["dev"], task="pos")
    with pytest.raises(InputError, match=r"train.conll: .* a part of dev"):
        mixtron.train(files["train"], dev=joined, task="pos")


def test_a_copy_with_other_labels_or_in_another_order_is_refused(files, write):
    other = write("".join(text(n, n + 1) for n in range(430)[::-1]).replace("X", "Z"))
    with pytest.raises(InputError, match=r"dev.conll: .* a part of train"):
        mixtron.train(other, dev=files["dev"], task="pos")


def test_the_pipeline_refuses_when_it_plans_and_when_it_reads(files, write):
    with pytest.raises(InputError, match=r"test.conll: this is in both train and test news;"):
        UserFiles.of({"train": list(files.values()), "test:news": [files["test"]]})
    spec = CorpusSpec(title="t", task="pos", train="x")
    copy = write(text(420, 430).replace(" ", "\t"))
    with pytest.raises(InputError, match="in both train and test, as"):
        prepare(spec, {"train": [files["train"], files["test"]], "test": [copy]})


def test_sentences_in_common_are_counted_and_allowed(cli, files, write, tmp_path):
    dev = write(text(297, 310))
    ran = cli("train", files["train"], "--dev", dev, "--task", "pos", "-o", tmp_path / "m")
    assert ran.code == 0 and "3 of 13 sentences are in train too" in ran.err
    train, test = (
        from_sentences([[(word, label) for word in words] for words in own], labelled=True)
        for own, label in (([["a", "b"]], "X"), ([["a"], ["a", "b"], ["a b"]], "Y"))
    )
    assert shared_sentences(train, test) == 1
