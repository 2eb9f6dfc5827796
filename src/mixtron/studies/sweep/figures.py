"""The plot that suits a sweep: lines along a numeric axis, or else differences from the base."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from mixtron.evaluation.estimates import Interval
from mixtron.experiments.results import ArmResult
from mixtron.report.corpus_info import CorpusInfo
from mixtron.report.figures import COLOURS, MARKERS, drawing, log_axis
from mixtron.runs.stored import Row
from mixtron.studies.sweep.labels import BASE, GRID, describe

_SPLITS = ("dev", "test")
_MOST_BARS = 40
_NUDGE_POINTS = 2


def draw(
    path: Path,
    info: CorpusInfo,
    results: list[ArmResult],
    rows: list[Row],
    changes: list[Row],
    axes: list[str],
) -> str:
    """Draw the plot that suits the sweep, and return what it shows."""
    if axis := _line_axis(results[1:], axes):
        _draw_lines(path, info, results, rows, axis)
        bars = "; bars are ± 1 sd over seeds" if any(row["seed_count"] > 1 for row in rows) else ""
        return f"{info.metric_name} by {axis}{bars}."
    _draw_differences(path, info, changes)
    return f"change in {info.metric_name} from the base, with 95% intervals."


def _line_axis(results: list[ArmResult], axes: list[str]) -> str | None:
    """Pick the numeric axis with most values, if it has three and the rest make few lines."""
    values = {axis: [result.arm.label[axis] for result in results] for axis in axes}
    sizes = {a: len(set(v)) for a, v in values.items() if all(type(x) in (int, float) for x in v)}
    axis = max(sizes, key=sizes.__getitem__, default=None)
    suits = axis and sizes[axis] >= 3 and len(results) <= len(COLOURS) * sizes[axis]
    return axis if suits else None


def _draw_lines(
    path: Path, info: CorpusInfo, results: list[ArmResult], rows: list[Row], axis: str
) -> None:
    lines = defaultdict(list)
    for result, row in zip(results[1:], rows[1:], strict=True):
        rest = {key: value for key, value in result.arm.label.items() if key != axis}
        lines[GRID if rest == {"variant": BASE} else describe(rest)].append(
            (result.arm.label[axis], row)
        )
    ticks = sorted({x for points in lines.values() for x, _ in points})
    spread = ", ± 1 sd" if any(row["seed_count"] > 1 for row in rows) else ""
    with drawing(path, info.title, 3.6, ncols=2, sharex=True) as panels:
        for axes, split in zip(panels, _SPLITS, strict=True):
            axes.axhline(rows[0][split], c=COLOURS[-1], ls=":", label=BASE)
            for index, (name, points) in enumerate(lines.items()):
                xs, chosen = zip(*sorted(points, key=lambda point: point[0]), strict=True)
                drawn = axes.errorbar(
                    xs,
                    [row[split] for row in chosen],
                    [row[f"{split}_sd"] for row in chosen],
                    c=COLOURS[index % len(COLOURS)],
                    marker=MARKERS[index % len(MARKERS)],
                    capsize=2,
                    label=name if len(lines) > 1 else None,
                )
                _nudge(axes, drawn, _NUDGE_POINTS * (index - (len(lines) - 1) / 2))
            axes.set(xlabel=axis, ylabel=f"{split} {info.metric_name}{spread}")
        if ticks[0] > 0 and ticks[-1] >= 10 * ticks[0]:
            log_axis(panels[0].xaxis, ticks if len(ticks) <= 8 else None)
        elif len(ticks) <= 8:
            panels[0].set_xticks(ticks)


def _nudge(axes: Any, drawn: Any, points: float) -> None:
    """Shift a line sideways, so that bars and equal lines do not hide each other."""
    from matplotlib.transforms import offset_copy

    for artist in drawn.get_children():
        artist.set_transform(offset_copy(axes.transData, axes.figure, points, units="points"))


def _draw_differences(path: Path, info: CorpusInfo, changes: list[Row]) -> None:
    shown, title = changes[1:] or changes, info.title
    if len(shown) > _MOST_BARS:
        title += f": the best {_MOST_BARS} of {len(shown):,} on dev"
        better = 1 if info.metric == "error" else -1
        shown = sorted(shown, key=lambda row: better * row["dev_difference"])[:_MOST_BARS]
    with drawing(path, title, 1.3 + 0.24 * len(shown), ncols=2, sharex=True, sharey=True) as panels:
        for axes, split, prefix in zip(panels, _SPLITS, ("dev_", ""), strict=True):
            points, lows, highs = ([row[prefix + k] for row in shown] for k in Interval._fields)
            axes.axvline(0, c=COLOURS[-1], lw=1)
            axes.hlines(range(len(shown)), lows, highs, colors=COLOURS[0])
            axes.plot(points, range(len(shown)), "o", c=COLOURS[0])
            axes.set_xlabel(f"{split} {info.metric_name}, minus the base's")
        panels[0].set_yticks(range(len(shown)), [row["_name"][:32] for row in shown])
        panels[0].set_ylim(len(shown) - 0.4, -0.6)
