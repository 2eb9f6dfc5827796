"""Carrying out one run or trial. A run's `scores.json` is written last, and marks it as done."""

import gzip
import importlib
import json
import logging
import platform
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

import llvmlite.binding
import numpy as np

from mixtron import __version__, atomic
from mixtron.archive import Arrays
from mixtron.corpus.table import Corpus
from mixtron.corpus.treebank import heads_of
from mixtron.evaluation.attachment import attachment_counts
from mixtron.evaluation.counts import agreement, score_of, sentence_counts
from mixtron.evaluation.scores import score_corpus, unknown_word_accuracy
from mixtron.features.extractor import load_features
from mixtron.locks import alone
from mixtron.parallel.team import Team
from mixtron.settings import Settings
from mixtron.sources.registry import SPLITS
from mixtron.studies.results import (
    COUNTS_FORMAT,
    RUN_FORMAT,
    TRIAL_FORMAT,
    corpus_record,
    write_json,
)
from mixtron.studies.runs import CORPORA, FEATURES, RESULTS_VERSION, Run, Trial, short_hash
from mixtron.training.fit import Circumstances, Outcome, fit
from mixtron.training.history import Epoch
from mixtron.training.tagging import Extracted

log = logging.getLogger(__name__)

_DETAILS = ("accuracy", "precision", "recall", "unknown_accuracy", "las")
_NOT_IN_CURVE = ("finished", "unbilled_seconds")


def _fingerprint(run: Run) -> str:
    return short_hash([run.name, corpus_record(run.corpus), RESULTS_VERSION])


def is_done(run: Run) -> bool:
    try:
        return bool(
            json.loads((run.folder / "scores.json").read_bytes())["of"] == _fingerprint(run)
        )
    except (OSError, ValueError, KeyError):
        return False


def load_splits(corpus: str) -> dict[str, Corpus]:
    return {split: Corpus.load(CORPORA / corpus / f"{split}.bin") for split in SPLITS}


def stored_features(run: Run) -> Extracted | None:
    return load_features(FEATURES / run.features_key) if run.stores_features else None


def feasible(settings: Settings, train: Corpus) -> Settings:
    """A study's shard counts are set without seeing the corpus, which may be tiny."""
    sentences = max(1, round(settings.fraction * len(train)))
    if settings.shards > sentences:
        log.warning("%d sentences make only %d of %d shards", sentences, sentences, settings.shards)
    return settings.model_copy(update={"shards": min(settings.shards, sentences)})


def execute(run: Run, team: Team, folder: Path) -> None:
    # A job that outlived a killed pipeline may still be at work here.
    with alone(folder / ".lock") if team.leads else nullcontext():
        splits = load_splits(run.corpus)
        extracted = stored_features(run)
        how = Circumstances(
            team, folder / "checkpoint.bin", _log_epoch, extracted, all_weights=True
        )
        settings = feasible(run.settings, splits["train"])
        outcome = fit(run.task, settings, splits["train"], splits["dev"], how=how)
        if team.leads:
            log.info("stopped: %s", outcome.stop.reason)
            _store(run, team, folder, splits, outcome)
            how.remove_checkpoints()


def perform(trial: Trial) -> None:
    module = importlib.import_module(f"mixtron.studies.trials.{trial.kind}")
    rows = list(module.perform(*filter(None, [trial.run]), **trial.options))
    about = {"trial": trial.as_json(), "provenance": _provenance(trial.run, Team())}
    atomic.write(trial.path, json.dumps({"format": TRIAL_FORMAT, **about, "rows": rows}))


def _log_epoch(epoch: Epoch) -> None:
    log.info("epoch %d: %.3f s, dev %s", epoch.number, epoch.seconds, epoch.dev)


def _store(run: Run, team: Team, folder: Path, splits: dict[str, Corpus], outcome: Outcome) -> None:
    for draft in folder.glob(".*.part"):
        draft.unlink()
    (folder / "scores.json").unlink(missing_ok=True)
    test = splits["test"]
    counts: Arrays = {}
    scores = {}
    for kind, model in outcome.models.items():
        predicted = model._annotated(test)
        counts[f"test.{kind}"] = _counts(run.task, test, predicted)
        counts[f"dev.{kind}"] = np.stack(outcome.dev_counts[kind])
        scores[kind] = {
            "epoch": model._card.epoch,
            "dev": model._card.dev_score,
            "test": score_of(counts[f"test.{kind}"]),
            **_details(run.task, splits["train"], test, predicted),
            "colliding_percent": model._colliding_percent,
        }
        text = "".join(_prediction_lines(test, predicted, run.task, bool(model.labels)))
        atomic.write(folder / f"test-{kind}.txt.gz", gzip.compress(text.encode(), 1, mtime=0))
    COUNTS_FORMAT.write(folder / "counts.bin", {}, counts)
    atomic.write(folder / "curve.tsv", _curve(outcome))
    write_json(folder / "spec.json", run.as_json() | {"settings": run.settings.model_dump()})
    write_json(folder / "provenance.json", _provenance(run, team))
    summary = {"epochs": len(outcome.epochs), **asdict(outcome.stop), "weights": scores}
    write_json(folder / "scores.json", {"format": RUN_FORMAT, "of": _fingerprint(run), **summary})


def _counts(task: str, gold: Corpus, predicted: Corpus) -> np.ndarray:
    if task == "parse":
        return attachment_counts(gold, heads_of(predicted))
    return sentence_counts(task, gold.column("label"), predicted.column("label"), gold.offsets)


def _details(task: str, train: Corpus, test: Corpus, predicted: Corpus) -> dict[str, Any]:
    found = score_corpus(task, test, predicted)
    if task != "parse":
        correct = agreement(test.column("label"), predicted.column("label"))
        known = train.column("word").types
        found["unknown_accuracy"] = unknown_word_accuracy(test.column("word"), known, correct)
    return {f"test_{name}": found[name] for name in _DETAILS if name in found}


def _prediction_lines(gold: Corpus, predicted: Corpus, task: str, labelled: bool) -> Iterator[str]:
    """Word, gold and prediction, as `mixtron score` reads them."""
    names = ["label"]
    if task == "parse":
        names = ["head", *["deprel"] * (labelled and gold.position("deprel") is not None)]
    columns = [gold.column("word"), *(c.column(name) for c in (gold, predicted) for name in names)]
    for rows in zip(*map(gold.by_sentence, columns), strict=True):
        yield "\n".join(map("\t".join, zip(*rows, strict=True))) + "\n\n"


def _curve(outcome: Outcome) -> str:
    rows = [
        {"epoch": epoch.number}
        | {f"dev_{kind}": epoch.dev.get(kind) for kind in outcome.models}
        | {
            name: value
            for name, value in asdict(epoch.progress).items()
            if name not in _NOT_IN_CURVE
        }
        | {"seconds": epoch.seconds}
        for epoch in outcome.epochs
    ]
    cells = [["" if value is None else f"{value:.10g}" for value in row.values()] for row in rows]
    return "".join("\t".join(line) + "\n" for line in [list(rows[0]), *cells])


def _provenance(run: Run | None, team: Team) -> dict[str, Any]:
    libraries = {name: version(name) for name in ("numpy", "numba")}
    return {
        "versions": {"mixtron": __version__, "python": platform.python_version(), **libraries},
        "data_sha256": run and corpus_record(run.corpus)["sha256"],
        "cpu": f"{platform.machine()} {llvmlite.binding.get_host_cpu_name()}",
        "threads": team.threads,
        "ranks": team.size,
    }
