"""The view `curves`: lines of one column of the results against another, in one or more panels."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import offset_copy
from pandas import DataFrame, concat

from mixtron.experiments.results import column, curve_of, groups, records, summarised, where
from mixtron.experiments.views import CurvesView, Layer, Panel
from mixtron.report.cells import filled
from mixtron.report.figures import COLOURS, drawing, log_axis

_MARKERS, _DASHES, _GREY = "osD^v<>P", ("-", "--", ":", "-."), COLOURS[-1]
_STYLES: dict[str, dict[str, Any]] = {
    "line": {},
    "points": {"ls": "", "mfc": "none", "ms": 6},
    "dotted": {"ls": ":", "marker": "", "lw": 1},
    "band": {"marker": "", "lw": 7, "alpha": 0.25, "solid_capstyle": "butt"},
    "level": {"ls": "--", "marker": "", "lw": 1},
}
_NUDGE_POINTS = 2
_MOST_TICKS = 20  # with more points than this, a logarithmic axis has round ticks
_REPLICATES = (
    " Lines are means over replicates, and bands span them. A line ends in a dot where training"
    " stopped by itself, and in an open arrowhead where the cap stopped it."
)
_Part = TypeVar("_Part", bound=Layer)


def draw_curves(path: Path, view: CurvesView, rows: DataFrame) -> str:
    """Draw a view of some rows, and return its caption."""
    first, panels = records(rows[:1])[0], list(_panels(view, rows))
    grid: dict[str, Any] = {"nrows": view.panel_rows, "ncols": len(panels) // view.panel_rows}
    grid |= {"sharex": "x" in view.shared, "sharey": "y" in view.shared, "squeeze": False}
    with drawing(path, filled(view.heading, first), view.height, **grid) as all_axes:
        plot = _Plot(view)
        for axes, (panel, own) in zip(all_axes.flat, panels, strict=True):
            plot.draw(axes, panel, own)
        if view.skipped_share:  # the first epochs would flatten all the rest
            margin = 0.08 * np.ptp(plot.in_view) + 0.05
            all_axes[0, 0].set_ylim(min(plot.in_view) - margin, max(plot.in_view) + margin)
    return filled(view.caption, first) + _REPLICATES * view.per_epoch


def _panels(view: CurvesView, rows: DataFrame) -> Iterator[tuple[Panel, DataFrame]]:
    for own in groups(rows, view.panels_by) if view.panels_by else [rows]:
        yield from ((_within(panel, view), own) for panel in view.panels)


def _within(part: _Part, around: Layer) -> _Part:
    """Give a panel or a layer what it does not say itself."""
    inherited = type(part).model_fields.keys() - part.model_fields_set
    return part.model_copy(update={key: getattr(around, key) for key in inherited})


class _Plot:
    """A figure that is being drawn, in which a line looks the same in every panel."""

    def __init__(self, view: CurvesView) -> None:
        self._view = view
        self._colours: dict[str, int] = defaultdict(count().__next__)  # numbered as they come
        self._dashes: dict[str, int] = defaultdict(count().__next__)
        self.in_view: list[float] = []

    def draw(self, axes: Any, panel: Panel, rows: DataFrame) -> None:
        """Draw a panel's lines and its layers, and set up its axes."""
        points = self._layer(axes, panel, rows)
        for layer in panel.layers:
            self._layer(axes, _within(layer, panel), rows)
        texts = {"title": panel.title, "xlabel": panel.x_label or panel.x.replace("_", " ")}
        texts["ylabel"] = panel.y_label or panel.y.replace("_", " ")
        axes.set(**{key: filled(text, records(rows[:1])[0]) for key, text in texts.items()})
        axes.tick_params(labelbottom=True)
        xs, ys = np.unique(points[0]), points[1][np.isfinite(points[1])]
        if "x" in panel.log and len(xs):
            is_dense = self._view.per_epoch or len(xs) > _MOST_TICKS
            log_axis(axes.xaxis, None if is_dense else _spaced(xs, axes.get_gridspec().ncols))
        elif np.all(xs % 1 == 0):
            axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
        if "y" in panel.log and len(ys) and ys.max() > 3 * ys.min() > 0:
            log_axis(axes.yaxis)
        elif "y" in panel.log and len(ys) and ys.max() > 0 >= ys.min():
            axes.set_yscale("symlog", linthresh=10.0 ** np.floor(np.log10(ys.max()) - 2))
            axes.yaxis.set_major_formatter("{x:g}")
        if panel.from_zero:
            axes.set_ylim(bottom=0)

    def _layer(self, axes: Any, layer: Layer, rows: DataFrame) -> np.ndarray:
        """Draw a layer's lines, and return their points as [2, point]."""
        rows, points = where(rows, layer.only), [np.empty((2, 0))]
        names = [filled(layer.line, row, self._view.names) for row in records(rows)]
        lines = list(groups(rows.assign(line=names), "line"))
        for number, own in enumerate(lines):
            row = records(own[:1])[0]
            index = self._colours[filled(layer.colour, row) or row["line"]]
            dash = self._dashes[filled(layer.dash, row)] if layer.dash else 0
            look = {"c": COLOURS[index % len(COLOURS)], "ls": _DASHES[dash % len(_DASHES)]}
            look["label"] = "" if layer.legend or layer.style == "band" else row["line"]
            if self._view.per_epoch:
                points.append(_draw_epochs(axes, layer, own, look))
                scores = points[-1][1].tolist()
                self.in_view += scores[round(self._view.skipped_share * len(scores)) :]
            else:
                look["marker"] = _MARKERS[(index + 3 * dash) % len(_MARKERS)]
                points.append(_draw_means(axes, layer, own, look, number - (len(lines) - 1) / 2))
        if layer.legend and lines:
            look = {"c": look["c"] if layer.style == "band" else _GREY, "marker": "o"}
            look["label"] = layer.legend
            axes.plot([], [], **look | _STYLES[layer.style])
        return np.hstack(points)


