"""`mixtron predict`: labelling files as they stream in, and writing them back."""

import codecs
import logging
import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from mixtron.cli.writing import Writer
from mixtron.corpus.context import BatchInContext, with_context
from mixtron.corpus.files import read_batches
from mixtron.corpus.formats.reader import Batch
from mixtron.corpus.options import ReadOptions
from mixtron.corpus.paths import corpus_files
from mixtron.tasks import TASKS
from mixtron.tasks.model import TrainedModel

log = logging.getLogger(__name__)


def run(
    model: TrainedModel,
    paths: list[str],
    reading: ReadOptions,
    nbest: int | None,
    *,
    confidence: bool,
    each_sentence: bool,
) -> None:
    """Print each file with its predictions, in the encoding that was named for the input."""
    encoder, ending = None, "\n\n"
    task = TASKS[model.card.task]
    reading = reading.preferring(task.column_names).cutting_with(cache(lambda: _splitter(model)))
    if task.target != "label":
        reading = reading.model_copy(update={"label_column": None})
    for file in [file for path in paths for file in corpus_files(path)]:
        for number, frame in enumerate(_frames(model, file, reading, each_sentence)):
            writer = Writer(model, frame, reading)
            if nbest is not None:
                text = "".join(writer.candidates(nbest))
            else:
                text = writer.confidences() if confidence else writer.predictions()
            if not (number or ending == "\n\n" or frame.batch.reader.line_is_sentence):
                text = f"\n{text}"  # or the last file's last sentence would run on
            encoder = encoder or codecs.getincrementalencoder(reading.encoding)("backslashreplace")
            sys.stdout.buffer.write(encoder.encode(text))
            sys.stdout.buffer.flush()
            ending = (ending + text[-2:])[-2:]


def _frames(
    model: TrainedModel, file: Path, reading: ReadOptions, each_sentence: bool
) -> Iterator[BatchInContext[Batch]]:
    """Read a file's batches, each with as much of its neighbours as the model looks at."""
    batches = read_batches(file, reading, labelled=False)
    aligned = (_as_in_training(model, batch, reading) for batch in batches)
    parts = (part for batch in aligned for part in batch.parted()) if model.reach else aligned
    return with_context(parts, model.reach, each_sentence=each_sentence)


def _splitter(model: TrainedModel) -> Any:
    from mixtron.tasks.segmenting import splitter_for  # slow to import, and only records need it

    return splitter_for(model)


def _as_in_training(model: TrainedModel, batch: Batch, reading: ReadOptions) -> Batch:
    layout = batch.reader.layout
    if reading.word_column or reading.pos_column or reading.label_column or layout.header:
        return batch
    is_wider = layout.format == "columns" and layout.width > model.card.columns.width
    if is_wider and batch.first_line == 1 and (batch.corpus.tokens == 1 or layout.width > 4):
        log.warning(
            "each line was read as one token's columns; put one token on each line,"
            " or pass --text for plain text"
        )
    return replace(batch, corpus=model.aligned(batch.corpus))
