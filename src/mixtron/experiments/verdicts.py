"""Judging a claim on each task, from its findings alone: its size, and what that depends on."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from pandas import DataFrame, concat

from mixtron.evaluation.estimates import ALPHA, Estimate
from mixtron.evaluation.pooling import Pool, holm, of_one_text, pooled
from mixtron.experiments.claims import TRUE_BETWEEN
from mixtron.experiments.results import groups, records, where
from mixtron.runs.stored import Row

FEWEST_TEXTS = 3  # that a sweep is pooled from
MANY = 8  # languages for a paper's verdict and for clusters; texts for a prediction or a moderator
TOO_FEW = "too few languages"
_MOST_UNREACHED = 0.5
UNREACHED = ("unreached", "a_unreached", "b_unreached")
SIZE = "training size"
_MODERATORS = {"train_tokens": SIZE, "labels": "the number of labels"}
_SHARED = ("paper", "claim", "origin", "of_a_paper", "text", "expect", "measure", "a", "b")
_QUANTITIES = {"effect": "effect_", "difference": ""}  # and the prefixes of their other columns


def judged_alone(expect: str, row: Row) -> str:
    """Judge a claim by an interval of its effect, and the share of runs that missed a target."""
    interval = _bounds(row, "effect")
    if expect != "no better" and _is_inside(interval, TRUE_BETWEEN["same"]):
        return "matches" if expect == "same" else "too small to matter"
    if _is_inside(interval, TRUE_BETWEEN[expect]):
        return "holds"
    return "fails" if _is_outside(interval, TRUE_BETWEEN[expect]) else "unresolved"


def _bounds(row: Row, name: str) -> tuple[float, float]:
    """Give an interval, open on the side of a system that mostly missed its target.

    Such a system counts at its budget, and so may truly be any amount worse.
    """
    both_miss, a_misses, b_misses = (row[key] > _MOST_UNREACHED for key in UNREACHED)
    low = -math.inf if both_miss or a_misses else row[f"{name}_low"]
    return low, math.inf if both_miss or b_misses else row[f"{name}_high"]


def _is_inside(interval: Sequence[float], bounds: Sequence[float]) -> bool:
    """Say whether an interval is within some bounds. An open end is within an open one."""
    (low, high), (least, most) = interval, bounds
    return (least < low or least == low == -math.inf) and (high < most or high == most == math.inf)


def _is_outside(interval: Sequence[float], bounds: Sequence[float]) -> bool:
    return interval[1] < bounds[0] or bounds[1] < interval[0]


def verdicts(
    findings: DataFrame, samples: DataFrame | None = None, *, moderated: bool = True
) -> tuple[list[Row], list[Row]]:
    """Give a row for each claim and task, and one for each of the claims' moderators.

    The findings on `samples` of the corpora serve only the regression on training size.
    """
    judged, moderators = [], []
    for of_claim in groups(findings, "paper", "claim"):
        by_task = [(own, _by_text(own)) for own in groups(of_claim, "task")]
        enough = [texts for _, texts in by_task if moderated and _suffice(texts, MANY)]
        tested = list(_moderators(enough, findings[:0] if samples is None else samples))
        for row, p in zip(tested, holm([row["p"] for row in tested]), strict=True):
            row |= {key: of_claim[key].iloc[0] for key in _SHARED} | {"p_holm": p}
        judged += [_verdict(own, texts, tested) for own, texts in by_task]
        moderators += tested
    return judged, moderators


def _by_text(findings: DataFrame) -> DataFrame:
    """Make one row of the corpora that share their text."""
    by_text, rows = defaultdict[str, list[Row]](list), []
    for finding in records(findings):
        by_text[finding["same_text_as"]].append(finding)
    for own in by_text.values():
        row = own[0] | {key: np.array([r[key] for r in own], float).mean() for key in _MODERATORS}
        for name, prefix in _QUANTITIES.items():
            keys = [name, f"{prefix}error", f"{prefix}degrees"]
            estimates = [Estimate(*np.array([each[key] for key in keys], float)) for each in own]
            row |= dict(zip(keys, of_one_text(estimates), strict=True))
        rows.append(row)
    texts = DataFrame(rows)
    # "Norwegian (Bokmaal)" is Norwegian. All corpora that name no language are one cluster.
    plain = texts["language"].fillna("").str.replace(r"\(.*", "", regex=True)
    return texts.assign(language=plain.str.strip().str.casefold())


def _languages(texts: DataFrame) -> int:
    return max(len(set(texts["language"]) - {""}), 1)


def _suffice(texts: DataFrame, fewest: int) -> bool:
    if texts["of_a_paper"].iloc[0]:
        return _languages(texts) >= MANY
    return len(texts) >= fewest


def _pooled(texts: DataFrame, moderators: Sequence[np.ndarray] = ()) -> list[Pool]:
    """Pool the effects and the differences. With few languages, the pool speaks only of those."""
    is_clustered = _languages(texts) >= MANY and texts["language"].duplicated().any()
    values = texts[list(_QUANTITIES)].to_numpy(float)
    errors = texts[[f"{prefix}error" for prefix in _QUANTITIES.values()]].to_numpy(float)
    return pooled(values, errors, [*texts["language"]] if is_clustered else None, moderators)


def _moderators(tasks: Sequence[DataFrame], samples: DataFrame) -> Iterator[Row]:
    """Regress each task's effect on log size, for NER also on log labels, and compare the tasks."""
    for whole in tasks:
        task = whole["task"].iloc[0]
        own = where(samples, {key: whole[key].iloc[0] for key in ("paper", "claim", "task")})
        by_size = concat([whole, *map(_by_text, groups(own, "variation") if len(own) else ())])
        for key, texts in [("train_tokens", by_size), *[("labels", whole)] * (task == "ner")]:
            values = texts[key].to_numpy(float)
            least, most, commonest = min(values), max(values), max(Counter(values).values())
            # A slope says nothing if it spans less than a doubling, or rests on one text.
            if most >= 2 * least and commonest < len(values) - 1:
                row = _slope(texts, np.log2(values))
                ends = np.log2([whole[key].min(), whole[key].max()], dtype=float)
                row |= {"fitted": (row["intercept"] + row["slope"] * ends).tolist()}
                row |= {"task": task, "moderator": _MODERATORS[key], "least": least, "most": most}
                yield row | {"points": records(texts)}
    for texts in tasks[1:]:
        first, task = tasks[0]["task"].iloc[0], texts["task"].iloc[0]
        both = concat([tasks[0], texts])
        row = {"task": task, "moderator": f"the task, against {first}", "least": None, "most": None}
        yield row | _slope(both, (both["task"] == task).to_numpy(float))


