"""The look that all figures share, and saving one as PNG and PDF."""

import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from mixtron.report.fonts import make_legible
from mixtron.storage import atomic

# Okabe and Ito's colours, which stay apart for colour-blind readers.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#888888")
_PAGE_INCHES, _COLUMN_INCHES, _PANEL_INCHES = 7.2, 3.3, 1.9
_STYLE: Any = {
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.color": "#e6e6e6",
    "axes.axisbelow": True,
    "lines.linewidth": 1.4,
    "lines.markersize": 4,
    "legend.frameon": False,
    "legend.fontsize": 8,
    "legend.handlelength": 3.2,
    "pdf.fonttype": 42,
    "text.parse_math": False,  # a $ in a user's name is a $
}


@contextmanager
def drawing(
    path: Path,
    title: str,
    height: float = 3.2,
    *,
    tall: bool = False,
    wide: bool = False,
    **grid: Any,
) -> Iterator[Any]:
    """Yield the axes, and then save the figure at `path`, with one legend beneath all its panels.

    The PNG is as wide as a page. The PDF is for one column of a paper, so its panels are stacked.
    A `tall` one is a list, and keeps its height. A `wide` one stays as it is.
    """
    with matplotlib.rc_context(_STYLE):
        figure = Figure(figsize=(_PAGE_INCHES, height), layout="constrained")
        figure.suptitle(title, fontsize=10)
        yield figure.subplots(**grid)
        _save(figure, path, "png")
        if not wide:
            _stack(figure, title, height, tall)
        _save(figure, path, "pdf")


def _save(figure: Any, path: Path, suffix: str) -> None:
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        entries |= {
            name: line for line, name in zip(*axes.get_legend_handles_labels(), strict=True)
        }
    for columns in (4, 3, 2, 1) if entries else ():  # as many as fit
        figure.legends.clear()
        legend = figure.legend(entries.values(), entries, loc="outside lower center", ncols=columns)
        make_legible(figure)
        if legend.get_window_extent().width < figure.bbox.width:
            break
    if entries and figure.get_figwidth() < _PAGE_INCHES:
        figure.set_figwidth(
            max(_COLUMN_INCHES, legend.get_window_extent().width / figure.dpi + 0.1)
        )
        figure.set_figheight(
            figure.get_figheight() + legend.get_window_extent().height / figure.dpi
        )
    make_legible(figure)
    with atomic.writing(path.with_name(f"{path.name}.{suffix}")) as stream:
        figure.savefig(
            stream,
            format=suffix,
            dpi=160,
            metadata={"CreationDate": None} if suffix == "pdf" else None,
        )


def _stack(figure: Any, title: str, height: float, tall: bool) -> None:
    """Narrow a figure to one column, with its panels stacked, each with its own labels."""
    panels = figure.axes
    if panels[0].get_gridspec().ncols > 1:
        rows = figure.add_gridspec(len(panels), 1)
        for index, axes in enumerate(panels):
            if axes.get_shared_y_axes().joined(axes, panels[0]):
                axes.set_ylabel(axes.get_ylabel() or panels[0].get_ylabel())
            axes.set_subplotspec(rows[index])
            axes.tick_params(labelleft=True, labelbottom=True)
        labels = [own.get_text().count("\n") + 1 for own in panels[0].get_yticklabels()]
        each = max(_PANEL_INCHES, (0.04 + 0.13 * max(labels, default=1)) * len(labels) + 0.6)
        height = len(panels) * each
    elif len(panels) == 1 and not tall:
        height = 1.25 * _PANEL_INCHES
    figure.suptitle(textwrap.fill(title, 48), fontsize=9)
    figure.set_size_inches(_COLUMN_INCHES, height)


def log_axis(axis: Any, ticks: Sequence[float] | None = None) -> None:
    """Make an axis logarithmic, with plain numbers as labels."""
    getattr(axis.axes, f"set_{axis.axis_name}scale")("log")
    if ticks is not None:
        axis.set_ticks(ticks)
    else:
        low, high = axis.get_view_interval()
        subs = (
            (1,) if high / low > 150 else (1, 2, 5) if high / low > 5 else (1, 1.5, 2, 3, 4, 5, 7)
        )
        axis.get_major_locator().set_params(subs=subs)
    axis.minorticks_off()
    axis.set_major_formatter(lambda value, _: f"{value:g}")
