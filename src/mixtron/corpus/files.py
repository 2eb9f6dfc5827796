"""This module reads a corpus, whole or in batches, by calling the reader's stages in order."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from mixtron.corpus.check import check_roles, check_sentence_breaks
from mixtron.corpus.layout import Layout
from mixtron.corpus.options import ReadOptions
from mixtron.corpus.parse import Batch, parser_of
from mixtron.corpus.partial_spans import CUTTING_SPANS
from mixtron.corpus.paths import corpus_files
from mixtron.corpus.relabel import relabel
from mixtron.corpus.sniff import sniff_layout, sniff_roles, take_sample
from mixtron.corpus.table import Corpus, concatenate
from mixtron.corpus.text import open_text, source_name, split_lines
from mixtron.errors import InputError

log = logging.getLogger(__name__)

Files = str | Path | Sequence[Path]  # a file, folder, glob or zip; or the files themselves


def read_corpus(files: Files, options: ReadOptions, *, labelled: bool = True) -> Corpus:
    """Read a corpus, in which each file starts a document."""
    table, layout = read_table(files, options)  # open, sniff and parse each file
    layout = sniff_roles(table, layout, options, labelled=labelled)
    corpus = relabel(table, layout, options)
    check_roles(corpus, layout, options, labelled=labelled)
    check_sentence_breaks(corpus, layout, options)
    if labelled and (count := corpus.oddities.get(CUTTING_SPANS)):
        told = "each is learned with the whole token and scored as missed; `inspect` lists them"
        log.warning("%s: %s: %d; %s", corpus.source, CUTTING_SPANS, count, told)
    return corpus


def _batches(path: str | Path, options: ReadOptions) -> Iterator[Batch]:
    """Open a file, sniff its layout from its first lines, and parse it by that layout."""
    source = source_name(path)
    encoding, text = open_text(path, options.encoding, keep_line_ends=False)
    blocks = split_lines(text, source)
    sample = take_sample(blocks, options)
    layout = sniff_layout(sample, options, source, encoding)
    return parser_of(layout.format)(layout, options, source).batches(chain([sample], blocks))


def read_batches(path: str | Path, options: ReadOptions, *, labelled: bool) -> Iterator[Batch]:
    """Yield one file a block at a time, so that memory does not grow with its length."""
    names = None
    for batch in _batches(path, options):
        corpus, layout = _decoded(batch.corpus), batch.parser.layout
        if names is None:
            layout = sniff_roles(corpus, layout, options, labelled=labelled)
            corpus = replace(corpus, names=layout.roles)
            if corpus.tokens:
                check_roles(corpus, layout, options, labelled=labelled)
                names, rows = corpus.names, batch.parser.rows
                if not (rows.open_tokens and rows.document == corpus.documents[-1]):
                    check_sentence_breaks(corpus, layout, options)  # or a second one has begun
        yield replace(batch, corpus=replace(corpus, names=names or corpus.names))


def read_table(files: Files, options: ReadOptions) -> tuple[Corpus, Layout]:
    """Read the columns of all the files, with no roles yet, and give the layout that they share."""
    paths = corpus_files(files) if isinstance(files, str | Path) else files
    parts, layouts = zip(*(_whole_file(path, options) for path in paths), strict=True)
    layout = _shared_layout(parts, layouts)
    width = layout.width  # the narrowest, where each sentence has its own
    cut = [replace(p, table=[*p.table[: width - 1], p.table[-1]], names={}) for p in parts]
    oddities = sum((Counter(part.oddities) for part in parts), Counter())
    corpus = replace(_decoded(concatenate(cut)), names=layout.names, oddities=oddities)
    if len(parts) > 1 and isinstance(files, str | Path):
        corpus = replace(corpus, source=str(files))
    return corpus, layout


def with_roles(table: Corpus, layout: Layout, options: ReadOptions, *, labelled: bool) -> Corpus:
    """Make a corpus of a table without checking it, for callers that try several readings."""
    return relabel(table, sniff_roles(table, layout, options, labelled=labelled), options)


def _decoded(corpus: Corpus) -> Corpus:
    return replace(corpus, table=[column.decoded() for column in corpus.table])


def _whole_file(path: Path, options: ReadOptions) -> tuple[Corpus, Layout]:
    parts = [(batch.corpus, batch.parser.layout) for batch in _batches(path, options)]
    corpus = concatenate([corpus for corpus, _ in parts], separate_documents=False)
    if not len(corpus):
        raise InputError("there are no sentences in this file", corpus.source)
    return corpus, parts[0][1]


def _shared_layout(parts: Sequence[Corpus], layouts: Sequence[Layout]) -> Layout:
    """Give the layout of most of the tokens, and refuse by name a file that has other columns."""

    def shape(layout: Layout) -> tuple[object, ...]:
        declared = layout.names if layout.header or layout.format == "conllu" else {}
        return layout.variable_width or layout.width, *declared.items(), layout.format == "conllu"

    tokens: Counter[tuple[object, ...]] = Counter()
    for part, layout in zip(parts, layouts, strict=True):
        tokens[shape(layout)] += part.tokens
    pairs = list(zip(parts, layouts, strict=True))
    usual, layout = max(pairs, key=lambda pair: (tokens[shape(pair[1])], pair[0].tokens))
    for part, own in pairs:
        if shape(own) != shape(layout):
            raise InputError(f"its columns differ from those of {usual.source}", part.source)
    return replace(layout, width=min(each.width for each in layouts))
