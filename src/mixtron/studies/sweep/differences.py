"""Each row's difference from the base, with intervals that hold for all the rows at once."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise

from mixtron.evaluation import bootstrap
from mixtron.evaluation.estimates import LEVEL, Estimate, Interval
from mixtron.evaluation.pooling import holm
from mixtron.experiments.results import ArmResult
from mixtron.report.corpus_info import CorpusInfo
from mixtron.runs.stored import Row, corpus_record
from mixtron.studies.sweep.labels import BASE, GRID, describe


def named_tests(result: ArmResult) -> dict[str, slice]:
    """Say which sentences of test each named test set has. Folds have no such sets."""
    sizes = {} if result.arm.folds else corpus_record(result.arm.runs[0].corpus).get("tests", {})
    bounds = pairwise(accumulate(sizes.values(), initial=0))
    return {name: slice(*own) for name, own in zip(sizes, bounds, strict=True)}


def differences(
    info: CorpusInfo, results: Sequence[ArmResult], rows: Sequence[Row], axes: Sequence[str]
) -> list[Row]:
    """Compare each result with the first, which is the base, and a variant with its own base."""

    def compared(
        pairs: Mapping[int, int], split: str, prefix: str, part: slice = slice(None)
    ) -> dict[int, Row]:
        found = {}
        for row, other in pairs.items():
            sides = [[c[part] for c in results[i].chosen_counts(split)] for i in (row, other)]
            sides = sides[::-1] if info.metric == "error" else sides
            found[row] = bootstrap.difference(*sides, folds=bool(results[0].arm.folds))
        return _simultaneous(found, prefix)

    points = [tuple(row[axis] for axis in axes) for row in rows]
    unvaried = {points[i]: i for i, row in enumerate(rows) if row["variant"] in (BASE, GRID)}
    with_base = dict.fromkeys(range(len(rows)), 0)
    with_own = {i: unvaried[at] for i, at in enumerate(points) if unvaried.get(at, i) != i}
    on_test, on_dev = compared(with_base, "test", ""), compared(with_base, "dev", "dev_")
    of_variant = compared(with_own, "test", "variant_")
    on_named = [
        compared(with_base, "test", f"test_{name}_", part)
        for name, part in named_tests(results[0]).items()
    ]
    changes = []
    for index, row in enumerate(rows):
        change = {key: row[key] for key in ("corpus", "task", "variant", *axes, "metric")}
        for prefix, family in (("", on_test), ("dev_", on_dev), ("variant_", of_variant)):
            own = family.get(index, {})
            change |= {prefix + key: own.get(prefix + key) for key in Interval._fields}
        for family in (on_test, *on_named):
            change |= family[index]
        changes.append(change | {"_name": describe(results[index].arm.label)})
    return changes


def _simultaneous(found: Mapping[int, Estimate], prefix: str) -> dict[int, Row]:
    """Give Bonferroni's intervals and Holm's p. An arm against itself is no comparison."""
    real = [row for row, own in found.items() if own.difference or own.error]
    level = 1 - (1 - LEVEL) / max(len(real), 1)
    adjusted = dict(zip(real, holm([found[row].p_value() for row in real]), strict=True))
    return {
        row: {prefix + key: value for key, value in own.interval(level)._asdict().items()}
        | {f"{prefix}p_holm": adjusted.get(row, 1.0)}
        for row, own in found.items()
    }
