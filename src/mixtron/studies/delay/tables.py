"""Delayed updates: final scores beside iterative mixing, and regret."""

from pathlib import Path

import numpy as np

from mixtron.evaluation.bootstrap import difference
from mixtron.experiments.design import StudyDesign
from mixtron.experiments.plan import Plan
from mixtron.experiments.results import ArmResult, GroupResults
from mixtron.report.comparisons import COMPARISON, NO_DIFFERENCE, by_corpus, grouped
from mixtron.report.corpus_info import CorpusInfo
from mixtron.report.figures import COLOURS, MARKERS, drawing, log_axis
from mixtron.report.sections import Section, Table
from mixtron.report.tables import number
from mixtron.report.tabulating import named, tabulated
from mixtron.runs.stored import Row, corpus_record

_DELAY = {
    "delay": lambda row: _with_unit(row["delay"], row["step"]),
    "in tokens": lambda row: number(row["delay_tokens"], 0),
}
_UNITS = (
    "A delay counts steps: tokens for logistic regression, and otherwise sentences. Compare"
    " learners by the delay in tokens, which is given for sentences of mean length."
)


def present(plan: Plan, design: StudyDesign) -> Section:
    """Tabulate each learner's scores and the regret by delay, and draw the regret's growth."""
    section = Section("Delayed updates")
    scores: list[Row] = []
    regrets: list[Row] = []
    for info, found in by_corpus(plan, design):
        group_results = GroupResults(design.arms, info.corpus.name)
        scores += [_score_row(info, result, group_results) for result in group_results.all]
        rows = [_regret_row(info, row) for row in found]
        regrets += [own[-1] for own in grouped(rows, "loss", "delay").values()]
        name = f"delay-regret-{info.corpus.name}"
        _draw(plan.folder / "figures" / name, info, rows)
        section.figures[name] = (
            f"{info.title}: regret in one pass, with the theorem's step size for each delay."
            " Shading spans the regret's bounds, and dotted lines are the theorem's guarantees."
        )
    caption = "Delay against iterative mixing, and the change from serial on test."
    columns = named("corpus", "learner") | _DELAY | named("shards", "metric") | COMPARISON
    section.tables.append(tabulated(plan, "delay", caption, scores, columns, _UNITS))
    section.tables.append(_regret_table(plan, regrets))
    return section


def _with_unit(delay: int, step: str) -> str:
    return f"{delay} {step}{'s' * (delay > 1)}" if delay else "none"


def _units(info: CorpusInfo, learner_or_loss: str, delay: int) -> Row:
    """Say what a step is, and how many tokens the delay comes to."""
    if learner_or_loss == "logistic":
        return {"step": "token", "delay_tokens": delay}
    sentences, tokens = corpus_record(info.corpus.key)["sizes"]["train"]
    return {"step": "sentence", "delay_tokens": round(delay * tokens / sentences)}


def _score_row(info: CorpusInfo, result: ArmResult, group_results: GroupResults) -> Row:
    label = result.arm.label
    serial = group_results.one(learner=label["learner"], delay=0, shards=1)
    change = NO_DIFFERENCE
    if result is not serial:
        sides = [result.counts("test"), serial.counts("test")]
        if info.metric == "error":  # which falls as accuracy rises
            sides.reverse()
        change = difference(*sides).interval()._asdict()
    units = _units(info, label["learner"], label["delay"])
    return info.identity | label | info.scores(result) | change | units


def _regret_row(info: CorpusInfo, found: Row) -> Row:
    """Make a table's row. Some fixed weights reach `fixed`, so `regret` is the lower bound."""
    return {
        **info.identity,
        **{key: found[key] for key in ("loss", "delay")},
        "metric": "regret",
        **{key: found[key] for key in ("steps", "online", "fixed")},
        "regret": found["online"] - found["fixed"],
        "regret_high": found["online"] - found["fixed_low"],
        **{key: found[key] for key in ("fixed_low", "rate", "guarantee")},
        **_units(info, found["loss"], found["delay"]),
    }


def _regret_table(plan: Plan, rows: list[Row]) -> Table:
    caption = "Regret after one pass: the online loss, less that of the best fixed weights."
    bounds = (
        "The best fixed loss lies between a dual bound and the loss of the best weights found."
        " Step t has the size rate / sqrt(t), where the rate is the theorem's for the delay."
        " The two losses are on different scales."
    )
    sums = {
        "rate": lambda row: f"{row['rate']:.3g}",
        "online": lambda row: number(row["online"], 0),
        "best fixed": lambda row: f"[{row['fixed_low']:.0f}, {row['fixed']:.0f}]",
        "regret": lambda row: f"[{row['regret']:.0f}, {row['regret_high']:.0f}]",
        "guarantee": lambda row: number(row["guarantee"], 0),
    }
    columns = named("corpus", "loss") | _DELAY | named("steps") | sums
    return tabulated(plan, "delay-regret", caption, rows, columns, bounds, _UNITS)


def _draw(path: Path, info: CorpusInfo, found: list[Row]) -> None:
    losses = grouped(found, "loss", "step")
    with drawing(path, info.title, 3.6, ncols=len(losses), squeeze=False) as panels:
        for axes, ((loss, step), rows) in zip(panels.flat, losses.items(), strict=True):
            for index, ((delay,), own) in enumerate(grouped(rows, "delay").items()):
                keys = ("steps", "regret", "regret_high", "guarantee")
                steps, low, high, guarantee = (np.array([row[k] for row in own]) for k in keys)
                colour, marker = COLOURS[index % len(COLOURS)], MARKERS[index % len(MARKERS)]
                axes.plot(steps, low, c=colour, marker=marker, label=f"delay {delay}")
                axes.fill_between(steps, low, high, color=colour, alpha=0.25, lw=0)
                axes.plot(steps, guarantee, c=colour, ls=":", lw=1)
            axes.plot([], [], c=COLOURS[-1], ls=":", lw=1, label="guarantee")
            axes.set(title=f"{loss}: delay in {step}s", xlabel=f"{step}s", ylabel="regret")
            log_axis(axes.xaxis, steps[::-2].tolist())
            if min(row["regret"] for row in rows) > 0:
                log_axis(axes.yaxis)
