import json
import re
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from peeking import digest, inner

import mixtron
from mixtron import InputError
from mixtron.corpus.in_memory import from_sentences
from mixtron.features.lexicons.building import _of_phrases, build_lexicon
from mixtron.features.lexicons.files import read_vectors
from mixtron.features.lexicons.settings import LexiconSource
from mixtron.sources.spacy_lexicons import string_key
from mixtron.training.segmenter import lexicon_for

# Nothing but a lexicon tells the people from the places, and half of each are not in training.
PEOPLE, PLACES = ([f"w{n}" for n in range(first, 40, 2)] for first in (0, 1))
TRAIN, TEST = (
    [
        [("saw", "O"), (word, f"B-{kind}")]
        for kind, words in (("PER", PEOPLE), ("LOC", PLACES))
        for word in words[half::2]
    ]
    for half in (0, 1)
)
FILES = {
    "clusters": [f"0110\t{w}\t7" for w in PEOPLE] + [f"1011\t{w}" for w in PLACES],
    "vectors": [f"{w} 1 0.{w[1:]}e-2" for w in PEOPLE] + [f"{w} -0.{w[1:]}e-2 1" for w in PLACES],
    "gazetteer": [f"{w}\tperson" for w in PEOPLE] + [f"{w.upper()}\tplace" for w in PLACES],
}


def trained(**settings):
    return mixtron.train(
        TRAIN, task="ner", features="words", learner="perceptron", classes=2, **settings
    )


def f_on_test(model):
    labels = [[label for _, label in sentence] for sentence in TEST]
    words = [[word for word, _ in sentence] for sentence in TEST]
    return mixtron.score(labels, model.predict(words), task="ner")["f1"]


def classes(lexicon, *sentences):
    corpus = from_sentences(
        [s.split() if isinstance(s, str) else s for s in sentences], labelled=False
    )
    return [column.values() for column in lexicon.columns(corpus, "g").values()]


@pytest.mark.parametrize("kind", FILES)
@pytest.mark.parametrize("more", [{}, {"hash_bits": 16}], ids=str)
def test_a_lexicon_teaches_unseen_words_and_the_model_needs_no_file(write, tmp_path, kind, more):
    path = write("\n".join(FILES[kind]))
    trained(**{kind: path}, **more).save(tmp_path / "m")
    assert digest(trained(**{kind: [path]}, without=kind, **more)) == digest(trained(**more))
    path.unlink()
    model = mixtron.load(tmp_path / "m")
    assert (f_on_test(model), f_on_test(trained())) == (100, 50)
    assert model.annotate(f"saw {PLACES[1]}")[0]["spans"][0]["label"] == "LOC"
    assert f_on_test(mixtron.train(TRAIN, task="ner", init=model)) == 100


def test_the_options_repeat(cli, write, toy, tmp_path):
    files = [write("\n".join(FILES["gazetteer"][half::2]), f"{half}.txt") for half in (0, 1)]
    options = [word for path in files for word in ("--gazetteer", path)]
    assert (
        cli("train", toy / "dev.conll", "-o", tmp_path / "m", "--task", "ner", *options).code == 0
    )
    assert inner(mixtron.load(tmp_path / "m")).templates.groups[-2:] == ["gazetteer", "gazetteer2"]
    refused = cli("train", toy / "dev.conll", "-o", files[0], "--task", "ner", *options)
    assert "it is not replaced" in refused.err


@pytest.mark.parametrize("kind", FILES)
@pytest.mark.parametrize(
    "saved", [lambda t: "\ufeff" + t.replace("\n", " \r\n\r\n"), lambda t: t.encode("utf-16")]
)
def test_a_file_as_people_save_it_is_the_clean_one(write, kind, saved):
    text = "\n".join(FILES[kind]) + "\n"
    clean, other = write(text, "clean"), write(saved(text), "other")
    assert digest(trained(**{kind: clean})) == digest(trained(**{kind: other}))


