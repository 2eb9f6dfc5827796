"""How a plan's runs become jobs: on their own, in queues or packs, or across MPI ranks."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from mixtron import bundled
from mixtron.config.extensions import load_plugin
from mixtron.experiments.design import Design
from mixtron.experiments.plan import Plan
from mixtron.pipeline import estimates
from mixtron.pipeline.estimates import Resources
from mixtron.pipeline.queues import MOST_RUNS_IN_A_JOB, Queue, queues_of
from mixtron.pipeline.workers import WorkerAllocation
from mixtron.runs.folders import CORPORA, DOWNLOADS, FEATURES, LOGS, PACKS
from mixtron.runs.lexicons import lexicon_path, public_lexicon
from mixtron.runs.run import Run, short_hash
from mixtron.sources.registry import SPLITS, registry

CORPUS_FILES = ("corpus.json", *(f"{split}.bin" for split in SPLITS))
FEATURE_FILES = ("predicates.bin", "nodes.npy", "edges.npy")
COMPILED = LOGS / "code.compiled"
CLUSTER_PACK_MINUTES = 10


class Jobs:
    """What the rules ask about their inputs, parameters and resources."""

    def __init__(self, plan: Plan, on_cluster: Callable[[], bool] = lambda: False) -> None:
        # Snakemake picks its executor only after reading the Snakefile, so we ask when needed.
        self.plan, self.config, self._on_cluster = plan, plan.config, on_cluster
        self.workers = WorkerAllocation(plan.config, on_cluster)
        self._needs: dict[tuple[str, int], Resources] = {}
        self.one_by_one = False  # set when the user asks for the jobs of single runs
        self.keeps_going = False
        self.deleting = False  # under --delete-all-output, when runs' folders count as outputs
        self.unfinished = set(plan.runs)  # the names of those that were not done at the start
        self._pack_seconds = 60 * (self.config.pack_minutes or CLUSTER_PACK_MINUTES)

    def needs(self, run: Run) -> Resources:
        """Estimate a run's memory and time."""
        key = run.name, self.workers.threads(run)
        if key not in self._needs:  # Snakemake asks about every waiting job whenever one ends
            self._needs[key] = estimates.to_train(self.plan, run, key[1])
        return self._needs[key]

    def most_needed(self, runs: Iterable[Run]) -> Resources:
        """Estimate the most memory and time that any one of some runs takes."""
        needs = [self.needs(run) for run in runs]
        return Resources(max(n.megabytes for n in needs), max(n.seconds for n in needs))

    def needed_in_turn(self, runs: Sequence[Run]) -> Resources:
        """Estimate a job of several runs, with room for the memory that each leaves fragmented."""
        seconds = sum(self.needs(run).seconds for run in runs)
        return Resources(1.3 * self.most_needed(runs).megabytes, seconds)

    def priority(self, runs: Sequence[Run], cores: int, job: int = 0) -> float:
        """Rank a training job between 0 and 1: the longest first.

        A job for several cores goes before all others, which would each take a core as it came
        free. Every queue gets one job before any gets a second, so that on a first run the cores
        compile different kernels.
        """
        return ((cores > 1) + 1 / (1 + job + 1 / self.needed_in_turn(runs).seconds)) / 2

    @cached_property
    def by_features(self) -> dict[str, Run]:
        """A run for each set of features that is stored."""
        runs = [*self.plan.runs.values(), *self.plan.probe_runs.values()]
        return {run.features_key: run for run in runs if run.stores_features}

    def lexicon_inputs(self, key: str) -> list[Path]:
        """List what must be fetched or prepared before a lexicon is made."""
        source, run = self.plan.lexicons[key]
        if source.kind == "induce":
            return [CORPORA / run.corpus / CORPUS_FILES[0]]
        entry = public_lexicon(source)
        return [DOWNLOADS / f"{entry.dataset}.verified"] if entry else []

    def corpus_inputs(self, key: str) -> list[Path]:
        """List what must be fetched for a corpus. The user's own files are in its key instead."""
        corpus = self.plan.by_key[key]
        if corpus.name in self.plan.user_files:
            return []
        return [DOWNLOADS / f"{corpus.spec.dataset}.verified"]

    def corpus_json(self, key: str) -> str:
        """Say how a corpus is read. The user's own list of files may be too long to say."""
        spec = self.plan.by_key[key].spec
        if spec.dataset is None:
            spec = spec.model_copy(
                update={
                    "train": (key,),
                    "dev": (),
                    "test": (),
                    "tests": dict.fromkeys(spec.tests, (key,)),
                }
            )
        said = spec.model_dump(mode="json", exclude_defaults=True, exclude={"features", "labels"})
        return json.dumps(said, ensure_ascii=False)

    def inputs(self, runs: Sequence[Run]) -> list[Path]:
        """List the corpora, features and upstream results that some runs read."""
        features = {FEATURES / r.features_key / FEATURE_FILES[0] for r in runs if r.stores_features}
        corpora = {CORPORA / run.corpus / CORPUS_FILES[0] for run in runs if run.corpus}
        lexicons = {path for run in runs for path in lexicon_files(run)}
        return sorted(corpora | features | lexicons) + self.results(
            u for run in runs for u in run.upstream
        )

    @property
    def intermediates(self) -> list[Path]:
        """The files that no final result names. Snakemake would not rebuild them unasked."""
        corpora = [CORPORA / key / name for key in self.plan.by_key for name in CORPUS_FILES]
        features = [FEATURES / key / name for key in self.by_features for name in FEATURE_FILES]
        return [*corpora, *features, *self.results(self.plan.runs.values())]

    @cached_property
    def packs(self) -> dict[str, list[Run]]:
        """The short runs that share a job, by its name. Every cluster job works them out anew."""
        by_kind: dict[tuple[int, int], list[list[Run]]] = defaultdict(lambda: [[]])
        filled: dict[tuple[int, int], float] = defaultdict(float)
        for run in self.plan.runs.values():
            # A pack cannot wait for a run of its own, so runs are packed with those of their depth.
            kind, seconds = (self.workers.threads(run), run.depth), self.needs(run).seconds
            if self.workers.ranks(run) > 1 or seconds > self._pack_seconds / 2:
                continue
            full = len(by_kind[kind][-1]) == MOST_RUNS_IN_A_JOB
            if full or filled[kind] + seconds > self._pack_seconds:
                by_kind[kind].append([])
                filled[kind] = 0
            by_kind[kind][-1].append(run)
            filled[kind] += seconds
        packs = (pack for packs in by_kind.values() for pack in packs)
        return {short_hash([run.name for run in pack]): pack for pack in packs}

    @cached_property
    def pack_markers(self) -> dict[str, Path]:
        """For each run that can be packed, the file that says that its pack is done."""
        return {r.name: PACKS / f"{pack}.done" for pack, runs in self.packs.items() for r in runs}

    @cached_property
    def queues(self) -> dict[str, Queue]:
        """The queues by name, which take the place of packs on one machine."""
        found = queues_of(
            self.plan, self.workers, lambda run: self.needs(run).seconds, self.keeps_going
        )
        return {queue.name: queue for queue in found}

    @cached_property
    def _markers(self) -> dict[str, list[Path]]:
        """For each run that shares its jobs with others, the outputs of those jobs."""
        minutes = self.config.pack_minutes
        if self._on_cluster() if minutes is None else minutes:
            return {name: [marker] for name, marker in self.pack_markers.items()}
        if self.one_by_one or minutes == 0:
            return {}
        found = ((queue.runs, queue.markers(self.unfinished)) for queue in self.queues.values())
        return {run.name: markers for runs, markers in found if markers for run in runs}

    def results(self, runs: Iterable[Run]) -> list[Path]:
        """List the files that say that these runs are done.

        Snakemake deletes a failed job's outputs, so one of many runs has only a marker as output.
        """
        if self.deleting:
            return [run.folder for run in runs]
        outputs = (self._markers.get(run.name, [run.folder / "scores.json"]) for run in runs)
        return sorted(set().union(*outputs))

    @property
    def compiled_code(self) -> list[Path]:
        """On a cluster, the file that says that the login node has compiled every kernel.

        On one machine each job compiles what it needs and does not find, while the others work on.
        """
        return [COMPILED] if self._on_cluster() else []

    def study_inputs(self, design: Design) -> list[Path]:
        """List the results and corpus records that a study is presented from."""
        probes = [folder for c in design.probes for folder in self.plan.probes(c).values()]
        records = [CORPORA / self.plan.corpora[c].key / CORPUS_FILES[0] for c in design.corpora]
        return [*self.results(design.runs), *(f / "scores.json" for f in probes), *records]

    @cached_property
    def digests(self) -> dict[Path, str]:
        """By the file that records it, a hash of all that decides each output with a fixed name."""
        plan = self.plan
        # A table may show anything, so all of them are made again after any change. No run is.
        said: dict[Path, Any] = {
            self.tables_digest: [
                _package_checksum(),
                [load_plugin(name).sha256 for name in self.config.plugins],
                self.config.model_dump_json(exclude={"pack_minutes", "mpi_launcher"}),
                registry().model_dump_json(),
                [*plan.by_key, *plan.runs, *(run.name for run in plan.probe_runs.values())],
            ]
        }
        for name in plan.corpora_with_models:
            arms_on = (arm for d in plan.designs.values() for arm in d.arms if arm.corpus == name)
            said[self.digest_of("model", name)] = [
                (a.weights, [r.name for r in a.runs]) for a in arms_on
            ]
        for name, run in plan.probe_runs.items():
            said[self.digest_of("probe", name)] = [run.name, self.config.threads, self.config.ranks]
        return {path: short_hash(value) for path, value in said.items()}

    def digest_of(self, kind: str, name: str) -> Path:
        """Return the file that is rewritten whenever a model or probe has to be."""
        return self.plan.folder / "logs" / "digests" / f"{kind}-{name}"

    @property
    def tables_digest(self) -> Path:
        """The file that is rewritten whenever the tables, figures and report have to be."""
        return self.digest_of("report", "all")


def _package_checksum() -> str:
    """Hash the package's files: its code, its published figures and the page's template."""
    digest = hashlib.sha256()
    for path in sorted(bundled.PACKAGE.rglob("[!.]*")):
        if path.is_file() and path.parent.name != "__pycache__":
            digest.update(path.read_bytes())
    return digest.hexdigest()


def lexicon_files(run: Run) -> list[Path]:
    """List the stored lexicons that a run reads."""
    return list(map(lexicon_path, run.lexicons.values()))


def runs_json(runs: Iterable[Run]) -> str:
    """Name some runs for a job's command line. Their specs, of any size, are in the snapshot."""
    return json.dumps([run.name for run in runs])
