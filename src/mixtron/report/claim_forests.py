"""Forest plots of claims: one of all the verdicts, and one of each claim's corpora."""

import math
import textwrap
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from mixtron.experiments.claims import MARGIN, TRUE_BETWEEN
from mixtron.experiments.verdicts import TOO_FEW
from mixtron.report.answers import dagger
from mixtron.report.figures import COLOURS, drawing
from mixtron.report.verdicts import SCALE
from mixtron.runs.stored import Row

_GREY = "#777777"
_OURS = {"marker": "o", "ls": "", "c": COLOURS[2], "mec": "white", "ms": 6, "zorder": 4}
_STATUS = {"stand-in": " (stand-in)", "generated": " (generated)"}
_TICKS = np.array([0, 5, 20, 100, 500])
_LINEAR_WITHIN, _WIDEST = 10, 600  # effects


def draw_verdicts(path: Path, verdicts: Sequence[Row]) -> str:
    """Draw a line for each claim and task, on one scale, and return the caption."""
    # A paper's claim on a task that has too few languages is left out, if there are others.
    rows = [row for row in verdicts if row.get("panel", row)["verdict"] != TOO_FEW] or verdicts
    height = 1.3 + 0.29 * len(rows)
    with drawing(path, "Which of the claims hold", height, tall=True, wide=True) as axes:
        for line, row in enumerate(rows):
            _draw_pool(axes, row.get("panel", row), line)
            _draw_published(axes, row, line)
            if "panel" in row:
                effects = [own["effect"] for own in row["findings"]]
                axes.plot(effects, [line] * len(effects), label="this run", **_OURS)
            _shade(axes, row["expect"], line - 0.4, line + 0.4)
        texts = ((textwrap.shorten(row["text"], 68, placeholder="…"), row) for row in rows)
        claims = (f"{text} ({row['task']}{', ours' * row['is_ours']})" for text, row in texts)
        axes.set_yticks(range(len(rows)), [_wrapped(text, 44) for text in claims], size=7.5)
        axes.set_ylim(max(len(rows), 1) - 0.5, -0.5)
        words = [_wrapped(_verdict(row), 24) for row in rows]
        right = axes.secondary_yaxis("right")
        right.set_yticks(range(len(rows)), words, size=7.5)
        for each in (axes, right):
            each.tick_params(axis="y", length=0)
        _scale(axes, rows, [""])
        axes.set_xlabel(
            f"effect, 100 ln of a ratio of costs; under {MARGIN:g} is too small to matter"
        )
    return f"{SCALE} A claim is true in its shaded range."


def draw_claim(path: Path, verdicts: Sequence[Row], originals: Sequence[Row]) -> str:
    """Draw one claim's corpora by task, each task with its mean, and return the caption.

    The `originals` are its findings on the paper's own corpora, which may not have been pooled.
    """
    first, apart = verdicts[0], [own for own in originals if not own["pooled"]]
    lines = [line for row in verdicts for line in _lines(row, apart)]
    with drawing(
        path, textwrap.fill(first["text"], 80), 1.5 + 0.16 * len(lines), tall=True
    ) as axes:
        for at, (_, draw, row) in enumerate(lines):
            draw(axes, row, at)
        _shade(axes, first["expect"], -1, len(lines))
        if any(map(dagger, [*verdicts, *apart])):
            axes.plot([], [], " ", label="† some runs missed the target")
        axes.set_yticks(range(len(lines)), [name for name, _, _ in lines], size=7)
        for label, (_, draw, _) in zip(axes.get_yticklabels(), lines, strict=True):
            label.set_fontweight("bold" if draw in (_draw_mean, _draw_pool) else "normal")
        axes.set_ylim(len(lines) - 0.3, -0.7)
        _scale(axes, [*verdicts, first | {"findings": apart}], ["", "_low", "_high"])
        axes.set_xlabel(f"effect; above 0 favours\n{textwrap.shorten(first['a'], 40)}")
    return (
        f"{first['text']}: the effect of {first['a']} over {first['b']}, with 95% intervals."
        " Corpora are in order of their training size. The claim is true in the shaded range."
    )


