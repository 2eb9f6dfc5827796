"""First-order averaged-perceptron epochs on one thread: ours beside python-crfsuite's.

    .venv/bin/python benchmarks/epochs.py

Both get the same predicates, and run in turn. CRFsuite's time is what it reports for its epochs
alone. Ours also has setting up the weights and computing their average.
"""

import tempfile
import time
from collections.abc import Iterator
from itertools import pairwise
from statistics import geometric_mean, median

import pycrfsuite
from corpora import splits_of

import mixtron
from mixtron.features.extractor import Features
from mixtron.parallel.team import Team
from mixtron.settings import Settings
from mixtron.sources.registry import registry
from mixtron.training.tagging import TaggingExercise

EPOCHS, REPEATS = 10, 5
FEATURES = {
    "conll2000-np": "collins-chunk",
    "conll2002-es": "ner",
    "conll2000-chunk": "collins-chunk",
    "ewt-xpos": "ratnaparkhi",
}


def as_attributes(features: Features) -> Iterator[list[list[str]]]:
    for start, end in pairwise(features.offsets):
        yield [[str(p) for p in token if p] for token in features.nodes[start:end].tolist()]


def compare(name: str) -> float:
    splits, task = splits_of(name), registry().corpora[name].task
    train, test = splits["train"], splits["test"]
    exercise = TaggingExercise(task, Settings(features=FEATURES[name]), train, None)
    exercise.trainer(Team()).weights("averaged")  # load the kernels
    peer = pycrfsuite.Trainer("ap", {"max_iterations": EPOCHS, "epsilon": 0}, verbose=False)
    for attributes, labels in zip(
        as_attributes(exercise.problem.features), train.labels, strict=True
    ):
        peer.append(attributes, labels)

    def score(predicted: list[list[str]]) -> float:
        return float(mixtron.score(test, predicted, task=task)["f1"])

    ours, theirs = [], []
    for _ in range(REPEATS):
        started = time.perf_counter()
        trainer = exercise.trainer(Team())
        for epoch in range(1, EPOCHS + 1):
            trainer.epoch(epoch)
        model = exercise.model(trainer.weights("averaged"), EPOCHS, None)
        ours.append((time.perf_counter() - started, score(model.predict(test))))
        with tempfile.NamedTemporaryFile() as file:
            peer.train(file.name)
            tagger = pycrfsuite.Tagger()
            tagger.open(file.name)
            predicted = map(tagger.tag, as_attributes(model._design.extractor.extract(test)))
            theirs.append(
                (sum(e["time"] for e in peer.logparser.iterations), score(list(predicted)))
            )
    (our_time, our_score), (their_time, their_score) = (
        map(median, zip(*side, strict=True)) for side in (ours, theirs)
    )
    print(
        f"| {name} | {len(model.labels)} | {their_time:.2f} s | {our_time:.2f} s"
        f" | {their_time / our_time:.1f}x | {their_score:.2f} | {our_score:.2f} |",
        flush=True,
    )
    return their_time / our_time


if __name__ == "__main__":
    print("| corpus | labels | CRFsuite | mixtron | speed-up | CRFsuite's test score | ours |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    print(f"\ngeometric mean: {geometric_mean([compare(name) for name in FEATURES]):.1f}x")
