"""A sweep's scores, its differences from the base, and the plot that suits it."""

from collections import defaultdict
from pathlib import Path

from mixtron.evaluation.bootstrap import Bootstrap, interval
from mixtron.report.context import About
from mixtron.report.figures import COLOURS, MARKERS, drawing, log_axis
from mixtron.report.sections import Section
from mixtron.report.tables import Row, display, number, span, with_spread, write_table
from mixtron.studies.plan import Plan
from mixtron.studies.results import ArmResult, Findings
from mixtron.studies.runs import Study
from mixtron.studies.sweeps import describe, text_of

_SPLITS = ("dev", "test")
_MOST_BARS = 40


def present(plan: Plan, study: Study) -> Section:
    section = Section(f"Sweep: {study.name}")
    axes = list(dict.fromkeys(key for arm in study.arms for key in arm.label if key != "variant"))
    scores: list[Row] = []
    differences: list[Row] = []
    notes = []
    for corpus in study.corpora:
        about, results = About(plan.subjects[corpus]), Findings(study.arms, corpus).all
        rows = [_row(about, result, axes) for result in results]
        changes = _differences(about, results, rows, axes)
        scores, differences = scores + rows, differences + changes
        notes += [about.note] * (about.status == "generated")
        path = plan.folder / "figures" / f"{study.name}-{corpus}"
        if axis := _line_axis(results[1:], axes):
            _draw_lines(path, about, results, rows, axis)
            caption = f"{about.metric_name} by {axis}; bars are ± 1 sd over seeds."
        else:
            _draw_differences(path, about, changes)
            caption = f"change in {about.metric_name} from the base, with 95% intervals."
        section.figures[path.name] = f"{about.title}: {caption}"

    key = {name: name for name in ("corpus", "variant", *axes, "metric")}
    spread = {split: lambda row, split=split: with_spread(row, split) for split in _SPLITS}
    caption = f"Sweep {study.name}: mean ± sd over seeds, at the epoch that dev chose."
    columns = (
        key
        | spread
        | {"epoch": lambda row: number(row["chosen_epoch"], 0) + "*" * row["chosen_at_cap"]}
    )
    if "hash_bits" in axes:
        columns["predicates colliding (%)"] = lambda row: number(row["colliding_percent"], 1)
    caption_of_differences = f"Sweep {study.name}: differences from the base, with 95% intervals."
    intervals = {
        "dev": lambda row: number(row["dev_difference"], sign="+"),
        "dev interval": lambda row: span(row["dev_low"], row["dev_high"]),
        "test": lambda row: number(row["difference"], sign="+"),
        "test interval": lambda row: span(row["low"], row["high"]),
    }
    for rows, table in (
        (scores, display(study.name, caption, scores, columns)),
        (
            differences,
            display(
                f"{study.name}-differences", caption_of_differences, differences, key | intervals
            ),
        ),
    ):
        capped = rows is scores and any(row["chosen_at_cap"] for row in rows)
        table.notes = notes + ["* Dev chose the last epoch allowed, so more might help."] * capped
        write_table(plan.folder / "tables", rows, table)
        section.tables.append(table)
    return section


def _row(about: About, result: ArmResult, axes: list[str]) -> Row:
    arm = result.arm
    settings = arm.runs[0].settings.model_dump() | {"weights": arm.weights} | arm.label
    values = {axis: settings[axis] for axis in axes}
    return {
        **about.identity,
        "variant": arm.label["variant"]
        if len(arm.label) == 1 or arm.label["variant"] != "base"
        else "grid",
        **{axis: value if type(value) is int else text_of(value) for axis, value in values.items()},
        **about.scores(result),
        "chosen_epoch": result.mean("epoch"),
        "colliding_percent": result.mean("colliding_percent"),
        "chosen_at_cap": settings["learner"] != "hmm"
        and bool(result.values("epoch").max() == arm.runs[0].settings.epochs),
        "converged": all(run.scores["converged"] for run in result.seeds),
    }


