"""`mixtron score`."""

import json
import logging
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from mixtron.corpus.files import read_corpus, read_with_layout
from mixtron.corpus.options import ReadOptions
from mixtron.corpus.rows import LOWER_RANKS
from mixtron.corpus.table import Corpus
from mixtron.errors import InputError
from mixtron.evaluation.scores import score_corpus

log = logging.getLogger(__name__)


def run(
    gold_path: str,
    predicted_path: str | None,
    task: str,
    reading: ReadOptions,
    *,
    strict: bool,
    as_json: bool,
) -> None:
    if task == "parse":
        gold, predicted = _trees(gold_path, predicted_path, reading)
    elif predicted_path is None:
        gold, predicted = _from_one_file(gold_path, reading)
    else:
        gold = read_corpus(gold_path, reading)
        predicted = _predictions(predicted_path, reading, gold)
    if predicted.oddities.get(LOWER_RANKS):
        raise InputError(
            "this is an n-best list; score the output of plain `predict`", predicted.source
        )
    scores = score_corpus(task, gold, predicted, strict=strict)
    if scores.get("accuracy") == 100 and not reading.label_column and "xpos" in gold.names:
        other = [c.column("xpos").values() for c in (gold, predicted) if "xpos" in c.names]
        if other[0] != other[-1]:
            log.warning("UPOS was scored, but only XPOS differs; see --label-column XPOS")
    print(json.dumps(scores, indent=2) if as_json else "\n".join(_as_text(scores)))


def _from_one_file(path: str, reading: ReadOptions) -> tuple[Corpus, Corpus]:
    corpus, layout = read_with_layout(path, reading, labelled=False)
    if layout.format == "conllu" or layout.width < 2:
        cause = "it has no two last columns of gold and predicted labels; give a second file"
        raise InputError(cause, corpus.source)
    last = layout.width - 1
    gold = corpus.names["label"] if reading.label_column else last - 1
    return _labelled_by(corpus, gold), _labelled_by(corpus, last)


def _predictions(path: str, reading: ReadOptions, gold: Corpus) -> Corpus:
    """A file that is wider than gold came from `predict`: its labels are in the last column."""
    corpus = read_corpus(path, reading)
    return (
        _labelled_by(corpus, len(corpus.table) - 1)
        if len(corpus.table) > len(gold.table)
        else corpus
    )


def _trees(
    gold_path: str, predicted_path: str | None, reading: ReadOptions
) -> tuple[Corpus, Corpus]:
    """`predict` fills CoNLL-U in place, and adds a head, or a head and a label, to other files."""
    predicted = read_corpus(predicted_path or gold_path, reading, labelled=False)
    gold = read_corpus(gold_path, reading, labelled=False) if predicted_path else predicted
    last = len(predicted.table) - 1
    if "form" in predicted.names:
        if predicted_path is None:
            raise InputError(
                "CoNLL-U holds only one tree; give the predicted file too", gold.source
            )
        return gold, predicted
    labelled = not all(cell.isdecimal() for cell in predicted.table[last].types)
    added = {"head": last - 1, "deprel": last} if labelled else {"head": last}
    if predicted_path is None:
        if last < 2 * len(added):
            raise InputError(
                "it has no two sets of heads; give the predicted file too", gold.source
            )
        gold = replace(gold, names={"word": 0} | {k: at - len(added) for k, at in added.items()})
    return gold, replace(predicted, names={"word": predicted.names["word"], **added})


def _labelled_by(corpus: Corpus, position: int) -> Corpus:
    return replace(corpus, names=corpus.names | {"label": position})


def _rates(scores: dict[str, Any]) -> str:
    return (
        f"precision: {scores['precision']:6.2f}%; recall: {scores['recall']:6.2f}%;"
        f" FB1: {scores['f1']:6.2f}"
    )


def _as_text(scores: dict[str, Any]) -> Iterator[str]:
    if "uas" in scores:
        las = "" if scores["las"] is None else f"; LAS: {scores['las']:.2f}"
        yield f"processed {scores['tokens']} tokens; UAS: {scores['uas']:.2f}{las}"
        return
    yield (
        f"processed {scores['tokens']} tokens with {scores['gold']} phrases;"
        f" found: {scores['found']} phrases; correct: {scores['correct']}."
    )
    yield f"accuracy: {scores['accuracy']:6.2f}%; {_rates(scores)}"
    for name, of_type in scores["types"].items():
        yield f"{name:>17}: {_rates(of_type)}  {of_type['found']}"
    if "errors" in scores:
        kinds = (f"{kind.replace('_', ' ')}: {count}" for kind, count in scores["errors"].items())
        yield "\n" + "; ".join(kinds)
    if scores["confusions"]:
        yield "\ncommonest confusions (gold -> predicted):"
        for confusion in scores["confusions"]:
            yield "{count:8}  {gold} -> {predicted}".format(**confusion)
