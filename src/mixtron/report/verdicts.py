"""The tables of claims: a row for each corpus, and a verdict that is pooled over them."""

import math
from collections.abc import Sequence

from pandas import DataFrame

from mixtron.evaluation.estimates import ALPHA
from mixtron.evaluation.pooling import FEWEST_TO_GENERALISE, MOST_TEXTS, WANTED_POWER
from mixtron.experiments.verdicts import LOG_RATIO
from mixtron.experiments.views import TableView
from mixtron.report.shown import Table
from mixtron.report.tables import TableWriter
from mixtron.runs.stored import Row

_SIZE = {"difference": "size", "interval": "interval", "of": "of"}
_CUT_SHORT = (
    "{cut_short:Cut short}: the epoch cap stopped a run while dev was still improving, so that"
    " corpus decides nothing, whatever its interval. Allow more epochs."
)
_BY_SPLIT = [f"{split}_{key}" for split in ("dev", "test") for key in ("difference", "low", "high")]
CLAIMS = TableView(
    name="claims",
    caption="The claims, corpus by corpus, with 95% intervals.",
    by=("paper", "claim", "corpus", "order"),
    columns=(
        *("verdict", "difference", "low", "high", "equivalence_margin", "measure", "text"),
        *("corpus_status", "cut_short", "origin", "same_text_as", "paper_difference", *_BY_SPLIT),
        *("dev_sentence_sd", "dev_replicate_sd"),
    ),
    show=(
        {"paper": "title", "corpus": "{corpus}{family} ({corpus_status})", "claim": "text"},
        "verdict",
        _SIZE,
    ),
    notes=(
        "Each verdict here is of one corpus alone, with no allowance for the number of claims.",
        _CUT_SHORT,
    ),
    detail=("paper", "of"),
    compared=("difference", "verdict"),
)
VERDICTS = TableView(
    name="verdicts",
    caption="Which of the claims hold.",
    by=("paper", "claim", "origin"),
    columns=(
        *("verdict", "difference", "low", "high", "corpora", "texts", "generalises", "p", "p_holm"),
        *("equivalence_margin", "paper_difference", "paper_inside", "texts_needed", "measure"),
        *("cut_short", "text", "corpus_names", "left_out", "all_difference", "all_low", "all_high"),
    ),
    show=(
        {"paper": "heading", "claim": "text", "verdict": "verdict", **_SIZE},
        {"corpora": "{corpora}{few:*}", "p (Holm)": "p_shown"},
        {"published": "{paper_difference:+.2f}, {paper_inside:inside/outside}"},
        {"texts needed": "needed"},
    ),
    notes=(
        "A difference is in points of score, or for time, epochs and mistakes a ratio, marked x."
        " They are pooled by a random-effects model, with 95% intervals, and corpora that share"
        " their text count as one. A claim holds or fails if its interval is clear of no change, or"
        " of its margin, and its p is still below 0.05 after Holm's correction for the paper's"
        " other claims.",
        f"Texts needed: those that would settle the claim with {WANTED_POWER:.0%} power, if the"
        " difference and its spread are as found.",
        f"{{few:*}} Fewer than {FEWEST_TO_GENERALISE} independent texts: the verdict is about these"
        " corpora only.",
        _CUT_SHORT,
        "{text}: left out as cut short or unreplicated, {without}. With all, {with_all}.",
        "{generated:Generated} toy text, not real corpora.",
    ),
    detail=("of", "published", "texts needed"),
    compared=("difference", "verdict"),
)


def write_claims(
    writer: TableWriter, findings: Sequence[Row], verdicts: Sequence[Row]
) -> list[Table]:
    """Write the table of verdicts, and that of the findings that they rest on."""
    by_corpus = [dict.fromkeys(_BY_SPLIT, math.nan) | row | _sizes(row) for row in findings]
    pooled = DataFrame(row | _sizes(row) | _remarks(row) for row in verdicts)
    return [writer.write(VERDICTS, pooled), writer.write(CLAIMS, DataFrame(by_corpus))]


def _remarks(row: Row) -> Row:
    return {
        "heading": heading_of(row),
        "few": not row["generalises"],
        "p_shown": f"{row['p_holm']:.3f}" if row["p_holm"] >= 0.001 else "<0.001",
        "needed": _needed(row),
        "without": row["left_out"].replace(",", ", ") or None,
        "with_all": f"{size_of(row, 'all_difference')} {interval_of(row, 'all_')}".strip(),
        "generated": any(own["corpus_status"] == "generated" for own in row["findings"]),
    }


def heading_of(row: Row) -> str:
    """Say whose claim a verdict is on."""
    return f"Ours, after {row['title']}" if row["statement"].ours else str(row["title"])


def _sizes(row: Row) -> Row:
    parts = [f"ratio of {quantity_of(row)}" if is_ratio(row) else quantity_of(row)]
    if row["equivalence_margin"]:
        parts.append(f"margin {size_of(row, 'equivalence_margin').lstrip('+')}")
    measure = "; ".join(parts + ["cut short"] * row["cut_short"])
    return {"size": size_of(row), "interval": interval_of(row), "of": measure}


def is_ratio(row: Row) -> bool:
    """Tell whether a row's difference is the logarithm of a ratio."""
    return LOG_RATIO in row["measure"]


def size_of(row: Row, key: str = "difference") -> str:
    """Format one of a row's differences for people, who read a ratio as such."""
    if math.isnan(row[key]):
        return ""
    return f"{math.exp(row[key] / 100):.2f}x" if is_ratio(row) else f"{row[key]:+.2f}"


def interval_of(row: Row, prefix: str = "") -> str:
    """Format a row's interval likewise, or give a blank if it has none."""
    low, high = (size_of(row, prefix + end).removesuffix("x") for end in ("low", "high"))
    return f"[{low}, {high}]" if low else ""


def quantity_of(row: Row) -> str:
    """Say what a row's difference or ratio is of."""
    return str(row["measure"].removesuffix(f", {LOG_RATIO}"))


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


def _needed(row: Row) -> str:
    if row["verdict"] != "inconclusive" or row["cut_short"] or not row["low"] <= row["high"]:
        return ""
    return str(row["texts_needed"] or f"over {MOST_TEXTS:,}")
