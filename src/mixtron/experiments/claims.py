"""A claim says how two systems compare, by some measure, and so where their effect should lie."""

import math
import re
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from pydantic import Field

from mixtron.config.validation import Names, StrictModel
from mixtron.experiments.arms import describe
from mixtron.experiments.values import Text
from mixtron.experiments.views import Where

MARGIN = 5.0  # an effect too small to matter
SLACK = 0.1  # a target is some rows' best dev error, plus this share of it
SWING_EPOCHS = 5, 15  # small corpora freeze later on
# The effects at which a claim is true. Above 0, its first system is the better.
TRUE_BETWEEN = {
    "better": (0.0, math.inf),
    "worse": (-math.inf, 0.0),
    "same": (-MARGIN, MARGIN),
    "no better": (-math.inf, MARGIN),
}


class Measure(NamedTuple):
    """The words for a cost, of which less is better."""

    verb: str
    noun: str
    less: str = "fewer"
    as_much: str = "as many"


MEASURES = {
    "score": Measure("makes", "errors"),
    "swing": Measure("has", "swing from epoch to epoch", "less", "as much"),
    "mistakes": Measure("makes", "training mistakes"),
    "epochs": Measure("needs", "epochs"),
    "time": Measure("needs", "time before the cost of mixing", "less", "as much"),
}


class Claim(StrictModel):
    """A statement about the systems `a` and `b`."""

    a: Text | Where
    """This names a variant or `base`, or gives the values that some columns of its rows have."""
    b: Text | Where
    """This is the system that it is compared with."""
    expect: Literal["better", "worse", "same", "no better"] = "better"
    """This is what `a` is claimed to be."""
    measure: Literal[*MEASURES] = "score"  # type: ignore[valid-type]
    """The systems are compared by this."""
    at: Where = Field(default_factory=dict)
    """The variants that are named are taken at these values of the grid."""
    target: Where = {"variant": "base"}  # noqa: RUF012 - pydantic copies it
    """`epochs` and `time` are those needed to come within a tenth of these rows' best dev error."""
    on: Literal["dev", "test"] = "test"
    """Scores are compared on this split."""
    text: str = ""
    """These words stand for it; by default they are made of the rest."""
    called: tuple[str, str] | None = None
    """These words stand for `a` and `b`."""
    ours: bool = False
    """In a paper's study, the paper does not make this claim."""

    def completed(self, axes: Sequence[str]) -> "Claim":
        """Give it words, and rows in place of variants' names. Both span any axes of a grid."""
        (a, first), (b, second) = (self._rows_and_name(own, axes) for own in (self.a, self.b))
        first, second = self.called or (first, second)
        verb, noun, less, as_much = MEASURES[self.measure]
        comparison = {
            "better": f"{less} {noun} than",
            "worse": f"more {noun} than",
            "same": f"{as_much} {noun} as",
            "no better": f"no {less} {noun} than",
        }[self.expect]
        place = f", at {describe(self.at)}" if self.at else ""
        text = self.text or f"{first} {verb} {comparison} {second}{place}"
        return self.model_copy(update={"a": a, "b": b, "called": (first, second), "text": text})

    def _rows_and_name(self, side: str | Where, axes: Sequence[str]) -> tuple[Where, str]:
        if side == "base" and axes:
            return {"variant": "grid"} | self.at, f"the base with the same {' and '.join(axes)}"
        rows = {"variant": side} | self.at if isinstance(side, str) else side
        name = side if isinstance(side, str) else describe(side)
        return rows, "the base" if name == "base" else name

    @property
    def sides(self) -> dict[str, Any]:
        """The rows that it reads, by its keys for them."""
        is_to_target = self.measure in ("epochs", "time")
        return {"a": self.a, "b": self.b} | ({"target": self.target} if is_to_target else {})


class Reading(StrictModel):
    """A way of reading claims off their runs. Any but the default is a test of sensitivity."""

    measures: Names = tuple(MEASURES)  # of the claims that are read so
    where: Where = Field(default_factory=dict)  # goes over what all of a claim's sides say
    slack: float = SLACK
    threshold: float = 0.0  # unless 0, dev is scored where McDonald et al.'s rule would stop


def figure_name(study: str, claim: str) -> str:
    """Name the file of a claim's forest plot, within the folder of figures."""
    return "claims/" + re.sub(r"[^\w-]+", "-", f"{study}-{claim}")[:80]
