"""Reading a corpus from its files, whole or in batches."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from mixtron.corpus.cells import BLANKS
from mixtron.corpus.formats import READERS, open_reader
from mixtron.corpus.formats.reader import Batch, Reader
from mixtron.corpus.labels import relabelled
from mixtron.corpus.layout import Layout
from mixtron.corpus.lines import Lines
from mixtron.corpus.misc import with_labels_from_misc
from mixtron.corpus.options import ReadOptions
from mixtron.corpus.partial_spans import CUTTING_SPANS
from mixtron.corpus.paths import corpus_files
from mixtron.corpus.roles import assign_roles
from mixtron.corpus.rows import EMPTY_WORDS, SKIPPED
from mixtron.corpus.sense import require_breaks, require_sense
from mixtron.corpus.table import Corpus, concatenate
from mixtron.corpus.text import line_blocks, source_name
from mixtron.corpus.trees import checked_trees
from mixtron.errors import InputError

log = logging.getLogger(__name__)

_SAMPLE_LINES = 3000

Files = str | Path | Sequence[Path]  # a file, folder, glob or zip; or the files themselves


def read_corpus(files: Files, options: ReadOptions, *, labelled: bool = True) -> Corpus:
    """Read a corpus, in which each file starts a document."""
    table, layout = read_table(files, options)
    corpus = interpreted(table, layout, options, labelled=labelled)
    require_sense(corpus, layout, options, labelled=labelled)
    require_breaks(corpus, layout, options)
    if labelled and (count := corpus.oddities.get(CUTTING_SPANS)):
        told = "each is learned with the whole token and scored as missed; `inspect` lists them"
        log.warning("%s: %s: %d; %s", corpus.source, CUTTING_SPANS, count, told)
    return corpus


def read_batches(path: str | Path, options: ReadOptions, *, labelled: bool) -> Iterator[Batch]:
    """Yield one file a block at a time, so that memory does not grow with its length."""
    names = None
    for batch in _batches(path, options):
        corpus, layout = _spelled_out(batch.corpus), batch.reader.layout
        if names is None:
            corpus = assign_roles(corpus, layout, options, labelled=labelled)
            if corpus.tokens:
                require_sense(corpus, layout, options, labelled=labelled)
                names, rows = corpus.names, batch.reader.rows
                if not (rows.open_tokens and rows.document == corpus.documents[-1]):
                    require_breaks(corpus, layout, options)  # or else a second sentence has begun
        yield replace(batch, corpus=replace(corpus, names=names or corpus.names))


def read_table(files: Files, options: ReadOptions) -> tuple[Corpus, Layout]:
    """Read the columns of all the files, with no roles yet, and give the layout that they share."""
    paths = corpus_files(files) if isinstance(files, str | Path) else files
    parts, layouts = zip(*(_whole_file(path, options) for path in paths), strict=True)
    layout = _shared_layout(parts, layouts)
    width = layout.width  # the narrowest, where each sentence has its own
    cut = [replace(p, table=[*p.table[: width - 1], p.table[-1]], names={}) for p in parts]
    oddities = sum((Counter(part.oddities) for part in parts), Counter())
    corpus = replace(_spelled_out(concatenate(cut)), names=layout.names, oddities=oddities)
    if len(parts) > 1 and isinstance(files, str | Path):
        corpus = replace(corpus, source=str(files))
    return corpus, layout


def interpreted(table: Corpus, layout: Layout, options: ReadOptions, *, labelled: bool) -> Corpus:
    """Give a table's columns their roles, and map its labels, or check them if they are heads."""
    corpus = assign_roles(table, layout, options, labelled=labelled)
    label, head = corpus.position("label"), corpus.position("head")
    if label is not None and label == corpus.position("misc"):
        corpus = with_labels_from_misc(corpus, options)
    if label not in (None, head, corpus.position("word")):
        corpus = relabelled(corpus, options)
    return checked_trees(corpus, options) if label == head else corpus


def _spelled_out(corpus: Corpus) -> Corpus:
    return replace(corpus, table=[column.spelled_out() for column in corpus.table])


