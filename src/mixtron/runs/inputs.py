"""Loading what a run is trained on: its corpus, lexicons, features and upstream taggers."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache, partial

from mixtron.corpus.partial_labels import wholly_labelled
from mixtron.corpus.table import Corpus
from mixtron.features.lexicons.settings import LexiconSource
from mixtron.features.lexicons.table import Lexicon
from mixtron.models.loading import load_model
from mixtron.models.model import TrainedModel
from mixtron.runs.features import cached_features
from mixtron.runs.folders import CORPORA, FEATURES
from mixtron.runs.lexicons import stored_lexicon
from mixtron.runs.run import Fold, Run
from mixtron.runs.stored import Row
from mixtron.sources.held_out import fold_splits
from mixtron.sources.registry import SPLITS
from mixtron.training.fit import fit_fold
from mixtron.training.segmenter import trained_segmenter
from mixtron.training.setup import Precomputed


def load_splits(corpus: str, fold: Fold | None = None) -> dict[str, Corpus]:
    """Load a prepared corpus's train, dev and test sets, or those of one of its folds."""
    splits = {split: Corpus.load(CORPORA / corpus / f"{split}.bin") for split in SPLITS}
    return fold_splits(splits, *fold) if fold else splits


def labelled_splits(corpus: str, fold: Fold | None = None) -> dict[str, Corpus]:
    """Load them with no partly labelled sentence, which only ordinary runs can learn from."""
    splits = load_splits(corpus, fold)
    return splits | {"train": wholly_labelled(splits["train"])}


@lru_cache(1)
def segmenter_of(corpus: str, fold: Fold | None = None) -> TrainedModel | None:
    """Train the segmenter that the kept models of a corpus carry, if its script needs one."""
    return trained_segmenter(load_splits(corpus, fold)["train"])


def precomputed(run: Run) -> Precomputed:
    """Gather what earlier jobs have made for an ordinary run."""
    jackknife = list(map(fold_models, run.upstream))
    given = Precomputed(jackknife=jackknife, lexicon=lambda source, _: lexicon_of(run, source))
    if not run.stores_features:
        return given
    return replace(given, extract=partial(cached_features, FEATURES / run.features_key))


def lexicon_of(run: Run, source: LexiconSource) -> Lexicon:
    """Load one of a run's lexicons, or make it."""
    key = run.lexicons[source]
    return stored_lexicon(source, key, lambda: load_splits(run.corpus, run.fold)["train"])


def train_fold(run: Run, fold: int) -> Iterable[Row]:
    """Train the taggers of one jackknife fold, and keep them in the run's folder."""
    train = labelled_splits(run.corpus, run.fold)["train"]
    for column, model in fit_fold(run.task, run.settings, train, fold).items():
        model.save(run.folder / f"{column}.model")
    return []


def fold_models(run: Run) -> dict[str, TrainedModel]:
    """Load the taggers that `train_fold` kept, by the column that each predicts."""
    return {path.stem: load_model(path) for path in sorted(run.folder.glob("*.model"))}
