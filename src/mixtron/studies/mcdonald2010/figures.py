"""McDonald, Hall and Mann's three figures."""

from pathlib import Path

from mixtron.experiments.papers import WEIGHTS
from mixtron.experiments.results import GroupResults
from mixtron.report.corpus_info import CorpusInfo
from mixtron.report.figures import COLOURS, draw_replicates, drawing, log_axis
from mixtron.runs.stored import Row

SYSTEMS = {
    "serial": "serial, all data",
    "subsample": "serial, one shard",
    "mix": "parameter mix",
    "iterative": "iterative parameter mix",
}
MIXINGS = {"uniform": "-", "error": "--"}


def draw_time(path: Path, info: CorpusInfo, group_results: GroupResults, shards: int) -> None:
    """Draw the four systems' dev scores against time."""
    title = f"{info.title}, {shards} shards"
    with drawing(path, title, 5.4, nrows=2, ncols=2, sharex=True, sharey=True) as grid:
        for row, clock in zip(grid, ("modelled", "measured"), strict=True):
            for axes, weights in zip(row, WEIGHTS, strict=True):
                for colour, (system, legend) in zip(COLOURS, SYSTEMS.items(), strict=False):
                    label = {"shards": 1 if system == "serial" else shards, "mixing": "uniform"}
                    result = group_results.one(system=system, weights=weights, **label)
                    seconds = [group_results.seconds(result, run, clock) for run in result.seeds]
                    scores = [info.in_metric(result.dev_curve(run)) for run in result.seeds]
                    capped = any(result.capped)
                    draw_replicates(axes, seconds, scores, capped, c=colour, label=legend)
                axes.set(title=f"{weights} weights", xlabel=f"{clock} time (s)")
                axes.tick_params(labelbottom=True)
            row[0].set_ylabel(f"dev {info.metric_name}")
        log_axis(grid[0, 0].xaxis)


def draw_mistakes(path: Path, info: CorpusInfo, group_results: GroupResults, shards: int) -> None:
    """Draw the training mistakes of each epoch, under both mixings."""
    most = max(result.arm.label["shards"] for result in group_results.all)
    with drawing(path, info.title) as axes:
        for colour, count in zip(COLOURS, sorted({shards, most}), strict=False):
            for mixing, style in MIXINGS.items():
                result = group_results.one(system="iterative", shards=count, mixing=mixing)
                epochs, mistakes = (
                    [run.curve[name] for run in result.seeds] for name in ("epoch", "mistakes")
                )
                line = {"c": colour, "ls": style, "label": f"{count} shards, {mixing} mixing"}
                draw_replicates(axes, epochs, mistakes, any(result.capped), **line)
        axes.set(xlabel="epoch", ylabel="training mistakes", ylim=(0, None), xlim=(0, None))


def draw_shards(
    path: Path, info: CorpusInfo, scores: list[Row], times: list[Row], split: str
) -> None:
    """Draw score, epochs and speed-up against the number of shards."""

    def by_shards(weights: str, mixing: str) -> list[Row]:
        wanted = [("serial", "uniform", weights), ("iterative", mixing, weights)]
        rows = (row for row in scores if (row["system"], row["mixing"], row["weights"]) in wanted)
        return sorted(rows, key=lambda row: row["shards"])

    with drawing(path, info.title, 3.3, ncols=3, sharex=True) as (score, epochs, speed):
        for mixing, style in MIXINGS.items():
            for colour, weights in zip(COLOURS, reversed(WEIGHTS), strict=False):
                rows, legend = by_shards(weights, mixing), f"{weights}, {mixing} mixing"
                counts, means, spreads = (
                    [row[key] for row in rows] for key in ("shards", split, f"{split}_sd")
                )
                score.errorbar(counts, means, spreads, fmt="o" + style, c=colour, label=legend)
            lengths = [row["epochs"] for row in rows]
            epochs.plot(counts, lengths, "o" + style, c="black", label=f"epochs, {mixing} mixing")
            if capped := [(row["shards"], row["epochs"]) for row in rows if not row["converged"]]:
                points = zip(*capped, strict=True)
                epochs.plot(*points, "^", c="black", mfc="white", ms=7, label="stopped by the cap")
        uniform = [row for row in times if row["mixing"] == "uniform"]
        for colour, weights in zip(COLOURS, reversed(WEIGHTS), strict=False):
            rows = [row for row in uniform if row["weights"] == weights]
            counts, speedups = (
                [row[key] for row in rows] for key in ("shards", "modelled_speedup")
            )
            speed.plot(counts, speedups, "o-", c=colour)
        speed.axhline(1, c=COLOURS[-1], lw=0.8)
        score.set(ylabel=f"{split} {info.metric_name}", xlabel="shards")
        epochs.set(ylabel="epochs to converge", xlabel="shards", ylim=(0, None))
        speed.set(ylabel="modelled speed-up over serial", xlabel="shards", ylim=(0, None))
        log_axis(score.xaxis, counts)
        for axes in (score, epochs, speed):
            axes.tick_params(axis="x", labelsize=7)
