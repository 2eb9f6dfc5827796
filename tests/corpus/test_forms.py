"""Corpora in the forms that people have them: each is learned, tagged and scored like the clean one.

The files in inputs/ are model-written, and hold the same 4 sentences, 28 tokens and 8 entities.
"""

import csv
import io
import json
import re
from pathlib import Path

import conllu
import pandas as pd
import pytest

import mixtron
from mixtron import InputError

INPUTS = Path(__file__).parent / "inputs"
CLEAN = INPUTS / "clean.conll"
SENTENCES = [
    [tuple(line.split("\t")) for line in block.strip().split("\n")]
    for block in CLEAN.read_text().strip().split("\n\n")
]
WORDS = [[word for word, _ in sentence] for sentence in SENTENCES]
LABELS = [[label for _, label in sentence] for sentence in SENTENCES]
ROWS = [(s, t, *row) for s, rows in enumerate(SENTENCES) for t, row in enumerate(rows, 1)]
QUICK = ["--learner", "perceptron", "--features", "words", "--order", 1, "--epochs", 30]


def columns(row):
    """The clean corpus, with each token written by a function of (sentence, token, word, label)."""
    return "".join("\n" * (t == 1 < s + 1) + row(s, t, w, x) + "\n" for s, t, w, x in ROWS)


def table(header, row, **dialect):
    text = io.StringIO()
    rows = [header.split(",")] * bool(header) + [row(*each) for each in ROWS]
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def records(record):
    return "".join(json.dumps(record(*pair)) + "\n" for pair in zip(WORDS, LABELS, strict=True))


def with_offsets(words, labels):
    starts = [len(" ".join([*words[:at], ""])) for at in range(len(words))]
    tokens = [{"start": at, "end": at + len(word)} for at, word in zip(starts, words, strict=True)]
    spans = []
    for token, label in zip(tokens, labels, strict=True):
        if label[0] == "B":
            spans.append(token | {"label": label[2:]})
        elif label[0] == "I":
            spans[-1]["end"] = token["end"]
    return {"text": " ".join(words), "tokens": tokens, "spans": spans, "answer": "accept"}


