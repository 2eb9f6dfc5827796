"""Reading a corpus file, whole or in batches."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from mixtron.corpus.batch import Batch
from mixtron.corpus.brackets import read_brackets
from mixtron.corpus.layout import Layout, detect_layout
from mixtron.corpus.misc import with_span_labels
from mixtron.corpus.options import ReadOptions
from mixtron.corpus.roles import assign_roles
from mixtron.corpus.rows import Rows
from mixtron.corpus.table import Corpus, concatenate
from mixtron.corpus.text import line_blocks, source_name
from mixtron.corpus.trees import check_trees
from mixtron.errors import InputError

log = logging.getLogger(__name__)

_SAMPLE_LINES = 3000
_UNBROKEN_TOKENS = 200  # a lone sentence longer than this is probably a file without breaks


def read_batches(path: str | Path, options: ReadOptions, *, labelled: bool) -> Iterator[Batch]:
    """Yield the file a block at a time, so that memory does not grow with its length."""
    source = source_name(path)
    blocks = line_blocks(path, options.encoding)
    sample: list[str] = []
    for block in blocks:  # up to the end of a sentence, so that a live pipe gets its answer
        sample += block
        if len(sample) >= _SAMPLE_LINES or (any(sample) and not sample[-1].strip()):
            break
    if not any(line.strip(" \t") for line in sample) and len(sample) < _SAMPLE_LINES:
        raise InputError("the file is empty", source)
    layout = detect_layout(sample[: _SAMPLE_LINES + (options.skip_lines or 0)], options, source)
    names = assign_roles(layout, options, source, labelled=labelled)

    rows = Rows(layout, source)
    text: list[str] = []
    first_line = 1
    for lines in chain([sample], blocks, [None]):
        if lines is None:
            rows.end_sentence()
        else:
            rows.add(lines, first_line + len(text))
            text += lines
        done = rows.lines[rows.ends[-1]] - first_line if rows.open_tokens else len(text)
        if done:
            yield Batch(_ended_sentences(rows, names), layout, text[:done], first_line)
            rows.forget_ended()
            del text[:done]
            first_line += done


def _ended_sentences(rows: Rows, names: dict[str, int]) -> Corpus:
    return Corpus(
        rows.ended_columns(),
        names,
        np.array(rows.ends, np.int64),
        np.array(rows.documents, np.int64),
        np.array(rows.lines[: rows.ends[-1]], np.int64),
        rows.source,
        rows.oddities,
    )


def read_corpus(path: str | Path, options: ReadOptions, *, labelled: bool = True) -> Corpus:
    return read_with_layout(path, options, labelled=labelled)[0]


def read_with_layout(
    path: str | Path, options: ReadOptions, *, labelled: bool
) -> tuple[Corpus, Layout]:
    if ".mrg" in map(str.lower, Path(path).suffixes):
        return read_brackets(Path(path), options.encoding), Layout("brackets", " ", 2)
    parts = []
    for batch in read_batches(path, options, labelled=labelled):
        parts.append(batch.corpus)
    corpus = concatenate(parts, separate_documents=False)
    if not len(corpus):
        raise InputError("there are no sentences in this file", corpus.source)
    if len(corpus) == 1 and corpus.tokens > _UNBROKEN_TOKENS:
        log.warning(
            "%s: no blank line parts the sentences, so all %d tokens are read as one",
            corpus.source,
            corpus.tokens,
        )
    if batch.layout.format == "conllu" and corpus.position("label") == corpus.position("misc"):
        corpus = with_span_labels(corpus, options.label_column or "")
    trees = check_trees(corpus) if batch.layout.format != "columns" else {}
    return replace(corpus, oddities={**corpus.oddities, **trees}), batch.layout
