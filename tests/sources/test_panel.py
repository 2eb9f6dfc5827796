"""The panel's sheet and sources. Set MIXTRON_TEST_DATA to read its real files too."""

import os
import re
import unicodedata

import pytest

from mixtron import InputError, bundled
from mixtron.corpus.paths import open_file
from mixtron.pipeline.corpus_sheet import read_sheet
from mixtron.sources.fetch import fetch
from mixtron.sources.prepare import files_of, prepare
from mixtron.sources.registry import SPLITS, CorpusSpec, registry

SHEET = read_sheet(bundled.CONFIG / "panel.tsv")
PANEL = {name: CorpusSpec(title=name, **row.values) for name, row in SHEET.items()}


def test_it_has_49_corpora_in_41_languages_each_pinned_and_credited():
    tagged = [spec for spec in PANEL.values() if spec.task != "parse"]
    assert (len(tagged), len({spec.language.split(" (")[0] for spec in tagged})) == (49, 41)
    for spec in PANEL.values():
        dataset = registry().datasets[spec.dataset]
        assert re.search(r"/[0-9a-f]{40}(/|\.zip$)", dataset.url)
        assert dataset.url.endswith(".zip") or not any("*" in name for name in dataset.files)
        assert dataset.terms
        assert dataset.credit
        assert spec.counts.keys() == {split for split in SPLITS if getattr(spec, split)}


def words_of(path):
    """Read a file's words with no code of ours: the second cell of a numbered row, or the first."""
    with open_file(path) as stream:
        lines = stream.read().decode("utf-8-sig").replace("\r", "").split("\n")
    rows = [re.split("\t" if "\t" in line else " ", line) for line in lines if line.strip()]
    rows = [row for row in rows if len(row) > 1 and not row[0].startswith("-DOCSTART-")]
    if next(row for row in rows if row[0][:1] != "#")[0].partition("-")[0] == "1":
        return [row[1] for row in rows if row[0].isdecimal()]
    return [row[0] for row in rows]


@pytest.mark.parametrize("name", PANEL)
def test_the_real_files_have_their_counts_and_their_words(name, tmp_path, monkeypatch):
    if not (folder := os.environ.get("MIXTRON_TEST_DATA")):
        pytest.skip("MIXTRON_TEST_DATA names no folder of real corpora")
    monkeypatch.setenv("MIXTRON_DATA", folder)
    spec = PANEL[name]
    try:
        fetch({spec.dataset: registry().datasets[spec.dataset]}, tmp_path)
    except InputError:
        pytest.skip(f"{name} is not in {folder}")
    splits, _ = prepare(spec, files := files_of(spec, tmp_path))  # which refuses other counts
    ours = [word for split in splits.values() for word in split.column("word").values()]
    theirs = [word for paths in files.values() for path in paths for word in words_of(path)]
    ours, theirs = (
        sorted(unicodedata.normalize("NFC", word).strip().strip("\ufeff") or "_" for word in own)
        for own in (ours, theirs)
    )
    assert ours == theirs
