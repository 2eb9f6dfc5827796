"""The scaling study's figure: epochs, bytes and speed-up against the number of shards."""

from pathlib import Path
from typing import Any

import numpy as np

from mixtron.report.corpus_info import CorpusInfo
from mixtron.report.figures import COLOURS, MARKERS, drawing, log_axis
from mixtron.runs.stored import Row

_SCHEDULES = ("uniform", "error", "per-weight", "minibatch")
_PANELS = {
    "epochs_to_target": ("epochs", 1),
    "received_bytes": ("MB that a worker receives", 1e6),
    "modelled_speedup": ("modelled speed-up over serial", 1),
}
_GREY = COLOURS[-1]


def schedule_of(row: Row) -> str:
    """Name a row's schedule: iterative mixing goes by its rule."""
    return str(row["mixing"] if row["system"] == "iterative" else row["system"])


def draw(path: Path, info: CorpusInfo, rows: list[Row]) -> None:
    """Draw the rows of averaged weights, of which the first is serial."""
    serial, counts = rows[0], sorted({row["shards"] for row in rows[1:]}) or [1]
    title = (
        f"{info.title}: the cost of reaching dev {info.metric_name} {serial['target']:.1f}"
        " with averaged weights"
    )
    with drawing(path, title, 3.3, ncols=3, sharex=True) as panels:
        for axes, (key, (label, unit)) in zip(panels, _PANELS.items(), strict=True):
            if serial[key]:
                axes.axhline(serial[key], c=_GREY, ls="--", label="serial")
            for index, name in enumerate(_SCHEDULES):
                if own := [row for row in rows if schedule_of(row) == name]:
                    look = {"c": COLOURS[index], "marker": MARKERS[index]}
                    values = [row[key] / unit for row in own]
                    axes.plot([row["shards"] for row in own], values, label=name, **look)
                    if key == "epochs_to_target":
                        _mark_unreached(axes, own, look)
            axes.set(xlabel="shards, each with a worker", title=label)
            if any(row[key] > 0 for row in rows):
                log_axis(axes.yaxis)
        decades = [10**power for power in range(7) if counts[0] < 10**power <= counts[-1]]
        log_axis(panels[0].xaxis, [counts[0], *decades] if decades[1:] else counts)


def _mark_unreached(axes: Any, rows: list[Row], look: dict[str, str]) -> None:
    """Put a hollow mark at the last epoch of each run that never reached the target."""
    if failed := [(r["shards"], r["epochs_run"]) for r in rows if np.isnan(r["epochs_to_target"])]:
        axes.plot(*zip(*failed, strict=True), ls="", mfc="none", ms=6, **look)
        axes.plot([], [], "o", c=_GREY, mfc="none", ms=6, label="stopped here, short of the score")
