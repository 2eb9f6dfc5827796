"""The three answers for each of the papers' claims, in words, from results/reference/full."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

import mixtron
from mixtron import bundled
from mixtron.experiments.claims import figure_name
from mixtron.experiments.verdicts import TOO_FEW

_TASKS = {"pos": "POS", "chunk": "chunks", "ner": "NER", "parse": "parsing"}


def rows(table: str, **wanted: Any) -> Any:
    """Load those rows of a table of the panel that have some values."""
    frame = mixtron.results(bundled.ROOT / "results/reference/full", table)
    return frame[(frame[list(wanted)] == pd.Series(wanted)).all(axis=1)] if wanted else frame


def row(table: str, **wanted: Any) -> Any:
    """Load the one row that has them."""
    (found,) = rows(table, **wanted).to_dict("records")
    return found


def points(found: Any, prefix: str = "") -> str:
    """Word a difference with its interval."""
    ends = (found[prefix + key] for key in ("difference", "low", "high"))
    return "{:+z.2f} [{:+z.2f}, {:+z.2f}]".format(*ends)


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
        yield f"**{each['verdict']}**: {points(each)}; published {each['published']:+.2f}"


def _when(claim: str, figure: str) -> Iterator[str]:
    for each in rows("moderators", claim=claim).query("p_holm < 0.05").itertuples():
        change = f"{each.effect_at_least:+z.1f} to {each.effect_at_most:+z.1f}"
        if each.moderator == "training size":
            sizes = f"{each.least / 1000:.0f}k to {each.most / 1000:.0f}k tokens"
            yield f"{_TASKS[each.task]}: {change} [from {sizes}]({figure}-size.png)"
        elif each.moderator == "the number of labels":
            yield f"{_TASKS[each.task]}: {change} from {each.least:.0f} to {each.most:.0f} labels"
        else:
            yield f"{change} from NER to {_TASKS[each.task]}"


def worded(part: str) -> str:
    """Fill in a part of answers.md.jinja: `readme` or `findings`."""
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    environment = jinja2.Environment(loader=loader, undefined=jinja2.StrictUndefined)
    environment.globals |= {own.__name__: own for own in (rows, row, points, three_answers)}
    return str(getattr(environment.get_template("answers.md.jinja").module, part)()).strip()
