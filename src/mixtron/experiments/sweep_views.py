"""The views of a study that names none: its scores, their differences from the base, and a plot."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from mixtron.experiments.arms import Arm, StudyCorpus, describe, text_of
from mixtron.experiments.results import Frame, Options, summarised
from mixtron.experiments.study import Study
from mixtron.experiments.sweep import BASE, GRID, first_few
from mixtron.experiments.views import CurvesView, Difference, ForestView, Layer, Panel, TableView

_MOST_LINES, _MANY_CORPORA = 8, 4
_INTERVAL = ("difference", "low", "high")


def with_sweep_views(
    name: str, study: Study, arms: Sequence[Arm], corpora: Sequence[StudyCorpus]
) -> Study:
    """Give a sweep its differences and its views."""
    axes, searched = list(study.grid), list(study.search)
    named = [] if study.folds else [f"test_{own}" for c in corpora for own in c.spec.tests]
    named = list(dict.fromkeys(named))
    has_unnamed = not named or not all(corpus.spec.tests for corpus in corpora)
    prefixes = {"dev": "dev_", "test": ""} | {test: f"{test}_" for test in named}
    compared = partial(Difference, simultaneous=True)
    from_base = partial(compared, against={"variant": BASE}, zero_for_base=True)
    differences = [from_base(on=on, prefix=prefix) for on, prefix in prefixes.items()]
    differences.append(compared(against={"variant": [BASE, GRID]}, within=axes, prefix="variant_"))
    shown = {on: prefix for on, prefix in prefixes.items() if on != "test" or has_unnamed}
    title = study.title.replace("Sweep: ", "Sweep ")
    table = partial(TableView, by=("corpus", "task", "variant", *axes), where={"listed": True})
    views: list[Any] = [
        table(
            name=name,
            caption=f"{title}: scores at the epoch that dev chose.",
            **_scores(axes, searched, named, shown),
        ),
        table(
            name=f"{name}-differences",
            caption=f"{title}: differences from the base, with simultaneous 95% intervals.",
            **_differences(axes, named, shown),
        ),
        _figure(f"{name}-{{group}}", axes, [arm for arm in arms if arm.label["variant"] != BASE]),
    ]
    if len(corpora) >= _MANY_CORPORA:
        views.insert(0, _overview(f"{name}-overview", title, axes))
    if searched:  # test has no part in a search
        trials = TableView(
            name=f"{name}-trials",
            caption=f"{title}: the trials of its search.",
            all_candidates=True,
            aliases={"variant": "label", "trial": "candidate", "chosen": "ever_chosen"},
            by=("corpus", "task", "variant", "trial", *searched),
            columns=("metric", "dev", "chosen"),
            in_report=False,
        )
        views.append(trials)
    tidy = partial(_tidy, axes=axes, searched=searched, notes=_base_notes(arms, searched))
    return study.model_copy(update={"tidy": tidy, "differences": differences, "views": views})


def _overview(name: str, title: str, axes: list[str]) -> TableView:
    """Make the table that has each row once, whatever the number of corpora."""
    by = ("task", "variant", *axes)

    def means(rows: Frame, options: Options) -> Frame:
        each = summarised(rows, ["corpus", *by])
        gain = each["difference"].where(each["metric"] != "error", -each["difference"])
        each = each.assign(
            corpora=1, better=each["differs"] & (gain > 0), worse=each["differs"] & (gain < 0)
        )
        totals = dict.fromkeys(("corpora", "better", "worse"), "sum") | {"metric": "first"}
        grouped = each.groupby(list(by), sort=False, dropna=False, as_index=False)
        found = grouped.agg(totals | dict.fromkeys(("dev", "test", "difference"), "mean"))
        return found.assign(group=found["task"])

    return TableView(
        name=name,
        caption=f"{title}: means over its corpora.",
        where={"listed": True},
        rows=means,
        by=by,
        columns=("metric", "corpora", "dev", "test", "difference", "better", "worse"),
        notes=(
            "Better and worse count the corpora on which test differs significantly from the"
            " base's. The difference is in the metric.",
        ),
    )


def _scores(
    axes: list[str], searched: list[str], named: list[str], shown: dict[str, str]
) -> dict[str, Any]:
    """Say what the table of scores holds. `shown` has the prefix of each split's differences."""
    tests = {on: prefix for on, prefix in shown.items() if on != "dev"}
    return {
        "aliases": {key: f"chosen_{key}" for key in searched},
        "columns": (
            *("metric", "dev", "test", "dev_sd", "test_sd", "seed_count", "test_las"),
            *("chosen_epoch", "colliding_percent", "chosen_at_cap", "converged"),
            *(test + ending for test in named for ending in ("", "_sd")),
            *searched,
        ),
        "show": (
            *({key: key} for key in ("corpus", "variant", *axes, "metric", *searched, "dev")),
            *(
                {on.replace("_", " ", 1): f"{{{on}:±}}{{{own}differs:*}}"}
                for on, own in tests.items()
            ),
            {"epoch": "{chosen_epoch:.0f}{chosen_at_cap:†}"},
            *[{"predicates colliding (%)": "{colliding_percent:.1f}"}] * ("hash_bits" in axes),
        ),
        "scores": ("dev", *tests),
        "notes": (
            "{base_note}",
            *(
                f"{{{prefix}differs:*}} Differs from the base, at p < 0.05 after Holm's correction"
                " for the number of rows."
                for prefix in tests.values()
            ),
            *[f"For each row, dev chose {' and '.join(searched)} among the same trials."]
            * bool(searched),
            "{chosen_at_cap:†} Dev chose the last epoch allowed, so more might help.",
        ),
    }


