"""`predict --text --to conllu`, and scoring it against a treebank that is cut otherwise."""

import io
import json

import conllu
import pytest
from udtools import udeval

import mixtron

# Form, UPOS, head and relation. A range is a multiword token.
TREES = [
    "Il PRON 2 nsubj|parle VERB 0 root|3-4 du|de ADP 5 case|le DET 5 det|chat NOUN 2 obl:arg|. PUNCT 2 punct",
    "Bon ADJ 0 root",
    "Il PRON 3 nsubj|2-3 n'a|n' ADV 3 advmod|a VERB 0 root|1 000 NUM 5 nummod|chats NOUN 3 obj|! PUNCT 3 punct",
]  # fmt: skip
TEXT = "Il parle du\r\nchat. Bon Il n'a 1 000 chats!\n"


@pytest.fixture
def gold(write):
    lines = []
    for tree in TREES:
        number = 0
        for row in tree.split("|"):
            if row[1] == "-":
                lines.append("\t".join([*row.split(), *"_" * 8]))
            else:
                form, tag, head, label = row.rsplit(" ", 3)
                number += 1
                lines.append("\t".join([str(number), form, "_", tag, *"__", head, label, *"__"]))
        lines.append("")
    return write("\n".join(lines) + "\n", "gold.conllu")


@pytest.mark.parametrize(
    ("task", "names"), [("pos", {"f1": "UPOS"}), ("parse", {"uas": "UAS", "las": "LAS"})]
)
def test_scores_are_those_of_the_ud_scorer(cli, write, gold, tmp_path, task, names):
    more = {"hash_bits": 14, "pos_tagger": "auto"} if task == "parse" else {}
    mixtron.train(gold, task=task, **more).save(tmp_path / "m")
    out = cli("predict", tmp_path / "m", write(TEXT), "--text", "--to", "conllu").out
    first, second = conllu.parse(out)
    assert first.metadata["text"] == "Il parle du chat."
    assert [token["misc"] for token in first] == [None, None, None, {"SpaceAfter": "No"}, None]
    assert (first[1]["upos"], second.metadata["sent_id"]) == ("VERB", "2")
    path = write(out, "found.conllu")
    scores = json.loads(cli("score", gold, path, "--task", task, "--json").out)
    assert scores == mixtron.score(gold, path, task=task)
    files = (udeval.load_conllu(io.StringIO(text), "name", {}) for text in (gold.read_text(), out))
    official = udeval.evaluate(*files)
    for ours, theirs in (names | {"word_f1": "Words", "sentence_f1": "Sentences"}).items():
        assert 0 < scores[ours] == pytest.approx(100 * official[theirs].f1) != 100
    assert "each score is an F" in cli("score", gold, path, "--task", task).out


def test_another_text_is_refused_where_it_differs(cli, write, gold, tmp_path):
    mixtron.train(gold, task="pos").save(tmp_path / "m")
    text = write(TEXT.replace("Bon", "Mal"))
    path = write(cli("predict", tmp_path / "m", text, "--text", "--to", "conllu").out, "o.conllu")
    with pytest.raises(mixtron.InputError, match=r"o.conllu:12: .*Mal.*gold.conllu:9 has \"Bon"):
        mixtron.score(gold, path, task="pos")


def test_entities_go_into_misc_and_are_scored_by_their_characters(cli, write, tmp_path):
    gold = write("Ada B-PER\nsaw O\nNew B-LOC\nYork I-LOC\n. O\n\nIt O\nco- O\nped O\n")
    mixtron.train(gold, task="ner").save(tmp_path / "m")
    text = write("Ada saw New York. It co-ped", "text")
    out = cli("predict", tmp_path / "m", text, "--text", "--to", "conllu").out
    assert conllu.parse(out)[0][3]["misc"] == {"NER": "I-LOC", "SpaceAfter": "No"}
    scores = mixtron.score(gold, write(out, "found.conllu"), task="ner")
    assert (scores["correct"], scores["gold"], scores["word_f1"] < 100) == (2, 2, True)


def test_no_space_after_a_sentence_is_kept(cli, write, tmp_path):
    mixtron.train([[("a", "X")]], task="pos").save(tmp_path / "m")
    out = cli("predict", tmp_path / "m", write("好。是。"), "--text", "--to", "conllu").out
    assert [s[-1]["misc"] for s in conllu.parse(out)] == [{"SpaceAfter": "No"}, None]
