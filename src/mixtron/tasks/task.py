"""What every task answers: how it is read, trained, scored and sized.

The Snakefile imports the tasks, so they import their numeric parts only when asked for them.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from mixtron.errors import InputError
from mixtron.evaluation.alignment import require_aligned
from mixtron.evaluation.units import counts_by_type

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    import numpy as np

    from mixtron.config.settings import Settings
    from mixtron.config.validation import StrictModel
    from mixtron.corpus.options import ReadOptions
    from mixtron.corpus.schemes import Spans
    from mixtron.corpus.table import Corpus
    from mixtron.tasks.model import TrainedModel
    from mixtron.training.setup import Precomputed, TrainingSetup

METRIC_TITLES = {"accuracy": "accuracy", "error": "error (%)", "f1": "F", "uas": "UAS"}
FOLDS = 5  # of a jackknife, from 0. The fold of this number is empty: its tagger sees everything.


class Size(NamedTuple):
    """The size of a training problem, counted or estimated."""

    tokens: int
    labels: int
    templates: int
    pair_templates: int
    predicates: float


@dataclass(frozen=True)
class Task(ABC):
    """A kind of annotation that can be learned."""

    name: str
    baseline: dict[str, Any] = field(default_factory=dict)  # a plugin's entry in that recipe
    defaults: dict[str, Any] = field(default_factory=dict)  # likewise, in the recipe `best`
    metric: str = "accuracy"  # that runs store, from the counts of `sentence_counts`
    paper_metric: str = ""  # that the papers' tables give, if it is another
    negligible: float = 0.5  # points too few to matter: about a twentieth of the errors made
    column_names: str = ""  # a pattern of the names that files give to a column of its labels
    conllu_column: str | None = None  # that predictions go to, unless the model or the user says
    gives_pos_tags: bool = False  # whether its models may tag the input of other models

    settings: ClassVar[tuple[type[StrictModel], ...]] = ()  # its own
    can_continue: ClassVar[bool] = False  # from a trained model
    target: ClassVar[str] = "label"  # the column that is predicted

    @property
    def metric_title(self) -> str:
        """The metric as people name it."""
        return METRIC_TITLES.get(self.metric, self.metric)

    # Reading

    @abstractmethod
    def reading(self, options: ReadOptions) -> ReadOptions:
        """Adapt the user's options to reading a training corpus."""

    @abstractmethod
    def from_sentences(self, sentences: Iterable[Sequence[Any]]) -> Corpus:
        """Make a labelled corpus of Python's lists and tuples."""

    @abstractmethod
    def check_gold(self, corpus: Corpus) -> None:
        """Refuse a corpus whose annotation is of the wrong kind."""

    def labelled(self, corpus: Corpus) -> Corpus:
        """Leave out of a training or dev corpus the sentences that lack their annotation."""
        return corpus

    def check_held_out(self, train: Corpus, held_out: Corpus) -> None:
        """Refuse a dev or test set that cannot be scored against."""
        self.check_gold(held_out)

    # Training

    def check_settings(self, settings: Settings) -> None:
        """Refuse settings that do not suit the task."""
        return

    def affordable_order(self, settings: Settings, train: Corpus) -> int:
        """Return the order to train with when the user has named none."""
        return settings.order

    def model_family(self, settings: Settings) -> tuple[str, str]:
        """Say, for a file's name and for a title, what sets apart runs that are not compared."""
        return "", ""

    def jackknife_settings(self, settings: Settings) -> Settings | None:
        """Return the settings of the runs that tag this run's input, if it needs such."""
        return None

    @abstractmethod
    def fit_fold(self, settings: Settings, train: Corpus, fold: int) -> dict[str, TrainedModel]:
        """Train the taggers of one jackknife fold, by the column that each predicts."""

    @abstractmethod
    def setup(
        self, settings: Settings, train: Corpus, dev: Corpus | None, given: Precomputed
    ) -> TrainingSetup:
        """Extract the features of a training."""

    @property
    @abstractmethod
    def model_class(self) -> type[TrainedModel]:
        """The class of its trained models."""

    @abstractmethod
    def weight_bytes(self, settings: Settings, size: Size, threads: int) -> float:
        """Return the memory of a training's weights, for a job's request and for a refusal."""

    @abstractmethod
    def data_bytes(self, settings: Settings, size: Size) -> float:
        """Return the memory of a training's corpus and features."""

    @abstractmethod
    def seconds(self, settings: Settings, size: Size) -> float:
        """Return roughly the longest that a training takes."""

    # Scoring

    @abstractmethod
    def sentence_counts(self, gold: Corpus, predicted: Corpus) -> np.ndarray:
        """Count what is correct, predicted and gold, as [sentence, 3]."""

    @abstractmethod
    def score(self, gold: Corpus, predicted: Corpus, *, strict: bool = False) -> dict[str, Any]:
        """Give the full account of aligned predictions, as `mixtron score --json` prints it."""

    def score_files(
        self, gold_path: str, predicted_path: str | None, options: ReadOptions, *, strict: bool
    ) -> dict[str, Any]:
        """Score a predicted file, whose words may be cut from raw text, or one that holds gold."""
        from mixtron.evaluation.retokenised import is_retokenised, score_retokenised

        if predicted_path is None:
            gold, predicted = self.read_both(gold_path, options)
        else:
            gold = self.read_gold(gold_path, options)
            predicted = self.read_predictions(predicted_path, options, gold)
            if is_retokenised(gold, predicted):
                self.check_gold(gold)
                self.check_gold(predicted)
                return score_retokenised(gold, predicted, self.metric, options.encoding)
        require_aligned(gold, predicted)
        return self.score(gold, predicted, strict=strict)

    def units(self, gold: Corpus, predicted: Corpus) -> tuple[Spans, Spans]:
        """Give what `score` compares, as gold's spans and the predicted ones."""
        raise InputError(f"task {self.name} does not say what its units are")

    def unit_counts_by_type(self, gold: Corpus, predicted: Corpus) -> dict[str, np.ndarray]:
        """Count what is correct, predicted and gold of each type, as [sentence, 3]."""
        return counts_by_type(*self.units(gold, predicted), gold.offsets)

    def test_details(self, train: Corpus, test: Corpus, predicted: Corpus) -> dict[str, Any]:
        """Give the scores from which a run stores some beside its metric."""
        return self.score(test, predicted)

    def scored_columns(self, gold: Corpus, model: TrainedModel) -> list[str]:
        """Name the columns that a run's file of predictions holds."""
        return [self.target]

    @abstractmethod
    def read_gold(self, path: str, options: ReadOptions) -> Corpus:
        """Read a file to score against."""

    @abstractmethod
    def read_predictions(self, path: str, options: ReadOptions, gold: Corpus | None) -> Corpus:
        """Read a file that `predict` wrote, given the gold corpus if that came with its words."""

    @abstractmethod
    def read_both(self, path: str, options: ReadOptions) -> tuple[Corpus, Corpus]:
        """Read gold and predictions from one file."""

    def with_blank_words(self, cells: tuple[Any, ...]) -> tuple[Any, ...]:
        """Make a whole token of one that may be just its annotation."""
        return ("_", "_", *cells)
