"""Tables and sections as people read them, whichever format they are then laid out in."""

import re
from dataclasses import dataclass, field

_NUMBER = re.compile(r"[-+<]?[\d.,]+( ± [\d.]+)?[*†]?|\[[-+\d., ]*\]|")


@dataclass
class Table:
    """A caption, a header, rows of text and notes."""

    name: str  # of its files
    caption: str
    header: list[str]
    rows: list[list[str]]
    notes: list[str] = field(default_factory=list)
    best: list[tuple[int, int]] = field(default_factory=list)  # the row and column of best scores
    detail: list[str] = field(default_factory=list)  # headings that a paper has no room for
    printed: "Table | None" = None  # the form that it has in a paper, if that is another

    @property
    def numeric(self) -> list[bool]:
        """For each column, whether it holds only numbers, and so is aligned to the right."""
        return [
            all(_NUMBER.fullmatch(row[i]) for row in self.rows) for i in range(len(self.header))
        ]


@dataclass
class Section:
    """A study's part of the report."""

    title: str
    corpora: str = ""  # that it was run on, in words
    answers: list[str] = field(default_factory=list)  # what a sweep has found, in words
    warnings: list[str] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    figures: dict[str, str] = field(default_factory=dict)  # captions, by name
