"""`mixtron score`: predictions against gold, as conlleval's table or as JSON."""

import json
from collections.abc import Iterator
from typing import Any

from mixtron.corpus.options import ReadOptions
from mixtron.tasks import TASKS
from mixtron.tasks.scoring import score_files


def run(
    gold_path: str,
    predicted_path: str | None,
    task: str,
    reading: ReadOptions,
    *,
    strict: bool,
    as_json: bool,
) -> None:
    """Print the scores of a predicted file, or of one file that holds gold as well."""
    scores = score_files(TASKS[task], gold_path, predicted_path, reading, strict=strict)
    print(json.dumps(scores, indent=2) if as_json else "\n".join(_as_text(scores)))


def _rates(scores: dict[str, Any]) -> str:
    return (
        f"precision: {scores['precision']:6.2f}%; recall: {scores['recall']:6.2f}%;"
        f" FB1: {scores['f1']:6.2f}"
    )


def _as_text(scores: dict[str, Any]) -> Iterator[str]:
    if "word_f1" in scores:
        yield (
            "the text is cut otherwise than gold's, so each score is an F;"
            " words: {word_f1:.2f}; sentences: {sentence_f1:.2f}".format_map(scores)
        )
    if "uas" in scores:
        las = "" if scores["las"] is None else f"; LAS: {scores['las']:.2f}"
        yield f"processed {scores['tokens']} tokens; UAS: {scores['uas']:.2f}{las}"
        return
    yield (
        f"processed {scores['tokens']} tokens with {scores['gold']} phrases;"
        f" found: {scores['found']} phrases; correct: {scores['correct']}."
    )
    accuracy = "" if "word_f1" in scores else f"accuracy: {scores['accuracy']:6.2f}%; "
    yield accuracy + _rates(scores)
    for name, of_type in scores["types"].items():
        yield f"{name:>17}: {_rates(of_type)}  {of_type['found']}"
    if "errors" in scores:
        kinds = (f"{kind.replace('_', ' ')}: {count}" for kind, count in scores["errors"].items())
        yield "\n" + "; ".join(kinds)
    if scores.get("confusions"):
        yield "\ncommonest confusions (gold -> predicted):"
        for confusion in scores["confusions"]:
            yield "{count:8}  {gold} -> {predicted}".format(**confusion)
