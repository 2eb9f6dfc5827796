"""How the rows of a sweep are named."""

from typing import Any

from mixtron.experiments.design import text_of

BASE = "base"
GRID = "grid"  # in a table, the variant of a row that differs from the base only along the axes
TRIAL = "trial"  # the key of a label that numbers the trials of a search


def untuned(label: dict[str, Any]) -> dict[str, Any]:
    """Return the label that all the trials of a row share."""
    return {key: value for key, value in label.items() if key != TRIAL}


def describe(label: dict[str, Any]) -> str:
    """Word a label, as in "without shapes, order=2". The base's own label is just "base"."""
    parts = [f"{key}={text_of(value)}" for key, value in label.items() if key != "variant"]
    return ", ".join(parts if parts and label["variant"] == BASE else [label["variant"], *parts])
