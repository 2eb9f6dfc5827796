"""The table of what each corpus shows of each claim."""

import math
from collections.abc import Iterator, Sequence

from mixtron.experiments.claims import LOG_RATIO
from mixtron.experiments.plan import Plan
from mixtron.experiments.results import GroupResults
from mixtron.experiments.texts import texts_of
from mixtron.experiments.verdicts import Evidence
from mixtron.report.corpus_info import CorpusInfo
from mixtron.report.sections import Table
from mixtron.report.tables import number
from mixtron.report.tabulating import tabulated
from mixtron.runs.stored import Row

_ALONE = "Each verdict here is of one corpus alone, with no allowance for the number of claims."
CUT_SHORT = (
    "Cut short: the epoch cap stopped a run while dev was still improving, so that corpus decides"
    " nothing, whatever its interval. Allow more epochs."
)


def evidence_in(plan: Plan) -> Iterator[Evidence]:
    """Measure every paper's claims on each of its corpora."""
    for design in plan.papers:
        texts = texts_of({name: plan.corpora[name] for name in design.corpora})
        for group, corpus in design.groups.items():
            results = GroupResults(design.arms, group)
            for finding in plan.config.study(design.name).findings(results):
                models = results.family, results.settings.order
                yield Evidence(design.name, corpus, texts[corpus], finding, *models)


def info_of(plan: Plan, evidence: Evidence) -> CorpusInfo:
    """Describe the corpus that some evidence comes from."""
    published = plan.config.study(evidence.paper).published()
    return CorpusInfo(plan.corpora[evidence.corpus], published, evidence.family)


def claims_table(plan: Plan, evidence: Sequence[Evidence]) -> Table:
    """Write a row for each claim on each corpus."""
    rows = [_row(info_of(plan, each), each) for each in evidence]
    columns = {
        "paper": lambda row: plan.config.study(row["paper"]).title,
        "corpus": lambda row: f"{row['_corpus']} ({row['corpus_status']})",
        "claim": "text",
        "verdict": "verdict",
        **SIZE_COLUMNS,
    }
    notes = [CUT_SHORT] if any(row["cut_short"] for row in rows) else []
    caption = "The claims, corpus by corpus, with 95% intervals."
    return tabulated(plan, "claims", caption, rows, columns, _ALONE, *notes, detail=("paper", "of"))


def _row(info: CorpusInfo, evidence: Evidence) -> Row:
    finding, claim = evidence.finding, evidence.finding.claim
    by_split = finding.by_split or {}
    on_dev = by_split.get("dev", finding.found)
    return {
        "paper": evidence.paper,
        "claim": claim.name,
        "corpus": evidence.corpus,
        "verdict": finding.verdict,
        **finding.found.interval()._asdict(),
        "order": evidence.order,
        "equivalence_margin": finding.margin or None,
        "measure": finding.measure,
        "timed": finding.timed,
        "text": claim.text,
        "corpus_status": info.status,
        "cut_short": finding.cut_short,
        "origin": claim.origin,
        "same_text_as": evidence.text,
        "paper_difference": info.published_effect(claim.name),
        **{
            f"{split}_{key}": getattr(by_split[split].interval(), key) if by_split else None
            for split in ("dev", "test")
            for key in ("difference", "low", "high")
        },
        "dev_sentence_sd": on_dev.sentence_sd,
        "dev_replicate_sd": on_dev.replicate_sd,
        "_corpus": evidence.corpus + evidence.family,
    }


def is_ratio(row: Row) -> bool:
    """Tell whether a row's difference is the logarithm of a ratio."""
    return LOG_RATIO in row["measure"]


def size_of(row: Row, key: str = "difference") -> str:
    """Format one of a row's differences for people, who read a ratio as such."""
    if is_ratio(row) and not math.isnan(row[key]):
        return f"{math.exp(row[key] / 100):.2f}x"
    return number(row[key], sign="+")


def interval_of(row: Row, prefix: str = "") -> str:
    """Format a row's interval likewise, or give a blank if it has none."""
    low, high = (size_of(row, prefix + end).removesuffix("x") for end in ("low", "high"))
    return f"[{low}, {high}]" if low else ""


def quantity_of(row: Row) -> str:
    """Say what a row's difference or ratio is of."""
    return str(row["measure"].removesuffix(f", {LOG_RATIO}"))


def _measure(row: Row) -> str:
    parts = [f"ratio of {quantity_of(row)}" if is_ratio(row) else quantity_of(row)]
    if row["equivalence_margin"]:
        parts.append(f"margin {size_of(row, 'equivalence_margin').lstrip('+')}")
    return "; ".join(parts + ["cut short"] * row["cut_short"])


SIZE_COLUMNS = {"difference": size_of, "interval": interval_of, "of": _measure}
