"""`predict --text` and `Model.annotate`."""

import gzip
import json
from pathlib import Path

import pytest
from peeking import inner

import mixtron
from mixtron.models import annotation

STORED = Path(__file__).parents[1] / "models/stored"
TRAIN = [
    [("José", "B-PER"), ("Martí", "I-PER"), ("left", "O"), ("Rome", "B-LOC"), (".", "O")],
    [("😀", "O"), ("Rome", "B-LOC"), ("fell", "O"), (".", "O")],
]
TEXT = "\ufeffJose\u0301\r\n\tMartí\xa0left Rome.\r\n\r\n😀 Rome\u2028fell."


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("text") / "ner.model"
    mixtron.train(TRAIN, task="ner", learner="perceptron", features="words").save(path)
    return path


def printed(ran):
    assert ran.code == 0, ran.err
    return [json.loads(line) for line in ran.out.splitlines()]


def test_tokens_and_spans_point_into_the_untouched_text(model):
    first, second = mixtron.load(model).annotate(TEXT)
    assert first["spans"] == [
        {"start": 1, "end": 14, "text": "Jose\u0301\r\n\tMartí", "label": "PER"},
        {"start": 20, "end": 24, "text": "Rome", "label": "LOC"},
    ]
    assert list(second) == ["tokens", "spans"]
    assert second["tokens"] == [
        {"start": 29, "end": 30, "text": "😀", "label": "O"},
        {"start": 31, "end": 35, "text": "Rome", "label": "B-LOC"},
        {"start": 36, "end": 40, "text": "fell", "label": "O"},
        {"start": 40, "end": 41, "text": ".", "label": "O"},
    ]


def test_a_file_a_pipe_and_python_agree(cli, write, model):
    expected = mixtron.load(model).annotate(TEXT)
    assert printed(cli("predict", model, write(TEXT), "--text")) == expected
    assert printed(cli("predict", model, "--text", stdin=TEXT.encode())) == expected
    assert printed(cli("predict", model, write(gzip.compress(TEXT.encode())), "--text")) == expected


@pytest.mark.parametrize(
    ("encoding", "named"),
    [("utf-16", False), ("utf-32", False), ("latin-1", True)],
)
def test_offsets_are_into_what_the_encoding_decodes_to(cli, write, model, encoding, named):
    text, options = "José Martí\r\nleft Rome.", ["--encoding", encoding] * named
    ran = cli("predict", model, write(text.encode(encoding)), "--text", *options)
    assert printed(ran) == mixtron.load(model).annotate(text)


def test_several_files_are_named_and_have_offsets_of_their_own(cli, write, model):
    folder = write(TEXT, "texts/a.txt").parent
    assert printed(cli("predict", model, folder, "--text")) == mixtron.load(model).annotate(TEXT)
    paths = [folder / "a.txt", write(TEXT, "texts/b.txt")]
    found = mixtron.load(model).annotate(TEXT)
    expected = [{"file": str(path)} | sentence for path in paths for sentence in found]
    assert printed(cli("predict", model, *paths, "--text")) == expected
    assert printed(cli("predict", model, folder, "--text")) == expected


@pytest.mark.parametrize("text", ["", " \r\n\n", "\ufeff"])
def test_blank_text_has_no_sentences(cli, model, text):
    assert mixtron.load(model).annotate(text) == []
    assert printed(cli("predict", model, "--text", stdin=text.encode())) == []


@pytest.mark.parametrize(
    ("options", "content", "cause"),
    [
        ([], b"fine\r\ncaf\xe9 au lait", ":2: not valid UTF-8"),
        (["--nbest", "2"], b"a", "neither --nbest"),
        (["--to", "conll"], b"a", "did you mean 'conllu'"),
        (["--word-column", "1"], b"a", "--word-column is for corpus files"),
    ],
)
def test_bad_requests_are_refused(cli, write, model, options, content, cause):
    ran = cli("predict", model, write(content), "--text", *options)
    assert (ran.code, ran.out, cause in ran.err) == (2, "", True)


def test_python_refuses_what_is_not_text(model):
    with pytest.raises(mixtron.InputError, match="one string"):
        mixtron.load(model).annotate(["Rome", "fell"])


def test_a_column_that_no_tagger_gives_is_named(write):
    rows, templates = [[("a", "X", "lemma", "O")]], write("word[0]\n2[0]\n")
    with pytest.raises(mixtron.InputError, match="column 2, which raw text lacks"):
        mixtron.train(rows, task="ner", features=templates).annotate("a")


