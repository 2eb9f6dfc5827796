"""The view `forest`: a plot of the differences from a base."""

import textwrap
from pathlib import Path

import numpy as np
from pandas import DataFrame

from mixtron.experiments.results import column, records, summarised
from mixtron.experiments.views import ForestView
from mixtron.report.cells import filled
from mixtron.report.figures import COLOURS, drawing

_MOST_BARS, _LINE = 40, 32  # characters


def draw_differences(path: Path, view: ForestView, rows: DataFrame) -> str:
    """Draw the rows that have a difference from a base, and return the caption."""
    first, means = records(rows[:1])[0], summarised(rows, ["row"])
    shown, title = means[column(means, "difference").notna()], first["corpus_title"]
    if len(shown) > _MOST_BARS:
        title += f": the best {_MOST_BARS} of {len(shown):,} on dev"
        shown = shown.nlargest(_MOST_BARS, "dev_score")
    labels = [textwrap.fill(label, _LINE) for label in shown["label"]]
    lines = max((label.count("\n") + 1 for label in labels), default=1)
    prefixes = [prefix for prefix in ("dev_", "") if f"{prefix}low" in shown]
    height = 1.3 + (0.1 + 0.14 * lines) * len(shown)
    with drawing(path, title, height, ncols=len(prefixes), sharex=True, sharey=True) as drawn:
        for axes, prefix in zip(panels := np.ravel(drawn), prefixes, strict=True):
            points, lows, highs = (shown[prefix + key] for key in ("difference", "low", "high"))
            axes.axvline(0, c=COLOURS[-1], lw=1)
            axes.hlines(range(len(shown)), lows, highs, colors=COLOURS[0])
            axes.plot(points, range(len(shown)), "o", c=COLOURS[0])
            axes.set_xlabel(f"{first[f'{prefix}on']} {first['metric_title']}, minus the base's")
        panels[0].set_yticks(range(len(shown)), labels, size=8)
        panels[0].set_ylim(len(shown) - 0.4, -0.6)
    return filled(view.caption, first)