NAMES = sorted({label for labels in LABELS for label in labels})
FRAME = pd.DataFrame(ROWS, columns=["sentence_id", "token_id", "word", "tag"])
MADE = {
    "type-first": (columns(lambda s, t, w, x: f"{w} {'-'.join(x.split('-')[::-1])}"), ""),
    "ids-last.csv": (table("word,tag,id", lambda s, t, w, x: (w, x, s)), ""),
    "ids-last-unheaded.csv": (table("", lambda s, t, w, x: (w, x, s)), "--label-column 1"),
    "ids-restart.csv": (table("doc,sentence,word,tag", lambda s, t, w, x: (s, 1, w, x)), ""),
    "token-numbers.csv": (table("id,word,tag", lambda s, t, w, x: (t, w, x)), ""),
    "text-ids.csv": (table("", lambda s, t, w, x: (f"s{s}", w, x)), "--sentence-column 0"),
    "german.csv": (
        table("Satz,Wort,Klasse", lambda s, t, w, x: (s, w, x), delimiter=";"),
        "--sentence-column Satz --word-column Wort --label-column Klasse",
    ),
    "pandas-unheaded.tsv": (FRAME.drop(columns="token_id").to_csv(sep="\t", header=False), ""),
    "two-ids-unheaded.csv": (table("", lambda s, t, w, x: (s // 3, s % 3, w, x)), ""),
    "late-ids": (columns(lambda s, t, w, x: f"{s + 500} {w} {x}"), ""),
    "sampled-rows": (columns(lambda s, t, w, x: f"{100 * s + 50 + t} {w} {x}"), ""),
    "indented.tsv": (columns(lambda s, t, w, x: f"\t{w}\t{x}"), "--label-column 1"),
    "pandas.csv": (FRAME.to_csv(), ""),
    "pandas-quoted.tsv": (FRAME.to_csv(sep="\t", quoting=csv.QUOTE_ALL), ""),
    "r-table.txt": (
        '"sentence" "word" "tag"\n'
        + "".join(f'"{n}" {s} "{w}" "{x}"\n' for n, (s, _, w, x) in enumerate(ROWS, 1)),
        "",
    ),
    "empty-cells.tsv": (columns(lambda s, t, w, x: f"{w}\t{'N' * (t % 3 == 0)}\t{x}"), ""),
    "with-id.conllup": (
        "# global.columns = NER FORM ID\n" + columns(lambda s, t, w, x: f"{x}\t{w}\t{t}"),
        "",
    ),
    "corenlp": (
        columns(lambda s, t, w, x: f"{t}\t{w}\t{w.lower()}\tN\t{x}\t{t - 1}\tdep"),
        "--word-column 1 --label-column 4",
    ),
    "annotators": (
        columns(lambda s, t, w, x: f"{t}\t{w}\t{x}\t-\tann{s}"),
        "--label-column 2",
    ),
    "ten-columns": (  # of which the last has a link on the first token alone
        columns(
            lambda s, t, w, x: f"{t}\t{w}\t{w}\tN\tn\t_\t{x}\tO\t_\t{'_' if s or t > 1 else 'wiki'}"
        ),
        "--label-column 6",
    ),
    "links-last": (
        columns(lambda s, t, w, x: f"{w}\t{x}\t{'_' if s or t > 1 else 'wiki'}"),
        "--label-column 1",
    ),
    "conll-2012": (
        "#begin document (a); part 000\n"
        + columns(lambda s, t, w, x: f"a 0 {t - 1}  {w} N * - - - - {x} {'* ' * s}-")
        + "\n#end document\n",
        "--word-column 3 --label-column 10",
    ),
    "bars": (
        "".join(" ".join(map("|".join, sentence)) + "\n" for sentence in SENTENCES),
        "--format inline --tag-separator |",
    ),
    "numbers.jsonl": (
        records(lambda w, x: {"ner_tags": [*map(NAMES.index, x)], "tokens": w, "pos_tags": w}),
        f"--label-names {','.join(NAMES)}",
    ),
    "own-keys.json": (
        records(lambda w, x: {"mots": w, "genres": x}),
        "--word-column mots --label-column genres",
    ),
    "prodigy.jsonl": (records(with_offsets), ""),
    "words-and-offsets.jsonl": (records(lambda w, x: with_offsets(w, x) | {"tokens": w}), ""),
    "tweets.csv": (table("tweet_id,token,label", lambda s, t, w, x: (f"t{s}", w, x)), ""),
}
GIVEN = {
    "clean.conll": "",
    "two-label-columns.tsv": "--label-column 2",
    "plus.conllup": "",
    "label-first.txt": "--label-column 0 --word-column 1",
    "crfsuite-attributes.txt": "--label-column 0 --word-column 1",
    "misc-key.conllu": "--label-column name",
    "id-is-the-sentence.csv": "",
    "quoted.tsv": "",
    "pandas-index.tsv": "",
    "blank-token.tsv": "",
    "ioe2.txt": "",
    "bmes.txt": "",
    "underscore-tags.txt": "",
    "outside-as-i-o.conll": "",
    "bracketed-spans.conll": "",
    "word-slash-tag.txt": "--format inline",
    "tokens-and-tags.jsonl": "",
    "text-and-offsets.jsonl": "",
    "language-prefix.txt": "",
}
OTHER_WORDS = ("crfsuite-attributes.txt", "blank-token.tsv", "language-prefix.txt")


@pytest.mark.parametrize("name", [*GIVEN, *MADE])
def test_a_form_is_learned_tagged_and_scored(cli, write, tmp_path, name):
    path, options = (
        (write(MADE[name][0], name), MADE[name][1])
        if name in MADE
        else (INPUTS / name, GIVEN[name])
    )
    options, model = options.split(), tmp_path / "model"
    trained = cli("train", path, "-o", model, "--task", "ner", *QUICK, *options)
    assert "4 sentences, 28 tokens" in trained.err
    tagged = cli("predict", model, path, *options)
    predicted = write(tagged.out, f"predicted/{name}")
    scored = cli("score", path, predicted, "--task", "ner", "--json", *options)
    scores = json.loads(scored.out or scored.err)
    found = {kind: counts["correct"] for kind, counts in scores["types"].items()}
    assert (found, scores["accuracy"], scores["f1"]) == ({"LOC": 3, "ORG": 2, "PER": 3}, 100, 100)
    if name not in OTHER_WORDS:
        assert mixtron.score(LABELS, mixtron.load(model).predict(WORDS), task="ner")["f1"] == 100


@pytest.mark.parametrize("scheme", ["input", "iob2", "iobes"])
@pytest.mark.parametrize(
    "name",
    [
        "ioe2.txt",
        "bmes.txt",
        "underscore-tags.txt",
        "bare-types.tsv",
        "outside-as-i-o.conll",
        "bracketed-spans.conll",
    ],
)
def test_a_saved_model_writes_the_spelling_of_its_corpus(tmp_path, name, scheme):
    lines = [line.split() for line in (INPUTS / name).read_text().split("\n") if line]
    quick = {
        "learner": "perceptron",
        "features": "words",
        "order": 1,
        "weights": "last",
        "scheme": scheme,
    }
    mixtron.train(INPUTS / name, task="ner", **quick).save(tmp_path / "model")
    model = mixtron.load(tmp_path / "model")
    assert [label for each in model.predict(WORDS) for label in each] == [x for _, x in lines]
    assert {label for _, label in lines} <= set(model.labels)


def test_bare_types_are_io(cli):
    found = json.loads(cli("inspect", INPUTS / "bare-types.tsv", "--json").out)
    assert (found["scheme"], found["spans"]) == ("io", 7)


@pytest.mark.parametrize("name", ["misc-key.conllu", "plus.conllup", "word-slash-tag.txt"])
def test_labels_that_are_filled_in_place_give_back_the_gold_file(cli, write, tmp_path, name):
    gold, options = (INPUTS / name).read_text(), GIVEN[name].split()
    cli("train", INPUTS / name, "-o", tmp_path / "m", "--task", "ner", *QUICK, *options)
    blank = write(re.sub("[BI]-[A-Z]+", "O", gold))
    assert cli("predict", tmp_path / "m", blank, *options * (name[-1] == "t")).out == gold


def test_text_without_labels_gains_them_in_its_own_format(cli, write, tmp_path):
    cli("train", INPUTS / "plus.conllup", "-o", tmp_path / "m", "--task", "ner", *QUICK)

    def tagged(text, *options):
        return cli("predict", tmp_path / "m", write(text), *options).out

    (tokens,) = conllu.parse(tagged("# global.columns = FORM XPOS\nin\tIN\nPorto\tNNP\n"))
    assert [token["ne"] for token in tokens] == ["O", "B-LOC"]
    assert tagged("in  Porto .\n", "--format", "inline") == "in/O  Porto/B-LOC ./O\n"
    assert json.loads(tagged('{"tokens": ["in", "Porto"]}'))["predicted"] == ["O", "B-LOC"]
    assert json.loads(tagged('{"text": "in\\n Porto."}'))["predicted"] == [[4, 9, "LOC"]]
    assert tagged("in Porto\n", "--format", "fields") == "<O> in </O> <LOC> Porto </LOC>\n"
    assert tagged("in Porto\n", "--format", "field-lines") == "in |O\nPorto |LOC\n"
    assert tagged("word\ttag\nin\t\nPorto\t\n") == "word\ttag\tpredicted\nin\t\tO\nPorto\t\tB-LOC\n"


@pytest.mark.parametrize(
    ("name", "task", "message"),
    [
        ("two-label-columns.tsv", "ner", "columns 2 and 3 both hold span labels.*--label-column 2"),
        ("label-first.txt", "pos", "are span labels.*--label-column 0 --word-column 1"),
        ("crfsuite-attributes.txt", "pos", "are span labels"),
        ("word-slash-tag.txt", "ner", "pass --format inline$"),
        ("sentence-per-row.csv", "ner", "a whole sentence in a cell"),
        ("plain-sentences.txt", "ner", "--text"),
        ("labels-only.txt", "ner", "only one column"),
    ],
)
def test_a_doubtful_form_is_refused_by_cause(name, task, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        mixtron.train(INPUTS / name, task=task)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("#FORMAT=WebAnno TSV 3.2\n\n#Text=Hi\n1-1\t0-2\tHi\t_\n", ":1: .*WebAnno.*unsupported"),
        ("#FORMAT=WebAnno TSV 3.3\n1-1\t0-2\tHi" + "\t_" * 7, "WebAnno.*unsupported"),
        ("Al sings a song .\nBo ran a mile !\n", "--text"),
        (
            "id\tsentence\tword_labels\n1\tAl sings .\tN,V,P\n2\tBo ran .\tN,V,P\n",
            "a whole sentence in a cell",
        ),
        (columns(lambda s, t, w, x: f"{w} {x[2:] or x} {x[2:] or x}"), "both hold span labels"),
        ("( (S (NN a)))\n", "--format brackets"),
        (table("sentence,pos,tag", lambda s, t, w, x: (s, w, x)), ":1: .*no column of words"),
        ("word\ttag\n\tO\n\tO\n", "the column of words is empty"),
        ("T1\tPER 0 4\tMara\n", "brat.*unsupported"),
        ('<?xml version="1.0"?>\n<a/>\n', "XML.*unsupported"),
        ('[\n {"tokens": ["a"]}\n]\n', "one JSON array"),
        ("The_DT cat_NN\nA_DT dog_NN\n", "--format inline --tag-separator '_'"),
        ("<a> b </a> <c> d </c>\n", "--format fields"),
        ("Homer Spit |3\nAK |6\n", "--format field-lines"),
        (columns(lambda s, t, w, x: f"T{t % 3} {w}"), "more than they have words"),
        (MADE["text-ids.csv"][0], "--sentence-column"),
        ("".join(f"s{n // 4} w{n % 30} O\n" for n in range(400)), "--sentence-column"),
        (columns(lambda s, t, w, x: f"{x} N {w}"), "--label-column 0 --word-column 2"),
        (columns(lambda s, t, w, x: f"{w}|{x}"), "put a tab before each tag"),
        (MADE["conll-2012"][0], "--word-column"),
        (MADE["annotators"][0], ":1: column 4 stays the same.*pass --label-column 2 "),
        (MADE["ten-columns"][0], ":1: column 9 stays the same.*pass --label-column 6 "),
        (MADE["corenlp"][0], "pass --label-column 4 "),
        (
            columns(lambda s, t, w, x: f"{w} {x} T{t}"),
            "'T1' is not a span label.*--label-column 1 ",
        ),
        (MADE["numbers.jsonl"][0], "--label-names"),
        (table("word,tag,label", lambda s, t, w, x: (w, x, x)), "both hold span labels"),
        ('{"tokens": ["a", "b"], "tags": ["O"]}', ":1: tags has 1 items, and tokens has 2"),
        ('{"tokens": ["\\ud800"], "tags": ["O"]}', ":1: .*surrogate"),
        ('{"text": "ab", "label": [[0, 2, "X"], [1, 2, "Y"]]}', ":1: .*overlap"),
        ('{"text": "ab", "label": [[0, 3, "X"]]}', ":1: .*not within the text"),
        ("a (X*\nb *\n\nc *)\n", ":2: the brackets"),
        ("a O\nb b-per\nc O\n", ":2: 'b-per' is not a span label"),
        ("a DT\nb NN\nc VB\nd O\ne NN\n", ":1: 'DT' is not a span label"),
        ("a\tB-X\nb\t\nc\t\n", ":2: there is no label O.*--label-map _=O"),
    ],
    ids=lambda text: text[:12],
)
def test_other_files_are_refused_by_cause(write, text, message):
    with pytest.raises(InputError, match=message):
        mixtron.train(write(text), task="ner")


def test_the_text_of_a_record_is_cut_finely(write):
    record = {"text": "Porto-based firm, né 😀Lumo's.", "label": [[0, 5, "LOC"], [22, 26, "ORG"]]}
    (sentence,) = mixtron.read(write(json.dumps(record)))
    assert (
        " ".join(map("/".join, sentence))
        == "Porto/B-LOC -/O based/O firm/O ,/O né/O 😀/O Lumo/B-ORG 's/O ./O"
    )


def test_with_tabs_a_cell_keeps_its_place(write, caplog):
    corpus = mixtron.read(write("a\t\tO\n \tSP\tO\n\tNN\tO\nb\tNN\t\n"))
    assert corpus[0] == [("a", "_", "O"), (" ", "SP", "O"), ("_", "NN", "O"), ("b", "NN", "_")]
    assert "empty first cell or word: 1" in caplog.text


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC])
@pytest.mark.parametrize("separator", "\t,;")
def test_odd_words_come_back_from_pandas(write, separator, quoting):
    words = ['"', 'a"b', "a\tb", " ", "NA", ",", ";", "#", "New York", "\\"]
    frame = pd.DataFrame({"sentence": 1, "word": words, "tag": "O"})
    assert mixtron.read(write(frame.to_csv(sep=separator, quoting=quoting))).words == [words]


