"""Our committed results: refreshing them from a run, and checking a run against them."""

from collections.abc import Iterator, Sequence
from io import BytesIO
from pathlib import Path
from typing import cast

import pandas as pd
from PIL import Image

from mixtron import bundled
from mixtron.errors import InputError
from mixtron.experiments.plan import FOREST, Plan
from mixtron.experiments.views import TableView
from mixtron.report.table_files import read_table
from mixtron.report.verdicts import CLAIMS, VERDICTS
from mixtron.runs.folders import REFERENCE
from mixtron.storage import atomic

# Points. The perceptron repeats to the bit; MaxEnt's exp and log can differ between libraries.
TOLERANCE = 0.15


def refresh(plan: Plan) -> Path:
    """Copy the tables, and the figures of each study's first corpus, to the reference."""
    target = REFERENCE / plan.config.name
    files = [f"tables/{name}.{suffix}" for name in plan.tables for suffix in ("tsv", "md")]
    files += [f"figures/{FOREST}.png"] if plan.has_claims else []
    for design in plan.designs.values():
        first = design.corpora[:1] or design.groups
        files += [
            f"figures/{name}.png"
            for name in design.figures(g for g, c in design.groups.items() if c in first)
        ]
    contents = {Path(name).name: (plan.folder / name).read_bytes() for name in files}
    for path in target.glob("*"):
        if path.suffix in (".tsv", ".md", ".png") and path.name != "README.md":
            path.unlink()
    for name, content in contents.items():
        atomic.write(target / name, _smaller(content) if name.endswith(".png") else content)
    return target


def _smaller(png: bytes) -> bytes:
    reduced = BytesIO()
    image = Image.open(BytesIO(png)).convert("RGB").quantize(64, Image.Quantize.FASTOCTREE)
    image.save(reduced, "png", optimize=True)
    return reduced.getvalue()


def compare(plan: Plan) -> str:
    """Raise if any score is beyond the tolerance. Whatever rests on clocks is not compared."""
    places = [top / REFERENCE / plan.config.name for top in (Path(), bundled.ROOT)]
    reference = next(filter(Path.is_dir, places), None)
    if reference is None:
        raise InputError(f"there are no reference results for {plan.config.name!r}", places[0])
    views = [view for design in plan.designs.values() for view in design.tables.values()]
    views = [view for view in [*views, *[VERDICTS, CLAIMS] * plan.has_claims] if view.compared]
    if not views:
        raise InputError("all of this config's tables rest on clocks, so none can be compared")
    folders = reference, plan.folder / "tables"
    problems = [
        f"{view.name}: {problem}"
        for view in views
        for problem in differences(view, *(folder / f"{view.name}.tsv" for folder in folders))
    ]
    if problems:
        heading = f"{plan.folder} differs from {reference} (tolerance {TOLERANCE} points):"
        raise InputError("\n  ".join([heading, *problems]))
    names = ", ".join(view.name for view in views)
    return f"{names}: all scores are within {TOLERANCE} points of {reference}"


def differences(view: TableView, expected_path: Path, found_path: Path) -> Iterator[str]:
    """Word each way in which a table differs from the reference's."""
    if not expected_path.exists():
        yield "the reference has no such table"
        return
    expected, found = _rows(expected_path, view.by), _rows(found_path, view.by)
    for key in sorted(expected.keys() ^ found.keys()):
        yield f"only {'the reference' if key in expected else 'this run'} has the row {key}"
    for key in sorted(expected.keys() & found.keys()):
        compared = [column for column in view.compared if column in expected[key]]
        if not compared:
            yield f"{key}: none of its columns is one that is compared"
        for column in compared:
            before, now = expected[key][column], found[key].get(column, "")
            if not _agree(before, now):
                yield f"{key}: {column} is {now or 'blank'}, not {before or 'blank'}"


def _agree(before: str, now: str) -> bool:
    try:
        return abs(float(before) - float(now)) <= TOLERANCE
    except ValueError:
        return before == now


def _rows(path: Path, keys: Sequence[str]) -> dict[str, dict[str, str]]:
    """Read rows by what they are."""
    frame = read_table(path, str).fillna("")
    for key in set(keys).difference(frame.columns):
        raise InputError(f"it has no column {key}, so it cannot be compared; refresh it", path)
    frame.index = pd.Index([" ".join(cells) for cells in frame[[*keys]].to_numpy()])
    for key in frame.index[frame.index.duplicated()]:
        raise InputError(f"several rows are {key!r}, so they cannot be compared", path)
    return cast("dict[str, dict[str, str]]", frame.to_dict("index"))
