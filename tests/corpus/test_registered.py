"""Every registered corpus, held against readers that share no code with ours.

Set MIXTRON_TEST_DATA to a folder of the real files to check those too.
"""

import csv
import os
import re
from xml.etree import ElementTree

import conllu
import pytest

from mixtron import InputError
from mixtron.corpus.files import read_corpus
from mixtron.sources.fetch import fetch
from mixtron.sources.prepare import files_of, prepare
from mixtron.sources.registry import registry

CORPORA = registry().corpora


def columns(*positions):
    def read(text):
        blocks = re.split(r"\n[ \t]*\n", re.sub(r"(?m)^(-DOCSTART-|# note).*$", "", text))
        rows = [[line.encode().split() for line in block.split("\n")] for block in blocks]
        return [[tuple(r[at].decode() for at in positions) for r in each if r] for each in rows]

    return read


def treebank(*fields):
    def read(text):
        trees = conllu.parse(text, field_parsers={"xpos": lambda cells, at: cells[at]})
        words = (tree.filter(id=lambda number: isinstance(number, int)) for tree in trees)
        return [[tuple(str(word[f]) for f in ("form", *fields)) for word in each] for each in words]

    return read


def noun_phrases(text):
    return [[(w, t if t.endswith("-NP") else "O") for w, t in s] for s in columns(0, 2)(text)]


def leaves(text):
    trees = (re.findall(r"\((\S+) ([^\s()]+)\)", tree) for tree in re.split(r"(?m)^\(", text))
    return [[(word, tag) for tag, word in tree if tag != "-NONE-"] for tree in trees]


def nerkor(*fields):
    def read(text):
        names, *lines = text.split("\n")
        keys, blocks = names.split()[3:], "\n".join(lines).split("\n\n")
        rows = [csv.DictReader(b.split("\n"), keys, delimiter="\t", quoting=3) for b in blocks]
        tokens = [[[row[f].strip(" ") for f in ("FORM", *fields)] for row in each] for each in rows]
        return [[(*row[:-1], "O" if row[-1] == "V" else row[-1]) for row in s] for s in tokens]

    return read


def brown(text):
    def simple(tag):
        tag = tag.removeprefix("fw-").partition("+")[0]
        while tag.endswith(("-tl", "-hl", "-nc")):
            tag = tag[:-3]
        return tag

    pairs = [[token.rsplit("/", 1) for token in line.split()] for line in text.split("\n")]
    return [[(word, simple(tag)) for word, tag in sentence] for sentence in pairs]


def as_iob2(fields):
    words = ((at, word, kind) for text, kind in fields for at, word in enumerate(text.split()))
    return [(word, f"{'I' if at else 'B'}-{kind}") for at, word, kind in words]


def citations(text):
    lines = (line.replace("&", "&amp;") for line in text.split("\n"))
    records = (ElementTree.fromstring(f"<r>{line}</r>") for line in lines)
    return [as_iob2((f"{e.text} {e.tail or ''}", e.tag) for e in record) for record in records]


def addresses(text):
    return [as_iob2(re.findall(r"(.+)\|(\d)", block)) for block in text.split("\n\n")]


def joined_addresses(text):
    return addresses(re.sub(r"\|3\n(.+)\|4", r"\1|3", text))


