"""The results of a study as one tidy frame, with a row for each replicate of each arm.

A method's run has a row for each that it stored. pandas is imported only where a frame is made, so
that a study's module can use these functions and still be read when a plan is made.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from mixtron.errors import InputError, unknown
from mixtron.evaluation.counts import score_of
from mixtron.experiments.arms import Arm, StudyCorpus, describe, text_of
from mixtron.experiments.values import listed
from mixtron.runs.run import Run
from mixtron.runs.stored import (
    DETAILS,
    Row,
    corpus_record,
    stored_rows,
    stored_run,
    trained_settings,
)
from mixtron.tasks.task import METRIC_TITLES

if TYPE_CHECKING:
    from pandas import DataFrame, Series

Frame: TypeAlias = "DataFrame"
Options = dict[str, Any]  # of a study


def frame_of(rows: Iterable[Row] | DataFrame) -> DataFrame:
    """Make a frame of some rows."""
    import pandas as pd

    return rows if isinstance(rows, pd.DataFrame) else pd.DataFrame(list(rows))


def records(frame: DataFrame) -> list[Row]:
    """List the rows of a frame."""
    # `to_dict` takes twenty times as long for the few rows and many columns of an arm.
    columns = frame.columns.tolist()
    return [dict(zip(columns, row, strict=True)) for row in frame.to_numpy(object).tolist()]


def results_frame(
    arms: Sequence[Arm], corpora: Mapping[str, StudyCorpus], published: Sequence[Row] = ()
) -> DataFrame:
    """Read what some arms' runs have stored. `chosen` marks the candidates that dev likes best."""
    rows, labels, seen = [], dict[str, int](), set()
    for number, arm in enumerate(arms):
        label, first = _label_as_trained(arm), arm.runs[0]
        settings = first.name if first.method else trained_settings(first).non_neutral(first.task)
        if (identity := repr([arm.group, label, arm.weights, settings, arm.candidate])) in seen:
            continue  # a tiny corpus has cut two counts of shards down to the same
        seen.add(identity)
        row = labels.setdefault(repr([arm.group, label]), len(labels))
        shared: Row = _of_corpus(corpora.get(arm.corpus), arm) | {"arm": number, "row": row}
        for replicate, run in enumerate(arm.runs):
            own = shared | {"replicate": replicate, "source": run.method or "training"}
            found = _of_method(run) if run.method else [_of_training(run, arm, shared["metric"])]
            rows += [own | each | label for each in found]
    results = _with_published(frame_of(rows), published).assign(chosen=True)
    trained = where(results, {"source": "training"})
    for candidates in (own for own in groups(trained, "row") if own["arm"].nunique() > 1):
        kept = chosen_on_dev(candidates)
        results.loc[candidates.index.difference(kept.index), "chosen"] = False
    for flag in {"capped", "chosen_at_cap"}.intersection(results):  # of any replicate
        rows_of_an_arm = results[flag].eq(True).groupby([results["row"], results["chosen"]])
        results[flag] = rows_of_an_arm.transform("any")
    return results


def run_row(run: Run, weights: str) -> Row:
    """Give an ordinary run's settings, and its scores with one kind of weights."""
    stored, settings = stored_run(run.folder).scores, trained_settings(run).model_dump()
    scores = stored["weights"][weights]
    keys = ("dev", "test", *(f"test_{name}" for name in DETAILS), "colliding_percent")
    return {
        **{key: text_of(own) if isinstance(own, tuple) else own for key, own in settings.items()},
        "weights": weights,
        "chosen_epoch": scores["epoch"],
        **{key: np.nan if scores.get(key) is None else scores[key] for key in keys},
        "epochs_run": stored["epochs"],
        "converged": stored["converged"],
        "folder": str(run.folder),
    }


def _label_as_trained(arm: Arm) -> Row:
    label = {k: text_of(v) if isinstance(v, list | tuple) else v for k, v in arm.label.items()}
    return label | {"shards": trained_settings(arm.runs[0]).shards} if "shards" in label else label