@pytest.mark.parametrize("row", ["{} NUM", "{} CD O"])
@pytest.mark.parametrize("sentences", [["1 2 3 4", "1 2 3"], ["3 3 7", "12 40"], ["5 6", "8 9"]])
def test_numerals_are_words(cli, write, tmp_path, sentences, row):
    words = [sentence.split() for sentence in sentences]
    path = write("".join("".join(row.format(w) + "\n" for w in each) + "\n" for each in words))
    assert mixtron.read(path).words == mixtron.read(path, labelled=False).words == words


def test_labels_alone_are_scored_against_the_gold_file(write):
    assert mixtron.score(CLEAN, INPUTS / "labels-only.txt", task="ner")["correct"] == 8
    shifted = write((INPUTS / "labels-only.txt").read_text().replace("O\n\n", "\nO\n", 1))
    with pytest.raises(InputError, match=":9: only one of"):
        mixtron.score(CLEAN, shifted, task="ner")


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("a B-PER\nb B-Per\n", ":2: 'B-Per' and 'B-PER' are two labels"),
        ("a NN\nb NN.\n", ":2: 'NN.' and 'NN' are two labels"),
    ],
)
def test_what_looks_alike_and_is_not_gets_a_warning(write, caplog, text, warning):
    mixtron.read(write(text))
    assert re.search(warning, caplog.text)


