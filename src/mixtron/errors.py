"""The errors that users are meant to see."""

import difflib
from collections.abc import Iterable, Sequence
from typing import Any


class InputError(ValueError):
    """A file, setting or request that cannot be used. The message is complete as it stands."""

    def __init__(self, cause: str, source: object = None, line: int | None = None) -> None:
        place = "" if source is None else f"{source}: " if not line else f"{source}:{line}: "
        super().__init__(place + cause)
        self.cause = cause


def unknown(kind: str, name: object, known: Iterable[str]) -> str:
    """Word a complaint about a name, with the nearest known one or else all of them."""
    choices = list(known)
    near = difflib.get_close_matches(str(name), choices, n=1)
    hint = f"did you mean {near[0]!r}?" if near else f"choose from {', '.join(choices)}"
    return f"unknown {kind} {name!r}; {hint}"


class ConfigError(InputError):
    """A mistake at a path of keys. `ConfigFiles` adds the file and line."""

    def __init__(self, keys: Sequence[Any], cause: str) -> None:
        super().__init__(f"{'.'.join(map(str, keys))}: {cause}" if keys else cause)
        self.keys, self.problem = keys, cause
