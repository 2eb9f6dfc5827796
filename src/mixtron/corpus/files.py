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

    def annotated(self, added: Sequence[Column], headings: Sequence[str]) -> str:
        """The text of a column file, with more columns: one value per token in each of `added`."""
        separator, lines = self.layout.separator, self.text
        blanks, whole = " \t" + separator, "\n".join([*lines, ""])
        endings, tokens = np.full(len(lines), "\n", object), self.corpus.lines - self.first_line
        for index, line in enumerate(lines if DOCUMENT_START in whole else ()):
            if line.startswith(DOCUMENT_START) and len(self.layout.split(line)) > 1:
                endings[index] = _appendix(["O"] * len(added), separator)
        if self.layout.header and self.first_line <= self.layout.skipped:
            endings[self.layout.skipped - self.first_line] = _appendix(headings, separator)
        if len(added) == 1:  # the common case, without a call for each token
            by_type = [_appendix([value], separator) for value in added[0].types]
            endings[tokens] = np.array(by_type, object)[added[0].codes]
        else:
            rows = zip(*(column.values() for column in added), strict=True)
            endings[tokens] = [_appendix(cells, separator) for cells in rows]
        if any(f"{blank}\n" in whole for blank in blanks):
            pairs = zip(lines, endings, strict=True)
            lines = [line if ending == "\n" else line.rstrip(blanks) for line, ending in pairs]
        pieces = [""] * (2 * len(lines))
        pieces[::2], pieces[1::2] = lines, endings.tolist()
        return "".join(pieces)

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
        return separator + separator.join(cells) + "\n"
    row = io.StringIO()
    csv.writer(row, delimiter=separator, lineterminator="\n").writerow(["", *cells])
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
    trees = check_trees(corpus) if batch.layout.format != "columns" else {}
    return replace(corpus, oddities={**corpus.oddities, **trees}), batch.layout
