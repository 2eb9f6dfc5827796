"""`mixtron predict`."""

import codecs
import sys
from collections.abc import Iterator
from pathlib import Path

from mixtron.corpus.files import Batch, read_batches
from mixtron.corpus.options import ReadOptions
from mixtron.corpus.table import Corpus
from mixtron.errors import InputError
from mixtron.models.loading import load_model
from mixtron.models.model import Model


def run(model_path: str, path: str, reading: ReadOptions, nbest: int | None) -> None:
    """The output has the encoding that was named for the input."""
    model, encoder = load_model(Path(model_path)), None
    for batch in read_batches(path, reading, labelled=False):
        corpus = batch.corpus
        if not (reading.word_column or reading.pos_column or batch.layout.header):
            corpus = model._card.columns.applied_to(corpus)
        target = _column_to_fill(model, batch, reading)
        if nbest is None:
            text = _with_labels(batch, model._label(corpus).values(), target)
        else:
            text = "".join(_candidates(model, batch, corpus, nbest, target))
        encoder = encoder or codecs.getincrementalencoder(reading.encoding)("backslashreplace")
        sys.stdout.buffer.write(encoder.encode(text))
        sys.stdout.buffer.flush()


def _column_to_fill(model: Model, batch: Batch, reading: ReadOptions) -> int | None:
    if batch.layout.format != "conllu":
        return None
    trained = model._card.columns.names
    if reading.label_column is None and "form" in trained and "feats" in trained:
        return trained["label"]
    if reading.label_column is None and model.task != "pos":
        cause = "CoNLL-U has no column for these labels; choose one, as in --label-column MISC"
        raise InputError(cause, batch.corpus.source)
    return batch.corpus.names.get("label", batch.corpus.names["upos"])


def _with_labels(batch: Batch, labels: list[str], target: int | None) -> str:
    if target is None:
        return batch.annotated([labels], ["predicted"])
    return batch.filled({target: labels})


def _candidates(
    model: Model, batch: Batch, corpus: Corpus, k: int, target: int | None
) -> Iterator[str]:
    """Each sentence once for each of its labellings, under comments that rank and score it."""
    lists = model.predict_nbest(corpus, k)
    for (before, sentence), candidates in zip(batch.sentences(), [*lists, []], strict=True):
        yield before
        for rank, (labels, score) in enumerate(candidates, 1):
            yield "\n" * (rank > 1) + f"# rank = {rank}\n# score = {score:.6f}\n"
            yield _with_labels(sentence, labels, target)
