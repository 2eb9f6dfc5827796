"""Forest plots of claims: one of all the verdicts, and one of each claim's corpora."""

import math
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from mixtron.experiments.claims import MARGIN, TRUE_BETWEEN
from mixtron.report.figures import COLOURS, drawing
from mixtron.report.verdicts import SCALE
from mixtron.runs.stored import Row

_GREY = "#777777"
_TICKS = np.array([0, 5, 10, 20, 50, 100, 200, 500])
_LINEAR_WITHIN, _WIDEST = 10, 600  # effects


def draw_verdicts(path: Path, verdicts: Sequence[Row]) -> str:
    """Draw a line for each claim and task, on one scale, and return the caption."""
    with drawing(path, "Which of the claims hold", 1.5 + 0.46 * len(verdicts), tall=True) as axes:
        for line, row in enumerate(verdicts):
            effects = [own["effect"] for own in row["findings"]]
            axes.plot(effects, [line] * len(effects), "|", c=_GREY, ms=7, label="one corpus")
            _draw_mean(axes, row, line)
            _shade(axes, row["expect"], line - 0.18, line + 0.18)
            words = textwrap.shorten(f"{row['text']} ({row['task']}): {row['verdict']}", 130)
            place = axes.get_yaxis_transform()
            axes.text(
                0.005, line - 0.22, words, size=7.5, transform=place, wrap=True
            ).set_in_layout(False)
        axes.set(yticks=[], ylim=(len(verdicts) - 0.6, -0.8))
        _scale(axes, verdicts, [own["effect"] for row in verdicts for own in row["findings"]])
        axes.set_xlabel("effect: above 0, the first system is the better")
    return f"{SCALE} A claim is true in its shaded range."


def draw_claim(path: Path, verdicts: Sequence[Row]) -> str:
    """Draw one claim's corpora by task, each task with its mean, and return the caption."""
    first, names = verdicts[0], list[str]()
    lines = sum(len(row["findings"]) + row["is_pooled"] for row in verdicts)
    with drawing(path, textwrap.fill(first["text"], 80), 1.5 + 0.17 * lines, tall=True) as axes:
        for row in verdicts:
            found = sorted(row["findings"], key=lambda own: own["train_tokens"])
            at = len(names) + np.arange(len(found))
            lows, highs = ([own[f"effect_{end}"] for own in found] for end in ("low", "high"))
            axes.hlines(at, lows, highs, colors=_GREY, lw=1)
            axes.plot(
                [own["effect"] for own in found], at, "o", c=_GREY, ms=3.5, label="one corpus"
            )
            names += [
                own["group"]
                + _STATUS.get(own["corpus_status"], "")
                + "†" * bool(own["unreached"] > 0)
                for own in found
            ]
            if row["is_pooled"]:
                _draw_mean(axes, row, len(names))
                names.append(textwrap.shorten(f"{row['task']}: {row['verdict']}", 34))
        _shade(axes, first["expect"], -1, lines)
        axes.set_yticks(range(lines), names, size=7.5)
        axes.set_ylim(lines - 0.3, -0.7)
        ends = (
            own[f"effect{end}"]
            for r in verdicts
            for own in r["findings"]
            for end in ("", "_low", "_high")
        )
        _scale(axes, verdicts, list(ends))
        axes.set_xlabel(f"effect; above 0 favours\n{textwrap.shorten(first['a'], 40)}")
    return (
        f"{first['text']}: the effect of {first['a']} over {first['b']}, with 95% intervals."
        " Corpora are in order of their training size. The claim is true in the shaded range."
    ) + " † Some runs never reached the target." * any(row["unreached"] > 0 for row in verdicts)


_STATUS = {"stand-in": " (stand-in)", "generated": " (generated)"}


def _draw_mean(axes: Any, row: Row, line: float) -> None:
    if not math.isnan(row["prediction_low"]):
        ends = row["prediction_low"], row["prediction_high"]
        axes.plot(ends, [line] * 2, c=COLOURS[1], lw=1.2, label="a new corpus")
    if not math.isnan(row["effect_low"]):
        axes.plot([row["effect_low"], row["effect_high"]], [line] * 2, c=COLOURS[0], lw=3)
        axes.plot(row["effect"], line, "D", c=COLOURS[0], ms=5, label="mean")


def _shade(axes: Any, expect: str, top: float, bottom: float) -> None:
    ends = np.clip(TRUE_BETWEEN[expect], -2 * _WIDEST, 2 * _WIDEST)
    axes.fill_between(ends, top, bottom, color=COLOURS[5], alpha=0.18, lw=0)


def _scale(axes: Any, verdicts: Sequence[Row], effects: Sequence[float]) -> None:
    """Fit the axis to the effects and the margin."""
    keys = ("effect_low", "effect_high", "prediction_low", "prediction_high")
    shown = [*effects, *(row[key] for row in verdicts for key in keys), -MARGIN, MARGIN]
    low, high = np.clip([np.nanmin(shown), np.nanmax(shown)], -_WIDEST, _WIDEST)
    room = np.full(2, 0.05 * (high - low))
    means = np.abs([row["effect"] for row in verdicts])
    if means.max() > 10 * max(means.min(), MARGIN):  # so that the small ones can be seen too
        axes.set_xscale("symlog", linthresh=_LINEAR_WITHIN, linscale=0.6)
        ticks = np.unique([-_TICKS, _TICKS])
        axes.set_xticks(ticks, [f"{tick:g}" for tick in ticks], size=7)
        axes.minorticks_off()
        room = 0.2 * np.abs([low, high])
    axes.set_xlim(low - room[0], high + room[1])
    axes.axvline(0, c="black", lw=0.8, zorder=1)
    axes.grid(visible=False, axis="y")
