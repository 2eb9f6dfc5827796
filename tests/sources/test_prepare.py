import tarfile

import pytest

from mixtron import InputError
from mixtron.sources.local import licensed_files
from mixtron.sources.prepare import files_of, prepare
from mixtron.sources.registry import CorpusSpec, registry


def test_missing_splits_are_drawn_by_the_seed_and_reported(write):
    path = write("".join(f"w{n} X\n\n" for n in range(50)))

    def words(seed):
        spec = CorpusSpec(title="t", task="pos", train="x", split_seed=seed)
        splits, record = prepare(spec, {"train": [path]})
        assert f"seed {seed} drew 5 for dev and 5 for test" in record["notes"][0]
        return [splits[split].column("word").types for split in ("train", "dev", "test")]

    assert words(1) == words(1) != words(2)
    assert sorted(word for split in words(1) for word in split) == sorted(
        f"w{n}" for n in range(50)
    )


def test_the_penn_treebank_is_split_by_section(write, tmp_path, monkeypatch):
    monkeypatch.setenv("MIXTRON_DATA", str(tmp_path))
    spec = registry().corpora["ptb-pos"]
    write("( (S (NN sample)))", "treebank/combined/wsj_0001.mrg")
    assert licensed_files(spec) is None
    for section in ("00", "18", "19", "21", "22", "24"):
        write(
            f"( (S (NN s{section}) (-NONE- *)))",
            f"LDC/parsed/mrg/wsj/{section}/WSJ_{section}01.MRG",
        )
    splits, record = prepare(spec, licensed_files(spec))
    assert {split: corpus.column("word").types for split, corpus in splits.items()} == {
        "train": ["s00", "s18"],
        "dev": ["s19", "s21"],
        "test": ["s22", "s24"],
    }
    assert not record["original"]


def test_conll_2003_is_recognised_by_its_counts(write, tmp_path, monkeypatch):
    monkeypatch.setenv("MIXTRON_DATA", str(tmp_path))
    for name in ("train", "valid", "test"):
        write("a X X O\n", f"conll-2003/{name}.txt")
    spec = registry().corpora["conll2003"]
    with pytest.raises(InputError, match=r"train.txt: this is not CoNLL-2003.*14,041"):
        prepare(spec, licensed_files(spec))


def test_ramshaw_and_marcus_without_section_21(write, tmp_path, monkeypatch):
    monkeypatch.setenv("MIXTRON_DATA", str(tmp_path))
    for name in ("wsj_15_18_train", "wsj_20_test"):
        write("".join(f"w{n} DT I\n{name[-1]} NN B\n\n" for n in range(10)), name)
    spec = registry().corpora["rm-np"]
    spec = spec.model_copy(update={"counts": {"train": (10, 20), "test": (10, 20)}})
    splits, record = prepare(spec, licensed_files(spec))
    assert not record["original"]  # Collins had section 21 for dev
    dev = splits["dev"]
    assert dev.by_sentence(dev.column("word")) == [["w8", "n"], ["w9", "n"]]


CZECH = "1\tAno\tano\tT\tT\t_\t0\tExD\t_\t_\n\n"


@pytest.mark.parametrize(
    ("train", "test", "sentences", "original"),
    [
        ("data/czech/pdt/train", "data/czech/pdt/test", 72_703, True),
        ("X/train/data/czech/pdt/train", "X/test/data/czech/pdt/test", 10_000, False),
        ("pdt", "pdt", 10_000, False),
    ],
)
def test_the_pdt_is_found_across_folders_and_known_by_its_size(
    write, tmp_path, monkeypatch, train, test, sentences, original
):
    monkeypatch.setenv("MIXTRON_DATA", str(tmp_path))
    write(CZECH * sentences, f"{train}/czech_pdt_train.conll")
    write(CZECH * 365, f"{test}/czech_pdt_test.conll")
    write(CZECH, f"{test}/czech_pdt_test_blind.conll")
    spec = registry().corpora["pdt-parse"]
    splits, record = prepare(spec, licensed_files(spec))
    assert [len(splits[s]) for s in ("train", "dev", "test")] == [sentences - 2000, 2000, 365]
    assert record["original"] is original


def test_we_do_not_choose_between_two_scattered_copies(write, tmp_path, monkeypatch):
    monkeypatch.setenv("MIXTRON_DATA", str(tmp_path))
    for name in ("a/czech_pdt_train", "b/czech_pdt_train", "c/czech_pdt_test"):
        write(CZECH, f"{name}.conll")
    with pytest.raises(InputError, match=r"train files in .*/a and in .*/b"):
        licensed_files(registry().corpora["pdt-parse"])


def test_a_split_may_be_in_a_tar_among_a_datasets_files(write, tmp_path):
    (folder := tmp_path / "downloads/elNER/set").mkdir(parents=True)
    with tarfile.open(folder / "all.tar.gz", "w:gz") as tar:
        for split in ("train", "dev", "test"):
            tar.add(write(f"{split} B-X\nb O\n", split), f"in/{split}.iob")
    names = {split: f"set/all.tar.gz/in/{split}.iob" for split in ("train", "dev", "test")}
    spec = CorpusSpec(title="x", task="ner", dataset="elNER", counts={"dev": (1, 2)}, **names)
    splits, _ = prepare(spec, files := files_of(spec, tmp_path / "downloads"))
    assert [own.column("word").values()[0] for own in splits.values()] == list(names)
    with pytest.raises(InputError, match="dev has 1 sentences and 2 tokens"):
        prepare(spec.model_copy(update={"counts": {"dev": (1, 3)}}), files)
