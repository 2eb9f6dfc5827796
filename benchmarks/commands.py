"""Whole processes on one thread: ours, and python-crfsuite under crfsuite_script.py.

Both train ten epochs of the averaged perceptron on the features of the `ner` preset. The text to
tag is the Spanish training set four times over. Scores are F on held-out text.
"""

import sys
from pathlib import Path

from corpora import write_generated, write_real
from timing import MIXTRON, Cost, heading, in_turn, process, row, times

import mixtron

EPOCHS = 10
_PEER = (sys.executable, Path(__file__).with_name("crfsuite_script.py"))
PERCEPTRON = (
    *("--task", "ner", "--features", "ner", "--learner", "perceptron", "--order", 1),
    *("--set", "scheme=input", "--set", "legal=false"),
)


def _train_ours(corpus: Path, **environment: str) -> Cost:
    model = corpus.with_suffix(".ours")
    return process(
        *MIXTRON,
        "train",
        corpus,
        "-o",
        model,
        *PERCEPTRON,
        "--epochs",
        EPOCHS,
        output=corpus.with_suffix(".log"),
        **environment,
    )


def _train_theirs(corpus: Path) -> Cost:
    return process(*_PEER, "train", corpus, corpus.with_suffix(".theirs"), EPOCHS)


def _tag(side: str, corpus: Path, text: Path) -> Cost:
    model = corpus.with_suffix(f".{side}")
    command = (*MIXTRON, "predict", model, text) if side == "ours" else (*_PEER, "tag", text, model)
    return process(*command, output=text.with_suffix(".tagged"))


def _score(side: str, corpus: Path, text: Path) -> float:
    _tag(side, corpus, text)
    return float(mixtron.score(text, text.with_suffix(".tagged"), task="ner")["f1"])


def _report(work: str, costs: list[list[float]], *scores: object) -> None:
    (their_time, their_memory), (our_time, our_memory) = costs
    row(
        work,
        their_time,
        our_time,
        times(their_time, our_time),
        round(their_memory),
        round(our_memory),
        *scores,
    )


def measure(scratch: Path, repeats: int) -> None:
    spanish, generated, text, test = map(scratch.joinpath, ("es", "generated", "text", "test"))
    heading("work", "CRFsuite (s)", "ours (s)", "speed-up", "its MB", "our MB", "its score", "ours")

    def training(work: str, corpus: Path) -> None:
        costs = in_turn(repeats, lambda: _train_theirs(corpus), lambda: _train_ours(corpus))
        _report(work, costs, *(_score(side, corpus, test) for side in ("theirs", "ours")))

    tokens = write_real("conll2002-es", "train", spanish)
    write_real("conll2002-es", "test", test)
    first = _train_ours(spanish, MIXTRON_CACHE=str(scratch / "empty"))
    _train_ours(spanish)
    training(f"train on Spanish, {tokens:,} tokens", spanish)
    write_generated(generated, 2_000_000)
    write_generated(test, 50_000, seed=1)
    training("train on 2 million generated tokens", generated)
    tokens = write_real("conll2002-es", "train", text, copies=4)
    costs = in_turn(
        repeats, lambda: _tag("theirs", spanish, text), lambda: _tag("ours", spanish, text)
    )
    _report(f"tag {tokens:,} tokens", costs, "", "")
    print(f"\nThe first training on Spanish, with nothing compiled: {first.seconds:.1f} s")
