"""Refusing a training that needs too much memory, and saying which settings would fit."""

import operator
from collections.abc import Callable, Sequence
from functools import reduce
from itertools import combinations, islice, product
from typing import Any

from mixtron.config import limits
from mixtron.config.settings import Settings, checked_settings
from mixtron.errors import InputError

Changes = dict[str, Any]  # new values of settings, or of "threads"
Saving = Sequence[Changes]  # one way to save memory, as its alternatives from the mildest on

HASH_BITS = range(30, 17, -1)  # fewer would spoil the model
_OWN_OPTIONS = ("threads", "learner", "order")  # `train` takes the other settings by --set


def require_training_memory(
    task: str,
    settings: Settings,
    threads: int,
    purpose: str,
    needed: Callable[[Settings, int], float],
    savings: Sequence[Saving],
) -> None:
    """Refuse to train unless `needed(settings, threads)` bytes are available."""

    def remedy(room: int) -> str:
        def fits(changes: Changes) -> bool:
            values = settings.model_dump() | {"threads": threads} | changes
            workers = values.pop("threads")
            try:
                return needed(checked_settings(task, values), workers) <= room
            except InputError:  # these settings do not go together
                return False

        if ways := _fewest_changes([[{"threads": 1}], *savings], fits):
            return f"it would fit with {', or with '.join(map(_as_options, ways))}"
        return "use fewer labels, features or sentences"

    limits.require_memory(int(needed(settings, threads)), purpose, remedy)


def _fewest_changes(savings: Sequence[Saving], fits: Callable[[Changes], bool]) -> list[Changes]:
    """Find the smallest combinations of savings that fit, each at its mildest."""
    for count in range(1, len(savings) + 1):
        ways: list[Changes] = []
        for chosen in combinations(savings, count):
            merged = (reduce(operator.or_, parts) for parts in product(*chosen))
            ways += islice(filter(fits, merged), 1)
        if ways:
            return ways
    return []


def _as_options(changes: Changes) -> str:
    return " ".join(
        f"--{name} {value}" if name in _OWN_OPTIONS else f"--set {name}={value}"
        for name, value in changes.items()
    )