@pytest.mark.parametrize(
    ("kind", "text", "cause"),
    [
        ("clusters", "01\ta\nb\t01\n", ":2: expected bits"),
        ("clusters", "\n", ": this file is empty"),
        ("vectors", "a 1 2\nb 1\n", ":2: expected a word and 2 numbers, but found 1"),
        ("vectors", "a 1 2\nb 1 2 3\n", ":2: expected a word and 2 numbers, but found 3"),
        ("vectors", "2 2\na 1 2\nb 1 x\n", ":3: expected a word and 2 numbers"),
        ("vectors", "a 1 2\nb 1 nan\n", ":2: a number of this vector is not finite"),
        ("vectors", "5 2\n", ": there are no vectors"),
        ("vectors", "1 2\n 1 2\n", ": there are no vectors"),
        ("vectors", "a 1 2\n7 1\n", ":2: expected a word and 2 numbers, but found 1"),
        ("vectors", "1 2\na 1 2\nb 2 1\n", ":1: the header says 1 vectors, and the file has 2"),
        ("gazetteer", "a\nb\tX\tY\n", ":2: expected a phrase"),
        ("gazetteer", "Rome,LOC\nNew York,LOC\n", ":1: this looks like CSV"),
        ("gazetteer", "a\n\tLOC\n", ":2: there is no phrase"),
        ("gazetteer", "a " * 101, ":1: a phrase of over 100 words"),
    ],
)
def test_a_bad_file_is_refused_by_line(write, kind, text, cause):
    with pytest.raises(InputError, match=re.escape("bad" + cause)):
        trained(**{kind: write(text, "bad")})


INPUTS = Path(__file__).parents[1] / "corpus" / "inputs"
VECTOR_WORDS = ["cat", "the", "sang", "left"]


def words_of(path):
    return [word for word, _ in read_vectors(str(path))]


@pytest.mark.parametrize(
    "name", ["vectors.vec.zip", "vectors.vec.zip/vectors.vec", "vectors-blank-word.vec"]
)
def test_vectors_are_read_as_downloaded(name):
    assert words_of(INPUTS / name) == VECTOR_WORDS


@pytest.mark.parametrize("text", [" 0.1 2\na 1 2\n7 2 1\n", " a 1 2\n\t1 2\n 7 2 1\n"])
def test_a_vector_without_a_word_is_passed_over_and_a_numeral_is_a_word(write, text):
    assert words_of(write(text)) == ["a", "7"]


def test_vectors_that_fall_short_of_their_header_are_refused(write):
    path = INPUTS / "vectors-cut-short.vec"
    with pytest.raises(InputError, match=r":1: .*says 400 vectors.* has 4;.*remove this line"):
        trained(vectors=path)
    assert words_of(write(path.read_text().partition("\n")[2])) == VECTOR_WORDS


def test_a_lexicon_in_another_encoding_is_to_be_converted(cli, write, tmp_path):
    path = INPUTS / "vectors-latin1.vec"
    train = ["train", INPUTS / "tiny.conll", "-o", tmp_path / "m", "--task", "ner"]
    refusal = cli(*train, "--vectors", path, "--encoding", "latin-1").err
    assert ":6: not valid UTF-8; convert it, as by iconv -f latin1 -t utf-8" in refusal
    assert words_of(write(path.read_text("latin1"))) == [*VECTOR_WORDS, "café"]


@pytest.mark.parametrize("kind", FILES)
def test_a_zip_of_several_lexicons_needs_one_named(tmp_path, kind):
    path = tmp_path / "all.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("README.txt", "What this is")
        archive.writestr("a.txt", "\n".join(FILES[kind]))
    assert f_on_test(trained(**{kind: path})) == 100
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("b.txt", FILES[kind][0])
    with pytest.raises(InputError, match="holds 2 files; name one") as error:
        trained(**{kind: path})
    assert f_on_test(trained(**{kind: str(error.value).partition("as in ")[2]})) == 100


def test_a_word_falls_back_to_lower_case_and_its_first_entry_counts(write):
    lexicon = build_lexicon(LexiconSource("clusters", str(write("0\tus\n1\tUS\n11\tus\n")), "g"))
    assert classes(lexicon, "us US Us them") == [["0", "1", "0", "?"]]


