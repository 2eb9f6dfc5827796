"""Writing a run's folder. `scores.json` is written last, and marks the run as done."""

import gzip
import json
import platform
from collections.abc import Iterator
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from mixtron.bundled import __version__
from mixtron.corpus.table import Corpus
from mixtron.evaluation.counts import score_of
from mixtron.jit.machine_code import cpu_name
from mixtron.parallel.communicator import Communicator
from mixtron.runs.run import Run
from mixtron.runs.stored import (
    COUNTS_FORMAT,
    DETAILS,
    ROWS_FORMAT,
    RUN_FORMAT,
    Row,
    corpus_record,
    write_json,
)
from mixtron.storage import atomic
from mixtron.storage.archive import Arrays
from mixtron.tasks import TASKS
from mixtron.tasks.scoring import detailed_scores, scored_columns
from mixtron.training.fit import FitResult

_NOT_IN_CURVE = ("finished", "evaluation_seconds")


def store_run(
    run: Run,
    communicator: Communicator,
    folder: Path,
    splits: dict[str, Corpus],
    result: FitResult,
) -> None:
    """Score test, and write an ordinary run's files."""
    (folder / "scores.json").unlink(missing_ok=True)
    task, test = TASKS[run.task], splits["test"]
    counts: Arrays = {}
    scores = {}
    for kind, model in result.models.items():
        predicted = model.annotated(test)
        counts[f"test.{kind}"] = task.sentence_counts(test, predicted)
        counts[f"dev.{kind}"] = np.stack(result.dev_counts[kind])
        details = detailed_scores(task, splits["train"], test, predicted)
        scores[kind] = {
            "epoch": model.card.epoch,
            "dev": model.card.dev_score,
            "test": score_of(counts[f"test.{kind}"]),
            **{f"test_{name}": details[name] for name in DETAILS if name in details},
            "colliding_percent": model.colliding_percent,
        }
        text = "".join(_prediction_lines(test, predicted, scored_columns(task, test, model.labels)))
        atomic.write(folder / f"test-{kind}.txt.gz", gzip.compress(text.encode(), 1, mtime=0))
    COUNTS_FORMAT.write(folder / "counts.bin", {}, counts)
    atomic.write(folder / "curve.tsv", _curve(result))
    write_json(folder / "provenance.json", provenance(run, communicator))
    summary = {"epochs": len(result.epochs), **asdict(result.stop), "weights": scores}
    _finish(run, folder, summary)


def store_rows(run: Run, rows: list[Row]) -> None:
    """Write the rows that a run's method gave."""
    stored = {"format": ROWS_FORMAT, "provenance": provenance(run, Communicator()), "rows": rows}
    atomic.write(run.folder / "rows.json", json.dumps(stored))
    _finish(run, run.folder, {})


def _finish(run: Run, folder: Path, summary: dict[str, Any]) -> None:
    for draft in folder.glob(".*.part"):
        draft.unlink()
    write_json(folder / "spec.json", run.as_json() | {"settings": run.settings.model_dump()})
    kept = (
        path for path in folder.glob("[!.]*") if not path.name.startswith(("checkpoint", "scores"))
    )
    needed = (
        path for path in kept if run.method or path.suffix != ".model"
    )  # users may delete those
    files = {path.name: path.stat().st_size for path in sorted(needed)}
    write_json(folder / "scores.json", {"format": RUN_FORMAT, **summary, "files": files})


def _prediction_lines(gold: Corpus, predicted: Corpus, names: list[str]) -> Iterator[str]:
    """Yield word, gold and prediction, as `mixtron score` reads them."""
    columns = [gold.column("word"), *(c.column(name) for c in (gold, predicted) for name in names)]
    for rows in zip(*map(gold.by_sentence, columns), strict=True):
        yield "\n".join(map("\t".join, zip(*rows, strict=True))) + "\n\n"


def _curve(result: FitResult) -> str:
    rows = []
    for epoch in result.epochs:
        dev = {f"dev_{kind}": epoch.dev.get(kind) for kind in result.models}
        progress = {k: v for k, v in asdict(epoch.progress).items() if k not in _NOT_IN_CURVE}
        rows.append({"epoch": epoch.number, **dev, **progress, "seconds": epoch.seconds})
    cells = [["" if value is None else f"{value:.10g}" for value in row.values()] for row in rows]
    return "".join("\t".join(line) + "\n" for line in [list(rows[0]), *cells])


def provenance(run: Run, communicator: Communicator) -> dict[str, Any]:
    """Describe the software, data and machine of a run."""
    libraries = {name: version(name) for name in ("numpy", "numba")}
    return {
        "versions": {"mixtron": __version__, "python": platform.python_version(), **libraries},
        "data_sha256": corpus_record(run.corpus)["sha256"] if run.corpus else None,
        "cpu": f"{platform.machine()} {cpu_name()}",
        "threads": communicator.threads,
        "ranks": communicator.size,
    }
