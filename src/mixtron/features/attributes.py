"""What a template can compute from a cell, as in `word[0].lower.suffix(3)`.

Each is computed once per word type. None means that the template does not fire on this token.
"""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache

_REPEATED = re.compile(r"(.)(?=\1)", re.DOTALL)


class _Shapes(dict[int, str]):
    def __missing__(self, code: int) -> str:
        letter = chr(code)
        shape = "X" if letter.isupper() else "x" if letter.isalpha() else letter
        return self.setdefault(code, "d" if letter.isdigit() else shape)


_SHAPES = _Shapes()


def shape(text: str) -> str:
    """McDonald's-10 has the shape XxXxxxxx'x-dd."""
    return text.translate(_SHAPES)


@lru_cache(4096)
def _collapsed(shape: str) -> str:
    return _REPEATED.sub("", shape)


def short_shape(text: str) -> str:
    """McDonald's-10 has the short shape XxXx'x-d."""
    return _collapsed(text.translate(_SHAPES))


def _flag(holds: Callable[[str], bool]) -> Callable[[str], str | None]:
    return lambda text: "yes" if holds(text) else None


PLAIN: dict[str, Callable[[str], str | None]] = {
    "lower": str.lower,
    "shape": shape,
    "short_shape": short_shape,
    "has_digit": _flag(lambda text: "d" in shape(text)),
    "has_upper": _flag(lambda text: "X" in shape(text)),
    "has_hyphen": _flag(lambda text: "-" in text),
    "is_title": _flag(lambda text: text[:1].isupper()),
    "is_upper": _flag(str.isupper),
}
# Whether it is taken from the end, and whether it also fires on shorter words.
SIZED = {
    "prefix": (False, False),
    "suffix": (True, False),
    "beginning": (False, True),
    "ending": (True, True),
}


def attribute(name: str, size: int, texts: Iterable[str]) -> list[str | None]:
    if not size:
        return list(map(PLAIN[name], texts))
    from_the_end, if_shorter = SIZED[name]
    part, least = slice(-size, None) if from_the_end else slice(size), 0 if if_shorter else size
    return [text[part] if len(text) >= least else None for text in texts]
