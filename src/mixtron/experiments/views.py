"""Views: what a study shows of its results, as data. The package `report` draws them.

A text is a template over a row, such as "{low:+.2f}". After the colon comes a format of Python's,
`±` for a mean with its standard deviation, or for a flag the mark that it sets, as in `yes/no`.
"""

from collections.abc import Callable
from typing import Annotated, Any, Literal, Self

from pydantic import Field, ImportString, model_validator

from mixtron.config.validation import Names, StrictModel

Where = dict[str, Any]  # selects the rows that have these values, or one of a list
Function = ImportString[Callable[..., Any]]  # a function, or "module:function"


class Difference(StrictModel):
    """Columns that compare each row's score with a base's: `difference`, `low` and `high`."""

    against: Where
    within: Names = ()  # the columns in which a row's base agrees with it
    by: Names = ("row",)  # the columns that say what a row is
    on: str = "test"  # or dev, or a named test set as test_NAME
    prefix: str = ""  # of the new columns
    simultaneous: bool = False  # Bonferroni's intervals and Holm's p, for all of a group's rows
    zero_for_base: bool = False  # or else its own row is blank


class _View(StrictModel):
    """What all views have: a name for their files, a caption, and the rows that they show."""

    name: str
    caption: str
    where: Where = Field(default_factory=dict)
    rows: Function | None = None  # of (those results, the study's options), to show other rows
    all_candidates: bool = False  # and not only those that dev chose
    names: dict[str, dict[str, str]] = Field(default_factory=dict)  # for values, by column


class Printed(StrictModel):
    """What LaTeX has in place of a table's own keys of these names, to be fit for a paper."""

    show: tuple[str | dict[str, str], ...]
    show_where: Where = Field(default_factory=dict)
    notes: Names = ()


class TableView(_View):
    """A table, whose rows are means over replicates. The TSV has the columns `by` and `columns`."""

    view: Literal["table"] = "table"
    by: Names  # the columns that say what a row is
    columns: Names
    aliases: dict[str, str] = Field(default_factory=dict)  # new columns, as copies of others
    show: tuple[str | dict[str, str], ...] = ()  # for people: a column, or {heading: template}
    show_where: Where = Field(default_factory=dict)
    across: str = ""  # rows that differ only in this column are shown side by side
    detail: Names = ()  # the headings that LaTeX leaves out
    printed: Printed | None = None  # or else all that it has in their place
    notes: Names = ()  # each is written for every row that has all its fields
    scores: Names = ("dev", "test")  # the columns whose best value in a group is bold
    rivals_within: Names = ()  # further columns that such rows share
    no_rivals: Where = Field(default_factory=dict)
    compared: Names = ("dev", "test", "test_las", "difference")  # with the reference
    in_report: bool = True


class Layer(StrictModel):
    """Some lines of a plot. What a layer or a panel does not say, it takes from the one around."""

    only: Where = Field(default_factory=dict)
    x: str = ""
    y: str = ""
    line: str = ""  # a template that names a row's line
    colour: str = ""  # a template: lines for which it is equal look alike
    dash: str = ""  # likewise
    style: Literal["line", "points", "dotted", "level", "band"] = "line"
    up_to: str = ""  # the column at which a band ends
    legend: str = ""  # one entry for all its lines


class Panel(Layer):
    """One pair of axes."""

    title: str = ""
    x_label: str = ""
    y_label: str = ""
    log: Literal["", "x", "y", "xy"] = ""
    from_zero: bool = False
    layers: tuple[Layer, ...] = ()  # that are drawn besides


class CurvesView(_View, Panel):
    """Lines of one column against another. With `{group}` in its name, there is one for each."""

    view: Literal["curves"] = "curves"
    heading: str = "{corpus_title}"
    per_epoch: bool = False  # its rows are the runs' epochs, and a band spans the replicates
    panels: tuple[Panel, ...] = (Panel(),)
    panels_by: str = ""  # or else there is a panel for each value of this column
    panel_rows: int = 1
    shared: Literal["", "x", "y", "xy"] = ""  # the axes that all panels have in common
    skipped_share: float = 0  # of each line's points, at its start, that need not be in view
    height: float = 3.3  # inches

    @model_validator(mode="after")
    def _has_axes(self) -> Self:
        if not all((panel.x or self.x) and (panel.y or self.y) for panel in self.panels):
            raise ValueError("say which columns are `x` and `y`")
        return self


class ForestView(_View):
    """A plot of the study's `differences`: those without a prefix, and any with `dev_`."""

    view: Literal["forest"] = "forest"


View = Annotated[TableView | CurvesView | ForestView, Field(discriminator="view")]
