"""The tables of claims: a row for each corpus, the verdicts over them, and their moderators."""

import math
from collections.abc import Sequence

from pandas import DataFrame

from mixtron.experiments.claims import MARGIN
from mixtron.experiments.verdicts import MANY
from mixtron.experiments.views import TableView
from mixtron.report.answers import caveats
from mixtron.report.shown import Table
from mixtron.report.tables import TableWriter
from mixtron.runs.stored import Row

SCALE = (
    "An effect is 100 ln of the second system's errors, or other cost, over the first's: about the"
    " percentage that the first saves."
)
_SIZES = ("difference", "low", "high", "effect", "effect_low", "effect_high")
_WORDS = ("expect", "measure", "unit", "a", "b", "text")
_EFFECT = {"effect": "{effect:+.1f}", "95% interval": "[{effect_low:+.1f}, {effect_high:+.1f}]"}
_DIFFERENCE = {"difference": "{difference:+.2f}", "in": "unit"}
_BY_SPLIT = [f"{split}_{key}" for split in ("dev", "test") for key in ("difference", "low", "high")]
CLAIMS = TableView(
    name="claims",
    caption="The claims, corpus by corpus.",
    by=("paper", "claim", "corpus", "order"),
    columns=(
        *(
            "task",
            "verdict",
            *_SIZES,
            "a_cost",
            "b_cost",
            "unreached",
            "a_unreached",
            "b_unreached",
            "unreplicated",
            *_WORDS,
            "origin",
        ),
        *("of_a_paper", "group", "language", "same_text_as", "train_tokens", "labels"),
        *("corpus_status", "paper_difference", "error", "degrees", "effect_error"),
        *("effect_degrees", *_BY_SPLIT),
    ),
    show=(
        {"claim": "text", "corpus": "{corpus}{family}{is_stand_in: (stand-in)}{has_unreached:†}"},
        *("verdict", _EFFECT, _DIFFERENCE),
    ),
    notes=(
        SCALE,
        "Each verdict here is of one corpus alone.",
        "{has_unreached:†} Some runs never reached the target, and count at their budget.",
    ),
    compared=("difference", "verdict"),
)
VERDICTS = TableView(
    name="verdicts",
    caption="Which of the claims hold.",
    by=("paper", "claim", "origin", "task"),
    columns=(
        *("verdict", "corpora", "languages", *_SIZES, "prediction_low", "prediction_high"),
        *(
            "with_sign",
            "texts",
            "between_sd",
            "unreached",
            "a_unreached",
            "b_unreached",
            "paper_difference",
            *_WORDS,
        ),
        "corpus_names",
    ),
    show=(
        {"claim": "{text}{is_ours: (ours)}", "task": "task", "verdict": "verdict", **_EFFECT},
        {"new corpus": "[{prediction_low:+.1f}, {prediction_high:+.1f}]"},
        {"as claimed": "{with_sign} of {corpora}", **_DIFFERENCE},
    ),
    notes=(
        f"{SCALE} One within ±{MARGIN:g} is too small to matter.",
        "{is_pooled:Corpora} are pooled by a random-effects model.",
        "{prediction_low:-}For a new corpus, the interval is one of prediction.",
        f"{{has_too_few:Corpora}} in fewer than {MANY} languages are not pooled: their effect is"
        " a plain mean.",
        "{text} ({task}): {caveats}",
        "{unreplicated:Where} a system was trained only once, the interval is of that training.",
        "{generated:Generated} toy text, not real corpora.",
    ),
    compared=("difference", "verdict"),
)
MODERATORS = TableView(
    name="moderators",
    caption="What the effects depend on.",
    by=("paper", "claim", "task", "moderator"),
    columns=(
        *("slope", "low", "high", "p", "p_holm", "least", "most"),
        *("effect_at_least", "effect_at_most"),
    ),
    show=(
        {"claim": "text", "task": "task", "moderator": "moderator", "slope": "{slope:+.1f}"},
        {"95% interval": "[{low:+.1f}, {high:+.1f}]", "p (Holm)": "{p_holm:.3f}"},
        {"range": "{least:,.0f} to {most:,.0f}"},
        {"effect there": "{effect_at_least:+.1f} to {effect_at_most:+.1f}"},
    ),
    notes=("A slope is the change in the effect with each doubling, or from task to task.",),
    compared=(),
)


def write_claims(
    writer: TableWriter, findings: Sequence[Row], verdicts: Sequence[Row], moderators: Sequence[Row]
) -> list[Table]:
    """Write the verdicts, the findings that they rest on, and the moderators, if any was tested."""
    by_corpus = (
        dict.fromkeys(_BY_SPLIT, math.nan)
        | row
        | {
            "is_stand_in": row["corpus_status"] == "stand-in",
            "has_unreached": bool(row["unreached"] > 0),
        }
        for row in findings
    )
    return [
        writer.write(VERDICTS, DataFrame(row | _remarks(row) for row in verdicts)),
        writer.write(CLAIMS, DataFrame(by_corpus)),
        writer.write(MODERATORS, DataFrame(moderators)),
    ]


def _remarks(row: Row) -> Row:
    return {
        "caveats": " ".join(caveats(row | {"unreplicated": False})) or None,
        "is_ours": row["of_a_paper"] and row["origin"] == "ours",
        "has_too_few": row["of_a_paper"] and not row["is_pooled"],
        "generated": any(own["corpus_status"] == "generated" for own in row["findings"]),
    }
