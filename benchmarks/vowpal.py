"""The time to F 93.3 on CoNLL-2000's test set: whole processes, from a file to a model.

Vowpal Wabbit learns to search, on the features of `collins-chunk`, which are extracted beforehand
and not timed. It parses them on a second thread. Our averaged perceptron starts from the corpus.
Each side makes the fewest passes that reach the score.
"""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from commands import f_score, train_ours
from corpora import write_real
from crfsuite_script import chunk_features, sentences
from timing import Cost, heading, in_turn, process, row, times

import mixtron

TARGET = 93.3
_MOST_PASSES = 10
_VW = (sys.executable, "-m", "vowpalwabbit", "--quiet")
# With 24 bits, one pass falls short of the target.
_SEARCH = ("--search_task", "sequence", "--search_rollout", "none", "--bit_precision", 26)
_ESCAPES = str.maketrans({" ": "\x1f", ":": "\x1e", "|": "\x1d"})  # which its format reserves


def _extract(corpus: Path, labels: list[str]) -> None:
    with corpus.with_suffix(".vw").open("w") as stream:
        for rows in sentences(str(corpus)):
            for (*_, label), features in zip(rows, chunk_features(rows), strict=True):
                number = labels.index(label) + 1 if label in labels else 1
                print(number, "|", *(each.translate(_ESCAPES) for each in features), file=stream)
            print(file=stream)


def _train_theirs(corpus: Path, labels: int, passes: int) -> Cost:
    files = "--data", corpus.with_suffix(".vw"), "--final_regressor", corpus.with_suffix(".theirs")
    again = ("--passes", passes, "--cache", "--kill_cache", "--holdout_off") * (passes > 1)
    return process(*_VW, *files, "--search", labels, *_SEARCH, "--predict_only_model", *again)


def _their_score(corpus: Path, test: Path, labels: list[str]) -> float:
    output = test.with_suffix(".numbers")
    files = "--data", test.with_suffix(".vw"), "--initial_regressor", corpus.with_suffix(".theirs")
    process(*_VW, "--testonly", *files, "--predictions", output)
    lines = filter(None, map(str.split, output.read_text().splitlines()))
    predicted = [[labels[int(number) - 1] for number in line] for line in lines]
    return float(mixtron.score(test, predicted, task="chunk")["f1"])


def _fewest_passes(train: Callable[[int], Cost], score: Callable[[], float]) -> tuple[int, float]:
    for passes in range(1, _MOST_PASSES + 1):
        train(passes)
        if (reached := score()) >= TARGET:
            break
    return passes, reached


def measure(scratch: Path, repeats: int) -> None:
    corpus, test = scratch / "corpus", scratch / "test"
    write_real("conll2000-chunk", "train", corpus)
    write_real("conll2000-chunk", "test", test)
    labels = sorted({row[-1] for rows in sentences(str(corpus)) for row in rows})
    _extract(corpus, labels)
    _extract(test, labels)
    theirs, ours = partial(_train_theirs, corpus, len(labels)), partial(train_ours, corpus, "chunk")
    their_passes, their_score = _fewest_passes(theirs, lambda: _their_score(corpus, test, labels))
    our_passes, our_score = _fewest_passes(ours, lambda: f_score("ours", corpus, "chunk", test))
    their_cost, our_cost = in_turn(
        repeats, partial(theirs, their_passes), partial(ours, our_passes)
    )
    heading("learner", "passes", "F", "seconds", "MB", "speed-up")
    row("Vowpal Wabbit", their_passes, their_score, their_cost[0], round(their_cost[1]), "")
    row(
        "ours",
        our_passes,
        our_score,
        our_cost[0],
        round(our_cost[1]),
        times(their_cost[0], our_cost[0]),
    )
