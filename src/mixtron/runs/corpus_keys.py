"""Naming a corpus by its content, so that a changed file can never pass for the old one."""

import hashlib
from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from mixtron.corpus.overlap import shared_file
from mixtron.corpus.paths import on_disk, sha256_of
from mixtron.migrate import stored_corpus_key
from mixtron.runs.folders import file_stem
from mixtron.runs.run import result_hash
from mixtron.sources.registry import SPLITS, CorpusSpec, registry
from mixtron.tasks import TASKS


class UserFiles(NamedTuple):
    """A corpus that is read where it lies: its files by split, and a checksum of each split."""

    paths: dict[str, list[str]]
    sha256: dict[str, str]
    size: int  # in bytes, roughly as if nothing were compressed

    @classmethod
    def of(cls, paths: Mapping[str, Sequence[Path | str]]) -> "UserFiles":
        """Read the files for their checksums, and refuse one that is in train and held out too."""
        listed = {split: list(map(str, own)) for split, own in paths.items() if own}
        digests = {
            split: [(path, sha256_of(path)) for path in own] for split, own in listed.items()
        }
        in_train = {digest: path for path, digest in digests["train"]}
        for split, own in digests.items():
            for path, digest in own:
                if split != "train" and digest in in_train:
                    raise shared_file(path, in_train[digest], split.replace(":", " "))
        sha256 = {split: _checksum(own) for split, own in digests.items()}
        files = {on_disk(Path(path)) for own in listed.values() for path in own}
        size = sum(f.stat().st_size * (5 if f.suffix in (".gz", ".zip") else 1) for f in files)
        return cls(listed, sha256, size)


def corpus_key(name: str, spec: CorpusSpec, files: UserFiles | None) -> str:
    """Name a corpus by a hash of its files' content and of how they are read."""
    immaterial = {
        "title",
        "language",
        "labels",
        "experiment",
        "original_test",
        "features",
        *((*SPLITS, "tests") if files else ()),
    }
    reading = spec.model_dump(mode="json", exclude_defaults=True, exclude=immaterial)
    content = files.sha256 if files else registry().datasets[str(spec.dataset)].files
    reading |= {"tests_in_turn": list(spec.tests)} if spec.tests else {}
    copies = registry().datasets[spec.dataset].copies if spec.dataset else ()
    reading |= {"without": copies} if copies else {}
    reading |= {"drawn": "by document"} if spec.draws_a_split else {}
    paths = chain.from_iterable(files.paths.values()) if files else ()
    suffixes = {suffix for path in paths for suffix in Path(path).suffixes}
    is_of_records = spec.format == "jsonl" or suffixes & {".jsonl", ".ndjson", ".json"}
    reading |= {"cut": "without the spans"} if is_of_records else {}
    key = f"{file_stem(name)}-{result_hash(reading, content, TASKS.sources([spec.task]))}"
    return stored_corpus_key(name, key)


def _checksum(digests: Sequence[tuple[str, bytes]]) -> str:
    """Hash each file's bytes and suffixes: it starts a document, and may name a format."""
    whole = hashlib.sha256()
    for path, digest in digests:
        whole.update(digest + "".join(Path(path).suffixes).encode(errors="replace"))
    return whole.hexdigest()
