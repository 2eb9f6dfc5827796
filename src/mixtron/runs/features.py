"""A training corpus's features on disk, for all the runs that share them to map."""

import hashlib
import logging
from pathlib import Path

import numpy as np

from mixtron.corpus.table import Corpus
from mixtron.errors import InputError
from mixtron.features.extractor import KINDS, Extractor, Features
from mixtron.jit.threads import ONE_THREAD, Threads
from mixtron.storage import atomic
from mixtron.storage.archive import Format
from mixtron.storage.locks import file_lock

log = logging.getLogger(__name__)

FEATURES_FORMAT = Format("features", 2)


def cached_features(
    folder: Path, blank: Extractor, corpus: Corpus, threads: Threads = ONE_THREAD
) -> tuple[Extractor, Features]:
    """Map a corpus's features from a folder. If they are missing or damaged, store them anew."""
    with file_lock(folder / ".lock"):
        try:
            extractor, features = _load(folder, corpus)
        except InputError as error:
            if (folder / "predicates.bin").exists():
                log.info("%s; the features are extracted again", error)
            extractor, features = blank.extended(corpus, threads)
            _save(folder, extractor, features)
    # A run that learns more labels than the corpus has may use fewer of a preset's templates.
    same = len(extractor.templates.templates) == len(blank.templates.templates)
    return (extractor, features) if same else blank.extended(corpus, threads)


def _save(folder: Path, extractor: Extractor, features: Features) -> None:
    header, arrays = extractor.stored()
    for kind in KINDS:
        with atomic.writing(folder / f"{kind}.npy") as stream:
            np.save(stream, getattr(features, kind))
    header["sha256"] = _checksums(folder)
    FEATURES_FORMAT.write(folder / "predicates.bin", header, arrays)


def _load(folder: Path, corpus: Corpus) -> tuple[Extractor, Features]:
    with FEATURES_FORMAT.reading(folder / "predicates.bin") as (header, arrays):
        extractor, checksums = Extractor.restored(header, arrays), header["sha256"]
    if checksums != _checksums(folder):  # kernels check no bounds
        raise InputError("the arrays do not have the checksums that were stored", folder)
    # Copy-on-write maps count as writable; read-only ones would make numba compile a second time.
    nodes, edges = (np.asarray(np.load(folder / f"{kind}.npy", mmap_mode="c")) for kind in KINDS)
    return extractor, extractor.features_of(nodes, edges, corpus)


def _checksums(folder: Path) -> dict[str, str]:
    checksums = {}
    for path in filter(Path.is_file, (folder / f"{kind}.npy" for kind in KINDS)):
        with path.open("rb") as stream:
            checksums[path.name] = hashlib.file_digest(stream, "sha256").hexdigest()
    return checksums
