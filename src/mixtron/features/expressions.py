"""Attributes that a regular expression defines, as in `word[0].matches("^[0-9]+$")`."""

import re
from collections.abc import Callable
from functools import cache

from mixtron.errors import InputError

EXPRESSION = re.compile(r'\b(?P<name>matches|extract)\("(?P<pattern>(?:[^"\\]|\\.)*)"\)')
EXPRESSION_FORMS = ('matches("...")', 'extract("...")')
_SECONDS_FOR_A_WORD = 1
_MOST_REPEATS = 10_000  # the compiler writes counted repeats out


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
