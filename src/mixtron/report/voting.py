"""Test error by epoch for the last, a random, the voted and the averaged perceptron."""

import numpy as np

from mixtron.report.figures import COLOURS, MARKERS, drawing, log_axis, whole_numbers
from mixtron.report.sections import Section
from mixtron.report.tables import with_spread
from mixtron.report.trials import by_corpus, grouped, named, summarised, tabulated
from mixtron.studies.plan import Plan
from mixtron.studies.runs import Study

_BASELINES = {"naive Bayes": "--", "Rocchio": ":"}


def present(plan: Plan, study: Study) -> Section:
    section, rows = Section("Voting and averaging"), []
    for about, found in by_corpus(plan, study):
        name = f"voting-{about.subject.name}"
        with drawing(plan.folder / "figures" / name, about.title, 3.6, ncols=2) as panels:
            for axes, ((problem,), own) in zip(
                panels, grouped(found, "problem").items(), strict=True
            ):
                for index, ((method,), seeds) in enumerate(grouped(own, "method").items()):
                    errors = np.array([seed["errors"] for seed in seeds])
                    style = (
                        {"ls": _BASELINES[method]}
                        if method in _BASELINES
                        else {"marker": MARKERS[index]}
                    )
                    axes.plot(
                        range(1, errors.shape[1] + 1),
                        errors.mean(axis=0),
                        c=COLOURS[index],
                        label=method,
                        **style,
                    )
                    rows.append(
                        about.identity
                        | {"problem": problem, "method": method, "metric": "error"}
                        | summarised("test", errors[:, -1])
                        | summarised("first_epoch", errors[:, 0])
                    )
                axes.set(title=problem, xlabel="epoch", ylabel="test error (% of tokens)")
                whole_numbers(axes.xaxis)
                drawn = np.array([row["errors"] for row in own])
                if drawn.max() > 3 * drawn.min() > 0:
                    log_axis(axes.yaxis)
        section.figures[name] = f"{about.title}: token error by epoch, as means over seeds."
    columns = named("corpus", "problem", "method") | {
        "after 1 epoch": lambda row: with_spread(row, "first_epoch"),
        f"after {plan.config.voting.epochs}": lambda row: with_spread(row, "test"),
    }
    caption = "Token classification: test error in percent (mean ± sd over seeds)."
    section.tables.append(tabulated(plan, "voting", caption, rows, columns))
    return section