def test_a_tagger_has_no_spans_and_reads_the_treebanks_spelling():
    tagged = [
        ("``", "``"),
        ("Go", "VB"),
        ("-LRB-", "("),
        ("now", "RB"),
        ("-RRB-", ")"),
        ("''", "''"),
    ]
    (sentence,) = mixtron.train([tagged], task="pos", features="words").annotate('"Go (now)"')
    assert [token["text"] for token in sentence["tokens"]] == ['"', "Go", "(", "now", ")", '"']
    assert [token["label"] for token in sentence["tokens"]] == [tag for _, tag in tagged]
    assert sentence["spans"] == []


def test_a_parsers_tokens_have_heads():
    tree = [("Dogs", "N", 2, "nsubj"), ("bark", "V", 0, "root"), (".", "P", 2, "punct")]
    parser = mixtron.train([tree], task="parse", hash_bits=14, pos_tagger="auto")
    for sentence in parser.annotate("Dogs bark. Dogs bark."):
        found = [(token["text"], token["head"], token["label"]) for token in sentence["tokens"]]
        assert found == [(word, head, label) for word, _, head, label in tree]


def test_a_version_1_model_knows_its_words():
    sentences = json.loads((STORED / "v1-perceptron.json").read_text())["sentences"]
    known = inner(mixtron.load(STORED / "v1-perceptron.model")).known("word")
    assert known & {token[0] for sentence in sentences for token in sentence}


def test_a_version_1_parser_uses_the_taggers_that_it_was_trained_with():
    parser = mixtron.load(STORED / "v1-parser.model")
    (sentence,) = parser.annotate("Baba dodo.")
    found = [(token["head"], token["label"]) for token in sentence["tokens"]]
    assert [found] == parser.predict([["Baba", "dodo", "."]])


@pytest.fixture(scope="module")
def mentions(tmp_path_factory):
    """A model that labels a name by the word before its next or its last mention."""
    templates = tmp_path_factory.mktemp("mentions") / "templates"
    templates.write_text("word[0].is_title\nbias\nword[-1]@next1\nword[-1]@prev1\n")
    train, settings = [], {"learner": "perceptron", "order": 0, "scheme": "input"}
    for name, (cue, label) in zip("ABCDEFGH", [("mister", "B-PER"), ("the", "O")] * 4, strict=True):
        plain = [("see", "O"), (name * 3, label)]
        train += [plain, [(cue, "O"), (name * 3, "O")], plain]
    return inner(mixtron.train(train, task="ner", features=templates, **settings))


def batches_of(model, blocks, **options):
    frames = annotation.text_frames(model, blocks, **options)
    return (annotation.annotated(model, frame) for frame in frames)


def test_mentions_are_seen_across_batches(mentions, monkeypatch):
    filler = "so it goes\n\n" * 100
    text = f"see Zed\n\nsee Yan\n\n{filler}mister Zed\n\nthe Yan\n\n{filler}see Zed\n\nsee Yan"
    whole = [s for batch in batches_of(mentions, [text]) for s in batch]
    assert [[span["text"] for span in s["spans"]] for s in whole[:2]] == [["Zed"], []]
    monkeypatch.setattr(annotation, "_BATCH_CHARACTERS", 200)
    batches = list(batches_of(mentions, [f"{text}\n\n"]))
    assert len(batches) > 10 and [s for batch in batches for s in batch] == whole


def test_an_endless_paragraph_is_answered_while_it_is_read(mentions):
    def blocks():
        yield from ["so it goes " * 300] * 5
        pytest.fail("it read on, far past what it needs")

    assert next(batches_of(mentions, blocks()))[0]["tokens"][1]["text"] == "it"


@pytest.mark.parametrize(
    ("first", "options"),
    [("see Zed\fso\n\n", {}), ("see Zed\n", {"lines": True, "each_sentence": True})],
)
def test_text_is_answered_at_a_form_feed_or_if_asked_after_each_line(mentions, first, options):
    def blocks():
        yield first
        pytest.fail("it waited for more")

    assert next(batches_of(mentions, blocks(), **options))[0]["tokens"][1]["text"] == "Zed"
    found = batches_of(mentions, [f"{first}mister Zed"], **options)
    assert next(found)[0] == next(batches_of(mentions, ["see Zed"]))[0]


def test_a_model_of_records_takes_a_line_at_a_time_and_cuts_only_at_spaces(write):
    records = (
        f"<street> {n} Elm St., </street> <town> Town{n}, </town> <zip> {n}0001 </zip>"
        for n in range(1, 9)
    )
    model = mixtron.train(write("\n".join(records)), task="ner", format="fields", features="fields")
    found = model.annotate("12 Oak St., Salem, 97301\r\n7 N. Main St., Troy, 12180")
    assert [[(span["label"], span["text"]) for span in own["spans"]] for own in found] == [
        [("street", "12 Oak St.,"), ("town", "Salem,"), ("zip", "97301")],
        [("street", "7 N. Main St.,"), ("town", "Troy,"), ("zip", "12180")],
    ]
