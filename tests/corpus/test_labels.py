"""Mapping, cutting and dropping labels, and leaving out what is unlabelled or malformed."""

import json
import re
import shlex
from pathlib import Path

import pytest

import mixtron
from mixtron import InputError

INPUTS = Path(__file__).parent / "inputs"
QUICK = {"learner": "perceptron", "features": "words", "order": 1, "weights": "last"}


def sentence(labels):
    return "".join(f"w{at}x {label}\n" for at, label in enumerate(labels.split()))


@pytest.mark.parametrize(
    ("before", "options", "after"),
    [
        ("B-GPE I-GPE B-LOC O", {"label_map": {"GPE": "LOC"}}, "B-LOC I-LOC B-LOC O"),
        ("I-GPE I-LOC O I-X B-X", {"label_map": {"GPE": "LOC"}}, "I-LOC B-LOC O I-X B-X"),
        ("MISC_B MISC_E X_S", {"label_map": {"MISC": "O"}}, "O O X_S"),
        ("(A* *) * (B)", {"label_map": {"A": "B", "B": "A"}}, "(B* *) * (A)"),
        ("B-Org I-Org Org O", {"label_map": {"Org": "B-Org"}}, "B-Org I-Org B-Org O"),
        ("Org_B Org Per_B", {"label_map": {"Org": "Org_I", "Per": "Org"}}, "Org_B Org_I Org_B"),
        ("B-X I-O B-Y", {"label_map": {"X": "I-O"}}, "I-O I-O B-Y"),
        ("B-X V O", {"label_map": {"V": "O"}}, "B-X O O"),
        (
            "fw-nn-tl pps+bez np",
            {"label_cut": r"^fw-|-tl|\+.*", "label_map": {"np": "nn"}},
            "nn pps nn",
        ),
        ("0 1 2", {"label_names": ["O", "B-A", "I-A"], "label_map": {"A": "B"}}, "O B-B I-B"),
        ("B-e\u0301 I-é", {}, "B-é I-é"),
    ],
)
def test_labels_are_named_cut_and_mapped(write, before, options, after):
    assert mixtron.read(write(sentence(before)), **options).labels == [after.split()]


def test_a_map_applies_to_gold_and_to_predictions(cli, write):
    arguments = ["score", write("a B-GPE B-LOC\nb B-X B-Y\n"), "--task", "ner", "--json"]
    assert json.loads(cli(*arguments).out)["correct"] == 0
    assert (
        json.loads(cli(*arguments, "--label-map", "GPE=LOC", "--label-map", "Y=X").out)["correct"]
        == 2
    )
    assert "OLD=NEW" in cli(*arguments, "--label-map", "GPE").err
    assert "not a regular expression" in cli(*arguments, "--label-cut", "(").err


def test_a_map_applies_to_predictions_in_lists(write):
    gold, mapping = write("a B-ORG\nb O\n"), {"ORG": "LOC"}
    assert mixtron.score(gold, [["B-ORG", "O"]], task="ner", label_map=mapping)["f1"] == 100


@pytest.mark.parametrize(("key", "warns"), [("org", True), ("ORG=O,LOC", True), ("MISC", False)])
def test_a_key_that_nearly_matches_gets_a_warning(write, caplog, key, warns):
    mixtron.read(write("a B-ORG\nb O\n"), label_map={key: "O"})
    assert ("though there is 'ORG'" in caplog.text) == warns


def test_mending_a_label_that_only_another_split_has_gets_no_warning(write, caplog):
    mixtron.read(write("a B-ORG\nb O\n"), label_map={"b-ORG": "B-ORG"})
    assert not caplog.text


def test_a_blank_label_is_neither_learned_nor_scored(caplog):
    path = INPUTS / "upos-partly.conllu"
    known = [line for line in path.read_text().split("\n") if line and line.split("\t")[3] != "_"]
    model = mixtron.train(path, task="pos", **QUICK)
    assert sorted(model.labels) == ["NOUN", "VERB", "X"]
    assert f"upos-partly.conllu:10: left out {28 - len(known)} tokens" in caplog.text
    scores = mixtron.score(path, model.predict(path), task="pos")
    assert (scores["tokens"], scores["accuracy"]) == (len(known), 100)


def test_no_features_is_a_value_of_feats(write):
    path = write("1\ta\t_\tX\t_\tA=b\t0\t_\t_\t_\n2\tb\t_\tX\t_\t_\t1\t_\t_\t_\n")
    assert mixtron.train(path, task="pos", label_column="FEATS", **QUICK).labels == ["A=b", "_"]


TREE = "1\t{}\t_\tX\t_\t_\t0\t_\t_\t_\n"


