"""Naming a corpus by its content, so that a changed file can never pass for the old one."""

import hashlib
from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from mixtron.corpus.overlap import shared_file
from mixtron.corpus.paths import on_disk, sha256_of
from mixtron.experiments.runs import versioned_hash
from mixtron.sources.registry import SPLITS, CorpusSpec, registry
from mixtron.tasks import TASKS

# The registry's corpora as version 1 of the run folder knew them. Their keys were bare names, and
# stay so for as long as they are read from the same files in the same way.
_UNCHANGED = {
    "wsj-pos-e9617ac395",
    "conll2000-chunk-1e713d8797",
    "conll2000-np-070f444c89",
    "ewt-upos-6fe4c8b462",
    "ewt-xpos-ceb9e4018b",
    "cltt-xpos-509ad6789a",
    "wnut17-06e7033bb2",
    "wsj-parse-0d635dbf4e",
    "ewt-parse-f547a5b19a",
    "cltt-parse-f7ee77f41c",
    "demo-pos-1a75768d13",
    "demo-chunk-d303dc54c2",
    "demo-ner-b6997949db",
    "demo-parse-db22d59b81",
}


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
        "labels",
        "experiment",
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
    key = f"{name}-{versioned_hash([reading, content, TASKS.sources([spec.task])])}"
    return name if key in _UNCHANGED else key


def _checksum(digests: Sequence[tuple[str, bytes]]) -> str:
    """Hash each file's bytes and suffixes: it starts a document, and may name a format."""
    whole = hashlib.sha256()
    for path, digest in digests:
        whole.update(digest + "".join(Path(path).suffixes).encode(errors="replace"))
    return whole.hexdigest()
