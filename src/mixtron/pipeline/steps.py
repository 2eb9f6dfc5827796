"""A rule does its work by `python -m mixtron.pipeline.steps SNAPSHOT STEP ARGUMENTS... LOG`.

A step is a function of this module, or as `training.NAME` of that one. This is not a public
interface. Each step imports only what it needs, since numba and pandas are slow to load.
"""

import json
import logging
import pkgutil
import sys
from collections.abc import Mapping
from pathlib import Path

from mixtron import console
from mixtron.errors import InputError
from mixtron.pipeline.rule_inputs import corpus_json, digest_path
from mixtron.pipeline.snapshot import Snapshot
from mixtron.pipeline.status import record_runs
from mixtron.runs.corpus_keys import UserFiles
from mixtron.runs.folders import CORPORA, DOWNLOADS, LOGS
from mixtron.runs.stored import CORPUS_RECORD_FORMAT, is_done, write_json
from mixtron.sources.registry import CorpusSpec, registry
from mixtron.storage import atomic
from mixtron.tasks import TASKS

log = logging.getLogger("mixtron.pipeline")

# The least that these steps show on the console. A step's log file gets everything.
_SHOWN = {
    "training": logging.ERROR,
    "save_model": logging.ERROR,
    "write_report": logging.WARNING,
    "prepare_several": logging.WARNING,
}


def fetch_datasets(snapshot: Snapshot, names: str, marker: str) -> None:
    """Get every dataset that the plan needs."""
    _fetch(names.split(","))
    atomic.write(Path(marker), "")


def compile_code(snapshot: Snapshot, marker: str) -> None:
    """Fill the cache of compiled kernels."""
    from mixtron.training.warm_up import warm_up

    log.info("loading the compiled code; the first time, compiling takes up to a minute")
    warm_up()
    atomic.write(Path(marker), "")


def prepare(snapshot: Snapshot, name: str, key: str, spec_json: str) -> None:
    """Read a corpus, and store its train, dev and test sets."""
    _prepare(snapshot, name, key, spec_json)
    _warn_of_few_sentences({name: key})


def prepare_several(snapshot: Snapshot, *keys: str) -> None:
    """Prepare some corpora, each with a log of its own, and name all that cannot be read."""
    plan, failed = snapshot.plan(), 0
    for key in keys:
        with console.also_logging_to(LOGS / "prepare_corpus" / f"{key}.log"):
            try:
                _prepare(snapshot, plan.by_key[key].name, key, corpus_json(plan, key))
            except (InputError, OSError) as error:
                log.error("%s", console.describe(error))
                failed += 1
    if failed:
        sys.exit(console.BAD_INPUT)
    _warn_of_few_sentences({plan.by_key[key].name: key for key in keys})


def _prepare(snapshot: Snapshot, name: str, key: str, spec_json: str) -> None:
    from mixtron.sources.prepare import files_of, prepare

    spec = CorpusSpec.model_validate_json(spec_json)
    own = UserFiles(*snapshot.user_files[name]) if name in snapshot.user_files else None
    if not own:  # which checks the downloads again, since the key stands for their checksums
        _fetch([str(spec.dataset)])
    files = {s: [*map(Path, p)] for s, p in own.paths.items()} if own else files_of(spec, DOWNLOADS)
    try:
        splits, record = prepare(spec, files)
        for split in ("dev", "test"):
            TASKS[spec.task].check_held_out(splits["train"], splits[split])
    except InputError as error:
        if name in snapshot.rows:
            advice = ". In a sheet, such an option is a column" * (" --" in str(error))
            raise InputError(f"{name}: {error}{advice}", snapshot.rows[name]) from error
        raise
    if own and UserFiles.of(files) != own:
        raise InputError("its files were edited after the pipeline started; start again", name)
    for split, corpus in splits.items():
        corpus.save(CORPORA / key / f"{split}.bin")
    header = {"format": CORPUS_RECORD_FORMAT, "spec": json.loads(spec_json)}
    write_json(CORPORA / key / "corpus.json", header | record)


def _warn_of_few_sentences(keys: Mapping[str, str]) -> None:
    from mixtron.experiments.texts import size_warnings

    for warning in size_warnings(keys):
        log.warning("%s", warning)


def extract(snapshot: Snapshot, name: str) -> None:
    """Store the training features that a run shares with others."""
    from mixtron.jit.threads import ONE_THREAD
    from mixtron.runs.inputs import load_splits, precomputed
    from mixtron.training.tagger_setup import blank_extractor

    run = snapshot.run(name)
    train, given = load_splits(run.corpus, run.fold)["train"], precomputed(run)
    blank = blank_extractor(run.settings, train, len(train.column("label").types), given)
    given.extract(blank, train, ONE_THREAD)


def make_lexicon(snapshot: Snapshot, name: str, key: str) -> None:
    """Store one of a run's lexicons: read its file, or induce it, and put vectors into classes."""
    from mixtron.runs.inputs import lexicon_of

    run = snapshot.run(name)
    lexicon_of(run, next(source for source, own in run.lexicons.items() if own == key))


def save_model(snapshot: Snapshot, *paths: str) -> None:
    """Write the model that dev likes best on each corpus, to a file of that corpus's name."""
    from mixtron.experiments.chosen import save_chosen_model

    plan = snapshot.plan()
    for path in map(Path, paths):
        save_chosen_model(plan, plan.models[path.stem].name, path)


def write_report(snapshot: Snapshot) -> None:
    """Write every table and figure, the report and its summary."""
    from mixtron.report.outputs import write_outputs

    log.info("%s", write_outputs(plan := snapshot.plan()))
    record_runs(plan, "tables")


def write_partial_report(snapshot: Snapshot) -> None:
    """Write the tables and the report of the runs that are done, after others have failed."""
    from mixtron.report.outputs import write_outputs

    plan = snapshot.plan()
    digest_path(plan, "report").unlink(missing_ok=True)  # so that the next start makes them again
    log.warning("%s", write_outputs(plan))


def mark_old_report(snapshot: Snapshot) -> None:
    """Say on the report of an earlier start that runs of this one are missing."""
    from mixtron.report.page import mark_as_old

    if not all(map(is_done, (plan := snapshot.plan()).runs.values())):
        digest_path(plan, "report").unlink(missing_ok=True)
        mark_as_old(plan)


def refresh_reference(snapshot: Snapshot) -> None:
    """Make this run's tables the reference."""
    from mixtron.report import reference

    log.info("refreshed %s", reference.refresh(snapshot.plan()))


def rebuild_reference(snapshot: Snapshot) -> None:
    """Make the reference's tables and figures again from its evidence."""
    from mixtron.report import reference

    log.info("rebuilt %s", reference.rebuild(snapshot.plan()))


def compare_reference(snapshot: Snapshot) -> None:
    """Check this run's tables against the reference."""
    from mixtron.report import reference

    log.info("%s", reference.compare(snapshot.plan()))


def _fetch(names: list[str]) -> None:
    from mixtron.sources.fetch import fetch

    fetch({name: registry().datasets[name] for name in names}, DOWNLOADS)


def main() -> None:
    """Run the step that the command line names."""
    snapshot, name, *arguments, log_path = sys.argv[1:]
    module, _, function = name.rpartition(".")
    step = pkgutil.resolve_name(f"mixtron.pipeline.{name}") if module else globals()[function]
    with console.command(_SHOWN.get(module or function, logging.INFO), Path(log_path)):
        step(Snapshot.activate(Path(snapshot)), *arguments)


if __name__ == "__main__":
    main()
