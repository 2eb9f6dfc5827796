"""Reading a corpus file, whole or in batches, and writing it back with predictions."""

import csv
import io
import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from pathlib import Path

import numpy as np

from mixtron.corpus.brackets import read_brackets
from mixtron.corpus.layout import DOCUMENT_START, Layout, detect_layout
from mixtron.corpus.options import ReadOptions
from mixtron.corpus.roles import assign_roles
from mixtron.corpus.rows import Rows
from mixtron.corpus.table import Column, Corpus, concatenate
from mixtron.corpus.text import line_blocks, source_name
from mixtron.corpus.trees import check_trees
from mixtron.errors import InputError

log = logging.getLogger(__name__)

_SAMPLE_LINES = 3000
_UNBROKEN_TOKENS = 200  # a lone sentence longer than this is probably a file without breaks


@dataclass(frozen=True)
class Batch:
    """Whole sentences, and the lines they were read from."""

    corpus: Corpus
    layout: Layout
    text: list[str]
    first_line: int

    def annotated(self, added: Sequence[Sequence[str]], headings: Sequence[str]) -> str:
        """The text of a column file, with more columns: one value per token in each of `added`."""
        separator = self.layout.separator
        lines = list(self.text)

        def extend(index: int, cells: Sequence[str]) -> None:
            lines[index] = lines[index].rstrip(" \t" + separator) + _appendix(cells, separator)

        for index, line in enumerate(lines):
            if line.startswith(DOCUMENT_START) and len(self.layout.split(line)) > 1:
                extend(index, ["O"] * len(added))
        if self.layout.header and self.first_line <= self.layout.skipped:
            extend(self.layout.skipped - self.first_line, headings)
        indices = (self.corpus.lines - self.first_line).tolist()
        if len(added) == 1 and separator in " \t":  # the common case, without a call per token
            for index, cell in zip(indices, added[0], strict=True):
                lines[index] = lines[index].rstrip(" \t") + separator + cell
        else:
            for index, cells in zip(indices, zip(*added, strict=True), strict=True):
                extend(index, cells)
        return "\n".join([*lines, ""])

    def sentences(self) -> Iterator[tuple[str, "Batch"]]:
        """Each sentence's own lines, after the text that precedes them; then the text left over."""
        lines, offsets, done = self.corpus.lines - self.first_line, self.corpus.offsets, 0
        for start, end in [*pairwise(offsets.tolist()), (offsets[-1], offsets[-1])]:
            first, last = (
                (lines[start], lines[end - 1] + 1) if end > start else (len(self.text),) * 2
            )
            if end > start and self.layout.format == "conllu":  # with its comments and ranges
                while first > done and self.text[first - 1].strip():
                    first -= 1
                while last < len(self.text) and self.text[last].strip():
                    last += 1
            table = [replace(c, codes=c.codes[start:end]) for c in self.corpus.table]
            corpus = replace(self.corpus, table=table, lines=self.corpus.lines[start:end])
            own = Batch(corpus, self.layout, self.text[first:last], self.first_line + first)
            yield "\n".join([*self.text[done:first], ""]), own
            done = last

    def filled(self, columns: dict[int, Sequence[str]]) -> str:
        """The text of a CoNLL-U file, with these columns replaced and all else as it was."""
        lines = list(self.text)
        for token, index in enumerate((self.corpus.lines - self.first_line).tolist()):
            cells = lines[index].strip(" \t").split("\t")
            for position, values in columns.items():
                cells[position] = values[token]
            lines[index] = "\t".join(cells)
        return "\n".join([*lines, ""])


def _appendix(cells: Sequence[str], separator: str) -> str:
    if separator in " \t":
        return separator + separator.join(cells)
    row = io.StringIO()
    csv.writer(row, delimiter=separator, lineterminator="").writerow(["", *cells])
    return row.getvalue()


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
    width, tokens = rows.layout.width, rows.ends[-1]
    return Corpus(
        [Column.of(rows.cells[position : tokens * width : width]) for position in range(width)],
        names,
        np.array(rows.ends, np.int64),
        np.array(rows.documents, np.int64),
        np.array(rows.lines[:tokens], np.int64),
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
    trees = check_trees(corpus) if batch.layout.format != "columns" else {}
    return replace(corpus, oddities={**corpus.oddities, **trees}), batch.layout
