from itertools import product

import mmh3
import numpy as np
import pytest
from peeking import named_weights

import mixtron
from mixtron import InputError
from mixtron.corpus.in_memory import from_sentences
from mixtron.features.attributes import AFFIXES, attribute, shape
from mixtron.features.extractor import Extractor
from mixtron.features.murmur import hash_strings
from mixtron.features.template_files import preset_names, template_text
from mixtron.features.templates import parse_templates
from mixtron.features.values import FIRST_TYPE, Values
from mixtron.jit.threads import Threads
from mixtron.runs.features import cached_features


def extracted(text, sentences):
    corpus = from_sentences(sentences, labelled=False)
    return Extractor.blank(text, parse_templates(text, "t")).extended(corpus)


def names(text, sentences):
    extractor, features = extracted(text, sentences)
    return [[extractor.nodes.name(i) for i in row if i] for row in features.nodes.tolist()]


def test_attributes():
    steps = (
        "lower prefix(2) suffix(3) lower.prefix(1) shape short_shape has_digit has_hyphen is_upper"
    )
    text = "\n".join(f"word[0].{step}" for step in steps.split())
    found = [[name.partition("=")[2] for name in row] for row in names(text, [["McÉl-10", "ab"]])]
    assert found == [
        ["mcél-10", "Mc", "-10", "m", "XxXx-dd", "XxXx-d", "yes", "yes"],
        ["ab", "ab", "a", "xx", "x"],
    ]


def test_a_window_stops_at_the_sentences_edge():
    assert names("word[-2] word[1]  # a comment", [["a", "b"], ["c"]]) == [
        ["word[-2]=_B-2 word[1]=b"],
        ["word[-2]=_B-1 word[1]=_B+1"],
        ["word[-2]=_B-2 word[1]=_B+1"],
    ]


def test_different_pairs_never_make_one_feature():
    pairs = [
        ["a/b", "c"],
        ["a", "b/c"],
        ["a b", "c"],
        ["a", "b c"],
        ["ab", "c"],
        ["c", "ab"],
        ["_B+1", "c"],
    ]
    _, features = extracted("word[0] word[1]\nU:%x[0,0]/%x[1,0]", [*pairs, ["c", "_B+1"], ["c"]])
    firsts = features.nodes[features.offsets[:-1]]
    assert len(np.unique(firsts)) == firsts.size


def test_ids_are_equal_exactly_when_a_naive_extractor_says_so(ner, tables):
    corpus, text = tables["train"], "word[-1].lower pos[0]\nword[0].suffix(5)\nbias"
    _, features = Extractor.blank(text, parse_templates(text, "t")).extended(corpus)
    naive = [
        key
        for rows in ner["train"]
        for t, (word, pos, *_) in enumerate(rows)
        for key in (
            (rows[t - 1][0].lower() if t else None, pos),
            word[-5:] if len(word) > 4 else 0,
            1,
        )
    ]
    ids = features.nodes.ravel().tolist()
    assert len(set(naive)) == len(set(ids)) == len(set(zip(naive, ids, strict=True)))


def test_saved_features_are_mapped_and_their_extractor_finds_the_same_ids(tables, tmp_path):
    blank = Extractor.for_corpus(tables["train"], "ner", ())
    _, features = cached_features(tmp_path, blank, tables["train"])
    loaded, mapped = cached_features(tmp_path, blank, tables["train"])
    assert isinstance(mapped.nodes.base, np.memmap)
    np.testing.assert_array_equal(loaded.extract(tables["train"]).nodes, mapped.nodes)
    extended, _ = loaded.extended(tables["dev"])
    assert len(extended.nodes) > len(loaded.nodes)
    np.testing.assert_array_equal(extended.extract(tables["train"]).nodes, features.nodes)


def test_a_sentence_on_its_own_gets_the_ids_that_it_has_among_many(tables):
    extractor, _ = Extractor.for_corpus(tables["dev"], "ner", ()).extended(tables["dev"])
    among_many, alone = extractor.extract(tables["train"]), np.array([3])
    ids = extractor.extract(tables["train"].select(alone)).nodes
    assert ids.any() and not ids.all()
    np.testing.assert_array_equal(ids, among_many.select(alone).nodes)


