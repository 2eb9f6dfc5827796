"""The forest plot of the verdicts."""

import math
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from mixtron.experiments.results import Row
from mixtron.experiments.verdicts import Verdict
from mixtron.report.figures import COLOURS, drawing

CAPTION = (
    "Each claim on a scale of its own. Thin lines are the 95% intervals of single corpora, and the"
    " diamond with its thick line is the pooled difference. The claim is true in the shaded range."
)
_COLOURS = {"holds": COLOURS[0], "fails": COLOURS[1], "inconclusive": "#555555"}
_ROW_INCHES = 0.58


def draw_forest(path: Path, verdicts: Sequence[Verdict], rows: Sequence[Row]) -> None:
    """Draw a strip for each claim, given its verdict and its row of the table."""
    height = 0.8 + _ROW_INCHES * len(rows)
    with drawing(path, "Which of the claims hold", height, nrows=len(rows), squeeze=False) as grid:
        previous = None
        for axes, verdict, row in zip(grid[:, 0], verdicts, rows, strict=True):
            _draw_strip(axes, verdict, row)
            if row["_title"] != previous:
                axes.set_title(row["_title"], loc="left", fontweight="bold", pad=3)
            previous = row["_title"]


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
    axes.spines["left"].set_visible(False)
    axes.grid(visible=False)
    axes.tick_params(labelsize=7, pad=1, length=2)
    axes.set_ylabel(textwrap.fill(row["text"], 30), rotation=0, ha="right", va="center", size=8)
    place = {"xycoords": "axes fraction", "textcoords": "offset points", "va": "center"}
    axes.annotate(verdict.word, (1, 0.75), (6, 0), c=colour, weight="bold", size=8, **place)
    axes.annotate(textwrap.fill(row["measure"], 24), (1, 0.1), (6, 0), size=6.5, **place)
