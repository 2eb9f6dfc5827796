"""Taking over runs that were stored before a run's name came from its corpus's content.

Such a run is copied to its new name if the corpus that it was trained on is still stored, and is
token for token the corpus as it is read today.
"""

import logging
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from mixtron.config.limits import MANY_LABELS
from mixtron.corpus.table import Corpus
from mixtron.errors import InputError
from mixtron.experiments.execute import load_splits
from mixtron.experiments.folders import CORPORA, RUNS
from mixtron.experiments.results import corpus_record, is_done, read_json
from mixtron.experiments.runs import RESULTS_VERSION, Run, short_hash, template_hash, templates_of
from mixtron.features.template_files import preset_names
from mixtron.storage import atomic

log = logging.getLogger(__name__)


def adopt_earlier_run(run: Run) -> bool:
    """Copy an equal run of version 1 into this run's folder, and say whether there was one."""
    if RESULTS_VERSION > 1 or run.method or run.fold or run.settings.lexicons():
        return False
    templates = template_hash(templates_of(run.settings.features).without(run.settings.without))
    for stored in CORPORA.glob(re.sub(r"-[0-9a-f]{10}$", "", run.corpus) + "*"):
        earlier = replace(run, corpus=stored.name)
        folder = RUNS / earlier.name_with(f"{stored.name}-{templates}")
        with suppress(InputError, OSError):
            fingerprint = short_hash([folder.name, corpus_record(stored.name), 1])
            if (
                folder != run.folder
                and read_json(folder / "scores.json").get("of") == fingerprint
                and read_json(folder / "spec.json")["task"] == run.task
                and is_done(run, folder)
                and all(
                    map(_same, load_splits(run.corpus).values(), load_splits(stored.name).values())
                )
                and _is_unaffected(run)
            ):
                _copy(folder, run.folder)
                return True
    return False


def _is_unaffected(run: Run) -> bool:
    """Version 1 could hash other templates than a run's name said, and miscounted many labels."""
    settings = run.settings
    if settings.features not in preset_names():
        return not settings.hash_bits
    pairs = any(template.on_pairs for template in templates_of(settings.features).templates)
    few_labels = 2 * len(load_splits(run.corpus)["train"].column("label").types) <= MANY_LABELS
    return not pairs or settings.scheme == "input" or few_labels


def _same(first: Corpus, second: Corpus) -> bool:
    return (
        first.names == second.names
        and np.array_equal(first.offsets, second.offsets)
        and np.array_equal(first.document_numbers, second.document_numbers)
        and [c.values() for c in first.table] == [c.values() for c in second.table]
    )


def _copy(source: Path, target: Path) -> None:
    log.info("taking over %s", source)
    for path in sorted(source.glob("[!.]*"), key=lambda path: path.name == "scores.json"):
        atomic.write(target / path.name, path.read_bytes())
