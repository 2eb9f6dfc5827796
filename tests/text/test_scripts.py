"""Text in other scripts and normal forms: raw, in tokens and in lexicons. The inputs are made up."""

import json
import shutil
import unicodedata
from pathlib import Path

import numpy as np
import pytest
from peeking import digest, inner

import mixtron
from mixtron.corpus.in_memory import from_sentences

INPUTS = Path(__file__).parent / "inputs"


@pytest.fixture(scope="module")
def english():
    return mixtron.train(INPUTS / "tiny.conll", task="ner", epochs=1)


def cut(model, text, **options):
    text = text.read_text(encoding="utf-8") if isinstance(text, Path) else text
    return [[t["text"] for t in s["tokens"]] for s in model.annotate(text, **options)]


def tagged(*sentences):
    return [[(word, "X") for word in sentence.split()] for sentence in sentences]


@pytest.mark.parametrize(
    "text",
    [INPUTS / "stops-amharic.txt", "သူ လာတယ်။ ငါ သွားတယ်။ သူ စားတယ်။", "ខ្ញុំ ទៅ។ គាត់ មក។ យើង ដេក។"],
)
def test_every_scripts_full_stop_ends_a_sentence(english, text):
    assert list(map(len, cut(english, text))) == [3, 3, 3]


@pytest.mark.parametrize(
    "sentences",
    [["བཀྲ་ཤིས།", "ང་ཡིན།"], ["3\uff0e5円です\uff0e", "次です\uff0e"], ['वह बोला "जाओ।"', "फिर गया।"], ["Er rief „Geh!“", "Dann ging er."]],
)  # fmt: skip
def test_a_sentence_ends_with_its_stop_and_any_closing_quote(english, sentences):
    found = cut(english, " ".join(sentences))
    assert list(map("".join, found)) == [each.replace(" ", "") for each in sentences]


def test_a_footnote_stays_with_the_sentence_before_it(english):
    found = english.annotate((INPUTS / "stops-footnote.txt").read_text())
    assert [sentence["tokens"][0]["start"] for sentence in found] == [0, 20, 40]
    assert [token["text"] for token in found[0]["tokens"][2:4]] == ["closed", "."]


@pytest.mark.parametrize("ordinal", ["{}.", "{} ."])
def test_an_ordinal_ends_no_sentence_where_the_corpus_writes_so(english, ordinal):
    train = tagged(*(f"Sie kam am {ordinal.format(day)} Mai ." for day in (3, 21)))
    model, text = mixtron.train(train, task="pos"), "Er ging am 17. Mai. Es war 1990. Dann kam sie."
    first, *others = cut(model, text)
    assert (first, len(others)) == (f"Er ging am {ordinal.format(17)} Mai .".split(), 2)
    assert cut(english, text)[0][-2:] == ["17", "."]


def test_an_abbreviation_is_known_though_the_corpus_splits_its_period_off():
    train = tagged("Ptali se prof . Novák a doc . Malá .", "Přišel doc . Malý .")
    found = cut(mixtron.train(train, task="pos"), "Přišel doc. Černý. Ptali se.")
    assert found == [["Přišel", "doc", ".", "Černý", "."], ["Ptali", "se", "."]]


def test_records_are_one_on_a_line_by_the_option_or_by_the_model(english, cli, write, tmp_path):
    path = INPUTS / "addresses.txt"
    expected = [line.split() for line in path.read_text().splitlines()]
    assert cut(english, path, lines=True) == expected != cut(english, path)
    english.save(tmp_path / "m")
    printed = cli("predict", tmp_path / "m", path, "--text", "--lines").out.splitlines()
    assert list(map(json.loads, printed)) == english.annotate(path.read_text(), lines=True)
    assert cut(english, "It fell. It rose.", lines=True) == [["It", "fell", ".", "It", "rose", "."]]
    records = write("<street> 1 Ash Rd </street> <town> Ely </town> <zip> 55731 </zip>\n")
    assert cut(mixtron.train(records, task="ner", format="fields"), path) == expected


