"""`mixtron predict`: labelling files as they stream in, and writing them back."""

import codecs
import logging
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from mixtron.cli.writing import Writer
from mixtron.corpus.context import BatchInContext, with_context
from mixtron.corpus.files import read_batches
from mixtron.corpus.options import ReadOptions
from mixtron.corpus.parse import Batch
from mixtron.corpus.paths import corpus_files
from mixtron.errors import InputError, unknown
from mixtron.tasks import TASKS
from mixtron.tasks.loading import load_model, with_named_taggers
from mixtron.tasks.model import TrainedModel

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class OutputOptions:
    """The options that say what to print. Those that contradict each other are refused."""

    nbest: int | None
    confidence: bool
    each_sentence: bool
    text: bool
    lines: bool
    to: str | None

    def __post_init__(self) -> None:
        if self.confidence and self.nbest is not None:
            raise InputError("give --nbest or --confidence, not both")
        if self.text and (self.confidence or self.nbest is not None):
            raise InputError(
                "--text gives one labelling, so it takes neither --nbest nor --confidence"
            )
        if (self.lines or self.to) and not self.text:
            raise InputError(
                f"{'--lines' if self.lines else '--to'} is for raw text; pass --text too"
            )
        if self.to not in (None, "json", "conllu"):
            raise InputError(f"--to: {unknown('format', self.to, ['json', 'conllu'])}")


def run(
    model_path: str,
    paths: list[str],
    reading: ReadOptions,
    asked: OutputOptions,
    pos_taggers: list[str],
) -> None:
    """Label some files, which are corpus files or raw text."""
    model = with_named_taggers(load_model(Path(model_path)), pos_taggers)
    if asked.text:
        from mixtron.cli import annotate  # slow to import

        cutting = {"lines": asked.lines, "each_sentence": asked.each_sentence}
        annotate.run(model, paths, reading, as_conllu=asked.to == "conllu", **cutting)
    else:
        _print_labelled(model, paths, reading, asked)


def _print_labelled(
    model: TrainedModel, paths: list[str], reading: ReadOptions, asked: OutputOptions
) -> None:
    """Print each file with its predictions, in the encoding that was named for the input."""
    encoder, ending = None, "\n\n"
    task = TASKS[model.card.task]
    reading = reading.preferring(task.column_names).cutting_with(cache(lambda: _splitter(model)))
    if task.target != "label":
        reading = reading.model_copy(update={"label_column": None})
    for file in [file for path in paths for file in corpus_files(path)]:
        for number, frame in enumerate(_frames(model, file, reading, asked.each_sentence)):
            writer = Writer(model, frame, reading)
            if asked.nbest is not None:
                text = "".join(writer.candidates(asked.nbest))
            else:
                text = writer.confidences() if asked.confidence else writer.predictions()
            if not (number or ending == "\n\n" or frame.batch.parser.line_is_sentence):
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
    parts = (
        (part for batch in aligned for part in batch.split_at_open_document())
        if model.reach
        else aligned
    )
    return with_context(parts, model.reach, each_sentence=each_sentence)


def _splitter(model: TrainedModel) -> Any:
    from mixtron.tasks.segmenting import splitter_for  # slow to import, and only records need it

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
