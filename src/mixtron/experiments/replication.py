"""Whether a paper's differences replicate: on its own data, by its protocol, on its split."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from mixtron.experiments.claims import Claim
from mixtron.experiments.study import Study
from mixtron.experiments.values import listed
from mixtron.runs.stored import Row
from mixtron.sources.registry import registry
from mixtron.tasks import TASKS

NOT_TESTED = "not tested"
_NEAR = 1.96 * math.sqrt(2)  # of our standard errors, for the published figure has as much noise
_OURS = ("difference", "low", "high", "error")


def published_differences(study: Study) -> Iterator[Row]:
    """Yield each difference of scores that a paper gives for a claim: on test, or else on dev."""
    originals = [(name, spec) for name, spec in registry().corpora.items() if spec.original]
    for (name, claim), (corpus, spec) in product(study.claims.items(), originals):
        entries = [own for own in study.published if own.get("experiment") == spec.experiment]
        for split in ("test", "dev") if claim.measure == "score" else ():
            a, b = (_published(entries, claim.sides[side], f"paper_{split}") for side in "ab")
            if a and b:
                a, b = (a, b) if TASKS[spec.task].paper_metric == "error" else (100 - a, 100 - b)
                row = {"claim": name, "task": spec.task, "corpus": corpus, "paper_split": split}
                yield row | {"published": round(b - a, 6), "paper_effect": 100 * math.log(b / a)}
                break


def _published(entries: Sequence[Row], side: Row, key: str) -> float | None:
    """Find a figure in the first entry that does not contradict one side of a claim."""
    for entry in (entry for entry in entries if key in entry):
        if all({*listed(entry[k])} & {*listed(side[k])} for k in entry.keys() & side.keys()):
            return float(entry[key])
    return None


def replication(studies: Mapping[str, Study], findings: Sequence[Row]) -> Iterator[Row]:
    """Yield a row for each published difference, with ours if we have the paper's data."""
    for paper, study in studies.items():
        for row in published_differences(study):
            claim, key = study.claims[row["claim"]], (paper, row["claim"], row["task"])
            row |= {"paper": paper, "text": claim.text, "verdict": NOT_TESTED, "split": None}
            row |= dict.fromkeys(_OURS, math.nan)
            ours = [own for own in findings if (own["paper"], own["claim"], own["task"]) == key]
            # Collins's dev section is not public, so test may have to stand in for it.
            ways = product([row["paper_split"], "test"], ours)
            for split, own in ((s, own) for s, own in ways if s in own["original_splits"]):
                row |= {key: own[f"{split}_{key}"] for key in _OURS}
                row |= {"corpus": own["corpus"], "split": split, "verdict": judged(claim, row)}
                break
            yield row


def judged(claim: Claim, row: Row) -> str:
    """Judge our difference against the published one."""
    is_near = abs(row["difference"] - row["published"]) <= _NEAR * row["error"]
    if claim.expect == "same":
        return "replicated" if is_near else "not replicated"
    if row["high"] < 0 if claim.expect == "worse" else row["low"] > 0:
        return "replicated" if is_near else "same direction, another size"
    return "consistent" if is_near else "not replicated"
