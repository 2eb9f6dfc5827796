"""The forest plot of the verdicts."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from mixtron.experiments.verdicts import Verdict
from mixtron.report.claims import is_ratio, quantity_of
from mixtron.report.figures import COLOURS, drawing
from mixtron.runs.stored import Row

CAPTION = (
    "Each claim on a scale of its own. Thin lines are the 95% intervals of single corpora, and the"
    " diamond with its thick line is the pooled difference. The claim is true in the shaded range."
)
_COLOURS = {"holds": COLOURS[0], "fails": COLOURS[1], "inconclusive": "#555555"}
_ROW_INCHES = 0.82
_NEAR_ONE, _DOUBLINGS = np.arange(6, 19) / 10, 2.0 ** np.arange(-6, 11)  # ticks for ratios


def draw_forest(path: Path, verdicts: Sequence[Verdict], rows: Sequence[Row]) -> None:
    """Draw a strip for each claim, given its verdict and its row of the table."""
    columns = 2 if len(rows) > 4 else 1
    lines = -(-len(rows) // columns)
    grid = {"nrows": lines, "ncols": columns, "squeeze": False}
    with drawing(
        path, "Which of the claims hold", 0.8 + _ROW_INCHES * lines, strips=True, **grid
    ) as panels:
        in_order = panels.T.ravel()
        for axes, verdict, row in zip(in_order, verdicts, rows, strict=False):
            _draw_strip(axes, verdict, row)
        for spare in in_order[len(rows) :]:
            spare.remove()


def _draw_strip(axes: Any, verdict: Verdict, row: Row) -> None:
    pool, colour = verdict.pool, _COLOURS[verdict.word]
    for height, each in zip(np.linspace(1, 0.4, len(pool.used)), pool.used, strict=True):
        difference, *ends = each.finding.found.interval()
        axes.plot(ends, [height] * 2, c="#888888", lw=0.7)
        axes.plot(difference, height, "o", c="#888888", ms=2, label="one corpus")
    axes.plot([row["low"], row["high"]], [0, 0], c=colour, lw=2.5)
    axes.plot(row["difference"], 0, "D", c=colour, ms=5, label=f"pooled: {verdict.word}")
    if row["paper_difference"] is not None:
        axes.plot(row["paper_difference"], 0, "x", c="black", ms=6, label="published")
    axes.axvline(0, c="black", lw=0.8)
    axes.plot([-pool.margin, pool.margin], [0, 0], alpha=0)  # so that the margin is in view
    left, right = axes.get_xlim()
    true_in = {
        "positive": (0, math.inf),
        "nothing": (-pool.margin, pool.margin),
        "no gain": (-math.inf, pool.margin),
    }[pool.claim.expects]
    axes.axvspan(*np.clip(true_in, left, right), color=COLOURS[5], alpha=0.15, lw=0)
    axes.set(xlim=(left, right), ylim=(-0.35, 1.2), yticks=[])
    if is_ratio(row):
        ratios = _NEAR_ONE if right - left < 60 else _DOUBLINGS
        shown = [ratio for ratio in ratios if left <= 100 * math.log(ratio) <= right]
        axes.set_xticks(100 * np.log(shown), [f"{ratio:g}x" for ratio in shown])
    axes.spines["left"].set_visible(False)
    axes.grid(visible=False)
    axes.tick_params(labelsize=7, pad=1, length=2)
    whose = "" if row["origin"] == "paper" else " (ours)"
    axes.set_title(row["text"] + whose, loc="left", size=8, pad=2)
    axes.set_xlabel(
        f"{verdict.word.upper()}   {quantity_of(row)}", loc="left", size=7, c=colour, labelpad=1
    )
