"""This module brings what earlier releases stored up to date. No other knows of them.

Release 0.1 named a user's corpus without its content, listed no files in a run's scores, and kept
the rows of several runs in one file of results/trials/. Release 0.2 named the run of a method by
its function's place in the package.
"""

import glob
import hashlib
import json
import logging
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from mixtron.config.limits import MANY_LABELS
from mixtron.corpus.table import Corpus
from mixtron.errors import InputError
from mixtron.features.template_files import preset_names
from mixtron.features.templates import parse_templates
from mixtron.settings import Settings
from mixtron.storage import atomic
from mixtron.storage.archive import Arrays, Format, is_archive, prefixed, with_prefix

log = logging.getLogger(__name__)

# The registry's corpora that 0.1 knew by their bare names, under the keys that their content gives.
_BARE = {
    *("wsj-pos-e9617ac395", "conll2000-chunk-1e713d8797", "conll2000-np-070f444c89"),
    *("ewt-upos-6fe4c8b462", "ewt-xpos-ceb9e4018b", "cltt-xpos-509ad6789a", "wnut17-06e7033bb2"),
    *("wsj-parse-0d635dbf4e", "ewt-parse-f547a5b19a", "cltt-parse-f7ee77f41c"),
    *("demo-pos-1a75768d13", "demo-chunk-d303dc54c2", "demo-ner-b6997949db"),
    "demo-parse-db22d59b81",
}
# Where 0.2 had each method's function, under mixtron.
_MODULES = {
    "approach-the-optimum": "studies.optimum.training",
    "average-three-ways": "studies.averaging.ways",
    "beyond-theorem-3": "studies.theorems.training",
    "classify-tokens": "studies.voting.training",
    "count-mistakes": "studies.theorems.training",
    "hash-sentences": "studies.hashing.inner_products",
    "list-trees": "studies.fragments.trees",
    "measure-regret": "studies.delay.regret",
    "regret-by-delay": "studies.pipelining.regret",
    "rerank": "studies.reranking.training",
    "rerank-by-fragments": "studies.fragments.training",
    "time-threads": "studies.pipelining.speed",
    "train-chains": "studies.skipchain.training",
    "train-dual": "studies.kernels.training",
    "train-fold": "experiments.execute",
}
# The trials of 0.1 whose methods still give the same rows.
_TRIALS = {"classify-tokens": "voting", "train-dual": "kernels", "count-mistakes": "theorems"}
_SPLITS = ("train", "dev", "test")

PlannedRun = Any  # a `Run`, whose package lies above this one


def stored_corpus_key(name: str, key: str) -> str:
    """Give the key that a corpus is stored under: its bare name, if 0.1 read it just as we do."""
    return name if key in _BARE else key


def has_earlier_result(run: PlannedRun) -> bool:
    """Say whether an earlier release has stored a run's result. This writes nothing."""
    return any(_migrations(run))


def adopt_earlier_result(run: PlannedRun) -> bool:
    """Put an earlier release's result into a run's folder, and say whether there was one."""
    if migration := next(_migrations(run), None):
        log.info("taking over the stored result of %s", run.folder.name)
        migration()
    return migration is not None


def earlier_copies(run: PlannedRun) -> list[Path]:
    """List the folders and files that a run could be adopted from, to be deleted along with it."""
    return [migration.args[0] for migration in _migrations(run)]


def _migrations(run: PlannedRun) -> Iterator[partial[None]]:
    """Yield each call that would adopt a stored result. Its first argument is where that lies."""
    for find in (_renamed_method, _part_of_a_trial) if run.method else (_unlisted, _on_equal_text):
        with suppress(InputError, OSError, LookupError, ValueError):  # it is missing or damaged
            if migration := find(run):
                yield migration


def _renamed_method(run: PlannedRun) -> partial[None] | None:
    folder = run.folder.with_name(_name_in_0_2(run))
    files = _read(folder / "scores.json")["files"]
    is_whole = all((folder / name).stat().st_size == size for name, size in files.items())
    return partial(_take_over, folder, [*files], run.folder) if is_whole else None


def _name_in_0_2(run: PlannedRun) -> str:
    function = f"mixtron.{_MODULES[run.method]}:{run.method.replace('-', '_')}"
    said = [run.base_name, function, None, json.loads(run.options), [*map(_name_in_0_2, run.needs)]]
    return "-".join(filter(None, [run.corpus, run.method, _hash(said)]))


