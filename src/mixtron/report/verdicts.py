"""The table of verdicts: one for each claim, pooled over corpora."""

import math
import statistics

from mixtron.evaluation.pooling import FEWEST_TO_GENERALISE
from mixtron.evaluation.power import MOST_TEXTS, WANTED
from mixtron.experiments.claims import ALPHA
from mixtron.experiments.plan import Plan
from mixtron.experiments.verdicts import Verdict, verdicts_on
from mixtron.report.claims import (
    CUT_SHORT,
    SIZE_COLUMNS,
    claims_table,
    evidence_in,
    interval_of,
    is_ratio,
    quantity_of,
    size_of,
)
from mixtron.report.forest import CAPTION, draw_forest
from mixtron.report.sections import Answer, Section
from mixtron.report.tables import starred
from mixtron.report.tabulating import tabulated
from mixtron.runs.stored import Row

_RULE = (
    "A difference is in points of score, or for time, epochs and mistakes a ratio, marked x."
    " They are pooled by a random-effects model, with 95% intervals, and corpora that share"
    " their text count as one. A claim holds or fails if its interval is clear of no change, or of"
    " its margin, and its p is still below 0.05 after Holm's correction for the paper's other"
    " claims."
)
_FEW = (
    f"* Fewer than {FEWEST_TO_GENERALISE} independent texts: the verdict is about these corpora"
    " only."
)
_NEEDED = (
    f"Texts needed: those that would settle the claim with {WANTED:.0%} power, if the difference"
    " and its spread are as found."
)


def present(plan: Plan) -> Section:
    """Judge the claims, and write the verdicts, the forest plot and the detail by corpus."""
    evidence = list(evidence_in(plan))
    verdicts = verdicts_on(evidence)
    rows = [_row(plan, verdict) for verdict in verdicts]
    columns = {
        "paper": "_title",
        "claim": "text",
        "verdict": "verdict",
        **SIZE_COLUMNS,
        "corpora": lambda row: starred(str(row["corpora"]), not row["generalises"]),
        "p (Holm)": lambda row: f"{row['p_holm']:.3f}" if row["p_holm"] >= 0.001 else "<0.001",
        "published": _published,
        "texts needed": _needed,
    }
    notes = [_RULE, _NEEDED]
    notes += [_FEW for row in rows if not row["generalises"]]
    notes += [CUT_SHORT for row in rows if row["cut_short"]]
    notes += [_left_out(row) for row in rows if row["left_out"]]
    used = (plan.corpora[each.corpus].spec.dataset for each in evidence)
    notes += ["Generated toy text, not real corpora." for name in used if name == "generated"]
    table = tabulated(
        plan,
        "verdicts",
        "Which of the claims hold.",
        rows,
        columns,
        *notes,
        detail=("of", "published", "texts needed"),
    )
    draw_forest(plan.folder / "figures" / "verdicts", verdicts, rows)
    answers = [_answer(plan, verdict, row) for verdict, row in zip(verdicts, rows, strict=True)]
    return Section(
        "Verdicts", [table, claims_table(plan, evidence)], {"verdicts": CAPTION}, answers
    )


def _answer(plan: Plan, verdict: Verdict, row: Row) -> Answer:
    pool = verdict.pool
    design, arms = (
        plan.designs[pool.paper],
        [r.arm for each in pool.used for r in each.finding.arms],
    )
    figure = f"{pool.claim.figure or design.figures[0]}-{arms[0].group}"
    runs = list(dict.fromkeys((run.name, arm.weights) for arm in arms for run in arm.runs))
    words = row["_title"], row["origin"] == "paper", verdict.word, row["text"], in_words(row)
    return Answer(pool.claim.name, *words, design.name, figure, runs)


def in_words(row: Row) -> str:
    """Say in whole sentences what a row of the table has found."""
    corpora = f"{row['corpora']} {'corpus' if row['corpora'] == 1 else 'corpora'}"
    kind, joint = ("ratio", "of") if is_ratio(row) else ("difference", "in")
    found = f"On {corpora}, the {kind} {joint} {quantity_of(row)} is {size_of(row)}"
    if not math.isnan(row["low"]):
        found += f", with a 95% interval from {size_of(row, 'low')} to {size_of(row, 'high')}"
    sentences = [f"{found}."]
    if row["left_out"]:
        names = row["left_out"].replace(",", " and ")
        sentences.append(f"That leaves out {names}, as cut short by the epoch cap or unreplicated.")
    if (row["equivalence_margin"] or 0) > 0:
        margin = size_of(row, "equivalence_margin").lstrip("+")
        sentences.append(f"A {kind} up to {margin} counts as no change.")
    if row["paper_difference"] is not None:
        place = "inside" if row["paper_inside"] else "outside"
        sentences.append(f"The paper's {row['paper_difference']:+.2f} is {place} the interval.")
    if row["verdict"] == "inconclusive" and row["p"] < ALPHA:
        sentences.append("It is significant by itself, but not after Holm's correction.")
    if row["cut_short"]:
        sentences.append("The epoch cap stopped its runs too early to tell.")
    elif needed := _needed(row):
        sentences.append(f"It would take {needed} corpora that share no text to settle it.")
    return " ".join(sentences)


def _row(plan: Plan, verdict: Verdict) -> Row:
    pool, claim = verdict.pool, verdict.pool.claim
    study, interval = plan.config.study(pool.paper), pool.found.interval()
    corpora = list(dict.fromkeys(each.corpus for each in pool.used))
    effects = [
        experiment["effects"][claim.name]
        for experiment in study.published().values()
        if claim.name in experiment.get("effects", ())
    ]
    published = statistics.mean(effects) if effects else None
    measures = {each.finding.measure for each in pool.used}
    return {
        "paper": pool.paper,
        "claim": claim.name,
        "origin": claim.origin,
        "verdict": verdict.word,
        **interval._asdict(),
        "corpora": len(corpora),
        "texts": len(pool.by_text),
        "generalises": pool.generalises,
        "p": pool.p_value,
        "p_holm": verdict.p_holm,
        "equivalence_margin": pool.margin or None,
        "paper_difference": published,
        "paper_inside": None if published is None else interval.low <= published <= interval.high,
        "texts_needed": verdict.texts_needed,
        "measure": measures.pop() if len(measures) == 1 else "score",
        "timed": any(each.finding.timed for each in pool.used),
        "cut_short": pool.cut_short,
        "text": claim.text,
        "corpus_names": ",".join(corpora),
        "left_out": ",".join(
            dict.fromkeys(e.corpus for e in pool.evidence if e.corpus not in corpora)
        ),
        **{
            f"all_{key}": value
            for key, value in pool.with_those_left_out.interval()._asdict().items()
        },
        "_title": study.title if claim.origin == "paper" else f"Ours, after {study.title}",
    }


def _left_out(row: Row) -> str:
    names = row["left_out"].replace(",", ", ")
    with_them = f"{size_of(row, 'all_difference')} {interval_of(row, 'all_')}".strip()
    return f"{row['text']}: left out as cut short or unreplicated, {names}. With all, {with_them}."


def _published(row: Row) -> str:
    if row["paper_difference"] is None:
        return ""
    return f"{row['paper_difference']:+.2f}, {'inside' if row['paper_inside'] else 'outside'}"


def _needed(row: Row) -> str:
    if row["verdict"] != "inconclusive" or row["cut_short"] or not row["low"] <= row["high"]:
        return ""
    return str(row["texts_needed"] or f"over {MOST_TEXTS:,}")
