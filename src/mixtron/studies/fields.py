"""The columns that the study `fields` adds: its scores by token and by whole record."""

import gzip
from pathlib import Path

import numpy as np

from mixtron.corpus.table import Corpus
from mixtron.experiments.results import Frame, Options, counts_of, records
from mixtron.runs.folders import CORPORA
from mixtron.runs.stored import Row
from mixtron.sources.held_out import fold_splits
from mixtron.sources.registry import SPLITS


def tidy(results: Frame, options: Options) -> Frame:
    """Add the training records, and the percentages of tokens and of records that are right."""
    rows = records(results)
    available = {
        row["group"]: _training_records(row) for row in records(results.groupby("group").head(1))
    }
    return results.assign(
        records=[max(1, round(row["fraction"] * available[row["group"]])) for row in rows],
        token=list(map(_in_the_right_field, rows)),
        record=[100 * np.mean(np.ptp(own, axis=1) == 0) for own in counts_of(results, "test")],
    )


def _training_records(row: Row) -> int:
    """Count the records that a corpus trains on, or else its first fold."""
    splits = {split: Corpus.load(CORPORA / row["corpus_key"] / f"{split}.bin") for split in SPLITS}
    return len((fold_splits(splits, 0, row["folds"]) if row["folds"] else splits)["train"])


def _in_the_right_field(row: Row) -> float:
    """Give the percentage of test tokens whose field is right, whether they begin it or not."""
    text = gzip.decompress(Path(row["folder"], f"test-{row['weights']}.txt.gz").read_bytes())
    pairs = (line.split("\t")[-2:] for line in text.decode().split("\n") if line)
    return 100 * float(np.mean([gold[2:] == predicted[2:] for gold, predicted in pairs]))
