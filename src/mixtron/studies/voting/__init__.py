"""Last, random, voted and averaged weights, on tokens (Freund and Schapire 1999)."""

from typing import Any

import numpy as np

from mixtron.experiments.design import StudyDesign
from mixtron.experiments.fields import Count
from mixtron.experiments.plan import Plan
from mixtron.experiments.study import StudyContext, TaggingStudy
from mixtron.report.comparisons import by_corpus, grouped, summarised
from mixtron.report.figures import COLOURS, MARKERS, drawing, log_axis, whole_numbers
from mixtron.report.sections import Section
from mixtron.report.tables import with_spread
from mixtron.report.tabulating import named, tabulated
from mixtron.runs.run import Run
from mixtron.runs.stored import Row

_BASELINES = {"naive Bayes": "--", "Rocchio": ":"}


class Voting(TaggingStudy):
    """Four ways to predict from one perceptron, beside two baselines that count."""

    usual_corpora = ("wsj-pos", "conll2002-es")

    epochs: Count = 10
    """Of the perceptrons."""

    def design(self, context: StudyContext) -> StudyDesign:
        """Make a run for each corpus and seed."""

        def parts(base: Run) -> list[Run]:
            return [base.with_method("classify-tokens", epochs=self.epochs)]

        trials = context.trials(parts, self.own_options, context.seeds, order=0, legal=False)
        return StudyDesign(context.name, trials=trials, figures=["voting"])

    @staticmethod
    def present(plan: Plan, design: StudyDesign) -> Section:
        """Tabulate and draw each method's error by epoch."""
        section, rows = Section("Voting and averaging"), []
        for info, found in by_corpus(plan, design):
            for (problem, method), seeds in grouped(found, "problem", "method").items():
                errors = np.array([seed["errors"] for seed in seeds])
                label = {"problem": problem, "method": method, "metric": "error"}
                scores = summarised("test", errors[:, -1]) | summarised("first_epoch", errors[:, 0])
                rows.append(info.identity | label | scores)
            name, problems = f"voting-{info.corpus.name}", grouped(found, "problem")
            with drawing(plan.folder / "figures" / name, info.title, 3.6, ncols=2) as panels:
                for axes, ((problem,), own) in zip(panels, problems.items(), strict=True):
                    _draw(axes, problem, own)
            section.figures[name] = f"{info.title}: token error by epoch, as means over seeds."
        columns = named("corpus", "problem", "method") | {
            "after 1 epoch": lambda row: with_spread(row, "first_epoch"),
            f"after {plan.config.study(design.name).epochs}": lambda row: with_spread(row, "test"),
        }
        caption = "Token classification: test error in percent."
        section.tables.append(tabulated(plan, "voting", caption, rows, columns))
        return section


def _draw(axes: Any, problem: str, rows: list[Row]) -> None:
    for index, ((method,), seeds) in enumerate(grouped(rows, "method").items()):
        errors = np.mean([seed["errors"] for seed in seeds], axis=0)
        style = {"ls": _BASELINES[method]} if method in _BASELINES else {"marker": MARKERS[index]}
        axes.plot(range(1, len(errors) + 1), errors, c=COLOURS[index], label=method, **style)
    axes.set(title=problem, xlabel="epoch", ylabel="test error (% of tokens)")
    whole_numbers(axes.xaxis)
    drawn = np.array([row["errors"] for row in rows])
    if drawn.max() > 3 * drawn.min() > 0:
        log_axis(axes.yaxis)