def _differences(
    about: About, results: list[ArmResult], rows: list[Row], axes: list[str]
) -> list[Row]:
    base = results[0]
    changes = [
        {key: row[key] for key in ("corpus", "task", "variant", *axes, "metric")} for row in rows
    ]
    for split, prefix in (("test", ""), ("dev", "dev_")):
        bootstrap = Bootstrap(len(base.chosen_counts(split)[0]))
        reference = about.in_metric(bootstrap.mean_score(base.chosen_counts(split), 1))
        for change, result in zip(changes, results, strict=True):
            replicates = reference
            if (result.arm.runs, result.arm.weights) != (base.arm.runs, base.arm.weights):
                replicates = about.in_metric(bootstrap.mean_score(result.chosen_counts(split), 0))
            change |= {prefix + k: v for k, v in interval(replicates - reference)._asdict().items()}
    return [
        change | {"name": describe(r.arm.label)} for change, r in zip(changes, results, strict=True)
    ]


def _line_axis(results: list[ArmResult], axes: list[str]) -> str | None:
    """The numeric axis with most values, if it has three or more and the rest make few lines."""
    values = {axis: [result.arm.label[axis] for result in results] for axis in axes}
    sizes = {a: len(set(v)) for a, v in values.items() if all(type(x) in (int, float) for x in v)}
    axis = max(sizes, key=sizes.__getitem__, default=None)
    return (
        axis if axis and sizes[axis] >= 3 and len(results) <= len(COLOURS) * sizes[axis] else None
    )


def _draw_lines(
    path: Path, about: About, results: list[ArmResult], rows: list[Row], axis: str
) -> None:
    lines = defaultdict(list)
    for result, row in zip(results[1:], rows[1:], strict=True):
        rest = {key: value for key, value in result.arm.label.items() if key != axis}
        lines[describe(rest)].append((result.arm.label[axis], row))
    ticks = sorted({x for points in lines.values() for x, _ in points})
    with drawing(path, about.title, 3.6, ncols=2, sharex=True) as panels:
        for axes, split in zip(panels, _SPLITS, strict=True):
            axes.axhline(rows[0][split], c=COLOURS[-1], ls=":", label="the base run")
            for index, (name, points) in enumerate(lines.items()):
                xs, chosen = zip(*sorted(points, key=lambda point: point[0]), strict=True)
                axes.errorbar(
                    xs,
                    [row[split] for row in chosen],
                    [row[f"{split}_sd"] for row in chosen],
                    c=COLOURS[index % len(COLOURS)],
                    marker=MARKERS[index % len(MARKERS)],
                    capsize=2,
                    label=name if len(lines) > 1 else None,
                )
            axes.set(xlabel=axis, ylabel=f"{split} {about.metric_name}")
        if ticks[0] > 0 and ticks[-1] >= 10 * ticks[0]:
            log_axis(panels[0].xaxis, ticks if len(ticks) <= 8 else None)
        elif len(ticks) <= 8:
            panels[0].set_xticks(ticks)


def _draw_differences(path: Path, about: About, changes: list[Row]) -> None:
    shown, title = changes[1:] or changes, about.title
    if len(shown) > _MOST_BARS:
        title += f": the best {_MOST_BARS} of {len(shown):,} on dev"
        better = 1 if about.metric == "error" else -1
        shown = sorted(shown, key=lambda row: better * row["dev_difference"])[:_MOST_BARS]
    with drawing(path, title, 1.3 + 0.24 * len(shown), ncols=2, sharex=True, sharey=True) as panels:
        for axes, split, prefix in zip(panels, _SPLITS, ("dev_", ""), strict=True):
            points, lows, highs = (
                [r[prefix + k] for r in shown] for k in ("difference", "low", "high")
            )
            axes.axvline(0, c=COLOURS[-1], lw=1)
            axes.hlines(range(len(shown)), lows, highs, colors=COLOURS[0])
            axes.plot(points, range(len(shown)), "o", c=COLOURS[0])
            axes.set_xlabel(f"{split} {about.metric_name}, minus the base's")
        panels[0].set_yticks(range(len(shown)), [row["name"][:50] for row in shown])
        panels[0].set_ylim(len(shown) - 0.4, -0.6)
