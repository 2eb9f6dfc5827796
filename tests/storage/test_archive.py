"""The container, which is streamed, against its documented layout, built and read in one piece."""

import fcntl
import hashlib
import json
import zlib

import numpy as np
import pytest

from mixtron.errors import InputError
from mixtron.storage import atomic
from mixtron.storage.archive import Format

FORMAT, FIRST_LINE = Format("sample", 1), b"\x89mixtron sample 1\n"
ARRAYS = {
    "noise": np.random.default_rng(0).random((300, 500)).T,
    "empty": np.zeros((0, 3), np.int32),
    "flags": np.array([True, False, True]),
    "zeros": np.zeros(1 << 20, np.int64),
    "last": np.arange(5, dtype=np.int16),
}
SHAPES = {name: [array.dtype.str, list(array.shape)] for name, array in ARRAYS.items()}
VALUES = b"".join(array.tobytes() for array in ARRAYS.values())


def packed(shapes, values, level=9):
    head = json.dumps({"header": "é", "arrays": shapes}).encode()
    content = FIRST_LINE + zlib.compress(head + b"\n" + values, level)
    return content + hashlib.sha256(content).digest()


def test_it_is_written_as_documented(tmp_path):
    FORMAT.write(tmp_path / "file", "é", ARRAYS)
    content = (tmp_path / "file").read_bytes()
    assert content[-32:] == hashlib.sha256(content[:-32]).digest()
    head, _, values = zlib.decompress(content[:-32].removeprefix(FIRST_LINE)).partition(b"\n")
    assert json.loads(head) == {"header": "é", "arrays": SHAPES}
    assert values == VALUES


@pytest.mark.parametrize("level", [0, 9])
def test_it_is_read_as_documented(write, level):
    with FORMAT.reading(write(packed(SHAPES, VALUES, level))) as (header, arrays):
        assert header == "é"
    np.testing.assert_equal(arrays, ARRAYS)


def test_a_changed_value_is_caught_by_the_checksum(write):
    content = packed({"a": ["|u1", [4]]}, b"abcd", level=0)
    other = packed({"a": ["|u1", [4]]}, b"abce", level=0)
    with (
        pytest.raises(InputError, match="checksum"),
        FORMAT.reading(write(other[:-32] + content[-32:])),
    ):
        pass


def test_a_write_that_fails_leaves_the_old_file_and_nothing_else(write):
    path = write("old")
    with pytest.raises(KeyboardInterrupt), atomic.writing(path) as stream:
        stream.write(b"half of the new")
        raise KeyboardInterrupt
    assert [file.read_text() for file in path.parent.iterdir()] == ["old"]


def test_a_write_removes_the_drafts_of_killed_writers_and_no_others(write, tmp_path):
    write("left by a kill", ".m.0123abcd.part")
    users = write("", ".notes.20240101.part")
    with atomic.writing(tmp_path / "m") as living:
        atomic.write(tmp_path / "m", "first")
        living.write(b"second")
    assert {*tmp_path.iterdir()} == {users, tmp_path / "m"}
    assert (tmp_path / "m").read_text() == "second"


def test_a_writer_whose_draft_is_removed_before_it_is_locked_begins_anew(tmp_path, monkeypatch):
    def lock_too_late(*arguments):
        monkeypatch.undo()
        atomic.remove_drafts(tmp_path / "m")
        fcntl.flock(*arguments)

    monkeypatch.setattr(fcntl, "flock", lock_too_late)
    atomic.write(tmp_path / "m", "whole")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["whole"]


@pytest.mark.parametrize(
    ("dtype", "length", "cause"),
    [("<f4", 3, "cut off"), ("<f4", 10**13, "larger than the file"), ("|O", 1, "not plain")],
)
def test_a_header_that_lies_is_refused(write, dtype, length, cause):
    path = write(packed({"a": [dtype, [length]]}, bytes(8)))
    with pytest.raises(InputError, match=f"damaged .*{cause}"), FORMAT.reading(path):
        pass
