"""Scoring whole files of predictions, and choosing what a run stores of its own."""

from typing import Any

from mixtron.corpus.options import ReadOptions
from mixtron.corpus.table import Corpus
from mixtron.evaluation.alignment import require_aligned
from mixtron.evaluation.counts import agreement
from mixtron.evaluation.retokenised import is_retokenised, score_retokenised
from mixtron.evaluation.scores import unknown_word_accuracy
from mixtron.tasks.task import Task
from mixtron.text.forms import composed


def score_files(
    task: Task, gold_path: str, predicted_path: str | None, options: ReadOptions, *, strict: bool
) -> dict[str, Any]:
    """Score a predicted file, whose words may be cut from raw text, or one that holds gold."""
    if predicted_path is None:
        gold, predicted = task.read_both(gold_path, options)
    else:
        gold = task.read_gold(gold_path, options)
        predicted = task.read_predictions(predicted_path, options, gold)
        if is_retokenised(gold, predicted):
            task.check_gold(gold)
            task.check_gold(predicted)
            return score_retokenised(gold, predicted, task.metric, options.encoding)
    require_aligned(gold, predicted)
    return task.score(gold, predicted, strict=strict)


def detailed_scores(task: Task, train: Corpus, test: Corpus, predicted: Corpus) -> dict[str, Any]:
    """Give a task's scores and, for labels, the accuracy on the words that training never saw."""
    scores = task.score(test, predicted)
    if task.target != "label":
        return scores
    correct = agreement(test.column("label"), predicted.column("label"))
    words, known = (each.column("word").renamed(composed) for each in (test, train))
    return scores | {"unknown_accuracy": unknown_word_accuracy(words, known.types, correct)}


def scored_columns(task: Task, gold: Corpus, labels: list[str]) -> list[str]:
    """Name the columns that a run's file of predictions holds, given its model's labels."""
    has_relations = task.target == "head" and labels and gold.position("deprel") is not None
    return [task.target, "deprel"] if has_relations else [task.target]
