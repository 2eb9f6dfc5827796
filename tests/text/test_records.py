"""JSON records with offsets: their tokens never depend on their spans."""

import json
from pathlib import Path

import pytest

import mixtron

INPUTS = Path(__file__).parent / "inputs"


def lines(*records):
    return "".join(f"{json.dumps(record)}\n" for record in records)


def predicted(cli, model, path):
    ran = cli("predict", model, path)
    assert ran.code == 0, ran.err
    return [json.loads(line)["predicted"] for line in ran.out.splitlines()]


def spans(corpus):
    return [[token for token in sentence if token[1] != "O"] for sentence in corpus]


def test_gold_spans_cut_no_token(cli, write, tmp_path):
    labelled, bare = mixtron.read(INPUTS / "leak.jsonl").words
    assert labelled == bare == ["He", "praised", "Germany", "'s", "team", "."]
    model = mixtron.train([[("London", "B-LOC"), ("ers", "O")], [("Londoners", "O")]], task="ner")
    model.save(tmp_path / "m")
    path = write(lines({"text": "Londoners", "label": [[0, 6, "LOC"]]}, {"text": "Londoners"}))
    assert predicted(cli, tmp_path / "m", path) == [[], []]
    assert model.predict(path) == model.predict(mixtron.read(path)) == [["O"], ["O"]]


def test_a_model_cuts_records_as_it_cuts_raw_text(cli, write, tmp_path):
    model = mixtron.train([[("青山镇", "B-LOC"), ("很", "O"), ("漂亮", "O")]], task="ner")
    model.save(tmp_path / "m")
    path = write(lines({"text": "青山镇很漂亮"}))
    assert model.predict(path) == [["B-LOC", "O", "O"]]
    assert predicted(cli, tmp_path / "m", path) == [[[0, 3, "LOC"]]]


def test_spans_of_unspaced_text_are_learned_and_found_without_labels(cli, tmp_path):
    path, model = INPUTS / "unspaced-zh.jsonl", tmp_path / "m"
    assert cli("train", path, "-o", model, "--task", "ner").code == 0
    records = list(map(json.loads, path.read_text(encoding="utf-8").splitlines()))
    gold = [record["label"] for record in records]
    assert predicted(cli, model, path) == gold
    assert predicted(cli, model, INPUTS / "unspaced-zh-bare.jsonl") == gold
    (raw,) = mixtron.load(model).annotate(records[0]["text"])
    assert [[span["start"], span["end"], span["label"]] for span in raw["spans"]] == gold[0]


def test_a_model_of_records_cuts_raw_text_as_they_were_cut(write):
    text = "L'Oréal's well-known U.S./Thai \u201coffice\u201d, Acme Inc. กรุงเทพ"
    corpus = mixtron.read(write(lines({"text": text, "label": [[2, 7, "ORG"]]})))
    assert spans(corpus) == [[("Oréal", "B-ORG")]]
    model = mixtron.train(corpus, task="ner")
    assert len(model.annotate("She met Mr. Smith in St. Louis. It rained.")) == 2
    (raw,) = model.annotate(text, lines=True)
    assert [token["text"] for token in raw["tokens"]] == corpus.words[0]


def test_a_span_that_cuts_a_token_is_listed_learned_wider_and_scored_as_missed(cli, write):
    path = write(
        lines({"text": "Londoners like Paris.", "label": [[0, 6, "LOC"], [15, 20, "LOC"]]})
    )
    found = json.loads(cli("inspect", path, "--json").out)
    assert found["oddities"] == {"spans that cut a token": 1}
    assert found["cut_tokens"] == [f"{path}:1 Londoners"]
    model = mixtron.train(path, task="ner", label_map={"LOC": "CITY"})
    assert model.predict(path) == [["B-CITY", "O", "B-CITY", "O"]]
    scores = mixtron.score(path, model.predict(path), task="ner", label_map={"LOC": "CITY"})
    assert (scores["correct"], scores["found"], scores["gold"]) == (1, 2, 2)