WORDS = st.lists(st.sampled_from("abc"), min_size=1, max_size=4)


@given(
    st.lists(st.tuples(WORDS, st.sampled_from("XY")), min_size=1, max_size=6),
    st.lists(WORDS, min_size=1, max_size=3),
)
def test_a_token_is_marked_by_a_longest_phrase_that_covers_it(entries, sentences):
    lexicon = _of_phrases((" ".join(words), kind) for words, kind in entries)
    (marks,) = map(iter, classes(lexicon, *sentences))
    for sentence in sentences:
        for at in range(len(sentence)):
            covering = {}
            for start in range(at + 1):
                for end in range(at + 1, len(sentence) + 1):
                    if kinds := {kind for words, kind in entries if words == sentence[start:end]}:
                        place = (
                            "S" if end - start == 1 else "B" if at == start else "IE"[at == end - 1]
                        )
                        covering.setdefault(end - start, []).append(
                            f"{place}-{'|'.join(sorted(kinds))}"
                        )
            assert next(marks) in (covering[max(covering)] if covering else ["?"])


def test_induced_classes_gather_words_that_have_the_same_neighbours(write):
    lines = [f"mr {w} said" for w in PEOPLE] + [f"in {w} today" for w in PLACES]
    source = LexiconSource("induce", str(write("\n".join(lines * 2))), "g", (6,))
    train = from_sentences([["mr"]], labelled=False)
    (people,), (places,) = (
        classes(lexicon_for(source, train), words) for words in (PEOPLE, PLACES)
    )
    assert len(set(people)) == len(set(places)) == 1 and people != places
    np.testing.assert_array_equal(*(lexicon_for(source, train).classes for _ in range(2)))


def test_words_are_hashed_as_in_spacys_documentation():
    assert [string_key("coffee"), string_key("apple")] == [3197928453018144401, 8566208034543834098]


@pytest.mark.parametrize("learner", ["perceptron", "maxent", "crf"])
def test_a_bias_against_o_trades_precision_for_recall(cli, ner, tmp_path, learner):
    def scores(bias):
        settings = {
            "features": "words",
            "learner": learner,
            "epochs": 12,
            "fraction": 0.3,
            "order": 1,
        }
        model = mixtron.train(
            ner["train"], task="ner", dev=ner["dev"], outside_bias=bias, **settings
        )
        model.save(tmp_path / "m")
        model = mixtron.load(tmp_path / "m")
        best = [own[0][0] for own in model.predict_nbest(ner["dev"], 1)]
        assert (
            mixtron.score(model.predict(ner["dev"]), best, task="ner")["accuracy"] > 98
        )  # but for ties
        return mixtron.score(ner["dev"], model.predict(ner["dev"]), task="ner")

    plain, biased, chosen = scores(0), scores(3), scores("auto")
    assert biased["found"] > plain["found"]
    assert chosen["f1"] >= plain["f1"]
    assert json.loads(cli("inspect", tmp_path / "m", "--json").out)["dev_score"] == pytest.approx(
        chosen["f1"]
    )


def test_an_automatic_bias_needs_dev():
    with pytest.raises(InputError, match="needs a dev set"):
        trained(outside_bias="auto")


@pytest.mark.parametrize("kind", ["clusters", "gazetteer"])
def test_a_spreadsheets_quotes_are_taken_off(write, kind):
    quoted = (re.sub(r"[^\t]+", r'"\g<0>"', line) for line in FILES[kind])
    clean, other = write("\n".join(FILES[kind]), "clean"), write("\n".join(quoted), "other")
    assert digest(trained(**{kind: clean})) == digest(trained(**{kind: other}))


def test_a_lexicon_that_matches_nothing_gets_a_warning(cli, write, tmp_path):
    given = "train", write("Rome B-LOC\n"), "-o", tmp_path / "m", "--task", "ner", "--gazetteer"
    assert "is there a tab" in cli(*given, write("Rome LOC", "spaces")).err
    assert "warning" not in cli(*given, write("Rome\tLOC", "tabs")).err
