"""A finding is what one corpus says of one claim. It is a row of the table `claims`."""

from collections.abc import Iterator, Mapping

import numpy as np
from pandas import DataFrame

from mixtron.evaluation.estimates import Estimate
from mixtron.experiments import measures
from mixtron.experiments.arms import StudyCorpus
from mixtron.experiments.claims import Claim
from mixtron.experiments.design import Design
from mixtron.experiments.results import chosen_on_dev, groups, records, where
from mixtron.experiments.texts import label_count, shared_texts
from mixtron.experiments.verdicts import judged_alone
from mixtron.runs.stored import Row, corpus_record
from mixtron.tasks import TASKS

_UNITS = {
    "swing": "points an epoch",
    "mistakes": "mistakes",
    "epochs": "epochs",
    "time": "serial epochs",
}


def findings(
    design: Design, results: DataFrame, corpora: Mapping[str, StudyCorpus]
) -> Iterator[Row]:
    """Measure a study's claims on each group that has their rows."""
    texts = shared_texts({name: corpora[name] for name in design.corpora})
    for group in groups(results[results["chosen"]], "group"):
        first = records(group[:1])[0]
        corpus = corpora[first["corpus"]]
        of_corpus = {
            **{key: first[key] for key in ("corpus", "task", "group", "family", "corpus_status")},
            "order": first["order"],
            "language": corpus.spec.language,
            "same_text_as": texts[corpus.name],
            "labels": label_count(corpus),
        }
        for name, claim in design.studies[corpus.name].claims.items():
            sides = {key: where(group, own) for key, own in claim.sides.items()}
            if all(map(len, sides.values())) and (row := _measured(claim, sides, first)):
                row |= of_corpus
                yield row | {
                    **{key: getattr(claim, key) for key in ("text", "expect", "measure")},
                    **dict(zip("ab", claim.called or (), strict=True)),
                    "paper": design.name,
                    "claim": name,
                    "origin": "paper" if design.study.paper and not claim.ours else "ours",
                    "of_a_paper": design.study.paper,
                    "verdict": judged_alone(claim.expect, row),
                    "train_tokens": _training_tokens(corpus, sides["a"]),
                    "paper_difference": claim.published.get(first["experiment"]),
                }


def _measured(claim: Claim, sides: Mapping[str, DataFrame], first: Row) -> Row:
    """Measure a claim on one corpus. Among several arms dev chooses, except for their epochs."""
    a, b, split = sides["a"], sides["b"], claim.on or first.get("split", "test")
    row: Row = {}
    if "target" in sides:
        target = chosen_on_dev(sides["target"])
        costs = measures.epochs(a, b, target, per_shard=claim.measure == "time")
    else:
        a, b = chosen_on_dev(a), chosen_on_dev(b)
    if claim.measure == "score":
        by_split = {each: measures.errors(a, b, each) for each in ("dev", "test")}
        for each, own in by_split.items():
            row |= {f"{each}_{k}": v for k, v in own.difference().interval()._asdict().items()}
        costs = by_split[split]
    elif claim.measure in ("swing", "mistakes"):
        costs = (measures.swings if claim.measure == "swing" else measures.mistakes)(a, b)
    if np.isnan([costs.a[0].sum(), costs.b[0].sum()]).any():  # too few epochs to have a swing
        return {}
    is_unreplicated = any(len(own) == 1 and not own["deterministic"].all() for own in (a, b))
    return row | {
        **_columns(costs.difference(), "difference", ""),
        **_columns(costs.effect(), "effect", "effect_"),
        "unit": _UNITS.get(claim.measure, f"points of {split} {TASKS[first['task']].metric_title}"),
        **dict(
            zip(
                ("a_cost", "b_cost"),
                np.mean(measures.paired(costs.a[0], costs.b[0]), 1),
                strict=True,
            )
        ),
        **dict(zip(("a_unreached", "b_unreached"), costs.unreached, strict=True)),
        "unreached": np.mean(costs.unreached),
        "unreplicated": is_unreplicated,
        "runs": [(own["folder"], own["weights"]) for rows in (a, b) for own in records(rows)],
    }


def _columns(found: Estimate, name: str, prefix: str) -> Row:
    _, low, high = found.interval()
    ends = {"low": low, "high": high, "error": found.error, "degrees": found.degrees}
    return {name: found.difference} | {prefix + key: value for key, value in ends.items()}


def _training_tokens(corpus: StudyCorpus, rows: DataFrame) -> int:
    sizes, folds = corpus_record(corpus.key)["sizes"], rows["folds"].iloc[0]
    tokens = sum(own[1] for own in sizes.values()) * (1 - 2 / folds) if folds else sizes["train"][1]
    return round(tokens * rows["fraction"].mean())
