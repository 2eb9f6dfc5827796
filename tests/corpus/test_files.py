"""Files as users have them: each gives the clean file's result, or a message that settles it."""

import gzip
import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from peeking import inner

import mixtron
from mixtron import InputError
from mixtron.corpus import text
from mixtron.corpus.files import read_batches
from mixtron.corpus.options import ReadOptions
from mixtron.corpus.table import Corpus

CLEAN = "Zoë NNP B-PER\nsings VBZ O\n. . O\n\nIn IN O\nRome NNP B-LOC\n\n"
TABS = CLEAN.replace(" ", "\t")
EXPECTED = [["Zoë", "sings", "."], ["In", "Rome"]], [["B-PER", "O", "O"], ["O", "B-LOC"]]
NUMBERED = "1 Zoë NNP B-PER\n2 sings VBZ O\n3 . . O\n\n1 In IN O\n2 Rome NNP B-LOC\n"
CSV = "1,Zoë,NNP,B-PER\n1,sings,VBZ,O\n1,.,.,O\n2,In,IN,O\n2,Rome,NNP,B-LOC\n"
SPARSE_CSV = (
    "Sentence: 1,Zoë,NNP,B-PER\n,sings,VBZ,O\n,.,.,O\nSentence: 2,In,IN,O\n,Rome,NNP,B-LOC\n"
)
ORDINARY = {
    "tabs": TABS,
    "runs of spaces": CLEAN.replace(" ", "   "),
    "runs of tabs": CLEAN.replace(" ", "\t\t"),
    "spaces and a tab": re.sub(r" (\S+\n)", r"\t\1", CLEAN),
    "trailing blanks": CLEAN.replace("\n", " \t\n"),
    "padded tabs": TABS.replace("\t", " \t "),
    "indented": "".join(f"  {line}" for line in CLEAN.splitlines(keepends=True)),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "BOM": "\ufeff" + CLEAN,
    "BOMs of joined files": "\ufeff" + CLEAN.replace("In", "\ufeffIn"),
    "UTF-16": CLEAN.encode("utf-16"),
    "UTF-16 big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "UTF-32": CLEAN.encode("utf-32"),
    "UTF-32 big-endian": ("\ufeff" + CLEAN).encode("utf-32-be"),
    "gzip of UTF-16": gzip.compress(CLEAN.encode("utf-16")),
    "gzip": gzip.compress(CLEAN.encode()),
    "no final newline": CLEAN.rstrip(),
    "several blank lines": "\n\n" + CLEAN.replace("\n\n", "\n\n\n\n"),
    "tabs as the boundary": TABS.replace("\n\n", "\n\t\n"),
    "comments": "# sent_id = 1\n# text = Zoë sings.\n" + CLEAN.replace("In", "# newpar\nIn"),
    "a comment as wide as a row": "# lang = \n" + CLEAN,
    "comments with tabs": "#\tsource\n" + TABS,
    "token numbers": NUMBERED,
    "a header": "word pos label\n" + CLEAN,
    "a title and a header": "My little corpus, version 2\n\nToken\tPOS\tNER\n" + TABS,
    "a header and token numbers": "ID WORD POS TAG\n" + NUMBERED,
    "CSV": "sentence_id,word,pos,tag\n" + CSV,
    "CSV without a header": CSV,
    "CSV with semicolons": ("sentence_id,word,pos,tag\n" + CSV).replace(",", ";"),
    "CSV with ids on first rows": "Sentence #,Word,POS,Tag\n" + SPARSE_CSV,
    "TSV with ids on first rows": ("Sentence #,Word,POS,Tag\n" + SPARSE_CSV).replace(",", "\t"),
    "DOCSTART": "-DOCSTART- -X- O\n\n" + CLEAN,
    "DOCSTART without blank lines": CLEAN.replace("\nIn", "-DOCSTART- -DOCSTART- O\nIn"),
    "DOCSTART alone": "-DOCSTART-\n" + CLEAN,
}


@pytest.mark.parametrize("form", ORDINARY)
def test_an_ordinary_file_reads_like_the_clean_one(write, form):
    corpus = mixtron.read(write(ORDINARY[form]))
    assert (corpus.words, corpus.labels) == EXPECTED
    assert inner(corpus).column("pos").values() == ["NNP", "VBZ", ".", "IN", "NNP"]


