"""The lexicons of the pipeline, each made once and stored under a hash of its content."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from mixtron.corpus.paths import sha256_of
from mixtron.corpus.table import Corpus
from mixtron.errors import InputError
from mixtron.features.lexicons.files import check_file
from mixtron.features.lexicons.settings import LexiconSource
from mixtron.features.template_files import FROZEN_INPUTS
from mixtron.runs.folders import DOWNLOADS, LEXICONS
from mixtron.sources.registry import PublicLexicon, registry
from mixtron.storage.archive import Format
from mixtron.storage.locks import file_lock

if TYPE_CHECKING:
    from mixtron.features.lexicons.table import Lexicon

LEXICON_FORMAT = Format("lexicon", 1)


def public_lexicon(source: LexiconSource) -> PublicLexicon | None:
    """Return the registry's entry, if the source names one in place of a file."""
    entry = registry().lexicons.get(source.path)
    if entry and entry.kind != source.kind:
        raise InputError(f"{source.path} holds {entry.kind}; list it under that setting")
    return entry


def lexicon_key(source: LexiconSource, training_text: str) -> str:
    """Name a lexicon by all that decides it. A user's file is read when it is first asked about."""
    if source.is_of_training_text:
        content = training_text
    elif entry := public_lexicon(source):
        content = repr([registry().datasets[entry.dataset].files, entry.file])
    else:
        if (pin := f"checksum of {source.path}") not in FROZEN_INPUTS:
            FROZEN_INPUTS[pin] = sha256_of(source.path).hex()
        # A text is cut as the corpus is, and phrases into pieces that no earlier key stood for.
        also = {"induce": training_text, "gazetteer": "pieces"}
        content = FROZEN_INPUTS[pin] + also.get(source.kind, "")
    digest = hashlib.sha256(repr([content, source.classes]).encode()).hexdigest()
    return f"{source.kind}-{digest[:16]}"


def lexicon_path(key: str) -> Path:
    """Say where a lexicon is stored."""
    return LEXICONS / f"{key}.bin"


def check_lexicon(source: LexiconSource, key: str) -> None:
    """Refuse a user's malformed file, unless its lexicon has been made already."""
    if not (source.is_of_training_text or public_lexicon(source) or lexicon_path(key).exists()):
        check_file(source)


def stored_lexicon(source: LexiconSource, key: str, train: Callable[[], Corpus]) -> "Lexicon":
    """Load a lexicon. If it is missing or damaged, make and store it."""
    from mixtron.features.lexicons.table import Lexicon

    path = lexicon_path(key)
    with file_lock(path.with_name(f".{key}.lock")):
        with suppress(InputError), LEXICON_FORMAT.reading(path) as stored:
            return Lexicon.restored(*stored)
        lexicon = _made(source, train)
        LEXICON_FORMAT.write(path, *lexicon.stored())
        return lexicon


def _made(source: LexiconSource, train: Callable[[], Corpus]) -> "Lexicon":
    from mixtron.features.lexicons import building, table
    from mixtron.sources import spacy_lexicons
    from mixtron.training.segmenter import lexicon_for

    if source.is_of_training_text:
        return building.build_lexicon(source, train())
    if entry := public_lexicon(source):
        path = DOWNLOADS / entry.dataset / entry.file
        if entry.kind == "clusters":
            return building.of_clusters(spacy_lexicons.read_clusters(path))
        words, rows, vectors = spacy_lexicons.read_vectors(path)
        return building.of_vectors(table.keys_of(words), vectors, source.classes, rows)
    lexicon = (
        lexicon_for(source, train()) if source.kind == "induce" else building.build_lexicon(source)
    )
    if sha256_of(source.path).hex() != FROZEN_INPUTS[f"checksum of {source.path}"]:
        raise InputError("it was edited after the pipeline started; start again", source.path)
    return lexicon
