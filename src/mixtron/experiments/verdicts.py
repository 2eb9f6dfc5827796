"""One verdict for each claim, from what all the corpora show of it."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from mixtron.evaluation.estimates import Estimate
from mixtron.evaluation.pooling import FEWEST_TO_GENERALISE, holm, of_one_text, pooled
from mixtron.evaluation.power import texts_needed
from mixtron.experiments.claims import ALPHA, Claim, Finding


@dataclass(frozen=True)
class Evidence:
    """A finding, with where it comes from."""

    paper: str
    corpus: str
    text: str  # is the same for corpora that annotate the same sentences
    finding: Finding
    family: str = ""  # of its models, where a corpus has several
    order: int = 0


def _by_text(evidence: Iterable[Evidence]) -> list[Estimate]:
    found = defaultdict(list)
    for each in evidence:
        found[each.text].append(each.finding.found)
    return [of_one_text(estimates) for estimates in found.values()]


@dataclass(frozen=True)
class Pool:
    """All the evidence on one claim."""

    evidence: Sequence[Evidence]

    @property
    def paper(self) -> str:
        """The name of the study that the claim belongs to."""
        return self.evidence[0].paper

    @property
    def claim(self) -> Claim:
        """The claim that the evidence is about."""
        return self.evidence[0].finding.claim

    @cached_property
    def cut_short(self) -> bool:
        """Whether the epoch cap cut short the runs of every corpus."""
        return all(each.finding.cut_short for each in self.evidence)

    @cached_property
    def used(self) -> list[Evidence]:
        """The evidence that is pooled: if possible, none that was cut short or has no interval."""
        whole = [each for each in self.evidence if self.cut_short or not each.finding.cut_short]
        return [each for each in whole if not math.isnan(each.finding.found.error)] or whole

    @cached_property
    def by_text(self) -> list[Estimate]:
        """One estimate for each independent text."""
        return _by_text(self.used)

    @property
    def with_those_left_out(self) -> Estimate:
        """The difference that all the evidence gives. It shows how much the leaving out matters."""
        return pooled(_by_text(self.evidence))

    @cached_property
    def found(self) -> Estimate:
        """The pooled difference."""
        return pooled(self.by_text)

    @property
    def margin(self) -> float:
        """The narrowest margin of the tasks that are pooled."""
        return min(each.finding.margin for each in self.used)

    @property
    def p_value(self) -> float:
        """The p of this claim alone."""
        return 1.0 if self.cut_short else self.claim.p_value(self.found, self.margin)

    @property
    def generalises(self) -> bool:
        """Whether the interval speaks of corpora at large, and not only of those at hand."""
        return len(self.by_text) >= FEWEST_TO_GENERALISE


@dataclass(frozen=True)
class Verdict:
    """What is concluded of a claim."""

    pool: Pool
    p_holm: float  # allowing for the other claims of the same paper and origin
    texts_needed: int | None  # to settle it if it is inconclusive, should the difference be true

    @property
    def word(self) -> str:
        """Whether the claim holds, fails or is inconclusive."""
        return self.pool.claim.verdict(self.pool.found, self.pool.margin, self.p_holm)


def verdicts_on(evidence: Iterable[Evidence]) -> list[Verdict]:
    """Pool the evidence on each claim, and judge it. The papers' claims come before our own."""
    families: dict[tuple[str, str], dict[str, list[Evidence]]] = defaultdict(dict)
    for each in evidence:
        claim = each.finding.claim
        families[each.paper, claim.origin].setdefault(claim.name, []).append(each)
    verdicts = [verdict for family in families.values() for verdict in _judged(family)]
    return sorted(verdicts, key=lambda verdict: verdict.pool.claim.origin != "paper")


def _judged(family: Mapping[str, list[Evidence]]) -> list[Verdict]:
    pools = [Pool(evidence) for evidence in family.values()]
    adjusted = holm([pool.p_value for pool in pools])
    unsettled = sum(p >= ALPHA for p in adjusted)
    return [
        Verdict(pool, p, _texts_to_settle(pool, ALPHA / unsettled) if p >= ALPHA else None)
        for pool, p in zip(pools, adjusted, strict=True)
    ]


def _texts_to_settle(pool: Pool, alpha: float) -> int | None:
    found, texts = pool.found, len(pool.by_text)
    if pool.cut_short or math.isnan(found.error):
        return None
    distance = found.difference - pool.claim.boundary(found, pool.margin)
    needed = texts_needed(distance, found.error * math.sqrt(texts), alpha)
    return needed and max(needed, texts + 1)
