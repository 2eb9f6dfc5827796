"""Which column a task learns, when the user names none: its own, or else none at all."""

import json
from pathlib import Path

import pytest

import mixtron
from mixtron import InputError
from mixtron.sources.prepare import prepare
from mixtron.sources.registry import CorpusSpec

INPUTS = Path(__file__).parent / "inputs"
QUICK = {"learner": "perceptron", "features": "words", "order": 1, "weights": "last"}
FOUR = "Ada NNP B-NP B-PER\nsang VBD B-VP O\n\n" * 3
LABELS = {"pos": ["NNP", "VBD"], "chunk": ["B-NP", "B-VP"], "ner": ["B-PER", "O"]}


def learned(data, task, **options):
    return mixtron.train(data, task=task, **QUICK, **options).predict([["Ada", "sang"]])[0]


@pytest.mark.parametrize(
    ("text", "task", "column"),
    [
        (FOUR, "pos", 1),
        (FOUR, "chunk", 2),
        (FOUR + "Bo NNP B-NP PER\n", "pos", 1),
        (f"word pos chunk tag\n{FOUR}", "chunk", 2),
        ("word ner label\n" + "Ada B-PER B-NP\nsang O B-VP\n\n" * 3, "ner", 1),
    ],
    ids=["pos", "chunk", "a stray label", "chunk and tag", "ner and label"],
)
def test_spans_that_may_be_another_tasks_are_refused_everywhere(cli, write, text, task, column):
    path, advice = write(text), f"pass --label-column {column} "
    for data in (path, mixtron.read(path)):
        with pytest.raises(InputError, match=advice):
            mixtron.train(data, task=task)
        with pytest.raises(InputError, match=advice):
            mixtron.score(data, path, task=task)
    with pytest.raises(InputError, match=advice):
        prepare(CorpusSpec(title="t", task=task, train="x"), {"train": [path]})
    assert advice in cli("train", path, "-o", path.with_name("m"), "--task", task).err
    assert learned(path, task, label_column=column) == LABELS[task]


def test_chunks_are_not_learned_as_pos_tags_unless_asked_for():
    path = INPUTS / "word-pos-chunk.txt"
    with pytest.raises(InputError, match=r":1: column 2 holds span labels.*--label-column 1 "):
        mixtron.train(path, task="pos")
    assert "B-VP" in mixtron.train(path, task="pos", label_column=2, **QUICK).labels
    assert "B-VP" in mixtron.train(path, task="chunk", **QUICK).labels


@pytest.mark.parametrize(
    ("text", "task"),
    [
        (FOUR, "ner"),
        (f"word pos chunk ner\n{FOUR}", "pos"),
        (f"word pos chunk ner\n{FOUR}", "chunk"),
        (f"word pos chunk tag\n{FOUR}", "ner"),
        ("word ner tag\nAda B-PER NNP\nsang O VBD\n", "ner"),
        ("word pos tag\nAda PROPN NNP\nsang VERB VBD\n", "pos"),
        ("Ada B-PER NNP\nsang O VBD\n", "pos"),
    ],
)
def test_the_column_is_taken_where_there_is_no_doubt(write, text, task):
    assert learned(write(text), task) == LABELS[task]


@pytest.mark.parametrize("task", ["pos", "ner"])
def test_one_table_serves_both_tasks(cli, write, tmp_path, task):
    path, model = INPUTS / "word-pos-tag.csv", tmp_path / "m"
    cli("train", path, "-o", model, "--task", task)
    predicted = write(cli("predict", model, path).out, "predicted.csv")
    assert [line.split(",")[-1] for line in predicted.read_text().split()[1:]] == LABELS[task]
    for files in ([predicted], [path, predicted]):
        assert json.loads(cli("score", *files, "--task", task, "--json").out)["accuracy"] == 100