def test_crfpp_templates():
    text = "# Unigram\nU00:%x[-1,0]/%x[0,1]\nU01\nUbag:%x[0,0]\nUbag:%x[1,0]\n\nB\nB01:%x[0,1]\n"
    sentence = [("a", "X"), ("b", "Y")]
    assert names(text, [sentence])[0] == ["U00:_B-1/X", "U01", "Ubag:a", "Ubag:b"]
    extractor, features = extracted(text, [sentence])
    assert features.nodes[0, 3] == features.nodes[1, 2]  # one identifier, so one bag of words
    assert extractor.edges.name(features.edges[1, 0]) == "B01:Y"
    assert extractor.templates.transitions
    assert not parse_templates("U00:%x[0,0]", "t").transitions


@pytest.mark.parametrize(("bigram", "history"), [("", False), ("B", True)])
def test_only_a_bare_b_line_gives_a_crfpp_template_its_transitions(ner, write, bigram, history):
    model = mixtron.train(ner["dev"], task="ner", features=write(f"U0:%x[0,0]\n{bigram}"), epochs=1)
    assert any("label[" in name for name, _ in named_weights(model)) == history


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("word[0].lowr", "did you mean 'lower'"),
        ("word[0].suffix", "with a length"),
        ("word(0)", "expected something like"),
        ("U01:%x[0]", "must look like"),
        ("word[999]", "at most 100"),
        ("pair:", "must be followed"),
        ("lemma[0]", "column lemma does not exist"),
        ("U:%x[0,9]", "column 9 does not exist"),
        ("U:%x[-1,3]", "column 3 holds the labels"),
        ("label[1]", "holds the labels"),
    ],
)
def test_an_error_names_the_line(write, tables, line, cause):
    with pytest.raises(InputError, match=f"mine.txt:3: .*{cause}"):
        Extractor.for_corpus(tables["dev"], str(write(f"bias\n\n{line}\n", "mine.txt")), ())


@pytest.mark.parametrize("preset", [p for p in preset_names() if "arc" not in p])
def test_presets_cope_without_a_pos_column(preset):
    corpus = from_sentences([[("a", "O")]], labelled=True)
    assert Extractor.for_corpus(corpus, preset, ()).columns == ["word"]


def test_collins_has_21_templates():
    assert len(parse_templates(template_text("collins-chunk"), "t").templates) == 21


def test_strings_and_their_affixes_hash_as_in_the_mmh3_package():
    random = np.random.default_rng(0)
    words = ["".join(random.choice(list("aZ9é語😀\n"), n)) for n in range(40)] + [
        "x" * 16,
        "y" * 32,
    ]

    def truth(texts):
        return [0 if t is None else mmh3.hash64(t, signed=False)[0] | 1 for t in texts]

    assert hash_strings(words).tolist() == [0, *truth(words[1:])]
    corpus = from_sentences([words], labelled=False)
    for name, size in product(AFFIXES, (1, 3, 17)):
        found = Values([("word", ((name, size),))], corpus).hashes[FIRST_TYPE:]
        assert found.tolist() == truth(attribute(name, size, words))


@pytest.mark.parametrize("odd", ["", "\ud800", "a\nB"])
def test_many_shapes_at_once_are_each_ones_own(odd):
    words = [odd, *(f"Mc{chr(code)}-9" for code in range(32, 70_000, 97))]
    assert attribute("shape", 0, words) == list(map(shape, words))


def test_an_attribute_of_a_missing_value_is_missing():
    text = "word[0].prefix(2).lower.ending(1)\nword[0].suffix(2).short_shape word[0]"
    found = [[name.split("=")[1] for name in row] for row in names(text, [["A", "BCd"]])]
    assert found == [[], ["c", "Xx word[0]"]]


@pytest.mark.parametrize("threads", [2, 3])
def test_threads_give_the_ids_and_predicates_that_one_does(tables, monkeypatch, threads):
    monkeypatch.setattr("mixtron.features.keys._CHUNK_TOKENS", 40)
    blank = Extractor.for_corpus(tables["train"], "rich-ner", ())
    (one, expected), (several, found) = (
        blank.extended(tables["train"], Threads(count)) for count in (1, threads)
    )
    np.testing.assert_equal(found, expected)
    np.testing.assert_equal(several.stored(), one.stored())
    kept = several.extract(tables["dev"])
    several.release_tables()
    np.testing.assert_equal(kept, several.extract(tables["dev"]))
