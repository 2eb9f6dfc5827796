"""Verdicts in plain words: which system is the better, by how much, and where."""

import math

from mixtron.experiments.claims import MEASURES
from mixtron.experiments.verdicts import MANY
from mixtron.runs.stored import Row

_MOST_LISTED = 3  # corpora that each get a sentence


def headline(row: Row) -> str:
    """State a claim with its verdict."""
    return f'The claim "{row["text"]}" ({row["task"]}): {row["verdict"]}.'


def evidence(row: Row) -> str:
    """Say in whole sentences what a verdict rests on."""
    corpora = _counted(row["corpora"], "corpus", "corpora")
    if any(isinstance(own["language"], str) and own["language"] for own in row["findings"]):
        corpora += f" in {_counted(row['languages'], 'language', 'languages')}"
    agreeing = f"The effect is as claimed on {row['with_sign']} of {row['corpora']}."
    if row["is_pooled"]:
        sentences = [f"On {corpora}, {_comparison(row)}.", agreeing]
    elif len(row["findings"]) <= _MOST_LISTED:
        sentences = [f"On {own['group']}, {_comparison(own)}." for own in row["findings"]]
    else:
        sentences = [f"It was measured on {corpora}, too few to pool.", agreeing]
    if not math.isnan(row["prediction_low"]):
        sentences.append(f"On a new corpus, expect {_range(row, 'prediction')}.")
    if row["is_pooled"] and row["languages"] < MANY:
        sentences.append("This says nothing of other languages.")
    if row["unreached"] > 0:
        share = f"{row['unreached']:.0%} of the runs"
        sentences.append(f"{share} never reached the target, and count at their budget of epochs.")
    if not math.isnan(row["paper_difference"]):
        sentences.append(f"The paper's difference is {row['paper_difference']:+.2f} points.")
    return " ".join(sentences)


def _comparison(row: Row) -> str:
    verb, noun, *_ = MEASURES[row["measure"]]
    said = f"{row['a']} {verb} {_change(row, row['effect'])} {noun} than {row['b']}"
    if not math.isnan(row["effect_low"]):
        said += f" (95% interval: {_range(row, 'effect')})"
    return f"{said}, a difference of {abs(row['difference']):.2f} {row['unit']}"


def _range(row: Row, name: str) -> str:
    return f"{_change(row, row[f'{name}_low'])} to {_change(row, row[f'{name}_high'])}"


def _change(row: Row, effect: float) -> str:
    """Word an effect as the percentage by which the first system's cost is lower or higher."""
    percent = abs(100 * math.expm1(min(-effect / 100, 20)))
    direction = MEASURES[row["measure"]].less if effect >= 0 else "more"
    return f"{percent:,.{int(percent < 10)}f}% {direction}"


def _counted(count: int, one: str, several: str) -> str:
    return f"{count} {one if count == 1 else several}"