def _part_of_a_trial(run: PlannedRun) -> partial[None] | None:
    """Find a trial with the run's options, and in it the rows of the run's own kernel."""
    start = "-".join(filter(None, [_TRIALS[run.method], run.corpus]))
    options = json.loads(run.options)
    kernel = {key: options.pop(key) for key in ("kernel", "degree", "width") if key in options}
    for path in (run.folder.parents[1] / "trials").glob(f"{start}-*.json"):
        stored = _read(path)
        own = stored.pop("trial")["options"]
        stored["rows"] = [row for row in stored["rows"] if kernel.items() <= row.items()]
        is_on_this_base = path.stem == f"{start}-{_hash([run.base_name or None, own])}"
        if is_on_this_base and options.items() <= own.items() and stored["rows"]:
            return partial(_take_rows, path, stored, run.folder)
    return None


def _unlisted(run: PlannedRun, folder: Path | None = None) -> partial[None] | None:
    """Find a whole run of 0.1, which gave a preset and a copy of it in a file the same folder."""
    folder = folder or run.folder
    scores, settings = _read(folder / "scores.json"), _read(folder / "spec.json")["settings"]
    files = ["spec.json", "provenance.json", "curve.tsv", "counts.bin"]
    files += [f"test-{kind}.txt.gz" for kind in scores["weights"]]
    is_alike = (settings["features"] in preset_names()) == (run.settings.features in preset_names())
    if "files" not in scores and is_alike and all((folder / name).exists() for name in files):
        return partial(_take_over, folder, files, run.folder)
    return None


def _on_equal_text(run: PlannedRun) -> partial[None] | None:
    """Find a run of 0.1 whose stored corpus is, token for token, the corpus as it is read today."""
    if run.fold or run.settings.lexicons():
        return None
    corpora = run.folder.parents[1] / "corpora"
    for stored in corpora.glob(re.sub(r"-[0-9a-f]{10}$", "", run.corpus) + "*"):
        folder = run.folder.with_name(run.name_on(stored.name))
        if folder == run.folder or not (folder / "scores.json").exists():
            continue
        fingerprint = _hash([folder.name, _read(stored / "corpus.json"), 1])
        if _read(folder / "scores.json").get("of") != fingerprint:
            continue
        now, before = (
            [Corpus.load(top / f"{split}.bin") for split in _SPLITS]
            for top in (corpora / run.corpus, stored)
        )
        is_of_task = _read(folder / "spec.json")["task"] == run.task
        if is_of_task and all(map(_same, now, before)) and _trains_as_in_0_1(run, now[0]):
            return _unlisted(run, folder)
    return None


def _trains_as_in_0_1(run: PlannedRun, train: Corpus) -> bool:
    """Say no where 0.1 hashed other templates than a run's name said, or miscounted its labels."""
    if run.settings.features not in preset_names():
        return not run.settings.hash_bits
    pairs = any(template.on_pairs for template in run.templates.templates)
    few_labels = 2 * len(train.column("label").types) <= MANY_LABELS
    return not pairs or run.settings.scheme == "input" or few_labels


def _same(first: Corpus, second: Corpus) -> bool:
    return (
        first.names == second.names
        and np.array_equal(first.offsets, second.offsets)
        and np.array_equal(first.document_numbers, second.document_numbers)
        and [c.values() for c in first.table] == [c.values() for c in second.table]
    )


def _take_over(source: Path, files: Sequence[str], target: Path) -> None:
    """Copy a run. The earlier folder stays, since other configs' tables may still name it."""
    contents = {name: (source / name).read_bytes() for name in files}
    _store(target, contents, _read(source / "scores.json"))


def _take_rows(_trial: Path, stored: dict[str, Any], target: Path) -> None:
    _store(target, {"rows.json": json.dumps(stored).encode()}, {})


def _store(folder: Path, contents: dict[str, bytes], scores: dict[str, Any]) -> None:
    for name, content in contents.items():
        atomic.write(folder / name, content)
    sizes = {name: len(content) for name, content in contents.items()}
    atomic.write(folder / "scores.json", json.dumps({"format": 1, **scores, "files": sizes}))


def _read(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_bytes()))


def _hash(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:10]


