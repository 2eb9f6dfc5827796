import re

import pytest
from peeking import digest

import mixtron
from mixtron import InputError
from mixtron.corpus.in_memory import from_sentences
from mixtron.features.attributes import attribute
from mixtron.features.extractor import Extractor
from mixtron.features.template_files import template_text
from mixtron.features.templates import parse_templates

BARE = from_sentences([[("a", "O")]], labelled=True)


def test_including_a_preset_is_copying_it(write, ner):
    more = "[mine]\nword[3]\n"
    files = (
        write(f"include ner  # ours\n{more}", "a"),
        write(f"{template_text('ner')}\n{more}", "b"),
    )
    including, copying = (
        mixtron.train(ner["dev"], task="ner", features=f, epochs=1) for f in files
    )
    assert digest(including) == digest(copying)


def test_an_included_preset_adapts_to_the_corpus_and_a_group_goes_on_after_it(write):
    write("word[2]\ninclude ner", "sub/inner.txt")
    path = write("[mine]\nword[3]\ninclude sub/inner.txt\nword[4]", "outer.txt")
    used = Extractor.for_corpus(BARE, str(path), ()).templates
    assert "tags" not in used.groups
    assert [t.place[1] for t in used.templates if t.group == "mine"] == [2, 4]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("include ner\n\nwrod", "mine.txt:3: expected something like"),
        ("include ner\n\nlemma[0]", "mine.txt:3: column lemma does not exist"),
        ("bias\ninclude mine.txt", "mine.txt:2: cannot include"),
        ("bias\ninclude absent.txt", "mine.txt:2: cannot include"),
        ('bias\nword[0].matches("(")', 'mine.txt:2: matches("(") is not a regular expression'),
        ('word[0].matches("(a{999}){999}")', "repeats more than"),
    ],
)
def test_mistakes_are_named_by_the_line_that_was_written(write, text, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        Extractor.for_corpus(BARE, str(write(text, "mine.txt")), ())


def test_an_expression_may_hold_any_character():
    line = r"""word[0].lower.extract("#(\w+): \".") word[1].matches("^\d")  # two cells"""
    first, second = (atom.steps[-1][0] for atom in parse_templates(line, "t").templates[0].atoms)
    assert attribute(first, 0, ['#tag: "x', "tag"]) == ["tag", None]
    assert attribute(second, 0, ["1a", "a1"]) == ["yes", None]
