"""A user says how to read a corpus in the same words in a command, in Python and in a config."""

import re
from collections.abc import Callable
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, ValidationError, field_validator

from mixtron.config.validation import Integer, StrictModel, explain
from mixtron.corpus.formats import FORMATS
from mixtron.errors import InputError


def _as_text(value: Any) -> Any:
    if isinstance(value, dict):
        return {_as_text(key): _as_text(each) for key, each in value.items()}
    return str(value) if type(value) is int else value


ColumnName = Annotated[str, BeforeValidator(_as_text)]
FormatName = Literal[*FORMATS]  # type: ignore[valid-type]


class ReadOptions(StrictModel):
    """These options say how to read a corpus. The rest is taken from the file, or has a default."""

    format: FormatName | None = None
    """The files' format is by default what they declare, or else `columns`."""
    encoding: str = "utf-8"
    """The files have this encoding, unless a byte-order mark says otherwise."""
    word_column: ColumnName | None = None
    """The words are at this position from 0, or under this name; by default first, or FORM."""
    label_column: ColumnName | None = None
    """The labels are in this column or key of MISC; by default the task's, or else the last."""
    pos_column: ColumnName | None = None
    """POS tags come from this column, or from `none`; by default from the one after the word."""
    xpos_column: ColumnName | None = None
    """A parser's fine tags come from this column, or from `none`; by default from XPOS."""
    head_column: ColumnName | None = None
    """The heads are in this column, in a file that does not name them."""
    deprel_column: ColumnName | None = None
    """The labels of the arcs are in this column, in a file that does not name them."""
    sentence_column: ColumnName | None = None
    """A change in this column starts a sentence. With `none` only blank lines do, however few."""
    separator: Literal["tab", "space", "comma", "semicolon"] | None = None
    """This stands between columns."""
    tag_separator: str = Field("/", pattern=r"^\S$")
    """This stands between a word and its tag, in the format `inline`."""
    comments: bool | None = None
    """If true, a line that starts with `#`, before a sentence, is a comment, unless it is a row."""
    skip_lines: Integer | None = Field(None, ge=0)
    """So many lines of title or header come before the data."""
    skip_malformed: bool = False
    """Leave out a malformed sentence and count it, where otherwise the file is refused."""
    label_names: tuple[str, ...] = ()
    """The labels 0, 1, 2 and so on stand for these."""
    label_cut: str | None = None
    """The matches of this regular expression are cut out of each label."""
    label_map: Annotated[dict[str, str], BeforeValidator(_as_text)] = Field(default_factory=dict)
    """This renames labels or span types. `O` drops a type, and `_` the sentences with a label."""

    _column_names: str = ""  # a task's say: the pattern of the names that its labels go by
    _splitter: Callable[[], Any] | None = None  # a model's say: how it cuts text

    @field_validator("label_cut")
    @classmethod
    def _compiles(cls, pattern: str | None) -> str | None:
        try:
            re.compile(pattern or "")
        except (re.error, OverflowError, RecursionError) as error:
            raise ValueError(f"not a regular expression: {error}") from error
        return pattern

    def preferring(self, column_names: str) -> Self:
        """Take the labels by default from a column whose name matches this pattern."""
        options = self.model_copy()
        options._column_names = column_names
        return options

    def cutting_with(self, splitter: Callable[[], Any]) -> Self:
        """Cut the text of records by the `Splitter` that this function gives."""
        options = self.model_copy()
        options._splitter = splitter
        return options

    @property
    def is_for_a_model(self) -> bool:
        """Tell whether the file is read only to be labelled."""
        return self._splitter is not None

    @property
    def splitter(self) -> Any:
        """Give the `Splitter` of a model that is to label the file, or None."""
        return self._splitter and self._splitter()

    def prefers(self, name: str) -> bool:
        """Tell whether a column's name is one that the task's labels go by."""
        return bool(re.fullmatch(self._column_names, name))


def read_options(**given: Any) -> ReadOptions:
    """Validate the options that are not None, and word what is wrong with them."""
    try:
        return ReadOptions(**{key: value for key, value in given.items() if value is not None})
    except ValidationError as error:
        raise InputError(explain(error, ReadOptions)[1]) from error