PLUS = "# global.columns = FORM UPOS XPOS CONLL:NER\n{}\tPROPN\t[/N]\tB-LOC\n#a\tX\t[X]\tV\n"
TREE = "1\t{}\t_\tNOUN\tNN\t_\t0\troot\t_\t_\n"
WORD_TAG_HEAD = "{}\tNN\t0\n\nb\tNN\t0\n"
# For each corpus: its columns that are checked, a reader of them, and a file in its format.
INDEPENDENT = {
    "wsj-pos": ("label", columns(0, 1), WORD_TAG_HEAD),
    "wsj-parse": ("pos head", columns(0, 1, 2), WORD_TAG_HEAD),
    "conll2000-chunk": ("pos label", columns(0, 1, 2), "{} NN B-NP\n"),
    "conll2000-np": ("label", noun_phrases, "{} NN B-NP\n"),
    "conll2002-es": ("pos label", columns(0, 1, 2), "{} NP B-LOC\n"),
    "conll2002-nl": ("pos label", columns(0, 1, 2), "{} N B-LOC\n"),
    "ewt-upos": ("label", treebank("upos"), TREE),
    "ewt-xpos": ("label", treebank("xpos"), TREE),
    "cltt-upos": ("label", treebank("upos"), TREE),
    "cltt-xpos": ("label", treebank("xpos"), TREE),
    "ewt-parse": ("pos xpos head deprel", treebank("upos", "xpos", "head", "deprel"), TREE),
    "cltt-parse": ("pos xpos head deprel", treebank("upos", "xpos", "head", "deprel"), TREE),
    "pdt-parse": ("pos xpos head deprel", treebank("upos", "xpos", "head", "deprel"), TREE),
    "wnut17": ("label", columns(0, 1), "{}\tB-location\n"),
    "nerkor-ner": ("pos label", nerkor("UPOS", "CONLL:NER"), PLUS),
    "nerkor-upos": ("label", nerkor("UPOS"), PLUS),
    "nerkor-xpos": ("label", nerkor("XPOS"), PLUS),
    "brown-pos": ("label", brown, "\t{}/fw-np-tl 1/2/cd it's/pps+bez-nc\n"),
    "cora": ("label", citations, "<location> {} , </location> <pages> 1 </pages>.\n"),
    "us-addresses-joined": ("label", joined_addresses, "{} |3\nRoad, |4\nAK |6\n"),
    "us-addresses": ("label", addresses, "{} Road, |3\nAK |6\n"),
    "conll2003": ("pos label", columns(0, 1, 3), "{} NNP I-NP I-LOC\n"),
    "ptb-pos": ("label", leaves, "( (S (NN {})))\n"),
    "rm-np": ("pos label", columns(0, 1, 2), "{} NN I\n"),
    "demo-pos": ("label", columns(0, 1), "{} NN B-NP B-LOC\n"),
    "demo-chunk": ("pos label", columns(0, 1, 2), "{} NN B-NP B-LOC\n"),
    "demo-ner": ("pos label", columns(0, 1, 3), "{} NN B-NP B-LOC\n"),
    "demo-parse": ("pos head", columns(0, 1, 2), WORD_TAG_HEAD),
}


def ours(corpus, names):
    each = [corpus.by_sentence(corpus.column(name)) for name in ("word", *names.split())]
    return [list(zip(*sentence, strict=True)) for sentence in zip(*each, strict=True)]


def theirs(read, paths):
    return [sentence for path in paths for sentence in read(path.read_text("utf-8")) if sentence]


@pytest.mark.parametrize("name", CORPORA)
def test_an_entry_reads_a_file_of_its_kind_as_it_is_spelled(write, name):
    """Every registered file is UTF-8, NLTK's copy of CoNLL-2002 too."""
    names, read, sample = INDEPENDENT[name]
    path = write(sample.format("Coruña"), "corpus.mrg" if name == "ptb-pos" else "corpus")
    found = ours(read_corpus(path, CORPORA[name].reading), names)
    assert found[0][0][0] == "Coruña"
    assert found == theirs(read, [path])


@pytest.mark.parametrize("name", CORPORA)
def test_the_real_files_are_read_as_another_reader_reads_them(name, tmp_path, monkeypatch):
    if not (folder := os.environ.get("MIXTRON_TEST_DATA")):
        pytest.skip("MIXTRON_TEST_DATA names no folder of real corpora")
    monkeypatch.setenv("MIXTRON_DATA", folder)
    spec, (names, read, _) = CORPORA[name], INDEPENDENT[name]
    try:
        if (dataset := registry().datasets[spec.dataset]).kind != "licensed":
            fetch({spec.dataset: dataset}, tmp_path)
        files = files_of(spec, tmp_path)
    except InputError:
        pytest.skip(f"{name} is not in {folder}")
    found = {split: ours(corpus, names) for split, corpus in prepare(spec, files)[0].items()}
    expected = {split: theirs(read, files[split]) for split in found if files.get(split)}
    for split in sorted(found.keys() - expected.keys()):  # it was taken from train
        found["train"] += found.pop(split)
    if not (spec.dev or spec.dev_last):  # and at random
        found["train"], expected["train"] = sorted(found["train"]), sorted(expected["train"])
    assert found == expected
