"""A plot of a claim's effect against the size of the training set."""

import textwrap
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from pandas import DataFrame

from mixtron.experiments.claims import TRUE_BETWEEN
from mixtron.experiments.results import groups
from mixtron.report.figures import COLOURS, drawing, log_axis
from mixtron.runs.stored import Row


def draw_sizes(path: Path, slopes: Sequence[Row]) -> str:
    """Draw each task's texts with the line that was fitted to them, and return the caption."""
    first = slopes[0]
    with drawing(path, textwrap.fill(first["text"], 80), 3.4) as axes:
        for row, colour, marker in zip(slopes, COLOURS, "osD^v<>P", strict=False):
            points = DataFrame(row["points"]).assign(x=lambda own: own["train_tokens"] / 1000)
            for own in groups(points.sort_values("x"), "same_text_as"):
                axes.plot(own["x"], own["effect"], c=colour, lw=0.5, alpha=0.25)
            for own in groups(points, "is_sample"):
                is_sample = own["is_sample"].iloc[0]
                look = {"c": colour, "ms": 3.5, "mfc": "white" if is_sample else colour, "mew": 0.7}
                label = row["task"] + ", sampled" * int(is_sample)
                axes.plot(own["x"], own["effect"], marker, label=label, **look)
            ends = np.array([row["least"], row["most"]]) / 1000
            label = "{task}: {slope:+.1f} [{low:+.1f}, {high:+.1f}] a doubling".format_map(row)
            axes.plot(ends, [row["effect_at_least"], row["effect_at_most"]], c=colour, label=label)
        axes.axhline(0, c="black", lw=0.8, zorder=1)
        limits = axes.get_ylim()
        true = np.clip(TRUE_BETWEEN[first["expect"]], *limits)
        axes.axhspan(*true, color=COLOURS[5], alpha=0.18, lw=0)
        axes.set(xlabel="training tokens, in thousands", ylabel="effect", ylim=limits)
        log_axis(axes.xaxis)
    return (
        f"{first['text']}: the effect of {first['a']} over {first['b']} by training size, with the"
        " fitted line and its slope's 95% interval. The claim is true in the shaded range."
    )