REFUSED = {
    "Latin-1": ((CLEAN.replace("ë", "e") + "café NN O\n").encode("latin-1"), r":8: .*--encoding"),
    "ragged": (CLEAN.replace("Rome NNP", "Rome"), ":6: expected 3 columns, found 2"),
    "title": ("A title of five words\n" + CLEAN, ":1: .*--skip-lines 1"),
    "unknown header": ("Wort Wortart Klasse\n" + CLEAN, ":1: .*--skip-lines 1"),
    "doubtful comment": (CLEAN + "# second part\nHi UH O\n", ":8: .*--comments"),
    "one column": ("a\nb\n", "only one column"),
    "empty": ("", "empty"),
    "blank": ("\n \n", "empty"),
    "only comments": ("# a = b\n-DOCSTART- O\n", "no sentences"),
    "binary": (bytes(range(256)), "binary"),
    "zip": (b"PK\x03\x04" + bytes(20), "zip"),
    "cut-off gzip": (gzip.compress(CLEAN.encode())[:-9], "damaged compressed"),
    "endless line": ("x" * 3_000_000, ":1: a line of over"),
    "endless row": ("x " * 20_000, "over 10,000 columns"),
    "endless blanks": ("\n" * 5000, "no sentences"),
    "empty CSV cell": ("word,tag\na,O\n,O\n", ":3: column 0 is empty"),
}


@pytest.mark.parametrize("form", REFUSED)
def test_a_bad_file_gets_one_line_naming_it(write, form):
    content, message = REFUSED[form]
    with pytest.raises(InputError, match=message) as error:
        mixtron.read(write(content))
    assert "corpus.txt" in str(error.value)
    assert "\n" not in str(error.value)


def test_the_named_options_settle_the_doubt(write):
    assert mixtron.read(write(CLEAN.encode("latin-1")), encoding="latin-1").words == EXPECTED[0]
    assert mixtron.read(write(REFUSED["title"][0]), skip_lines=1).words == EXPECTED[0]
    assert mixtron.read(write(REFUSED["unknown header"][0]), skip_lines=0).words[0][0] == "Wort"
    doubtful = write(REFUSED["doubtful comment"][0])
    assert mixtron.read(doubtful, comments=True).words[-1] == ["Hi"]
    assert mixtron.read(doubtful, comments=False).words[-1] == ["#", "Hi"]


def test_what_is_not_a_corpus(tmp_path, ner_model):
    for path, cause in (
        (tmp_path, "folder"),
        (tmp_path / "x", "No such file"),
        (ner_model, "model"),
    ):
        with pytest.raises(InputError, match=cause):
            mixtron.read(path)


@pytest.mark.parametrize("separator", [" ", "\t"])
def test_odd_tokens_stay_as_they_are(write, separator):
    words = ["#", "#tag", "NA", "null", '"', "_", "=1+1", "<b>", "a/b:c|d", ",", "-"]
    words += [f"a{mark}b" for mark in "\xa0\u200b\x85\u2028\x0b\x0c\x1c"] + ["\xa0"]
    words += ["New York"] * (separator == "\t")
    content = "".join(f"{word}{separator}O\nx{separator}O\n\n" for word in words)
    assert mixtron.read(write(content)).words == [[word, "x"] for word in words]


def test_columns_are_chosen_by_position(write):
    corpus = mixtron.read(
        write("O x Hi\nB-PER y Al\n"), word_column=2, label_column=0, pos_column=1
    )
    assert (corpus.words, corpus.labels) == ([["Hi", "Al"]], [["O", "B-PER"]])
    with pytest.raises(InputError, match="--label-column is 3, but the columns are 0 to 2"):
        mixtron.read(write(CLEAN), label_column=3)
    with pytest.raises(InputError, match="must be two columns"):
        mixtron.read(write(CLEAN), label_column=0, word_column=0)


def test_documents_are_told_apart(write):
    corpus = mixtron.read(write(ORDINARY["DOCSTART without blank lines"]))
    assert inner(corpus).documents[0] != inner(corpus).documents[1]


