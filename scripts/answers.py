"""The three answers for each of the papers' claims, in words, from results/reference/full."""

import math
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

import mixtron
from mixtron import bundled
from mixtron.experiments.claims import figure_name
from mixtron.experiments.results import where
from mixtron.experiments.verdicts import SIZE, TOO_FEW

_TASKS = {"pos": "POS", "chunk": "chunks", "ner": "NER", "parse": "parsing"}


@cache
def _table(name: str) -> Any:
    return mixtron.results(bundled.ROOT / "results/reference/full", name).fillna({"variation": ""})


def rows(table: str, **wanted: Any) -> Any:
    """Load those rows of a table of the panel that have some values."""
    return where(_table(table), wanted)


def row(table: str, **wanted: Any) -> Any:
    """Load the one row that has them. So a sentence can insist on the verdict that it words."""
    (found,) = rows(table, **wanted).to_dict("records")
    return found


def points(found: Any, prefix: str = "", digits: int = 2) -> str:
    """Word a difference with its interval."""
    ends = (f"{found[prefix + key]:+z.{digits}f}" for key in ("difference", "low", "high"))
    return "{} [{}, {}]".format(*ends)


def times(effect: float) -> str:
    """Word an effect as a ratio of costs."""
    return f"{math.exp(effect / 100):.1f}"


def three_answers(paper: str) -> str:
    """Tabulate a paper's claims, each with a link to its forest plot."""
    lines = ["| Claim | 1. On the paper's data | 2. Elsewhere | 3. When |", "|---|---|---|---|"]
    for claim, own in rows("verdicts", paper=paper).groupby("claim", sort=False):
        figure = f"../results/reference/full/{figure_name(paper, claim)}"
        name = f"[{own['text'].iloc[0]}]({figure}.png)" + " (ours)" * (
            own["origin"].iloc[0] == "ours"
        )
        elsewhere = [
            f"{_TASKS[each.task]}: **{each.verdict}**, {each.effect:+z.1f}"
            f" [{each.effect_low:+z.1f}, {each.effect_high:+z.1f}],"
            f" on {each.with_sign} of {each.corpora}"
            for each in own[own["verdict"] != TOO_FEW].itertuples()
        ]
        cells = [name], list(_replicated(claim)), elsewhere, list(_when(claim, figure))
        lines.append("| " + " | ".join("<br>".join(cell) or "–" for cell in cells) + " |")  # noqa: RUF001
    return "\n".join(lines)


def _replicated(claim: str) -> Iterator[str]:
    for each in rows("replication", claim=claim).dropna(subset="difference").to_dict("records"):
        mark = "\\*" * (each["split"] != each["paper_split"])
        yield f"**{each['verdict']}**: {points(each)}{mark}; published {each['published']:+.2f}"


def _when(claim: str, figure: str) -> Iterator[str]:
    for each in rows("moderators", claim=claim).query("p_holm < 0.05").itertuples():
        change = f"{each.effect_at_least:+z.1f} to {each.effect_at_most:+z.1f}"
        if each.moderator == SIZE:
            sizes = f"{each.least / 1000:.0f}k to {each.most / 1000:.0f}k tokens"
            yield f"{_TASKS[each.task]}: {change} [from {sizes}]({figure}-size.png)"
        elif pd.isna(each.least):
            yield f"{_TASKS[each.task]} differs from {_TASKS[each.moderator.split()[-1]]}"
        else:
            yield f"{_TASKS[each.task]}: {change} from {each.least:.0f} to {each.most:.0f} labels"


def worded(part: str) -> str:
    """Fill in a part of answers.md.jinja: `readme` or `findings`."""
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    environment = jinja2.Environment(loader=loader, undefined=jinja2.StrictUndefined)
    environment.globals |= {own.__name__: own for own in (rows, row, points, times, three_answers)}
    return str(getattr(environment.get_template("answers.md.jinja").module, part)()).strip()
