"""Our committed results: refreshing them from a run, and checking a run against them."""

import json
import tempfile
from collections.abc import Container, Iterator, Mapping, Sequence
from io import BytesIO
from pathlib import Path
from typing import cast

import pandas as pd
from PIL import Image

from mixtron import bundled
from mixtron.errors import InputError
from mixtron.experiments.plan import FOREST, Plan
from mixtron.experiments.views import TableView
from mixtron.report import corpora, evidence
from mixtron.report.presenting import Presentation
from mixtron.report.table_files import read_table, write_table
from mixtron.report.verdicts import CLAIMS, VERDICTS
from mixtron.runs.folders import REFERENCE
from mixtron.storage import atomic

# Points. The perceptron repeats to the bit; MaxEnt's exp and log can differ between libraries.
TOLERANCE = 0.15
_OURS = (".tsv", ".md", ".tex", ".png", ".pdf")
_TOO_LONG_TO_READ = ("runs", "variations")  # which the reference has only as TSV


def refresh(plan: Plan) -> Path:
    """Make a run's results the reference. A part of a run replaces only its own corpora."""
    target = REFERENCE / plan.config.name
    if plan.keeps_evidence:
        for path in () if plan.config.only else (target / evidence.FOLDER).glob("*.gz"):
            path.unlink()
        for path in (plan.folder / evidence.FOLDER).glob("*.gz"):
            atomic.write(target / evidence.FOLDER / path.name, path.read_bytes())
        return rebuild(plan)
    if plan.config.only:
        raise InputError("only a config of the papers alone can be refreshed in parts")
    files = [f"tables/{name}.{suffix}" for name in plan.tables for suffix in ("tsv", "md")]
    files += [f"figures/{FOREST}.png"] if plan.has_claims else []
    for design in plan.designs.values():
        first = design.corpora[:1] or design.groups
        files += [
            f"figures/{name}.png"
            for name in design.figures(g for g, c in design.groups.items() if c in first)
        ]
    return _replace(target, {Path(name).name: (plan.folder / name).read_bytes() for name in files})


def rebuild(plan: Plan) -> Path:
    """Make all of a reference's tables and figures from its evidence, with no run and no corpus."""
    found = evidence.Evidence.load(_found(plan, evidence.FOLDER))
    studies = {name: plan.study(name) for name in plan.study_names if name in found.results}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        Presentation(studies, found, folder, is_beside_the_panel=plan.is_beside_the_panel)
        rows = [{key: own[key] for key in corpora.COLUMNS} for own in found.corpora.values()]
        write_table(folder / "tables", rows, corpora.corpora_table(found.corpora))
        contents = {
            str(Path(*path.relative_to(folder).parts[1:])): path.read_bytes()
            for path in folder.rglob("*.*")
            if path.suffix not in (".md", ".tex") or path.stem not in _TOO_LONG_TO_READ
        }
    provenance = {
        "config": plan.config.model_dump(mode="json", include={"name", "seeds", *studies}),
        "trained_with": {name: own["made_with"] for name, own in found.corpora.items()},
    }
    contents["provenance.json"] = (json.dumps(provenance, indent=1) + "\n").encode()
    return _replace(REFERENCE / plan.config.name, contents)


def _found(plan: Plan, part: str = "") -> Path:
    """Find a config's reference, or a folder of it: here, or else among ours."""
    places = [top / REFERENCE / plan.config.name for top in (Path(), bundled.ROOT)]
    for place in places:
        if (place / part).is_dir():
            return place / part
    raise InputError(f"there are no reference results for {plan.config.name!r}", places[0] / part)


def _replace(target: Path, contents: Mapping[str, bytes]) -> Path:
    for path in [*target.glob("*"), *target.glob("claims/*")]:
        if path.suffix in _OURS and path.name != "README.md":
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
    reference = _found(plan)
    views = [view for design in plan.designs.values() for view in design.tables.values()]
    views += [CLAIMS, *[VERDICTS] * (not plan.config.only)] * plan.has_claims
    views = [view for view in views if view.compared]
    if not views:
        raise InputError("all of this config's tables rest on clocks, so none can be compared")
    left_out, problems = plan.tasks.keys() - plan.corpora.keys(), []
    for view in views:
        expected, found = (top / f"{view.name}.tsv" for top in (reference, plan.folder / "tables"))
        problems += [f"{view.name}: {own}" for own in differences(view, expected, found, left_out)]
    if problems:
        heading = f"{plan.folder} differs from {reference} (tolerance {TOLERANCE} points):"
        raise InputError("\n  ".join([heading, *problems]))
    names = ", ".join(view.name for view in views)
    return f"{names}: all scores are within {TOLERANCE} points of {reference}"


def differences(
    view: TableView, expected_path: Path, found_path: Path, left_out: Container[str] = ()
) -> Iterator[str]:
    """Word each way in which a table differs from the reference's, but on the corpora left out."""
    if not expected_path.exists():
        yield "the reference has no such table"
        return
    expected, found = _rows(expected_path, view.by), _rows(found_path, view.by)
    expected = {key: row for key, row in expected.items() if row.get("corpus") not in left_out}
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