def test_the_vowel_signs_of_burmese_stay_in_their_words():
    model = mixtron.train(INPUTS / "words-burmese.conll", task="pos")
    words = (INPUTS / "words-burmese.txt").read_text(encoding="utf-8").split()
    assert cut(model, " ".join(words)) == cut(model, "".join(words)) == [words]


@pytest.fixture(scope="module")
def unspaced():
    """Sentences of 30 words of one to three Chinese characters, of which some are in two words."""
    rng = np.random.default_rng(0)
    letters = [chr(0x4E00 + n) for n in range(45)]
    words = ["".join(rng.choice(letters, 1 + n % 3)) for n in range(30)]
    return [[(words[n], f"T{n % 3}") for n in rng.integers(30, size=8)] for _ in range(300)]


@pytest.fixture(scope="module")
def segmenting(unspaced, tmp_path_factory):
    path = tmp_path_factory.mktemp("unspaced") / "model"
    mixtron.train(unspaced[:250], task="pos", epochs=2).save(path)
    return mixtron.load(path)


def test_a_model_of_an_unspaced_script_cuts_words_as_its_corpus_does(segmenting, unspaced):
    gold = [[word for word, _ in sentence] for sentence in unspaced[250:]]
    found = cut(segmenting, "\n".join(map("".join, gold)), lines=True)
    assert sum(a == b for a, b in zip(gold, found, strict=True)) >= 45


def test_a_model_that_goes_on_keeps_cutting_the_old_words(segmenting, unspaced):
    model = mixtron.train([[("甲乙", "T1"), ("丙", "T0")]], task="pos", init=segmenting)
    words = [word for word, _ in unspaced[0]]
    assert cut(model, f"{''.join(words)}\n甲乙丙", lines=True) == [words, ["甲乙", "丙"]]


def test_spaced_text_is_not_left_to_the_segmenter(segmenting):
    assert cut(segmenting, "Mr. Smith can't.") == [["Mr.", "Smith", "ca", "n't", "."]]


def test_spaces_are_tokens_if_the_corpus_has_them_so(cli, write, tmp_path):
    words = ["กิน", "ข้าว", " ", "บ้าน"]
    (model := mixtron.train([[(w, f"T{len(w)}") for w in words]], task="pos")).save(tmp_path / "m")
    (found,) = model.annotate("กินข้าว\tบ้าน")
    assert [(t["start"], t["label"]) for t in found["tokens"]][2:] == [(7, "T1"), (8, "T4")]
    out = cli("predict", tmp_path / "m", write("".join(words)), "--text", "--to", "conllu").out
    rows = [line.split("\t") for line in out.splitlines() if line[:1].isdigit()]
    assert [(row[0], row[1], row[9]) for row in rows][1:] == [("2", "ข้าว", "_"), ("3", "บ้าน", "_")]


def test_a_spaced_corpus_with_some_chinese_has_no_segmenter():
    assert inner(mixtron.train(tagged("We saw 北京 today"), task="pos")).segmenter is None


def test_an_address_is_one_token_among_chinese(english, segmenting):
    for model in (english, segmenting):
        assert "info@example.org" in cut(model, INPUTS / "address-in-chinese.txt")[0]
        assert "http://example.org/a" in cut(model, "请看http://example.org/a的说明。")[0]


CZECH = ["Účetní jednotky vedou účetnictví", "Žák Čeněk píše úkol", "Řekl Čeněk č. 5"]


