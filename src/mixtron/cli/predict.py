"""`mixtron predict` labels files as they stream in, and writes them back."""

import codecs
import logging
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

from mixtron.cli.writing import Writer, as_conllu, as_json_lines
from mixtron.config.limits import available_cores
from mixtron.corpus.context import BatchInContext, with_context
from mixtron.corpus.files import read_batches
from mixtron.corpus.options import ReadOptions
from mixtron.corpus.parse import Batch
from mixtron.corpus.paths import STDIN, corpus_files, on_disk
from mixtron.corpus.text import open_text, source_name
from mixtron.errors import InputError, unknown
from mixtron.jit.threads import Threads
from mixtron.models.loading import load_model, with_named_taggers
from mixtron.models.model import TrainedModel
from mixtron.tasks import TASKS

log = logging.getLogger(__name__)

_MOST_THREADS = 8  # each holds a batch in memory, and one thread reads for all


@dataclass(frozen=True)
class OutputOptions:
    """These options say what to print. Those that contradict each other are refused."""

    nbest: int | None
    confidence: bool
    each_sentence: bool
    text: bool
    lines: bool
    to: str | None
    keep_labels: bool

    def __post_init__(self) -> None:
        if self.confidence and self.nbest is not None:
            raise InputError("give --nbest or --confidence, not both")
        if self.text and (self.confidence or self.nbest is not None):
            cause = "--text gives one labelling, so it takes neither --nbest nor --confidence"
            raise InputError(cause)
        if self.text and self.keep_labels:
            raise InputError("raw text has no labels for --keep-labels to keep")
        if (self.lines or self.to) and not self.text:
            option = "--lines" if self.lines else "--to"
            raise InputError(f"{option} is for raw text; pass --text too")
        if self.to not in (None, "json", "conllu"):
            raise InputError(f"--to: {unknown('format', self.to, ['json', 'conllu'])}")


def run(
    model_path: str,
    paths: list[str],
    reading: ReadOptions,
    output: OutputOptions,
    taggers: list[str],
    most_threads: int | None,
) -> None:
    """Label some files, and print each batch at once. Raw text is always answered in UTF-8."""
    model, encoder = with_named_taggers(load_model(Path(model_path)), taggers), None
    model = model.keeping_labels() if output.keep_labels else model
    for name in sorted(reading.model_fields_set - {"encoding"}) if output.text else ():
        raise InputError(f"--{name.replace('_', '-')} is for corpus files, and not for --text")
    files = [file for path in paths for file in corpus_files(path)]
    label, encoding = (_raw_text, "utf-8") if output.text else (_corpora, reading.encoding)
    # The writer of a pipe may be waiting for an answer, so a pipe is not read ahead.
    may_wait = not all(str(file) != STDIN and on_disk(file).is_file() for file in files)
    threads = Threads(1 if may_wait else min(available_cores(most_threads), _MOST_THREADS))
    for text in label(model, files, reading, output, threads):
        encoder = encoder or codecs.getincrementalencoder(encoding)("backslashreplace")
        sys.stdout.buffer.write(encoder.encode(text))
        sys.stdout.buffer.flush()


def _raw_text(
    model: TrainedModel,
    files: list[Path],
    reading: ReadOptions,
    output: OutputOptions,
    threads: Threads,
) -> Iterator[str]:
    """Yield the sentences of plain text files, as JSON lines or CoNLL-U."""
    from mixtron.models.annotation import annotated, text_frames  # slow to import

    numbers, cutting = count(1), {"lines": output.lines, "each_sentence": output.each_sentence}
    for file in files:
        blocks, source = open_text(file, reading.encoding)[1], source_name(file)
        frames = text_frames(model, blocks, source, **cutting)
        name = source if len(files) > 1 else None
        if output.to == "conllu":
            yield from as_conllu(model, frames, name, numbers, threads)
        else:
            labelled = threads.in_order(lambda frame: list(annotated(model, frame)), frames)
            yield from (as_json_lines(sentences, name) for sentences in labelled)


def _corpora(
    model: TrainedModel,
    files: list[Path],
    reading: ReadOptions,
    output: OutputOptions,
    threads: Threads,
) -> Iterator[str]:
    """Yield the text of corpus files, with the predictions in it."""
    task, ending = TASKS[model.card.task], "\n\n"
    reading = reading.preferring(task.column_names).cutting_with(cache(lambda: _splitter(model)))
    if task.target != "label":
        reading = reading.model_copy(update={"label_column": None})

    def written(frame: BatchInContext[Batch]) -> tuple[str, bool]:
        writer = Writer(model, frame, reading)
        writer = writer.with_known_labels() if output.keep_labels else writer
        if output.nbest is not None:
            text = "".join(writer.candidates(output.nbest))
        else:
            text = writer.confidences() if output.confidence else writer.predictions()
        return text, frame.batch.parser.line_is_sentence

    for file in files:
        frames = _frames(model, file, reading, output.each_sentence)
        for number, (text, line_is_sentence) in enumerate(threads.in_order(written, frames)):
            if not (number or ending == "\n\n" or line_is_sentence):
                text = f"\n{text}"  # or the last file's last sentence would run on
            yield text
            ending = (ending + text[-2:])[-2:]


def _frames(
    model: TrainedModel, file: Path, reading: ReadOptions, each_sentence: bool
) -> Iterator[BatchInContext[Batch]]:
    """Read a file's batches, each with as much of its neighbours as the model looks at."""
    batches = read_batches(file, reading, labelled=False)
    aligned = (_as_in_training(model, batch, reading) for batch in batches)
    parts = (
        (part for batch in aligned for part in batch.split_at_open_document())
        if model.reach
        else aligned
    )
    return with_context(parts, model.reach, each_sentence=each_sentence)


def _splitter(model: TrainedModel) -> Any:
    from mixtron.models.annotation import splitter_for  # slow to import, and only records need it

    return splitter_for(model)


def _as_in_training(model: TrainedModel, batch: Batch, reading: ReadOptions) -> Batch:
    layout = batch.parser.layout
    if reading.word_column or reading.pos_column or reading.label_column or layout.header:
        return batch
    is_wider = layout.format == "columns" and layout.width > model.card.columns.width
    if is_wider and batch.first_line == 1 and (batch.corpus.tokens == 1 or layout.width > 4):
        log.warning(
            "each line was read as one token's columns; put one token on each line,"
            " or pass --text for plain text"
        )
    return replace(batch, corpus=model.aligned(batch.corpus))