def test_excel_quotes_the_commas_of_a_tabbed_file(write):
    path = write('Word\tLabel\n"1,000"\tO\n","\tO\n""""\tO\nmore\tO\n')
    assert mixtron.read(path).words == [["1,000", ",", '"', "more"]]


def test_an_inline_token_may_have_a_pos_tag_too(cli, write, tmp_path):
    gold = "".join(" ".join(f"{w}|N|{x}" for w, x in sentence) + "\n" for sentence in SENTENCES)
    options, model = ["--format", "inline", "--tag-separator", "|"], tmp_path / "m"
    assert mixtron.read(write(gold), format="inline", tag_separator="|").words == WORDS
    cli("train", write(gold), "-o", model, "--task", "ner", *QUICK, *options)
    assert cli("predict", model, write(re.sub("[BI]-[A-Z]+", "O", gold)), *options).out == gold


def test_a_model_does_not_tag_a_column_of_labels(cli, tmp_path):
    options, model = GIVEN["label-first.txt"].split(), tmp_path / "m"
    cli("train", INPUTS / "label-first.txt", "-o", model, "--task", "ner", *QUICK, *options)
    assert "are span labels; pass --word-column" in cli("predict", model, CLEAN).err
    assert cli("predict", model, CLEAN, "--word-column", 0).code == 0


