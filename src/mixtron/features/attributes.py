"""An attribute is a function that a template applies to a cell, as in `word[0].lower.suffix(3)`.

Each is computed once per word type. None means that the template does not fire on this token.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

import numpy as np

from mixtron.config.extensions import Registry
from mixtron.features.expressions import expression_function, macro_function

_REPEATED = re.compile(r"(.)(?=\1)", re.DOTALL)
_MANY_TEXTS = 200
AS_NUMBER = "as_number"


class _Shapes(dict[int, str]):
    """A table for `str.translate` that fills itself in."""

    def __missing__(self, code: int) -> str:
        letter = chr(code)
        shape = "X" if letter.isupper() else "x" if letter.isalpha() else letter
        return self.setdefault(code, "d" if letter.isdigit() else shape)


_SHAPES = _Shapes()


def shape(text: str) -> str:
    """Map letters and digits to their classes: McDonald's-10 has the shape XxXxxxxx'x-dd."""
    return text.translate(_SHAPES)


def _shapes(texts: Sequence[str]) -> list[str]:
    """Give many texts' shapes, by a table of their characters."""
    points = np.frombuffer("\n".join(texts).encode("utf-32-le", "surrogatepass"), "<u4")
    table = np.zeros(points.max() + 1, "<u4")
    table[points] = 1
    used = np.flatnonzero(table)
    table[used] = [ord(_SHAPES[point]) for point in used.tolist()]
    shapes = table[points].tobytes().decode("utf-32-le", "surrogatepass").split("\n")
    return shapes if len(shapes) == len(texts) else list(map(shape, texts))  # one held a newline


@lru_cache(4096)
def _collapsed(shape: str) -> str:
    return _REPEATED.sub("", shape)


def short_shape(text: str) -> str:
    """Collapse the repeats in a shape: McDonald's-10 has the short shape XxXx'x-d."""
    return _collapsed(text.translate(_SHAPES))


def script(text: str) -> str:
    """Name the script of a text's first letter as Unicode does, or else that character's kind."""
    first = text[:1] or " "
    name = unicodedata.name(first, "").replace("-", " ").partition(" ")[0]
    return name if first.isalpha() else unicodedata.category(first)


def _flag(holds: Callable[[str], bool], *, of_shape: bool = False) -> "Attribute":
    return Attribute(lambda text: "yes" if holds(text) else None, of_shape=of_shape)


class Attribute(NamedTuple):
    """A function of a cell's text, and if it `takes_length`, of the n in `suffix(n)`."""

    compute: Callable[..., str | None]
    takes_length: bool = False
    of_shape: bool = False  # whether it is given the text's shape, which several then share


ATTRIBUTES: Registry[Attribute] = Registry(
    "attribute",
    {
        "lower": Attribute(str.lower),
        "shape": Attribute(shape),
        "short_shape": Attribute(_collapsed, of_shape=True),
        "script": Attribute(script),
        "has_digit": _flag(lambda shape: "d" in shape, of_shape=True),
        "has_upper": _flag(lambda shape: "X" in shape, of_shape=True),
        "has_hyphen": _flag(lambda text: "-" in text),
        "is_title": _flag(lambda text: text[:1].isupper()),
        "is_upper": _flag(str.isupper),
        "prefix": Attribute(
            lambda text, n: text[:n] if len(text) >= n else None, takes_length=True
        ),
        "suffix": Attribute(
            lambda text, n: text[-n:] if len(text) >= n else None, takes_length=True
        ),
        "beginning": Attribute(lambda text, n: text[:n], takes_length=True),
        "ending": Attribute(lambda text, n: text[-n:], takes_length=True),
        # All numbers make one predicate. numbers.py reads how much it counts.
        AS_NUMBER: Attribute(lambda text: None if text in ("", "_") else "#"),
    },
)
# For those that a kernel can cut out: 1 from the start or -1 from the end, and whether n is a must.
AFFIXES = {
    "prefix": (1, True),
    "suffix": (-1, True),
    "beginning": (1, False),
    "ending": (-1, False),
}


def attribute(name: str, size: int, texts: Sequence[str]) -> list[str | None]:
    """Compute an attribute of each text. `size` is 0 for one that takes none."""
    if name.startswith("%"):  # Wapiti's
        return list(map(macro_function(name), texts))
    if name.endswith('")'):
        return list(map(expression_function(name), texts))
    if name == "shape" and len(texts) > _MANY_TEXTS:
        return [*_shapes(texts)]
    compute = ATTRIBUTES[name].compute
    return list(map(compute, texts, repeat(size)) if size else map(compute, texts))
