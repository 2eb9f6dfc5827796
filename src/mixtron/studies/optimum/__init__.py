"""The structured SVM's subgradient learner, closing on the optimum of its quadratic program."""

from pydantic import Field

from mixtron.config.validation import Integer, Positive
from mixtron.experiments.design import StudyDesign
from mixtron.experiments.fields import Count
from mixtron.experiments.plan import Plan
from mixtron.experiments.study import StudyContext, TaggingStudy
from mixtron.report.comparisons import by_corpus, grouped
from mixtron.report.figures import COLOURS, MARKERS, drawing, log_axis
from mixtron.report.sections import Section
from mixtron.report.tables import number
from mixtron.report.tabulating import named, tabulated


class Optimum(TaggingStudy):
    """The SVM's objective by epoch, beside the least that cutting planes prove possible."""

    measures = ("objective",)
    usual_corpora = ("conll2000-np",)

    sentences: Integer = Field(60, ge=1, le=500)
    """The first so many of the training set make the problem."""
    c: Positive = 0.1
    """The price of a violation."""
    epochs: Count = 4096
    """Of the subgradient learner."""

    def design(self, context: StudyContext) -> StudyDesign:
        """Make one run for each corpus."""
        method = "approach-the-optimum"
        trials = context.trial_of(method, self.own_options, scheme="iob2")
        return StudyDesign(context.name, trials=trials, figures=["optimum"])

    @staticmethod
    def present(plan: Plan, design: StudyDesign) -> Section:
        """Tabulate and draw how far the objective is above the optimum."""
        section, rows, notes = Section("The SVM's optimum"), [], []
        for info, found in by_corpus(plan, design):
            rows += [info.identity | row for row in found]
            bounds = "{planes:,} planes put the optimum in [{optimum_low:.4f}, {optimum_high:.4f}]."
            notes.append(f"On {info.corpus.name}, {bounds.format_map(found[0])}")
            name = f"optimum-{info.corpus.name}"
            with drawing(plan.folder / "figures" / name, info.title) as axes:
                for index, ((kind,), own) in enumerate(grouped(found, "weights").items()):
                    epochs, gaps = ([row[key] for row in own] for key in ("epoch", "above_percent"))
                    axes.plot(
                        epochs,
                        gaps,
                        c=COLOURS[index],
                        marker=MARKERS[index],
                        label=f"{kind} weights",
                    )
                axes.set(xlabel="epoch", ylabel="objective above the optimum (%)")
                log_axis(axes.xaxis, epochs)
                log_axis(axes.yaxis)
            section.figures[name] = f"{info.title}: the subgradient learner closing on the optimum."
        columns = named("corpus", "weights", "epoch")
        columns |= {
            "objective": lambda row: number(row["objective"], 4),
            "above the optimum (%)": "above_percent",
        }
        caption = (
            "The structured SVM's objective on a small problem, by stochastic subgradient descent."
        )
        section.tables.append(tabulated(plan, design.name, caption, rows, columns, *notes))
        return section