STOPPED = "Al B-PER\nsings O\n. O\n"
UNBROKEN = {
    "full stops": (STOPPED * 70, 1, 1),
    "ideographic stops": (STOPPED.replace(".", "。") * 70, 1, 1),
    "no stops": ("a O\n" * 1238, 1, 1),
    "a blank line at the end": (STOPPED * 70 + "\n", 1, 1),
    "a header": ("word,tag\n" + STOPPED.replace(" ", ",") * 70, 2, 1),
    "documents": (f"-DOCSTART- O\n{STOPPED}-DOCSTART- O\n{STOPPED * 70}" * 2, 6, 4),
}


@pytest.mark.parametrize("form", UNBROKEN)
def test_a_file_without_breaks_is_refused_unless_it_is_meant(cli, write, ner_model, form):
    content, line, sequences = UNBROKEN[form]
    path = write(content)
    with pytest.raises(InputError, match=f":{line}: no blank line .*--sentence-column none"):
        mixtron.read(path)
    refused = cli("predict", ner_model, path)
    assert (refused.code, "no blank line" in refused.err, "sings" in refused.out) == (
        2,
        True,
        False,
    )
    assert "no blank line" in cli("inspect", path).err
    assert len(mixtron.read(path, sentence_column="none")) == sequences


def test_a_file_without_breaks_is_named_among_others(write, tmp_path):
    write(f"{STOPPED}\n" * 5, "corpus/a")
    write(STOPPED * 400, "corpus/b")
    with pytest.raises(InputError, match="b:1: no blank line parts the 1,200 tokens"):
        mixtron.read(tmp_path / "corpus")


def test_a_long_sentence_gets_no_warning(write, caplog):
    assert len(mixtron.read(write("a O\n" * 1238 + "\nb O\n"))) == 2
    long = STOPPED * 70 + "\nb O\n"
    assert len(list(read_batches(write(long), ReadOptions(), labelled=True))) == 2
    for content in ("a O\n" * 300 + ". O\n", conllu(*(f"{n}|.|X|0" for n in range(1, 302)))):
        assert [len(sentence) for sentence in mixtron.read(write(content))] == [301]
    assert not caplog.text


def test_with_comments_a_row_is_still_a_token(write):
    path = Path(__file__).parent / "inputs" / "id-comments.conll"
    with pytest.raises(InputError, match="pass --comments"):
        mixtron.read(path)
    corpus = mixtron.read(path, comments=True)
    assert corpus.words == [["mira", "sang", "well"], ["#", "tarnow", "wins"]]
    assert inner(corpus).oddities["comment lines"] == 2
    mixed = write("# text = O\n#rome _ _ B-LOC\nwins _ _ O\n\n# text = a O\n# no id 7\na _ _ O\n")
    assert mixtron.read(mixed, comments=True).words == [["#rome", "wins"], ["a"]]


def conllu(*rows):
    """Rows of ID, FORM, UPOS, HEAD."""
    cells = (row.split("|") for row in rows)
    return "".join(
        f"{i}\t{form}\t_\t{tag}\tx{tag}\t_\t{head}\tdep\t_\t_\n" for i, form, tag, head in cells
    )


TREE = conllu(
    "1-2|don't|_|_",
    "1|do|AUX|0",
    "2|n't|PART|1",
    "2.1|e|X|_",
    "2.10|e|X|_",
    "3|_|SYM|1",
    "4|a  b|X|1",
)


def test_conllu_skips_ranges_and_empty_nodes(write):
    path = write("# newdoc\n# text =\n" + TREE + "\n" + conllu("1|#|SYM|_"))
    corpus = mixtron.read(path)
    assert corpus.words == [["do", "n't", "_", "a  b"], ["#"]]
    assert corpus.labels == [["AUX", "PART", "SYM", "X"], ["SYM"]]
    assert mixtron.read(path, label_column="XPOS").labels[1] == ["xSYM"]
    assert inner(corpus).oddities["empty nodes"] == 2


def test_word_tag_head_files_are_trees(write):
    corpus = mixtron.read(write("Al\tNNP\t2\nsings\tVBZ\t0\n\nGo\tVB\t0\n"))
    assert corpus.labels == [["NNP", "VBZ"], ["VB"]]
    assert inner(corpus).column("head").values() == ["2", "0", "0"]


