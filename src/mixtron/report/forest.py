"""Forest plots: of the differences from a base, and of the verdicts."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from pandas import DataFrame

from mixtron.experiments.results import column, records, summarised
from mixtron.experiments.views import ForestView
from mixtron.report.cells import filled
from mixtron.report.figures import COLOURS, drawing
from mixtron.report.verdicts import is_ratio, quantity_of
from mixtron.runs.stored import Row

_MOST_BARS = 40
_COLOURS = {"holds": COLOURS[0], "fails": COLOURS[1], "inconclusive": "#555555"}
_ROW_INCHES = 0.82
_NEAR_ONE, _DOUBLINGS = np.arange(6, 19) / 10, 2.0 ** np.arange(-6, 11)  # ticks for ratios


def draw_differences(path: Path, view: ForestView, rows: DataFrame) -> str:
    """Draw the rows that have a difference from a base, and return the caption."""
    first, means = records(rows[:1])[0], summarised(rows, ["row"])
    shown, title = means[column(means, "difference").notna()], first["corpus_title"]
    if len(shown) > _MOST_BARS:
        title += f": the best {_MOST_BARS} of {len(shown):,} on dev"
        shown = shown.nlargest(_MOST_BARS, "dev_score")
    prefixes, height = [p for p in ("dev_", "") if f"{p}low" in shown], 1.3 + 0.24 * len(shown)
    with drawing(path, title, height, ncols=len(prefixes), sharex=True, sharey=True) as drawn:
        for axes, prefix in zip(panels := np.ravel(drawn), prefixes, strict=True):
            points, lows, highs = (shown[prefix + key] for key in ("difference", "low", "high"))
            axes.axvline(0, c=COLOURS[-1], lw=1)
            axes.hlines(range(len(shown)), lows, highs, colors=COLOURS[0])
            axes.plot(points, range(len(shown)), "o", c=COLOURS[0])
            axes.set_xlabel(f"{first[f'{prefix}on']} {first['metric_title']}, minus the base's")
        panels[0].set_yticks(range(len(shown)), shown["label"].str[:32])
        panels[0].set_ylim(len(shown) - 0.4, -0.6)
    return filled(view.caption, first)


def draw_verdicts(path: Path, rows: Sequence[Row]) -> str:
    """Draw a strip for each claim, and return the caption."""
    columns = 2 if len(rows) > 4 else 1
    lines = -(-len(rows) // columns)
    grid = {"nrows": lines, "ncols": columns, "squeeze": False}
    with drawing(
        path, "Which of the claims hold", 0.8 + _ROW_INCHES * lines, strips=True, **grid
    ) as panels:
        in_order = panels.T.ravel()
        for axes, row in zip(in_order, rows, strict=False):
            _draw_strip(axes, row)
        for spare in in_order[len(rows) :]:
            spare.remove()
    return (
        "Each claim on a scale of its own. Thin lines are the 95% intervals of single corpora, and"
        " the diamond with its thick line is the pooled difference. The claim is true in the shaded"
        " range."
    )


def _draw_strip(axes: Any, row: Row) -> None:
    found, margin = row["findings"], row["equivalence_margin"] or 0
    colour = _COLOURS[row["verdict"]]
    for height, each in zip(np.linspace(1, 0.4, len(found)), found, strict=True):
        difference, *ends = each["estimate"].interval()
        axes.plot(ends, [height] * 2, c="#888888", lw=0.7)
        axes.plot(difference, height, "o", c="#888888", ms=2, label="one corpus")
    axes.plot([row["low"], row["high"]], [0, 0], c=colour, lw=2.5)
    axes.plot(row["difference"], 0, "D", c=colour, ms=5, label=f"pooled: {row['verdict']}")
    if row["paper_difference"] is not None:
        axes.plot(row["paper_difference"], 0, "x", c="black", ms=6, label="published")
    axes.axvline(0, c="black", lw=0.8)
    axes.plot([-margin, margin], [0, 0], alpha=0)  # so that the margin is in view
    left, right = axes.get_xlim()
    true_in = {
        "better": (0, math.inf),
        "same": (-margin, margin),
        "no better": (-math.inf, margin),
    }[row["statement"].expect]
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
        f"{row['verdict'].upper()}   {quantity_of(row)}", loc="left", size=7, c=colour, labelpad=1
    )
