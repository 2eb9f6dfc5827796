"""Bytes to lines, and the limits past which every command refuses a file."""

import bz2
import gzip
import lzma
import resource
import subprocess
import sys

import numpy as np
import pytest
from conllu.parser import parse_dict_value

import mixtron
from mixtron import InputError
from mixtron.config.limits import MAX_LINE_CHARACTERS
from mixtron.corpus.lines import Lines
from mixtron.corpus.text import line_blocks, read_text

TEXT = "Coruña B-LOC\n€ O"


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress])
@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_mark_overrides_the_named_encoding_in_files_and_on_stdin(cli, write, codec, pack):
    content = pack(f"\ufeff{TEXT}".encode(codec))
    assert mixtron.read(write(content), encoding="latin-1").words == [["Coruña", "€"]]
    assert "tokens:            2\n" in cli("inspect", "-", stdin=content).out


def test_the_content_and_not_the_name_says_what_is_compressed(write):
    assert read_text(write(TEXT, "unpacked-by-a-browser.gz")) == TEXT


def test_an_encoding_means_what_it_means_in_python(write):
    path = write(b"\x80")
    assert list(next(line_blocks(path, "latin-1"))) == ["\x80"]  # a browser would read a euro sign
    assert list(next(line_blocks(path, "cp1252"))) == ["€"]


def test_a_long_line_is_refused_even_if_it_ends_within_a_block(write):
    assert mixtron.read(write(f"a O\n{'x' * (MAX_LINE_CHARACTERS - 2)} O\nb O\n")).tokens == 3
    with pytest.raises(InputError, match=":2: a line of over"):
        mixtron.read(write(f"a O\n{'x' * (MAX_LINE_CHARACTERS - 1)} O\nb O\n"))


def bomb(unit):
    """Four gigabytes, in four megabytes."""
    return gzip.compress(unit * ((8 << 20) // len(unit))) * 500


@pytest.mark.parametrize("unit", [b"x", b"\n", b"a O\n", b"a O\n\n", b"# a = b\n"])
def test_every_command_refuses_a_bomb(cli, write, toy, ner_model, tmp_path, unit):
    path, train = write(bomb(unit)), ["train", "-o", tmp_path / "m", "--task", "ner"]
    for arguments in (
        [*train, path],
        [*train, toy / "dev.conll", "--dev", path],
        [*train, toy / "dev.conll", "--template", path],
        ["predict", ner_model, path],
        ["predict", ner_model, "-"],
        ["score", path, "--task", "ner"],
        ["inspect", path],
    ):
        ran = cli(*arguments, stdin=path.read_bytes())
        assert (ran.code, "unpacks to over 100 times" in ran.err) == (2, True)


def test_a_bomb_in_a_pipe_is_refused_under_a_cap_on_memory_and_time():
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
        resource.setrlimit(resource.RLIMIT_CPU, (10, 10))

    command = [sys.executable, "-m", "mixtron", "inspect", "-"]
    ran = subprocess.run(command, input=bomb(b"a O\n\n"), capture_output=True, preexec_fn=cap)
    assert (ran.returncode, b"<stdin>: this unpacks" in ran.stderr) == (2, True)


def test_misc_is_not_left_to_conllu_which_cuts_values(write):
    assert parse_dict_value("NER=B-a=b") == {"NER": "B-a"}
    path = write("1\ta" + "\t_" * 7 + "\tNER=B-a=b\n")
    assert mixtron.read(path, label_column="NER").labels == [["B-a=b"]]


@pytest.mark.parametrize("separator", " \t")
def test_regular_rows_are_cut_as_str_split_cuts_them(separator):
    random, cells = np.random.default_rng(0), ["a", "é語", "", "#", "a b", " a", "x" * 8, "x" * 17]
    lines = [separator.join(random.choice(cells, random.integers(1, 5))) for _ in range(2000)]
    table, indices = Lines.of(lines).regular_rows(separator, 3, ["語"])
    rows = {at: line.split(separator) for at, line in enumerate(lines) if "語" not in line}
    plain = {
        at: tuple(row)
        for at, row in rows.items()
        if len(row) == 3 and row[0] != "#" and all(cell and cell == cell.strip() for cell in row)
    }
    found = zip(*([types[code] for code in codes] for types, codes in table), strict=True)
    assert dict(zip(indices.tolist(), found, strict=True)) == plain
    assert all(len(set(types)) == len(types) for types, _ in table)
