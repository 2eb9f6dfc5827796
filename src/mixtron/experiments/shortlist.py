"""Keeping runs' models: all of them, or the few that score highest on dev until one is chosen."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from mixtron.errors import InputError
from mixtron.models.loading import load_model
from mixtron.models.model import TrainedModel
from mixtron.runs.run import Run
from mixtron.storage import atomic

log = logging.getLogger(__name__)

_LENGTH = 3


def keep_models(run: Run, models: Mapping[str, TrainedModel]) -> None:
    """Store each of a run's models in its own folder, as KIND.model."""
    for kind, model in models.items():
        model.card = replace(
            model.card, settings=model.card.settings.model_copy(update={"weights": kind})
        )
        try:
            model.save(run.folder / f"{kind}.model")
        except InputError as error:  # the run's scores are of use without it
            log.warning("the model is not kept: %s", error)


class Shortlist:
    """A folder of files DEV_KIND_RUN.model, which jobs that run side by side may share."""

    def __init__(self, config_folder: Path, corpus: str) -> None:
        self._folder = config_folder / "shortlists" / corpus

    def offer(self, run: Run, models: Mapping[str, TrainedModel]) -> None:
        """Store those of a run's models that are among the best so far, in place of the worst."""
        offered = {
            self._folder / f"{model.card.dev_score:09.5f}_{kind}_{run.name}.model": model
            for kind, model in models.items()
        }
        for earlier in (path for kind in models for path in self._files_of(run, kind)):
            earlier.unlink(missing_ok=True)  # of the same run, which is being trained again
        for path in offered.keys() & sorted({*offered, *self._files()})[-_LENGTH:]:
            try:
                offered[path].save(path)
            except InputError as error:  # the run's scores are of use without it
                log.warning("the model is not put on the shortlist: %s", error)
        for displaced in sorted(self._files())[:-_LENGTH]:
            displaced.unlink(missing_ok=True)

    def model(self, run: Run, kind: str) -> TrainedModel | None:
        """Load a run's model, if it is here or in the run's folder, and undamaged."""
        for path in [*self._files_of(run, kind), *run.folder.glob(f"{kind}.model")]:
            try:
                return load_model(path)
            except InputError as error:
                log.warning("%s", error)
        return None

    def keep_only(self, run: Run, kind: str) -> None:
        """Drop all but the chosen model, which may be chosen again after the config has grown."""
        for path in set(self._files()) - set(self._files_of(run, kind)):
            path.unlink(missing_ok=True)
        atomic.remove_drafts_in(self._folder)  # of models that were displaced before a second try

    def _files(self) -> list[Path]:
        return list(self._folder.glob("[0-9]*.model"))

    def _files_of(self, run: Run, kind: str) -> list[Path]:
        return [path for path in self._files() if path.name.endswith(f"_{kind}_{run.name}.model")]
