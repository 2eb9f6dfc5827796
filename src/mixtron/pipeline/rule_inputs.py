"""This module lists the files that the rules read, and hashes what decides their outputs.

Corpora, features and runs are named by their content, so they can be missing but never stale. An
output with a fixed name, such as a table, depends on a small file with a hash of what decides it.
"""

import hashlib
import json
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from mixtron import bundled, migrate
from mixtron.config.extensions import load_plugin
from mixtron.experiments.plan import Plan
from mixtron.pipeline.estimates import small_corpora
from mixtron.pipeline.packs import SEVERAL
from mixtron.runs.folders import CORPORA, DOWNLOADS, FEATURES, PACKS, PANEL
from mixtron.runs.lexicons import lexicon_path, public_lexicon
from mixtron.runs.run import Run, short_hash
from mixtron.sources.registry import registry


def runs_by_features(plan: Plan) -> dict[str, Run]:
    """Return a run for each set of features that is stored."""
    runs = [*plan.runs.values(), *plan.probe_runs.values()]
    return {run.features_key: run for run in runs if run.stores_features}


def for_corpus(plan: Plan, key: str) -> list[Path]:
    """List what must be fetched for a corpus. The user's own files are in its key instead."""
    corpus = plan.by_key[key]
    return [] if corpus.name in plan.user_files else [DOWNLOADS / f"{corpus.spec.dataset}.verified"]


def for_lexicon(plan: Plan, key: str) -> list[Path]:
    """List what must be fetched or prepared before a lexicon is made."""
    source, run = plan.lexicons[key]
    if source.kind == "induce":
        return [CORPORA / run.corpus / "corpus.json"]
    entry = public_lexicon(source)
    return [DOWNLOADS / f"{entry.dataset}.verified"] if entry else []


def for_features(run: Run) -> list[Path]:
    """List the corpus and the lexicons that a run's features are extracted from."""
    return [CORPORA / run.corpus / "corpus.json", *map(lexicon_path, run.lexicons.values())]


def for_training(runs: Sequence[Run], small: Collection[str] = ()) -> list[Path]:
    """List what some runs read. On a `small` corpus, the first to need features extracts them."""
    extracted = (run for run in runs if run.stores_features and run.corpus not in small)
    features = {FEATURES / run.features_key / "predicates.bin" for run in extracted}
    return sorted(features.union(*(for_features(run) for run in runs if run.corpus)))


def corpus_json(plan: Plan, key: str) -> str:
    """Say how a corpus is read. The user's own list of files may be too long to say."""
    spec = plan.by_key[key].spec
    if spec.dataset is None:
        tests = dict.fromkeys(spec.tests, (key,))
        spec = spec.model_copy(update={"train": (key,), "dev": (), "test": (), "tests": tests})
    unread = {"features", "labels", "language", "original_test"}
    said = spec.model_dump(mode="json", exclude_defaults=True, exclude=unread)
    return json.dumps(said, ensure_ascii=False)


def undeclared_outputs(plan: Plan) -> list[Path]:
    """List the runs' folders, whatever they could be adopted from, and the markers of old jobs."""
    paths = {path for run in plan.runs.values() for path in migrate.earlier_copies(run)}
    paths.update((run.folder for run in plan.runs.values()), (PACKS / plan.config.name).glob("*"))
    return sorted(filter(Path.exists, paths))


class Digest(NamedTuple):
    """A digest is a hash of all that decides the report, a model or a probe."""

    value: str
    after: tuple[str, ...]  # it waits for the training jobs whose names start with one of these


def digests(plan: Plan) -> dict[str, Digest]:
    """Return every digest, by the name of the file that records it."""
    config = plan.config
    # A table may show anything, so all of them are made again after any change. No run is.
    everything = [
        _checksum(bundled.PACKAGE, "**/[!.]*"),  # its code, its studies and the page's template
        plan.is_beside_the_panel and _checksum(bundled.ROOT / PANEL, "*.tsv"),
        [load_plugin(name).sha256 for name in config.plugins],
        [file.text for name, file in config.studies.items() if name in plan.designs],
        config.model_dump_json(exclude={"pack_minutes", "mpi_launcher"}),
        registry().model_dump_json(),
        [*plan.by_key, *plan.runs, *(run.name for run in plan.probe_runs.values())],
    ]
    found = {"report": Digest(short_hash(everything), ("",))}
    small = small_corpora(plan)
    for stem, corpus in plan.models.items():
        name, key = corpus.name, corpus.key
        arms = (arm for d in plan.designs.values() for arm in d.arms if arm.corpus == name)
        choices = [(arm.weights, [run.name for run in arm.runs]) for arm in arms]
        found[f"model-{stem}"] = Digest(
            short_hash(choices), (key, SEVERAL if key in small else key)
        )
    for name, run in plan.probe_runs.items():
        timed = short_hash([run.name, config.threads, config.ranks])
        found[f"probe-{name}"] = Digest(timed, (run.corpus,) if run.upstream else ())
    return found


def digest_path(plan: Plan, name: str) -> Path:
    """Return the file that records a digest."""
    return plan.folder / "logs" / "digests" / name


def _checksum(folder: Path, pattern: str) -> str:
    digest = hashlib.sha256()
    for path in sorted(folder.glob(pattern)):
        if path.is_file() and path.parent.name != "__pycache__":
            digest.update(path.read_bytes())
    return digest.hexdigest()
