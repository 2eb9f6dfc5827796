"""A corpus as a folder, a glob, a zip or a tar."""

import gzip
import json
import shutil
import zipfile

import pytest
from peeking import inner

import mixtron
from mixtron import InputError
from mixtron.experiments.plan import Plan
from mixtron.pipeline.config_files import ConfigFiles
from mixtron.sources.prepare import files_of, prepare

FILES = {
    "b/2.txt": "c B-X\n",
    "b/10.txt.gz": gzip.compress(b"b O\n"),
    "a.txt": "a O",
    "README.md": "Three files.",
    "LICENSE": "None.",
    ".git/HEAD": "ref",
    "b/._2.txt": b"\0",
}


@pytest.fixture
def folder(write, tmp_path):
    for name, content in FILES.items():
        write(content, f"my [data]/corpus/{name}")
    shutil.make_archive(tmp_path / "my [data]/packed", "zip", tmp_path / "my [data]", "corpus")
    shutil.make_archive(tmp_path / "my [data]/packed", "gztar", tmp_path / "my [data]", "./corpus")
    return tmp_path / "my [data]"


@pytest.mark.parametrize(
    ("argument", "words"),
    [
        ("corpus", "abc"),
        ("packed.zip", "abc"),
        ("packed.tar.gz", "abc"),
        ("packed.tar.gz/corpus/b/2.txt", "c"),
        ("corpus/*", "abc"),
        ("corpus/**/*.txt", "ac"),
        ("corpus/[b]/?.txt", "c"),
        ("packed.zip/corpus/b", "bc"),
        ("*.zip/*/a.txt", "a"),
    ],
)
def test_files_are_read_in_sorted_order_and_each_starts_a_document(folder, argument, words):
    corpus = mixtron.read(folder / argument)
    assert corpus.words == [[word] for word in words]
    assert len(set(inner(corpus).documents)) == len(words)


def test_what_is_left_out_is_named(folder, caplog):
    (folder / "corpus/b/back").symlink_to(folder / "corpus")
    assert len(mixtron.read(folder / "corpus")) == 3
    assert "left out .git, LICENSE, README.md, b/._2.txt" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\x89PNG\0", "z: binary"),
        ("", "z: the file is empty"),
        ("some notes on it\n", "z: its columns differ"),
        ("d O\ne V\n", "z:2: 'V' is not a span label"),
    ],
)
def test_any_other_file_is_refused_by_name(folder, write, content, message):
    write(content, "my [data]/corpus/z")
    with pytest.raises(InputError, match=message):
        mixtron.train(folder / "corpus", task="ner")


def test_what_holds_no_corpus_is_refused(folder, write, tmp_path):
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a", b"a O\n\n" * 5_000_000)
    write(b"a O\n\n" * 5_000_000, "big/a")
    bomb = shutil.make_archive(tmp_path / "bomb", "gztar", tmp_path / "big")
    for path, message in (
        (folder / "*.conll", "no file matches"),
        (folder / "packed.zip/x", "no file matches"),
        (write("text", "x.zip"), "damaged zip"),
        (tmp_path / "bomb.zip", "unpacks to over"),
        (write((folder / "packed.tar.gz").read_bytes()[:300], "cut.tgz"), "damaged tar"),
        (bomb, "unpacks to over"),
    ):
        with pytest.raises(InputError, match=message):
            mixtron.read(path)


def test_a_folder_is_learned_tagged_and_scored(cli, folder, write, tmp_path):
    corpus, train = folder / "corpus", ["--task", "ner", "--features", "words"]
    assert cli("train", corpus, "--dev", write("d O"), "-o", tmp_path / "m", *train).code == 0
    tagged = cli("predict", tmp_path / "m", corpus).out
    assert tagged == "a O O\n\nb O O\n\nc B-X B-X\n"
    assert (
        json.loads(cli("score", corpus, write(tagged), "--task", "ner", "--json").out)["f1"] == 100
    )
    for source, target in (
        (corpus, corpus / "a.txt"),
        (folder / "packed.zip/*", folder / "packed.zip"),
    ):
        assert "it is not replaced" in cli("train", source, "-o", target, *train).err


def test_joined_spreadsheets_keep_their_sentences_apart(cli, write, tmp_path):
    for name in "ab":
        write(f"sentence,word,tag\n1,{name},X\n1,.,Y\n", f"corpus/{name}.csv")
    cli("train", tmp_path / "corpus", "-o", tmp_path / "m", "--task", "pos")
    tagged = write(cli("predict", tmp_path / "m", tmp_path / "corpus").out)
    assert mixtron.read(tagged).words == [["a", "."], ["b", "."]]
    assert mixtron.score(tagged, task="pos")["accuracy"] == 100


def test_a_config_names_corpora_in_the_same_ways(folder, write):
    text = """
        corpora:
          own: {task: ner, train: "corpus/*.txt", dev: corpus/b, test: packed.zip/*/b, label_map: {X: Y}}
        sweeps: {s: {grid: {epochs: [1]}}}
    """
    plan = Plan(ConfigFiles([write(text, "my [data]/c.yaml")], {}).config())
    paths = plan.user_files["own"].paths
    names = {split: [path.rpartition("/")[2] for path in paths[split]] for split in paths}
    assert names == {
        "train": ["a.txt"],
        "dev": ["10.txt.gz", "2.txt"],
        "test": ["10.txt.gz", "2.txt"],
    }
    spec = plan.corpora["own"].spec
    splits, _ = prepare(spec, files_of(spec, folder))
    assert splits["test"].column("label").values() == ["O", "B-Y"]
