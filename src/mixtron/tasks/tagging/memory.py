"""The memory that training a tagger needs, and the settings that save some."""

from collections.abc import Iterator

from mixtron.config.settings import Settings
from mixtron.tasks.memory import HASH_BITS, Saving, require_training_memory
from mixtron.tasks.task import Size, Task


def require_tagger_memory(
    task: Task, settings: Settings, size: Size, threads: int, *, continues: bool = False
) -> None:
    """Refuse to train if the weights would not fit. One that `continues` a model keeps its form."""
    purpose = f"training with {size.labels:,} labels and {size.predicates:,} predicates"
    if size.labels > 1000:
        purpose += " (is --label-column pointing at the words?)"

    def needed(changed: Settings, threads: int) -> float:
        is_hashed_anew = changed.hash_bits != settings.hash_bits
        predicates = 2**changed.hash_bits / size.labels if is_hashed_anew else size.predicates
        return task.weight_bytes(changed, size._replace(predicates=predicates), threads)

    savings = list(_savings(settings, size, continues=continues))
    require_training_memory(task.name, settings, threads, purpose, needed, savings)


def _savings(settings: Settings, size: Size, *, continues: bool) -> Iterator[Saving]:
    if not settings.learner_entry.counted:  # another learner would bring other features
        yield [{"learner": "perceptron"}]
        yield [{"cutoff": max(1, settings.cutoff)}]
    if not continues:
        yield [{"order": min(1, settings.order)}]
        # Half of the weights go to `pair:` templates, whose buckets hold every pair of labels.
        least = 2 * size.labels * (size.labels + 1) if size.pair_templates else 0
        yield [{"hash_bits": bits} for bits in HASH_BITS if 2**bits >= least]
