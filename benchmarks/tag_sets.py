"""What many labels and higher orders cost, ours against ours, on one thread.

The first table times ten epochs of the averaged perceptron with the papers' features. The second
runs `mixtron train --task pos` with its defaults for ten epochs, as a whole process, once.
"""

from functools import partial
from pathlib import Path

from corpora import column_text, setup_on, splits_of
from epochs import EPOCHS, trained
from timing import MIXTRON, heading, in_turn, process, row, timed

from mixtron.corpus.table import Corpus
from mixtron.training.tagger_setup import TaggerSetup

_ORDERS = ("ewt-xpos", 1), ("ewt-xpos", 0), ("nerkor-xpos", 1), ("wsj-pos", 1), ("wsj-pos", 2)


def _nanoseconds_per_token(setup: TaggerSetup) -> list[float]:
    trained(setup, epochs=0)
    return [1e9 * timed(lambda: trained(setup))[0] / EPOCHS / len(setup.problem.gold)]


def _measure_epochs(repeats: int) -> None:
    setups = [setup_on(name, order=order) for name, order in _ORDERS]
    costs = in_turn(repeats, *(partial(_nanoseconds_per_token, setup) for setup in setups))
    heading("corpus", "labels", "order", "ns a token")
    for (name, order), setup, (cost,) in zip(_ORDERS, setups, costs, strict=True):
        row(name, setup.shape.columns, order, round(cost))


def _measure_command(name: str, corpus: Corpus, scratch: Path) -> None:
    (path := scratch / "corpus").write_text(column_text(corpus, ("word", "label"), "\t"))
    options = "-o", scratch / "model", "--task=pos", f"--epochs={EPOCHS}"
    cost = process(*MIXTRON, "train", path, *options)
    labels = len({tag for tags in corpus.by_sentence(corpus.column("label")) for tag in tags})
    row(name, labels, corpus.tokens, cost.seconds, round(cost.megabytes))


def measure(scratch: Path, repeats: int) -> None:
    _measure_epochs(repeats)
    heading("corpus", "labels", "tokens", "seconds", "peak MB")
    _measure_command("nerkor-xpos", splits_of("nerkor-xpos")["train"], scratch)
    _measure_command("Brown, all tags", splits_of("brown-pos", label_cut=None)["train"], scratch)
