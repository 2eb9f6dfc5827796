"""The kernel perceptron, on tokens (Freund and Schapire 1999)."""

from typing import Annotated, Any

from pydantic import Field

from mixtron.config.validation import Integer, Positive
from mixtron.experiments.design import StudyDesign
from mixtron.experiments.fields import Count
from mixtron.experiments.plan import Plan
from mixtron.experiments.study import StudyContext, TaggingStudy
from mixtron.report.comparisons import by_corpus
from mixtron.report.figures import COLOURS, drawing, whole_numbers
from mixtron.report.sections import Section
from mixtron.report.tabulating import named, tabulated
from mixtron.runs.run import Run
from mixtron.runs.stored import Row


class Kernels(TaggingStudy):
    """The dual perceptron under linear, polynomial and Gaussian kernels."""

    usual_corpora = ("conll2000-np", "conll2002-es")

    tokens: Count = 60_000
    """To train on, in whole sentences. The time grows with their square."""
    epochs: Count = 4
    """Of each kernel."""
    degrees: tuple[Annotated[Integer, Field(ge=2, le=6)], ...] = (2, 3, 4)
    """Of the polynomial kernels."""
    widths: tuple[Annotated[Positive, Field(ge=1)], ...] = (16.0,)
    """Of the Gaussian kernels."""

    def design(self, context: StudyContext) -> StudyDesign:
        """Make a run for each kernel."""
        kernels: list[dict[str, Any]] = [
            {"kernel": "linear", "degree": 1},
            *({"kernel": "polynomial", "degree": degree} for degree in self.degrees),
            *({"kernel": "Gaussian", "width": width} for width in self.widths),
            {"kernel": "linear, with conjunctions"},
        ]

        def parts(base: Run) -> list[Run]:
            method = "train-dual"
            return [
                base.with_method(method, tokens=self.tokens, epochs=self.epochs, **k)
                for k in kernels
            ]

        trials = context.trials(parts, self.own_options, context.seeds[:1], order=0, legal=False)
        return StudyDesign(context.name, trials=trials, figures=["kernels"])

    @staticmethod
    def present(plan: Plan, design: StudyDesign) -> Section:
        """Tabulate and draw the error and the support of each kernel."""
        section, rows = Section("Kernels"), []
        for info, found in by_corpus(plan, design):
            own = [
                info.identity
                | {"kernel": _name(row), "weights": row["weights"], "metric": "error"}
                | {key: row[key] for key in ("dev", "test", "support", "tokens", "degree")}
                for row in found
            ]
            rows += own
            name = f"kernels-{info.corpus.name}"
            title = f"{info.title}, {own[0]['tokens']:,} training tokens"
            with drawing(plan.folder / "figures" / name, title, 3.6, ncols=2) as panels:
                _draw(panels[0], own, "test", "test error (% of tokens)")
                _draw(panels[1], own, "support", "support (training tokens)")
            section.figures[name] = f"{title}: error and support by degree. Degree 1 is linear."
        caption = "The kernel perceptron on single features: token error in percent, with one seed."
        columns = named("corpus", "kernel", "weights", "dev", "test", "support", "tokens")
        section.tables.append(tabulated(plan, "kernels", caption, rows, columns))
        return section


def _name(row: Row) -> str:
    if row["kernel"] == "polynomial":
        return f"polynomial, degree {row['degree']}"
    return f"Gaussian, width {row['width']:g}" if row["width"] else str(row["kernel"])


def _draw(axes: Any, rows: list[Row], key: str, label: str) -> None:
    for weights, style in (("averaged", "o-"), ("voted", "x:")):
        points = sorted(
            (r["degree"], r[key]) for r in rows if r["degree"] and r["weights"] == weights
        )
        axes.plot(*zip(*points, strict=True), style, c=COLOURS[0], label=f"polynomial, {weights}")
    others = [row for row in rows if not row["degree"] and row["weights"] == "averaged"]
    for colour, row in zip(COLOURS[1:], others, strict=False):
        axes.axhline(row[key], c=colour, ls="--", label=f"{row['kernel']}, averaged")
    axes.set(xlabel="degree", ylabel=label)
    whole_numbers(axes.xaxis)