def _lines(row: Row, apart: Sequence[Row]) -> Iterator[tuple[str, Callable[..., None], Row]]:
    """Yield the label of each line of a task, what draws it, and its row."""
    for own in sorted(row["findings"], key=lambda own: own["train_tokens"]):
        status = (
            "" if row["is_pooled"] and own["corpus_status"] == "stand-in" else own["corpus_status"]
        )
        yield own["group"] + _STATUS.get(status, "") + dagger(own), _draw_one, own
    if row["is_pooled"] or "panel" in row:
        label = textwrap.shorten(f"{row['task']}: {_verdict(row)}", 40)
        yield (label, _draw_pool, row["panel"]) if "panel" in row else (label, _draw_mean, row)
    for own in (own for own in apart if own["task"] == row["task"]):
        yield f"{own['group']}{dagger(own)}, not pooled", _draw_one, own
    if not math.isnan(row["paper_effect"]):
        yield f"{row['task']}: as published", _draw_published, row


def _verdict(row: Row) -> str:
    return f"{row['panel']['verdict']} (panel)" if "panel" in row else str(row["verdict"])


def _wrapped(text: str, width: int) -> str:
    return textwrap.fill(text, width, max_lines=2, placeholder="…")


def _draw_one(axes: Any, row: Row, line: float) -> None:
    axes.hlines(line, row["effect_low"], row["effect_high"], colors=_GREY, lw=1)
    axes.plot(row["effect"], line, "o", c=_GREY, ms=3.5)


def _draw_pool(axes: Any, row: Row, line: float) -> None:
    effects = [own["effect"] for own in row["findings"]]
    axes.plot(effects, [line] * len(effects), "|", c=_GREY, ms=7, mew=0.6, label="one corpus")
    _draw_mean(axes, row, line)


def _draw_mean(axes: Any, row: Row, line: float) -> None:
    if not math.isnan(row["prediction_low"]):
        ends = row["prediction_low"], row["prediction_high"]
        axes.plot(ends, [line] * 2, c=COLOURS[1], lw=1.2, label="a new corpus")
    if not math.isnan(row["effect_low"]):
        axes.plot([row["effect_low"], row["effect_high"]], [line] * 2, c=COLOURS[0], lw=3)
        axes.plot(row["effect"], line, "D", c=COLOURS[0], ms=4.5, label="mean")


def _draw_published(axes: Any, row: Row, line: float) -> None:
    if not math.isnan(row["paper_effect"]):
        axes.plot(row["paper_effect"], line, "*", c="black", ms=7, mew=0, label="as published")


def _shade(axes: Any, expect: str, top: float, bottom: float) -> None:
    ends = np.clip(TRUE_BETWEEN[expect], -2 * _WIDEST, 2 * _WIDEST)
    axes.fill_between(ends, top, bottom, color=COLOURS[5], alpha=0.18, lw=0, label="as claimed")


def _scale(axes: Any, verdicts: Sequence[Row], ends: Sequence[str]) -> None:
    """Fit the axis to the margin, the means, and these ends of the corpora's effects."""
    pools = [*verdicts, *(row["panel"] for row in verdicts if "panel" in row)]
    keys = ("effect_low", "effect_high", "prediction_low", "prediction_high", "paper_effect")
    shown = [own[f"effect{end}"] for row in pools for own in row["findings"] for end in ends]
    shown += [*(row[key] for row in pools for key in keys), -MARGIN, MARGIN]
    low, high = np.clip([np.nanmin(shown), np.nanmax(shown)], -_WIDEST, _WIDEST)
    room = np.full(2, 0.05 * (high - low))
    means = np.abs([row["effect"] for row in verdicts])
    if len(means) and means.max() > 10 * max(
        means.min(), MARGIN
    ):  # so that the small ones can be seen too
        axes.set_xscale("symlog", linthresh=_LINEAR_WITHIN, linscale=0.6)
        ticks = np.unique([-_TICKS, _TICKS])
        axes.set_xticks(ticks, [f"{tick:g}" for tick in ticks], size=7)
        axes.minorticks_off()
        room = 0.2 * np.abs([low, high])
    axes.set_xlim(low - room[0], high + room[1])
    axes.axvline(0, c="black", lw=0.8, zorder=1)
    axes.grid(visible=False, axis="y")