def _of_corpus(corpus: StudyCorpus | None, arm: Arm) -> Row:
    row = {"group": arm.group, "family": arm.family, "candidate": arm.candidate, "folds": arm.folds}
    row |= {"label": describe(arm.label), "variation": ""}
    if corpus is None:
        return row
    metric, record = corpus.task.paper_metric or corpus.task.metric, corpus_record(corpus.key)
    return row | {
        "corpus": corpus.name,
        "task": corpus.spec.task,
        "corpus_key": corpus.key,
        "corpus_title": corpus.spec.title + arm.family,
        "corpus_status": "generated" if corpus.spec.dataset == "generated" else "additional",
        "experiment": corpus.spec.experiment,
        "is_original": record["original"],
        "metric": metric,
        "metric_title": METRIC_TITLES.get(metric, metric),
    }


def _of_training(run: Run, arm: Arm, metric: str) -> Row:
    row, unused = run_row(run, arm.weights), run.settings.unused(run.task)
    for split in ("dev", "test"):  # a higher `_score` is better, whatever the metric
        row |= {f"{split}_score": row[split], split: in_metric(row[split], metric)}
    for name in named_tests(run.corpus) if not run.fold else ():
        counts = stored_run(run.folder).chosen_counts(f"test.{arm.weights}")
        row[name] = in_metric(score_of(counts[named_tests(run.corpus)[name]]), metric)
    return row | {
        "capped": row["epochs_run"] >= row["epochs"] and not row["converged"],
        "chosen_at_cap": row["chosen_epoch"] == row["epochs"] and "epochs" not in unused,
        "unused": unused,
        "lexicons": tuple(source.path for source in run.settings.lexicons()),
        "is_online": run.settings.online,
        "deterministic": "seed" in unused and not run.settings.online,
        "workers": 1 if row["system"] == "subsample" else row["shards"],
    }


def _of_method(run: Run) -> Iterator[Row]:
    """Yield a method's rows. Where one has each sentence's counts, it gets their score too."""
    for row in stored_rows(run.folder)["rows"]:
        for split in (split for split in ("dev", "test") if isinstance(row.get(split), list)):
            row[f"{split}_counts"] = np.array(row[split])
            row[split] = score_of(row[f"{split}_counts"])
        yield row


def _with_published(results: DataFrame, published: Sequence[Row]) -> DataFrame:
    """Add the published figures to the rows that they are of. They feed no result."""
    columns: dict[str, dict[Any, Any]] = {}
    for entry in published:
        figures = {key: value for key, value in entry.items() if key.startswith("paper_")}
        rows = where(results, {key: entry[key] for key in entry.keys() - figures.keys()})
        for key, value in figures.items():
            columns.setdefault(key, {}).update(dict.fromkeys(rows.index, value))
    results = results.assign(**{key: results.index.map(own) for key, own in columns.items()})
    if "paper_corpus" in results:
        is_compared, is_original = results["paper_corpus"].notna(), results["is_original"]
        results.loc[is_compared & is_original, "corpus_status"] = "original"
        results.loc[is_compared & ~is_original, "corpus_status"] = "stand-in"
        results.loc[is_compared & ~is_original, "corpus_title"] += " (stand-in corpus)"
    return results


def chosen_on_dev(rows: DataFrame) -> DataFrame:
    """Keep the arm with the best mean on dev. One fold's dev is another's test, so each chooses."""
    if rows["folds"].iloc[0]:
        return rows.loc[rows.groupby("replicate")["dev_score"].idxmax()]
    return rows[rows["arm"] == rows.groupby("arm")["dev_score"].mean().idxmax()]


def column(frame: DataFrame, key: str) -> Series[Any]:
    """Give a column that a study has named."""
    if key not in frame:
        raise InputError(unknown("column", key, frame.columns))
    return frame[key]


def matching(frame: DataFrame, wanted: Mapping[str, Any]) -> Series[bool]:
    """Say of each row whether some columns have the wanted values, or one of a list of them."""
    matches = frame.index.to_series().notna()
    for key, values in wanted.items():
        matches &= column(frame, key).isin(listed(values))
    return matches


def where(frame: DataFrame, wanted: Mapping[str, Any]) -> DataFrame:
    """Select the matching rows."""
    return frame[matching(frame, wanted)]


def groups(frame: DataFrame, *by: str) -> Iterator[DataFrame]:
    """Yield the rows that agree in some columns, in the order in which they first occur."""
    return (own for _, own in frame.groupby(list(by), sort=False, dropna=False))


