"""Three ways to the averaged weights, and their time and memory as the model grows."""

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
from mixtron.report.tables import number
from mixtron.report.tabulating import named, tabulated
from mixtron.runs.stored import Row


class Averaging(TaggingStudy):
    """Storing every weight vector, a dense running sum, and the counter trick."""

    timed_tables = ("averaging",)
    usual_corpora = ("conll2000-np",)

    hash_bits: tuple[Annotated[Integer, Field(ge=10, le=26)], ...] = Field(
        (12, 14, 16, 18, 20, 22), min_length=1
    )
    """The model has about 2^bits weights."""
    sentences: Count = 500
    """Of the one pass that is averaged."""

    def design(self, context: StudyContext) -> StudyDesign:
        """Make one run for each corpus."""
        trials = context.trial_of("average-three-ways", self.own_options)
        return StudyDesign(context.name, trials=trials, figures=["averaging"])

    @staticmethod
    def present(plan: Plan, design: StudyDesign) -> Section:
        """Tabulate and draw each way's time and memory."""
        section, rows = Section("Averaging three ways"), []
        for info, found in by_corpus(plan, design):
            rows += [info.identity | row for row in found]
            name = f"averaging-{info.corpus.name}"
            _draw(plan.folder / "figures" / name, info.title, found)
            section.figures[name] = f"{info.title}: the measured cost of averaging one pass."
        columns = named("corpus", "way", "weights") | {
            "time (ms)": lambda row: number(row["milliseconds"], 1),
            "memory (MB)": "megabytes",
            "largest difference": lambda row: f"{row['largest_difference']:.0e}",
        }
        caption = (
            "Averaging the weights after every sentence of one pass, given the pass's updates."
        )
        note = (
            "The difference is from the trainer's own averaged weights, which are single precision."
            " Every vector is stored only where that takes under a gigabyte."
        )
        section.tables.append(tabulated(plan, design.name, caption, rows, columns, note))
        return section


def _draw(path: Path, title: str, rows: list[Row]) -> None:
    with drawing(path, title, ncols=2, sharex=True) as panels:
        for axes, key in zip(panels, ("milliseconds", "megabytes"), strict=True):
            for index, ((way,), own) in enumerate(grouped(rows, "way").items()):
                sizes, costs = ([row[name] for row in own] for name in ("weights", key))
                axes.plot(sizes, costs, c=COLOURS[index], marker=MARKERS[index], label=way)
            axes.set(xlabel="weights", ylabel=key)
            log_axis(axes.xaxis)
            log_axis(axes.yaxis)