def test_offsets_in_utf_16_are_known_by_the_text_that_they_quote():
    assert spans(mixtron.read(INPUTS / "offsets-utf16.jsonl")) == [
        [("Mira", "B-PER"), ("Tarnow", "B-LOC")],
        [("Odo", "B-PER"), ("Velm", "B-LOC")],
    ]


def test_offsets_that_contradict_their_text_are_refused(write):
    span = {"start": 1, "end": 5, "text": "Mira", "label": "PER"}
    with pytest.raises(mixtron.InputError, match=r":1: .* covers 'ira ', but says .* 'Mira'"):
        mixtron.read(write(lines({"text": "Mira sang", "spans": [span]})))


def test_label_studios_lists_of_labels_are_read():
    corpus = mixtron.read(INPUTS / "labels-list.jsonl")
    assert (corpus.tokens, spans(corpus)) == (4, [[("Mira", "B-PER"), ("Tarnow", "B-LOC")]])


def test_a_rejected_span_is_no_entity(write):
    given = [
        {"start": 0, "end": 4, "label": "PER", "answer": "accept"},
        {"start": 0, "end": 9, "label": "LOC", "answer": "reject"},
    ]
    path = write(lines({"text": "Mira sang", "spans": given}))
    assert spans(mixtron.read(path)) == [[("Mira", "B-PER")]]


def test_records_with_words_of_their_own_teach_the_model_those(write):
    tokens = [{"start": a, "end": b} for a, b in [(0, 2), (2, 4), (4, 7)]]
    record = {"text": "阿明去了青山镇", "tokens": tokens, "spans": [[4, 7, "LOC"]]}
    (raw,) = mixtron.train(write(lines(record)), task="ner").annotate(record["text"])
    assert [token["text"] for token in raw["tokens"]] == ["阿明", "去了", "青山镇"]
    record = {"text": "In Winston-Salem , we ate .", "label": [[3, 16, "LOC"]]}
    (raw,) = mixtron.train(write(lines(record)), task="ner").annotate("In Winston-Salem, we ate.")
    assert [token["text"] for token in raw["tokens"]] == record["text"].split()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Tu connais l'Italie ?", "Tu connais l ' Italie ?"),
        ("Au cafe\u0301, Zoe arrive .", "Au cafe\u0301 , Zoe arrive ."),
        ("Is it Al 's ?", "Is it Al 's ?"),
        ("A well-known Corp. , he said .", "A well-known Corp. , he said ."),
    ],
)
def test_only_text_that_is_in_tokens_is_cut_at_spaces(write, text, words):
    assert mixtron.read(write(lines({"text": text, "label": []}))).words == [words.split()]


def test_no_gold_changes_the_tokens_or_stops_a_prediction(cli, write, tmp_path):
    mixtron.train([[("Al-Bo", "B-PER"), ("left", "O")]], task="ner").save(tmp_path / "m")
    record = {"text": "Al-Bo left", "tokens": ["Al-Bo", "left"]}
    labelled = write(lines(record | {"label": [[0, 2, "PER"]]}))
    assert mixtron.read(labelled).words == [record["tokens"]]
    overlapping = write(lines({"text": "Al-Bo left", "label": [[0, 5, "PER"], [3, 99, "X"]]}))
    assert predicted(cli, tmp_path / "m", overlapping) == [[[0, 5, "PER"]]]


@pytest.mark.parametrize(("found", "f"), [([6, 9], 100), ([9, 15], 0), ([6, 15], 0)])
def test_parts_of_a_token_are_scored_by_their_offsets(write, found, f):
    record = {"text": "Visit Newcastle", "label": [[6, 9, "LOC"]], "predicted": [[*found, "LOC"]]}
    assert mixtron.score(write(lines(record)), task="ner", label_map={"LOC": "X"})["f1"] == f


def test_pythons_predictions_can_be_scored_against_the_file(write):
    model = mixtron.train([[("a", "O"), ("well-known", "O"), ("Al", "B-PER")]], task="ner")
    path = write(lines({"text": "a well-known Al", "label": [[13, 15, "PER"]]}))
    assert mixtron.score(path, model.predict(path), task="ner")["correct"] == 1
