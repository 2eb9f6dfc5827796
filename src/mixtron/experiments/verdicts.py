"""Judging claims: a finding for each corpus, and from those one pooled verdict. Both are rows."""

import math
import statistics
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from pandas import DataFrame

from mixtron.evaluation.estimates import ALPHA, Estimate
from mixtron.evaluation.pooling import FEWEST_TO_GENERALISE, holm, of_one_text, pooled, texts_needed
from mixtron.experiments import contrasts
from mixtron.experiments.design import Design
from mixtron.experiments.results import chosen_on_dev, groups, records, where
from mixtron.experiments.study import Claim
from mixtron.runs.stored import Row, stored_run
from mixtron.tasks import TASKS

MARGIN_PERCENT = 10.0  # of time, or of mistakes
LOG_RATIO = "100 ln of the ratio"  # near to a percentage when small, and symmetric
_MEASURES = {
    "swing": "mean change of dev score per epoch",
    "mistakes": f"training mistakes, {LOG_RATIO}",
    "epochs": f"epochs, {LOG_RATIO}",
    "time": f"modelled time, {LOG_RATIO}",
}


def findings(design: Design, results: DataFrame, texts: Mapping[str, str]) -> Iterator[Row]:
    """Measure a study's claims on each group that has their rows. `texts` names each corpus's."""
    for group in groups(results[results["chosen"]], "group"):
        first = records(group[:1])[0]
        for name, claim in design.studies[first["corpus"]].claims.items():
            a, b = where(group, claim.a), where(group, claim.b)
            if len(a) and len(b) and (row := _finding(claim, a, b, first)):
                yield row | {
                    **{key: first[key] for key in ("corpus", "group", "family", "corpus_status")},
                    "paper": design.name,
                    "title": design.study.title,
                    "claim": name,
                    "statement": claim,
                    "text": claim.text,
                    "origin": "paper" if design.study.paper and not claim.ours else "ours",
                    "order": first["order"],
                    "same_text_as": texts[first["corpus"]],
                    "paper_difference": claim.published.get(first["experiment"]),
                }


def _finding(claim: Claim, a: DataFrame, b: DataFrame, first: Row) -> Row | None:
    """Measure a claim on one corpus. Among several arms dev chooses, except for their costs."""
    task, by_split = TASKS[first["task"]], {}
    measure, margin = _MEASURES.get(claim.measure), MARGIN_PERCENT
    if claim.measure in ("epochs", "time"):
        replicates = min(len(own) for side in (a, b) for own in groups(side, "row"))
        a, b = (side[side["replicate"] < replicates] for side in (a, b))
        cost = "epoch" if claim.measure == "epochs" else "modelled_seconds"
        found = contrasts.of_costs(a, b, cost)
    else:
        a, b = chosen_on_dev(a), chosen_on_dev(b)
    if claim.measure == "score":
        split = claim.on or first.get("split", "test")
        by_split = {each: contrasts.of_scores(a, b, each) for each in ("dev", "test")}
        found, measure, margin = by_split[split], f"{split} {task.metric_title}", task.negligible
    elif claim.measure == "swing":
        found, margin = contrasts.of_swings(a, b), task.negligible
    elif claim.measure == "mistakes":
        found = contrasts.of_mistakes(a, b)
    if math.isnan(found.difference):  # a time, of runs whose work was not counted
        return None
    arms = [rows for side in (a, b) for rows in groups(side, "row")]
    is_cut = claim.measure != "mistakes" and any(cut_short(rows, task.negligible) for rows in arms)
    margin = 0.0 if claim.expect == "better" else margin
    on_dev = by_split.get("dev", found)
    row = judged_alone(claim, found, margin, is_cut)
    for split, own in by_split.items():
        row |= {f"{split}_{key}": value for key, value in own.interval()._asdict().items()}
    return row | {
        "measure": measure,
        "dev_sentence_sd": on_dev.sentence_sd,
        "dev_replicate_sd": on_dev.replicate_sd,
        "runs": [(row["folder"], row["weights"]) for rows in arms for row in records(rows)],
    }