def _whole_file(path: Path, options: ReadOptions) -> tuple[Corpus, Layout]:
    parts = []
    for batch in _batches(path, options):
        parts.append(batch.corpus)
    corpus, reader = concatenate(parts, separate_documents=False), batch.reader
    if not len(corpus):
        raise InputError("there are no sentences in this file", corpus.source)
    return corpus, reader.layout


def _shared_layout(parts: Sequence[Corpus], layouts: Sequence[Layout]) -> Layout:
    """Give the layout of most of the tokens, and refuse by name a file that has other columns."""

    def shape(layout: Layout) -> tuple[object, ...]:
        declared = layout.names if layout.header or layout.format == "conllu" else {}
        return layout.open_ended or layout.width, *declared.items(), layout.format == "conllu"

    tokens: Counter[tuple[object, ...]] = Counter()
    for part, layout in zip(parts, layouts, strict=True):
        tokens[shape(layout)] += part.tokens
    pairs = list(zip(parts, layouts, strict=True))
    usual, layout = max(pairs, key=lambda pair: (tokens[shape(pair[1])], pair[0].tokens))
    for part, own in pairs:
        if shape(own) != shape(layout):
            raise InputError(f"its columns differ from those of {usual.source}", part.source)
    return replace(layout, width=min(each.width for each in layouts))


def _batches(path: str | Path, options: ReadOptions) -> Iterator[Batch]:
    source, blocks = source_name(path), line_blocks(path, options.encoding)
    sample = _sample(blocks, options)
    if len(sample) < _SAMPLE_LINES and not any(line.strip(BLANKS) for line in sample):
        raise InputError("the file is empty", source)
    reader = open_reader(sample[: _SAMPLE_LINES + (options.skip_lines or 0)], options, source)
    rows, text, first_line = reader.rows, sample[:0], 1
    for lines in chain(_at_blank_lines(chain([sample], blocks), reader), [None]):
        if lines is None:
            reader.finish()
        else:
            skip = max(0, reader.layout.skipped + 1 - first_line - len(text))
            reader.read_block(lines[skip:], first_line + len(text) + skip)
            rows.refuse_endless_sentence()
            text = Lines.joined([text, lines])
        done = rows.lines[rows.ends[-1]] - first_line if rows.open_tokens else len(text)
        if done or rows.ends[-1]:
            ended = rows.take_ended(reader.layout.names)
            yield Batch(ended, reader, text[:done], first_line, rows.document)
            text, first_line = text[done:], first_line + done
    if count := rows.oddities[SKIPPED]:
        log.warning("%s: %s: %d; the first is at %s", source, SKIPPED, count, reader.first_skipped)
    if count := rows.oddities[EMPTY_WORDS]:
        log.warning("%s: %s: %d; an empty cell is read as _", source, EMPTY_WORDS, count)


def _at_blank_lines(blocks: Iterator[Lines], reader: Reader) -> Iterator[Lines]:
    """Hold a long block's last, open sentence back for the next, since whole ones read faster."""
    held = Lines.of([])
    for block in blocks:
        lines = Lines.joined([held, block])
        blanks = np.flatnonzero(np.diff(lines.starts) == 1)
        may_wait = len(lines) > _SAMPLE_LINES and len(blanks) and not reader.line_is_sentence
        cut = blanks[-1] + 1 if may_wait and reader.layout.blanks_part else len(lines)
        yield lines[:cut]
        held = lines[cut:]
    if held:
        yield held


def _sample(blocks: Iterator[Lines], options: ReadOptions) -> Lines:
    """Take lines up to the end of a sentence, and no more, so that a live pipe gets its answer."""
    sample = Lines.of([])
    by_line = READERS[options.format or "columns"].line_is_sentence
    for block in blocks:
        sample = Lines.joined([sample, block])
        has_blank = not all(map(str.strip, sample[max(len(sample) - 3, 0) :]))
        has_ended = by_line or has_blank or sample[-1].startswith('{"')
        if len(sample) >= _SAMPLE_LINES or (any(sample[options.skip_lines :]) and has_ended):
            break
    return sample