def _slope(texts: DataFrame, values: np.ndarray) -> Row:
    intercept, slope = _pooled(texts, [values])[0].coefficients
    least, most = (intercept.difference + slope.difference * x for x in (min(values), max(values)))
    found = dict(zip(("slope", "low", "high"), slope.interval(), strict=True))
    found |= {"intercept": intercept.difference, "p": np.nan_to_num(slope.p_value(), nan=1)}
    return found | {"effect_at_least": least, "effect_at_most": most}


def _verdict(findings: DataFrame, texts: DataFrame, moderators: Iterable[Row]) -> Row:
    """Pool one claim's findings on one task, and judge it."""
    first = records(findings[:1])[0]
    expect, true = first["expect"], TRUE_BETWEEN[first["expect"]]
    row = {
        key: first[key] for key in (*_SHARED, "task", "paper_difference", "paper_effect")
    } | _sizes(texts)
    by_corpus = findings.groupby("corpus", sort=False)["effect"].mean()
    row |= {
        "unit": first["unit"] if findings["unit"].nunique() == 1 else "points",
        "corpora": len(by_corpus),
        "texts": len(texts),
        "languages": _languages(texts),
        "with_sign": int(by_corpus.between(*true, inclusive="neither").sum()),
        **{key: findings[key].mean() for key in UNREACHED},
        "unreplicated": bool(findings["unreplicated"].any()),
        "corpus_names": ",".join(by_corpus.index),
        "is_ours": bool(first["of_a_paper"] and first["origin"] == "ours"),
        "is_pooled": _suffice(texts, FEWEST_TEXTS),
        "findings": records(findings),
    }
    if not row["is_pooled"]:
        each = groups(findings, "verdict")
        words = (f"{own['verdict'].iloc[0]} on {', '.join(own['group'])}" for own in each)
        return row | {"verdict": TOO_FEW if first["of_a_paper"] else "; ".join(words)}
    verdict = judged_alone(expect, row)
    if verdict in ("matches", "too small to matter"):
        return row | {"verdict": verdict}
    if expect != "same" and verdict == "holds" and _is_inside(_bounds(row, "prediction"), true):
        return row | {"verdict": "holds generally"}
    is_measured = np.isfinite(_bounds(row, "effect")).all()
    own = (
        each for each in moderators if is_measured and each["task"] == row["task"] and each["least"]
    )
    if turning := [each["moderator"] for each in own if _turns(each, true)]:
        return row | {"verdict": f"depends on {' and '.join(turning)}"}
    return row | {"verdict": "holds on average" if verdict == "holds" else verdict}


def _sizes(texts: DataFrame) -> Row:
    """Give the mean effect and difference, with those intervals that the texts are enough for."""
    row: Row = dict.fromkeys(("prediction_low", "prediction_high", "between_sd"), math.nan)
    pools = _pooled(texts) if _suffice(texts, FEWEST_TEXTS) else None
    for at, (name, prefix) in enumerate(_QUANTITIES.items()):
        error = texts[f"{prefix}error"].iloc[0] if len(texts) == 1 else math.nan
        found = Estimate(texts[name].mean(), error, texts[f"{prefix}degrees"].iloc[0])
        found = pools[at].coefficients[0] if pools else found
        row[name], row[f"{prefix}low"], row[f"{prefix}high"] = found.interval()
    if pools and len(texts) >= MANY:
        _, row["prediction_low"], row["prediction_high"] = pools[0].prediction()
        row["between_sd"] = math.sqrt(pools[0].between_variance)
    return row


def _turns(moderator: Row, true: Sequence[float]) -> bool:
    """Say whether a moderator is significant, and the claim is true of only some whole corpora."""
    fitted = sorted(moderator["fitted"])
    return moderator["p_holm"] < ALPHA and not (
        _is_inside(fitted, true) or _is_outside(fitted, true)
    )
