"""A sweep's scores, and their differences from the base."""

from typing import Any

from mixtron.evaluation.estimates import Interval
from mixtron.experiments.claims import score_difference
from mixtron.experiments.design import StudyDesign, text_of
from mixtron.experiments.plan import Plan
from mixtron.experiments.results import ArmResult, GroupResults, Row
from mixtron.report.corpus_info import CorpusInfo
from mixtron.report.sections import Section
from mixtron.report.tables import number, span, starred
from mixtron.report.tabulating import SCORES, tabulated
from mixtron.studies.sweep.figures import draw
from mixtron.studies.sweep.labels import BASE, GRID, describe

_INTERVALS = {
    "dev": lambda row: number(row["dev_difference"], sign="+"),
    "dev interval": lambda row: span(row["dev_low"], row["dev_high"]),
    "test": lambda row: number(row["difference"], sign="+"),
    "test interval": lambda row: span(row["low"], row["high"]),
}
_OWN_EFFECT = {
    "variant's effect": lambda row: number(row["variant_difference"], sign="+"),
    "its interval": lambda row: (
        "" if row["variant_low"] is None else span(row["variant_low"], row["variant_high"])
    ),
}
_OWN_EFFECT_NOTE = "A variant's effect is on test, against the base at the same point of the grid."


def present(plan: Plan, design: StudyDesign) -> Section:
    """Tabulate the scores and their differences from the base, and draw one or the other."""
    section = Section(f"Sweep: {design.name}")
    axes = list(dict.fromkeys(key for arm in design.arms for key in arm.label if key != "variant"))
    scores: list[Row] = []
    differences: list[Row] = []
    bases = []
    for corpus in design.corpora:
        info, results = CorpusInfo(plan.corpora[corpus]), GroupResults(design.arms, corpus).all
        rows = [_row(info, result, axes) for result in results]
        listed = [i for i, row in enumerate(rows) if not _repeats_the_base(row, rows[0], axes)]
        changes = _differences(info, [results[i] for i in listed], [rows[i] for i in listed], axes)
        scores += (rows[i] for i in listed)
        differences += changes
        bases.append(_base_note(results[0]))
        path = plan.folder / "figures" / f"{design.name}-{corpus}"
        section.figures[path.name] = (
            f"{info.title}: {draw(path, info, results, rows, changes, axes)}"
        )

    key = {name: name for name in ("corpus", "variant", *axes, "metric")}
    columns: dict[str, Any] = key | SCORES
    columns["epoch"] = lambda row: starred(number(row["chosen_epoch"], 0), row["chosen_at_cap"])
    if "hash_bits" in axes:
        columns["predicates colliding (%)"] = lambda row: number(row["colliding_percent"], 1)
    if any(row["chosen_at_cap"] for row in scores):
        bases.append("* Dev chose the last epoch allowed, so more might help.")
    caption = f"Sweep {design.name}: scores at the epoch that dev chose."
    section.tables.append(tabulated(plan, design.name, caption, scores, columns, *bases))
    caption = f"Sweep {design.name}: differences from the base, with 95% intervals."
    name = f"{design.name}-differences"
    columns, notes = key | _INTERVALS, []
    if axes and any(row["variant_difference"] is not None for row in differences):
        columns, notes = columns | _OWN_EFFECT, [_OWN_EFFECT_NOTE]
    section.tables.append(tabulated(plan, name, caption, differences, columns, *notes))
    return section


def _base_note(base: ArmResult) -> str:
    run = base.arm.runs[0]
    values = run.settings.model_dump(include={"features", "learner"})
    values |= base.settings.essential(run.task)
    if run.settings.online:
        values["weights"] = base.arm.weights
    told = ", ".join(f"{key}={text_of(value)}" for key, value in values.items() if key != "seed")
    return f"The base on {base.arm.corpus}: {told}."


def _repeats_the_base(row: Row, base: Row, axes: list[str]) -> bool:
    return row["variant"] == GRID and all(row[axis] == base[axis] for axis in axes)


def _row(info: CorpusInfo, result: ArmResult, axes: list[str]) -> Row:
    arm, settings = result.arm, result.settings
    values = settings.model_dump() | {"weights": arm.weights} | arm.label
    values = {k: int(v) if type(v) is float and v.is_integer() else v for k, v in values.items()}
    variant = arm.label["variant"]
    has_cap = "epochs" not in settings.idle(arm.runs[0].task)
    return {
        **info.identity,
        "variant": GRID if variant == BASE and len(arm.label) > 1 else variant,
        **{a: values[a] if type(values[a]) is int else text_of(values[a]) for a in axes},
        **info.scores(result),
        "test_las": result.mean("test_las"),
        "chosen_epoch": result.mean("epoch"),
        "colliding_percent": result.mean("colliding_percent"),
        "chosen_at_cap": has_cap and bool(result.values("epoch").max() == settings.epochs),
        "converged": all(run.scores["converged"] for run in result.seeds),
    }


def _differences(
    info: CorpusInfo, results: list[ArmResult], rows: list[Row], axes: list[str]
) -> list[Row]:
    """Compare each result with the first, which is the base."""

    def difference(index: int, other: int, split: str, prefix: str) -> Row:
        pair = results[index], results[other]
        found = score_difference(*(pair[::-1] if info.metric == "error" else pair), split)
        return {prefix + key: value for key, value in found.interval()._asdict().items()}

    points = [tuple(row[axis] for axis in axes) for row in rows]
    unvaried = {points[i]: i for i, row in enumerate(rows) if row["variant"] in (BASE, GRID)}
    changes = []
    for index, row in enumerate(rows):
        change = {key: row[key] for key in ("corpus", "task", "variant", *axes, "metric")}
        change |= difference(index, 0, "test", "") | difference(index, 0, "dev", "dev_")
        change |= {f"variant_{key}": None for key in Interval._fields}
        if (other := unvaried.get(points[index], index)) != index:
            change |= difference(index, other, "test", "variant_")
        changes.append(change | {"_name": describe(results[index].arm.label)})
    return changes
