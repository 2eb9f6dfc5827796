"""Whole processes: ours on all cores, and python-crfsuite under crfsuite_script.py.

Both train ten epochs of the averaged perceptron on the same templates: `collins-chunk` for
CoNLL-2000, and `ner` for Spanish (once). Scores are F on the test sets. The text to tag is the
Spanish training set four times over. Single sentences are its test set's, in a running process.
"""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from corpora import write_real
from crfsuite_script import ner_features, sentences, tagger_of
from timing import MIXTRON, Cost, heading, in_turn, process, row, timed, times

import mixtron

EPOCHS = 10
_PEER = (sys.executable, Path(__file__).with_name("crfsuite_script.py"))
_PRESETS = {"chunk": "collins-chunk", "ner": "ner"}


def perceptron(task: str) -> tuple[object, ...]:
    """The options of `mixtron train` that do what CRFsuite's averaged perceptron does."""
    return (
        *("--task", task, "--features", _PRESETS[task], "--learner", "perceptron", "--order", 1),
        *("--set", "scheme=input", "--set", "legal=false"),
    )


def train_ours(corpus: Path, task: str, epochs: int = EPOCHS) -> Cost:
    options = "-o", corpus.with_suffix(".ours"), *perceptron(task), "--epochs", epochs
    return process(*MIXTRON, "train", corpus, *options)


def _train_theirs(corpus: Path, task: str) -> Cost:
    return process(*_PEER, "train", _PRESETS[task], corpus, corpus.with_suffix(".theirs"), EPOCHS)


def _tag(side: str, corpus: Path, task: str, text: Path) -> Cost:
    command = (*_PEER, "tag", _PRESETS[task], text, corpus.with_suffix(".theirs"), side)
    ours = (*MIXTRON, "predict", corpus.with_suffix(".ours"), text)
    return process(*(ours if side == "ours" else command), output=text.with_suffix(".tagged"))


def f_score(side: str, corpus: Path, task: str, text: Path) -> float:
    _tag(side, corpus, task, text)
    return float(mixtron.score(text, text.with_suffix(".tagged"), task=task)["f1"])


def _report(work: str, theirs: list[float], ours: list[float], *scores: object) -> None:
    row(
        work,
        theirs[0],
        ours[0],
        times(theirs[0], ours[0]),
        round(theirs[1]),
        round(ours[1]),
        *scores,
    )


def _single_sentences(corpus: Path, test: Path, repeats: int) -> None:
    text = [[(word, pos) for word, pos, _ in rows] for rows in sentences(str(test))]
    tagger, model = (
        tagger_of(str(corpus.with_suffix(".theirs"))),
        mixtron.load(corpus.with_suffix(".ours")),
    )
    model.predict(text[:1])

    def each(tag: Callable[[Any], object]) -> Callable[[], list[float]]:
        return lambda: [1e6 * timed(lambda: list(map(tag, text)))[0] / len(text)]

    sides = (
        each(lambda rows: tagger.tag(ner_features(rows))),
        each(lambda rows: model.predict([rows])),
    )
    (theirs,), (ours,) = in_turn(repeats, *sides)
    heading("work", "CRFsuite (µs)", "ours (µs)", "speed-up")
    work = f"tag one sentence, of {sum(map(len, text)) / len(text):.0f} tokens on average"
    row(work, round(theirs), round(ours), times(theirs, ours))


def measure(scratch: Path, repeats: int) -> None:
    corpus, test, text = map(scratch.joinpath, ("corpus", "test", "text"))
    heading("work", "peer (s)", "ours (s)", "speed-up", "its MB", "our MB", "its score", "ours")
    for name, task, turns in (("conll2000-chunk", "chunk", repeats), ("conll2002-es", "ner", 1)):
        tokens = write_real(name, "train", corpus)
        write_real(name, "test", test)
        train_ours(corpus, task, 1)  # which compiles, if need be
        costs = in_turn(
            turns, *(partial(each, corpus, task) for each in (_train_theirs, train_ours))
        )
        scores = (f_score(side, corpus, task, test) for side in ("pycrfsuite", "ours"))
        _report(f"train on `{name}`, {tokens:,} tokens", costs[0], costs[1], *scores)
    tokens = write_real("conll2002-es", "train", text, copies=4)
    sides = (partial(_tag, side, corpus, "ner", text) for side in ("pycrfsuite", "ours"))
    theirs, ours = in_turn(repeats, *sides)
    _report(f"tag {tokens:,} tokens", theirs, ours, "", "")
    _report("the same, against crfs (once)", [*_tag("crfs", corpus, "ner", text)], ours, "", "")
    _single_sentences(corpus, test, repeats)