def _spaced(xs: np.ndarray, panels: int) -> list[float]:
    """Keep as many ticks as a logarithmic axis has room for, with so many panels side by side."""
    ticks = [xs[0]]
    for x in xs[1:]:
        ticks += [x] * bool(np.log(x / ticks[-1]) > np.log(xs[-1] / xs[0]) * panels / 16)
    return ticks


def _draw_means(
    axes: Any, layer: Layer, rows: DataFrame, look: dict[str, Any], shift: float
) -> np.ndarray:
    """Draw one line through the replicates' means, with bars for their standard deviations."""
    if layer.style == "level":
        axes.axhline(rows[layer.y].mean(), **look | _STYLES["level"])
        return np.empty((2, 0))
    means = summarised(rows, [layer.x]).sort_values(layer.x)
    x, y, spread = (
        column(means, key).to_numpy(float) for key in (layer.x, layer.y, f"{layer.y}_sd")
    )
    if layer.style == "band":
        axes.fill_between(x, y, means[layer.up_to], color=look["c"], alpha=0.25, lw=0)
    elif layer.style == "line" and np.any(spread > 0):
        # Lines are shifted sideways, so that their bars do not hide each other.
        shifted = offset_copy(axes.transData, axes.figure, _NUDGE_POINTS * shift, units="points")
        for artist in axes.errorbar(x, y, spread, capsize=2, **look).get_children():
            artist.set_transform(shifted)
    else:
        axes.plot(x, y, **look | _STYLES[layer.style])
    return np.array([x, y])


def _draw_epochs(axes: Any, layer: Layer, rows: DataFrame, look: dict[str, Any]) -> np.ndarray:
    """Draw the replicates' mean in a band from their lowest to their highest.

    A replicate that stopped before the others keeps its last value.
    """
    curves = [DataFrame(curve_of(row)).dropna(subset=layer.y) for row in records(rows)]
    values = concat([curve[layer.y].reset_index(drop=True) for curve in curves], axis=1).ffill()
    x, mean = max(curves, key=len)[layer.x].to_numpy(), values.mean(axis=1).to_numpy()
    axes.plot(x, mean, **look)
    axes.fill_between(x, values.min(axis=1), values.max(axis=1), color=look["c"], alpha=0.2, lw=0)
    end = {"marker": ">", "mfc": "white", "ms": 6} if rows["capped"].any() else {"marker": "o"}
    axes.plot(x[-1], mean[-1], c=look["c"], zorder=3, **end)
    return np.array([x, mean])[:, np.isfinite(x)]