def cut_short(arm: DataFrame, negligible: float) -> bool:
    """Say whether the epoch cap stopped an arm while dev was still improving.

    That is so if, over the capped replicates, dev's best lies in the last quarter of the scores,
    and that quarter's mean is above the one before by a tenth of the task's margin. The averaged
    weights' scores speak for the last weights too, whose own are mostly noise.
    """
    gains = []
    for row in records(arm[(arm["epochs_run"] >= arm["epochs"]) & arm["converged"].eq(False)]):
        scores = stored_run(row["folder"]).curve["dev_averaged" if row["is_online"] else "dev_last"]
        scores = scores[np.isfinite(scores)]
        if not (quarter := len(scores) // 4):
            return True  # too few scores to show that it had levelled off
        before, last = scores[:-quarter], scores[-quarter:]
        gains.append((last.max() - before.max(), last.mean() - before[-quarter:].mean()))
    best, mean = np.mean(gains or [(0, 0)], axis=0)
    return bool(best > 0 and mean > negligible / 10)


def _boundary(claim: Claim, found: Estimate, margin: float) -> float:
    """Give the nearest difference at which a claim turns from true to false."""
    return math.copysign(margin, found.difference) if claim.expect == "same" else margin


def judged_alone(claim: Claim, found: Estimate, margin: float, is_cut_short: bool) -> Row:
    """Judge a claim by itself. Its p is below 0.05 just when its interval clears the boundary."""
    p = 1.0 if is_cut_short else found.p_value(_boundary(claim, found, margin))
    is_true = {
        "better": found.difference > 0,
        "same": abs(found.difference) < margin,
        "no better": found.difference < margin,
    }[claim.expect]
    return {
        "verdict": "inconclusive" if p >= ALPHA else "holds" if is_true else "fails",
        **found.interval()._asdict(),
        "estimate": found,
        "p": p,
        "equivalence_margin": margin or None,
        "cut_short": is_cut_short,
    }


def verdicts(found: Sequence[Row]) -> list[Row]:
    """Pool the findings on each claim. Holm's correction is over a paper's claims, or over ours."""
    claims: dict[tuple[str, str], dict[str, list[Row]]] = {}
    for row in sorted(found, key=lambda row: row["origin"] != "paper"):
        family = claims.setdefault((row["paper"], row["origin"]), {})
        family.setdefault(row["claim"], []).append(row)
    judged = []
    for family in claims.values():
        rows = [_pooled(own) for own in family.values()]
        adjusted = holm([row["p"] for row in rows])
        for row, p in zip(rows, adjusted, strict=True):
            row |= {"p_holm": p, "texts_needed": None}
            if p >= ALPHA:
                needed = _texts_to_settle(row, ALPHA / sum(own >= ALPHA for own in adjusted))
                row |= {"verdict": "inconclusive", "texts_needed": needed}
        judged += rows
    return judged


def _pooled(found: Sequence[Row]) -> Row:
    """Pool one claim's findings: if possible, none that was cut short or has no interval."""
    is_cut_short = all(row["cut_short"] for row in found)
    whole = [row for row in found if is_cut_short or not row["cut_short"]]
    used = [row for row in whole if not math.isnan(row["estimate"].error)] or whole
    claim, by_text = found[0]["statement"], _by_text(used)
    margin = min(row["equivalence_margin"] or 0.0 for row in used)
    judged = judged_alone(claim, pooled(by_text), margin, is_cut_short)
    corpora, measures = dict.fromkeys(row["corpus"] for row in used), {r["measure"] for r in used}
    published = statistics.mean(claim.published.values()) if claim.published else None
    return judged | {
        **{
            key: found[0][key] for key in ("paper", "title", "claim", "statement", "text", "origin")
        },
        "corpora": len(corpora),
        "texts": len(by_text),
        "generalises": len(by_text) >= FEWEST_TO_GENERALISE,
        "paper_difference": published,
        "paper_inside": None if published is None else judged["low"] <= published <= judged["high"],
        "measure": measures.pop() if len(measures) == 1 else "score",
        "corpus_names": ",".join(corpora),
        "left_out": ",".join(
            dict.fromkeys(r["corpus"] for r in found if r["corpus"] not in corpora)
        ),
        **{f"all_{key}": own for key, own in pooled(_by_text(found)).interval()._asdict().items()},
        "findings": used,
    }


def _by_text(found: Sequence[Row]) -> list[Estimate]:
    """Give one estimate for each independent text."""
    texts = dict.fromkeys(row["same_text_as"] for row in found)
    return [of_one_text([r["estimate"] for r in found if r["same_text_as"] == t]) for t in texts]


def _texts_to_settle(row: Row, alpha: float) -> int | None:
    """Find how many texts would settle a claim, should the difference be as it was found."""
    found, texts = row["estimate"], row["texts"]
    if row["cut_short"] or math.isnan(found.error):
        return None
    distance = found.difference - _boundary(row["statement"], found, row["equivalence_margin"] or 0)
    needed = texts_needed(distance, found.error * math.sqrt(texts), alpha)
    return needed and max(needed, texts + 1)
