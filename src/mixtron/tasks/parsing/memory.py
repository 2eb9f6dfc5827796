"""The memory that training a parser needs, and the settings that save some."""

from mixtron.config.settings import Settings
from mixtron.corpus.table import Corpus
from mixtron.features.arcs import ArcTemplates
from mixtron.parallel.communicator import Communicator
from mixtron.tasks import TASKS
from mixtron.tasks.memory import HASH_BITS, Saving, require_training_memory
from mixtron.tasks.parsing.model import ParserDesign
from mixtron.tasks.task import Size

_FRACTIONS = (0.8, 0.6, 0.4, 0.2, 0.1, 0.05, 0.02, 0.01)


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
        return TASKS[task].weight_bytes(changed, size, threads) + of_train + of_dev

    savings: list[Saving] = [
        [{"hash_bits": bits} for bits in HASH_BITS],
        [{"order": 1}],
        [{"fraction": fraction} for fraction in _FRACTIONS],
    ]
    purpose = f"training a parser on {train.tokens:,} tokens with hash_bits {settings.hash_bits}"
    require_training_memory(task, settings, communicator.threads, purpose, needed, savings)
