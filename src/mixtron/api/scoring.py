"""Scoring predictions, comparing two systems, and listing errors."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from mixtron.api.corpus import PATHS, Corpus, PathLike, reading_for
from mixtron.corpus import table
from mixtron.corpus.in_memory import as_lists
from mixtron.corpus.options import ReadOptions
from mixtron.corpus.relabel import relabelled
from mixtron.errors import InputError
from mixtron.evaluation.alignment import require_aligned
from mixtron.evaluation.contrast import compared
from mixtron.evaluation.units import disagreements, unit_counts
from mixtron.tasks import task_named
from mixtron.tasks.scoring import score_files
from mixtron.tasks.task import Task

Labellings = PathLike | Corpus | Iterable[Sequence[Any]]


def score(
    gold: Labellings,
    predicted: Labellings | None = None,
    *,
    task: str,
    strict: bool = False,
    **options: Any,
) -> Mapping[str, Any]:
    """Compare files, corpora or lists of label lists, as `mixtron score --json` does.

    Other keywords are the options of `read`.
    """
    kind, reading = task_named(task), reading_for(options, gold, predicted)
    if isinstance(gold, PATHS) and isinstance(predicted, PATHS):
        return score_files(kind, os.fspath(gold), os.fspath(predicted), reading, strict=strict)
    return kind.score(*_aligned(kind, reading, gold, [predicted]), strict=strict)


def compare(
    gold: Labellings, a: Labellings, b: Labellings | None = None, *, task: str, **options: Any
) -> Mapping[str, Any]:
    """Test the difference a minus b, as `mixtron compare --json` does.

    Given only two files, each must hold gold and predictions, as a run's test files do.
    """
    return compare_with(task_named(task), reading_for(options, gold, a, b), gold, a, b)


def list_errors(
    gold: Labellings,
    predicted: Labellings | None = None,
    *,
    task: str,
    against: Labellings | None = None,
    context: int = 5,
    **options: Any,
) -> list[dict[str, Any]]:
    """List errors with so many words of context, as `mixtron errors --json` does.

    With `against`, list the places where those predictions differ from `predicted`.
    """
    reading = reading_for(options, gold, predicted, against)
    return errors_with(task_named(task), reading, gold, predicted, against, context)


def compare_with(
    task: Task, reading: ReadOptions, gold: Labellings, a: Labellings, b: Labellings | None
) -> dict[str, Any]:
    """Do the work of `compare`."""
    truth, *guesses = _aligned(task, reading, gold, [None, a] if b is None else [a, b])
    if not truth.tokens:
        raise InputError("there is nothing to compare", truth.source)
    first, second = (
        (
            unit_counts(*task.units(truth, guess), truth.offsets),
            task.unit_counts_by_type(truth, guess),
        )
        for guess in guesses
    )
    return {"metric": task.metric, **compared(first, second)}


def errors_with(
    task: Task,
    reading: ReadOptions,
    gold: Labellings,
    predicted: Labellings | None,
    against: Labellings | None,
    context: int,
) -> list[dict[str, Any]]:
    """Do the work of `list_errors`."""
    others = [] if against is None else [against]
    truth, guess, *other = _aligned(task, reading, gold, [predicted, *others])
    sides = dict(zip(("gold", "predicted"), task.units(truth, guess), strict=True))
    if other:
        sides["against"] = task.units(truth, other[0])[1]
    return list(disagreements(truth, sides, context))


def _aligned(
    task: Task, reading: ReadOptions, gold: Labellings, systems: Sequence[Labellings | None]
) -> list[table.Corpus]:
    """Give gold and each system's predictions. If the first is None, every file holds both."""
    if systems[0] is None:
        files = [os.fspath(each) for each in (gold, *systems[1:]) if isinstance(each, PATHS)]
        if len(files) < len(systems):
            raise InputError("give the predictions too; only a file can hold both")
        pairs = [task.read_both(file, reading) for file in files]
        truth = pairs[0][0]
        for own_gold, guess in pairs:
            require_aligned(truth, guess)
            if own_gold.column(task.target).values() != truth.column(task.target).values():
                raise InputError(f"its gold differs from that of {truth.source}", guess.source)
        return [truth, *(guess for _, guess in pairs)]
    is_file = isinstance(gold, PATHS)
    if isinstance(gold, PATHS):
        truth = task.read_gold(os.fspath(gold), reading)
    else:
        truth = gold._for_task(task) if isinstance(gold, Corpus) else _labels(gold, task, reading)
    corpora = [truth]
    for system in systems:
        assert system is not None
        have_words = (is_file or isinstance(gold, Corpus)) and isinstance(system, (*PATHS, Corpus))
        if isinstance(system, PATHS):
            guess = task.read_predictions(os.fspath(system), reading, truth if have_words else None)
        else:
            guess = _labels(system, task, reading)
        if not have_words and len(truth) != len(guess):
            raise InputError(
                f"gold has {len(truth):,} sentences, and the predictions {len(guess):,}"
            )
        require_aligned(truth, guess, compare_words=have_words)
        corpora.append(guess)
    return corpora


def _labels(data: Iterable[Sequence[Any]], task: Task, reading: ReadOptions) -> table.Corpus:
    """Make a corpus, with blank words, of bare labels, heads, or pairs of head and label."""
    if isinstance(data, Corpus):
        return data._inner
    rows = as_lists(data)

    def token(given: Any) -> tuple[Any, ...]:
        cells = tuple(given) if isinstance(given, tuple | list) else (given,)
        is_whole = task.target == "head" and len(cells) > 2
        return cells if is_whole else ("_", "_", *cells)

    corpus = task.from_sentences([list(map(token, row)) for row in rows])
    is_mapped = reading.label_names or reading.label_cut or reading.label_map
    return relabelled(corpus, reading) if is_mapped and task.target == "label" else corpus