def summarised(frame: DataFrame, by: Sequence[str]) -> DataFrame:
    """Make one row of the replicates that agree in some columns.

    A number X becomes its mean, with its standard deviation as X_sd: 0 if no seed can matter, and
    blank if only one was run. A flag must hold for all.
    """
    frame = frame.infer_objects()
    grouped = frame.groupby(frame.groupby(list(by), sort=False, dropna=False).ngroup())
    numbers = [str(key) for key in frame.select_dtypes("number") if key not in by]
    flags = [str(key) for key in frame.select_dtypes("bool") if key not in by]
    summary, spreads = grouped.first(), grouped[numbers].std()
    summary[numbers], summary[flags] = grouped[numbers].mean(), grouped[flags].all()
    if "deterministic" in flags:
        spreads[summary["deterministic"] & (grouped.size() == 1)] = 0.0
    spreads = spreads.add_suffix("_sd").assign(seed_count=grouped.size())
    return summary.join(spreads[spreads.columns.difference(summary.columns)])


def in_metric(score: Any, metric: str) -> Any:
    """Convert a stored score: runs store accuracy, but the papers' POS tables give error."""
    return 100 - score if metric == "error" else score


def named_tests(corpus_key: str) -> dict[str, slice]:
    """Say which sentences of a corpus's test set are those of each named one, as test_NAME."""
    sizes = corpus_record(corpus_key).get("tests", {})
    bounds = pairwise(accumulate(sizes.values(), initial=0))
    return {f"test_{name}": slice(*own) for name, own in zip(sizes, bounds, strict=True)}


def counts_of(rows: DataFrame, on: str) -> list[np.ndarray]:
    """Load each row's counts [sentence, 3] on dev, test or a named part, at its chosen epoch."""
    if f"{on}_counts" in rows and rows["source"].iloc[0] != "training":
        return list(rows[f"{on}_counts"])
    split, _, name = on.partition("_")
    part = named_tests(rows["corpus_key"].iloc[0])[on] if name else slice(None)
    runs = zip(map(stored_run, rows["folder"]), rows["weights"], strict=True)
    return [run.chosen_counts(f"{split}.{weights}")[part] for run, weights in runs]


def with_precision_and_recall(results: DataFrame, split: str) -> DataFrame:
    """Add the two parts of F on dev or test, which are blank where the metric is another."""
    right, found, wanted = np.array([own.sum(axis=0) for own in counts_of(results, split)]).T
    percent = np.where(results["metric"] == "f1", 100 * right, np.nan)
    precision, recall = percent / np.maximum([found, wanted], 1)
    return results.assign(**{f"{split}_precision": precision, f"{split}_recall": recall})


def curve_of(row: Row) -> dict[str, np.ndarray]:
    """Give a row's values after each epoch, unless it has them. Times are those spent so far."""
    if "curve" in row:
        return {**row["curve"], "dev": in_metric(row["curve"]["dev_score"], row["metric"])}
    run = stored_run(row["folder"])
    score = run.curve[f"dev_{row['weights']}"]
    return {
        "epoch": run.curve["epoch"],
        "dev_score": score,
        "dev": in_metric(score, row["metric"]),
        "mistakes": run.curve["mistakes"],
        "measured_seconds": np.cumsum(run.curve["seconds"]),
        "modelled_seconds": np.cumsum(run.modelled_epochs(row["workers"]).total),
    }


def target_near(best: np.ndarray, slack: float) -> np.ndarray:
    """Give the scores whose errors are larger, by some share, than those of the best scores."""
    return 100 - (100 - best) * (1 + slack)


def epochs_to_reach(curves: np.ndarray, targets: np.ndarray, scored: np.ndarray) -> np.ndarray:
    """Find when each curve [resampling, scored epoch] first reaches its target, or NaN for never.

    From one score to the next, it is taken to rise evenly. Whole epochs would be too coarse for a
    learner that needs three or four.
    """
    is_there = curves >= targets[:, None]
    rows, after = np.arange(len(curves)), np.argmax(is_there, axis=1)
    before = np.maximum(after - 1, 0)
    low, high = curves[rows, before], curves[rows, after]
    share = np.divide(targets - low, high - low, out=np.ones(len(rows)), where=after > 0)
    found = scored[before] + share * (scored[after] - scored[before])
    return np.where(is_there.any(axis=1), found, np.nan)
