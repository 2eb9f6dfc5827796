"""Verdicts in plain words: which system is the better, by how much, and where."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

from mixtron.experiments.claims import MEASURES, figure_name
from mixtron.experiments.sweep import first_few
from mixtron.experiments.verdicts import MANY
from mixtron.report.cells import filled
from mixtron.report.shown import Table
from mixtron.runs.stored import Row

_MOST_LISTED = 3  # corpora that each get a sentence
_MOST_NAMED = 5
_INTERVALS = (
    *("{difference:+,.2f}", "[{low:+,.2f}, {high:+,.2f}]"),
    *("{effect:+.1f}", "[{effect_low:+.1f}, {effect_high:+.1f}]"),
)


def headline(row: Row) -> str:
    """State a claim with its verdict."""
    return f'The claim "{row["text"]}" ({row["task"]}): {row["verdict"]}.'


def on_its_own_data(title: str, replicated: Sequence[Row]) -> str:
    """Say which of a paper's differences replicate, given its rows of that table."""
    claims = defaultdict[str, list[str]](list)
    for row in (row for row in replicated if row["split"]):
        claims[f"{row['verdict'].capitalize()} on {row['corpus']}"].append(row["text"])
    said = " ".join(f"{verdict}: {'; '.join(texts)}." for verdict, texts in claims.items())
    return f"{title}. {said or 'Nothing was run on its own data by its protocol.'}"


def evidence(row: Row) -> str:
    """Say in whole sentences what a verdict rests on."""
    corpora = _counted(row["corpora"], "corpus", "corpora")
    if any(isinstance(own["language"], str) and own["language"] for own in row["findings"]):
        corpora += f" in {_counted(row['languages'], 'language', 'languages')}"
    agreeing = f"The effect is as claimed on {row['with_sign']} of {row['corpora']}."
    if row["is_pooled"]:
        named = ", ".join(first_few([own["group"] for own in row["findings"]], _MOST_NAMED))
        sentences = [f"On {corpora} ({named}), {_comparison(row)}.", agreeing]
    elif len(row["findings"]) <= _MOST_LISTED:
        sentences = [f"On {own['group']}, {_comparison(own)}." for own in row["findings"]]
    else:
        sentences = [f"It was measured on {corpora}, too few to pool.", agreeing]
    if not math.isnan(row["prediction_low"]):
        sentences.append(f"On a new corpus, expect {_range(row, 'prediction')}.")
    if row["is_pooled"] and row["languages"] < MANY:
        sentences.append("This says nothing of other languages.")
    sentences += missed_targets(row)
    sentences += ["One of the systems was trained only once on a corpus."] * row["unreplicated"]
    sentences += _in_the_panel(row) if "panel" in row else []
    if not math.isnan(row["paper_difference"]):
        sentences.append(f"The paper has {row['paper_difference']:+.2f} points.")
    return " ".join(sentences)


def numbers_behind(row: Row) -> Table:
    """Tabulate what each corpus says of a claim: both systems' figures, and how they differ."""
    rows = []
    for own in row["findings"]:
        sides = [own["a_cost"], own["b_cost"]]
        sides = [100 - cost for cost in sides] if row["measure"] == "score" else sides
        status = own["corpus_status"]
        name = own["group"] + f" ({status})" * (status in ("stand-in", "generated")) + dagger(own)
        rows.append([name, *(f"{x:,.2f}" for x in sides), *(filled(t, own) for t in _INTERVALS)])
    header = ["corpus", row["a"], row["b"], "lead", "95% interval", "effect", "its interval"]
    caption = f"{row['text']} ({row['task']}), in {row['unit']}."
    notes = [
        f"Lead and effect are above 0 where {row['a']} is the better. Both are means over"
        " replicates, one of differences and one of log ratios, so they can disagree."
    ]
    notes += ["† Some runs were cut off before the target."] * bool(dagger(row))
    return Table(
        f"{figure_name(row['paper'], row['claim'])}-{row['task']}", caption, header, rows, notes
    )


def dagger(row: Row) -> str:
    """Give the mark of a finding or a verdict, if any of its runs missed their target."""
    return "†" * bool(row["unreached"] > 0)


def missed_targets(row: Row) -> list[str]:
    """Say whose runs missed their target."""
    return [
        f"Of the runs of {row[side]}, {row[f'{side}_unreached']:.0%} had not reached the target"
        " when a budget ran out, and count at that."
        for side in "ab"
        if row[f"{side}_unreached"] > 0
    ]


def _in_the_panel(row: Row) -> Iterator[str]:
    panel = row["panel"]
    yield f'The committed panel\'s verdict, on {panel["corpora"]} corpora, is "{panel["verdict"]}".'
    for own in row["findings"][:_MOST_LISTED]:
        smaller = own["panel_smaller"] or "none"
        yield f"Of those, {smaller} had a smaller effect than {own['group']}."


def _comparison(row: Row) -> str:
    verb, noun, *_ = MEASURES[row["measure"]]
    change = _change(row, row["effect"])
    said = f"{row['a']} {verb} {change} {noun} {'as' if 'times' in change else 'than'} {row['b']}"
    interval = "" if math.isnan(row["effect_low"]) else f" (95% interval: {_range(row, 'effect')})"
    if row["effect"] * row["difference"] < 0:  # which needs replicates or corpora that disagree
        return f"{row['a']} is about level with {row['b']} in {noun}{interval}"
    lead = "ahead" if row["difference"] >= 0 else "behind"
    return f"{said}{interval}, and is {abs(row['difference']):.2f} {row['unit']} {lead}"


def _range(row: Row, name: str) -> str:
    ends = sorted((row[f"{name}_low"], row[f"{name}_high"]), reverse=row[f"{name}_high"] < 0)
    return " to ".join(_change(row, end) for end in ends)


def _change(row: Row, effect: float) -> str:
    """Word an effect as a percentage of the second system's cost, or as a multiple of it."""
    ratio, words = math.exp(min(-effect / 100, 20)), MEASURES[row["measure"]]
    if ratio >= 2:
        return f"{ratio:,.1f} times {words.as_much}"
    percent = 100 * abs(ratio - 1)
    return f"{percent:.{int(percent < 10)}f}% {words.less if effect >= 0 else 'more'}"


def _counted(count: int, one: str, several: str) -> str:
    return f"{count} {one if count == 1 else several}"
