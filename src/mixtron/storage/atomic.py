"""Writing files so that a reader sees the old version or the whole new one."""

import fcntl
import glob
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from mixtron.errors import InputError


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """Yield a draft that replaces `path` once the block has succeeded."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        remove_drafts(path)
        with _new_draft(path) as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())  # network file systems report a full disk only here
            Path(stream.name).replace(path)
    except OSError as error:
        raise InputError(f"cannot write: {error.strerror or error}", path) from error


@contextmanager
def _new_draft(path: Path) -> Iterator[BinaryIO]:
    """Open a file beside a path, under a lock that tells others that its writer lives."""
    while True:
        draft = path.parent / f".{path.name[:100]}.{uuid.uuid4().hex[:8]}.part"
        try:
            with draft.open("xb") as stream:
                with suppress(OSError):
                    fcntl.flock(stream, fcntl.LOCK_EX)
                if draft.exists():  # or another writer removed it just before it was locked
                    yield stream
                    return
        finally:
            with suppress(OSError):
                draft.unlink()


def remove_drafts(path: Path) -> None:
    """Remove the drafts that killed writers of a path have left, and no living writer's."""
    remove_drafts_in(path.parent, glob.escape(path.name[:100]))


def remove_drafts_in(folder: Path, names: str = "*") -> None:
    """Remove the drafts that killed writers have left of a folder's files that match a glob."""
    for draft in folder.glob(f".{names}.{'[0-9a-f]' * 8}.part"):
        with suppress(OSError), draft.open("r+b") as stream:
            fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
            draft.unlink()


def write(path: Path, content: str | bytes) -> None:
    """Replace a file's content atomically. Text is written as UTF-8."""
    with writing(path) as stream:
        stream.write(content.encode() if isinstance(content, str) else content)
