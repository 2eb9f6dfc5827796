"""What a template can compute from a cell, as in `word[0].lower.suffix(3)`.

Each is computed once per word type. None means that the template does not fire on this token.
"""

import re
from collections.abc import Callable
from functools import partial

_REPEATS = re.compile(r"(.)\1+", re.DOTALL)


class _Shapes(dict[int, str]):
    def __missing__(self, code: int) -> str:
        letter = chr(code)
        shape = "X" if letter.isupper() else "x" if letter.isalpha() else letter
        return self.setdefault(code, "d" if letter.isdigit() else shape)


_SHAPES = _Shapes()


def shape(text: str) -> str:
    """McDonald's-10 has the shape XxXxxxxx'x-dd."""
    return text.translate(_SHAPES)


def short_shape(text: str) -> str:
    """McDonald's-10 has the short shape XxXx'x-d."""
    return _REPEATS.sub(lambda run: run[1], shape(text))


def _flag(holds: Callable[[str], bool]) -> Callable[[str], str | None]:
    return lambda text: "yes" if holds(text) else None


Attribute = Callable[[str], str | None]

PLAIN: dict[str, Attribute] = {
    "lower": str.lower,
    "shape": shape,
    "short_shape": short_shape,
    "has_digit": _flag(lambda text: "d" in shape(text)),
    "has_upper": _flag(lambda text: "X" in shape(text)),
    "has_hyphen": _flag(lambda text: "-" in text),
    "is_title": _flag(lambda text: text[:1].isupper()),
    "is_upper": _flag(str.isupper),
}
SIZED: dict[str, Callable[[int, str], str | None]] = {
    "prefix": lambda size, text: text[:size] if len(text) >= size else None,
    "suffix": lambda size, text: text[-size:] if len(text) >= size else None,
    "beginning": lambda size, text: text[:size],  # a prefix that also fires on shorter words
    "ending": lambda size, text: text[-size:],
}


def attribute(name: str, size: int) -> Attribute:
    return partial(SIZED[name], size) if size else PLAIN[name]
