"""Refusing a training that needs too much memory, and saying which settings would fit."""

import operator
from collections.abc import Callable, Sequence
from functools import reduce
from itertools import combinations, islice, product
from typing import Any

from mixtron.config import limits
from mixtron.corpus.table import Corpus
from mixtron.errors import InputError
from mixtron.features.arcs import ArcTemplates
from mixtron.models.parser import ParserDesign
from mixtron.parallel.communicator import Communicator
from mixtron.settings import Settings, checked_settings
from mixtron.tasks import TASKS
from mixtron.tasks.task import Task
from mixtron.training.sizes import Size, weight_bytes

Changes = dict[str, Any]  # new values of settings, or of "threads"
Saving = Sequence[Changes]  # one way to save memory, as its alternatives from the mildest on

_HASH_BITS = range(30, 17, -1)  # fewer would spoil the model
_OWN_OPTIONS = ("threads", "learner", "order")  # `train` takes the other settings by --set
_FRACTIONS = (0.8, 0.6, 0.4, 0.2, 0.1, 0.05, 0.02, 0.01)


def _require_memory(
    task: str,
    settings: Settings,
    communicator: Communicator,
    purpose: str,
    needed: Callable[[Settings, int], float],
    savings: Sequence[Saving],
) -> None:
    """Refuse to train unless `needed(settings, threads)` bytes are available.

    A single process first gives up threads, each of which may have a copy of the weights.
    """
    if communicator.size == 1:
        while communicator.threads > 1 and not limits.fits(needed(settings, communicator.threads)):
            communicator.threads -= 1
    threads = communicator.threads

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


def require_tagger_memory(
    task: Task,
    settings: Settings,
    size: Size,
    communicator: Communicator,
    *,
    continues: bool = False,
) -> None:
    """Refuse to train if the weights would not fit. One that `continues` a model keeps its form."""
    purpose = f"training with {size.labels:,} labels and {size.predicates:,} predicates"
    if size.labels > 1000:
        purpose += " (is --label-column pointing at the words?)"

    def needed(changed: Settings, threads: int) -> float:
        is_hashed_anew = changed.hash_bits != settings.hash_bits
        predicates = 2**changed.hash_bits / size.labels if is_hashed_anew else size.predicates
        return weight_bytes(task, changed, size._replace(predicates=predicates), threads)

    savings: list[Saving] = []
    if not settings.learner_entry.count_based:  # another learner would bring other features
        savings += [{"learner": "perceptron"}], [{"cutoff": max(1, settings.cutoff)}]
    if not continues:
        savings.append([{"order": min(1, settings.order)}])
        # Half of the weights go to `pair:` templates, whose buckets hold every pair of labels.
        least = 2 * size.labels * (size.labels + 1) if size.pair_templates else 0
        savings.append([{"hash_bits": bits} for bits in _HASH_BITS if 2**bits >= least])
    _require_memory(task.name, settings, communicator, purpose, needed, savings)


def require_parser_memory(
    design: ParserDesign, train: Corpus, dev: Corpus | None, communicator: Communicator
) -> None:
    """Refuse to train unless the weights and the arcs' features would fit together."""
    task, settings = design.card.task, design.card.settings
    by_order = {order: ArcTemplates.of(design.template_set, order) for order in (1, 2)}

    def needed(changed: Settings, threads: int) -> float:
        share, templates = changed.fraction / settings.fraction, by_order[changed.order]
        size = Size(int(share * train.tokens), 0, len(templates), 0, 0)
        of_dev = templates.bytes_for(dev) if dev is not None and communicator.is_root else 0
        of_train = share * templates.bytes_for(train) / communicator.size
        return weight_bytes(TASKS[task], changed, size, threads) + of_train + of_dev

    savings: list[Saving] = [
        [{"hash_bits": bits} for bits in _HASH_BITS],
        [{"order": 1}],
        [{"fraction": fraction} for fraction in _FRACTIONS],
    ]
    purpose = f"training a parser on {train.tokens:,} tokens with hash_bits {settings.hash_bits}"
    _require_memory(task, settings, communicator, purpose, needed, savings)
