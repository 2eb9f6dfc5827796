"""What a study's tables say of a corpus: its title, its metric, and the paper's figures."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mixtron.experiments.design import StudyCorpus
from mixtron.experiments.results import ArmResult
from mixtron.experiments.texts import shared_with_test
from mixtron.runs.stored import Row, corpus_record
from mixtron.tasks import TASKS
from mixtron.tasks.task import METRIC_TITLES

_NOTABLE_SHARE = 0.5  # of test; datelines and the like are a quarter of CoNLL-2002's Dutch


@dataclass(frozen=True)
class CorpusInfo:
    """A corpus as it appears in one study."""

    corpus: StudyCorpus
    experiments: dict[str, Any] = field(default_factory=dict)  # of the paper that is reproduced
    detail: str = ""  # for its title

    @property
    def title(self) -> str:
        """Its title in a figure."""
        title = self.corpus.spec.title + self.detail
        return f"{title} (stand-in corpus)" if self.status == "stand-in" else title

    @property
    def _experiment(self) -> dict[str, Any]:
        return self.experiments.get(self.corpus.spec.experiment or "", {})

    @property
    def status(self) -> str:
        """Whether it is the paper's original, a stand-in, additional or generated."""
        if self.corpus.spec.dataset == "generated":
            return "generated"
        if not self._experiment:
            return "additional"
        return "original" if corpus_record(self.corpus.key)["original"] else "stand-in"

    @property
    def note(self) -> str:
        """A sentence on how it relates to the paper's corpus."""
        name, title = self.corpus.name, self.corpus.spec.title
        splits = "".join(f"; {note}" for note in corpus_record(self.corpus.key)["notes"])
        return {
            "generated": f"{name} is generated toy text, not a real corpus.",
            "original": f"{name} is the paper's own corpus{splits}.",
            "additional": f"{name} ({title}) is not in the paper{splits}.",
            "stand-in": f"{name} ({title}{splits}) stands in for {self._experiment.get('corpus')}.",
        }[self.status]

    @property
    def overlap_notes(self) -> list[str]:
        """Sentences that say so if much of its test set is in dev or train too."""
        name, key, notes = self.corpus.name, self.corpus.key, []
        sizes = corpus_record(key)["sizes"]
        for split in ("dev", "train"):
            shared, whole = shared_with_test(key, split), sizes["test"][0]
            if shared > _NOTABLE_SHARE * whole:
                fact = f"{shared:,} of the {whole:,} test sentences are in {split} too"
                if split == "dev" and shared == whole and sizes["dev"] == sizes["test"]:
                    fact = "dev is the same as test"
                notes.append(f"In {name}, {fact}, so the test scores are optimistic.")
        return notes

    def published(self, row: str) -> Row:
        """Return the paper's figures for a row, or blanks."""
        figures = self._experiment.get("rows", {}).get(row, {})
        return {f"paper_{key}": figures.get(key) for key in ("dev", "test", "iterations")}

    def published_effect(self, claim: str) -> float | None:
        """Return the difference that the paper found for a claim, in the experiment like ours."""
        effect: float | None = self._experiment.get("effects", {}).get(claim)
        return effect

    @property
    def metric(self) -> str:
        """The metric that the papers give for its task."""
        return self.corpus.task.paper_metric or self.corpus.task.metric

    @property
    def metric_name(self) -> str:
        """That metric as people name it."""
        return METRIC_TITLES.get(self.metric, self.metric)

    def in_metric(self, score: Any) -> Any:
        """Convert a stored score: runs store accuracy, but the papers' POS tables give error."""
        return 100 - score if self.metric == "error" else score

    def scores(self, result: ArmResult) -> Row:
        """Return an arm's dev and test columns."""
        means = {split: self.in_metric(result.mean(split)) for split in ("dev", "test")}
        spreads = {f"{split}_sd": result.spread(split) for split in ("dev", "test")}
        return {"metric": self.metric, **means, **spreads, "seed_count": len(result.seeds)}

    @staticmethod
    def precision_and_recall(result: ArmResult, split: str) -> Row:
        """Return the two parts of an arm's F on dev or test, or blanks if it has no F."""
        right, found, wanted = np.array([c.sum(axis=0) for c in result.chosen_counts(split)]).T
        has_f = TASKS[result.arm.runs[0].task].metric == "f1"
        return {
            f"{split}_{name}": float(np.mean(100 * right / np.maximum(of, 1))) if has_f else None
            for name, of in (("precision", found), ("recall", wanted))
        }

    def parser_scores(self, result: ArmResult) -> Row:
        """Return the columns that only a parser fills."""
        tags = (
            None
            if "tags" in result.settings.unused(self.corpus.task.name)
            else result.settings.tags
        )
        return {"test_las": result.mean("test_las"), "tags": tags}

    @property
    def identity(self) -> Row:
        """The columns that every row on this corpus starts with."""
        return {"corpus": self.corpus.name, "task": self.corpus.spec.task}
