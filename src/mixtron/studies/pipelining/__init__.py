"""Delayed updates on real threads, and what delay does to regret (Langford et al. 2009)."""

from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import Field

from mixtron.config.validation import Integer
from mixtron.experiments.design import GENERATED, StudyDesign
from mixtron.experiments.fields import Count
from mixtron.experiments.plan import Plan
from mixtron.experiments.results import rows_of
from mixtron.experiments.study import StudyContext, TaggingStudy
from mixtron.report.comparisons import grouped
from mixtron.report.figures import COLOURS, MARKERS, drawing, log_axis
from mixtron.report.sections import Section
from mixtron.report.tables import number
from mixtron.report.tabulating import named, tabulated
from mixtron.runs.run import WITHOUT_A_CORPUS, Trial
from mixtron.runs.stored import Row

_Delays = tuple[Annotated[Integer, Field(ge=1, le=100_000)], ...]
_REGRET = "pipelining-regret"
_TITLE = "Regret by delay, on generated examples"


class Pipelining(TaggingStudy):
    """The speed-up of a pipeline of threads, and regret under two orders of the examples."""

    measures = ("regret",)
    timed_tables = ("pipelining",)
    usual_corpora = ("conll2000-chunk",)

    threads: Integer = Field(2, ge=2, le=256)
    """To compare with one."""
    delays: _Delays = Field((10, 100, 1000), min_length=1)
    """In sentences, at which the threads are timed."""
    epochs: Count = 3
    """Of each timing."""
    regret_delays: _Delays = Field((4, 16, 64, 256, 1024), min_length=2)
    """In examples, at which regret is measured."""
    steps: Count = 2**20
    """Of the stream whose regret is measured. The theorem is for at least the delay's square."""

    def design(self, context: StudyContext) -> StudyDesign:
        """Make a run that times the threads on each corpus, and one that measures regret."""
        timing = self.model_dump(mode="json", include={"threads", "delays", "epochs"})
        trials = context.trial_of("time-threads", timing)
        options = {"delays": sorted(set(self.regret_delays)), "steps": self.steps}
        run = WITHOUT_A_CORPUS.with_method("regret-by-delay", (), **options)
        trials = {GENERATED: [Trial(_REGRET, WITHOUT_A_CORPUS, options, [run])]} | trials
        return StudyDesign(
            context.name, trials=trials, more_tables=[_REGRET], single_figures=[_REGRET]
        )

    @staticmethod
    def present(plan: Plan, design: StudyDesign) -> Section:
        """Tabulate the times, and tabulate and draw the regret."""
        times = [
            {"corpus": corpus} | row
            for corpus in design.corpora
            for row in rows_of(design.trials[corpus])
        ]
        columns = named("corpus", "features", "templates", "delay", "threads")
        columns |= {
            "one thread (s)": lambda row: number(row["serial_seconds"], 3),
            "pipeline (s)": lambda row: number(row["seconds"], 3),
            "speed-up": "speedup",
            "same weights": lambda row: "yes" if row["same_weights"] else "NO",
        }
        caption = "Measured time to train a perceptron with delayed updates, by threads."
        speed = tabulated(plan, design.name, caption, times, columns, "A delay is in sentences.")
        regrets = rows_of(design.trials[GENERATED])
        slopes = [
            f"With {order}, regret grows as the delay to the power {_power(own):.2f}."
            for (order,), own in grouped(regrets, "stream").items()
            if min(row["regret"] for row in own) > 0
        ]
        columns = named("stream", "delay", "steps") | {
            "regret": lambda row: f"{row['regret']:.0f} ± {row['regret_sd']:.0f}",
            "over sqrt(delay x steps)": lambda row: number(row["regret_over_root"], 3),
            "guarantee": lambda row: number(row["guarantee"], 0),
        }
        caption = (
            "Regret of logistic regression on generated examples, with the theorem's step size."
        )
        table = tabulated(plan, _REGRET, caption, regrets, columns, *slopes)
        _draw(plan.folder / "figures" / _REGRET, regrets)
        return Section(
            "Pipelined updates",
            [speed, table],
            {_REGRET: f"{_TITLE}, with the theorem's step size."},
        )


def _power(rows: list[Row]) -> float:
    delays, regrets = np.log([[row["delay"], row["regret"]] for row in rows]).T
    return float(np.polyfit(delays, regrets, 1)[0]) if len(rows) > 1 else np.nan


def _draw(path: Path, rows: list[Row]) -> None:
    with drawing(path, _TITLE) as axes:
        for index, ((stream,), own) in enumerate(grouped(rows, "stream").items()):
            delays, regrets, spreads = (
                [row[k] for row in own] for k in ("delay", "regret", "regret_sd")
            )
            axes.errorbar(
                delays, regrets, spreads, c=COLOURS[index], marker=MARKERS[index], label=stream
            )
        guarantees = [row["guarantee"] for row in own]
        axes.plot(delays, guarantees, ":", c=COLOURS[-1], label="the theorem's guarantee")
        axes.set(xlabel="delay", ylabel="regret")
        log_axis(axes.xaxis, delays)
        log_axis(axes.yaxis)
