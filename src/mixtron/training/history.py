"""A training's history holds its curve and its best weights, and decides when to stop."""

from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from mixtron.evaluation.counts import score_of
from mixtron.learners.trainer import Progress
from mixtron.settings import Settings
from mixtron.storage.archive import Arrays, prefixed, with_prefix
from mixtron.structures.weights import Shape, Weights, nonzero, packed, unpacked, weights_from

_SHORTEST_WINDOW = 3  # epochs


def is_steady(errors: list[float] | np.ndarray, epochs: int, tolerance: float) -> bool:
    """Say whether each of the last few epochs has barely moved the training error."""
    return len(errors) > epochs and bool(np.abs(np.diff(errors[-epochs - 1 :])).max() < tolerance)


@dataclass(frozen=True)
class Epoch:
    """One epoch's progress, time and dev scores."""

    number: int
    seconds: float  # measured, without scoring dev
    progress: Progress
    dev: dict[str, float]  # by kind of weights; empty if dev was not scored


@dataclass
class Best:
    """The weights that dev has liked best so far."""

    epoch: int
    score: float | None
    weights: Weights
    waited: int = 0  # dev scores since


@dataclass(frozen=True)
class Stop:
    """A stop says why a training ended."""

    reason: str
    converged: bool


@dataclass
class History:
    """The epochs of a training so far, and the best weights of each kind."""

    settings: Settings
    epochs: list[Epoch] = field(default_factory=list)
    best: dict[str, Best] = field(default_factory=dict)
    dev_counts: dict[str, list[np.ndarray]] = field(default_factory=dict)  # per scored epoch

    def offer(self, kind: str, epoch: int, weights: Weights, counts: np.ndarray) -> float:
        """Keep the weights if they are the best so far, or the final ones. Return their score."""
        self.dev_counts.setdefault(kind, []).append(counts.astype(np.int32))
        score, best = score_of(counts), self.best.get(kind)
        if best is None or self.settings.final_weights or self._is_beaten(best, score):
            self.best[kind] = Best(epoch, score, weights)
        else:
            best.waited += 1
        return score

    def _is_beaten(self, best: Best, score: float) -> bool:
        return score > (best.score or 0) and not self._out_of_patience(best)

    def _out_of_patience(self, best: Best) -> bool:
        """Tell whether this kind of weights has given up. Each does so on its own."""
        return 0 < self.settings.patience <= best.waited

    def stop_by_training(self, number: int, progress: Progress) -> Stop | None:
        """Stop if the epoch that has just run is the last, whatever dev says of it."""
        if progress.finished:
            cause = (
                "the objective is at its minimum" if progress.objective else "the counts are done"
            )
            return Stop("no training mistakes are left" if progress.mistakes == 0 else cause, True)
        errors = [p.train_error or 0 for p in (*(e.progress for e in self.epochs), progress)]
        errors = errors[:: self.settings.epochs_a_mix]  # between mixes, shards fit only their own
        if self.settings.tolerance and self.settings.online and (stop := self._levelled(errors)):
            return stop
        if number >= self.settings.epochs:
            return Stop(f"the limit of {self.settings.epochs} epochs was reached", False)
        return None

    def _levelled(self, errors: list[float]) -> Stop | None:
        """Stop if the training error has levelled off, by McDonald et al.'s rule or by ours."""
        tolerance, steady = self.settings.tolerance, self.settings.steady_epochs
        if steady:
            if is_steady(errors, steady, tolerance):
                return Stop(f"training mistakes have barely moved for {steady} epochs", True)
            return None
        # With many shards, three epochs' progress is lost in their noise, so the window grows.
        window = max(_SHORTEST_WINDOW, len(errors) // 4)
        if len(errors) >= 2 * window:
            before, recent = np.reshape(errors[-2 * window :], (2, window)).mean(axis=1)
            if before - recent < tolerance:
                return Stop(f"training mistakes have barely fallen for {window} epochs", True)
        return None

    def stop_by_patience(self) -> Stop | None:
        """Stop if dev has waited too long for a better score."""
        if self.best and all(map(self._out_of_patience, self.best.values())):
            waited = self.settings.patience * max(
                self.settings.score_every, self.settings.epochs_a_mix
            )
            return Stop(f"dev has not improved for {waited} epochs", False)
        return None

    def stored(self, shape: Shape) -> tuple[dict[str, Any], Arrays]:
        """Return it as a checkpoint's header and arrays."""
        arrays = {f"counts.{kind}": np.stack(counts) for kind, counts in self.dev_counts.items()}
        for kind, best in self.best.items():
            arrays |= with_prefix(packed(nonzero(best.weights), shape), kind)
        bests = {kind: (best.epoch, best.score, best.waited) for kind, best in self.best.items()}
        return {"epochs": [asdict(epoch) for epoch in self.epochs], "best": bests}, arrays

    @classmethod
    def restored(
        cls, settings: Settings, shape: Shape, header: dict[str, Any], arrays: Arrays
    ) -> "History":
        """Make it again from what `stored` gave."""
        epochs = [Epoch(**e | {"progress": Progress(**e["progress"])}) for e in header["epochs"]]
        history = cls(settings, epochs)
        for kind, (epoch, score, waited) in header["best"].items():
            weights = weights_from(unpacked(prefixed(arrays, kind), shape), shape)
            history.best[kind] = Best(epoch, score, weights, waited)
        history.dev_counts = {kind: list(c) for kind, c in prefixed(arrays, "counts").items()}
        return history
