"""Writing a row's values into a template, for a table's cell, a note, a caption or a legend."""

import re
from collections.abc import Mapping
from typing import Any

from pandas import isna

from mixtron.errors import InputError, unknown
from mixtron.experiments.arms import text_of
from mixtron.runs.stored import Row

FIELD = re.compile(r"\{([\w-]+)(?::([^{}]*))?\}")

Names = Mapping[str, Mapping[str, str]]  # by column, the words for its values


def filled(template: str, row: Row, names: Names | None = None) -> str:
    """Fill in a template. It is blank if the row has no value for one of its fields."""
    for key, _ in FIELD.findall(template):
        if key not in row:
            raise InputError(f"in {template!r}: {unknown('column', key, row)}")
        if isna(row[key]):
            return ""
    return FIELD.sub(lambda field: _written(row, field[1], field[2] or "", names or {}), template)


def note(template: str, row: Row) -> str:
    """Fill in a note. It is blank, too, if one of its flags is not set."""
    text = filled(template, row)
    return "" if any(row[key] is False for key, _ in FIELD.findall(template)) else text


def _written(row: Row, key: str, form: str, names: Names) -> str:
    value: Any = row[key]
    if form == "-":  # the field only has to be there
        return ""
    if form == "±":
        spread = row[f"{key}_sd"]
        return f"{value:.2f}" + (f" ± {spread:.2f}" if spread >= 0.005 else "")
    if form == "text" or isinstance(value, str):
        return names.get(key, {}).get(text_of(value), text_of(value))
    if isinstance(value, bool):
        return (form or "yes/no").partition("/")[0 if value else 2]
    return format(value, form or (".2f" if isinstance(value, float) else ""))
