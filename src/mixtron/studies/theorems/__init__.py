"""The mistake bounds and the counter-example to one-shot mixing, on generated data."""

from typing import Any

from pydantic import Field

from mixtron.config.validation import Integer
from mixtron.experiments.design import GENERATED, StudyDesign
from mixtron.experiments.fields import ShardCounts
from mixtron.experiments.plan import Plan
from mixtron.experiments.results import rows_of
from mixtron.experiments.study import Study, StudyContext
from mixtron.report.figures import COLOURS, MARKERS, drawing, log_axis
from mixtron.report.sections import Section, Table
from mixtron.report.tables import number
from mixtron.report.tabulating import named, tabulated
from mixtron.runs.run import WITHOUT_A_CORPUS, Trial
from mixtron.runs.stored import Row

_MEASURES = ("weighted_mistakes", "mistake_bound", "mistakes", "epochs_run", "margin", "radius")
_BEYOND = "theorems-other-schedules"
_TITLE = "The structured perceptron under iterative mixing, on generated separable data"


class Theorems(Study):
    """The perceptron's mistakes beside their bounds."""

    measures = ("weighted_mistakes", "wrong")

    examples: Integer = Field(1000, ge=10, le=20_000)
    """In each generated problem."""
    shard_counts: ShardCounts = (2, 5, 10, 20, 50, 100)
    """Those above `examples` are left out."""

    def design(self, context: StudyContext) -> StudyDesign:
        """Make the runs that generate the problems and train on them."""
        options = self.own_options | {"seed": context.seeds[0]}
        methods = {context.name: "count_mistakes", _BEYOND: "beyond_theorem_3"}
        trials = []
        for kind, method in methods.items():
            run = WITHOUT_A_CORPUS.with_method(method.replace("_", "-"), (), **options)
            trials.append(Trial(kind, WITHOUT_A_CORPUS, options, [run]))
        return StudyDesign(
            context.name,
            trials={GENERATED: trials},
            more_tables=["theorems-counter-example", _BEYOND],
            figures=["theorems"],
        )

    @staticmethod
    def present(plan: Plan, design: StudyDesign) -> Section:
        """Tabulate and draw the mistakes, and tabulate the counter-example."""
        found, beyond = (rows_of([trial]) for trial in design.all_trials)
        rows = [
            {key: row[key] for key in ("perceptron", "shards", "mixing")}
            | {"metric": "mistakes", **{key: row[key] for key in _MEASURES}}
            | {"holds": row["weighted_mistakes"] <= row["mistake_bound"]}
            for row in found
            if "mistake_bound" in row
        ]
        columns = named("perceptron", "shards") | {
            "mixing": lambda row: row["mixing"] if row["shards"] > 1 else "",
            **named("margin", "radius", "epochs_run", "mistakes"),
            "weighted": lambda row: number(row["weighted_mistakes"], 1),
            "bound": lambda row: number(row["mistake_bound"], 1),
            "holds": lambda row: "yes" if row["holds"] else "NO",
        }
        caption = "Mistakes on generated separable data, until an epoch has none."
        note = (
            "The bound, (radius / margin)², is on mistakes weighted by their"
            " shard's share in the mix."
        )
        bounds = tabulated(plan, "theorems", caption, rows, columns, note)
        cases = [
            {"system": row["system"], "metric": "wrong"} | row for row in found if "system" in row
        ]
        caption = (
            "McDonald, Hall and Mann's four separable examples in two shards, trained to the end."
        )
        columns = named("system", "epochs_run") | {"wrong afterwards": "wrong", "of": "examples"}
        counter = tabulated(plan, "theorems-counter-example", caption, cases, columns)
        name = f"theorems-{GENERATED}"
        with drawing(plan.folder / "figures" / name, _TITLE, ncols=3) as panels:
            _draw(panels, [row for row in rows if row["perceptron"] == "structured"])
        return Section(
            "The theorems", [bounds, counter, _beyond(plan, beyond)], {name: f"{_TITLE}."}
        )


def _beyond(plan: Plan, found: list[Row]) -> Table:
    keys = "problem", "system", "mixing", "shards"
    rows = [{key: row[key] for key in keys} | {"metric": "wrong"} | row for row in found]
    columns = named(*keys, "epochs_run", "mistakes")
    columns |= {
        "mixing": lambda row: "" if row["system"] == "minibatch" else row["mixing"],
        "wrong afterwards": "wrong",
        "of": "examples",
    }
    caption = "Per-weight mixing and minibatches on the same four examples and generated data."
    note = "Theorem 3 covers neither. These are observations, and prove no bound."
    return tabulated(plan, _BEYOND, caption, rows, columns, note)


def _draw(panels: Any, rows: list[Row]) -> None:
    shown = {
        "weighted_mistakes": "weighted mistakes",
        "mistakes": "all mistakes",
        "epochs_run": "epochs",
    }
    for axes, (key, label) in zip(panels, shown.items(), strict=True):
        for index, mixing in enumerate(("uniform", "error")):
            own = [row for row in rows if row["mixing"] == mixing or row["shards"] == 1]
            shards, values = [row["shards"] for row in own], [row[key] for row in own]
            look = {"c": COLOURS[index], "marker": MARKERS[index]}
            axes.plot(shards, values, label=f"{mixing} mixing", **look)
        if key == "weighted_mistakes":
            axes.axhline(rows[0]["mistake_bound"], c=COLOURS[-1], ls="--", label="the bound")
        axes.set(xlabel="shards", ylabel=label)
        log_axis(axes.xaxis, shards[::2])
        log_axis(axes.yaxis)
