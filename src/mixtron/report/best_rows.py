"""A sweep's answer in words: the row that dev likes best, and how it does on test."""

from collections.abc import Iterator

from pandas import DataFrame, isna

from mixtron.experiments.results import groups, records, summarised
from mixtron.experiments.sweep import first_few
from mixtron.runs.stored import Row

_MOST_CORPORA = 3  # of a task, that each get a sentence


def best_rows(results: DataFrame) -> Iterator[str]:
    """Yield a sentence for each corpus of a sweep, or if they are many, for each task."""
    means = summarised(results[results["chosen"] & results["listed"]], ["group", "label"])
    for of_task in groups(means, "task"):
        if of_task["group"].nunique() > _MOST_CORPORA:
            yield _over_many(of_task)
        else:
            yield from map(_on_one, groups(of_task, "group"))


def unchanged_rows(results: DataFrame) -> Iterator[str]:
    """Yield a warning for each row that was trained apart from the base, and scores just as it."""
    rows = results[results["chosen"] & results["listed"]]
    rows = rows[~rows["folder"].isin(rows.loc[rows["is_base"], "folder"])]
    rows = rows[(rows.reindex(columns=["difference", "low", "high"]) == 0).all(axis=1)]
    for own in groups(rows, "label"):
        corpora = ", ".join(first_few([*own["group"]], _MOST_CORPORA))
        yield (
            f'On {corpora}, "{own["label"].iloc[0]}" scores exactly as the base does on test. It'
            " may change nothing there, as when templates need a column that the corpus lacks."
        )


def _called(row: Row) -> str:
    return "the base" if row["is_base"] else f'"{row["label"]}"'


def _on_one(rows: DataFrame) -> str:
    (best,) = records(rows.nlargest(1, "dev_score"))
    said = f"On {best['group']}, {_called(best)} is the best of {len(rows)} on dev."
    said += f" Its test {best['metric_title']} is {best['test']:.2f}"
    if best["is_base"] or isna(best["difference"]):
        return f"{said}."
    is_better = (best["difference"] > 0) != (best["metric"] == "error")
    verdict = f"significantly {'better' if is_better else 'worse'} than"
    verdict = verdict if best["differs"] else "not significantly different from"
    interval = "{difference:+.2f}; 95% interval {low:+.2f} to {high:+.2f}".format_map(best)
    return f"{said}, which is {verdict} the base's ({interval})."


def _over_many(rows: DataFrame) -> str:
    corpora = rows["group"].nunique()
    whole = [own for own in groups(rows, "label") if len(own) == corpora] or [rows[:1]]
    best = max(whole, key=lambda own: own["dev_score"].mean())
    (first,) = records(best[:1])
    said = f"On {corpora} {first['task']} corpora, {_called(first)} has the best mean on dev."
    if first["is_base"]:
        return said
    gains = best.loc[best["differs"], "difference"] * (-1 if first["metric"] == "error" else 1)
    counts = f"better than the base on {(gains > 0).sum()}, and worse on {(gains < 0).sum()}"
    return f"{said} On test it is significantly {counts}."
