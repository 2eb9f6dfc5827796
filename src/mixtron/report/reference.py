"""Our committed results: refreshing them from a run, and checking a run against them."""

from collections.abc import Iterator, Sequence
from io import BytesIO
from itertools import takewhile
from pathlib import Path
from typing import cast

import pandas as pd
from PIL import Image

from mixtron import bundled
from mixtron.errors import InputError
from mixtron.experiments.plan import FOREST, Plan
from mixtron.report.tables import read_table
from mixtron.runs.folders import REFERENCE
from mixtron.storage import atomic

# Points. The perceptron repeats to the bit; MaxEnt's exp and log can differ between libraries.
TOLERANCE = 0.15

_MEASURES = ("dev", "test", "test_las", "difference", "verdict")


def refresh(plan: Plan) -> Path:
    """Copy the tables, and the figures of each study's first corpus, to the reference."""
    target = REFERENCE / plan.config.name
    files = [f"tables/{name}.{suffix}" for name in plan.tables for suffix in ("tsv", "md")]
    files += [f"figures/{FOREST}.png"] if plan.papers else []
    for design in plan.designs.values():
        left_out = plan.config.study(design.name).unreferenced_figures
        figures = [figure for figure in design.figures if figure not in left_out]
        files += [f"figures/{figure}-{next(iter(design.groups))}.png" for figure in figures]
        files += [f"figures/{figure}.png" for figure in design.single_figures]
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
    studies = list(map(plan.config.study, plan.designs))
    measures = [column for study in studies for column in study.measures]
    names = [n for n in plan.tables if not any(n in study.timed_tables for study in studies)]
    if not names:
        raise InputError("all of this config's tables rest on clocks, so none can be compared")
    problems = [
        f"{name}: {problem}"
        for name in names
        for problem in differences(
            reference / f"{name}.tsv", plan.folder / "tables" / f"{name}.tsv", measures
        )
    ]
    if problems:
        heading = f"{plan.folder} differs from {reference} (tolerance {TOLERANCE} points):"
        raise InputError("\n  ".join([heading, *problems]))
    return f"{', '.join(names)}: all scores are within {TOLERANCE} points of {reference}"


def differences(
    expected_path: Path, found_path: Path, measures: Sequence[str] = ()
) -> Iterator[str]:
    """Word each way in which a table differs from the reference's."""
    if not expected_path.exists():
        yield "the reference has no such table"
        return
    expected, found = _rows(expected_path), _rows(found_path)
    for key, row in [*expected.items(), *found.items()]:
        if row.get("timed") == "True":
            expected.pop(key, None)
            found.pop(key, None)
    for key in sorted(expected.keys() ^ found.keys()):
        yield f"only {'the reference' if key in expected else 'this run'} has the row {key}"
    for key in sorted(expected.keys() & found.keys()):
        compared = [column for column in (*_MEASURES, *measures) if column in expected[key]]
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


def _rows(path: Path) -> dict[str, dict[str, str]]:
    """Read rows by what they are: their columns before the metric or verdict, and two more."""
    frame = read_table(path, str).fillna("")
    keys = list(takewhile(lambda column: column not in ("metric", "verdict"), frame.columns))
    keys += [key for key in ("order", "outside_resources") if key in frame and key not in keys]
    frame.index = pd.Index([" ".join(cells) for cells in frame[keys].to_numpy()])
    for key in frame.index[frame.index.duplicated()]:
        raise InputError(f"several rows are {key!r}, so they cannot be compared", path)
    return cast(dict[str, dict[str, str]], frame.to_dict("index"))
