"""The tables of claims: whether they replicate, whether they hold elsewhere, and when."""

import math
import operator
from collections.abc import Sequence

from pandas import DataFrame

from mixtron.experiments.claims import MARGIN
from mixtron.experiments.results import records
from mixtron.experiments.verdicts import MANY, TOO_FEW, UNREACHED
from mixtron.experiments.views import Printed, TableView
from mixtron.report.answers import missed_targets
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
_PUBLISHED = ("paper_difference", "paper_effect")
_OF_A_FINDING = (
    *("task", "verdict", *_SIZES, "a_cost", "b_cost", *UNREACHED, "unreplicated", *_WORDS),
    *("origin", "of_a_paper", "group", "language", "same_text_as", "train_tokens", "labels"),
    *("corpus_status", *_PUBLISHED, "error", "degrees", "effect_error", "effect_degrees"),
    *_BY_SPLIT,
)
_CORPUS = {"claim": "text", "corpus": "{corpus}{family}{is_stand_in: (stand-in)}{has_unreached:†}"}
_MISSED = "{has_unreached:†} Some runs were cut off at a budget before they reached the target."
_GENERATED = "{generated:Some} or all of these corpora are generated toy text."
_ELSEWHERE = "{is_elsewhere:*} Ours is on test. The paper's is on a dev section that is not public."
_PREDICTION = {"new corpus": "[{prediction_low:+.1f}, {prediction_high:+.1f}]"}
_AS_CLAIMED = {"as claimed": "{with_sign} of {corpora}"}
CLAIMS = TableView(
    name="claims",
    caption="The claims, corpus by corpus.",
    by=("paper", "claim", "corpus", "order"),
    columns=(*_OF_A_FINDING, "panel_smaller", "panel_corpora"),
    show=(
        *(_CORPUS, "verdict", _EFFECT, _DIFFERENCE),
        {"panel's corpora with a smaller effect": "{panel_smaller:.0f} of {panel_corpora:.0f}"},
    ),
    notes=(SCALE, "{verdict:-}Each verdict here is of one corpus alone.", _MISSED),
    compared=("difference", "verdict"),
)
VARIATIONS = TableView(
    name="variations",
    caption="The findings that no verdict rests on.",
    by=("paper", "claim", "variation", "corpus", "order"),
    columns=(*_OF_A_FINDING, "unstopped", "pooled", "is_sample"),
    show=(_CORPUS, "variation", _EFFECT, _DIFFERENCE),
    notes=(SCALE, _MISSED),
)
VERDICTS = TableView(
    name="verdicts",
    caption="Which of the claims hold.",
    by=("paper", "claim", "origin", "task"),
    columns=(
        *("verdict", "corpora", "languages", *_SIZES, "prediction_low", "prediction_high"),
        *("with_sign", "texts", "between_sd", *UNREACHED, *_PUBLISHED, *_WORDS, "corpus_names"),
        *("panel_verdict", "panel_effect"),
    ),
    show=(
        {"claim": "{text}{is_ours: (ours)}", "task": "task", "verdict": "verdict", **_EFFECT},
        *(_PREDICTION, _AS_CLAIMED, _DIFFERENCE),
        {"in the panel": "{panel_verdict}, {panel_effect:+.1f}"},
    ),
    notes=(
        f"{SCALE} One within ±{MARGIN:g} is too small to matter.",
        "{is_pooled:Corpora} are pooled by a random-effects model.",
        "{prediction_low:-}For a new corpus, the interval is one of prediction.",
        f"{{has_too_few:Corpora}} in fewer than {MANY} languages are not pooled: their effect is"
        " a plain mean.",
        "{panel_verdict:-}The panel's verdicts and mean effects are those that come with mixtron,"
        " of fixed budgets. This run did not make them.",
        "{text} ({task}): {missed}",
        "{unreplicated:Where} a system was trained only once, the interval is of that training.",
        _GENERATED,
    ),
    printed=Printed(
        show=(
            {"paper": "title", "Claim": "{text}{is_ours: (ours)}", "Task": "task"},
            {"Effect": "{effect:+.1f}", "95% CI": "[{effect_low:.1f}, {effect_high:.1f}]"},
            {"As claimed": "{with_sign}/{corpora}", "Verdict": "verdict"},
        ),
        show_where={"is_printed": True},
        notes=(f"{SCALE} As claimed counts corpora.", _GENERATED),
    ),
    compared=("difference", "verdict"),
)
REPLICATION = TableView(
    name="replication",
    caption="The papers' differences, in points, and ours on their own data.",
    by=("paper", "claim", "corpus"),
    columns=(
        *("published", "difference", "low", "high", "verdict", "error", "split", "paper_split"),
        *("task", "text", "committed"),
    ),
    show=(
        {"claim": "text", "corpus": "corpus", "published": "{published:+.2f}"},
        {"ours": "{difference:+.2f}{is_elsewhere:*}", "95% interval": "[{low:+.2f}, {high:+.2f}]"},
        *("verdict", {"in the committed results": "committed"}),
    ),
    notes=(
        _ELSEWHERE,
        "{is_untested:A} difference is not tested without the paper's corpus and protocol.",
    ),
    printed=Printed(
        show=(
            {"Claim": "text", "corpus": "corpus", "Paper": "{published:+.2f}"},
            {"Ours": "{difference:+.2f}{is_elsewhere:*}", "95% CI": "[{low:.2f}, {high:.2f}]"},
            {"Verdict": "verdict"},
        ),
        show_where={"is_untested": False},
        notes=(_ELSEWHERE,),
    ),
    compared=(),
)
SENSITIVITY = TableView(
    name="sensitivity",
    caption="The verdicts under other choices than the plan's. They decide nothing.",
    by=("paper", "claim", "task", "variation"),
    columns=(
        *("verdict", "corpora", "languages", *_SIZES, "prediction_low", "prediction_high"),
        *("with_sign", *UNREACHED, "unstopped", "unit", "text"),
    ),
    show=(
        *({"claim": "text"}, "task", "variation", "verdict", _EFFECT, _AS_CLAIMED, _DIFFERENCE),
        {"runs never stopped": "{unstopped:.0%}"},
    ),
    notes=(
        "No moderator is tested here.",
        "{unstopped:-}A run that the rule never stopped is scored at the end of its budget.",
    ),
    compared=(),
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
    writer: TableWriter, verdicts: Sequence[Row], moderators: Sequence[Row]
) -> list[Table]:
    """Write the verdicts, the findings that they rest on, and the moderators, if any was tested."""
    findings = (own for row in verdicts for own in row["findings"])
    # In print, a paper's claim on too few languages is left out, if there are others.
    has_others = any(row["verdict"] != TOO_FEW for row in verdicts)
    rows = (row | {"is_printed": row["verdict"] != TOO_FEW or not has_others} for row in verdicts)
    return [
        writer.write(VERDICTS, DataFrame(row | _remarks(row) for row in rows)),
        writer.write(CLAIMS, DataFrame(map(_marked, findings))),
        writer.write(MODERATORS, DataFrame(moderators)),
    ]


