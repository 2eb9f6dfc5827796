"""Reading files of clusters, vectors, phrases and unlabelled text, a line at a time."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

import numpy as np

from mixtron.config.limits import MAX_PHRASE_WORDS
from mixtron.corpus.lines import Lines
from mixtron.corpus.paths import corpus_files, is_packed
from mixtron.corpus.text import line_blocks
from mixtron.errors import InputError
from mixtron.features.lexicons.settings import LexiconSource

_CLUSTER = re.compile(r"([01]+)(?: *\t *([^\t]+?)(?: *\t[^\t]*)?| +([^\t ]+)(?: +[0-9]+)?)")
_WORD2VEC_HEADER = re.compile(r"([0-9]{1,18})[ \t]+([0-9]{1,18})")
_QUOTED = re.compile(r'"([^"]|"")+"(\t|$)')
_CSV_ROW = re.compile(r'[^\t]+[,;]"?[A-Za-z][\w-]*"?')


def blocks_of(path: str) -> Iterator[Lines]:
    """Give the lines of a lexicon's file, or of the one file in an archive, a block at a time."""
    files = corpus_files(path, quiet=True) if is_packed(Path(path)) else [path]
    if len(files) > 1:
        raise InputError(
            f"this archive holds {len(files):,} files; name one, as in {files[0]}", path
        )
    return line_blocks(files[0])


def _lines(path: str, *, keep_indent: bool = False) -> Iterator[tuple[int, str]]:
    """Yield the numbered lines that are not blank, and refuse a file that has none."""
    done, is_empty = 0, True
    for block in blocks_of(path):
        for number, raw in enumerate(block.strings(), done + 1):
            if line := raw.rstrip(" \t"):
                is_empty = False
                yield number, line if keep_indent else line.lstrip(" ")
        done += len(block)
    if is_empty:
        raise InputError("this file is empty", path)


def _unquoted(line: str) -> str:
    """Take off the quotes that a spreadsheet puts round a row's cells."""
    is_quoted = _QUOTED.match(line)
    return (
        "\t".join(next(csv.reader([line[: csv.field_size_limit()]], delimiter="\t")))
        if is_quoted
        else line
    )


def read_clusters(path: str) -> Iterator[tuple[str, str]]:
    """Yield each word with its path in the tree of clusters."""
    for number, line in _lines(path):
        if not (
            cells := _CLUSTER.fullmatch(_unquoted(line) if line[0] == '"' else line.lstrip("\t"))
        ):
            cause = f"expected bits such as 0110, a tab, a word and perhaps a count: {line!r:.60}"
            raise InputError(cause, path, number)
        yield cells[2] or cells[3], cells[1]


def read_vectors(path: str) -> Iterator[tuple[str, np.ndarray]]:
    """Yield each word with its vector. The header, or else the first vector, gives their size."""
    lines, found, has_words = _lines(path, keep_indent=True), 0, False
    first = next(lines)
    header = _WORD2VEC_HEADER.fullmatch(first[1].lstrip(" "))
    size = int(header[2]) if header else 0
    for number, line in lines if header else chain([first], lines):
        cells, found = list(filter(None, line.replace("\t", " ").split(" "))), found + 1
        if line[0] in " \t" and size in (0, len(cells)) and all(map(_is_number, cells)):
            continue  # the vector of a space or of the empty word, which no token looks up
        size, has_words = size or len(cells) - 1, True
        words = len(cells) - size  # some of GloVe's hold spaces
        if not size or words < 1 or (words > 1 and _is_number(cells[words - 1])):
            cause = f"expected a word and {size or 'some'} numbers, but found {len(cells) - 1}"
            raise InputError(cause, path, number)
        try:
            with np.errstate(over="ignore"):
                vector = np.array(cells[words:], np.float32)
        except ValueError as error:
            raise InputError(
                f"expected a word and {size} numbers: {error}", path, number
            ) from error
        if not np.isfinite(vector).all():
            raise InputError("a number of this vector is not finite", path, number)
        yield " ".join(cells[:words]), vector
    if not has_words:
        raise InputError("there are no vectors of words in this file", path)
    if header and found != int(header[1]):
        raise InputError(
            f"the header says {int(header[1]):,} vectors, and the file has {found:,};"
            " fetch it again, or if it was changed on purpose, remove this line",
            path,
            first[0],
        )


def _is_number(text: str) -> bool:
    return re.fullmatch(r"[-+]?[0-9]*\.?[0-9]+([eE][-+]?[0-9]+)?", text) is not None


def read_phrases(path: str) -> Iterator[tuple[str, str]]:
    """Yield each phrase, with single spaces, with its type or else ""."""
    lines = _lines(path)
    first = list(islice(lines, 20))
    if len(first) > 1 and all(_CSV_ROW.fullmatch(line) for _, line in first):
        raise InputError(
            "this looks like CSV; put a tab between a phrase and its type", path, first[0][0]
        )
    for number, line in chain(first, lines):
        phrase, _, kind = _unquoted(line).partition("\t")
        words, kind = phrase.split(), kind.strip(" \t")
        if "\t" in kind:
            raise InputError(
                "expected a phrase, a tab and a type, but found more tabs", path, number
            )
        if not words:
            raise InputError("there is no phrase before the tab", path, number)
        if len(words) > MAX_PHRASE_WORDS:
            raise InputError(f"a phrase of over {MAX_PHRASE_WORDS} words", path, number)
        yield " ".join(words), kind


def check_file(source: LexiconSource) -> None:
    """Read all of a lexicon's file, only to refuse it if it is malformed."""
    readers = {"clusters": read_clusters, "vectors": read_vectors, "gazetteer": read_phrases}
    deque(readers.get(source.kind, _lines)(source.path), maxlen=0)
