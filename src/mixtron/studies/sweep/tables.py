"""A sweep's scores, and their differences from the base."""

from collections.abc import Callable
from typing import Any

from mixtron.evaluation.counts import score_of
from mixtron.experiments.claims import ALPHA
from mixtron.experiments.design import StudyDesign, text_of
from mixtron.experiments.plan import Plan
from mixtron.experiments.results import ArmResult, GroupResults
from mixtron.report.comparisons import summarised
from mixtron.report.corpus_info import CorpusInfo
from mixtron.report.sections import Section
from mixtron.report.tables import number, span, starred, with_spread
from mixtron.report.tabulating import SCORES, design_notes, named, tabulated
from mixtron.runs.stored import Row
from mixtron.studies.sweep.differences import differences, named_tests
from mixtron.studies.sweep.figures import draw
from mixtron.studies.sweep.labels import BASE, GRID, untuned
from mixtron.studies.sweep.trials import searched_values, tuned, write_trials

_OWN_EFFECT = {
    "variant's effect": lambda row: number(row["variant_difference"], sign="+"),
    "its interval": lambda row: (
        "" if row["variant_low"] is None else span(row["variant_low"], row["variant_high"])
    ),
}
_DIFFERS = "* Differs from the base, at p < 0.05 after Holm's correction for the number of rows."
_OWN_EFFECT_NOTE = "A variant's effect is on test, against the base at the same point of the grid."


def present(plan: Plan, design: StudyDesign) -> Section:
    """Tabulate the scores and their differences from the base, and draw one or the other."""
    section = Section(f"Sweep: {design.name}")
    labels = (untuned(arm.label) for arm in design.arms)
    axes = list(dict.fromkeys(key for label in labels for key in label if key != "variant"))
    searched = list(getattr(plan.config.study(design.name), "search", ()))
    scores: list[Row] = []
    changed: list[Row] = []
    tests: dict[str, slice] = {}
    bases = design_notes(design)
    for corpus in design.corpora:
        info = CorpusInfo(plan.corpora[corpus])
        results = tuned(GroupResults(design.arms, corpus).all)
        rows = [
            _row(info, result, axes)
            | _on_named_tests(info, result)
            | searched_values(result, searched)
            for result in results
        ]
        listed = [i for i, row in enumerate(rows) if not _repeats_the_base(row, rows[0], axes)]
        changes = differences(info, [results[i] for i in listed], [rows[i] for i in listed], axes)
        scores += (rows[i] | {"_change": own} for i, own in zip(listed, changes, strict=True))
        changed += changes
        tests |= named_tests(results[0])
        bases.append(_base_note(results[0], searched))
        path = plan.folder / "figures" / f"{design.name}-{corpus}"
        section.figures[path.name] = (
            f"{info.title}: {draw(path, info, results, rows, changes, axes)}"
        )

    key = {name: name for name in ("corpus", "variant", *axes, "metric")}
    columns: dict[str, Any] = key | named(*searched) | {"dev": SCORES["dev"]}
    test_keys = {f"test {name}": f"test_{name}" for name in tests}
    if any(row.keys().isdisjoint(test_keys.values()) for row in scores):
        test_keys = {"test": "test"} | test_keys  # for the corpora whose test set has no name
    columns |= {title: _marked(key) for title, key in test_keys.items()}
    if any(
        cell(row).endswith("*") for row in scores for cell in columns.values() if callable(cell)
    ):
        bases.append(_DIFFERS)
    if searched:
        write_trials(plan, design, searched)
        bases.append(f"For each row, dev chose {' and '.join(searched)} among the same trials.")
    columns["epoch"] = lambda row: number(row["chosen_epoch"], 0) + "†" * row["chosen_at_cap"]
    if "hash_bits" in axes:
        columns["predicates colliding (%)"] = lambda row: number(row["colliding_percent"], 1)
    if any(row["chosen_at_cap"] for row in scores):
        bases.append("† Dev chose the last epoch allowed, so more might help.")
    caption = f"Sweep {design.name}: scores at the epoch that dev chose."
    section.tables.append(tabulated(plan, design.name, caption, scores, columns, *bases))
    caption = f"Sweep {design.name}: differences from the base, with simultaneous 95% intervals."
    name = f"{design.name}-differences"
    columns, notes = key | _interval_columns("dev", "dev_"), []
    for title, test in test_keys.items():
        columns |= _interval_columns(title, _prefix(test))
    if axes and any(row["variant_difference"] is not None for row in changed):
        columns, notes = columns | _OWN_EFFECT, [_OWN_EFFECT_NOTE]
    section.tables.append(tabulated(plan, name, caption, changed, columns, *notes))
    return section


def _interval_columns(title: str, prefix: str) -> dict[str, Callable[[Row], str]]:
    """Make the columns of a difference and its interval, on a set that a corpus may lack."""
    difference, low, high = (prefix + key for key in ("difference", "low", "high"))
    return {
        title: lambda row: number(row.get(difference), sign="+"),
        f"{title} interval": lambda row: span(row[low], row[high]) if low in row else "",
    }


def _base_note(base: ArmResult, searched: list[str]) -> str:
    run = base.arm.runs[0]
    values = run.settings.model_dump(include={"features", "learner"})
    values |= base.settings.non_neutral(run.task)
    if run.settings.online:
        values["weights"] = base.arm.weights
    told = ", ".join(
        f"{key}={text_of(value)}" for key, value in values.items() if key not in ("seed", *searched)
    )
    return f"The base on {base.arm.corpus}: {told}."


def _repeats_the_base(row: Row, base: Row, axes: list[str]) -> bool:
    return row["variant"] == GRID and all(row[axis] == base[axis] for axis in axes)


def _row(info: CorpusInfo, result: ArmResult, axes: list[str]) -> Row:
    arm, settings = result.arm, result.settings
    values = settings.model_dump() | {"weights": arm.weights} | arm.label
    values = {k: int(v) if type(v) is float and v.is_integer() else v for k, v in values.items()}
    variant = arm.label["variant"]
    has_cap = "epochs" not in settings.unused(arm.runs[0].task)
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


def _on_named_tests(info: CorpusInfo, result: ArmResult) -> Row:
    row: Row = {}
    for name, part in named_tests(result).items():
        scores = [info.in_metric(score_of(counts[part])) for counts in result.counts("test")]
        row |= summarised(f"test_{name}", scores)
    return row


def _marked(key: str) -> Callable[[Row], str]:
    """Make the column of a test score, starred where it differs from the base's."""

    def cell(row: Row) -> str:
        if key not in row:
            return ""
        return starred(with_spread(row, key), row["_change"][f"{_prefix(key)}p_holm"] < ALPHA)

    return cell


def _prefix(test: str) -> str:
    """Give the prefix of a test set's columns among the differences."""
    return "" if test == "test" else f"{test}_"