def _differences(axes: list[str], named: list[str], shown: dict[str, str]) -> dict[str, Any]:
    """Say what the table of differences holds."""
    titles = {prefix: on.replace("_", " ", 1) for on, prefix in shown.items()}
    titles |= {"variant_": "variant's effect"} if axes else {}
    shown_as = {"": "{P_difference:+.2f}", " interval": "[{P_low:+.2f}, {P_high:+.2f}]"}
    intervals = {
        title + ending: template.replace("P_", prefix)
        for prefix, title in titles.items()
        for ending, template in shown_as.items()
    }
    prefixes = ["", "dev_", "variant_", *(f"{test}_" for test in named)]
    p_values = ["p_holm", *(f"{test}_p_holm" for test in named)]
    note = "A variant's effect is on test, against the base at the same point of the grid."
    return {
        "columns": ("metric", *(own + key for own in prefixes for key in _INTERVAL), *p_values),
        "show": ({key: key for key in ("corpus", "variant", *axes, "metric")}, intervals),
        "notes": [note + "{variant_difference:-}"] * bool(axes),
    }


def _figure(name: str, axes: list[str], arms: Sequence[Arm]) -> CurvesView | ForestView:
    """Choose a few lines along the numeric axis with most values, if it has three; or a forest."""
    values = {axis: [arm.label[axis] for arm in arms] for axis in axes}
    numeric = {a: sorted(set(v)) for a, v in values.items() if {*map(type, v)} <= {int, float}}
    axis = max(numeric, key=lambda own: len(numeric[own]), default="")
    xs, rows = numeric.get(axis, []), {describe(arm.label) for arm in arms}
    if len(xs) < 3 or len(rows) > _MOST_LINES * len(xs):
        caption = "{corpus_title}: change in {metric_title} from the base, with 95% intervals."
        return ForestView(name=name, caption=caption, where={"listed": True, "is_base": not arms})
    return CurvesView(
        name=name,
        caption=f"{{corpus_title}}: {{metric_title}} by {axis}; bars are ± 1 sd over replicates.",
        only={"is_base": False},
        x=axis,
        line=", ".join(["{variant}", *(f"{key}={{{key}:text}}" for key in axes if key != axis)]),
        log="x" if 0 < 10 * xs[0] <= xs[-1] else "",
        layers=(Layer(only={"is_base": True}, style="level", line=BASE),),
        panels=tuple(Panel(y=on, y_label=f"{on} {{metric_title}}") for on in ("dev", "test")),
        shared="x",
        height=3.6,
    )


def _base_notes(arms: Sequence[Arm], searched: list[str]) -> dict[str, str]:
    """Say what the base's settings are on each corpus."""
    notes = {}
    for arm in (arm for arm in arms if arm.label["variant"] == BASE and arm.candidate == 1):
        settings, task = arm.runs[0].settings, arm.runs[0].task
        values = settings.model_dump(include={"features", "learner"}) | settings.non_neutral(task)
        values |= {"weights": arm.weights} if settings.online else {}
        told = {key: value for key, value in values.items() if key not in ("seed", *searched)}
        notes[arm.corpus] = describe(told)
    alike = {note: [c for c, own in notes.items() if own == note] for note in notes.values()}
    return {
        c: f"The base on {', '.join(first_few(alike[own], 3))}: {own}." for c, own in notes.items()
    }


def _tidy(
    results: Frame, _: Options, axes: list[str], searched: list[str], notes: dict[str, str]
) -> Frame:
    """Mark the rows that are listed: a point of the grid that is the base is not."""
    results = results.assign(**{key: None for key in (*axes, *searched) if key not in results})
    points = results[["corpus", *axes]].map(text_of).apply(tuple, axis=1)
    is_base = results["variant"] == BASE
    repeats = (results["variant"] == GRID) & points.isin(set(points[is_base]))
    chosen = results[results["chosen"]].groupby("row")
    # Each fold chooses for itself, so a row may have several values.
    values = {
        key: chosen[key]
        .agg(lambda own: ", ".join(map(text_of, own.drop_duplicates())))
        .mask(chosen["unused"].first().map({key}.issubset))
        for key in searched
    }
    return results.assign(
        is_base=is_base,
        listed=~repeats,
        ever_chosen=results.groupby("arm")["chosen"].transform("any"),
        base_note=results["corpus"].map(notes),
        **{f"chosen_{key}": results["row"].map(own) for key, own in values.items()},
    )
