"""This module turns a corpus's files into its train, dev and test sets."""

import logging
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from mixtron.corpus.files import read_corpus
from mixtron.corpus.overlap import require_apart, shared_sentences
from mixtron.corpus.partial_labels import hiding, wholly_labelled
from mixtron.corpus.partial_spans import keeping_marks
from mixtron.corpus.paths import corpus_files, is_packed, sha256_of
from mixtron.corpus.schemes import NOT_KNOWN, keep_types
from mixtron.corpus.table import Corpus, concatenate
from mixtron.errors import InputError
from mixtron.sources.held_out import draw_splits
from mixtron.sources.local import licensed_files
from mixtron.sources.registry import SPLITS, CorpusSpec, in_split, registry
from mixtron.tasks import TASKS

log = logging.getLogger(__name__)

Files = Mapping[str, Sequence[Path]]


def files_of(spec: CorpusSpec, downloads: Path) -> Files:
    """List a corpus's files, by split."""
    entries = spec.parts
    if spec.dataset is None:
        return {
            split: [file for path in paths for file in corpus_files(path, quiet=True)]
            for split, paths in entries.items()
        }
    if (dataset := registry().datasets[spec.dataset]).kind == "licensed":
        if (copy := licensed_files(spec)) is None:
            raise InputError(f"{spec.title} is no longer in the MIXTRON_DATA folders")
        return copy
    folder = downloads / spec.dataset
    files = (path for path in sorted(folder.rglob("*")) if path.is_file())
    members = (own for path in files for own in (corpus_files(path) if is_packed(path) else [path]))
    fetched = {path.relative_to(folder).as_posix(): path for path in members}
    if not fetched:
        cause = f"its files are gone; delete {spec.dataset}.verified to fetch them again"
        raise InputError(cause, folder)
    fetched = {n: path for n, path in fetched.items() if n not in dataset.copies}
    for entry in (entry for names in entries.values() for entry in names):
        if not any(in_split(name, entry) for name in fetched):
            cause = f"{entry} matches none of these files, such as {next(iter(fetched))}"
            raise InputError(cause, folder)
    return {
        split: [path for name, path in fetched.items() if any(in_split(name, e) for e in names)]
        for split, names in entries.items()
    }


def prepare(spec: CorpusSpec, files: Files) -> tuple[dict[str, Corpus], dict[str, Any]]:
    """Read the splits, and give a record of how they were made."""
    splits = {split: _read(spec, files[split], split) for split in SPLITS if files.get(split)}
    notes = [note for split, corpus in splits.items() if (note := _wrong_size(spec, split, corpus))]
    as_published = not notes
    named = {name: _read(spec, files[f"test:{name}"], "test") for name in spec.tests}
    train = splits["train"]
    for split, held_out in (splits | {f"test {name}": own for name, own in named.items()}).items():
        if split != "train":
            require_apart(train, held_out, split)
    if named:
        splits["test"] = concatenate(list(named.values()))
    if "dev" not in splits and spec.dev_last:
        size = min(spec.dev_last, len(train) // 5)
        splits["train"], splits["dev"] = map(train.select, np.split(np.arange(len(train)), [-size]))
        notes.append(f"dev is the last {size:,} training sentences")
        as_published = as_published and not spec.dev  # unless the original has a dev set
    elif absent := [split for split in SPLITS if split not in splits]:
        splits |= draw_splits(train, absent, spec.split_seed)
        splits |= {split: wholly_labelled(splits[split]) for split in absent}
        drawn = " and ".join(f"{len(splits[split]):,} for {split}" for split in absent)
        notes.append(f"of {len(train):,} sentences, seed {spec.split_seed} drew {drawn}")
    for note in notes if spec.dataset is None or spec.original else ():
        log.info("%s: %s", spec.title, note)
    if shared := shared_sentences(splits["train"], splits["test"]):
        told = f"{shared:,} of {len(splits['test']):,} test sentences are in train too"
        log.info("%s: %s", spec.title, told)
    record = {
        "sizes": {split: [len(splits[split]), splits[split].tokens] for split in SPLITS},
        "sha256": {split: sha256_of(*paths).hex() for split, paths in files.items() if paths},
        "original": spec.original and as_published,
        "notes": notes,
        "tests": {name: len(corpus) for name, corpus in named.items()},  # sentences, in turn
    }
    return splits, record


def _read(spec: CorpusSpec, paths: Sequence[Path], split: str) -> Corpus:
    task = TASKS[spec.task]
    corpus = read_corpus(paths, spec.reading)
    task.check_gold(corpus)
    corpus = task.learnable(corpus) if split == "train" else task.labelled(corpus)
    if spec.types:
        corpus = keeping_marks(partial(_of_types, spec.types), corpus)
        if {*corpus.column("label").types} <= {"O", NOT_KNOWN}:
            raise InputError(f"no span has the type {' or '.join(spec.types)}", corpus.source)
    return corpus


def _of_types(types: Sequence[str], corpus: Corpus) -> Corpus:
    labels = corpus.column("label")
    kept = hiding(keep_types(labels, types), labels.where(NOT_KNOWN.__eq__))
    return corpus.with_columns({"label": kept})


def _wrong_size(spec: CorpusSpec, split: str, corpus: Corpus) -> str | None:
    found = len(corpus), corpus.tokens
    if (sentences := spec.sentence_counts.get(split, len(corpus))) != len(corpus):
        cause = f"{split} has {len(corpus):,} sentences, where the original has {sentences:,}"
    elif spec.counts.get(split, found) != found:
        wording = "{} has {:,} sentences and {:,} tokens, where the original has {:,} and {:,}"
        cause = wording.format(split, *found, *spec.counts[split])
    else:
        return None
    if not spec.counts_may_differ:
        raise InputError(f"this is not {spec.title}: {cause}", corpus.source)
    return cause
