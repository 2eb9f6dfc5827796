"""Attributes that a regular expression defines: ours, and those of Wapiti's `%t` and `%m` macros.

Ours are Python's, as in `word[0].matches("^[0-9]+$")`. Wapiti's have `.`, the classes below, `^` at
the start, `$` at the end, `?`, and a `*` that takes as few characters as it can. Its classes are of
ASCII bytes there, and of any script here.
"""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

from mixtron.errors import InputError

EXPRESSION = re.compile(r'\b(?P<name>matches|extract)\("(?P<pattern>(?:[^"\\]|\\.)*)"\)')
EXPRESSION_FORMS = ('matches("...")', 'extract("...")')
_SECONDS_FOR_A_WORD = 1
_MOST_REPEATS = 10_000  # the compiler writes counted repeats out
MAX_STARS = 4  # a failing match takes time of the text's length to this power

_CLASSES: dict[str, Callable[[str], bool]] = {
    "a": str.isalpha,
    "d": str.isdigit,
    "l": str.islower,
    "p": lambda letter: unicodedata.category(letter)[0] in "PS",  # as C's ispunct has $ and +
    "s": str.isspace,
    "u": str.isupper,
    "w": str.isalnum,
}
_PIECE = re.compile(r"(\\.|[^*?\\])([*?]?)", re.DOTALL)


@cache
def expression_function(step: str) -> Callable[[str], str | None]:
    """Make the function of a step. A bad expression is a ValueError.

    `matches` fires where the expression is found, and `extract` gives its first group or else all
    that it matched.
    """
    import regex  # which, unlike `re`, can give up on an expression that backtracks without end

    parts = EXPRESSION.fullmatch(step)
    assert parts
    repeats = 1
    for count in re.finditer(r"(\)?)\{(\d+)", parts["pattern"]):
        times = max(int(count[2]), 1)  # only a group's repeats can multiply others
        if (repeats := repeats * times if count[1] else repeats + times) > _MOST_REPEATS:
            raise ValueError(f"{step:.60} repeats more than {_MOST_REPEATS:,} times")
    try:
        pattern = regex.compile(parts["pattern"])
    except (regex.error, RecursionError) as error:
        raise ValueError(f"{step:.60} is not a regular expression: {error}") from error

    def compute(text: str) -> str | None:
        try:
            found = pattern.search(text, timeout=_SECONDS_FOR_A_WORD)
        except TimeoutError as error:
            raise InputError(f"{step:.60} takes too long on {text!r:.40}; simplify it") from error
        if found is None:
            return None
        return "yes" if parts["name"] == "matches" else found[min(pattern.groups, 1)] or None

    return compute


@cache
def macro_function(macro: str) -> Callable[[str], str]:
    """Make the function of a macro such as `%t"^\\u"`, which is written without its cell."""
    search = _compiled(macro[3:-1]).search
    if macro.startswith("%t"):
        return lambda text: "true" if search(text) else "false"
    return lambda text: match[0] if (match := search(text)) else ""


def _compiled(expression: str) -> re.Pattern[str]:
    body = expression.removeprefix("^")
    pieces = _PIECE.findall(body)
    if "".join(map("".join, pieces)) != body:
        raise ValueError(f"* and ? must follow a character in {expression!r:.60}")
    if sum(count == "*" for _, count in pieces) > MAX_STARS or len(pieces) > 20:
        raise ValueError(
            f"{expression!r:.60} has over 20 characters to match, or {MAX_STARS} stars"
        )
    parts = [_one_character(text) + count.replace("*", "*?") for text, count in pieces]
    if pieces[-1:] == [("$", "")]:
        parts[-1] = r"\Z"
    return re.compile("^" * (body != expression) + "".join(parts), re.DOTALL)


@cache
def _one_character(text: str) -> str:
    if text[0] == "\\" and (holds := _CLASSES.get(text[1].lower())):
        members = re.escape("".join(filter(holds, map(chr, range(0x10000)))))
        return f"[{'^' * text[1].isupper()}{members}]"
    return text if text == "." else re.escape(text[-1])