def update_model(header: dict[str, Any]) -> None:
    """Fill in the keys that 0.1 and 0.2 left out of a model's header, and of those inside it."""
    _fill(header, plugins=[], pos_taggers={}, segmenter=None)
    if "parts" in header:
        _fill(header, tag_rows=[])
    if features := header.get("features"):
        _fill(header, outside_bias=0.0)
        _fill(header["labelling"], spelling={})
        _fill(features, lexicons={})
        if "transitions" not in features:
            features["transitions"] = parse_templates(features["text"], "its templates").transitions
    inner = *header.get("parts", {}).values(), *header["pos_taggers"].values(), header["segmenter"]
    for own in filter(None, inner):
        update_model(own)


def _fill(header: dict[str, Any], **missing: Any) -> None:
    header.update(missing | header)


# The settings as the fingerprint of a checkpoint of version 1 or 2 listed them. One with a ? is
# newer than 0.1, and was listed only if it was not neutral.
_FINGERPRINTED = """
    features without cutoff hash_bits order clusters? vectors? gazetteer? induce? classes? scheme
    legal outside_bias? projective tags learner weights optimizer variance c rate bound system
    shards mixing assignment rounds delay shuffle? permutation? epochs patience tolerance
    score_every fraction refit seed steady_epochs? final_weights?
"""


def update_checkpoints(
    places: Sequence[Path],
    fingerprint: str,
    settings: Settings,
    kinds: Sequence[str],
    code: list[str],
    data: Callable[[], Iterable[np.ndarray]],
) -> None:
    """Rewrite a training's checkpoints of versions 1 and 2 as version 3, and touch no others.

    `places` are its usual and its spare file, and `fingerprint` is what it is known by today.
    """
    usual, spare = places
    files = usual.parent.glob(f"{glob.escape(usual.name)}*")
    if not any(is_archive(file, f"checkpoint {n}\n") for file in files for n in (1, 2)):
        return
    former = _former_fingerprint(settings, kinds, data())
    suffix = hashlib.sha256(json.dumps([former, code]).encode()).hexdigest()[:12]
    for source, target in ((usual, usual), (Path(f"{usual}-{suffix}"), spare)):
        with suppress(InputError), Format("checkpoint", 2).reading(source) as (header, arrays):
            if (header["fingerprint"], header.pop("code", code)) == (former, code):
                for progress in (epoch["progress"] for epoch in header["epochs"]):
                    progress["evaluation_seconds"] = progress.pop("unbilled_seconds")
                header |= {"fingerprint": fingerprint, "revision": 1}
                Format("checkpoint", 3).write(target, header, _with_current_state(arrays))
                if source != target:
                    source.unlink()


def _former_fingerprint(
    settings: Settings, kinds: Sequence[str], data: Iterable[np.ndarray]
) -> str:
    values = settings.model_dump(mode="json")
    changed = settings.model_dump(mode="json", exclude_defaults=True)
    changed.pop("context_dropout", None)  # where it had any effect, the data covered it
    names = [n.rstrip("?") for n in _FINGERPRINTED.split() if n[-1] != "?" or n[:-1] in changed]
    of_plugins = [name for name in values if name not in Settings.model_fields]
    listed = {name: values[name] for name in [*names, *of_plugins, *changed]}
    digest = hashlib.sha256(json.dumps(["0.1.0", listed, list(kinds)]).encode())
    for array in data:
        digest.update(np.ascontiguousarray(array).ravel().data)
    return digest.hexdigest()


def _with_current_state(arrays: Arrays) -> Arrays:
    """Convert a trainer's state. Version 1 has dense tables of values and lags, and no counts."""
    state = prefixed(arrays, "trainer")
    if "slot_of" in state:
        values, lags, slot_of = (state.pop(name) for name in ("values", "lag", "slot_of"))
        slots, columns = np.nonzero((values != 0) | (lags != 0))
        row_of = np.zeros(len(values), np.uint32)
        row_of[slot_of] = np.arange(len(slot_of))
        state |= {"row": row_of[slots], "column": columns, "elapsed": state["seen"]}
        state |= {"value": values[slots, columns], "lag": lags[slots, columns]}
        _fill(state, waiting=np.zeros(0, np.uint32))
    if "updates" in state:
        state["final_mix"] = state.pop("billed", np.zeros(2, np.int64))
    history = {name: array for name, array in arrays.items() if not name.startswith("trainer.")}
    return history | with_prefix(state, "trainer")