def write_papers(
    writer: TableWriter, replicated: Sequence[Row], varied: Sequence[Row], findings: DataFrame
) -> list[Table]:
    """Write the replication, the tests of sensitivity, and the findings that those rest on."""
    writer.write(VARIATIONS, DataFrame(map(_marked, records(findings))))
    flags = (
        {"is_elsewhere": (split := row["split"]) not in (None, row["paper_split"])}
        | {"is_untested": not split}
        for row in replicated
    )
    claims = [(row["paper"], row["claim"], row["task"]) for row in varied]
    in_order = sorted(varied, key=lambda r: claims.index((r["paper"], r["claim"], r["task"])))
    return [
        writer.write(REPLICATION, DataFrame(map(operator.or_, replicated, flags))),
        writer.write(SENSITIVITY, DataFrame(in_order)),
    ]


def _marked(finding: Row) -> Row:
    blank = dict.fromkeys((*_BY_SPLIT, "panel_smaller", "panel_corpora"), math.nan)
    return (blank | finding) | {
        "verdict": None if finding["of_a_paper"] else finding["verdict"],  # which needs many
        "is_stand_in": finding["corpus_status"] == "stand-in",
        "has_unreached": bool(finding["unreached"] > 0),
    }


def _remarks(row: Row) -> Row:
    return {
        "missed": " ".join(missed_targets(row)) or None,
        "has_too_few": row["of_a_paper"] and not row["is_pooled"],
        "generated": any(own["corpus_status"] == "generated" for own in row["findings"]),
        **{f"panel_{key}": row.get("panel", {}).get(key) for key in ("verdict", "effect")},
    }
