"""The work of each rule, as `python -m mixtron.pipeline.steps SNAPSHOT STEP ARGUMENTS... LOG`.

This is not a public interface. Each step imports only what it needs.
"""

import json
import logging
import sys
from collections.abc import Callable
from pathlib import Path

from mixtron import console
from mixtron.errors import InputError
from mixtron.pipeline.queues import claim
from mixtron.pipeline.run_jobs import is_stored, train_in_turn
from mixtron.pipeline.snapshot import Snapshot
from mixtron.runs.corpus_keys import UserFiles
from mixtron.runs.folders import CORPORA, DOWNLOADS
from mixtron.runs.stored import CORPUS_RECORD_FORMAT, write_json
from mixtron.sources.registry import CorpusSpec, registry
from mixtron.storage import atomic
from mixtron.tasks import TASKS

log = logging.getLogger("mixtron.pipeline")

_FEW_SENTENCES = 30


def fetch(snapshot: Snapshot, names: str, marker: str) -> None:
    """Get every dataset that the plan needs."""
    _fetch(names.split(","))
    atomic.write(Path(marker), "")


def compile_code(snapshot: Snapshot, marker: str) -> None:
    """Fill the cache of compiled kernels."""
    from mixtron.pipeline.warm_up import warm_up

    log.info("loading the compiled code; the first time, compiling takes up to a minute")
    warm_up()
    atomic.write(Path(marker), "")


def prepare(snapshot: Snapshot, name: str, key: str, spec_json: str) -> None:
    """Read a corpus, and store its train, dev and test sets."""
    from mixtron.sources.prepare import files_of, prepare

    spec = CorpusSpec.model_validate_json(spec_json)
    own = UserFiles(*snapshot.user_files[name]) if name in snapshot.user_files else None
    if not own:  # which checks the downloads again, since the key stands for their checksums
        _fetch([str(spec.dataset)])
    files = {s: [*map(Path, p)] for s, p in own.paths.items()} if own else files_of(spec, DOWNLOADS)
    splits, record = prepare(spec, files)
    if own and UserFiles.of(files) != own:
        raise InputError("its files were edited after the pipeline started; start again", name)
    if (size := min(len(splits["dev"]), len(splits["test"]))) < _FEW_SENTENCES:
        cause = f"dev or test has {size} sentences, too few to trust any interval"
        log.warning("%s: %s", spec.title, cause)
    for split, corpus in splits.items():
        if split != "train":
            TASKS[spec.task].check_held_out(splits["train"], corpus)
        corpus.save(CORPORA / key / f"{split}.bin")
    header = {"format": CORPUS_RECORD_FORMAT, "spec": json.loads(spec_json)}
    write_json(CORPORA / key / "corpus.json", header | record)


def extract(snapshot: Snapshot, run_json: str) -> None:
    """Store the training features that a run shares with others."""
    from mixtron.jit.threads import ONE_THREAD
    from mixtron.runs.inputs import load_splits, precomputed
    from mixtron.training.tagger_setup import blank_extractor

    (run,) = snapshot.runs_named(run_json)
    train, given = load_splits(run.corpus, run.fold)["train"], precomputed(run)
    blank = blank_extractor(run.settings, train, len(train.column("label").types), given)
    given.extract(blank, train, ONE_THREAD)


def make_lexicon(snapshot: Snapshot, run_json: str, key: str) -> None:
    """Store one of a run's lexicons: read its file, or induce it, and put vectors into classes."""
    from mixtron.runs.inputs import lexicon_of

    (run,) = snapshot.runs_named(run_json)
    lexicon_of(run, next(source for source, own in run.lexicons.items() if own == key))


def train(snapshot: Snapshot, run_json: str, ranks: str, threads: str, scores: str) -> None:
    """Train one run, on threads or on MPI ranks."""
    from mixtron.experiments.execute import ModelKeeping, execute
    from mixtron.parallel.mpi import open_communicator

    (run,), folder = snapshot.runs_named(run_json), Path(scores).parent
    with open_communicator(int(threads), int(ranks) if int(ranks) > 1 else None) as communicator:
        is_probe = folder != run.folder
        if is_probe or not communicator.broadcast(lambda: is_stored(run)):
            keeping = ModelKeeping(snapshot.folder, snapshot.keeps_models)
            execute(run, communicator, folder, None if is_probe else keeping)


def train_queue(
    snapshot: Snapshot, runs_json: str, finished: str, threads: str, marker: str
) -> None:
    """Train the runs that no other job of a queue takes first; "skip" or "retrain" the finished."""
    claimed = (run for run in snapshot.runs_named(runs_json) if claim(run, Path(marker)))
    train_in_turn(claimed, int(threads), snapshot, retrain=finished == "retrain")
    atomic.write(Path(marker), "")


def train_pack(snapshot: Snapshot, runs_json: str, threads: str, marker: str) -> None:
    """Train all of a pack's runs that are not finished."""
    train_in_turn(snapshot.runs_named(runs_json), int(threads), snapshot)
    atomic.write(Path(marker), "")


def save_model(snapshot: Snapshot, corpus: str, path: str) -> None:
    """Write the model that dev likes best on a corpus."""
    from mixtron.experiments.chosen import save_chosen_model

    save_chosen_model(snapshot.plan(), corpus, Path(path))


def report(snapshot: Snapshot) -> None:
    """Write the table of runs, the report and its summary."""
    from mixtron.report.outputs import write_outputs

    write_outputs(snapshot.plan())


def salvage(snapshot: Snapshot) -> None:
    """Write the tables and the report of the runs that are done, after others have failed."""
    from mixtron.report.outputs import write_outputs

    log.warning("%s", write_outputs(snapshot.plan()))


def refresh(snapshot: Snapshot) -> None:
    """Make this run's tables the reference."""
    from mixtron.report import reference

    log.info("refreshed %s", reference.refresh(snapshot.plan()))


def compare(snapshot: Snapshot) -> None:
    """Check this run's tables against the reference."""
    from mixtron.report import reference

    log.info("%s", reference.compare(snapshot.plan()))


def _fetch(names: list[str]) -> None:
    from mixtron.sources.fetch import fetch

    fetch({name: registry().datasets[name] for name in names}, DOWNLOADS)


# What each step shows on the console. Its log file gets everything.
_STEPS: dict[Callable[..., None], int] = {
    **dict.fromkeys(
        [fetch, compile_code, prepare, make_lexicon, extract, refresh, compare], logging.INFO
    ),
    **dict.fromkeys([report, salvage], logging.WARNING),
    **dict.fromkeys([train, train_queue, train_pack, save_model], logging.ERROR),
}


def main() -> None:
    """Run the step that the command line names."""
    snapshot, name, *arguments, log_path = sys.argv[1:]
    step = next(step for step in _STEPS if step.__name__ == name)
    with console.command(_STEPS[step], Path(log_path)):
        step(Snapshot.activate(Path(snapshot)), *arguments)


if __name__ == "__main__":
    main()
