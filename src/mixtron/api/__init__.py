"""The Python API."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from mixtron.api.corpus import Corpus, PathLike, Sentences
from mixtron.api.model import Model
from mixtron.corpus import table
from mixtron.corpus.files import read_corpus
from mixtron.corpus.in_memory import from_sentences, from_trees
from mixtron.corpus.options import ReadOptions, read_options
from mixtron.defaults import settings_for
from mixtron.errors import InputError
from mixtron.evaluation.scores import score_corpus
from mixtron.models.loading import continued_settings, load_model
from mixtron.parallel.team import Team
from mixtron.settings import require_task
from mixtron.training.fit import Circumstances, fit, suited

__all__ = ["Corpus", "Model", "load", "predict", "read", "save", "score", "train"]


def read(path: PathLike, *, labelled: bool = True, **options: Any) -> Corpus:
    """Read a column file or CoNLL-U.

    The options are `encoding`, `word_column`, `label_column`, `pos_column`, `separator`,
    `comments` and `skip_lines`. Pass `labelled=False` for text without labels.
    """
    return Corpus(read_corpus(os.fspath(path), read_options(**options), labelled=labelled))


def train(
    data: Sentences,
    *,
    task: str,
    dev: Sentences | None = None,
    init: PathLike | Model | None = None,
    threads: int = 1,
    **settings: Any,
) -> Model:
    """Train on a file, a corpus, or sentences of tuples (word, [POS, ...,] label).

    For task parse the tuples are (word, POS, [XPOS,] head, [label]).
    Other keywords are a run's settings, such as `learner`, `features`, `epochs` and `shards`,
    and the options of `read`.
    With `dev`, the best epoch is kept. With `init`, training goes on from that model.
    """
    require_task(task)
    given = {k: os.fspath(v) if isinstance(v, os.PathLike) else v for k, v in settings.items()}
    reading = read_options(**{key: given.pop(key, None) for key in ReadOptions.model_fields})
    if type(threads) is not int or threads < 1:
        raise InputError(f"threads should be a whole number from 1, not {threads!r}")
    start = None if init is None else _opened(init)._inner
    chosen = continued_settings(start, task, given) if start else settings_for(task, given)
    held_out = None if dev is None else _labelled(dev, task, reading)
    corpus = _labelled(data, task, reading)
    chosen = chosen if start else suited(chosen, given, task, corpus)
    outcome = fit(task, chosen, corpus, held_out, start, Circumstances(Team(threads)))
    (trained,) = outcome.models.values()
    return Model(trained)


def load(path: PathLike) -> Model:
    return Model(load_model(Path(path)))


def save(model: Model, path: PathLike) -> None:
    model.save(path)


def predict(model: Model | PathLike, data: Sentences) -> list[list[Any]]:
    """Like `Model.predict`, but the model may also be a file."""
    return _opened(model).predict(data)


def score(
    gold: PathLike | Corpus | Iterable[Sequence[Any]],
    predicted: PathLike | Corpus | Iterable[Sequence[Any]],
    *,
    task: str,
    strict: bool = False,
) -> Mapping[str, Any]:
    """Compare files, corpora or lists of label lists. The keys are those of `score --json`."""
    require_task(task)
    corpora, has_words = [], True
    for side in (gold, predicted):
        if not isinstance(side, str | os.PathLike | Corpus):
            side, has_words = _with_blank_words(side), False
        corpora.append(_labelled(side, task, ReadOptions()))
    return score_corpus(task, *corpora, strict=strict, compare_words=has_words)


def _opened(model: Model | PathLike) -> Model:
    return model if isinstance(model, Model) else load(model)


def _labelled(data: Sentences, task: str, reading: ReadOptions) -> table.Corpus:
    if isinstance(data, str | os.PathLike):
        return read_corpus(os.fspath(data), reading.for_task(task))
    if isinstance(data, Corpus):
        return data._inner
    return from_trees(data) if task == "parse" else from_sentences(data, labelled=True)


def _with_blank_words(sentences: Iterable[Sequence[Any]]) -> list[list[Any]]:
    rows = list(sentences)
    if any(isinstance(labels, str) for labels in rows):
        raise InputError("expected a list of labels for each sentence, not one flat list")
    return [[("_", "_", *y) if isinstance(y, tuple) else ("_", y) for y in row] for row in rows]
