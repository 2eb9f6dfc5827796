"""A study's design: its arms on the corpora at hand, and the views that it will write."""

from collections.abc import Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass, field, replace
from typing import Any

from mixtron.errors import ConfigError, InputError
from mixtron.experiments.arms import GENERATED, Arm, StudyCorpus, selected
from mixtron.experiments.claims import SWING_EPOCHS, Claim
from mixtron.experiments.study import Study, is_listed
from mixtron.experiments.sweep import BASE, first_few
from mixtron.experiments.sweep_views import with_sweep_views
from mixtron.experiments.views import TableView
from mixtron.runs.folders import file_stem
from mixtron.runs.run import Run


@dataclass
class Design:
    """What a study trains and shows."""

    name: str
    study: Study
    arms: list[Arm] = field(default_factory=list)
    studies: dict[str, Study] = field(default_factory=dict)  # as it applies to each corpus
    probes: dict[str, Run] = field(default_factory=dict)  # by corpus; timed on each set of workers
    notes: list[str] = field(default_factory=list)  # told to the user before anything starts

    @classmethod
    def of(
        cls, name: str, study: Study, corpora: Sequence[StudyCorpus], own: Mapping[str, Study]
    ) -> "Design":
        """Make the arms of a study. `own` has it with other options, for single corpora."""
        design, warnings = cls(name, study), list[tuple[str, str]]()
        design._add(study.arms.get(GENERATED, ()), None, study)
        for corpus in corpora:
            study = design.studies[corpus.name] = own.get(corpus.name, design.study)
            has_test = corpus.spec.test or corpus.spec.tests
            folds = study.folds or (None if has_test else study.folds_without_test)
            corpus = replace(corpus, folds=folds or 0)
            if blocks := study.arms.get(study.kind_of(corpus.task) or ""):
                design._add(blocks, corpus, study)
            else:
                arms, said = study.swept(corpus, study.seeds or ())
                design.arms += arms
                warnings += [(warning, corpus.name) for warning in said]
        design.notes = [
            f"sweep {name}: {own}" for own in first_few(_with_corpora(warnings, corpora))
        ]
        if design.arms and not (design.study.tidy or any(run.method for run in design.runs)):
            design._check_comparisons()  # all columns that select rows are known already
        if not design.study.views:
            design.study = with_sweep_views(name, design.study, design.arms, corpora)
        return design

    def _add(self, blocks: Any, corpus: StudyCorpus | None, study: Study) -> None:
        for block in blocks(corpus, study.options) if callable(blocks) else blocks:
            try:
                arms = list(block.arms(corpus, study.seeds or ()))
            except InputError as error:
                raise ConfigError(["arms"], str(error)) from error
            if block.probe:
                self.probes |= {arm.corpus: arm.runs[0] for arm in arms}
            else:
                self.arms += arms

    def _check_comparisons(self) -> None:
        for index, difference in enumerate(self.study.differences):
            selected(self.arms, difference.against, ["differences", index, "against"])
        for name, claim in self.study.claims.items():
            self._check_claim(claim, ["claims", name])

    def _check_claim(self, claim: Claim, keys: list[str]) -> None:
        varied = [arm for arm in self.arms if arm.label.get("variant") != BASE]
        selected(varied or self.arms, claim.at, [*keys, "at"])
        a, b, *_ = (selected(self.arms, own, [*keys, key]) for key, own in claim.sides.items())
        ours, theirs = ({(arm.runs[0].name, arm.weights) for arm in own} for own in (a, b))
        if ours == theirs:
            raise ConfigError(keys, "; ".join(["`a` and `b` are the same runs", *self.notes[:2]]))
        for own in (arm.runs[0].settings for arm in (*a, *b)):
            if claim.measure in ("swing", "mistakes") and not own.online:
                raise ConfigError([*keys, "measure"], "this is only for online learners")
            is_brief = min(own.epochs - 1, own.patience or own.epochs) < SWING_EPOCHS[0]
            if claim.measure == "swing" and (is_brief or own.score_every * own.epochs_a_mix > 1):
                cause = f"this needs a dev score after each of over {SWING_EPOCHS[0]} epochs"
                raise ConfigError([*keys, "measure"], cause)

    @property
    def groups(self) -> dict[str, str]:
        """The corpus of each group of arms."""
        return {arm.group: arm.corpus for arm in self.arms}

    @property
    def corpora(self) -> list[str]:
        """The names of its corpora."""
        return [corpus for corpus in dict.fromkeys(self.groups.values()) if corpus != GENERATED]

    @property
    def runs(self) -> list[Run]:
        """The distinct runs whose results it reads."""
        return list({run.name: run for arm in self.arms for run in arm.runs}.values())

    @property
    def tables(self) -> dict[str, TableView]:
        """Its tables, by name."""
        return {view.name: view for view in self.study.views if isinstance(view, TableView)}

    def figures(self, groups: Iterable[str]) -> list[str]:
        """Name its figures of those of some groups that are shown, and those of no single group."""
        names = [view.name for view in self.study.views if not isinstance(view, TableView)]
        corpora = self.groups
        shown = [group for group in groups if is_listed(corpora[group], self.study.shown)]
        of_groups = [
            n.replace("{group}", file_stem(g)) for g in shown for n in names if "{group}" in n
        ]
        return of_groups + [name for name in names if "{group}" not in name]


def _with_corpora(warnings: Sequence[tuple[str, str]], corpora: Sized) -> list[str]:
    """Word each warning once, with its corpora unless those are all."""
    places: dict[str, dict[str, None]] = {}
    for warning, corpus in warnings:
        places.setdefault(warning, {})[corpus] = None
    return [
        warning if len(own) == len(corpora) else f"{warning} on {', '.join(first_few([*own], 3))}"
        for warning, own in places.items()
    ]
