import gzip
import hashlib
import json
import zipfile

import msgpack
import numpy as np
import pytest

from mixtron import InputError
from mixtron.sources import spacy_lexicons
from mixtron.sources.fetch import fetch
from mixtron.sources.registry import Dataset


@pytest.fixture
def offline_pip(tmp_path, monkeypatch):
    """Have the real pip look only at a folder with one wheel."""
    with zipfile.ZipFile(tmp_path / "words-1.0-py3-none-any.whl", "w") as wheel:
        wheel.writestr("words/data/list.txt", "a")
        wheel.writestr(
            "words-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: words\nVersion: 1.0\n"
        )
        wheel.writestr("words-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")
    settings = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(tmp_path), "MIXTRON_SOURCES": "pip"}
    for name, value in (settings | {"PIP_DISABLE_PIP_VERSION_CHECK": "1"}).items():
        monkeypatch.setenv(name, value)


def dataset(content, version="1.0"):
    files = {"list.txt": hashlib.sha256(content).hexdigest()}
    return {"words": Dataset(terms="", credit="", pip=f"words=={version}", files=files)}


def test_pip_gives_a_pinned_packages_files_if_their_checksums_are_right(offline_pip, tmp_path):
    for wrong, cause in (
        (dataset(b"b"), "wrong checksum"),
        (dataset(b"a", "2.0"), "pip could not"),
    ):
        with pytest.raises(InputError, match=cause):
            fetch(wrong, tmp_path / "out")
    fetch(dataset(b"a"), tmp_path / "out")
    assert (tmp_path / "out/words/list.txt").read_text() == "a"


def test_spacys_clusters_start_from_the_lowest_bit(write):
    path = write(gzip.compress(json.dumps({"the": 0b1011, "rare": 0}).encode()))
    assert list(spacy_lexicons.read_clusters(path)) == [("the", "1101".ljust(20, "0"))]


def test_spacys_vectors_are_found_by_their_words_hashes(write, tmp_path):
    write(json.dumps(["apple", "none", "coffee"]), "strings.json")
    write(msgpack.packb({3197928453018144401: 0, 8566208034543834098: 1}), "key2row")
    with (tmp_path / "vectors").open("wb") as stream:
        np.save(stream, np.eye(2))
    words, rows, _ = spacy_lexicons.read_vectors(tmp_path)
    assert (words, rows.tolist()) == (["apple", "coffee"], [1, 0])
