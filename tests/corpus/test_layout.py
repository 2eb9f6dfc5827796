"""`sniff` records its guesses in a layout, and the later stages only obey it."""

import json
from dataclasses import replace

import pytest

import mixtron
from mixtron.corpus.formats import FORMATS, fields
from mixtron.corpus.layout import Layout
from mixtron.corpus.lines import Lines
from mixtron.corpus.options import ReadOptions
from mixtron.corpus.parse import Parser, parser_of


def test_inspect_prints_the_layout(cli, write):
    text = "My corpus\nsentence;word;tag\n1;Al;B-PER\n1;sings;O\n2;Rome;B-LOC\n"
    path = write(text.encode("utf-16"), "a.csv")
    layout = {
        "format": "columns",
        "encoding": "utf-16",
        "separator": "semicolon",
        "skipped_lines": 2,
        "header": True,
        "word_column": 1,
        "label_column": 2,
        "sentence_ids": [0],
    }
    found = json.loads(cli("inspect", path, "--json").out)
    assert {key: found[key] for key in layout} == layout
    assert "encoding:          utf-16\n" in cli("inspect", path).out


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({}, [["a,1", "b,1", "c,2"]]),
        ({"separator": ","}, [["a", "b", "c"]]),
        ({"skipped_lines": 2}, [["c,2"]]),
        ({"sentence_ids": (1,)}, [["a,1"], ["b,1", "c,2"]]),
    ],
)
def test_a_parser_obeys_its_layout(changes, words):
    layout = replace(Layout("columns", width=2), **changes)
    parser = parser_of("columns")(layout, ReadOptions(), "made-up")
    batches = parser.batches(iter([Lines.of(["a,1 X", "b,1 Y", "c,2 Y"])]))
    assert [s for b in batches for s in b.corpus.by_sentence(b.corpus.table[0])] == words


class PairParser(Parser):
    """This parses a sentence on each line, as `Al=B-PER sings=O`."""

    line_is_sentence = True

    @staticmethod
    def is_declared(suffixes, first_row, sample):
        return ".pairs" in suffixes

    def parse_line(self, line, number):
        self.rows.add_sentence(
            list(zip(*(x.split("=") for x in line.split()), strict=True)), number
        )

    def written(self, batch, predictions):
        raise NotImplementedError


def test_a_new_format_is_a_parser_and_a_line_of_the_table(write, monkeypatch):
    monkeypatch.setattr(fields, "PairParser", PairParser, raising=False)
    monkeypatch.setitem(FORMATS, "pairs", "fields:PairParser")
    corpus = mixtron.read(write("Al=B-PER sings=O\n", "a.pairs"))
    assert list(corpus) == [[("Al", "B-PER"), ("sings", "O")]]
