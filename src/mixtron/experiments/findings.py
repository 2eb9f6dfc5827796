"""A finding is what one corpus says of one claim, in the main analysis or in a variation of it."""

from collections.abc import Iterator, Mapping

import numpy as np
from pandas import DataFrame

from mixtron.evaluation.estimates import Estimate
from mixtron.experiments import measures
from mixtron.experiments.arms import StudyCorpus
from mixtron.experiments.claims import Claim, Reading
from mixtron.experiments.design import Design
from mixtron.experiments.replication import published_differences
from mixtron.experiments.results import chosen_on_dev, groups, records, where
from mixtron.experiments.study import Study, is_listed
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
_COPIED = ("corpus", "task", "group", "family", "corpus_status", "order", "pooled")


def findings(
    design: Design, results: DataFrame, corpora: Mapping[str, StudyCorpus]
) -> Iterator[Row]:
    """Measure a study's claims on each group that has their rows, and in each of its variations."""
    texts = shared_texts({name: corpora[name] for name in design.corpora})
    published = {(own["claim"], own["task"]): own for own in published_differences(design.study)}
    for group in groups(results[results["chosen"]], "group", "variation"):
        first = records(group[:1])[0]
        corpus, study = corpora[first["corpus"]], design.studies[first["corpus"]]
        of_corpus = {key: first[key] for key in _COPIED} | {
            "paper": design.name,
            "of_a_paper": study.paper,
            "language": corpus.spec.language,
            "same_text_as": texts[corpus.name],
            "labels": label_count(corpus.key) if corpus.task.target == "label" else None,
            "is_sample": first.get("is_sample") is True,
        }
        readings = {first["variation"]: Reading()} | ({} if first["variation"] else study.readings)
        for name, claim in study.claims.items():
            paper = published.get((name, first["task"]), {})
            of_claim = {
                **{key: getattr(claim, key) for key in ("text", "expect", "measure")},
                **dict(zip("ab", claim.called or (), strict=True)),
                "claim": name,
                "origin": "paper" if study.paper and not claim.ours else "ours",
                "paper_difference": paper.get("published", np.nan),
                "paper_effect": paper.get("paper_effect", np.nan),
            }
            for variation, reading in readings.items():
                if claim.measure in reading.measures and (row := _measured(claim, reading, group)):
                    row |= of_corpus | of_claim | {"variation": variation}
                    row["train_tokens"] = _training_tokens(corpus, where(group, claim.sides["a"]))
                    row["original_splits"] = [] if variation else _original(corpus, study, first)
                    yield row
                    yield from _in_subsets(row, study)


def _in_subsets(row: Row, study: Study) -> Iterator[Row]:
    for name, corpora in study.subsets.items() if not row["variation"] else ():
        if is_listed(row["corpus"], corpora):
            yield row | {"variation": name, "pooled": True, "original_splits": []}


def _original(corpus: StudyCorpus, study: Study, row: Row) -> list[str]:
    """List the splits on which a row repeats an experiment of the paper's."""
    is_as_published = study.options.get("protocol") == "published" and row["fraction"] == 1
    if not (is_as_published and row.get("is_papers_model", True)) or row["folds"]:
        return []
    return ["dev", "test"] if row["is_original"] else ["test"] * corpus.spec.original_test


def _measured(claim: Claim, reading: Reading, group: DataFrame) -> Row:
    """Measure a claim, if a group has its rows. Among arms dev chooses, except for their epochs."""
    sides = {key: where(group, own | reading.where) for key, own in claim.sides.items()}
    if not all(map(len, sides.values())):
        return {}
    a, b, split, row = sides["a"], sides["b"], claim.on, dict[str, float]()
    if "target" in sides:
        target, per_shard = chosen_on_dev(sides["target"]), claim.measure == "time"
        costs = measures.epochs(a, b, target, reading.slack, per_shard=per_shard)
    else:
        a, b = chosen_on_dev(a), chosen_on_dev(b)
    if reading.threshold:
        costs, split = measures.errors_at_the_stop(a, b, reading.threshold), "dev"
    elif claim.measure == "score":
        by_split = {each: measures.errors(a, b, each) for each in ("dev", "test")}
        for each, own in by_split.items():
            row |= _columns(own.difference(), f"{each}_difference", f"{each}_")
        costs = by_split[split]
    elif claim.measure in ("swing", "mistakes"):
        costs = (measures.swings if claim.measure == "swing" else measures.mistakes)(a, b)
    if np.isnan([costs.a[0].sum(), costs.b[0].sum()]).any():  # too few epochs to have a swing
        return {}
    means = np.mean(measures.paired(costs.a[0], costs.b[0]), axis=1)
    row |= _columns(costs.difference(), "difference", "")
    row |= _columns(costs.effect(), "effect", "effect_")
    row |= dict(zip(("a_cost", "b_cost"), means, strict=True))
    row |= dict(zip(("a_unreached", "b_unreached"), costs.unreached, strict=True))
    row |= {"unreached": sum(costs.unreached) / 2, "unstopped": costs.unstopped}
    metric = TASKS[a["task"].iloc[0]].metric_title
    return row | {
        "verdict": judged_alone(claim.expect, row),
        "unit": _UNITS.get(claim.measure, f"points of {split} {metric}"),
        "unreplicated": any(len(own) == 1 and not own["deterministic"].all() for own in (a, b)),
        "runs": [(own["folder"], own["weights"]) for rows in (a, b) for own in records(rows)],
    }


def _columns(found: Estimate, name: str, prefix: str) -> dict[str, float]:
    _, low, high = found.interval()
    ends = {"low": low, "high": high, "error": found.error, "degrees": found.degrees}
    return {name: found.difference} | {prefix + key: value for key, value in ends.items()}


def _training_tokens(corpus: StudyCorpus, rows: DataFrame) -> int:
    sizes, folds = corpus_record(corpus.key)["sizes"], rows["folds"].iloc[0]
    tokens = sum(own[1] for own in sizes.values()) * (1 - 2 / folds) if folds else sizes["train"][1]
    return round(tokens * rows["fraction"].mean())