def with_misc(*sentences):
    """Write CoNLL-U from each sentence's cells of MISC."""
    return "\n".join(
        "".join(f"{n}\tw{n}\t_\tX\t_\t_\t0\t_\t_\t{x}\n" for n, x in enumerate(cells.split(), 1))
        for cells in sentences
    )


MISTYPED = with_misc("NE=B-Org NE=I-Org _ A=b|NE=B-X NE=B-Per", "_ NE=Org NE=B.Per _ NE=X NE=I-Per")


def test_a_token_without_the_key_is_outside_even_if_some_labels_are_mistyped(write):
    labels = mixtron.read(write(MISTYPED), label_column="NE").labels
    assert labels[0] == ["B-Org", "I-Org", "O", "B-X", "B-Per"]
    bare = write(with_misc("NE=Per _ _"))
    assert mixtron.score(bare, [["Per", "O", "O"]], task="ner", label_column="NE")["f1"] == 100
    assert mixtron.read(write(with_misc("Lang=en _")), label_column="Lang").labels == [["en", "_"]]


@pytest.mark.parametrize(
    ("text", "line", "spans"),
    [
        (MISTYPED, 8, {"Org": 2, "Per": 3, "X": 2}),
        (sentence("B-X O X O V O"), 3, {"X": 2}),
        (sentence("B-Per Org Per O O O"), 2, {"Per": 2}),
        (sentence("b-per i-per O"), 1, {"per": 1}),
    ],
    ids=["in MISC", "a type alone", "more strays than labels", "lower case"],
)
def test_the_advice_on_mistyped_labels_works_and_drops_no_type(cli, write, text, line, spans):
    path = write(text)
    command = ["score", path, path, "--task", "ner", "--json"]
    if "NE=" in text:
        command += cli(*command).err.partition("in MISC, pass ")[2].split()
    refusal = cli(*command).err
    assert f"corpus.txt:{line}: " in refusal
    advice = shlex.split(re.search("; pass (.*?)(, or|$)", refusal)[1])
    types = json.loads(cli(*command, *advice).out)["types"]
    assert {kind: counts["correct"] for kind, counts in types.items()} == spans


def test_a_label_that_runs_into_the_next_item_is_named(write, caplog):
    path = write(with_misc("NE=B-Org _ NE=B-OrgSpaceAfter=No"))
    mixtron.read(path, label_column="NE", label_map={"B-OrgSpaceAfter=No": "B-Org"})
    assert not caplog.text
    mixtron.read(path, label_column="NE")
    assert ":3: the label 'B-OrgSpaceAfter=No' runs into" in caplog.text


MALFORMED = {
    "ragged": ("a X\nb X\n\nc X\nd\ne X\n\nf X\n", {}, 5),
    "conllu": (
        f"{TREE.format('a')}{TREE.format('b').replace('1', '2')}\n{TREE.format('c') * 2}\n{TREE.format('f')}",
        {},
        5,
    ),
    "inline": ("a/X b/X\nc/X d\nf/X\n", {"format": "inline"}, 2),
    "jsonl": (
        '{"words": ["a", "b"], "tags": ["X", "X"]}\n{"words":\n{"words": ["f"], "tags": ["X"]}',
        {},
        2,
    ),
    "fields": ("<x> a b </x>\n<x> c </y>\n<x> f </x>\n", {"format": "fields"}, 2),
}


@pytest.mark.parametrize("form", MALFORMED)
def test_a_malformed_sentence_is_refused_by_line_or_skipped_and_counted(write, caplog, form):
    text, options, line = MALFORMED[form]
    with pytest.raises(InputError, match=f"corpus.txt:{line}: "):
        mixtron.read(write(text), **options)
    assert mixtron.read(write(text), skip_malformed=True, **options).words == [["a", "b"], ["f"]]
    assert f"skipped: 1; the first is at line {line}" in caplog.text


def test_a_stray_label_and_a_cycle_can_be_skipped(write, caplog):
    path = write("a B-X\nb O\n\nc V\nd B-Y\n")
    with pytest.raises(InputError, match=r":4: 'V' .*--label-map V=O, or --skip-malformed"):
        mixtron.train(path, task="ner")
    model = mixtron.train(path, task="ner", skip_malformed=True, scheme="input", **QUICK)
    assert model.labels == ["B-X", "O"]
    assert mixtron.score(path, model.predict(path), task="ner", skip_malformed=True)["tokens"] == 2
    trees = write("a X 0\n\nb X 2\nc X 1\n\nd X 0\n")
    assert (
        mixtron.score(trees, [[0], [0, 1], [0]], task="parse", skip_malformed=True)["tokens"] == 2
    )
    assert "malformed trees skipped: 1" in caplog.text
