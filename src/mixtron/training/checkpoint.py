"""Saving a training between epochs, so that a killed one goes on to the very same model."""

import glob
import hashlib
import json
import logging
import os
import time
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from mixtron import migrate
from mixtron.errors import InputError
from mixtron.learners.catalogue import LEARNERS
from mixtron.learners.trainer import Trainer
from mixtron.parallel.mixing import MIXINGS
from mixtron.settings import Settings
from mixtron.storage import atomic
from mixtron.storage.archive import Arrays, Format, prefixed, with_prefix
from mixtron.structures.weights import Shape
from mixtron.tasks import TASKS
from mixtron.training.history import History

log = logging.getLogger(__name__)

CHECKPOINT_FORMAT = Format("checkpoint", 3)
_TRAINING_REVISION = 1  # raise it when an epoch comes to give other weights
_SECONDS_BETWEEN = 30.0
_MOST_OVERHEAD = 0.05  # a large state is saved less often


class Checkpoint:
    """The saved state of one training, which is known by a fingerprint of its settings and data.

    A file at `path` may be the user's or another training's. It is then left alone, and the state
    goes beside it, under a name that ends in a hash.
    """

    def __init__(
        self,
        path: Path,
        shape: Shape,
        identity: Callable[[], Iterable[np.ndarray]],
        settings: Settings,
        kinds: Sequence[str],
        task: str,
    ) -> None:
        self._path, self._shape, self._identity = path, shape, identity
        self._settings, self._kinds = settings, kinds
        self._code = [task, *TASKS.sources([task]), *LEARNERS.sources([settings.learner])]
        self._code += MIXINGS.sources([settings.mixing])
        given = os.environ.get("MIXTRON_CHECKPOINT_SECONDS")
        try:
            self._interval = float(given or _SECONDS_BETWEEN)
        except ValueError as error:
            raise InputError(f"MIXTRON_CHECKPOINT_SECONDS is {given!r}, not a number") from error
        self._adaptive = not given
        self._due = time.monotonic() + self._interval
        self._own: dict[Path, object] = {}  # the files that it may replace, as it last saw them

    @cached_property
    def _fingerprint(self) -> str:
        settings = self._settings.model_dump(mode="json", exclude_defaults=True)
        described = json.dumps([settings, list(self._kinds), self._code], sort_keys=True)
        digest = hashlib.sha256(described.encode())
        for array in self._identity():
            digest.update(np.ascontiguousarray(array).ravel().data)
        return digest.hexdigest()

    @property
    def _places(self) -> list[Path]:
        return [self._path, Path(f"{self._path}-{self._fingerprint[:12]}")]

    def load(self) -> tuple[History, Arrays] | None:
        """Return the history and the trainer's state, if an earlier attempt saved them."""
        atomic.remove_drafts(self._path)
        if not any(self._path.parent.glob(f"{glob.escape(self._path.name)}*")):
            return None  # without hashing the data, which a short training would wait for
        training = self._settings, self._kinds, self._code, self._identity
        migrate.update_checkpoints(self._places, self._fingerprint, *training)
        states = []
        for path in self._places:
            atomic.remove_drafts(path)
            if CHECKPOINT_FORMAT.matches(path):
                states.append(self._read(path))
        state = max(filter(None, states), key=lambda state: len(state[0].epochs), default=None)
        if state:
            log.info("resuming after epoch %d from %s", len(state[0].epochs), self._path)
        return state

    def _read(self, path: Path) -> tuple[History, Arrays] | None:
        self._own[path] = _file_stamp(path)
        try:
            with CHECKPOINT_FORMAT.reading(path) as (header, arrays):
                is_own = header["fingerprint"] == self._fingerprint
                if is_own and header["revision"] == _TRAINING_REVISION:
                    history = History.restored(self._settings, self._shape, header, arrays)
                    return history, prefixed(arrays, "trainer")
        except InputError as error:
            log.warning("%s, so it is not used", error)
            return None
        del self._own[path]
        log.warning("%s is of other data or settings, and is left alone; delete it if stale", path)
        return None

    def save_if_due(self, history: History, trainer: Trainer) -> None:
        """Save the state, if enough time has passed since it was last saved."""
        started = time.monotonic()
        if started < self._due:
            return
        header, arrays = history.stored(self._shape)
        arrays |= with_prefix(trainer.state(), "trainer")
        usual, spare = self._places
        path = usual if _file_stamp(usual) in (None, self._own.get(usual)) else spare
        header |= {"fingerprint": self._fingerprint, "revision": _TRAINING_REVISION}
        CHECKPOINT_FORMAT.write(path, header, arrays)
        self._own[path] = _file_stamp(path)
        spent = time.monotonic() - started
        self._due = started + spent + max(self._interval, self._adaptive * spent / _MOST_OVERHEAD)

    def remove(self) -> None:
        """Remove the files that this training saved, and no others."""
        for path, stamp in self._own.items():
            if _file_stamp(path) == stamp:
                path.unlink(missing_ok=True)


def _file_stamp(path: Path) -> object:
    """Return something that changes whenever the file is replaced, or None if there is none."""
    try:
        status = path.lstat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size
