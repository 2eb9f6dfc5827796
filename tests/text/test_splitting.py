"""Sentences and tokens: where they are cut, how they are spelled, and that nothing is lost."""

import unicodedata
from itertools import pairwise, product

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from mixtron.config.limits import MAX_RAW_SENTENCE_TOKENS, MAX_RAW_TOKEN_CHARACTERS
from mixtron.text.conventions import Conventions
from mixtron.text.habits import Habits
from mixtron.text.sentences import SentenceStream, Splitter

FILLER = ["".join(letters) for letters in product("bdfgkpz", repeat=4)]
COMPOUNDS = " ".join(f"{word}-like" for word in FILLER[:100])
POSSESSIVES = " ".join(f"{word}'s" for word in FILLER[:50])
WORDS = {
    "penn": f"{COMPOUNDS} n't 's `` '' ` ' -LRB- -RRB- -- - ... not Corp. 1\\/2 $ %",
    "ewt": "n't 's \" ( ) - / not na e-mail non-human non-stop",
    "brown": f"{COMPOUNDS} {POSSESSIVES} $1 $2 $3 5% 6% ( ) cannot",
    "spanish": f'{COMPOUNDS} el mar no " - Avda. EE.UU.',
    "french": "l' d' qu' aujourd'hui",
}
SPLITTERS = {
    name: Splitter(Conventions(FILLER + words.split(), Habits())) for name, words in WORDS.items()
}
SPLITTERS["none"] = Splitter(Conventions([], Habits()))
SPLITTERS["records"] = Splitter(Conventions([], Habits(is_of_offsets=True)))
SPLITTERS["characters"] = Splitter(Conventions([], Habits()), segmenter=list)


def sentences(blocks, corpus="ewt"):
    stream = SentenceStream(SPLITTERS[corpus])
    found = [sentence for block in blocks for sentence in stream.feed(block)]
    return [*found, *stream.feed("", final=True)]


@pytest.mark.parametrize(
    ("corpus", "text", "expected"),
    [
        ("none", "I can't pay John's $3.50 (5%), well-paid Dr. No!", "I ca n't pay John 's $ 3.50 ( 5 % ) , well-paid Dr. No !"),
        ("penn", '"We cannot," Acme Corp. said (twice).', "`` We can not , '' Acme Corp. said -LRB- twice -RRB- ."),
        ("penn", "“It\u2019s \u2018new\u2019”—a so-called 1/2…", "`` It 's ` new ' '' -- a so-called 1\\/2 ..."),
        ("penn", "The boys' 1,000.5 at 10:30 in the U.S.", "The boys ' 1,000.5 at 10:30 in the U.S."),
        ("ewt", "A well-known non-profit's e-mail and/or 1/2/2003", "A well - known non-profit 's e-mail and / or 1/2/2003"),
        ("ewt", "See (http://a.example/b?c=d), or a.b@c.example :)", "See ( http://a.example/b?c=d ) , or a.b@c.example :)"),
        ("ewt", "“I'm gonna go!!!”", "\" I 'm gon na go !!! \""),
        ("brown", "John's $40 cannot be 7%; don't [ask].", "John's $40 cannot be 7% ; don't ( ask ) ."),
        ("spanish", "¿Vino a «Castilla-La Mancha» de EE.UU.?", '¿ Vino a " Castilla-La Mancha " de EE.UU. ?'),
        ("spanish", "Jose\u0301 Mar\xadti\u0301", "José Martí"),
        ("french", "Aujourd'hui l\u2019ami d'Anne", "Aujourd'hui l' ami d' Anne"),
    ],
)  # fmt: skip
def test_words_are_cut_and_spelled_as_the_corpus_has_them(corpus, text, expected):
    (sentence,) = sentences([text], corpus)
    spelled = SPLITTERS[corpus].conventions.spelled(sentence.tokens, sentence.spaces)
    assert spelled == expected.split()


@pytest.mark.parametrize(
    ("corpus", "expected"),
    [
        ("ewt", ["Mr. J. Smith came on Jan. 3.", '"Why?" he\r\nasked.', 'She said "Go."', "Fine."]),
        ("ewt", ["A title\r\n \r\n", "1. An item\r\r", "the end\f", "more"]),
        ("spanish", ["Vive en la Avda. Castilla, junto al mar.", "Dijo que no.", "Fue a CC.OO. el lunes.", "¿Viene?", "¡Sí!"]),
        ("spanish", ["Lo dijo el Sr. García.", "Vino (Sra. Ruiz) ayer."]),
        ("french", ["« Il dort. »", "Elle part !"]),
        ("none", ["中文。", "好的。"]),
    ],
)  # fmt: skip
def test_sentences_end_where_a_reader_would_end_them(corpus, expected):
    found = sentences([" ".join(expected)], corpus)
    assert [s.text(0, len(s.tokens) - 1) for s in found] == [each.strip() for each in expected]


def test_a_grapheme_is_never_cut():
    family, flag, key = "👨\u200d👩\u200d👧", "🇪🇸", "1\ufe0f\u20e3"
    cafe = unicodedata.normalize("NFD", "café")
    (sentence,) = sentences([f"{cafe}{family}{flag}{flag}👍🏽 {key} हिन्दी"])
    assert sentence.tokens == [cafe, family, flag, flag, "👍🏽", key, "हिन्दी"]


PIECES = [
    *"aB1.!?'\"-/$%@:()。中 \t\r\n\xa0\u2028\u0301\u200b\ufeff😀",
    *"\f\x1c።กำ\uff0e“",
    "[1]",
    "n't",
    "www.",
    "Mr.",
    "\r\n",
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=60).map("".join)


@given(TEXTS, st.lists(st.integers(0, 80)), st.sampled_from(sorted(SPLITTERS)))
def test_any_text_in_any_blocks_gives_the_same_exact_tokens(text, cuts, corpus):
    found = sentences([text], corpus)
    assert sentences([text[a:b] for a, b in pairwise([0, *sorted(cuts), None])], corpus) == found
    tokens = [token for sentence in found for token in sentence.tokens]
    assert all(tokens) and "".join(tokens) == "".join(text.removeprefix("\ufeff").split())
    for s in found:
        assert [
            text[at : at + len(t)] for at, t in zip(s.starts, s.tokens, strict=True)
        ] == s.tokens
        assert s.text(0, len(s.tokens) - 1) == text[s.starts[0] : s.starts[-1] + len(s.tokens[-1])]
        assert s.line == 1 + len(regex.findall("\r\n|[\r\n\x85\u2028]", text[: s.starts[0]]))


@pytest.mark.parametrize("unit", ["word ", "a", "a,", ".", "! ", "\u0301", "a's", "a@", "。"])
def test_endless_text_is_given_out_as_it_comes(unit):
    stream, block = SentenceStream(SPLITTERS["ewt"]), unit * 50_000
    most_held = (MAX_RAW_SENTENCE_TOKENS + 2) * MAX_RAW_TOKEN_CHARACTERS
    for _ in range(most_held // len(block) + 1):
        if found := list(stream.feed(block)):
            break
    assert max(len(sentence.tokens) for sentence in found) <= MAX_RAW_SENTENCE_TOKENS