def test_numeric_labels_are_not_heads(write):
    assert mixtron.read(write("a X 0\nb X 0\nc X 1\n\nd X 1\ne X 0\n")).labels[0] == ["0", "0", "1"]


def test_odd_trees_are_counted_and_broken_ones_refused(cli, write):
    crossing = conllu("1|a|X|3", "2|b|X|4", "3|c|X|0", "4|d|X|3")
    path = write("\n".join([crossing, conllu("1|a|X|0", "2|b|X|0"), conllu("1|a|X|1")]))
    assert json.loads(cli("inspect", path, "--json").out)["oddities"] == {
        "malformed trees skipped": 1,
        "sentences with crossing arcs": 1,
        "sentences with several roots": 1,
    }
    for rows, message in (
        (["1|a|X|0", "2|b|X|3", "3|c|X|2"], ":2: .*cycle"),
        (["1|a|X|0", "2|b|X|7"], ":2: head '7'"),
        (["1|a|X|0", "1|b|X|0"], ":2: expected token 2"),
    ):
        with pytest.raises(InputError, match=message):
            mixtron.read(write(conllu(*rows)), label_column="head")


def test_heads_are_checked_only_where_they_are_used(cli, write, caplog):
    good = write(conllu("1|a|X|0", "2|b|Y|1", "3|c|X|2"), "good")
    path = write(conllu("1|a|X|0", "2|b|Y|3", "3|c|X|2"))
    for data in (path, mixtron.read(path)):
        model = mixtron.train(data, task="pos", epochs=1)
        assert mixtron.score(data, model.predict(path), task="pos")["tokens"] == 3
        assert not caplog.text
        with pytest.raises(InputError, match=r":2: .*cycle.*--skip-malformed"):
            mixtron.train(data, task="parse")
        with pytest.raises(InputError, match=r":2: .*cycle"):
            mixtron.score(data, good, task="parse")
    assert "cycle" in cli("score", good, path, "--task", "parse").err


def test_bracketed_trees_lose_their_empty_elements(write):
    trees = "( (S (NP-SBJ (-NONE- *) )\n (VP (VB Go) (NP (CD 1\\/2)))\n (. .) ))\n((X (SYM x)))"
    corpus = mixtron.read(write(trees, "wsj.mrg"))
    assert (corpus.words, corpus.labels) == (
        [["Go", "1\\/2", "."], ["x"]],
        [["VB", "CD", "."], ["SYM"]],
    )
    with pytest.raises(InputError, match=":4: this tree is never closed"):
        mixtron.read(write(trees[:-1]), format="brackets")


cells = st.text(
    st.characters(exclude_characters=" \t\r\n\0\ufeff\x1a", codec="utf-8"), min_size=1, max_size=4
)
tokens = st.tuples(cells.map(lambda cell: f"w{cell}"), st.sampled_from(["O", "B-X", "I-X"]))


@given(
    st.lists(st.lists(tokens, min_size=1, max_size=4), min_size=1, max_size=5),
    st.sampled_from([" ", "\t", "  "]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from([7, 1 << 20]),
)
def test_round_trips(tmp_path_factory, sentences, separator, newline, encoding, block):
    """Through a file, through the stored form, and written back with one more column."""
    path = tmp_path_factory.getbasetemp() / "round-trip"
    lines = [line for rows in sentences for line in [*map(separator.join, rows), ""]]
    path.write_bytes(newline.join(lines).encode(encoding))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text, "_BLOCK_BYTES", block)
        corpus = mixtron.read(path)
        batches = read_batches(path, ReadOptions(), labelled=True)
        written = "".join(b.written({"copy": b.corpus.column("label")}) for b in batches)
    assert list(corpus) == sentences
    inner(corpus).save(path)
    assert list(mixtron.Corpus(Corpus.load(path), ReadOptions())) == sentences
    path.write_bytes(written.encode())
    copied = mixtron.read(path, label_column=2, pos_column=1)
    assert list(copied) == [[(*row, row[1]) for row in rows] for rows in sentences]