@pytest.mark.parametrize("task", ["pos", "ner", "parse"])
def test_decomposed_accents_are_the_same_words(task, write):
    def corpus(form):
        rows = [unicodedata.normalize(form, line).split() for line in CZECH]
        if task == "parse":
            return [[(w, "X", at, f"L{at}") for at, w in enumerate(row)] for row in rows]
        return [[(w, "B-X" if w[0].isupper() else "O") for w in row] for row in rows]

    settings = {"hash_bits": 12} if task == "parse" else {}
    settings = settings or {"gazetteer": write(unicodedata.normalize("NFD", "Čeněk\n"))}
    model, twin = (mixtron.train(corpus(f), task=task, **settings) for f in ("NFC", "NFD"))
    assert digest(model) == digest(twin)
    bare, composed = ([[token[:2] for token in s] for s in corpus(f)] for f in ("NFD", "NFC"))
    assert model.predict(bare) == model.predict(composed)


def test_output_keeps_decomposed_accents(cli, write, tmp_path):
    train = [[(word, f"T{len(word)}") for word in line.split()] for line in CZECH]
    (model := mixtron.train(train, task="pos")).save(tmp_path / "m")
    words = unicodedata.normalize("NFD", CZECH[0]).split()
    expected = [f"{word} {tag}" for word, (_, tag) in zip(words, train[0], strict=True)]
    printed = cli("predict", tmp_path / "m", write("\n".join(words))).out
    assert printed.split() == " ".join(expected).split()
    text = "Řekl Čeněk č. 5. Ž. Žák píše."
    found = cut(model, unicodedata.normalize("NFD", text))
    assert found == [[unicodedata.normalize("NFD", word) for word in s] for s in cut(model, text)]


def classes(model, group, words):
    lexicon = inner(model).design.extractor.lexicons[group]
    return next(
        iter(lexicon.columns(from_sentences([words], labelled=False), "").values())
    ).values()


def test_induced_classes_are_of_words_with_their_combining_marks():
    train = INPUTS / "induce-hindi.conll"
    model = mixtron.train(train, task="pos", induce=INPUTS / "induce-hindi.txt", classes=2)
    words = sorted({word for sentence in mixtron.read(train).words for word in sentence})
    assert len(words) == 8 and "?" not in classes(model, "induced", words)


def test_the_text_to_induce_from_may_be_in_an_archive(tmp_path):
    packed = shutil.make_archive(tmp_path / "text", "zip", INPUTS, "induce-hindi.txt")
    models = (
        mixtron.train(INPUTS / "induce-hindi.conll", task="pos", induce=text, classes=2)
        for text in (packed, INPUTS / "induce-hindi.txt")
    )
    assert len(set(map(digest, models))) == 1


def test_induced_classes_are_of_words_as_the_corpus_cuts_them(unspaced, write):
    text = write("\n".join("".join(word for word, _ in sentence) for sentence in unspaced[250:]))
    model = mixtron.train(unspaced[:250], task="pos", epochs=1, induce=text, classes=2)
    words = sorted({word for sentence in unspaced for word, _ in sentence})
    assert "?" not in classes(model, "induced", words)


def test_phrases_match_in_turkish_cases(write):
    model = mixtron.train(
        INPUTS / "case-turkish.conll",
        task="ner",
        features=write("bias\n"),
        gazetteer=INPUTS / "case-turkish.gaz",
    )
    assert model.predict(INPUTS / "case-turkish.words") == [["B-LOC"]] * 5


@pytest.mark.parametrize(
    ("words", "places"),
    [
        ("New York", "BE"),
        ("Marie Curie", "BE"),
        ("St. John 's", "BIE"),
        ("ST . JOHN\u2019S", "BIE"),
        ("北京 大学", "BE"),
        ("北京大学", "S"),
        ("北京 大学生", "??"),
        ("STRASSE", "S"),
        ("I ran", "??"),
    ],
)
def test_phrases_match_however_the_text_is_cut(write, words, places):
    listed = (INPUTS / "gazetteer-nbsp.txt").read_text(encoding="utf-8")
    gazetteer = write(f"{listed}St. John's\n北京大学\nStraße\nIran\n")
    model = mixtron.train(tagged("Paris"), task="pos", epochs=1, gazetteer=gazetteer)
    assert "".join(name[0] for name in classes(model, "gazetteer", words.split())) == places
