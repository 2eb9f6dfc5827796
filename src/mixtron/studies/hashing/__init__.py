"""Hashing as a kernel (Weinberger et al. 2009): the error of a hashed inner product."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from mixtron.config.validation import Integer
from mixtron.experiments.design import StudyDesign
from mixtron.experiments.fields import Count
from mixtron.experiments.plan import Plan
from mixtron.experiments.study import StudyContext, TaggingStudy
from mixtron.report.comparisons import by_corpus, grouped
from mixtron.report.figures import COLOURS, MARKERS, drawing, log_axis
from mixtron.report.sections import Section
from mixtron.report.tabulating import named, tabulated
from mixtron.runs.stored import Row

_PANELS = {"bias": "bias", "sd": "standard deviation"}


class Hashing(TaggingStudy):
    """The bias and variance of hashed inner products of sentences, beside their formulas."""

    measures = ("bias", "sd", "far_percent")
    usual_corpora = ("conll2000-np",)

    bits: tuple[Annotated[Integer, Field(ge=1, le=20)], ...] = Field(
        (4, 6, 8, 10, 12, 14, 16), min_length=1
    )
    """There are 2^bits buckets."""
    pairs: Count = 50
    """Of sentences."""
    hashes: Integer = Field(400, ge=2)
    """The number of hash functions that are tried on each pair."""

    def design(self, context: StudyContext) -> StudyDesign:
        """Make one run for each corpus."""
        trials = context.trial_of("hash-sentences", self.own_options)
        return StudyDesign(context.name, trials=trials, figures=["hashing"])

    @staticmethod
    def present(plan: Plan, design: StudyDesign) -> Section:
        """Tabulate and draw the errors, as found and by the formulas."""
        section, rows = Section("Hashing as a kernel"), []
        for info, found in by_corpus(plan, design):
            rows += [info.identity | row for row in found]
            name = f"hashing-{info.corpus.name}"
            _draw(plan.folder / "figures" / name, info.title, found)
            section.figures[name] = (
                f"{info.title}: the error of hashed inner products between sentences' feature"
                " vectors, which have length 1. Marks are measured, and lines are the formulas."
            )
        columns = named("corpus", "hash", "buckets")
        for key in ("bias", "bias_formula", "sd", "sd_formula"):
            columns[key.replace("_", ", ")] = lambda row, key=key: f"{row[key]:.4f}"
        columns["off by over 0.05 (%)"] = "far_percent"
        caption = "The error of hashed inner products between feature vectors of length 1."
        section.tables.append(tabulated(plan, design.name, caption, rows, columns))
        return section


def _draw(path: Path, title: str, rows: list[Row]) -> None:
    with drawing(path, title, ncols=3, sharex=True) as (*panels, far):
        for index, ((kind,), own) in enumerate(grouped(rows, "hash").items()):
            buckets = [row["buckets"] for row in own]
            look = {
                "c": COLOURS[index],
                "marker": MARKERS[index],
                "mfc": "none",
                "ms": 5 + 2 * index,
            }
            for axes, key in zip(panels, _PANELS, strict=True):
                axes.plot(buckets, [row[key] for row in own], ls="", label=kind, **look)
                axes.plot(buckets, [row[f"{key}_formula"] for row in own], c=COLOURS[index], lw=1)
                axes.set(xlabel="buckets", ylabel=_PANELS[key])
            far.plot(buckets, [row["far_percent"] for row in own], ls=":", **look)
        far.set(xlabel="buckets", ylabel="off by over 0.05 (%)")
        panels[0].set_yscale("symlog", linthresh=0.01)
        panels[0].yaxis.set_major_formatter("{x:g}")
        log_axis(panels[1].yaxis)
        log_axis(far.xaxis, buckets[::3])
