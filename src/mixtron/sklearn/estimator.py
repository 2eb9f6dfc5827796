"""The estimator `CRF`, with the arguments, methods and attributes of sklearn-crfsuite's."""

import os
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError

from mixtron.config.limits import available_cores
from mixtron.corpus.schemes import NOT_KNOWN
from mixtron.errors import InputError
from mixtron.evaluation.counts import agreement
from mixtron.models.model import MODEL_FORMAT, Candidates
from mixtron.models.tagger import Tagger
from mixtron.parallel.communicator import Communicator
from mixtron.sklearn.arguments import TASK, checked
from mixtron.sklearn.attributes import AttributeCorpus, corpus_of
from mixtron.sklearn.fitted import Fitted, Table
from mixtron.sklearn.setup import AttributeSetup
from mixtron.storage import atomic
from mixtron.training.fit import FitOptions, fit
from mixtron.training.history import Epoch
from mixtron.training.setup import Precomputed


class CRF(BaseEstimator):
    """A linear-chain CRF or perceptron on your own feature dicts, as a scikit-learn estimator.

    The arguments up to `trainer_cls` are sklearn-crfsuite's, and None stands for CRFsuite's
    default. `fit` refuses any that it cannot honour. `random_state` seeds the shuffles of `ap` and
    `pa`, which may train on several `shards`. It uses at most so many `threads`, by default all the
    cores, and they never change the model. With `warm_start`, `fit` goes on from the last weights.
    """

    _model: Fitted | None = None
    training_log_: SimpleNamespace | None = None

    def __init__(
        self,
        algorithm: str | None = None,
        min_freq: float | None = None,
        all_possible_states: bool | None = None,
        all_possible_transitions: bool | None = None,
        c1: float | None = None,
        c2: float | None = None,
        max_iterations: int | None = None,
        num_memories: int | None = None,
        epsilon: float | None = None,
        period: int | None = None,
        delta: float | None = None,
        linesearch: str | None = None,
        max_linesearch: int | None = None,
        calibration_eta: float | None = None,
        calibration_rate: float | None = None,
        calibration_samples: int | None = None,
        calibration_candidates: int | None = None,
        calibration_max_trials: int | None = None,
        pa_type: int | None = None,
        c: float | None = None,
        error_sensitive: bool | None = None,
        averaging: bool | None = None,
        variance: float | None = None,
        gamma: float | None = None,
        verbose: bool = False,
        model_filename: str | os.PathLike[str] | None = None,
        keep_tempfiles: bool = False,
        trainer_cls: type | None = None,
        *,
        random_state: int | np.random.RandomState | None = None,
        threads: int | None = None,
        warm_start: bool = False,
        shards: int = 1,
    ) -> None:
        self.verbose, self.model_filename = verbose, model_filename  # and every other, likewise:
        self.__dict__.update((name, own) for name, own in locals().items() if name != "self")

    def fit(self, X: Any, y: Any, X_dev: Any = None, y_dev: Any = None) -> Self:
        """Train on sentences of feature dicts. A label that is not known is None.

        A dev set is scored after each iteration, for `training_log_`, and changes nothing.
        """
        arguments, log = checked(self.get_params(deep=False)), list[dict[str, Any]]()
        if y is None or (X_dev is None) != (y_dev is None):
            raise InputError("pass y with X, and y_dev with X_dev")
        path = None if self.model_filename is None else Path(self.model_filename)
        if path:
            MODEL_FORMAT.check_target(path)
        train = corpus_of(X, y)
        dev = None if X_dev is None else corpus_of(X_dev, y_dev, ("X_dev", "y_dev"))
        if train.column("label").types == [NOT_KNOWN]:
            raise InputError("every label in y is None")

        def note(epoch: Epoch) -> None:
            log.append(_logged(epoch))
            if self.verbose:
                print(*(f"{key}={value:.8g}" for key, value in log[-1].items()), flush=True)

        earlier = self._model if arguments.warm_start else None  # a clone reads no other's file
        start = Precomputed(earlier.tagger if earlier else None)
        options = FitOptions(Communicator(available_cores(arguments.threads)), on_epoch=note)
        setup = partial(AttributeSetup, arguments)
        result = fit(TASK, arguments.settings(), train, dev, start, options, setup)
        self._model = Fitted.of(result.model)
        self.training_log_ = SimpleNamespace(iterations=log, last_iteration=log[-1])
        if path:
            MODEL_FORMAT.check_target(path)  # a file may have taken the name meanwhile
            atomic.write(path, self._model.stored)
        return self

    def predict(self, X: Any, known: Any = None) -> np.ndarray:
        """Predict each sentence's labels. `known` has, for each token, a label to keep or None."""
        tagger, corpus = self._applied(X, known)
        return np.array(tagger.predict(corpus), dtype=object)

    def predict_single(self, xseq: Any, known: Any = None) -> list[str]:
        """Predict the labels of one sentence."""
        tagger, corpus = self._applied([xseq], None if known is None else [known])
        return tagger.predict(corpus)[0]

    def predict_marginals(self, X: Any, known: Any = None) -> np.ndarray:
        """Give each token a dict of its labels' probabilities."""
        return np.array(self._marginals(X, known), dtype=object)

    def predict_marginals_single(self, xseq: Any, known: Any = None) -> list[dict[str, float]]:
        """Do so for one sentence."""
        return self._marginals([xseq], None if known is None else [known])[0]

    def predict_nbest(self, X: Any, nbest: int, known: Any = None) -> list[Candidates]:
        """List each sentence's `nbest` best labellings, exactly, each with its score."""
        tagger, corpus = self._applied(X, known)
        return tagger.predict_nbest(corpus, nbest)

    def score(self, X: Any, y: Any) -> float:
        """Give the share of the known labels that it predicts."""
        corpus = corpus_of(X, y)
        gold = corpus.column("label")
        if y is None or gold.types == [NOT_KNOWN]:
            raise InputError("y has no label to score against")
        is_right = agreement(gold, self._required().label(corpus))
        return float(is_right.sum() / max(gold.where(NOT_KNOWN.__ne__).sum(), 1))

    def _marginals(self, sentences: Any, known: Any) -> list[list[dict[str, float]]]:
        tagger, corpus = self._applied(sentences, known)
        labels, pairs = tagger.labels, tagger.tagging_of(corpus).pair_marginals(tagger.weights)
        tokens = (np.minimum(own.sum(axis=1), 1).tolist() for own in pairs)
        return [[dict(zip(labels, row, strict=True)) for row in own] for own in tokens]

    def _applied(self, sentences: Any, known: Any) -> tuple[Tagger, AttributeCorpus]:
        tagger = self._required() if known is None else self._required().keeping_labels()
        return tagger, corpus_of(sentences, known, ("X", "known"))

    @property
    def classes_(self) -> list[str] | None:
        """The labels, in the order of their first occurrence. Before `fit`, all these are None."""
        return own.tagger.labels if (own := self._fitted()) else None

    @property
    def attributes_(self) -> list[str] | None:
        """The attributes that have any weight."""
        return list(own.attributes) if (own := self._fitted()) else None

    @property
    def num_attributes_(self) -> int | None:
        """The number of those."""
        return len(own.attributes) if (own := self._fitted()) else None

    @property
    def state_features_(self) -> Table | None:
        """The weights that are not 0, by (attribute, label)."""
        return own.weights[0] if (own := self._fitted()) else None

    @property
    def transition_features_(self) -> Table | None:
        """The weights that are not 0, by (previous label, label)."""
        return own.weights[1] if (own := self._fitted()) else None

    @property
    def size_(self) -> int | None:
        """The bytes of its model file."""
        return len(own.stored) if (own := self._fitted()) else None

    def _fitted(self) -> Fitted | None:
        """Give the model that was fitted, or else any that `model_filename` holds."""
        path = Path(self.model_filename) if self.model_filename else None
        if self._model is None and path and path.exists() and path.stat().st_size:
            self._model = Fitted(path)
        return self._model

    def _required(self) -> Tagger:
        if own := self._fitted():
            return own.tagger
        lacking = f", and there is no model in {self.model_filename}" * bool(self.model_filename)
        raise NotFittedError(f"this CRF has not been fitted{lacking}")

    def __sklearn_is_fitted__(self) -> bool:
        return self._fitted() is not None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.target_tags.required = False, True
        return tags

    def __getstate__(self) -> dict[str, Any]:
        """Hold the model as the bytes of its file, which every later release opens."""
        return dict(super().__getstate__(), _model=self._model and self._model.stored)

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state | {"_model": state["_model"] and Fitted.of(state["_model"])})


def _logged(epoch: Epoch) -> dict[str, Any]:
    """Describe an iteration by python-crfsuite's keys. An online learner's loss is its mistakes."""
    progress = epoch.progress
    loss = progress.mistakes if progress.objective is None else progress.objective
    dev = {"item_accuracy_float": max(epoch.dev.values()) / 100} if epoch.dev else {}
    return {"num": epoch.number, "time": round(epoch.seconds, 3), "loss": loss} | dev
