"""A corpus sheet is a spreadsheet's export, with a row of keys for each corpus."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from mixtron.config import yamltext
from mixtron.corpus.text import read_text
from mixtron.errors import InputError, unknown
from mixtron.sources.registry import OwnCorpus

_COLUMNS = ("name", *OwnCorpus.model_fields)
_NUMBERS = ("skip_lines", "split_seed", "labels")
# Any other unknown heading may be a key that is misnamed, such as `validation`.
_FOR_PEOPLE = re.compile(r"#.*|notes?|remarks?|description|source|credit|citation|licen[cs]e")


class SheetRow(NamedTuple):
    """A corpus's line in its sheet, and its keys."""

    line: int
    values: dict[str, Any]


def read_sheet(path: Path) -> dict[str, SheetRow]:
    """Read the corpora by name. A cell that is empty gives no key."""
    rows, corpora = _rows(path), dict[str, SheetRow]()
    line, header = next(rows, (1, []))
    header = [cell.lower().replace(" ", "_").replace("-", "_") for cell in header]
    for key in filter(None, header):
        if key not in _COLUMNS and not _FOR_PEOPLE.fullmatch(key):
            cause = (
                f"{unknown('column', key, _COLUMNS)} (A heading that starts with # is left out.)"
            )
            raise InputError(cause, path, line)
        if header.count(key) > 1:
            raise InputError(f"the column {key} is given twice", path, line)
    if "name" not in header:
        raise InputError("the first row must name the columns, such as name, task and train", path)
    for line, cells in rows:
        given = [
            (key, cell)
            for key, cell in zip(header + [""] * len(cells), cells, strict=False)
            if cell
        ]
        values = {
            key: _value(key, cell, path, line)
            for key, cell in given
            if not _FOR_PEOPLE.fullmatch(key)
        }
        if "" in values:
            raise InputError(f"{values['']!r} is in a column that has no heading", path, line)
        if not (name := values.pop("name", "")):
            raise InputError("this corpus has no name", path, line)
        if name in corpora:
            raise InputError(f"{name} is on line {corpora[name].line} too", path, line)
        corpora[name] = SheetRow(line, values)
    if not corpora:
        raise InputError("this sheet lists no corpus", path)
    return corpora


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Yield the rows that are neither blank nor comments, each with its line."""
    try:
        text = read_text(path)
    except InputError as error:
        raise InputError(f"{str(error).partition(';')[0]}; save the sheet as CSV UTF-8") from error
    heading = next(
        (line for line in text.split("\n") if "name" in line.lower() and line[0] != "#"), ""
    )
    reader = csv.reader(io.StringIO(text), delimiter=max("\t,;", key=heading.count), strict=True)
    line = 1
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]) and not cells[0].startswith("#"):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"its quotation marks do not pair up ({error})", path, line) from error


def _value(key: str, cell: str, path: Path, line: int) -> Any:
    """Take a cell as text, unless it is a number, or a list or a mapping as a config has them."""
    if key in _NUMBERS or key.endswith("_column"):
        cell = cell.removesuffix(".0")  # as pandas writes a column of numbers with gaps
    is_number = key in _NUMBERS and not cell.startswith("#")  # YAML would take #N/A for a comment
    is_nested = cell[0] + cell[-1] in ("[]", "{}") and key not in ("name", "label_cut")
    if not (is_number or is_nested):
        return cell
    try:
        return yamltext.parse(cell, path)
    except InputError as error:
        raise InputError(f"{key}: {error.cause}", path, line) from error
