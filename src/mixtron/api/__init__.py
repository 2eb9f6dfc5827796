"""The functions of the Python API, which the package `mixtron` exports."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from mixtron import bundled
from mixtron.api.corpus import PATHS, Corpus, PathLike, Sentences, reading_for
from mixtron.api.model import Model, PosTagger, named_taggers
from mixtron.api.scoring import compare, list_errors, score  # noqa: F401 - they are public
from mixtron.config.limits import available_cores
from mixtron.corpus import table
from mixtron.corpus.files import read_corpus
from mixtron.corpus.options import ReadOptions, read_options
from mixtron.errors import InputError, unknown
from mixtron.models.loading import load_model
from mixtron.parallel.communicator import Communicator
from mixtron.runs.folders import REFERENCE, RESULTS
from mixtron.tasks import task_named
from mixtron.tasks.task import Task
from mixtron.training.fit import FitOptions
from mixtron.training.request import TrainingRequest

if TYPE_CHECKING:
    from pandas import DataFrame


def read(path: PathLike, *, labelled: bool = True, **options: Any) -> Corpus:
    """Read a corpus: a file, a folder, a zip or a glob.

    The options are those of the commands, such as `format`, `label_column` and `label_map`.
    Pass `labelled=False` for text without labels.
    """
    reading = read_options(**options)
    return Corpus(read_corpus(os.fspath(path), reading, labelled=labelled), reading)


def train(
    data: Sentences,
    *,
    task: str,
    dev: Sentences | None = None,
    init: PathLike | Model | None = None,
    threads: int | None = None,
    pos_tagger: PosTagger = None,
    **settings: Any,
) -> Model:
    """Train on a file, a corpus, or sentences of tuples (word, [POS, ...,] label).

    A label that is not known is None or `_`.
    For task parse the tuples are (word, POS, head), (word, POS, head, label) or
    (word, POS, XPOS, head, label). Other keywords are a run's settings, such as `learner`,
    `features`, `epochs` and `shards`; a `recipe` for the rest; and for files the options of `read`.
    With `dev`, the best epoch is kept. With `init`, training goes on from that model.
    With `pos_tagger`, which is "auto" or a POS model, the model carries a tagger for bare words.
    It uses all the cores that it is allowed, or at most `threads`; they never change the model.
    """
    kind = task_named(task)
    given = {name: _plain(value) for name, value in settings.items()}
    options = {key: given.pop(key) for key in ReadOptions.model_fields if key in given}
    reading = reading_for(options, data, dev)
    if threads is not None and (type(threads) is not int or threads < 1):
        raise InputError(f"threads should be a whole number from 1, not {threads!r}")
    start = None if init is None else _opened(init)._inner
    request = TrainingRequest(task, given, start, named_taggers(pos_tagger))
    held_out = None if dev is None else kind.labelled(_corpus(dev, kind, reading))
    corpus = kind.learnable(_corpus(data, kind, reading))
    workers = Communicator(available_cores(threads))
    return Model(request.fit(corpus, held_out, FitOptions(workers)).model)


def load(path: PathLike) -> Model:
    """Open a model file."""
    return Model(load_model(Path(path)))


def save(model: Model, path: PathLike) -> None:
    """Write a model file, as `Model.save` does."""
    model.save(path)


def predict(
    model: Model | PathLike, data: Sentences, *, pos_tagger: PosTagger = None
) -> list[list[Any]]:
    """Predict as `Model.predict` does, with a model or with its file."""
    return _opened(model).predict(data, pos_tagger=pos_tagger)


def results(name: PathLike, table: str = "runs") -> "DataFrame":
    """Load a table of the pipeline's results, given a config's name or its folder.

    `runs` has a row for each run and kind of weights. If its model was kept, the column `model`
    has the file to `load`. Our committed results are `reference/NAME`, and `reference/full` has
    its runs' `curves` too.
    """
    from pandas import concat

    from mixtron.report.table_files import read_table

    folder = _folder_of_tables(Path(name))
    tables = {path.stem: path for path in sorted(folder.glob("*.tsv"))}
    if table == "curves" and (curves := sorted(folder.glob("evidence/*.tsv.gz"))):
        return concat(map(read_table, curves), ignore_index=True)
    if table not in tables:
        raise InputError(unknown("table", table, tables), folder)
    frame = read_table(tables[table])
    if table == "runs":
        top = folder.resolve().parents[2]  # of results/NAME/tables, or results/reference/NAME
        models = (
            top / run / f"{kind}.model" for run, kind in frame[["folder", "weights"]].to_numpy()
        )
        frame["model"] = [str(path) if path.exists() else None for path in models]
    return frame


def _folder_of_tables(name: Path) -> Path:
    """Find the tables of a folder or a config, or of a reference: here, or else among ours."""
    places = [name / "tables", RESULTS / name / "tables"]
    if name.parent.name == REFERENCE.name:
        places += [name, RESULTS / name, bundled.ROOT / REFERENCE / name.name]
    for place in places:
        if any(place.glob("*.tsv")):
            return place
    ours = f"; ours are reference/{name}" * (bundled.ROOT / REFERENCE / name.name).is_dir()
    raise InputError(f"there are no results here{ours}", RESULTS / name)


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _opened(model: Model | PathLike) -> Model:
    return model if isinstance(model, Model) else load(model)


def _corpus(data: Sentences, task: Task, reading: ReadOptions) -> table.Corpus:
    if isinstance(data, PATHS):
        return read_corpus(os.fspath(data), task.reading(reading))
    return data._for_task(task) if isinstance(data, Corpus) else task.from_sentences(data)
