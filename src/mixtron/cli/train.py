"""`mixtron train` gathers the settings, trains a model and writes it."""

import logging
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from mixtron.config import yamltext
from mixtron.corpus.files import read_corpus
from mixtron.corpus.options import ReadOptions
from mixtron.errors import InputError, unknown
from mixtron.features.template_files import preset_names
from mixtron.models.loading import AUTO, load_model
from mixtron.models.model import MODEL_FORMAT
from mixtron.parallel.mpi import open_communicator
from mixtron.settings import Settings
from mixtron.tasks import TASKS
from mixtron.training.fit import FitOptions
from mixtron.training.history import Epoch
from mixtron.training.request import TrainingRequest
from mixtron.training.warm_up import compiling_ahead

log = logging.getLogger(__name__)


def gather_settings(
    flags: dict[str, Any], preset: str | None, template: str | None, overrides: list[str]
) -> dict[str, Any]:
    """Join the settings that the options give, and refuse one that is given twice."""
    if preset and template:
        raise InputError("give --features or --template, not both")
    if preset and preset not in preset_names() and not os.path.lexists(preset):
        raise InputError(unknown("preset", preset, preset_names()))
    if template in preset_names():
        template = f"./{template}"
    given = {key: value for key, value in flags.items() if value not in (None, [])}
    if preset or template:
        given["features"] = preset or template
    for override in overrides:
        key, equals, value = override.partition("=")
        if not equals:
            raise InputError(f"--set takes KEY=VALUE, not {override!r}")
        if key.strip() in given:
            raise InputError(f"{key.strip()} is given twice")
        given[key.strip()] = yamltext.parse(value, f"--set {key}")
    return given


def run(
    train_path: str,
    dev_path: str | None,
    output: str,
    init_path: str | None,
    task: str,
    given: dict[str, Any],
    reading: ReadOptions,
    threads: int | None,
    ranks: int | None,
    pos_taggers: list[str],
) -> None:
    """Train a model and write it."""
    with (
        open_communicator(threads, ranks) as communicator,
        compiling_ahead(TASKS[task].model_kind, 1 if ranks else communicator.threads),
    ):
        init = None if init_path is None else load_model(Path(init_path))
        request = TrainingRequest(task, given, init, pos_taggers)
        target = _checked_output(Path(output), pos_taggers)
        reading = TASKS[task].reading(reading)
        train = TASKS[task].learnable(read_corpus(train_path, reading))
        dev = None if dev_path is None else TASKS[task].labelled(read_corpus(dev_path, reading))
        log.info(
            "%s: %s sentences, %s tokens", train.source, f"{len(train):,}", f"{train.tokens:,}"
        )
        metric, checkpoint = TASKS[task].metric_title, Path(f"{target}.checkpoint")
        with _epoch_display(request.settings, metric) as show:
            outcome = request.fit(train, dev, FitOptions(communicator, checkpoint, show))
        for model in outcome.models.values():
            MODEL_FORMAT.check_target(target)  # a file may have taken the name meanwhile
            model.save(target)
            outcome.remove_checkpoints()
            card = model.card
            score = "" if card.dev_score is None else f" (dev {metric} {card.dev_score:.2f})"
            log.info("stopped: %s", outcome.stop.reason)
            log.info("kept epoch %d%s in %s", card.epoch, score, target)


def _checked_output(target: Path, pos_taggers: list[str]) -> Path:
    """Refuse, before the training, an output that cannot or must not be written."""
    MODEL_FORMAT.check_target(target)
    if target.exists() and any(target.samefile(name) for name in pos_taggers if name != AUTO):
        raise InputError("the model would overwrite this input", target)
    return target


@contextmanager
def _epoch_display(settings: Settings, metric: str) -> Iterator[Callable[[Epoch], None]]:
    """Yield what prints a line for an epoch, above a progress bar if stderr is a terminal."""
    bar: Any = None

    def show(epoch: Epoch) -> None:
        nonlocal bar
        if sys.stderr.isatty():
            from tqdm import tqdm  # slow to import

            if bar is None:
                bar = stack.enter_context(tqdm(total=settings.epochs, unit="epoch", leave=False))
            bar.update(epoch.number - bar.n)
        if epoch.dev or epoch.number % settings.score_every == 0:
            parts = [f"epoch {epoch.number:3}"]
            if epoch.progress.mistakes is not None:
                parts.append(f"mistakes {epoch.progress.mistakes:6}")
            if epoch.progress.objective is not None:
                parts.append(f"objective {epoch.progress.objective:10.2f}")
            parts += [f"dev {metric} {score:.2f}" for score in epoch.dev.values()]
            write = print if bar is None else bar.write
            write("  ".join([*parts, f"{epoch.seconds:.2f} s"]), file=sys.stderr)

    with ExitStack() as stack:
        yield show
