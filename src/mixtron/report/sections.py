"""What a study contributes to the report and to the console, as plain text and file names."""

from dataclasses import dataclass, field
from pathlib import Path

from pydantic import TypeAdapter

from mixtron.storage import atomic


@dataclass
class Table:
    """A table as people read it."""

    name: str  # of its files
    caption: str
    header: list[str]
    rows: list[list[str]]
    notes: list[str] = field(default_factory=list)
    best: list[tuple[int, int]] = field(default_factory=list)  # the row and column of best scores
    detail: list[str] = field(default_factory=list)  # headings that a paper has no room for


@dataclass
class Answer:
    """A verdict in words, and where its evidence is."""

    claim: str  # its name
    heading: str  # that it stands under
    is_the_papers: bool
    verdict: str
    text: str
    evidence: str
    table: str
    figure: str
    runs: list[tuple[str, str]]  # each one's name and kind of weights


@dataclass
class Section:
    """A study's title, tables and figure captions."""

    title: str
    tables: list[Table] = field(default_factory=list)
    figures: dict[str, str] = field(default_factory=dict)  # captions, by name
    answers: list[Answer] = field(default_factory=list)

    def save(self, path: Path) -> None:
        """Write it as JSON."""
        atomic.write(path, TypeAdapter(Section).dump_json(self, indent=1))

    @classmethod
    def load(cls, path: Path) -> "Section":
        """Read what `save` wrote."""
        return TypeAdapter(cls).validate_json(path.read_bytes())