def test_lemmas_are_not_taken_for_pos_tags(cli, write, tmp_path):
    path, model = write(columns(lambda s, t, w, x: f"{w}am {w}s N {x}")), tmp_path / "m"
    assert mixtron.read(path)[0][0] == (WORDS[0][0] + "am", LABELS[0][0])
    assert "repeats the words" in cli("train", path, "-o", model, "--task", "ner", *QUICK).err
    assert "repeats the words" not in cli("predict", model, path).err


def test_a_quoted_tab_is_a_token(write):
    assert mixtron.read(write('word\ttag\na\tO\n"b\tc"\tO\nd\tO\n')).words == [["a", "b\tc", "d"]]


def test_a_language_prefix_gets_a_warning(caplog):
    mixtron.read(CLEAN)
    assert not caplog.text
    mixtron.read(INPUTS / "language-prefix.txt")
    assert "every word has a prefix like 'en:'" in caplog.text


@pytest.mark.parametrize(
    ("row", "options"),
    [
        ("{t}\t{w}\t{w}\tN\tO\t{h}\tdep", "--pos-column 3 --head-column 5 --deprel-column 6"),
        (
            "{t}\t{w}\t_\t_\tN\tN\t_\t_\t{h}\t{h}\tdep\tdep\t_\t_{more}",
            "--word-column 1 --pos-column 4 --label-column 8",
        ),
    ],
    ids=["CoreNLP", "CoNLL-2009"],
)
def test_trees_are_read_from_named_columns(cli, write, tmp_path, row, options):
    path = write(columns(lambda s, t, w, _: row.format(t=t, w=w, h=t - 1, more="\t_" * s)))
    small = ["--task", "parse", *options.split()]
    assert cli("train", path, "-o", tmp_path / "m", *small, "--set", "hash_bits=12").code == 0
    parsed = write(cli("predict", tmp_path / "m", path, *options.split()).out, "parsed")
    for files in ([path, parsed], [parsed]):
        scores = json.loads(cli("score", *files, *small, "--json").out)
        assert (scores["tokens"], scores["uas"]) == (28, 100)
