"""Stored runs are reused for as long as RESULT_CHANGES stays, so results may move only with it.

After adding to it, pin the new results with `python tests/experiments/test_results_version.py`.
"""

import json
import tempfile
from pathlib import Path

import pytest

from mixtron.corpus.files import read_corpus
from mixtron.corpus.options import ReadOptions
from mixtron.learners.catalogue import LEARNERS
from mixtron.recipes import settings_for
from mixtron.runs.run import RESULT_CHANGES
from mixtron.sources import generated
from mixtron.tasks import TASKS
from mixtron.training.fit import fit

PINNED = Path(__file__).with_name("pinned-results.json")
CASES = {
    **{learner: ("ner", {"learner": learner}) for learner in LEARNERS},
    "gis": ("ner", {"learner": "maxent", "optimizer": "gis"}),
    "trigrams": ("chunk", {"order": 2, "cutoff": 2, "scheme": "iobes", "weights": "last"}),
    "hashed": ("pos", {"hash_bits": 12, "delay": 3, "bound": 2.0}),
    "iterative": ("ner", {"shards": 3, "mixing": "error", "rounds": 2}),
    "mix": ("ner", {"shards": 3, "system": "mix", "fraction": 0.5}),
    "arcs": ("parse", {"hash_bits": 14}),
    "siblings": ("parse", {"hash_bits": 14, "order": 2, "tags": "predicted"}),
}


def results(folder, task, values):
    """The dev scores and the largest weights, which a different maths library hardly moves."""
    suffix, column = ("trees", None) if task == "parse" else ("conll", "3")
    reading = TASKS[task].reading(ReadOptions(label_column=column))
    train, dev = (read_corpus(folder / f"{split}.{suffix}", reading) for split in ("dev", "test"))
    settings = settings_for(
        task, {"recipe": "baseline"} | {"epochs": 3, "score_every": 1, **values}
    )
    result = fit(task, settings, train, dev)
    weights = abs(result.model.weights.values).astype(float)
    scores = [score for epoch in result.epochs for score in epoch.dev.values()]
    return [round(float(number), 4) for number in (*scores, weights.max(), weights.sum())]


@pytest.mark.parametrize("case", CASES)
def test_results_move_only_with_their_version(toy, case):
    pinned = json.loads(PINNED.read_text())[" ".join(RESULT_CHANGES)]
    assert results(toy, *CASES[case]) == pytest.approx(pinned[case], rel=1e-4), (
        "results have moved: add to RESULT_CHANGES, so that stored runs are trained again"
    )


if __name__ == "__main__":
    versions = json.loads(PINNED.read_text())
    with tempfile.TemporaryDirectory() as scratch:
        generated.write_corpus(Path(scratch))
        found = {name: results(Path(scratch), *case) for name, case in CASES.items()}
    # New cases are added; what a version has pinned is never replaced.
    own = found | versions.get(" ".join(RESULT_CHANGES), {})
    PINNED.write_text(json.dumps({" ".join(RESULT_CHANGES): own}).replace("], ", "],\n") + "\n")
