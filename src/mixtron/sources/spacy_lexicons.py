"""This module reads the word clusters and word vectors that spaCy's data packages hold."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path

import msgpack
import numpy as np

_MULTIPLIER, _SHIFT, _MASK = 0xC6A4A7935BD1E995, 47, 2**64 - 1


def read_clusters(path: Path) -> Iterator[tuple[str, str]]:
    """Yield each word with its path in the tree.

    A path is stored as an integer whose lowest bit is the first step, so its last zeros are lost.
    0 stands for a word that has no cluster.
    """
    for word, number in json.loads(gzip.decompress(path.read_bytes())).items():
        if number:
            yield word, f"{number:020b}"[::-1]


def read_vectors(folder: Path) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Give a model's words, the row of each, and the rows."""
    row_of = msgpack.unpackb((folder / "key2row").read_bytes(), strict_map_key=False)
    keys = {word: string_key(word) for word in json.loads((folder / "strings.json").read_bytes())}
    rows = {word: row_of[key] for word, key in keys.items() if key in row_of}
    return list(rows), np.array(list(rows.values())), np.load(folder / "vectors")


def string_key(word: str) -> int:
    """Hash a word as spaCy does: MurmurHash64A of its UTF-8, with the seed 1."""
    utf8 = word.encode("utf-8", "surrogatepass")
    whole = len(utf8) - len(utf8) % 8
    key = 1 ^ (len(utf8) * _MULTIPLIER & _MASK)
    for start in range(0, whole, 8):
        block = int.from_bytes(utf8[start : start + 8], "little") * _MULTIPLIER & _MASK
        key = (key ^ ((block ^ block >> _SHIFT) * _MULTIPLIER & _MASK)) * _MULTIPLIER & _MASK
    if utf8[whole:]:
        key = (key ^ int.from_bytes(utf8[whole:], "little")) * _MULTIPLIER & _MASK
    key = (key ^ key >> _SHIFT) * _MULTIPLIER & _MASK
    return key ^ key >> _SHIFT
